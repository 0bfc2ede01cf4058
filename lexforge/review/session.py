"""What every screen shares: the project, and who is reviewing."""

import gc
import os
import secrets
import zlib
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from streamlit import config

from lexforge.curation import accounts, cards, corrections
from lexforge.project import DEFAULT_STORE, Project
from lexforge.review.server import is_loopback
from lexforge.store.reviewers import Account

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip")


def project() -> Project:
    return _opened(os.environ.get("LEXFORGE_STORE") or str(Path.cwd() / DEFAULT_STORE))


def reviewer() -> str:
    """The reviewer's name. If their account was revoked meanwhile, the screen ends here."""
    if (name := signed_in_name()) is None:
        st.rerun()
    return name


def signed_in_name() -> str | None:
    """None if sign-in is required, and this browser has not signed in to a valid account."""
    return sign_in_check()()


def sign_in_check() -> Callable[[], str | None]:
    """`signed_in_name` of this browser, as a function that any thread can call later."""
    opened, sessions, own_token, is_private = project(), _sessions(), token(), _is_private()

    def check() -> str | None:
        known = accounts.list_accounts(opened)
        if not known and is_private:
            return accounts.local_reviewer()
        account = sessions.get(own_token)
        return account.name if account and account in known else None

    return check


def cookie_name() -> str:
    """Browsers share cookies among all ports of a host, so each workbench needs its own."""
    workbench = f"{config.get_option('server.port')} {project().store.name}"
    return f"lexforge_{zlib.crc32(workbench.encode()):08x}"


def token() -> str:
    """A reload loses Streamlit's session, so a cookie carries the sign-in over."""
    return str(st.session_state.get("token", st.context.cookies.get(cookie_name(), "")))


def has_account() -> bool:
    return token() in _sessions()


def sign_in(name: str, secret: str) -> None:
    account = accounts.sign_in(project(), name, secret)
    st.session_state.clear()
    st.session_state["token"] = secrets.token_urlsafe(32)
    _sessions()[token()] = account


def sign_out() -> None:
    if account := _sessions().pop(token(), None):
        cards.put_down(project(), account.name)
    st.session_state.clear()


def _is_private() -> bool:
    """Whether only this machine can be at the other end."""
    if config.get_option("global.appTest"):  # no server listens at all
        return True
    # A proxy, or a foreign name that resolves to loopback, lets others in all the same.
    headers = st.context.headers
    return (
        is_loopback(config.get_option("server.address"))
        and is_loopback(urlsplit(f"//{headers.get('Host', '')}").hostname)
        and not any(name in headers for name in _PROXY_HEADERS)
    )


@st.cache_resource
def _sessions() -> dict[str, Account]:
    return {}


@st.cache_resource(show_spinner="Loading the lexicon...", on_release=lambda old: old.store.close())
def _opened(location: str) -> Project:
    opened = Project(location)
    opened.lexicon().analyze(opened.language.code)  # fails if there is no lexicon yet
    corrections.warm_up(opened)
    gc.freeze()  # or each full collection would pause a key press to walk the lexicon
    return opened
