"""Entries that the corpus shows to be wrong, one at a time, each with its repair."""

from functools import partial

import streamlit as st

from lexforge.curation import audit
from lexforge.curation.audit import Finding
from lexforge.review import actions, session, widgets
from lexforge.review.markup import show
from lexforge.store.decisions import Manner

LISTED = 200


@st.cache_resource(max_entries=1)
def latest_audit(store: str, import_stamp: str) -> dict[str, list[Finding]]:
    """An audit takes a while, so all reviewers share the latest, until an import."""
    return {}


def run_audit(_: str) -> None:
    shared["findings"] = audit.audit_lexicon(project, project.lexicon())


def show_keys(finding: Finding) -> None:
    def repair(reviewer: str) -> str:
        return f"Saved {finding.repair(project, reviewer).detail}."

    actions.button("Repair", repair, shortcut="A", type="primary")
    actions.button("It is right", partial(audit.dismiss, project, finding=finding), shortcut="X")


project = session.project()
shared = latest_audit(project.store.name, project.version().import_stamp)
found = actions.seen("audit", lambda: shared.get("findings"))
waiting = actions.seen("findings", lambda: audit.still_open(project, found or []))
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    by_summary = {each.summary(): each for each in waiting[:LISTED]}
    if finding := widgets.choice("Entry", by_summary, actions.key("finding"), width=420):
        st.caption(f"{len(waiting):,} waiting", width="content")
        show_keys(finding)
    actions.saving_button("Run the audit", run_audit, quick=True)
    actions.undo_button(Manner.EDIT)
actions.show_notice()
if finding:
    show("heading", f"{finding.lexeme.lemma}: {finding.suggestion}", finding.problem.value)
    show("notice", finding.evidence)
    if finding.repaired:
        widgets.show_compared({"Now": [finding.lexeme], "After the repair": [finding.repaired]})
    else:
        show("tables", widgets.grids_of(finding.lexeme))
elif found is None:
    st.info("An audit compares every entry with the corpus. A large lexicon takes some seconds.")
else:
    st.info("The corpus shows no wrong entry.")
