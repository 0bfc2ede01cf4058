"""Silver data: a sample of the corpus, tagged by another tagger or from the lexicon alone.

The lexicon says which readings a word can have. The ranker's context model, learnt from the same
text, says which tags suit the neighbours, and each lexeme's other forms say how common it is.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from lexforge.counting.contexts import EDGE, NEIGHBOURS
from lexforge.errors import LexforgeError
from lexforge.files.conllu import EMPTY, Sentence
from lexforge.learning.arrays import (
    Indices,
    Mask,
    Ragged,
    Scores,
    Sparse,
    blocks,
    indicator,
    numbered,
    sums,
)
from lexforge.project import Project
from lexforge.ranking.context_model import ContextModel
from lexforge.ranking.words import Words
from lexforge.tagging.features import FeatureIndex, features_of
from lexforge.tagging.hypotheses import BEAM, Proposer
from lexforge.tagging.lookup import LexiconLookup
from lexforge.tagging.model import Layer
from lexforge.tagging.passages import Passage, WordType, passage_of
from lexforge.tagging.sampling import corpus_sentences
from lexforge.tagging.tagger import Tagger
from lexforge.tagging.tags import Tag
from lexforge.tagsets import Reading, Tagset, tagset_of

TEACHER_TOKENS = 300_000
TOKENS_STUDIED = 300_000  # by the context model
TOKENS_TAUGHT = 100_000  # to the tagger
FEWEST_KNOWN_TOKENS = 2000
EXAMPLES_PER_WORD = 1000
TRUST = 0.6  # in contexts and endings, whose models are too sure of themselves
UNLIKELY = 1e-4  # for a reading whose lemma is in the wrong letter case
ROUNDS = 6
_ROWS_AT_ONCE = 200_000


class _Choice(NamedTuple):
    """A way to read a word."""

    lemma: str
    tag: Tag
    weight: float = 1.0


def tagged_by_teacher(project: Project, teacher: Tagger) -> list[Sentence]:
    """Sentences with the teacher's tags. Its lemmas would teach nothing new, and are left out."""
    sample = corpus_sentences(project, teacher.lookup.language, TEACHER_TOKENS, teacher.token_rules)
    sentences = list(teacher.tag(sample, [Layer.TAGS]))
    if not sentences:
        raise LexforgeError(
            f"A teacher tags the corpus, and {project.store.name} has no running text. "
            "Run: lexforge corpus add FILE"
        )
    for word in (word for sentence in sentences for word in sentence.words):
        word.lemma = EMPTY
    return sentences


def tagged_by_lexicon(project: Project, lookup: LexiconLookup) -> list[Sentence]:
    """Sentences in the lexicon's tags. The words that it lacks have no lemma."""
    sentences = list(corpus_sentences(project, lookup.language, TOKENS_STUDIED))
    passage = passage_of(sentences, lookup)
    known = sum(bool(passage.types[n].listed.lemmas) for n in passage.tokens)
    if known < FEWEST_KNOWN_TOKENS:
        raise LexforgeError(
            f"With no treebank, a tagger learns from running text with at least "
            f"{FEWEST_KNOWN_TOKENS:,} known words, and the corpus of {project.store.name} has "
            f"{known:,}. Name a CoNLL-U file, or run: lexforge corpus add FILE"
        )
    _choose_readings(passage, tagset_of(project))
    return sentences[: passage.by_sentence.starts.searchsorted(TOKENS_TAUGHT)]


def _choose_readings(passage: Passage, tagset: Tagset) -> None:
    listed = _listed_choices(passage.types, tagset)
    tags, _ = numbered(choice.tag for own in listed for choice in own)
    numbers = {tag: n for n, tag in enumerate(tags)}
    # The last row stands for what is beyond the sentence.
    possible = indicator(([numbers[x.tag] for x in own] for own in [*listed, []]), len(tags)).sign()
    guessed = _guessed_choices(passage, possible[:-1], tags, _of_names(listed, numbers))
    by_type = [own or guessed[n] for n, own in enumerate(listed)]
    choices = [choice for own in by_type for choice in own]

    # From here on, there is a row for each choice of each token.
    owners, items = Ragged(np.array([*map(len, by_type)])).pairs(passage.tokens)
    labels = np.array([numbers[choice.tag] for choice in choices])[items]
    lexemes = numbered((choice.lemma, choice.tag.upos) for choice in choices)[1][items]
    fit = _context_scores(passage, possible, tags, owners, labels)
    fit += TRUST * np.log([choice.weight for choice in choices])[items]
    by_token = Ragged.of_rows(owners)
    best = by_token.best(_with_frequencies(fit, by_token, lexemes, labels), 1)
    for word, item in zip(passage.words, items[best].tolist(), strict=True):
        word.lemma, (word.upos, word.xpos, word.feats), _ = choices[item]


