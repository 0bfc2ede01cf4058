"""Listing a project's unknown words, and explaining any word."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl

from lexforge import progress
from lexforge.counting import word_counts
from lexforge.discovery.kinds import NOISE, Diagnosis, Kind
from lexforge.discovery.triage import Triage, Usage
from lexforge.discovery.vocabulary import Coverage, Vocabulary
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexicon
from lexforge.project import Project

_NOISE_ALLOWANCE = 300


class UnknownWord(NamedTuple):
    form: str
    count: int  # type: ignore[assignment]
    spread: int | None  # about how many documents have it; None from a frequency list
    kind: Kind
    suggestion: str | None  # the right spelling, or the lemma that is concerned
    reason: str


class UnknownWords(NamedTuple):
    tokens: int
    known_tokens: int
    words: list[UnknownWord]
    set_aside: int  # noise words that were passed over on the way

    @property
    def coverage(self) -> float:
        return Coverage(self.tokens, self.known_tokens).share

    @property
    def gain(self) -> float:
        """The share of tokens that the listed words would add to the coverage."""
        return sum(word.count for word in self.words if word.kind != Kind.COMPOUND) / self.tokens


def coverage(project: Project) -> Coverage:
    """How many of the corpus's word tokens the lexicon knows."""
    return Vocabulary(word_counts(project), project.lexicon()).coverage


def unknown_words(
    project: Project,
    top: int | None = None,
    *,
    noise: bool = False,
    kind: str | None = None,
    among: Iterable[str] | None = None,
) -> UnknownWords:
    """The corpus's unknown words, the most frequent and widespread first.

    Compounds count as known. They are listed with the `noise`, or as the one `kind` asked for.
    `among` limits the list to these words, in any letter case.
    """
    if kind and kind not in (kinds := [each.value for each in Kind if each != Kind.KNOWN]):
        raise LexforgeError(f"There is no kind {kind!r}. The kinds are: {', '.join(kinds)}.")
    counts = word_counts(project)
    if counts.is_empty():
        raise LexforgeError("There are no words to look through. Run: lexforge corpus add PATH")
    listed: list[UnknownWord] = []
    set_aside = 0
    with progress.task("Sorting out the unknown words"):
        vocabulary = Vocabulary(counts, project.lexicon())
        spellings = [vocabulary.all_unknown()] * (kind != Kind.COMPOUND)
        spellings += [vocabulary.compounds()] * (kind == Kind.COMPOUND or (noise and not kind))
        chosen = pl.concat(spellings)
        if among is not None:
            chosen = in_any_case(chosen, among, vocabulary.lexicon)
        for word in _triaged(project, vocabulary, chosen, top):
            if word.kind == kind if kind else noise or word.kind not in NOISE:
                listed.append(word)
            elif not kind:
                set_aside += 1
            if len(listed) == top:
                break
    return UnknownWords(*vocabulary.coverage, listed, set_aside)


def in_any_case(counts: pl.DataFrame, forms: Iterable[str], lexicon: Lexicon) -> pl.DataFrame:
    """The rows of these words, each with its lower case as `key`."""
    wanted = pl.Series(map(lexicon.spelling.lower, forms), dtype=pl.String).implode()
    keyed = counts.with_columns(key=lexicon.spelling.lower_column(pl.col("form")))
    return keyed.filter(pl.col("key").is_in(wanted))


def as_compound(word: str, lexicon: Lexicon) -> Diagnosis | None:
    parts = lexicon.compound(word)
    return Diagnosis(Kind.COMPOUND, "made of known words", "+".join(parts)) if parts else None


def _triaged(
    project: Project, vocabulary: Vocabulary, spellings: pl.DataFrame, top: int | None
) -> Iterator[UnknownWord]:
    """Triage in growing batches, so that a short list costs little."""
    if spellings.is_empty():
        return
    triage, compounds = triage_of(project, vocabulary), set(spellings.filter("is_compound")["form"])
    for batch in vocabulary.ranked_batches(
        spellings, top and top + max(_NOISE_ALLOWANCE, top // 2)
    ):
        usages = usages_in(batch)
        diagnoses = triage.diagnoses(
            {form: x for form, x in usages.items() if form not in compounds}
        )
        for form, usage in usages.items():
            if form in diagnoses:
                yield diagnosed(diagnoses[form][0], usage, diagnoses[form][1])
            elif diagnosis := as_compound(form, vocabulary.lexicon):
                yield diagnosed(form, usage, diagnosis)


def triage_of(project: Project, vocabulary: Vocabulary) -> Triage:
    return Triage(vocabulary, project.excluded_lexicon(), project.language)


def usages_in(words: pl.DataFrame) -> dict[str, Usage]:
    return {form: Usage(*usage) for form, *usage in words.select("form", *Usage._fields).rows()}


def diagnosed(form: str, usage: Usage, diagnosis: Diagnosis) -> UnknownWord:
    return UnknownWord(
        form, usage.count, usage.spread, diagnosis.kind, diagnosis.suggestion, diagnosis.reason
    )
