"""Editing a lexeme in its grids."""

from collections.abc import Iterator, Mapping, Sequence

import streamlit as st

from lexforge.curation.adding import describe
from lexforge.curation.edits import Edit, preview, preview_rows, preview_totals, save_edit
from lexforge.curation.repairs import Start, table_edit
from lexforge.errors import LexforgeError
from lexforge.files.typed import split_variants
from lexforge.review import actions, session
from lexforge.review.grids import SLOT, Grid, label
from lexforge.review.markup import show
from lexforge.review.widgets import grids_of, summary_of
from lexforge.store.queue import Item
from lexforge.tagsets import tagset_of

# What each cell of a grid reads, by row and column.
Typed = Mapping[tuple[str, str], str]

_ROW_HEADINGS = " "
_FORMS = "form"
_SHOWN = 10


def edit_lexeme(starts: Sequence[Start], item: Item | None = None) -> None:
    """Let the reviewer choose a table, edit it and save it."""
    controls, tables = st.columns([2, 3], gap="medium")
    with controls:
        # Streamlit tells options apart by their text, which two homonyms may share.
        named = {f"{number}. {_named(each)}": each for number, each in enumerate(starts, 1)}
        start = named[st.selectbox("Start from", named)]
        key = actions.key(f"{hash((start, item and item.word))}")
        lemma = st.text_input("Lemma", start.lexeme.lemma, key=f"{key}-lemma")
        form, tags = _added_form(start, item, key)
    with tables:
        typed = list(_edited_grids(grids_of(start.lexeme), key))
        for known in [] if start.replacing else session.project().lexicon().lookup(lemma.strip()):
            show("notice", f"The lexicon already has {describe(known)}:", is_error=False)
            show("tables", grids_of(known))

    def planned() -> Edit:
        table = edited_table(typed, start.lexeme.lemma)
        if form and not tags and not any(form in forms for forms in table.values()):
            raise LexforgeError(f"Choose the cells in which {form!r} belongs.")
        for tag in tags:
            table.setdefault(tag, []).append(form)
        return table_edit(session.project(), start, lemma, table)

    def save(reviewer: str) -> str:
        return f"Saved {save_edit(session.project(), reviewer, planned(), item).detail}."

    with controls:
        text = "Save the change" if start.replacing else "Add the lexeme"
        actions.saving_button(text, save, name=f"{key}-save", type="primary", width="stretch")
        try:
            edit = planned()
        except LexforgeError as error:
            show("notice", actions.message_of(error), is_error=True)
        else:
            if edit.old and edit.old != edit.new:
                show_preview(edit)


def show_preview(edit: Edit) -> None:
    """Show which rows a save would change, in every variety."""
    changes = preview(session.project(), edit)
    st.text(preview_totals(changes))
    if rows := preview_rows(changes):
        st.dataframe(rows, row_height=28, height="content" if len(rows) < _SHOWN else 28 * _SHOWN)


def edited_table(edits: Sequence[tuple[Grid, Typed]], lemma: str = "") -> dict[str, list[str]]:
    """The forms of each tag, after grids were typed over.

    Several tags may share a cell. A new form goes to those that lost one, or else to them all.
    """
    table: dict[str, list[str]] = {}
    for grid, typed in edits:
        for (row, column), text in typed.items():
            before, cells = grid.forms(row, column), grid.cells.get((row, column), [])
            after = before if text == ", ".join(before) else split_variants(text, lemma)
            if after and not cells:
                raise LexforgeError(
                    f"This table has no tag for {row} {column}. "
                    f"Empty that cell, and enter {text!r} under “Add a form”."
                )
            losers = {cell.tag for cell in cells if cell.form not in after}
            for tag in dict.fromkeys(cell.tag for cell in cells):
                had = [cell.form for cell in cells if cell.tag == tag]
                gains = tag in losers or not losers
                table[tag] = [f for f in after if f in had or (gains and f not in before)]
    return table


def _named(start: Start) -> str:
    new, old = start
    if old is None or old == new:
        verb = "Edit" if old else "Add"
    else:
        verb = "Mend the stem of" if describe(old) == describe(new) else f"Replace {describe(old)}:"
    return f"{verb} {describe(new)}, {summary_of(new)}"


def _added_form(start: Start, item: Item | None, key: str) -> tuple[str, list[str]]:
    project = session.project()
    tagset, rows = tagset_of(project), project.lexicon().inflect(start.lexeme)
    of_its_class = _tags_of(start.lexeme.word_class, project.version().import_stamp)
    choices = list(dict.fromkeys([*(row.tag for row in rows), *of_its_class]))
    missing, suspected = "", []
    if item and item.word not in {row.form for row in rows}:
        missing = item.word
        suspected = [tag for tag in choices if f" {tag}, " in item.reason]  # as triage guessed
    typing, placing = st.columns([1, 2])
    form = typing.text_input("Add a form", missing, key=f"{key}-form")
    tags = placing.multiselect(
        "In these cells",
        choices,
        suspected,
        lambda tag: f"{label(tag, tagset, SLOT)} {tag}",
        f"{key}-tags",
        placeholder="type to search, e.g. genitive",
    )
    return form.strip(), tags


def _edited_grids(grids: list[Grid], key: str) -> Iterator[tuple[Grid, Typed]]:
    st.caption("Double-click a form to change it. Put commas between variants.")
    for number, grid in enumerate(grids):
        is_kept = True
        if number:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(grid.title)
                is_kept = st.checkbox("Keep", True, key=f"{key}-keep-{number}")
        texts = {
            column or _FORMS: [", ".join(grid.forms(row, column)) for row in grid.rows]
            for column in grid.columns
        }
        edited = st.data_editor(
            {_ROW_HEADINGS: grid.rows, **texts},
            key=f"{key}-grid-{number}",
            disabled=[_ROW_HEADINGS] if is_kept else True,
            column_config={_ROW_HEADINGS: "" if number else grid.title},
            height="content",
            row_height=28,
        )
        if is_kept:
            typed = {
                (row, column): text or ""
                for column in grid.columns
                for row, text in zip(grid.rows, edited[column or _FORMS], strict=True)
            }
            yield grid, typed


@st.cache_data(show_spinner=False)
def _tags_of(word_class: str, import_stamp: str) -> list[str]:
    lexicon = session.project().lexicon()
    lexemes = (each for each in lexicon.lexemes if each.word_class == word_class)
    names = {entry.paradigm for lexeme in lexemes for entry in lexeme.entries}
    return sorted({row.tag for name in names for row in lexicon.paradigm(name).endings} - {""})
