"""The stored dix as a listing: a build product that spares `export expanded` the XML."""

import gzip
import json
import zlib
from hashlib import sha256

from apertium_dix import Dictionary, Listing
from lexforge.files.writing import replacing
from lexforge.formats.dix.varieties import parse_dictionary
from lexforge.languages import Language
from lexforge.project import Project

LISTING_FILE = "listing.json.gz"
_FORMAT = 3


def packed_listing(dictionary: Dictionary, language: Language) -> bytes:
    stamp = _stamp(dictionary.document.content, language)
    return gzip.compress(stamp + Listing.of(dictionary).to_json().encode(), 1, mtime=0)


def stored_listing(project: Project, name: str, content: bytes) -> Listing:
    """The listing of these bytes. It is built again if it is missing, damaged or stale."""
    path, language = project.build_path(LISTING_FILE), project.language
    stamp = _stamp(content, language)
    try:
        saved = gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error):
        saved = b""
    if not saved.startswith(stamp):
        packed = packed_listing(parse_dictionary(name, content, language), language)
        with replacing(path) as draft:
            draft.write(packed)
        saved = gzip.decompress(packed)
    return Listing.from_json(saved[len(stamp) :].decode())


def _stamp(content: bytes, language: Language) -> bytes:
    variety = language.code, language.dix
    stamp = {"format": _FORMAT, "sha256": sha256(content).hexdigest(), "variety": variety}
    return f"{json.dumps(stamp)}\n".encode()
