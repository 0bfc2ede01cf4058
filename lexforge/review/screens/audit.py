"""Entries that the corpus shows to be wrong, one at a time, each with its repair."""

from functools import partial

import streamlit as st

from lexforge.counting import counts_stamp
from lexforge.curation import audit
from lexforge.curation.audit import Finding
from lexforge.review import actions, session, widgets
from lexforge.review.markup import show
from lexforge.store.decisions import Manner

LISTED = 200


@st.cache_resource(max_entries=2, show_spinner="Comparing the entries with the corpus...")
def findings(store: str, inputs: str) -> list[Finding]:
    """An audit takes a while, so all reviewers share one until an import or a new corpus."""
    return audit.audit_lexicon(session.project(), session.project().lexicon())


def repair(finding: Finding, reviewer: str) -> str:
    return f"Saved {finding.repair(session.project(), reviewer).detail}."


project = session.project()
found = findings(project.store.name, f"{project.version().import_stamp} {counts_stamp(project)}")
waiting = actions.seen("findings", lambda: audit.still_open(project, found)[:LISTED])
with st.container(horizontal=True, vertical_alignment="center"):
    by_summary = {each.summary(): each for each in waiting}
    if finding := widgets.choice("Entry", by_summary, actions.key("finding"), width=420):
        actions.button("Repair", partial(repair, finding), shortcut="A", type="primary")
        actions.button(
            "It is right", partial(audit.dismiss, project, finding=finding), shortcut="X"
        )
    actions.undo_button(Manner.EDIT)
    st.button("Audit again", on_click=findings.clear, type="tertiary")
actions.show_notice()
if finding:
    show("heading", f"{finding.lexeme.lemma}: {finding.suggestion}", finding.problem.value)
    show("notice", finding.evidence)
    tables = {"Now": finding.lexeme, "After the repair": finding.repaired}
    for column, (title, lexeme) in zip(st.columns(2), tables.items(), strict=True):
        if lexeme:
            with column:
                show("heading", title, widgets.summary_of(lexeme))
                show("tables", widgets.grids_of(lexeme))
else:
    st.info("The corpus shows no wrong entry.")
