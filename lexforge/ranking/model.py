"""The fitted part of the ranker, and the whole way from words to ranked candidates."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexforge.learning.arrays import (
    Floats,
    Hashes,
    Indices,
    Mask,
    Ragged,
    best_of_each,
    shared_sums,
    sums,
)
from lexforge.learning.hashing import combine
from lexforge.ranking.adaptation import OF_CLASSES, OF_TABLES, Adaptation, groups_of
from lexforge.ranking.choices import class_choices, table_choices
from lexforge.ranking.proposals import propose, table_options
from lexforge.ranking.queries import Queries
from lexforge.ranking.records import Hints
from lexforge.ranking.scorer import Choices, Scorer
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import Words

# Variants with less of a share than this would crowd other forms out of a short list.
_LEAST_FOR_OTHER_TAGS = 0.1
_LEAST_FOR_OTHER_DEGREES = 0.3


@dataclass(frozen=True)
class Model:
    classes: Scorer
    tables: Scorer
    # What it was fitted on, which tells when to fit it again.
    lexeme_count: int
    reviewed_count: int
    token_count: float


class Ranking(NamedTuple):
    """The candidates of some words: a row for each, by word and then best first."""

    word: Indices
    root: Indices
    template: Indices
    probability: Floats
    tags_probability: Floats
    variant: Mask
    roots: Words
    no_fit: Floats  # for each word


def rank(
    knowledge: Knowledge, model: Model, queries: Queries, top: int, hints: Hints | None = None
) -> Ranking:
    proposals, roots = propose(knowledge, queries.words.texts, hints)
    proposals, choices = class_choices(knowledge, queries, proposals, roots)
    groups = groups_of(queries.words, knowledge)
    chances = _chances(model.classes, OF_CLASSES, choices, groups[proposals.word])
    no_fit = (1 - sums(proposals.word, chances, len(queries.words))).clip(0, 1)

    # One more than is wanted, since a proposal may turn out to have no table with the word.
    best = Ragged.of_rows(proposals.word).best(np.log(chances), top + 1)
    proposals, chances = proposals.take(best), chances[best]
    owners, template = table_options(knowledge, proposals, roots, queries.words, hints)
    choices = table_choices(knowledge, queries, proposals, roots, owners, template)
    shares = _chances(model.tables, OF_TABLES, choices, groups[proposals.word[owners]])
    taggings = knowledge.inventory.templates.tagging_ids[template]
    shares, tags, variant = _by_tagging(owners, taggings, shares)
    probability, word = chances[owners] * shares, proposals.word[owners]
    rows = np.flatnonzero(shares)
    rows = rows[Ragged.of_rows(word[rows]).best(np.log(probability[rows]), top)]
    return Ranking(
        word=word[rows],
        root=proposals.root[owners[rows]],
        template=template[rows],
        probability=probability[rows],
        tags_probability=tags[rows],
        variant=variant[rows],
        roots=roots,
        no_fit=no_fit,
    )


def _chances(scorer: Scorer, adaptation: Adaptation, choices: Choices, groups: Indices) -> Floats:
    chances = scorer.chances(choices)
    return adaptation.applied(chances, choices, groups) if scorer.trees else chances


def _by_tagging(owners: Indices, taggings: Hashes, shares: Floats) -> tuple[Floats, Floats, Mask]:
    """Each table's share of its proposal's probability, its tagging's, and if it is a variant.

    The best table of a tagging speaks for the whole tagging, and that of the best for the class.
    A variant that is not worth showing gets the share 0.
    """
    keys = combine(owners, taggings)
    of_tagging = shared_sums(keys, shares)
    speaks = np.zeros(len(owners), bool)
    speaks[best_of_each(keys, shares)] = True
    shares = np.where(speaks, of_tagging, shares)
    variant = np.ones(len(owners), bool)
    variant[Ragged.of_rows(owners).best(shares, 1)] = False
    worth_showing = shares >= np.where(speaks, _LEAST_FOR_OTHER_TAGS, _LEAST_FOR_OTHER_DEGREES)
    return np.where(variant, shares * worth_showing, 1), of_tagging, variant
