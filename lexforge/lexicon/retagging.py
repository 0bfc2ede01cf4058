"""A known inflection with other tags: Karlovac inflects like "lonac", but is a place.

The name of such a paradigm says how it is made: `lon/ac__n__n_as_np.top`. So it can be shown
before it is stored, and is stored with the first lexeme that uses it.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from lexforge.lexicon.model import NO_PARADIGM, Paradigm

_NAME = re.compile(r"(.+)__([^_]+)_as_([^_]+)")


class Retagging(NamedTuple):
    """The rows of the paradigm `base` whose tags begin with `old`, and now begin with `new`."""

    base: str
    old: str
    new: str

    @classmethod
    def named(cls, name: str) -> Self | None:
        match = _NAME.fullmatch(name)
        return cls(*match.groups()) if match else None

    @property
    def name(self) -> str:
        return f"{self.base}__{_dotted(self.old)}_as_{_dotted(self.new)}"

    def applied(self, base: Paradigm) -> Paradigm:
        old, new = _dotted(self.old), _dotted(self.new)
        if any(row.tag.startswith("<") for row in base.endings):
            old, new = (f"<{each.replace('.', '><')}>" for each in (old, new))
        rows = [x._replace(tag=x.tag[len(old) :]) for x in base.endings if x.tag.startswith(old)]
        if all(row.form != row.lemma for row in rows):
            # The feminine rows of "kowalski" are cited as "Kowalska", which has the lemma's cell.
            cells = [row.tag for row in base.endings if row.form == row.lemma]
            cited = (row.form for row in rows if any(tag.endswith(row.tag) for tag in cells))
            if (lemma := next(cited, None)) is not None:
                rows = [row._replace(lemma=lemma) for row in rows]
        return Paradigm(self.name, tuple(row._replace(tag=new + row.tag) for row in rows))


def paradigm_named(name: str, paradigms: Mapping[str, Paradigm]) -> Paradigm:
    """One of `paradigms`, or a retagging of one. The empty name is that of no endings."""
    try:
        return paradigms[name] if name else NO_PARADIGM
    except KeyError:
        if not (retagging := Retagging.named(name)):
            raise
        return retagging.applied(paradigms[retagging.base])


def _dotted(tags: str) -> str:
    return tags.replace("><", ".").strip("<>")
