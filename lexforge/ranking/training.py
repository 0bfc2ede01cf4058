"""Fitting the model, on hidden lexemes of the lexicon and on sure words of the corpus.

Statistics always come from the other folds. With leave-one-out counts instead, the trees would
read the answer off the count that is one short.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexforge import progress
from lexforge.learning.arrays import Floats, Indices, Mask, sums
from lexforge.ranking.choices import class_choices, table_choices
from lexforge.ranking.contexts import Contexts
from lexforge.ranking.examples import (
    FOLDS,
    AnswerKey,
    Examples,
    LexemePool,
    folds_of,
    queue_like_forms,
)
from lexforge.ranking.model import Model
from lexforge.ranking.proposals import propose, table_options
from lexforge.ranking.scorer import Labelled, Scorer
from lexforge.ranking.self_training import sure_lexemes
from lexforge.ranking.statistics import Knowledge, LexemeCounter
from lexforge.ranking.words import SMALL

FEWEST_LEXEMES = 1000
TEST_FOLD = 0  # never learnt from
_EXAMPLES = 54_000
_CORPUS_EXAMPLES = 16_000  # of those, at most
_MOST_PER_LEXEME = 6
_NAME_SHARES = (0.15, 0.6)  # the least and the most
_CORPUS_NAME_SHARE = 0.5
_REVIEWED_WEIGHT = 20
_CLASS_TREES, _TABLE_TREES = 220, 60


class TrainingSet(NamedTuple):
    classes: list[Labelled]
    tables: list[Labelled]


def fit(
    counter: LexemeCounter, knowledge: Knowledge, forms: Sequence[str], reviewed: Collection[str]
) -> Model:
    """`forms` are the corpus's, commonest first. `reviewed` are lemmas that people accepted."""
    size, scorers = len(knowledge.inventory.lemmas), (Scorer(), Scorer())
    if size >= FEWEST_LEXEMES:
        classes, tables = training_set(counter, knowledge, forms, reviewed)
        with progress.task("Fitting the trees"):
            scorers = Scorer.fitted(classes, _CLASS_TREES), Scorer.fitted(tables, _TABLE_TREES)
    return Model(*scorers, size, len(reviewed), knowledge.corpus.token_count)


def hidden_folds(
    counter: LexemeCounter, contexts: Contexts, folds: Collection[int]
) -> Iterator[tuple[Mask, Knowledge]]:
    """The lexemes of each fold, and what is known without them."""
    inventory = counter.inventory
    fold_of = folds_of(inventory)
    for fold in folds:
        hidden = (fold_of == fold) & ~inventory.classes.complete[inventory.lexeme_classes]
        yield hidden, Knowledge(inventory, counter.corpus, contexts, counter.count(~hidden))


def training_set(
    counter: LexemeCounter, knowledge: Knowledge, forms: Sequence[str], reviewed: Collection[str]
) -> TrainingSet:
    inventory, random = knowledge.inventory, np.random.default_rng(0)
    key, known = AnswerKey(inventory), LexemePool.of_lexicon(counter)
    with progress.task("Learning from the corpus's unknown words"):
        sure = sure_lexemes(knowledge, forms)
        drawn = _draw(sure, _CORPUS_EXAMPLES, _CORPUS_NAME_SHARE, np.ones(len(sure.roots)), random)
        batches = queue_like_forms(sure, knowledge, drawn, random).batches()
        from_corpus = [_from_corpus(knowledge, sure, examples) for examples in batches]
    # Reviewers' words came from the queue, so they are the best examples of what will be asked.
    weights = np.array([_REVIEWED_WEIGHT if x in reviewed else 1.0 for x in inventory.lemmas])
    drawn = _draw(known, _EXAMPLES - len(drawn), _name_share(knowledge), weights, random)
    folds = hidden_folds(counter, knowledge.contexts, sorted(set(range(FOLDS)) - {TEST_FOLD}))
    from_lexicon = [
        _from_lexicon(rest, key, examples)
        for hidden, rest in progress.track(folds, "Hiding lexemes to learn from", FOLDS - 1)
        for examples in queue_like_forms(known, rest, drawn[hidden[drawn]], random).batches()
    ]
    classes, tables = zip(*from_lexicon, strict=True)
    return TrainingSet([*classes, *from_corpus], list(tables))


def _name_share(knowledge: Knowledge) -> float:
    """The share of names among the corpus's unknown words: most in French, few in Slovene."""
    unknown = (knowledge.corpus.counts > 0) & (knowledge.statistics.expected == 0)
    in_small_letters = knowledge.corpus.counts[:, SMALL] > 0
    names = (unknown.any(axis=1) & ~in_small_letters).sum()
    return float(np.clip(names / (names + unknown[:, SMALL].sum() + 1), *_NAME_SHARES))


def _draw(
    pool: LexemePool, count: int, name_share: float, weights: Floats, random: np.random.Generator
) -> Indices:
    """About `count` lexemes, some several times. Names get their share, however few they are."""
    weights = np.where(pool.tokens > 0, 1, 0.1) * weights
    is_name = pool.roots.cases != SMALL
    for group, share in ((is_name, name_share), (~is_name, 1 - name_share)):
        weights[group] *= share / max(weights[group].sum(), 1)
    times = np.minimum(weights * count, _MOST_PER_LEXEME)
    return np.arange(len(times)).repeat((times + random.random(len(times))).astype(int))


def _from_lexicon(
    knowledge: Knowledge, key: AnswerKey, examples: Examples
) -> tuple[Labelled, Labelled]:
    inventory, queries = knowledge.inventory, examples.queries()
    proposals, roots = propose(knowledge, examples.words)
    proposals, classes = class_choices(knowledge, queries, proposals, roots)
    ids = inventory.classes.ids[proposals.inflection_class]
    right_classes = key.has(roots, proposals.root, proposals.inflection_class, ids)

    proposals = proposals.take(right_classes)
    owners, templates = table_options(knowledge, proposals, roots, queries.words, None)
    tables = table_choices(knowledge, queries, proposals, roots, owners, templates)
    whole, tagged = (
        key.has(roots, proposals.root[owners], proposals.inflection_class[owners], ids[templates])
        for ids in (inventory.templates.table_ids, inventory.templates.tagging_ids)
    )
    # Where no table is right in its optional forms too, the right tags are enough.
    right_tables = np.where(sums(owners, whole)[owners] > 0, whole, tagged)
    return Labelled(classes, right_classes), Labelled(tables, right_tables)


def _from_corpus(knowledge: Knowledge, sure: LexemePool, examples: Examples) -> Labelled:
    """Only the lemma is sure, so every class that gives it is right."""
    inventory = knowledge.inventory
    proposals, roots = propose(knowledge, examples.words)
    proposals, classes = class_choices(knowledge, examples.queries(), proposals, roots)
    proposed = inventory.lemmas_of(roots, proposals.root, proposals.inflection_class)
    wanted = np.array(sure.lemmas(inventory, examples.lexemes), object)[proposals.word]
    return Labelled(classes, np.array(proposed, object) == wanted)
