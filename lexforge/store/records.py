"""Records as the store keeps them: JSON with named fields and a format number.

A field that has its default is left out, and one that the reader does not know is passed over,
so a record can gain fields without a migration.
"""

import json
from functools import cache
from typing import Any, NamedTuple, Self, TypeVar, get_args, get_type_hints

from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme, Paradigm, Row
from lexforge.lexicon.edits import changed_rows

FORMAT = 1

Record = TypeVar("Record")


class Choice(NamedTuple):
    """What a decision put into the lexicon, or took out."""

    lexeme: Lexeme | None = None  # as it was accepted
    removed: tuple[Row, ...] = ()  # the rows that an edit changed
    added: tuple[Row, ...] = ()
    paradigm: str = ""  # if given, `added` are the endings that it gained
    merged_from: str = ""  # the colleague's store from which the decision came
    conflict: int = 0  # the one that it raised on coming


class Derivation(NamedTuple):
    """A paradigm made here, as its difference from another, whose corrections it then follows.

    A paradigm that was given more endings is its own `base`.
    """

    base: str
    removed: tuple[Row, ...] = ()
    added: tuple[Row, ...] = ()
    former_names: tuple[str, ...] = ()  # by which the log knows a paradigm that gained endings

    @classmethod
    def between(cls, base: Paradigm, copy: Paradigm) -> Self:
        old, new = set(base.endings), set(copy.endings)
        removed = tuple(row for row in base.endings if row not in new)
        return cls(base.name, removed, tuple(row for row in copy.endings if row not in old))

    def applied(self, base: Paradigm) -> tuple[Row, ...]:
        return changed_rows(base.endings, self.removed, self.added)


def dumps(record: tuple[Any, ...]) -> str:
    """A named tuple as JSON; "" if all its fields have their defaults."""
    fields = _named(record)
    return json.dumps({"format": FORMAT} | fields, ensure_ascii=False) if fields else ""


def loads(kind: type[Record], text: str) -> Record:
    """The reverse of `dumps`."""
    fields = json.loads(text) if text else {"format": FORMAT}
    if fields["format"] > FORMAT:
        raise LexforgeError("A newer lexforge has written to this store. Upgrade lexforge.")
    record: Record = _built(kind, fields)
    return record


def _named(value: Any) -> Any:
    if not isinstance(value, tuple):
        return value
    if (defaults := getattr(value, "_field_defaults", None)) is None:
        return list(map(_named, value))
    pairs = zip(value._fields, value, strict=True)  # type: ignore[attr-defined]
    return {name: _named(x) for name, x in pairs if name not in defaults or x != defaults[name]}


def _built(kind: Any, value: Any) -> Any:
    """Lists become tuples, and objects become records of this kind."""
    if isinstance(value, list):
        return tuple([_built(kind, each) for each in value])
    if not isinstance(value, dict):
        return value
    return kind(**{name: _built(its, value[name]) for name, its in _kinds(kind) if name in value})


@cache
def _kinds(record: type) -> list[tuple[str, Any]]:
    """Each field, with the kind of record that it may hold: Row, for `tuple[Row | str, ...]`."""

    def within(hint: Any) -> Any:
        inner = filter(None, map(within, get_args(hint)))
        return hint if hasattr(hint, "_fields") else next(inner, None)

    return [(name, within(hint)) for name, hint in get_type_hints(record).items()]
