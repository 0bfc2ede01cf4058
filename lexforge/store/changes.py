"""What an import did to the lexicon."""

from dataclasses import dataclass, field

from lexforge.lexicon import Lexeme
from lexforge.store.conflicts import Conflict


@dataclass
class Changes:
    added: list[Lexeme] = field(default_factory=list)
    changed: list[Lexeme] = field(default_factory=list)  # as they are now
    removed: list[Lexeme] = field(default_factory=list)
    taken_upstream: list[Lexeme] = field(default_factory=list)  # added here, now in the source
    still_retired: list[Lexeme] = field(default_factory=list)
    already_known: list[Lexeme] = field(default_factory=list)  # another source has their forms
    followers: list[Lexeme] = field(default_factory=list)  # added here, on a corrected paradigm
    changed_paradigms: list[str] = field(default_factory=list)
    renamed_paradigms: dict[str, str] = field(default_factory=dict)
    abandoned_paradigms: list[str] = field(default_factory=list)  # with endings added here
    changed_details: int = 0
    conflicts: list[Conflict] = field(default_factory=list)
