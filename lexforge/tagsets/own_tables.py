"""A user's MULTEXT-East table: a published list of MSDs, or TOML like the bundled tables."""

import re
import tomllib
from typing import Any

from corpora.tables import DELIMITERS, samples
from lexforge.errors import LexforgeError
from lexforge.files.opening import has_type
from lexforge.lexicon.induction import MSD_SHAPE

PLACE = "The table that multext_east names"
_CODES = dict[str, dict[str, str]]  # for each attribute, its values by their letters
# Ncmsn, perhaps other columns, and then: Noun Type=common Gender=masculine ...
_DESCRIPTION = re.compile(r"([A-Z][a-z]+)((?: +\w+=\S+)*)")


def read_table(text: str) -> dict[str, Any]:
    """The table, with the keys of data/msd-hbs.toml."""
    if "categories" not in text:
        return {"categories": _listed_categories(text)}
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise LexforgeError(f"{PLACE} is not TOML: {error}") from None
    if not (isinstance(data.get("categories"), dict) and has_type(data.get("codes", {}), _CODES)):
        raise LexforgeError(f"{PLACE} needs the tables [codes] and [categories.N].")
    for letter, category in data["categories"].items():
        if fault := _fault(category, data.get("codes", {})):
            raise LexforgeError(f"{PLACE}: [categories.{letter}] {fault}.")
    return data


def _fault(category: Any, shared_codes: dict[str, Any]) -> str:
    if not (isinstance(category, dict) and isinstance(category.get("name"), str)):
        return 'needs a name, such as name = "noun"'
    for key in ("positions", "valid"):
        if not has_type(category.get(key, []), list[str]):
            return f"must have a list of texts as {key}"
    if not has_type(codes := category.get("codes", {}), _CODES):
        return 'must have codes like codes.Type = { c = "common" }'
    for position in category.get("positions", []):
        if position not in ("-", *shared_codes, *codes):
            return f"has no codes for the position {position}"
    return "" if category.get("valid") else 'needs its MSDs, such as valid = ["Nc[mf][sp]n"]'


def _listed_categories(text: str) -> dict[str, Any]:
    """Each letter of an MSD but - goes with the next Attribute=value of its description."""
    categories: dict[str, Any] = {}
    tables = samples(text.splitlines(), DELIMITERS.replace(" ", ""))
    for number, row in enumerate(tables[0].rows if tables else (), 1):
        cells = [" ".join(cell.split()) for cell in row]
        msd = next(filter(MSD_SHAPE.fullmatch, cells), "")
        described = filter(None, (_DESCRIPTION.fullmatch(x) for x in cells if msd and x != msd))
        if not (description := max(described, key=lambda each: len(each[2]), default=None)):
            if categories and any(cells):  # what stands above the first MSD is a heading
                raise LexforgeError(f"{PLACE}, line {number}: no MSD with its description.")
            continue
        pairs = [pair.split("=", 1) for pair in description[2].split()]
        marked = [(n, letter) for n, letter in enumerate(msd[1:]) if letter != "-"]
        if len(marked) != len(pairs):
            raise LexforgeError(
                f"{PLACE}, line {number}: {msd} has {len(marked)} attributes, "
                f"but its description has {len(pairs)}."
            )
        category = categories.setdefault(
            msd[0], {"name": description[1].lower(), "positions": [], "codes": {}, "valid": []}
        )
        category["valid"].append(msd)
        category["positions"] += ["-"] * (len(msd) - 1 - len(category["positions"]))
        for (n, letter), (attribute, value) in zip(marked, pairs, strict=True):
            category["positions"][n] = attribute
            category["codes"].setdefault(attribute, {})[letter] = value
    if not categories:
        raise LexforgeError(
            f"{PLACE} lists no MSD. A line has an MSD, a tab, and its description, "
            "such as: Noun Type=common Gender=feminine"
        )
    return categories
