"""What an importer hands to the store."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lexforge.lexicon.model import Lexeme, Paradigm, Pattern

if TYPE_CHECKING:
    from lexforge.languages.declarations import Declarations

DIX = "dix"


@dataclass
class Source:
    """A lexicon as one file, archive or folder gave it."""

    name: str
    format: str
    tagset: str  # the notation of its tags: "apertium", "msd", "msd-sl", "unimorph" or "other"
    checksum: str
    lexemes: list[Lexeme]
    paradigms: dict[str, Paradigm]
    patterns: list[Pattern] = field(default_factory=list)
    content: bytes | None = None  # kept for a dix, which is written back by splicing
    details: list[bytes | None] = field(default_factory=list)  # one for each lexeme, or empty
    build_products: dict[str, bytes] = field(default_factory=dict)  # by file name
    skipped: Counter[str] = field(default_factory=Counter)  # how many, by reason
    warnings: list[str] = field(default_factory=list)
    path: str = ""  # absolute; empty for standard input
    declarations: "Declarations | None" = None  # of a dix
