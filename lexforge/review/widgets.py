"""Parts that several screens have."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import streamlit as st

from lexforge.curation.activity import Overview, overview
from lexforge.curation.adding import describe
from lexforge.curation.cards import Card
from lexforge.curation.corrections import corrected, model_words
from lexforge.lexicon import Lexeme
from lexforge.lexicon.tables import table_of
from lexforge.review import actions, session
from lexforge.review.grids import Grid, lay_out, summary
from lexforge.review.markup import show
from lexforge.review.panels import differing_cells
from lexforge.tagsets import tagset_of

Chosen = TypeVar("Chosen")


def overview_after_a_round(*, or_a_list: bool = True) -> Overview:
    """Before the first round, offer to run it, and end the screen. A list may have queued cards."""
    found = overview(session.project())
    if not (found.rounds or (or_a_list and found.waiting)):
        st.info("There is nothing to review yet. A round finds the words that the lexicon lacks.")
        round_button()
        actions.show_notice()
        st.stop()
    return found


def round_button() -> None:
    def refill(_: str) -> str:
        from lexforge.curation.rounds import run_round

        return f"Round {run_round(session.project()).number} is done."

    actions.saving_button(
        "Run a round now", refill, quick=True, help="On a large corpus it takes minutes."
    )


def choice(label: str, options: Mapping[str, Chosen], name: str, width: int = 240) -> Chosen | None:
    """A list that stays on what was chosen, as it was then, while colleagues change the options."""
    kept: dict[str, Chosen] = actions.seen(("choice", name), dict)
    if not (options := {**options, **kept}):
        return None
    text = st.selectbox(label, options, key=name, label_visibility="collapsed", width=width)
    kept.clear()
    return kept.setdefault(text, options[text])


def grids_of(lexeme: Lexeme) -> list[Grid]:
    project = session.project()
    return lay_out(lexeme.lemma, table_of(lexeme, project.lexicon()), tagset_of(project))


def summary_of(lexeme: Lexeme) -> str:
    return ", ".join(summary(grids_of(lexeme), tagset_of(session.project())))


def show_compared(sides: Mapping[str, Sequence[Lexeme]]) -> None:
    """Two versions of a word under their titles, with the forms that differ marked, and first."""
    lexicon, tagset = session.project().lexicon(), tagset_of(session.project())
    one, other = ([c for each in side for c in table_of(each, lexicon)] for side in sides.values())
    marks = differing_cells(one, other or one, tagset), differing_cells(other, one or other, tagset)
    changed = {cell.tag for marked in marks for cell in marked}

    def is_unchanged(grid: Grid) -> bool:
        return changed.isdisjoint(cell.tag for cells in grid.cells.values() for cell in cells)

    for column, (title, lexemes), marked in zip(st.columns(2), sides.items(), marks, strict=True):
        with column:
            if not lexemes:
                show("heading", title, "no such word")
            for lexeme in lexemes:
                show("heading", title, f"{describe(lexeme)} · {summary_of(lexeme)}")
                show("tables", sorted(grids_of(lexeme), key=is_unchanged), marked)


def correction_form(card: Card, keep: Callable[[Card], None], *, to_edit: bool = False) -> None:
    """Ask what the reviewer knows, and `keep` the card with the candidates that follow from it."""
    project, hints, word = session.project(), card.hints, card.item.word
    classes = _word_classes(project.version().import_stamp)
    # keys.js knows the form by this key, the field "like", and the primary button.
    with st.container(key="entry"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            lemma = st.text_input(
                "Lemma",
                hints.lemma or "",
                key=actions.key(f"lemma-{word}"),
                placeholder="if you know it",
                autocomplete="off",
            )
            like = st.text_input(
                "Inflects like",
                card.like,
                key=actions.key(f"like-{word}"),
                placeholder="a lemma of the lexicon",
                autocomplete="off",
                live=True,
            )
            word_class = st.selectbox(
                "Word class",
                ["", *classes],
                ["", *classes].index(hints.word_class or ""),
                lambda name: classes.get(name, "any"),
                actions.key(f"class-{word}"),
            )
            given = {"lemma": lemma, "word_class": word_class}
            actions.saving_button(
                "Find candidates",
                lambda _: keep(corrected(project, card, like=like, to_edit=to_edit, **given)),
                quick=True,
                type="primary",
            )
        models = model_words(project, card, like, **given)
        show("model_words", {model.lemma: summary_of(model) for model in models})


@st.cache_data(show_spinner=False)
def _word_classes(import_stamp: str) -> dict[str, str]:
    """The lexicon's word classes with their names, the commonest first."""
    lexemes = session.project().lexicon().lexemes
    example = {lexeme.word_class: lexeme for lexeme in lexemes}
    sizes = Counter(lexeme.word_class for lexeme in lexemes if lexeme.word_class)
    return {
        name: f"{summary_of(example[name]).partition(',')[0]} ({name})"
        for name, _ in sizes.most_common()
    }
