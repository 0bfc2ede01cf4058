"""Writing entries as XML, each on one line."""

from typing import NamedTuple

from apertium_dix import symbols
from apertium_dix.model import Entry, Pair, Paradigm

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_IN_ATTRIBUTE = str.maketrans(_ESCAPES | {'"': "&quot;"})
_IN_TEXT = str.maketrans(
    _ESCAPES
    | {" ": "<b/>", symbols.JOIN: "<j/>", symbols.WAKE: "<a/>", symbols.BOUNDARY: "<m/>"}
    | {symbols.GROUP: "<g>", symbols.ESCAPE: ""}
)


class Style(NamedTuple):
    """How a file lays out its entries."""

    column: int = 0  # where an entry's content starts, if the file aligns it
    empty_end: str = "/>"

    @classmethod
    def of(cls, start_tag: str, content: str) -> "Style":
        gap = len(content) - len(content.lstrip(" "))
        aligned = gap and content[gap:].startswith("<")
        return cls(len(start_tag) + gap if aligned else 0, " />" if " />" in content else "/>")


def entry_markup(entry: Entry, style: Style, **more: str) -> str:
    """The entry's line. `more` are further attributes."""
    direction = "RL" if not entry.analysable else "" if entry.generable else "LR"
    start = f"<e{attributes(lm=entry.label, r=direction, **more, c=entry.comment)}>"
    content = "".join(map(_piece, entry.pieces)) or "<i/>"
    gap = " " * max(style.column - len(start), 1) if style.column else ""
    return f"{start}{gap}{content.replace('/>', style.empty_end)}</e>"


def attributes(**values: str) -> str:
    """The attributes that have a value, each with a space in front."""
    return "".join(f' {key}="{x.translate(_IN_ATTRIBUTE)}"' for key, x in values.items() if x)


def _piece(piece: Pair | Paradigm) -> str:
    if isinstance(piece, Paradigm):
        empty = ' prm=""' if piece.reference.get("prm") == "" else ""
        return f"<par{attributes(**piece.reference)}{empty}/>"
    markup = ""
    for n, (left, right) in enumerate(zip(*map(symbols.REGEX.split, piece), strict=True)):
        if n % 2:
            pattern = left.replace(symbols.ESCAPE, "")
            markup += f"<re>{pattern.translate(_IN_ATTRIBUTE)}</re>"
        elif left != right:
            markup += f"<p>{_side('l', left)}{_side('r', right)}</p>"
        elif left or not piece.left:
            markup += _side("i", left)
    return markup


def _side(element: str, side: str) -> str:
    content = "".join(
        f"<s{attributes(n=part)}/>" if n % 2 else part.translate(_IN_TEXT)
        for n, part in enumerate(symbols.TAG.split(side))
    )
    content += "</g>" * side.count(symbols.GROUP)
    return f"<{element}>{content}</{element}>" if content else f"<{element}/>"
