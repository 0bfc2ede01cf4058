"""Gathering unknown forms into lexemes: Samsung, Samsunga and Samsungom are one thing to review."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from corpora.spelling import Spelling
from lexforge import progress
from lexforge.ranking.ranker import Ranker
from lexforge.ranking.records import Prediction
from lexforge.ranking.words import readings_of_capitals

_WORDS_AT_A_TIME = 1000


class Group(NamedTuple):
    """Forms that one candidate explains. The prediction is for the commonest of them."""

    prediction: Prediction
    forms: tuple[tuple[str, int], ...]  # with their counts, commonest first
    tokens: int


def group_forms(
    ranker: Ranker, counts: Mapping[str, int], limit: int | None = None, top: int = 5
) -> list[Group]:
    """Group unknown forms, and order the groups by the tokens that they would cover.

    The commonest free form takes all the free forms of its first candidate, and so on down. With a
    `limit`, only twice as many groups as are wanted are formed, so the long tail costs nothing.
    """
    wanted = len(counts) if limit is None else min(2 * limit, len(counts))
    gathered = islice(gather(ranker, counts), wanted)
    groups = list(progress.track(gathered, "Grouping forms into lexemes", wanted))
    groups.sort(key=lambda forms: -sum(map(counts.__getitem__, forms)))
    counted = [tuple((form, counts[form]) for form in forms) for forms in groups[:limit]]
    predictions = ranker.predictions((forms[0] for forms in groups[:limit]), top)
    return [
        Group(prediction, forms, sum(count for _, count in forms))
        for prediction, forms in zip(
            progress.track(predictions, "Ranking candidates", len(counted)), counted, strict=True
        )
    ]


def gather(ranker: Ranker, counts: Mapping[str, int]) -> Iterator[tuple[str, ...]]:
    """The groups in the order in which they form, each with its commonest form first."""

    def by_count(forms: Iterable[str]) -> list[str]:
        return sorted(forms, key=lambda form: (-counts[form], form))

    spellings = capitalised_spellings(counts, ranker.inventory.spelling)
    free = set(counts)
    waiting = (form for form in by_count(counts) if form in free)
    while batch := list(islice(waiting, _WORDS_AT_A_TIME)):
        for head, forms in zip(batch, ranker.likeliest_forms(batch), strict=True):
            if head in free:
                group = (head, *by_count((free & as_written(forms, spellings)) - {head}))
                free.difference_update(group)
                yield group


def capitalised_spellings(words: Iterable[str], spelling: Spelling) -> dict[str, list[str]]:
    """The words with capitals, under each form that they may stand for: kuća has Kuća and KUĆA."""
    spellings: dict[str, list[str]] = {}
    for word in words:
        for form in readings_of_capitals(word, spelling)[1:]:
            spellings.setdefault(form, []).append(word)
    return spellings


def as_written(forms: Iterable[str], spellings: Mapping[str, list[str]]) -> set[str]:
    """The forms, and their `capitalised_spellings`."""
    return {each for form in forms for each in (form, *spellings.get(form, ()))}
