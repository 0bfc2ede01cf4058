"""HTML from templates that escape all they are given. Streamlit's own labels read Markdown."""

from pathlib import Path
from typing import Any

import jinja2
import streamlit as st

_HERE = Path(__file__).parent
_MACROS = jinja2.Environment(
    autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
).from_string((_HERE / "macros.html").read_text("utf-8"))


def render(macro: str, *arguments: Any, **keywords: Any) -> str:
    return str(getattr(_MACROS.module, macro)(*arguments, **keywords))


def show(macro: str, *arguments: Any, **keywords: Any) -> None:
    """Draw one of the macros of macros.html."""
    st.html(render(macro, *arguments, **keywords))


def run_script(macro: str, *arguments: Any) -> None:
    """Run a macro that is a script. It must be given no user's text."""
    _run(macro, render(macro, *arguments))


def add_keys() -> None:
    _run("keys", f"<script>{(_HERE / 'keys.js').read_text('utf-8')}</script>")


def add_style() -> None:
    st.html(_HERE / "style.css")


def _run(name: str, script: str) -> None:
    with st.container(key=f"script-{name}"):
        st.html(script, unsafe_allow_javascript=True)
