"""Listing a project's unknown words, and explaining any word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from corpora import normalised
from lexforge import progress
from lexforge.counting import word_counts
from lexforge.discovery.kinds import NOISE, Kind, Verdict
from lexforge.discovery.triage import Triage, Usage
from lexforge.discovery.vocabulary import Coverage, Vocabulary, merge_cases, spellings_of
from lexforge.errors import LexforgeError
from lexforge.languages import Language
from lexforge.project import Project

_NOISE_ALLOWANCE = 300
_PUNCTUATED = r"^[\s\p{P}]*(\p{L}.*?)[\s\p{P}--.]*$"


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
        return sum(word.count for word in self.words) / self.tokens


def coverage(project: Project) -> Coverage:
    """How many of the corpus's word tokens the lexicon knows."""
    return Vocabulary(word_counts(project), project.lexicon()).coverage


def unknown_words(project: Project, top: int | None = None, *, noise: bool = False) -> UnknownWords:
    """The corpus's unknown words, the most frequent and widespread first."""
    counts = word_counts(project)
    if counts.is_empty():
        raise LexforgeError("There are no words to look through. Run: lexforge corpus add PATH")
    listed: list[UnknownWord] = []
    set_aside = 0
    with progress.task("Sorting out the unknown words"):
        vocabulary = Vocabulary(counts, project.lexicon())
        for word in _triaged(project, vocabulary, top):
            if noise or word.kind not in NOISE:
                listed.append(word)
            else:
                set_aside += 1
            if len(listed) == top:
                break
    return UnknownWords(*vocabulary.coverage, listed, set_aside)


def explain(project: Project, words: Sequence[str]) -> list[UnknownWord]:
    """Say of each word whether it is known and, if not, why. It need not be in the corpus."""
    spellings, counts = _as_counted(words, project.language), word_counts(project)
    lexicon = project.lexicon()
    usages = _usages(merge_cases(spellings_of(counts, spellings)))
    by_key = {form.lower(): usage for form, usage in usages.items()}

    explained: dict[str, tuple[Usage, Verdict]] = {}
    for form in spellings:
        if analyses := lexicon.analyze(form) or lexicon.analyze(form.removesuffix(".")):
            lemmas = ", ".join(dict.fromkeys(analysis.lemma for analysis in analyses))
            known = Verdict(Kind.KNOWN, f"a form of {lemmas}")
            explained[form] = by_key.get(form.lower(), Usage()), known
    # Only triage needs the whole lexicon.
    if unknown := [form for form in spellings if form not in explained]:
        explained |= _judged(project, Vocabulary(counts, project.lexicon()), unknown)
    return [_record(word, *explained[form]) for word, form in zip(words, spellings, strict=True)]


def _judged(
    project: Project, vocabulary: Vocabulary, forms: Sequence[str]
) -> dict[str, tuple[Usage, Verdict]]:
    counted = _usages(merge_cases(spellings_of(vocabulary.all_unknown(), forms)))
    usual_case = {form.lower(): form for form in counted}
    # Capitals may come from a sentence or a headline.
    judged_as = {x: x if x.islower() else usual_case.get(x.lower(), x) for x in forms}
    usages = {
        form: counted.get(usual_case.get(form.lower(), form), Usage())
        for form in judged_as.values()
    }
    verdicts = _triage(project, vocabulary).verdicts(usages)
    return {form: (usages[each], verdicts[each][1]) for form, each in judged_as.items()}


def _as_counted(words: Sequence[str], language: Language) -> list[str]:
    """Typed or pasted words as a corpus has them: „kuća“, is kuća."""
    texts = [word.encode(errors="replace").decode() for word in words]
    typed = pl.Series("word", texts, pl.String).to_frame()
    bare = normalised(pl.col("word")).str.replace(_PUNCTUATED, "$1")
    return list(map(language.spell, typed.select(bare).to_series()))


def _triaged(project: Project, vocabulary: Vocabulary, top: int | None) -> Iterator[UnknownWord]:
    """Triage in growing batches, so that a short list costs little."""
    triage = _triage(project, vocabulary)
    for batch in vocabulary.unknown_batches(top and top + max(_NOISE_ALLOWANCE, top // 2)):
        usages = _usages(batch)
        for form, (spelling, verdict) in triage.verdicts(usages).items():
            yield _record(spelling, usages[form], verdict)


def _triage(project: Project, vocabulary: Vocabulary) -> Triage:
    return Triage(vocabulary, project.excluded_lexicon(), project.language)


def _usages(words: pl.DataFrame) -> dict[str, Usage]:
    return {form: Usage(*usage) for form, *usage in words.select("form", *Usage._fields).rows()}


def _record(form: str, usage: Usage, verdict: Verdict) -> UnknownWord:
    return UnknownWord(
        form, usage.count, usage.spread, verdict.kind, verdict.suggestion, verdict.reason
    )
