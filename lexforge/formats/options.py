"""What a writer is asked for, and what it reports."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

RELDI_SUFFIXES = (".marisa", ".lexicon")
HUNSPELL_SUFFIXES = (".aff", ".dic")
_LINES_SHOWN = 10


class ExportOptions(NamedTuple):
    """What goes into an export. Each format says which of these it takes."""

    language: str | None = None  # another variety of the stored dictionary
    since: datetime | None = None  # only lexemes added at this time (UTC) or later
    analysis_only: bool | None = None  # forms that are read but never written; None: by format
    tags: str | None = None  # "msd", "msd-sl" or "source"; None: by format
    mapping: Path | None = None  # the user's changes to the tag mapping
    section: str | None = None  # of a dix, for new entries
    author: str | None = None  # their attribute `a`
    script: str | None = None  # another of the language's scripts, such as "cyrillic"
    alt: str | None = None  # another variety, by the dictionary's own name for it


@dataclass
class ExportReport:
    """What an export wrote, and what it had to leave out."""

    count: int
    unit: str = "rows"
    skipped: Counter[str] = field(default_factory=Counter)  # how many, by reason
    warnings: list[str] = field(default_factory=list)
    lost: Counter[str] = field(default_factory=Counter)  # features not written, with their rows

    def remarks(self) -> list[str]:
        """What was left out, in lines for people."""
        lines = []
        if self.skipped:
            lines += [f"Left out {self.skipped.total():,}:", *_counted(self.skipped, "reasons")]
        if self.lost:
            lines += ["Features that these tags have no place for, with their rows:"]
            lines += _counted(self.lost, "features")
        return lines + [f"Warning: {warning}" for warning in self.warnings]


def files_of(path: Path, code: str, suffixes: tuple[str, ...]) -> list[Path]:
    """The files of an export that has several: in a folder, or else with the name of `path`."""
    if path.is_dir():
        path /= code
    name = path.stem if path.suffix in suffixes else path.name
    return [path.with_name(name + suffix) for suffix in suffixes]


def _counted(counts: Counter[str], noun: str) -> list[str]:
    listed = counts.most_common(_LINES_SHOWN)
    if rest := counts.most_common()[_LINES_SHOWN:]:
        listed.append((f"for {len(rest)} other {noun}", sum(count for _, count in rest)))
    return [f"{count:>12,}  {what}" for what, count in listed]
