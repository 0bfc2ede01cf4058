"""Pairing gold words with a tagger's, which may have split the text in another way."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from lexforge.errors import LexforgeError
from lexforge.files.conllu import Sentence, Word
from lexforge.lexicon.templates import shared_prefix

_ROOT = (0, 0)
Offsets = tuple[int, int]


class PlacedWord(NamedTuple):
    """A word, with offsets in the letters of all words of its file."""

    word: Word
    sentence: Sentence
    span: Offsets
    head: Offsets | None


class Alignment(NamedTuple):
    gold: list[PlacedWord]
    predicted: list[PlacedWord]

    @classmethod
    def of(cls, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> Self:
        """The two must have the same text."""
        sides = cls(list(_placed(gold)), list(_placed(predicted)))
        texts = ["".join(_letters(each.word) for each in side) for side in sides]
        if texts[0] != texts[1]:
            ours, theirs = (_describe(side, len(shared_prefix(texts))) for side in sides)
            raise LexforgeError(
                f"The texts differ: {ours}, where {theirs}. Tag the gold file itself, or its text."
            )
        return sides

    def pairs(self) -> list[tuple[PlacedWord, PlacedWord | None]]:
        """Each gold word with the tagger's, or with None if that has no such word."""
        by_span = {each.span: each for each in self.predicted}
        return [(each, by_span.get(each.span)) for each in self.gold]

    def where(self, is_annotated: Callable[[Sentence], bool]) -> "Alignment":
        """The stretches that the gold file annotates; nothing if the tagger annotates none."""
        firsts = ([each.sentence for each in side if each.word.id == "1"] for side in self)
        gold, predicted = ({*map(id, filter(is_annotated, each))} for each in firsts)
        words = [each for each in self.gold if id(each.sentence) in gold and predicted]
        offsets = {offset for each in words for offset in range(*each.span)}
        return Alignment(words, [each for each in self.predicted if each.span[0] in offsets])


def _placed(sentences: Sequence[Sentence]) -> Iterator[PlacedWord]:
    offset = 0
    for sentence in sentences:
        spans = {"0": _ROOT}
        for word in sentence.words:
            spans[word.id] = offset, offset + len(_letters(word))
            offset = spans[word.id][1]
        for word in sentence.words:
            yield PlacedWord(word, sentence, spans[word.id], spans.get(word.head))


def _letters(word: Word) -> str:
    return word.form.replace(" ", "")


def _describe(words: Sequence[PlacedWord], offset: int) -> str:
    for each in words:
        if each.span[1] > offset:
            return f"the sentence at {each.sentence.place} has {each.word.form[:40]!r}"
    return f"the file ends after the sentence at {words[-1].sentence.place}"
