"""Confirming or correcting the segmentations that the model is least sure of."""

import streamlit as st

from lexforge.review import actions, session
from lexforge.review.markup import show
from lexforge.review.morphs import edit_morphs, show_family, undo_button
from lexforge.segmentation.corrections import last_correction
from lexforge.segmentation.linked import count_by_origin, least_confident

project = session.project()
skipped: set[int] = st.session_state.setdefault("skipped_morphs", set())
waiting = actions.seen("morphs", lambda: least_confident(project, len(skipped) + 1))
current = next((each for each in waiting if each.lexeme.id not in skipped), None)
counts = count_by_origin(project)

actions.show_notice()
with st.container(horizontal=True, vertical_alignment="center"):
    undo_button(last := last_correction(project, session.reviewer()))
    st.text(last.lexeme.lemma if last else "")
if current:
    lexeme = current.lexeme
    show("heading", lexeme.lemma, lexeme.word_class)
    edit_morphs(lexeme, current)
    actions.button("Skip", lambda _: skipped.add(lexeme.id))
    show_family(current)
elif skipped and waiting:
    st.info("You have skipped all that are left.")
    actions.button("Show them again", lambda _: skipped.clear())
elif counts:
    st.info("Every segmentation is imported or reviewed.")
else:
    st.info("No lexeme has a segmentation yet. They come from a segmenter, or an import.")
if counts:
    st.caption(" · ".join(f"{count:,} {origin}" for origin, count in counts.items()))
