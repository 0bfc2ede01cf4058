"""The dix diff, and downloads."""

import shutil
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import streamlit as st

from apertium_dix.collector import collector_paused
from lexforge.errors import how_many
from lexforge.exporters import FORMATS, export
from lexforge.formats.dix.writing import DixState
from lexforge.project import Project
from lexforge.review import actions, session
from lexforge.review.markup import show

MOST_DIFF_LINES = 1000


class Prepared(NamedTuple):
    file_name: str
    content: bytes
    report: str


@lru_cache(maxsize=1)
def prepared(project: Project, name: str, stamp: str) -> Prepared:
    """The export of one state of the lexicon."""
    with TemporaryDirectory() as folder:
        path = Path(folder, FORMATS[name].file_name)
        if FORMATS[name].suffixes:
            path.mkdir()
        report = export(project, name, path)
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", path))
        content = path.read_bytes()
    written = f"{path.name}: {how_many(report.count, report.unit)}, {len(content) / 1e6:.1f} MB"
    remarks = map(actions.message_of, report.remarks())
    return Prepared(path.name, content, "\n".join([written, *remarks]))


def offer(project: Project, name: str) -> None:
    def latest() -> Prepared:
        return prepared(project, name, project.version().stamp)

    with st.spinner("Exporting..."):
        file = latest()
    actions.download_button("Download", lambda: latest().content, file.file_name, type="primary")
    st.text(file.report)


@st.cache_data(max_entries=1, show_spinner="Comparing...")
def diff_at(stamp: str, _state: DixState) -> tuple[str, str]:
    """The diff, and why it cannot be had as a patch, if so."""
    with collector_paused():
        splice = _state.splice()
        return splice.diff(_state.path), splice.obstacle_to_patching(_state.path)


def show_diff(project: Project) -> None:
    stamp, state = project.version().stamp, DixState(project)
    diff, obstacle = diff_at(stamp, state) if state.content and state.edits.size else ("", "")
    if not (lines := diff.splitlines()):
        st.info("There are none. If the lexicon came from a dix, what you accept shows here.")
        return
    for warning in state.report().warnings:
        show("notice", actions.message_of(warning), is_error=True)
    if obstacle:
        st.text(obstacle)
    else:
        actions.download_button(
            "Download the diff", lambda: DixState(project).patch(), "lexforge.diff"
        )
    show("diff", lines[:MOST_DIFF_LINES])
    if rest := lines[MOST_DIFF_LINES:]:
        st.caption(f"The download has {len(rest):,} more lines.")


exporting, comparing = st.columns([1, 2], gap="large")
with exporting:
    st.markdown("**Export the lexicon**")
    name = st.selectbox("Format", FORMATS)
    st.text(FORMATS[name].summary)
    if st.button("Prepare the file"):
        offer(session.project(), name)
with comparing:
    st.markdown("**Changes to the imported dix**")
    show_diff(session.project())
