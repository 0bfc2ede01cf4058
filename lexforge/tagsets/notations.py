"""Telling which notation a file's tags are in, and which of them are not valid."""

import re
from collections.abc import Callable, Iterable

from lexforge.languages import Language
from lexforge.tagsets.attributes import CATEGORY, unimorph_attributes
from lexforge.tagsets.msd import msd_table
from lexforge.tagsets.tagset import APERTIUM, MSD, OTHER_TAGS, SLOVENE_MSD, UNIMORPH

_APERTIUM_SHAPE = re.compile(r"<[^<>]+>")
_MSD_SHAPE = re.compile(r"[NVAPDTRSCMQIYXZ][a-z0-9-]*")


def detect_notation(tags: Iterable[str], language: Language) -> str:
    """The notation that explains most of these tags; "other" if none explains half.

    One tag does not tell: Sn is a preposition in English, and S starts a noun in Slovene.
    """
    distinct = set(tags)
    readers: dict[str, Callable[[str], object]] = {
        MSD: _MSD_SHAPE.fullmatch,
        APERTIUM: _APERTIUM_SHAPE.match,
        UNIMORPH: lambda tag: CATEGORY in unimorph_attributes(tag),
    }
    if language.multext_east:
        table = msd_table(language.multext_east)
        readers |= {MSD: table.attributes, SLOVENE_MSD: table.to_english}
    votes = {name: sum(bool(read(tag)) for tag in distinct) for name, read in readers.items()}
    best = max(votes, key=votes.__getitem__)
    if 2 * votes[best] > len(distinct):
        return best
    # Another version of MULTEXT-East than ours still consists of MSDs.
    shaped = sum(bool(_MSD_SHAPE.fullmatch(tag)) for tag in distinct)
    return MSD if 2 * shaped > len(distinct) else OTHER_TAGS


def invalid_tags(tags: Iterable[str], notation: str, language: Language) -> list[str]:
    """Those that the language's table of MSDs lacks, sorted. None where it has no table."""
    if notation not in (MSD, SLOVENE_MSD) or not language.multext_east:
        return []
    table = msd_table(language.multext_east)
    english = table.to_english if notation == SLOVENE_MSD else str
    return sorted(tag for tag in set(tags) if english(tag) not in table.valid)
