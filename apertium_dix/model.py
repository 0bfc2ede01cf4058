"""Entries, paradigms and the paths through them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from apertium_dix.symbols import PRM, SA, tag, text


class Pair(NamedTuple):
    """A surface side and an analysis side. `symbols` spells them."""

    left: str
    right: str


_EMPTY = Pair("", "")


class Paths(NamedTuple):
    """Pairs by direction: two-way, analysis only (LR) and generation only (RL)."""

    both: list[Pair]
    lr: list[Pair]
    rl: list[Pair]

    def directions(self) -> tuple[bool, bool]:
        """Whether any path is analysable, and whether any is generable."""
        return bool(self.both or self.lr), bool(self.both or self.rl)

    def then(self, tails: "Paths") -> "Paths":
        """Every path followed by every tail. One that mixes LR and RL vanishes."""
        return Paths(
            _product(self.both, tails.both),
            _product(self.lr + self.both, tails.lr) + _product(self.lr, tails.both),
            _product(self.rl + self.both, tails.rl) + _product(self.rl, tails.both),
        )


class Size(NamedTuple):
    """Upper bounds on an expansion, known without making it."""

    paths: int
    longest: int  # characters on both sides of a path
    depth: int  # of paradigms inside paradigms


class Entry(NamedTuple):
    """An <e>: pairs and paradigms in a row. Neighbouring pairs are merged."""

    pieces: "tuple[Pair | Paradigm, ...]"
    label: str = ""  # its `lm`
    number: int = -1  # among all <e> elements of the file, from 0
    analysable: bool = True
    generable: bool = True
    exclusion: str = ""  # why the profile leaves it out, such as 'lang="sr"'
    comment: str = ""  # its `c`

    def _start(self, pair: Pair = _EMPTY) -> Paths:
        """One path, in this entry's direction."""
        if not self.analysable:
            return Paths([], [], [pair])
        return Paths([pair], [], []) if self.generable else Paths([], [pair], [])

    def paths(self) -> Paths:
        pieces = self.pieces
        if len(pieces) == 1 and isinstance(pieces[0], Pair):
            return self._start(pieces[0])
        paths = self._start()
        for piece in pieces:
            paths = paths.then(Paths([piece], [], []) if isinstance(piece, Pair) else piece.paths)
        return paths

    def size(self) -> Size:
        paths, longest, depth = 1, 0, 0
        for piece in self.pieces:
            if isinstance(piece, Pair):
                longest += len(piece.left) + len(piece.right)
            else:
                paths *= piece.size.paths
                longest += piece.size.longest
                depth = max(depth, piece.size.depth)
        return Size(paths, longest, depth)


class Paradigm:
    """A <pardef> as it stood when an entry used it: a later one of the same name appends to it.

    If the profile leaves out all its entries, it holds those, and `exclusion` says so.
    """

    def __init__(
        self, name: str, entries: Sequence[Entry], reference: dict[str, str] | None = None
    ) -> None:
        self.name = name
        self.reference = reference or {"n": name}  # the attributes of a <par> that means it
        self.definition = list(entries)
        self.entries = [entry for entry in entries if not entry.exclusion]
        self.exclusion = "" if self.entries else f"the paradigm {name} is empty"
        self.entries = self.entries or self.definition
        sizes = [entry.size() for entry in self.entries]
        self.size = Size(
            sum(size.paths for size in sizes),
            max((size.longest for size in sizes), default=0),
            max((size.depth for size in sizes), default=0) + 1,
        )

    def __repr__(self) -> str:
        return f"Paradigm({self.name!r})"

    @cached_property
    def has_empty_surface(self) -> bool:
        """Whether some analysable path has nothing on its left side."""
        return any(not pair.left for pair in self.paths.both + self.paths.lr)

    @cached_property
    def paths(self) -> Paths:
        paths = Paths([], [], [])
        for entry in self.entries:
            both, lr, rl = entry.paths()
            paths.both.extend(both)
            paths.lr.extend(lr)
            paths.rl.extend(rl)
        return paths


def instantiate(name: str, entries: Iterable[Entry], prm: str = "", sa: str = "") -> Paradigm:
    """A paradigm with values for <prm/> and <sa/>, which nested paradigms do not see."""

    def fill(side: str) -> str:
        return side.replace(PRM, text(prm)).replace(SA, sa and tag(sa))

    def filled(entry: Entry) -> Entry:
        pieces = (Pair(*map(fill, x)) if isinstance(x, Pair) else x for x in entry.pieces)
        return entry._replace(pieces=tuple(pieces))

    # A stylesheet fills a paradigm only for a <par> that has a parameter, be it an empty one.
    reference = {"n": name, "prm": prm} if prm or not sa else {"n": name}
    full_name = "__".join(filter(None, (name, prm, sa)))
    return Paradigm(full_name, list(map(filled, entries)), reference | ({"sa": sa} if sa else {}))


def _product(heads: Sequence[Pair], tails: Sequence[Pair]) -> list[Pair]:
    if len(heads) == 1 and heads[0] == _EMPTY:
        return list(tails)
    return [Pair(start + left, stem + right) for start, stem in heads for left, right in tails]
