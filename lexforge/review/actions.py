"""Buttons that change something. Each acts once, and only on what the reviewer has seen.

A view is what is on the screen between two successful actions. Widgets and the records behind them
keep their identity for as long as it lasts, whatever colleagues do meanwhile.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from lexforge.curation import undoing
from lexforge.errors import LexforgeError, first_few
from lexforge.review import session
from lexforge.review.markup import show
from lexforge.store.database import StoreError
from lexforge.store.decisions import Manner

# Nobody reads a new card this fast: a press that comes sooner was meant for the card before.
QUIET_SECONDS = 0.3
TOO_SOON = "That came before the screen could be read, so it did nothing."
# The last sentences of an error may name a command or an option, and a reviewer has no shell.
_COMMAND_ADVICE = re.compile(r"(?<=[.!?])\s+[^.!?]*(?:\blexforge | --)[a-z].*", re.DOTALL)

# It is given the reviewer's name, and may return something to tell them.
Handler = Callable[[str], object]
Record = TypeVar("Record")


def button(
    label: str, action: Handler, *, name: str = "", quick: bool = False, **looks: Any
) -> None:
    """Draw it after what it acts on. `label` is Markdown, so it must hold no user's text.

    A `quick` action is harmless on a screen that has not been read, so it may be typed ahead.
    """
    name = f"{'quick-' * quick}{name or label}"
    st.button(label, key=key(name), on_click=_act, args=(action, view(), quick), **looks)


def saving_button(
    label: str, action: Handler, *, name: str = "", quick: bool = False, **looks: Any
) -> None:
    """A button for what the widgets before it hold, even if one changed with the same click."""
    if st.button(label, key=key(name or label), **looks):
        _act_and_redraw(action, quick)


def submit_button(label: str, action: Handler, **looks: Any) -> None:
    """The same, in a form."""
    if st.form_submit_button(label, **looks):
        _act_and_redraw(action, quick=False)


def undo_button(manner: Manner, **looks: Any) -> None:
    """Undo the reviewer's last decision of this manner, which is named beside the button.

    If a later decision builds on it, that is said, and only then is the one before it offered.
    """
    stuck = key(f"stuck-{manner}")
    last = undoing.last_decision(
        session.project(), session.reviewer(), manner, st.session_state.get(stuck)
    )

    def undo(reviewer: str) -> str:
        assert last
        try:
            undone = undoing.undo(session.project(), reviewer, last.batch)
        except undoing.NotUndoneError:
            st.session_state[stuck] = last.batch
            raise
        if stuck in st.session_state:  # so that the next press goes on from here
            st.session_state[f"stuck-{manner}-{view() + 1}"] = last.batch
        what = f"{undone.count:,} decisions" if last.id != last.batch else last.word or last.detail
        kept = f" Kept, because later decisions build on them: {first_few(undone.kept)}."
        return f"Undone: {what}.{kept if undone.kept else ''}"

    button("Undo", undo, quick="shortcut" in looks, disabled=last is None, **looks)
    show("last_decision", last)


def download_button(label: str, make: Callable[[], bytes], file_name: str, **looks: Any) -> None:
    """The file is made at the click, and only for someone who is still signed in.

    `make` runs outside the script, so it can use neither `session` nor Streamlit.
    """
    signed_in_name = session.sign_in_check()

    def made() -> bytes:
        if signed_in_name() is None:
            raise LexforgeError("A download was refused: its reviewer is no longer signed in.")
        return make()

    st.download_button(label, made, file_name, on_click="ignore", **looks)


def view() -> int:
    """Numbers what is on the screen. An action that succeeds ends the view."""
    return int(st.session_state.get("view", 0))


def key(name: str) -> str:
    """A widget key that lasts as long as the view."""
    return f"{name}-{view()}"


def seen(name: object, load: Callable[[], Record]) -> Record:
    """A record as this view first showed it. After a refusal it is loaded again."""
    records: dict[object, Record] = st.session_state.setdefault("seen", {})
    if name not in records:
        records[name] = load()
    return records[name]


def end_view() -> None:
    st.session_state.update(view=view() + 1, seen={}, seen_from=None)


def view_is_drawn() -> None:
    if st.session_state.get("seen_from", 0) is None:
        st.session_state["seen_from"] = time.monotonic()


def show_notice() -> None:
    """Show what the last action had to say, once, at the top of the window."""
    # Drawn even when empty, or the widgets after it would move and lose what is typed in them.
    show("toast", *st.session_state.pop("notice", ("", False)))


def message_of(error: Exception | str) -> str:
    return _COMMAND_ADVICE.sub("", str(error))


@contextmanager
def showing_failure() -> Iterator[None]:
    """End the screen with a message if the block fails, as when the database server is away."""
    try:
        yield
    except (LexforgeError, OSError) as error:
        said, was_refused = st.session_state.pop("notice", ("", False))
        show("notice", said if was_refused else message_of(error), is_error=True)
        if isinstance(error, StoreError):
            st.button("Try again", type="primary")


def _act_and_redraw(action: Handler, quick: bool) -> None:
    with st.spinner("Working..."):
        _act(action, view(), quick)
    st.rerun()


def _act(action: Handler, drawn_in: int, quick: bool) -> None:
    seen_from = st.session_state.get("seen_from", 0)
    is_unread = seen_from is None or time.monotonic() - seen_from < QUIET_SECONDS
    if drawn_in != view() or (is_unread and not quick):
        st.session_state["seen_from"] = None
        st.session_state.setdefault("notice", (TOO_SOON, True))
        return
    try:
        if (reviewer := session.signed_in_name()) is None:
            return
        said = action(reviewer)
    except StoreError as error:
        said = f"Your last step may not have been saved. {message_of(error)}"
        st.session_state["notice"] = said, True
    except LexforgeError as error:
        st.session_state.update(notice=(message_of(error), True), seen={})
    else:
        st.session_state["notice"] = said if isinstance(said, str) else "", False
        end_view()
