"""Laying a lexeme's forms out as a grammar would: case by number, person by tense.

It goes by readable attributes, so it serves every tagset. What has none goes into a plain list.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexforge.lexicon.tables import Cell
from lexforge.tagsets import Tagset
from lexforge.tagsets.attributes import CATEGORY, NAME_TYPE, OTHER, read_data, words_for

Attributes = Mapping[str, str]

# They describe the whole lexeme, even where it has a set of forms for each value.
LEXICAL = ("Aspect", "Transitivity")
SLOT = ("Degree", "VForm", "Tense", "Case", "Person", "Number")
_NOT_OF_THE_LEXEME = ("Case", "Degree", "VForm", "Tense", "Voice", "Definiteness")
_FAMILY = (CATEGORY, "VForm", "Tense", "Voice", "Degree", OTHER)
_ORDER = {
    (name, value): position
    for name, values in read_data("attributes").items()
    for position, value in enumerate(values)
}


class Grid(NamedTuple):
    family: str  # what sets it apart from the first grid: "comparative", "passive participle"
    part: str  # which of its family's grids it is: "plural, definite"
    rows: list[str]
    columns: list[str]
    cells: dict[tuple[str, str], list[Cell]]

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.family, self.part]))

    def forms(self, row: str, column: str) -> list[str]:
        return list(dict.fromkeys(cell.form for cell in self.cells.get((row, column), ())))


class _Tagged(NamedTuple):
    cell: Cell
    attributes: Attributes


@lru_cache(maxsize=50_000)
def attributes_of(tag: str, tagset: Tagset) -> Attributes:
    return tagset.attributes(tag) or {OTHER: tag}


def label(tag: str, tagset: Tagset, names: Iterable[str] | None = None) -> str:
    return " ".join(words_for(attributes_of(tag, tagset), names))


def lay_out(lemma: str, table: Sequence[Cell], tagset: Tagset) -> list[Grid]:
    """All forms in grids, the one that a reviewer needs most first."""
    families: dict[tuple[str, ...], list[_Tagged]] = defaultdict(list)
    for cell in table:
        attributes = attributes_of(cell.tag, tagset)
        families[_family_of(attributes)].append(_Tagged(cell, attributes))
    loose = families.pop((), [])
    ordered = sorted(families.values(), key=lambda family: _remoteness(lemma, family))
    main = _shared(ordered[0]) if ordered else {}
    grids = [grid for family in ordered for grid in _grids(lemma, family, main)]
    return [*grids, _list_of(loose, main, bool(grids))] if loose else grids


def summary(grids: Sequence[Grid], tagset: Tagset) -> list[str]:
    """What holds for the whole lexeme: ["verb", "perfective", "transitive or intransitive"]."""
    if not grids:
        return []
    main = [each for grid in grids if grid.family == grids[0].family for each in _in(grid, tagset)]
    shared = dict(_shared(main))
    if "Number" in shared and len(main) > 1:
        shared["Number"] += " only"
    unsaid = (*_NOT_OF_THE_LEXEME, *LEXICAL, *(["Type"] if NAME_TYPE in shared else []))
    words = words_for(shared, [name for name in shared if name not in unsaid])
    words += [" or ".join(_values(main, name)) for name in LEXICAL]
    return list(filter(None, dict.fromkeys(words)))


def _values(tagged: list[_Tagged], name: str) -> list[str]:
    return list(filter(None, _headings(tagged, [name])))


def _in(grid: Grid, tagset: Tagset) -> Iterator[_Tagged]:
    for cells in grid.cells.values():
        yield from (_Tagged(cell, attributes_of(cell.tag, tagset)) for cell in cells)


def _row_axis(attributes: Attributes) -> tuple[str, ...]:
    if "Case" in attributes:
        return ("Case",)
    if "Person" in attributes:
        return ("Person", "Number")
    return ("Gender",) if "Gender" in attributes and "Number" in attributes else ()


def _family_of(attributes: Attributes) -> tuple[str, ...]:
    axis = _row_axis(attributes)
    if not axis or "Person" in axis:
        return axis
    return (*axis, *(attributes.get(name, "") for name in _FAMILY))


def _remoteness(lemma: str, family: list[_Tagged]) -> tuple[bool, bool, int]:
    attributes = family[0].attributes
    has_lemma = any(each.cell.form == lemma for each in family)
    return "Person" not in _row_axis(attributes), not has_lemma, _place(attributes, ["Degree"])[0]


def _grids(lemma: str, family: list[_Tagged], main: Attributes) -> Iterator[Grid]:
    rows, shared = _row_axis(family[0].attributes), _shared(family)
    if "Person" in rows:
        columns: tuple[str, ...] = ("Negative", "Tense", "VForm")
    elif "Case" in rows and len({each.attributes.get("Gender") for each in family}) > 1:
        columns = ("Gender",)
    else:
        columns = ("Number",)
    splitting = [
        name
        for name in family[0].attributes
        if name not in (*shared, *rows, *columns, *LEXICAL)
        and (name == "Number" or _fills_a_grid_per_value(name, family, (*rows, *columns)))
    ]
    parts = defaultdict(list)
    for each in sorted(family, key=lambda each: _place(each.attributes, splitting)):
        parts[", ".join(words_for(each.attributes, splitting))].append(each)
    name = " ".join(words_for(shared, [n for n in _FAMILY[::-1] if shared.get(n) != main.get(n)]))
    for part in sorted(parts, key=lambda part: all(e.cell.form != lemma for e in parts[part])):
        cells = defaultdict(list)
        for cell, attributes in parts[part]:
            cells[_heading(attributes, rows), _heading(attributes, columns)].append(cell)
        yield Grid(name, part, _headings(parts[part], rows), _headings(parts[part], columns), cells)


def _fills_a_grid_per_value(name: str, family: list[_Tagged], axes: Sequence[str]) -> bool:
    """If not, its values share a cell, as the animate and inanimate accusative do."""
    places = defaultdict(set)
    for _, attributes in family:
        places[attributes.get(name)].add(tuple(map(attributes.get, axes)))
    return len(set(map(frozenset, places.values()))) == 1


def _list_of(loose: list[_Tagged], main: Attributes, is_remainder: bool) -> Grid:
    said = main if is_remainder else _shared(loose)
    cells = defaultdict(list)
    for cell, attributes in loose:
        names = [n for n in attributes if n not in LEXICAL and attributes[n] != said.get(n)]
        cells[" ".join(words_for(attributes, names)), ""].append(cell)
    return Grid("other forms" if is_remainder else "", "", [row for row, _ in cells], [""], cells)


def _heading(attributes: Attributes, names: Sequence[str]) -> str:
    words = words_for(attributes, names)
    obvious = "present" if "imperative" in words else "indicative"
    return " ".join(word for word in words if word != obvious or len(words) == 1)


def _headings(tagged: list[_Tagged], names: Sequence[str]) -> list[str]:
    ordered = sorted(tagged, key=lambda each: _place(each.attributes, names[::-1]))
    return list(dict.fromkeys(_heading(each.attributes, names) for each in ordered))


def _place(attributes: Attributes, names: Iterable[str]) -> list[int]:
    return [
        _ORDER.get((name, attributes[name]), len(_ORDER)) if name in attributes else -1
        for name in names
    ]


def _shared(tagged: Sequence[_Tagged]) -> Attributes:
    return {
        name: value
        for name, value in tagged[0].attributes.items()
        if all(each.attributes.get(name) == value for each in tagged)
    }
