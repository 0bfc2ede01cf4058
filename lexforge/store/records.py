"""Records as the store keeps them: JSON with named fields and a format number.

A field that has its default is left out, and one that the reader does not know is passed over,
so a record can gain fields without a migration.
"""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, Self, TypeVar

from lexforge.errors import LexforgeError
from lexforge.lexicon import Entry, Lexeme, Paradigm, Row
from lexforge.lexicon.edits import changed_rows

FORMAT = 1

Fields = Mapping[str, Any]
Record = TypeVar("Record")


class Choice(NamedTuple):
    """What a decision put into the lexicon, or took out."""

    lexeme: Lexeme | None = None  # as it was accepted
    removed: tuple[Row, ...] = ()  # the rows that an edit changed
    added: tuple[Row, ...] = ()
    paradigm: str = ""  # if given, `added` are the endings that it gained
    merged_from: str = ""  # the colleague's store from which the decision came
    conflict: int = 0  # the one that it raised on coming

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = loads(text) if text else {}
        lexeme = lexeme_from(fields["lexeme"]) if "lexeme" in fields else None
        return build(cls, fields, lexeme=lexeme, **_both_sides(fields))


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

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = loads(text)
        return build(cls, fields, **_both_sides(fields))


def dumps(record: tuple[Any, ...]) -> str:
    """A named tuple as JSON; "" if all its fields have their defaults."""
    fields = _named(record)
    return json.dumps({"format": FORMAT} | fields, ensure_ascii=False) if fields else ""


def loads(text: str) -> Fields:
    fields: Fields = json.loads(text)
    if fields["format"] > FORMAT:
        raise LexforgeError("A newer lexforge has written to this store. Upgrade lexforge.")
    return fields


def build(kind: type[Record], fields: Fields, **decoded: object) -> Record:
    """A named tuple of the fields that it knows, with lists as tuples."""
    names: tuple[str, ...] = kind._fields  # type: ignore[attr-defined]
    plain = {name: _frozen(fields[name]) for name in names if name in fields.keys() - decoded}
    return kind(**plain, **decoded)


def lexeme_from(fields: Fields) -> Lexeme:
    return build(Lexeme, fields, entries=tuple(map(_entry_from, fields["entries"])))


def _entry_from(fields: Fields) -> Entry:
    parts = (
        each if isinstance(each, str) else build(Row, each) for each in fields.get("middle", ())
    )
    return build(Entry, fields, middle=tuple(parts))


def _both_sides(fields: Fields) -> dict[str, tuple[Row, ...]]:
    return {
        side: tuple(build(Row, x) for x in fields.get(side, ())) for side in ("removed", "added")
    }


def _named(value: Any) -> Any:
    if not isinstance(value, tuple):
        return value
    if (defaults := getattr(value, "_field_defaults", None)) is None:
        return list(map(_named, value))
    pairs = zip(value._fields, value, strict=True)  # type: ignore[attr-defined]
    return {name: _named(x) for name, x in pairs if name not in defaults or x != defaults[name]}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
