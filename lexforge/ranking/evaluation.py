"""How well the ranker does on lexemes held out of the user's own lexicon."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from lexforge import progress
from lexforge.counting import word_counts
from lexforge.errors import LexforgeError
from lexforge.learning.arrays import Floats, Indices, Mask, Ragged, sums
from lexforge.project import Project
from lexforge.ranking.building import load_ranker
from lexforge.ranking.corpus import COMMON_WORDS
from lexforge.ranking.examples import FOLDS, AnswerKey, Examples, LexemePool, head_forms
from lexforge.ranking.grouping import as_written, capitalised_spellings, gather
from lexforge.ranking.model import rank
from lexforge.ranking.proposals import propose
from lexforge.ranking.ranker import Ranker
from lexforge.ranking.records import is_likely
from lexforge.ranking.statistics import LexemeCounter
from lexforge.ranking.training import TEST_FOLD, hidden_folds
from lexforge.ranking.words import Words

MIN_COUNT = 5
_ENOUGH_WORDS = 100
_TOP = 5
_GROUPS = 20_000  # as many as a round of 10,000 items forms


class Accuracy(NamedTuple):
    """Percentages of words with a right candidate first, or among the first five."""

    word_class: str
    words: int
    lemma_at_1: float
    forms_at_1: float
    forms_at_5: float
    exact_at_1: float
    exact_at_5: float
    baseline_at_1: float  # forms, by the word's ending alone
    baseline_at_5: float


class Evaluation(NamedTuple):
    """All figures but `min_count` are percentages."""

    overall: Accuracy
    by_class: list[Accuracy]
    min_count: int  # how often each word occurs at least; 0 where too few are attested
    calibration_error: float
    share_at_98_precision: float
    warned: float  # of the words: no paradigm is likely to fit
    right_when_warned: float | None
    # Of the other forms in the group that each word ends up in.
    grouping_precision: float | None
    grouping_recall: float | None


class Threshold(NamedTuple):
    """Of held-out lexemes, `share` reached `probability`, and `precision` of those were right."""

    probability: float
    share: float
    precision: float


class _Outcomes(NamedTuple):
    """A row for each held-out word."""

    lexemes: Indices
    counts: Floats
    hits: Mask  # a column for each percentage of `Accuracy`
    right: Mask  # the first candidate's forms
    exact: Mask  # and its tags
    probability: Floats
    tags_probability: Floats
    warned: Mask


class _Fold(NamedTuple):
    """Words to ask about, and a ranker that does not know their lexemes."""

    examples: Examples
    ranker: Ranker


class _Overlap(NamedTuple):
    """How many other forms a word's group has, how many its lexeme has, and how many both have."""

    gathered: int
    wanted: int
    both: int


def evaluate(project: Project) -> Evaluation:
    """Ask about the commonest unknown form of each lexeme that the model has not learnt from."""
    ranker = load_ranker(project)
    inventory, folds = ranker.inventory, _folds(ranker)
    outcomes = _outcomes(folds)
    min_count = MIN_COUNT if (outcomes.counts >= MIN_COUNT).sum() >= _ENOUGH_WORDS else 0
    outcomes = _Outcomes._make(column[outcomes.counts >= min_count] for column in outcomes)
    if not len(outcomes.lexemes):
        raise LexforgeError("The lexicon has no lexeme to hold out. Import or add some first.")
    classes = np.array(inventory.classes.word_classes)[inventory.lexeme_classes[outcomes.lexemes]]
    return _summary(outcomes, classes.tolist(), min_count, _grouping(project, folds))


def threshold_for(
    ranker: Ranker, precision: float, unchecked: Collection[str] = ()
) -> Threshold | None:
    """The `exact_probability` from which a held-out common word is right this often.

    Right means in lemma, forms and tags. Lemmas that are `unchecked` prove nothing and are left
    out. The estimate is held one standard error low (Wilson), so a few lucky words give None.
    """
    outcomes = _outcomes(_folds(ranker))
    lemmas = (ranker.inventory.lemmas[lexeme] for lexeme in outcomes.lexemes.tolist())
    usable = np.array([lemma == lemma.lower() and lemma not in unchecked for lemma in lemmas], bool)
    rows = np.flatnonzero(usable & (outcomes.counts > 0))
    chances = outcomes.probability * outcomes.tags_probability
    rows = rows[np.argsort(-chances[rows], kind="stable")]
    taken = np.arange(1, len(rows) + 1)
    rate = np.cumsum(outcomes.exact[rows]) / taken
    margin = np.sqrt(rate * (1 - rate) / taken + 1 / (4 * taken**2))
    lower = (rate + 1 / (2 * taken) - margin) / (1 + 1 / taken)
    cuts = np.flatnonzero((lower >= precision) & (np.diff(chances[rows], append=-1) < 0))
    if not len(cuts):
        return None
    last = cuts[-1]
    return Threshold(float(chances[rows[last]]), float(taken[last] / len(rows)), float(rate[last]))


def _folds(ranker: Ranker) -> list[_Fold]:
    """A ranker without trees has learnt from no fold, so all of them serve."""
    counter = LexemeCounter(ranker.inventory, ranker.corpus, ranker.statistics.cues)
    folds = [TEST_FOLD] if ranker.model.classes.trees else range(FOLDS)
    return [
        _Fold(
            head_forms(LexemePool.of_lexicon(counter), rest, np.flatnonzero(hidden)),
            replace(ranker, statistics=rest.statistics),
        )
        for hidden, rest in hidden_folds(counter, ranker.contexts, folds)
    ]


