"""Build products of the stored dix, which spare the exports its XML."""

import gzip
import json
import zlib
from collections.abc import Iterable
from hashlib import sha256

from apertium_dix import Dictionary, Listing
from apertium_dix.excerpt import Excerpt, Outline
from lexforge.files.writing import replacing
from lexforge.formats.dix.varieties import parse_dictionary
from lexforge.languages import Language
from lexforge.lexicon import Lexeme
from lexforge.project import Project

_FORMAT = 5
_FILES: dict[type[Listing | Outline], str] = {
    Listing: "listing.json.gz",
    Outline: "outline.json.gz",
}


def build_products(dictionary: Dictionary, language: Language) -> dict[str, bytes]:
    """Their contents, by file name."""
    stamp = _stamp(dictionary.document.content, language)
    return {name: _packed(stamp, kind.of(dictionary)) for kind, name in _FILES.items()}


def stored_listing(project: Project, name: str, content: bytes) -> Listing:
    return Listing.from_json(_stored(Listing, project, name, content))


def stored_excerpt(
    project: Project, name: str, content: bytes, lexemes: Iterable[Lexeme]
) -> Excerpt:
    """Enough of the dictionary to find these lexemes in it, or a place for them."""
    outline = Outline.from_json(_stored(Outline, project, name, content))
    words = [(lexeme.lemma, lexeme.entries[0].paradigm) for lexeme in lexemes]
    return outline.excerpt(content, name, {lemma for lemma, _ in words} | outline.neighbours(words))


def _stored(kind: type[Listing | Outline], project: Project, name: str, content: bytes) -> str:
    """The product of these bytes. It is built again if it is missing, damaged or stale."""
    path, stamp = project.build_path(_FILES[kind]), _stamp(content, project.language)
    try:
        saved = gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error):
        saved = b""
    if not saved.startswith(stamp):
        packed = _packed(stamp, kind.of(parse_dictionary(name, content, project.language)))
        with replacing(path) as file:
            file.write(packed)
        saved = gzip.decompress(packed)
    return saved[len(stamp) :].decode()


def _packed(stamp: bytes, product: Listing | Outline) -> bytes:
    return gzip.compress(stamp + product.to_json().encode(), 1, mtime=0)


def _stamp(content: bytes, language: Language) -> bytes:
    variety = language.code, language.dix
    stamp = {"format": _FORMAT, "sha256": sha256(content).hexdigest(), "variety": variety}
    return f"{json.dumps(stamp)}\n".encode()
