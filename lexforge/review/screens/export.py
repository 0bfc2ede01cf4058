"""The dix diff, and downloads."""

import shutil
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import streamlit as st

from apertium_dix import DixError
from lexforge.exporters import FORMATS, export
from lexforge.formats.dix.diff import dix_patch
from lexforge.formats.dix.writing import DixState, dix_diff
from lexforge.project import Project
from lexforge.review import actions, session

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
    written = f"{path.name}: {report.count:,} {report.unit}, {len(content) / 1e6:.1f} MB"
    return Prepared(path.name, content, "\n".join([written, *report.remarks()]))


def offer(project: Project, name: str) -> None:
    def latest() -> Prepared:
        return prepared(project, name, project.version().stamp)

    with st.spinner("Exporting..."):
        file = latest()
    actions.download_button("Download", lambda: latest().content, file.file_name, type="primary")
    st.text(file.report)


@st.cache_data(max_entries=1, show_spinner="Comparing...")
def diff_at(stamp: str) -> str:
    return dix_diff(session.project())


@st.cache_data(max_entries=1, show_spinner="Comparing...")
def patch_at(stamp: str) -> bytes:
    return dix_patch(DixState(session.project()))


project = session.project()
exporting, comparing = st.columns([1, 2], gap="large")
with comparing:
    st.markdown("**Changes to the imported dix**")
    if diff := diff_at(stamp := project.version().stamp):
        lines = diff.splitlines()
        try:
            patch_at(stamp)  # to say why, if there can be none
            actions.download_button(
                "Download the diff", lambda: dix_patch(DixState(project)), "lexforge.diff"
            )
        except DixError as error:
            st.text(str(error))
        st.code("\n".join(lines[:MOST_DIFF_LINES]), "diff", height=500 if lines[22:] else "content")
        if rest := lines[MOST_DIFF_LINES:]:
            st.caption(f"The download has {len(rest):,} more lines.")
    else:
        st.info("There are none. If the lexicon came from a dix, what you accept shows here.")
with exporting:
    st.markdown("**Export the lexicon**")
    name = st.selectbox("Format", FORMATS)
    st.text(FORMATS[name].summary)
    if st.button("Prepare the file"):
        offer(project, name)