def _outcomes(folds: list[_Fold]) -> _Outcomes:
    key = AnswerKey(folds[0].ranker.inventory)
    parts = [
        _judge(fold.ranker, key, batch)
        for fold in progress.track(folds, "Predicting held-out lexemes", len(folds))
        for batch in fold.examples.batches()
    ]
    return _Outcomes._make(map(np.concatenate, zip(*parts, strict=True)))


def _summary(
    outcomes: _Outcomes, classes: list[str], min_count: int, overlap: _Overlap
) -> Evaluation:
    def accuracy(name: str, hits: Mask) -> Accuracy:
        return Accuracy(name, len(hits), *(100 * hits.mean(axis=0)).round(1).tolist())

    by_class = [accuracy(x, outcomes.hits[np.array(classes) == x]) for x in sorted(set(classes))]
    right, probability, warned = outcomes.right, outcomes.probability, outcomes.warned
    errors = sums(np.minimum(probability * 10, 9).astype(np.int64), probability - right)
    taken = np.arange(1, len(right) + 1)
    safe = taken[np.cumsum(right[np.argsort(-probability)]) >= 0.98 * taken].max(initial=0)
    return Evaluation(
        overall=accuracy("all", outcomes.hits),
        by_class=sorted(by_class, key=lambda each: -each.words),
        min_count=min_count,
        calibration_error=_percent(np.abs(errors).sum(), len(right)),
        share_at_98_precision=_percent(safe, len(right)),
        warned=_percent(warned.sum(), len(right)),
        right_when_warned=_percent(right[warned].sum(), warned.sum()) if warned.any() else None,
        grouping_precision=_percent(overlap.both, overlap.gathered) if overlap.gathered else None,
        grouping_recall=_percent(overlap.both, overlap.wanted) if overlap.wanted else None,
    )


def _grouping(project: Project, folds: list[_Fold]) -> _Overlap:
    """Group the unknown forms of the whole corpus, and see where the held-out words end up."""
    corpus = dict(word_counts(project).select("form", "count").head(COMMON_WORDS).rows())
    found = [_Overlap(0, 0, 0)]
    for fold in progress.track(folds, "Grouping the corpus's unknown forms", len(folds)):
        found += _overlaps(fold, corpus, _GROUPS // len(folds))
    return _Overlap._make(np.sum(found, axis=0))


def _overlaps(fold: _Fold, corpus: dict[str, int], groups: int) -> Iterator[_Overlap]:
    examples, ranker = fold
    inventory, forms = ranker.inventory, Words(list(corpus))
    unknown = {x: corpus[x] for x in compress(forms.texts, ranker.knowledge.is_unknown(forms))}
    spellings = capitalised_spellings(unknown, inventory.spelling)
    group_of = {form: group for group in islice(gather(ranker, unknown), groups) for form in group}
    for lexeme, word in zip(examples.lexemes, examples.words, strict=True):
        if word in group_of:
            root = inventory.lexeme_roots.texts[lexeme]
            own = inventory.spell_all(inventory.lexeme_templates[lexeme], root)
            wanted = (unknown.keys() & as_written(own, spellings)) - {word}
            gathered = set(group_of[word]) - {word}
            yield _Overlap(len(gathered), len(wanted), len(gathered & wanted))


def _judge(ranker: Ranker, key: AnswerKey, examples: Examples) -> _Outcomes:
    inventory, corpus, _, _ = knowledge = ranker.knowledge
    queries, size = examples.queries(), len(examples.lexemes)
    ranking = rank(knowledge, ranker.model, queries, _TOP)
    classes = inventory.templates.classes[ranking.template]
    lemma, forms, exact = (
        key.has(ranking.roots, ranking.root, classes, ids)
        for ids in (
            inventory.classes.word_class_ids[classes],
            inventory.classes.ids[classes],
            inventory.templates.tagging_ids[ranking.template],
        )
    )
    guesses, roots = propose(knowledge, examples.words)
    guesses = guesses.take(Ragged.of_rows(guesses.word).best(guesses.by_ending[:, -1], _TOP))
    classes = guesses.inflection_class
    guessed = key.has(roots, guesses.root, classes, inventory.classes.ids[classes])

    def within(word: Indices, right: Mask, places: int) -> Mask:
        is_hit = right & (Ragged.of_rows(word).positions < places)
        return np.bincount(word[is_hit], minlength=size) > 0

    levels = [(lemma, 1), (forms, 1), (forms, _TOP), (exact, 1), (exact, _TOP)]
    hits = [within(ranking.word, right, places) for right, places in levels]
    hits += [within(guesses.word, guessed, places) for places in (1, _TOP)]
    is_first = Ragged.of_rows(ranking.word).positions == 0
    probability, tags_probability = (
        sums(ranking.word, column * is_first, size)
        for column in (ranking.probability, ranking.tags_probability)
    )
    return _Outcomes(
        lexemes=examples.lexemes,
        counts=corpus.counts[corpus.index.find(queries.words.small.whole), queries.words.cases],
        hits=np.column_stack(hits),
        right=within(ranking.word, forms, 1),
        exact=within(ranking.word, exact, 1),
        probability=probability,
        tags_probability=tags_probability,
        warned=~np.fromiter(map(is_likely, probability, ranking.no_fit), bool),
    )


def _percent(part: float, whole: float) -> float:
    return round(float(100 * part / whole), 1)
