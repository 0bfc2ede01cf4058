"""The app: its screens, behind sign-in where that is required."""

from pathlib import Path

import streamlit as st

from lexforge.curation.accounts import list_accounts
from lexforge.errors import LexforgeError
from lexforge.review import actions, session
from lexforge.review.markup import add_keys, add_style, run_script, show

# Each is a script in screens/.
SCREENS = {
    "review": "Review",
    "bulk": "Bulk",
    "flagged": "Flagged",
    "audit": "Audit",
    "lexicon": "Lexicon",
    "conflicts": "Conflicts",
    "morphs": "Morphs",
    "progress": "Progress",
    "export": "Export",
}


def main() -> None:
    st.set_page_config(page_title="lexforge", layout="wide")
    add_style()
    folder = Path(__file__).with_name("screens")
    pages = [st.Page(folder / f"{name}.py", title=title) for name, title in SCREENS.items()]
    screen = st.navigation(pages, position="top")
    with actions.showing_failure():
        if (name := session.signed_in_name()) is None:
            _ask_to_sign_in()
            return
        _show_account(name)
        add_keys()
        if st.session_state.setdefault("screen", screen.title) != screen.title:
            st.session_state["screen"] = screen.title
            actions.end_view()
        screen.run()
    actions.view_is_drawn()


def _ask_to_sign_in() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=420):
        st.subheader("Sign in", anchor=False)
        if not any(account.secret_hash for account in list_accounts(session.project())):
            st.info("Nobody has an account. Ask whoever runs this workbench for one.")
        with st.form("sign-in"):
            name = st.text_input("Name", autocomplete="username")
            secret = st.text_input("Secret", type="password", autocomplete="current-password")
            if st.form_submit_button("Sign in", type="primary"):
                try:
                    session.sign_in(name, secret)
                except LexforgeError as error:
                    show("notice", str(error), is_error=True)
                else:
                    st.rerun()


def _show_account(name: str) -> None:
    with st.container(key="account", horizontal=True, vertical_alignment="center"):
        show("signed_in", name)
        if session.has_account():
            st.button("Sign out", type="tertiary", on_click=session.sign_out)
            run_script("keep_cookie", session.cookie_name(), session.token())
