"""Segmentations as labelled spans, which is what the networks learn and predict."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from lexforge.segmentation.model import Morph, lower_case, spelling

_ZERO = partial(Morph, "")


class Label(NamedTuple):
    """A morph's type, with the types of the zero morphemes that go with it.

    A zero has no letters to label, so it rides on the morph before it, or else on the first.
    """

    type: str
    zeros_before: tuple[str, ...] = ()
    zeros_after: tuple[str, ...] = ()


class LabelledSpan(NamedTuple):
    start: int
    end: int
    label: int  # a position in the list of labels


class LabelledWord(NamedTuple):
    word: str  # in lower case
    spans: tuple[LabelledSpan, ...]


def encode(words: Iterable[Sequence[Morph]]) -> tuple[list[LabelledWord], list[Label]]:
    """Training examples, and the labels that they use."""
    numbers: dict[Label, int] = {}
    examples = []
    for morphs in words:
        written = [place for place, morph in enumerate(morphs) if morph.text]
        spans: list[LabelledSpan] = []
        for place, following in zip(written, [*written[1:], len(morphs)], strict=True):
            label = Label(
                morphs[place].type,
                () if spans else tuple(zero.type for zero in morphs[:place]),
                tuple(zero.type for zero in morphs[place + 1 : following]),
            )
            start = spans[-1].end if spans else 0
            number = numbers.setdefault(label, len(numbers))
            spans.append(LabelledSpan(start, start + len(morphs[place].text), number))
        examples.append(LabelledWord(lower_case(spelling(morphs)), tuple(spans)))
    return examples, list(numbers)


def decode(word: str, spans: Iterable[LabelledSpan], labels: Sequence[Label]) -> tuple[Morph, ...]:
    morphs: list[Morph] = []
    for start, end, number in spans:
        kind, before, after = labels[number]
        morph = Morph(word[start:end], kind)
        morphs += (*map(_ZERO, before), morph, *map(_ZERO, after)) if before or after else (morph,)
    return tuple(morphs)
