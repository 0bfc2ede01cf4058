"""One word's morphs as text and as JSON."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from lexforge.errors import LexforgeError, did_you_mean
from lexforge.segmentation.model import TYPES, Morph, Segmentation, lower_case, spelling

ZERO = "0"
ZEROS = (ZERO, "∅", "Ø")

_TYPE_NAMES = {name: name for name in TYPES} | {"POST": "POSTFIX", "HYPN": "HYPH"}
_TYPED_MORPH = re.compile(r"(.*?):([A-Za-z]+)(?:/|$)")
_TYPED_WORD = re.compile(r":[A-Za-z]+$")
_NOTHING = ("", "-", "/", "_")
_BETWEEN_SIMPLEXES = re.compile(r"[,;|/+]")


class SegmentationError(LexforgeError):
    """A segmentation is malformed or does not spell its word."""


def parse_morphs(word: str, text: str) -> tuple[Morph, ...]:
    """Read `pis:ROOT/a:SUFF`, `pis @@a` or `pis-a`, which must spell the word but for its case."""
    if _TYPED_WORD.search(text):
        morphs = [Morph(letters, known_type(name)) for letters, name in _TYPED_MORPH.findall(text)]
    elif "@@" in text:
        morphs = [Morph(letters) for letters in re.split(r" ?@@", text)]
    else:
        morphs = _hyphenated(word, text)
    aligned, rest = _align(word, morphs)
    if rest or not word:
        raise SegmentationError(
            f"{text[:60]!r} does not spell {word[:60]!r}. Give the word, then its morphs as "
            "pis:ROOT/a:SUFF, pis @@a or pis-a, with 0 for a zero morpheme."
        )
    return aligned


def tidied(text: str) -> str:
    """What somebody typed, in NFC and with no space around it."""
    return unicodedata.normalize("NFC", text.strip())


def is_marked_up(text: str) -> bool:
    """Whether this is plainly in the typed or the SIGMORPHON notation."""
    return "@@" in text or bool(_TYPED_WORD.search(text))


def parse_formation(word: str, text: str) -> tuple[Morph, ...]:
    """Read `pisa-telj`. These segments need not spell the word, nor even its beginning."""
    morphs = [] if text in _NOTHING else _hyphenated(word, text)
    return _align(word, morphs)[0] or tuple(morphs)


def parse_simplexes(text: str, reflexives: Collection[str]) -> tuple[str, ...]:
    """A reflexive pronoun belongs to its verb: "smejati se"."""
    found: list[str] = []
    for part in _BETWEEN_SIMPLEXES.split(text):
        for place, word in enumerate(part.split()):
            found.append(f"{found.pop()} {word}" if place and word in reflexives else word)
    return tuple(each for each in found if each not in _NOTHING)


def show_morphs(morphs: Sequence[Morph], *, types: bool = True) -> str:
    """The text that `parse_morphs` reads: typed if the morphs are, and else with hyphens."""
    if types and morphs and all(morph.type for morph in morphs):
        return "/".join([f"{morph.text or ZERO}:{morph.type}" for morph in morphs])
    return "-".join([morph.text or ZERO for morph in morphs])


def as_record(segmentation: Segmentation) -> dict[str, Any]:
    """A segmentation as JSON. `morphs` spell `form`, and a zero morpheme is ""."""
    morphs, formation, simplexes, word_class, confidence = segmentation
    record: dict[str, Any] = {"form": segmentation.word, "morphs": [m.text for m in morphs]}
    if segmentation.typed:
        record["types"] = [morph.type for morph in morphs]
    if formation:
        record["formation"] = [morph.text for morph in formation]
    if simplexes:
        record["simplexes"] = list(simplexes)
    if word_class:
        record["word_class"] = word_class
    if confidence is not None:
        record["confidence"] = round(confidence, 4)
    return record


def from_record(record: dict[str, Any]) -> Segmentation:
    texts = record["morphs"]
    types = record.get("types") or [""] * len(texts)
    return Segmentation(
        tuple(map(Morph._make, zip(texts, types, strict=True))),
        tuple(map(Morph, record.get("formation", ()))),
        tuple(record.get("simplexes", ())),
        record.get("word_class", ""),
        record.get("confidence"),
    )


def _hyphenated(word: str, text: str) -> list[Morph]:
    """Cut at hyphens, but for those of the word: `e---pošt-a`, `e--pošt-a` and `e-pošt-a`."""
    morphs: list[Morph] = []
    previous = None
    for piece in text.split("-"):
        position = len(spelling(morphs))
        piece = piece if piece in word else piece.strip()
        if piece in ZEROS and not word.startswith(piece, position):
            morphs.append(Morph(""))
            continue
        if word.startswith("-", position) and (piece or previous == ""):
            morphs.append(Morph("-"))
            previous = None
        else:
            previous = piece
        if piece:
            morphs.append(Morph(piece))
    return morphs


def _align(word: str, morphs: Iterable[Morph]) -> tuple[tuple[Morph, ...], str]:
    """The morphs in the word's own case, and what is left of it: everything, if they differ."""
    aligned, rest = [], word
    for text, kind in morphs:
        if _plain(rest).startswith(_plain(text)):
            aligned.append(Morph(rest[: len(text)], kind))
            rest = rest[len(text) :]
        elif text in ZEROS:
            aligned.append(Morph("", kind))
        else:
            return (), word
    return tuple(aligned), rest


def _plain(text: str) -> str:
    """Belarusian sources mix their apostrophes, even within a row."""
    return lower_case(text).replace("\u2019", "'").replace("\u02bc", "'")


def known_type(name: str) -> str:
    """A morph type under its one name here: POSTFIX for "post"."""
    if known := _TYPE_NAMES.get(name.upper()):
        return known
    raise SegmentationError(
        f"{name[:20]!r} is not a morph type.{did_you_mean(name.upper(), TYPES)} "
        f"The types are: {', '.join(TYPES)}."
    )
