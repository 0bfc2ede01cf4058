"""MULTEXT-East MSDs: what their positions mean, which are valid, and their Slovene names."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from lexforge.tagsets.attributes import CATEGORY, OTHER, Attributes, read_data
from lexforge.tagsets.own_tables import read_table

BUNDLED = ("hbs", "slv")
UNMARKED = "-"


class Position(NamedTuple):
    attribute: str
    values: Mapping[str, str]  # by their English letter
    slovene: Mapping[str, str]  # the Slovene letter for each English one


# The positions of each word class, by its letter. The first position is that letter.
Categories = dict[str, list[Position]]


class MsdTable:
    """The MSDs of one language, by their English names."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data
        self.sporadic: list[str] = data.get("sporadic", [])
        self._categories = _categories(data, "categories")
        self._variants = _categories(data, "variants")
        self._open = cache(self._open_attributes)

    @cached_property
    def valid(self) -> frozenset[str]:
        return frozenset(
            "".join(letters)
            for category in self.data["categories"].values()
            for pattern in category.get("valid", ())
            for letters in product(*(part.strip("[]") for part in re.findall(r"\[.*?]|.", pattern)))
        )

    def attributes(self, msd: str) -> Attributes:
        """Ncfsg is a noun, common, feminine, singular, genitive. Empty if it cannot be read."""
        return _read(msd, self._categories) or _read(msd, self._variants)

    def leading_attributes(self, msd: str) -> Attributes:
        """What the longest start of an MSD that can be read says. The rest is `Other`."""
        for length in range(len(msd), 0, -1):
            if found := self.attributes(msd[:length]):
                rest = msd[length:].rstrip(UNMARKED)
                return found | {OTHER: rest} if rest else found
        return {OTHER: msd}

    def to_slovene(self, msd: str) -> str | None:
        """Ncmsn is Somei. This goes by position, so it also serves tags outside the list."""
        if not _read(msd, self._categories):
            return None
        pairs = zip(msd, self._categories[msd[0]], strict=False)
        letters = [at.slovene.get(code) if code != UNMARKED else code for code, at in pairs]
        return None if None in letters else "".join(map(str, letters))

    def to_english(self, msd: str) -> str | None:
        """Somei is Ncmsn."""
        positions = self._from_slovene.get(msd[:1], [])
        if not 0 < len(msd) <= len(positions):
            return None
        letters = [english.get(code) for code, english in zip(msd, positions, strict=False)]
        return None if None in letters else "".join(map(str, letters))

    def lexical(self, msd: str) -> list[str]:
        """The attributes that are the same in all forms of a word with this MSD."""
        return [CATEGORY, *self.data["categories"].get(msd[:1], {}).get("lexical", ())]

    def prefix(self, msd: str) -> str:
        """What stands before the stem in every form with this MSD: naj, for a superlative."""
        prefixes = self.data.get("prefixes", {}).items()
        return next((text for pattern, text in prefixes if fnmatchcase(msd, pattern)), "")

    def citation_rank(self, msd: str) -> int:
        """Of a word's MSDs, the one of lowest rank has the lemma as its form."""
        patterns = [*self.data.get("citation", ()), "*"]
        return next(rank for rank, pattern in enumerate(patterns) if fnmatchcase(msd, pattern))

    def matching(self, pattern: str) -> list[str]:
        """The valid MSDs that match a pattern, in which * and ? are wildcards."""
        return sorted(msd for msd in self.valid if fnmatchcase(msd, pattern))

    def closest(self, pattern: str, stated: Mapping[str, str]) -> list[str]:
        """The valid MSDs that match a pattern and best express the stated attributes.

        The pattern's own letters overrule what is stated. Several MSDs come back where the
        attributes leave a choice, such as animacy; none where they contradict or lack one.
        """
        distances = {
            msd: distance
            for msd, open_ in self._open(pattern).items()
            if (distance := self._distance(open_, stated)) is not None
        }
        least = min(distances.values(), default=0)
        return [msd for msd, distance in distances.items() if distance == least]

    def _open_attributes(self, pattern: str) -> dict[str, Attributes]:
        """Each MSD that matches, with its values ("" if unmarked) where the pattern is open."""
        fixed = {n for n, code in enumerate(pattern.partition("*")[0]) if code != "?"}
        return {
            msd: {
                position.attribute: position.values.get(msd[n : n + 1], "")
                for n, position in enumerate(self._categories[msd[0]])
                if n not in fixed
            }
            for msd in self.matching(pattern)
        }

    def _distance(self, marked: Attributes, stated: Mapping[str, str]) -> int | None:
        distance = 0
        for attribute, value in marked.items():
            wanted = stated.get(attribute, "")
            if value == wanted or (not value and "/" in wanted):
                continue
            if value and value not in wanted.split("/"):
                if attribute not in self.sporadic:
                    return None
                distance += bool(wanted)
            distance += 1
        return distance

    @cached_property
    def _from_slovene(self) -> dict[str, list[dict[str, str]]]:
        return {
            positions[0].slovene[letter]: [
                {UNMARKED: UNMARKED} | {slovene: code for code, slovene in at.slovene.items()}
                for at in positions
            ]
            for letter, positions in self._categories.items()
            if positions[0].slovene
        }


@cache
def msd_table(name: str) -> MsdTable:
    """The table that a language has as `multext_east`: "hbs", "slv", or the user's own text."""
    return MsdTable(read_data(f"msd-{name}") if name in BUNDLED else read_table(name))


@cache
def common_table(language: str) -> MsdTable:
    """The positions that most languages of MULTEXT-East share, for those without a table."""
    data = read_data("common-msd")
    if language not in data["languages_with_variants"]:
        del data["variants"]
    return MsdTable(data)


def _categories(data: Mapping[str, Any], key: str) -> Categories:
    found = {}
    for letter, category in data.get(key, {}).items():
        codes = (
            data.get("codes", {})
            | category.get("codes", {})
            | {CATEGORY: {letter: category["name"]}}
        )
        slovene = data.get("slovene", {}) | category.get("slovene", {})
        found[letter] = [
            Position(attribute, codes.get(attribute, {}), slovene.get(attribute, {}))
            for attribute in (CATEGORY, *category.get("positions", ()))
        ]
    return found


def _read(msd: str, categories: Categories) -> Attributes:
    positions = categories.get(msd[:1], [])
    marked = [(at, code) for at, code in zip(positions, msd, strict=False) if code != UNMARKED]
    if len(msd) > len(positions) or any(code not in at.values for at, code in marked):
        return {}
    return {at.attribute: at.values[code] for at, code in marked}
