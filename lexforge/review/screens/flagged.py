"""Words that need a new table, and known lexemes that need a repair."""

import streamlit as st

from lexforge.curation import bulk, cards, repairs
from lexforge.curation.cards import Card
from lexforge.review import actions, session, widgets
from lexforge.review.editor import edit_lexeme
from lexforge.review.markup import show
from lexforge.store.decisions import Manner
from lexforge.store.queue import Item

LISTED = 200
LISTS = {
    "Flagged": "No word is flagged. On a card, P flags one that no paradigm fits.",
    "Missing forms": "The last round found no known lexeme that lacks a form.",
    "Broken entries": "No word waits for a broken entry.",
}


def keep(card: Card) -> None:
    st.session_state["flagged_card"] = card


def show_item(item: Item, remark: str) -> None:
    project = session.project()
    card = st.session_state.get("flagged_card")
    if not (card and card.item.word == item.word):
        card = actions.seen(item.word, lambda: cards.card_for(item, project.lexicon()))
    show("evidence", card.item, remark)

    starts = actions.seen(("starts", item.word), lambda: repairs.starts_for_card(card, project))
    with st.expander("Another lemma, word class or model word", expanded=not starts):
        widgets.correction_form(card, keep, to_edit=True)
    if starts:
        edit_lexeme(starts, item)


widgets.overview_after_a_round()
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    name = st.segmented_control(
        "List", list(LISTS), default="Flagged", required=True, label_visibility="collapsed"
    )
    if name == "Flagged":
        remarks = dict(repairs.flagged_items(session.project(), LISTED))
    else:
        kind = "missing-form" if name == "Missing forms" else "broken-entry"
        gaps = bulk.waiting_items(session.project(), [kind], limit=LISTED)
        remarks = {item: item.reason for item in gaps}
    by_word = {item.word: (item, remark) for item, remark in remarks.items()}
    if chosen := widgets.choice("Word", by_word, f"word-{name}"):
        item, remark = chosen
        actions.button(
            "Reject",
            lambda by: repairs.dismiss(session.project(), by, item, "not wanted"),
            name=f"reject-{item.word}",
        )
    actions.undo_button(Manner.EDIT)
actions.show_notice()
if chosen:
    show_item(item, remark)
else:
    st.info(LISTS[name])
