"""Carrying a lemma's morphs over to its other forms, through the paradigm."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import methodcaller
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from lexforge.lexicon import Lexeme, Lexicon, Paradigm
from lexforge.segmentation.model import (
    ENDING,
    POSTFIX,
    PREFIX,
    ROOT,
    Morph,
    Segmentation,
    is_vowel,
    spans_of,
    spelling,
    unmarked,
)


class SegmentedForm(NamedTuple):
    segmentation: Segmentation
    tag: str


class LemmaParts(NamedTuple):
    stem: str
    ending: str = ""
    postfix: str = ""  # it follows the ending: мы-ть-ся


def split_lemma(lexeme: Lexeme, lexicon: Lexicon) -> LemmaParts:
    """The inflectional ending of "ruka" is "a", but "vuk" and "pisac" have none.

    A paradigm's own endings are longer, because they hold the alternations: ru/ka, vu/k, pis/ac.
    """
    lemma = unmarked(lexeme.lemma)
    for row, paradigm, _ in lexicon.stems([lexeme]):
        if lemma.startswith(row.form) and lexeme.lemma.startswith(row.lemma):
            tails = lemma.removeprefix(row.form), lexeme.lemma.removeprefix(row.lemma)
            if (tail := _split_tail(lexicon.paradigm(paradigm), *tails)) and row.form + tail.stem:
                return tail._replace(stem=row.form + tail.stem)
    return LemmaParts(lemma)


def segment_forms(lexeme: Lexeme, lexicon: Lexicon, lemma: Segmentation) -> Iterator[SegmentedForm]:
    """Segment each row of the lexeme's table as its lemma is segmented."""
    parts = _LemmaMorphs.of(lemma.morphs, len(split_lemma(lexeme, lexicon).stem))
    done: dict[str, Segmentation] = {
        lexeme.lemma: Segmentation(lemma.morphs, confidence=lemma.confidence)
    }
    seen = set()
    for stem in lexicon.stems([lexeme]):
        prefix = ""
        if stem.row.lemma and stem.row.form.endswith(stem.row.lemma):  # naj-brži
            prefix = stem.row.form.removesuffix(stem.row.lemma)
        for form, _, tag, *_ in stem.row.join(lexicon.paradigm(stem.paradigm).endings):
            if form not in done:
                found = Segmentation(parts.carried_to(form, prefix), confidence=lemma.confidence)
                done[form] = found if lemma.typed else found.untyped()
            if form and (form, tag) not in seen:
                seen.add((form, tag))
                yield SegmentedForm(done[form], tag)


class _LemmaMorphs(NamedTuple):
    stem: Sequence[Morph]
    postfix: str  # it follows the ending: мыть-ся
    writes_zero: bool

    @classmethod
    def of(cls, morphs: Sequence[Morph], inflection_start: int) -> "_LemmaMorphs":
        stem, postfix = [Morph(unmarked(text), kind) for text, kind in morphs], ""
        if len(spans_of(stem)) > 1 and stem[-1].type == POSTFIX:
            postfix = stem.pop().text
        writes_zero = not stem[-1].text
        while len(spans_of(stem[:-1])) and stem[-1].type != ROOT:
            start = len(spelling(stem[:-1]))
            if stem[-1].text and stem[-1].type != ENDING and start < inflection_start:
                break
            stem.pop()
        return cls(stem, postfix, writes_zero)

    def carried_to(self, form: str, prefix: str) -> tuple[Morph, ...]:
        rest, postfix = form.removeprefix(prefix), ""
        if self.postfix and rest[-len(self.postfix) :].startswith(self.postfix[0]):  # ся, сь
            rest, postfix = rest[: -len(self.postfix)], rest[-len(self.postfix) :]
        stem = _stem_of(rest, self.stem)
        ending = rest[len(spelling(stem)) :]
        return (
            *([Morph(prefix, PREFIX)] if prefix else []),
            *stem,
            *([Morph(ending, ENDING)] if ending or self.writes_zero else []),
            *([Morph(postfix, POSTFIX)] if postfix else []),
        )


def _stem_of(form: str, morphs: Sequence[Morph]) -> Sequence[Morph]:
    """The lemma's stem as this form spells it: pis-ac is pis-c in "pisca"."""
    stem = spelling(morphs)
    if form.startswith(stem):
        return morphs

    def misfit(length: int) -> tuple[int, bool, int]:
        changes = Levenshtein.distance(stem, form[:length])
        return changes, is_vowel(stem[-1]) != is_vowel(form[length - 1]), abs(length - len(stem))

    changed = form[: min(range(1, len(form) + 1), key=misfit, default=0)]
    if not changed or Levenshtein.distance(stem, changed) >= len(stem) - (stem[0] != form[0]):
        return [Morph(form, ROOT)] if form else []  # suppletion: čovjek, ljudi
    places = {
        place: min(step.dest_start + place - step.src_start, step.dest_end)
        for step in Levenshtein.opcodes(stem, changed)
        for place in range(step.src_start, step.src_end)
    }
    written = [morph for morph in morphs if morph.text]
    cuts = [0, *(places[span.start] for span in spans_of(written)[1:]), len(changed)]
    return [
        Morph(changed[start:end], morph.type)
        for morph, (start, end) in zip(written, pairwise(cuts), strict=True)
        if start < end
    ]


@lru_cache(maxsize=10_000)
def _split_tail(paradigm: Paradigm, tail: str, lemma_tail: str) -> LemmaParts | None:
    """The ending is the part of the lemma's tail that most of the paradigm's tails replace."""
    # A noun's paradigm may also hold its possessive, under another lemma.
    others = {row.form for row in paradigm.endings if row.lemma == lemma_tail}
    if tail not in others:
        return None

    def in_most(test: Callable[[str], bool]) -> bool:
        return sum(map(test, others)) * 2 > len(others)

    cuts = range(len(tail) + 1)
    kept = max(n for n in cuts if in_most(methodcaller("startswith", tail[:n])))
    # A last vowel is an ending although many endings begin with it: žog-a, žog-am, žog-ah, žog-e.
    if tail and kept == len(tail) and is_vowel(tail[-1]):
        kept -= not all(other.startswith(tail) for other in others)
    end = min(n for n in cuts if n >= kept and in_most(methodcaller("endswith", tail[n:])))
    if kept < end < len(tail) - 1:
        return LemmaParts(tail[:kept], tail[kept:end], tail[end:])
    # A consonant that most forms keep is the stem's, after a fleeting vowel: pis-ac, pis-ca.
    if kept < len(tail) and not is_vowel(tail[-1]) and in_most(lambda x: tail[-1] in x[kept:]):
        return LemmaParts(tail)
    return LemmaParts(tail[:kept], tail[kept:])
