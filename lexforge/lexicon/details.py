"""What a source says beyond forms and tags: ids, frequencies, norm, accents, pronunciation."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import orjson
from isal import isal_zlib as zlib  # zlib's format, at seven times the speed on small texts

FREQUENCY = "frequency"
PER_MILLION = "per million"
NORM = "norm"
ACCENTS = "accents"

Facts = dict[str, Any]  # each value is text, a number, or a list of texts


class Details(NamedTuple):
    """The facts about a lexeme, and about each of its rows by (form, tag)."""

    lexeme: Facts
    rows: dict[tuple[str, str], Facts]

    def of_row(self, form: str, tag: str) -> Facts:
        return self.rows.get((form, tag), {})


def describe_facts(facts: Facts) -> str:
    """One line for people: "frequency: 4; accents: ábotneje, ábotnejše"."""
    return "; ".join(f"{name}: {', '.join(map(str, listed(v)))}" for name, v in facts.items())


def encode_details(
    lexeme: Facts, forms: Sequence[str], tags: Sequence[str], columns: Mapping[str, Sequence[Any]]
) -> bytes | None:
    """Pack facts for the store; None if there are none. A column has a value or None per row."""
    lexeme = {name: value for name, value in lexeme.items() if _is_said(value)}
    columns = {name: values for name, values in columns.items() if any(map(_is_said, values))}
    if not (lexeme or columns):
        return None
    return _pack(lexeme, forms, tags, columns) if columns else _pack(lexeme, [], [], {})


def with_original(content: bytes | None, original: bytes) -> bytes:
    """Add the entry as its file had it. It lies behind the facts, so that they load without it."""
    return (content or _pack({}, [], [], {})) + zlib.compress(original, level=1)


def original_in(content: bytes | None) -> bytes | None:
    """What `with_original` added, if anything."""
    unpacker = zlib.decompressobj()
    unpacker.decompress(content or b"")
    return zlib.decompress(unpacker.unused_data) if unpacker.unused_data else None


def retag_details(content: bytes, convert: Callable[[str], str]) -> bytes:
    lexeme, forms, tags, columns = orjson.loads(zlib.decompress(content))
    retagged = _pack(lexeme, forms, [convert(tag) for tag in tags], columns)
    return with_original(retagged, original) if (original := original_in(content)) else retagged


def decode_details(content: bytes | None) -> Details:
    """Unpack what `encode_details` made. The facts of a row that was listed twice are pooled."""
    if not content:
        return Details({}, {})
    lexeme, forms, tags, columns = orjson.loads(zlib.decompress(content))
    rows: dict[tuple[str, str], Facts] = defaultdict(dict)
    for name, values in columns.items():
        for form, tag, value in zip(forms, tags, values, strict=True):
            if _is_said(value):
                facts = rows[form, tag]
                facts[name] = _pooled(facts[name], value) if name in facts else value
    return Details(lexeme, dict(rows))


def _pack(*content: object) -> bytes:
    return zlib.compress(orjson.dumps(content), level=1)


def _pooled(first: Any, second: Any) -> Any:
    # A repeated row repeats its count: Sloleks lists each form of "biti" as AUX and as VERB.
    if isinstance(first, int | float) and isinstance(second, int | float):
        return max(first, second)
    return first if first == second else list(dict.fromkeys([*listed(first), *listed(second)]))


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_said(value: Any) -> bool:
    return bool(value) or value == 0
