"""Pairing gold words with a tagger's, as the official scorer of Universal Dependencies does."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from rapidfuzz.distance import LCSseq

from lexforge.errors import LexforgeError
from lexforge.files.conllu import Sentence, Word
from lexforge.lexicon.templates import shared_prefix


class PlacedWord(NamedTuple):
    """A word in its file. One of a tagger's has its gold word's number, or else a negative one."""

    word: Word
    sentence: Sentence
    number: int
    head: int | None  # a word's number, or 0 for the root
    start: int  # of its token, in the text without spaces
    end: int
    in_multiword: bool


class Alignment(NamedTuple):
    gold: list[PlacedWord]
    predicted: list[PlacedWord]

    @classmethod
    def of(cls, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> Self:
        """The two must have the same text."""
        (right, text), (given, other_text) = _placed(gold), _placed(predicted)
        if text != other_text:
            offset = len(shared_prefix([text, other_text]))
            raise LexforgeError(
                f"The texts differ: {_describe(right, offset)}, where {_describe(given, offset)}. "
                "Tag the gold file itself, or its text."
            )
        numbers = {ours.number: theirs.number for theirs, ours in _matches(right, given)}

        def renumbered(each: PlacedWord) -> PlacedWord:
            head = each.head and numbers.get(each.head, -each.head)
            return each._replace(number=numbers.get(each.number, -each.number), head=head)

        return cls(right, list(map(renumbered, given)))

    def pairs(self) -> list[tuple[PlacedWord, PlacedWord | None]]:
        """Each gold word with the tagger's, or with None if that has no such word."""
        by_number = {each.number: each for each in self.predicted}
        return [(each, by_number.get(each.number)) for each in self.gold]

    def where(self, is_annotated: Callable[[Sentence], bool]) -> "Alignment":
        """The stretches that the gold file annotates; nothing if the tagger annotates none."""
        firsts = ([each.sentence for each in side if each.word.id == "1"] for side in self)
        gold, predicted = ({*map(id, filter(is_annotated, each))} for each in firsts)
        words = [each for each in self.gold if id(each.sentence) in gold and predicted]
        offsets = {offset for each in words for offset in range(each.start, each.end)}
        return Alignment(words, [each for each in self.predicted if each.start in offsets])


def _placed(sentences: Sequence[Sentence]) -> tuple[list[PlacedWord], str]:
    """The words, and their text."""
    placed: list[PlacedWord] = []
    letters: list[str] = []
    for sentence in sentences:
        numbers = {"0": 0} | {w.id: n for n, w in enumerate(sentence.words, len(placed) + 1)}
        for form, words, _ in sentence.tokens():
            start = len(letters)
            letters += _unspaced(form)
            token = start, len(letters), len(words) > 1
            for word in words:
                head = numbers.get(word.head)
                placed.append(PlacedWord(word, sentence, numbers[word.id], head, *token))
    return placed, "".join(letters)


def _matches(*sides: list[PlacedWord]) -> Iterator[tuple[PlacedWord, PlacedWord]]:
    """Plain words match by their place, and those at a multiword token by their forms."""
    gold, predicted = map(deque, sides)
    while gold and predicted:
        if gold[0].in_multiword or predicted[0].in_multiword:
            yield from _common_subsequence(*_multiword_stretch(gold, predicted))
        elif (gold[0].start, gold[0].end) == (predicted[0].start, predicted[0].end):
            yield gold.popleft(), predicted.popleft()
        else:
            (gold if gold[0].start <= predicted[0].start else predicted).popleft()


def _multiword_stretch(*sides: deque[PlacedWord]) -> tuple[list[PlacedWord], ...]:
    """Take from both sides the words that lie in a chain of overlapping multiword tokens."""
    token, other = sides if sides[0][0].in_multiword else sides[::-1]
    if not other[0].in_multiword and other[0].start < token[0].start:
        other.popleft()
    end = token[0].end
    taken: tuple[list[PlacedWord], ...] = [], []
    while any(s and (s[0].start < end if s[0].in_multiword else s[0].end <= end) for s in sides):
        earliest = min((n for n, side in enumerate(sides) if side), key=lambda n: sides[n][0].start)
        taken[earliest].append(word := sides[earliest].popleft())
        end = max(end, word.end * word.in_multiword)
    return taken


def _common_subsequence(*sides: list[PlacedWord]) -> Iterator[tuple[PlacedWord, PlacedWord]]:
    """A longest one of the words' forms. Of several, the one that passes over gold words first."""
    gold, predicted = ([_unspaced(each.word.form).lower() for each in side] for side in sides)
    while gold and predicted:
        if gold[0] == predicted[0]:
            yield sides[0][-len(gold)], sides[1][-len(predicted)]
            del gold[0], predicted[0]
        elif LCSseq.similarity(gold[1:], predicted) == LCSseq.similarity(gold, predicted):
            del gold[0]
        else:
            del predicted[0]


def _unspaced(form: str) -> str:
    return "".join(form.split())


def _describe(words: Sequence[PlacedWord], offset: int) -> str:
    for each in words:
        if each.end > offset:
            return f"the sentence at {each.sentence.place} has {each.word.form[:40]!r}"
    return f"the file ends after the sentence at {words[-1].sentence.place}"
