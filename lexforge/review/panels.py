"""Candidates side by side: what of each table fits on a card, and where it differs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexforge.curation.cards import Option
from lexforge.lexicon.tables import Cell
from lexforge.lexicon.templates import shared_prefix
from lexforge.review.grids import SLOT, Grid, attributes_of, label, lay_out, summary
from lexforge.tagsets import Tagset

_MOST_ROWS = 9  # three persons in three numbers
_MOST_COLUMNS = 3
_MOST_LETTERS = 38
_MOST_OTHER_FORMS = 6


class OtherForm(NamedTuple):
    label: str
    cell: Cell


class Panel(NamedTuple):
    option: Option
    summary: list[str]
    grids: list[tuple[Grid, str]]  # each with the stem that is written only once, if any
    others: list[OtherForm]  # a few forms from outside the grids
    differing: set[Cell]
    lacking: set[tuple[str, str, str]]  # grid, row and column of the cells that its rival fills
    differing_words: set[str]  # of the summary
    contrast: str = ""  # with a panel that would otherwise look the same


def panels_for(options: Sequence[Option], tagset: Tagset, *, whole: bool = False) -> list[Panel]:
    """Each is compared with the best other candidate of its word class."""
    layouts = [lay_out(each.candidate.lexeme.lemma, each.table, tagset) for each in options]
    summaries = [summary(grids, tagset) for grids in layouts]
    panels = []
    for n, (option, grids, words) in enumerate(zip(options, layouts, summaries, strict=True)):
        alike = (m for m, other in enumerate(summaries) if m != n and other[:1] == words[:1])
        rival = next(alike, n)
        differing = differing_cells(option.table, options[rival].table, tagset)
        shown = grids if whole else [_cropped(grid) for grid in grids[:1]]
        others = [] if whole else _other_forms(option, grids, shown, differing)
        new_words = set(words) - set(summaries[rival])
        filled = {(grid.title, *place) for grid in layouts[rival] for place in grid.cells}
        with_stems = [(grid, _stem_to_leave_out(grid)) for grid in shown]
        panels.append(Panel(option, words, with_stems, others, differing, filled, new_words))
    return [_told_apart(panel, panels, tagset) for panel in panels]


def differing_cells(table: Sequence[Cell], other: Sequence[Cell], tagset: Tagset) -> set[Cell]:
    """Those whose form the other table lacks in that place. Gender and aspect are no place."""

    def slot(cell: Cell) -> tuple[str | None, ...]:
        return cell.form, *map(attributes_of(cell.tag, tagset).get, SLOT)

    slots = set(map(slot, other))
    return {cell for cell in table if slot(cell) not in slots}


def _told_apart(panel: Panel, panels: list[Panel], tagset: Tagset) -> Panel:
    twins = (each for each in panels if each is not panel and _look(each) == _look(panel))
    if (twin := next(twins, None)) is None:
        return panel
    own, theirs = panel.option.table, twin.option.table
    for verb, table, other in (("has", own, set(theirs)), ("lacks", theirs, set(own))):
        if cells := [cell for cell in table if cell not in other]:
            forms = {cell.form for cell in other}
            cell = next((each for each in cells if each.form not in forms), cells[0])
            more = f" and {len(cells) - 1:,} more" if cells[1:] else ""
            text = f"{verb} {cell.form} ({label(cell.tag, tagset)}){more}"
            break
    else:
        text = "differs only in its paradigm"
    number = next(n for n, each in enumerate(panels, 1) if each is twin)
    return panel._replace(contrast=f"Beside {number}, it {text}")


def _look(panel: Panel) -> tuple[object, ...]:
    first = [grid for grid, _ in panel.grids[:1]]
    forms = [grid.forms(row, c) for grid in first for row in grid.rows for c in grid.columns]
    others = [each.cell.form for each in panel.others]
    return panel.option.candidate.lexeme.lemma, panel.summary, forms, others


def _cropped(grid: Grid) -> Grid:
    def is_compound(column: str) -> bool:
        return all(" " in form for row in grid.rows for form in grid.forms(row, column))

    columns = [column for column in grid.columns if not is_compound(column)] or grid.columns
    return grid._replace(rows=grid.rows[:_MOST_ROWS], columns=columns[:_MOST_COLUMNS])


def _stem_to_leave_out(grid: Grid) -> str:
    """Nothing, unless the grid is too wide for its panel."""
    columns = [[form for row in grid.rows for form in grid.forms(row, c)] for c in grid.columns]
    if sum(max(map(len, forms), default=0) for forms in columns) <= _MOST_LETTERS:
        return ""
    return shared_prefix([form for forms in columns for form in forms])[:-1]


def _other_forms(
    option: Option, grids: list[Grid], shown: list[Grid], differing: set[Cell]
) -> list[OtherForm]:
    """One form of each other family, then attested forms, then those that differ."""
    seen = {each.cell.form for grid in shown for each in _placed(grid)}
    seen.add(option.candidate.lexeme.lemma)
    hidden = [each for grid in grids for each in _placed(grid) if each.cell.form not in seen]
    families = {grid.family: next(_placed(grid)) for grid in reversed(grids)}
    leading = [
        OtherForm(family, first.cell)
        for family, first in reversed(families.items())
        if first.cell.form not in seen
    ]
    attested = [each._replace(label="") for each in hidden if each.cell.form in option.attested]
    attested.sort(key=lambda each: -option.attested[each.cell.form])
    unshared = [each for each in hidden if each.cell in differing]
    chosen: dict[str, OtherForm] = {}
    for each in (*leading[:3], *attested[:3], *unshared[:1]):
        chosen.setdefault(each.cell.form, each)
    return list(chosen.values())[:_MOST_OTHER_FORMS]


def _placed(grid: Grid) -> Iterator[OtherForm]:
    for column in grid.columns:
        for row in grid.rows:
            for cell in grid.cells.get((row, column), ()):
                yield OtherForm(" ".join(filter(None, [grid.family, row, column])), cell)
