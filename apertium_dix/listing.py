"""Expansion in lt-expand's notation: `L:R`, `L:>:R` for analysis only, `L:<:R` for generation."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Self

from apertium_dix.model import Entry, Pair, Paradigm, Paths
from apertium_dix.reader import Dictionary
from apertium_dix.symbols import BOUNDARY, printed

BOTH, LR, RL = ":", ":>:", ":<:"

# In a paradigm's lines, these stand for the two stems and the form's end. XML has none of them.
_LEFT, _RIGHT, _LEFT_END = "\b", "\f", "\v"


class Endings(NamedTuple):
    """A paradigm's printed lines, with holes, by direction."""

    both: str
    lr: str
    rl: str

    @classmethod
    def of(cls, paths: Paths) -> Self:
        def lines(pairs: list[Pair]) -> str:
            return "".join([f"{_LEFT}{left}{_RIGHT}{right}\n" for left, right in pairs])

        return cls(*(printed(lines(pairs)) for pairs in paths))

    def after(self, direction: str) -> dict[str, str]:
        """The lines that can follow a stem of this direction, by the direction that results."""
        if direction == BOTH:
            return {BOTH: self.both, LR: self.lr, RL: self.rl}
        return {direction: (self.lr if direction == LR else self.rl) + self.both}


_NO_ENDINGS = Endings.of(Paths([Pair("", "")], [], []))


class Run(NamedTuple):
    """The lines that one stem makes with one paradigm."""

    left: str
    right: str
    direction: str
    paradigm: str  # "" if the entry has none
    end: Sequence[str] = ()  # the left and right of what follows that, as " up" does in "look up"


class Block(NamedTuple):
    text: bytes  # UTF-8
    lines: int


@dataclass
class Listing:
    """All lines of a dictionary, in little space: printed stems and printed paradigms.

    Two-way lines come in lt-expand's order.
    """

    paradigms: dict[str, Endings] = field(default_factory=lambda: {"": _NO_ENDINGS})
    runs: list[Run] = field(default_factory=list)

    @classmethod
    def of(cls, dictionary: Dictionary) -> Self:
        listing = cls()
        for name, paradigm in dictionary.paradigms.items():
            if not paradigm.exclusion:
                listing.paradigms[name] = Endings.of(paradigm.paths)
        listing.runs = listing.runs_of(x for x in dictionary.entries if not x.exclusion)
        return listing

    @classmethod
    def from_json(cls, text: str) -> Self:
        paradigms, runs = json.loads(text)
        return cls(
            {name: Endings(*lines) for name, lines in paradigms.items()},
            [Run(left, right, way, name, tuple(end)) for left, right, way, name, end in runs],
        )

    def to_json(self) -> str:
        return json.dumps([self.paradigms, self.runs], ensure_ascii=False, check_circular=False)

    def runs_of(self, entries: Iterable[Entry]) -> list[Run]:
        """The runs of these entries. A paradigm that is not yet listed is taken in."""
        runs = []
        for entry in entries:
            pieces, name = entry.pieces, ""
            end: Sequence[str] = ()
            if len(pieces) > 1 and isinstance(fixed := pieces[-1], Pair):
                pieces, end = pieces[:-1], tuple(map(printed, fixed))
            if pieces and isinstance(last := pieces[-1], Paradigm):
                pieces, name = pieces[:-1], last.name
                if name not in self.paradigms:
                    self.paradigms[name] = Endings.of(last.paths)
            if len(pieces) == 1 and isinstance(stem := pieces[0], Pair):  # nearly all entries
                direction = RL if not entry.analysable else BOTH if entry.generable else LR
                runs.append(Run(printed(stem.left), printed(stem.right), direction, name, end))
                continue
            stems = entry._replace(pieces=pieces).paths()
            for direction, pairs in zip((BOTH, LR, RL), stems, strict=True):
                runs += [Run(printed(x), printed(y), direction, name, end) for x, y in pairs]
        return runs

    def blocks(self, *, analysis_only: bool = True, boundaries: bool = False) -> Iterator[Block]:
        """The lines, a run at a time. `boundaries` prints <m/> as `>`, like `lt-expand -m`."""
        boundary, right_hole = ">" * boundaries, _RIGHT.encode()

        @cache
        def template(
            name: str, direction: str, same_stems: bool, has_end: bool
        ) -> tuple[list[bytes], int]:
            text = "".join(
                lines.replace(_RIGHT, _LEFT_END * has_end + sign + _RIGHT)
                for sign, lines in self.paradigms[name].after(direction).items()
                if analysis_only or sign != LR
            ).replace(BOUNDARY, boundary)
            joinable = text.replace(_RIGHT, _LEFT) if same_stems else text
            return joinable.encode().split(_LEFT.encode()), text.count(_LEFT)

        for left, right, direction, name, end in self.runs:
            between_stems, lines = template(name, direction, left == right, bool(end))
            text = left.replace(BOUNDARY, boundary).encode().join(between_stems)
            if left != right:
                text = text.replace(right_hole, right.replace(BOUNDARY, boundary).encode())
            if end:
                left_end, right_end = (x.replace(BOUNDARY, boundary).encode() for x in end)
                text = text.replace(_LEFT_END.encode(), left_end).replace(b"\n", right_end + b"\n")
            yield Block(text, lines)


def expand(dictionary: Dictionary, *, boundaries: bool = False) -> Iterator[str]:
    """The lines of `lt-expand`, with those that it loses, and without line ends."""
    for block in Listing.of(dictionary).blocks(boundaries=boundaries):
        yield from block.text.decode().split("\n")[:-1]
