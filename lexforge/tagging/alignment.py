"""Pairing gold words with a tagger's, which may have split the text in another way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexforge.errors import LexforgeError
from lexforge.files.conllu import Sentence, Word
from lexforge.lexicon.templates import shared_prefix

ROOT = (0, 0)
Span = tuple[int, int]


class Placed(NamedTuple):
    """A word, with offsets in the letters of all words of its file."""

    word: Word
    sentence: Sentence
    span: Span
    head: Span | None


class Pair(NamedTuple):
    gold: Placed
    predicted: Placed | None  # None if the tagger has no word with just these letters


def placed_words(sentences: Sequence[Sentence]) -> Iterator[Placed]:
    offset = 0
    for sentence in sentences:
        spans = {"0": ROOT}
        for word in sentence.words:
            spans[word.id] = offset, offset + len(_letters(word))
            offset = spans[word.id][1]
        for word in sentence.words:
            yield Placed(word, sentence, spans[word.id], spans.get(word.head))


def align(gold: Sequence[Placed], predicted: Sequence[Placed]) -> list[Pair]:
    """A pair for each gold word. The two must have the same text."""
    texts = ["".join(_letters(each.word) for each in side) for side in (gold, predicted)]
    if texts[0] != texts[1]:
        offset = len(shared_prefix(texts))
        raise LexforgeError(
            f"The texts differ: {_describe(gold, offset)}, where {_describe(predicted, offset)}. "
            "Tag the gold file itself, or its text."
        )
    by_span = {each.span: each for each in predicted}
    return [Pair(each, by_span.get(each.span)) for each in gold]


def _letters(word: Word) -> str:
    return word.form.replace(" ", "")


def _describe(words: Sequence[Placed], offset: int) -> str:
    for each in words:
        if each.span[1] > offset:
            return f"the sentence at {each.sentence.place} has {each.word.form[:40]!r}"
    return f"the file ends after the sentence at {words[-1].sentence.place}"
