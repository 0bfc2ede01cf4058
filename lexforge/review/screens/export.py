"""The dix diff, and downloads."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from apertium_dix import DixError
from lexforge.exporters import FORMATS, export
from lexforge.formats.dix.diff import dix_patch
from lexforge.formats.dix.writing import DixState, dix_diff
from lexforge.review import session

MOST_DIFF_LINES = 1000


def offer(name: str) -> None:
    with TemporaryDirectory() as folder, st.spinner("Exporting..."):
        path = Path(folder, FORMATS[name].file_name)
        report = export(session.project(), name, path)
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", path))
        content = path.read_bytes()
    st.download_button("Download", content, path.name, type="primary", on_click="ignore")
    written = f"{path.name}: {report.count:,} {report.unit}, {len(content) / 1e6:.1f} MB"
    st.text("\n".join([written, *report.remarks()]))


@st.cache_data(max_entries=1, show_spinner="Comparing...")
def diff_at(stamp: str) -> str:
    return dix_diff(session.project())


@st.cache_data(max_entries=1, show_spinner="Comparing...")
def patch_at(stamp: str) -> bytes:
    return dix_patch(DixState(session.project()))


exporting, comparing = st.columns([1, 2], gap="large")
with comparing:
    st.markdown("**Changes to the imported dix**")
    if diff := diff_at(stamp := session.project().version().stamp):
        lines = diff.splitlines()
        try:
            st.download_button(
                "Download the diff", patch_at(stamp), "lexforge.diff", on_click="ignore"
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
        offer(name)
