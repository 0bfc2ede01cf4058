"""Parts that several screens have."""

from collections import Counter
from collections.abc import Callable

import streamlit as st

from lexforge.curation.activity import Overview, overview
from lexforge.curation.cards import Card
from lexforge.curation.corrections import corrected
from lexforge.lexicon import Lexeme
from lexforge.lexicon.tables import table_of
from lexforge.review import actions, session
from lexforge.review.grids import Grid, lay_out, summary
from lexforge.tagsets import tagset_of


def overview_after_a_round() -> Overview:
    """Before the first round, say how to run it, and end the screen."""
    found = overview(session.project())
    if not found.rounds:
        st.info(
            "There is nothing to review yet. Add some text with `lexforge corpus add PATH`, "
            "fill the queue with `lexforge round`, and reload this page."
        )
        st.stop()
    return found


def grids_of(lexeme: Lexeme) -> list[Grid]:
    project = session.project()
    return lay_out(lexeme.lemma, table_of(lexeme, project.lexicon()), tagset_of(project))


def summary_of(lexeme: Lexeme) -> str:
    return ", ".join(summary(grids_of(lexeme), tagset_of(session.project())))


def correction_form(card: Card, keep: Callable[[Card], None], *, to_edit: bool = False) -> None:
    """Ask what the reviewer knows, and `keep` the card with the candidates that follow from it."""
    project = session.project()
    classes = _word_classes(project.version().import_stamp)
    key = actions.key(f"correction-{card.item.word}")
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        lemma = st.text_input("Lemma", placeholder="if you know it")
        like = st.text_input("Inflects like", placeholder="a lemma of the lexicon")
        word_class = st.selectbox(
            "Word class", classes, None, classes.__getitem__, placeholder="any"
        )

        def correct(_: str) -> None:
            given = {"lemma": lemma, "like": like, "word_class": word_class or ""}
            keep(corrected(project, card, to_edit=to_edit, **given))

        actions.submit_button("Find candidates", correct)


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
