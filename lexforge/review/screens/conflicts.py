"""Words on which a newer source or a colleague disagrees with a decision made here."""

import streamlit as st

from lexforge.curation import conflicts
from lexforge.lexicon.edits import row_change
from lexforge.review import actions, session, widgets
from lexforge.review.markup import show
from lexforge.store.conflicts import Conflict, Side
from lexforge.store.decisions import Manner

ONLY_IN = {"removed": "ours", "added": "theirs"}


def keep_button(conflict: Conflict, side: Side) -> None:
    def keep(reviewer: str) -> str:
        (made,) = conflicts.settle_conflicts(session.project(), [conflict], side, reviewer=reviewer)
        return f"Settled {made.detail}."

    looks = "primary" if side is conflict.prevailing else "secondary"
    actions.button(f"Keep {side}", keep, name=f"keep-{side}-{conflict.id}", type=looks)


def show_conflict(conflict: Conflict) -> None:
    ours, theirs, changes = conflicts.compare_sides(session.project(), conflict)
    show("heading", conflict.lemma, f"{conflict.reason} · for now, {conflict.prevailing} holds")
    with st.container(horizontal=True):
        for side in Side if ours and theirs else (Side.OURS, Side.THEIRS):
            keep_button(conflict, side)
    widgets.show_compared({"Ours": ours, f"Theirs, from {conflict.source}": theirs})
    if ours and theirs:
        rows = [row_change(ONLY_IN[change], row) for change, row in changes.listed()]
        st.dataframe(rows, column_config={"change": "only in"}, row_height=28)


waiting = conflicts.list_conflicts(session.project())
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    chosen = widgets.choice("Conflict", {f"{x.lemma} #{x.id}": x for x in waiting}, "conflict")
    if waiting:
        st.caption(f"{len(waiting):,} waiting", width="content")
    actions.undo_button(Manner.EDIT)
actions.show_notice()
if chosen:
    show_conflict(chosen)
else:
    st.info("No conflict is waiting. One arises when an import or a merge contradicts a decision.")
