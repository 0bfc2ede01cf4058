"""Parsing only the entries that an edit concerns, however large the dictionary is."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Self
from unicodedata import normalize

from apertium_dix.document import NOT_AN_ELEMENT, Document, Span, find_spans
from apertium_dix.model import Paradigm
from apertium_dix.reader import Dictionary

_LANDMARK = re.compile(rf"<(?:(e|/?(?:group|section))(?=[\s/>])|{NOT_AN_ELEMENT})", re.DOTALL)


class Excerpt(Document):
    """A document whose tree lacks some entries. Its text and offsets are those of the whole."""

    def __init__(self, content: bytes, name: str, encoding: str, gaps: list[range]) -> None:
        self.encoding = encoding
        self.text = text = content.decode(encoding)
        starts = [0, *(gap.stop for gap in gaps)]
        ends = [*(gap.start for gap in gaps), len(text)]
        kept = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        self._abridged = "".join(kept)
        self._starts, self._abridged_starts = starts, [0, *accumulate(map(len, kept))]
        super().__init__(self._abridged.encode(encoding), name)
        self.content = content

    def _find_spans(self, tag: str) -> list[Span]:
        def whole(offset: int) -> int:
            part = bisect_right(self._abridged_starts, offset) - 1
            return offset + self._starts[part] - self._abridged_starts[part]

        def moved(span: Span) -> Span:
            # An offset that ends a tag must stay with that tag, if a gap follows it.
            start, opened, closed, end = span
            if closed < end:
                return Span(whole(start), whole(opened - 1) + 1, whole(closed), whole(end - 1) + 1)
            return Span(whole(start), *[whole(end - 1) + 1] * 3)

        first_gap = self._abridged_starts[1]
        return [x if x.end <= first_gap else moved(x) for x in find_spans(self._abridged, tag)]


@dataclass
class Outline:
    """Where the entries of the sections lie, by their label and their last paradigm."""

    encoding: str
    starts: list[int]
    labels: list[str]
    # Entries that are alike to one who looks for a neighbour: of one paradigm, in one section.
    runs: list[tuple[str, list[int]]]
    fixed: list[int]  # the entries that every excerpt has

    @classmethod
    def of(cls, dictionary: Dictionary) -> Self:
        document, entries = dictionary.document, dictionary.entries
        starts: list[int] = []
        parts: list[int] = []  # for each <e>, how many groups and sections began or ended before it
        part = 0
        for found in _LANDMARK.finditer(document.text):
            if found[1] == "e":
                starts.append(found.start())
                parts.append(part)
            elif found[1]:
                part += 1
        next_parts = [*(parts[entry.number] for entry in entries[1:]), -1]

        runs = defaultdict(list)
        fixed = []
        telling = set(dictionary.varieties.values())
        for position, (pieces, label, number, _, _, exclusion, _) in enumerate(entries):
            name = pieces[-1].name if pieces and isinstance(pieces[-1], Paradigm) else ""
            if not exclusion:
                runs[name, " " in label, parts[number]].append(position)
            if not label or parts[number] != next_parts[position] or number in telling:
                fixed.append(position)
        return cls(
            document.encoding,
            [starts[entry.number] for entry in entries],
            [entry.label for entry in entries],
            [(name, positions) for (name, _, _), positions in runs.items()],
            fixed + _first_with_parameters(dictionary),
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def to_json(self) -> str:
        return json.dumps(vars(self), ensure_ascii=False, check_circular=False)

    def neighbours(self, words: Iterable[tuple[str, str]]) -> set[str]:
        """For each new label and its paradigm, the labels of that paradigm that precede it."""
        wanted = defaultdict(list)
        for label, paradigm in words:
            wanted[paradigm].append(label.casefold())
        found = set()
        for paradigm, positions in self.runs:
            if paradigm in wanted:
                labels = sorted([self.labels[each] for each in positions], key=str.casefold)
                places = (bisect_left(labels, x, key=str.casefold) for x in wanted[paradigm])
                found |= {labels[max(place - 1, 0)] for place in places}
        return found

    def excerpt(self, content: bytes, name: str, labels: Collection[str]) -> Excerpt:
        """All pardefs, and the entries with these labels, in any Unicode form, or with none."""
        wanted = {normalize("NFC", label) for label in labels}
        found = [n for n, label in enumerate(self.labels) if normalize("NFC", label) in wanted]
        # The entry that follows shows where a word's lines end.
        kept = sorted({*self.fixed, *found, *(n + 1 for n in found if n + 1 < len(self.starts))})
        gaps = [
            range(self.starts[last + 1], self.starts[position])
            for last, position in zip([-1, *kept], kept, strict=False)
            if position > last + 1
        ]
        return Excerpt(content, name, self.encoding, gaps)


def _first_with_parameters(dictionary: Dictionary) -> list[int]:
    """A paradigm has its form for a parameter only once an entry has asked for that."""
    filled = {each for each in dictionary.paradigms.values() if len(each.reference) > 1}
    first: dict[object, int] = {}
    for position, entry in enumerate(dictionary.entries if filled else ()):
        for piece in filled.intersection(entry.pieces):
            first.setdefault(piece, position)
    return list(first.values())