def _listed_choices(types: Sequence[WordType], tagset: Tagset) -> list[list[_Choice]]:
    tags: dict[Hashable, Tag] = {}

    def tag_of(lemma: str, msd: str) -> Tag:
        if (key := (tagset.kind_of(lemma), msd)) not in tags:
            upos, feats = tagset.universal(Reading(lemma, msd))
            tags[key] = Tag(upos, msd, feats)
        return tags[key]

    def choices(word: WordType) -> list[_Choice]:
        if not (word.listed.msds or any(map(str.isalpha, word.form))):
            upos = "NUM" if any(map(str.isdigit, word.form)) else "PUNCT"
            return [_Choice(word.form, Tag(upos, EMPTY, EMPTY))]
        lemmas = (word.listed.lemmas or {EMPTY: frozenset(word.listed.msds)}).items()
        return [
            _Choice(lemma, tag_of(lemma, msd), UNLIKELY ** (_is_name(word) and lemma.islower()))
            for lemma, msds in lemmas
            for msd in sorted(msds)
        ]

    return [*map(choices, types)]


def _is_name(word: WordType) -> bool:
    """A capital inside a sentence is a name's, and so is most often that of an unknown word."""
    return word.form[0].isupper() and not (word.initial and word.listed.msds)


def _of_names(listed: list[list[_Choice]], numbers: dict[Tag, int]) -> Mask:
    """The tags whose lemmas mostly have a capital."""
    votes = [(numbers[x.tag], x.lemma[:1].isupper() - 0.5) for own in listed for x in own]
    return sums(np.array([n for n, _ in votes]), np.array([x for _, x in votes])) > 0


def _guessed_choices(
    passage: Passage, possible: Sparse, tags: Sequence[Tag], of_names: Mask
) -> dict[int, list[_Choice]]:
    """Unknown words may have the tags of rare words that end like them."""
    features = FeatureIndex((x for word in passage.types for x in features_of(word, False)), False)
    words, ambiguity = features.matrix(passage.types), possible.sum(axis=1)
    votes = possible * (1 / (np.bincount(passage.tokens) * ambiguity.clip(1)))[:, None]
    guesser = Proposer(features, (words.T @ votes).tocsr())
    # How common a tag is will be added later, and should not count twice.
    prior, unknown, found = np.sqrt(votes.sum(axis=0) + 1), np.flatnonzero(ambiguity == 0), {}
    for block in blocks(len(unknown), _ROWS_AT_ONCE // len(tags) + 1):
        for n, shares in zip(unknown[block], guesser.guess(words[unknown[block]]), strict=True):
            shares[of_names != _is_name(passage.types[n])] *= UNLIKELY
            best = np.argsort(-shares)[:BEAM]
            found[n] = [_Choice(EMPTY, tags[x], (shares[x] + 1e-9) / prior[x]) for x in best]
    return found


def _context_scores(
    passage: Passage, possible: Sparse, tags: Sequence[Tag], tokens: Indices, labels: Indices
) -> Scores:
    """How much likelier each of these tags is among the neighbours of its token than elsewhere.

    Only words of one class teach. If French "le" did, it would prove that pronouns precede nouns.
    """
    classes = numbered(tag.upos for tag in tags)[1]
    class_counts = (possible @ indicator(classes[:, None].tolist(), len(tags))).sign().sum(axis=1)
    order = passage.tokens.argsort(kind="stable")
    firsts = np.sort(order[Ragged.of_rows(passage.tokens[order]).positions < EXAMPLES_PER_WORD])
    examples = firsts[class_counts[passage.tokens[firsts]] == 1]

    neighbours = passage.neighbours(np.array([*NEIGHBOURS.values()]))
    spellings = Words([*(word.form for word in passage.types), EDGE])
    names = [f"{tag.upos}|{tag.feats}|{tag.xpos}" for tag in tags]
    allowed = possible[passage.tokens[examples]]
    model = ContextModel.learn(spellings, possible, names, neighbours[examples], allowed)
    vectors, (_, of_labels, biases) = TRUST * model.vectors(neighbours), model.weights
    # Dividing by its mean chance gives a tag that no example has the same start as the others.
    usual = softmax(vectors[:: len(vectors) // 10_000 + 1] @ of_labels.T + biases, axis=1).mean(0)
    parts = blocks(len(labels), _ROWS_AT_ONCE)
    products = [(vectors[tokens[n]] * of_labels[labels[n]]).sum(axis=1) for n in parts]
    return np.asarray(np.concatenate(products) + (biases - np.log(usual))[labels])


def _with_frequencies(fit: Scores, by_token: Ragged, lexemes: Indices, labels: Indices) -> Scores:
    """Add each tag's frequency and the lexeme's share of it, by expectation maximisation."""
    rivals, their_labels = np.divmod(np.unique(lexemes << 32 | labels), 1 << 32)
    scores = fit
    for _ in range(ROUNDS):
        chances = by_token.softmax(scores)
        of_lexemes, of_labels = sums(lexemes, chances) + 0.1, sums(labels, chances) + 0.1
        shares = of_lexemes[lexemes] / sums(their_labels, of_lexemes[rivals])[labels]
        scores = fit + np.log(of_labels[labels] * shares)
    return scores
