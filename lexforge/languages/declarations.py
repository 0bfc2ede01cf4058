"""What a dix tells lt-proc about words: its alphabet, its section types and its ACX file."""

from collections.abc import Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

from apertium_dix import Dictionary, symbols
from apertium_dix.document import Document
from lexforge.files.opening import open_bytes


class Declarations(NamedTuple):
    alphabet: str = ""
    equivalents: Sequence[Sequence[str]] = ()  # pairs of characters that stand for each other
    proclitics: Sequence[str] = ()
    enclitics: Sequence[str] = ()


def declarations_of(dictionary: Dictionary) -> Declarations:
    root = dictionary.document.root
    types = list(
        chain.from_iterable(
            repeat(part.get("type"), sum(1 for _ in part.iter("e")))
            for part in root.iter("pardefs", "section")
        )
    )

    def forms_in(*wanted: str) -> list[str]:
        entries = (x for x in dictionary.entries if types[x.number] in wanted and not x.exclusion)
        sides = {pair.left for each in entries for pair in chain(*each.paths()[:2])}
        forms = {symbols.surface(side) for side in sides if symbols.REGEX_START not in side}
        return sorted(form for form in forms if any(map(str.isalpha, form)) and " " not in form)

    return Declarations(
        alphabet=root.findtext(".//alphabet") or "",
        proclitics=forms_in("postblank", "inconditional"),
        enclitics=forms_in("preblank"),
    )


def acx_beside(dix: Path) -> Path | None:
    """apertium-fra.fra.acx for apertium-fra.fra.metadix, also if that is compressed."""
    names = [dix.name.rsplit(".", suffixes)[0] for suffixes in (1, 2)]
    return next(filter(Path.is_file, (dix.with_name(f"{name}.acx") for name in names)), None)


def read_acx(path: Path) -> list[list[str]]:
    """Each character of the dictionary with one that a text may have in its place."""
    with open_bytes(path) as stream:
        document = Document(stream.read(), str(path))
    if document.root.tag != "analysis-chars":
        raise document.error(document.root, "an ACX file starts with <analysis-chars>.")
    for element in document.root.iter("char", "equiv-char"):
        if len(element.get("value", "")) != 1:
            raise document.error(element, 'its value must be one character, as in value="’".')
    return [
        [char.attrib["value"], other.attrib["value"]]
        for char in document.root.iter("char")
        for other in char.iter("equiv-char")
    ]
