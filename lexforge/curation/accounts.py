"""Reviewers' accounts. A secret is shown once, and only its hash is stored."""

import getpass
import secrets
import unicodedata
from hashlib import sha256

from lexforge.errors import LexforgeError, did_you_mean
from lexforge.project import Project
from lexforge.store import queue, reviewers, schema
from lexforge.store.reviewers import Account

MAX_NAME_LENGTH = 60


def list_accounts(project: Project) -> list[Account]:
    """All accounts, revoked ones too: revoking the last must not switch sign-in off."""
    with project.store.reading() as db:
        return reviewers.listed(db)


def issue_secret(project: Project, name: str) -> str:
    """Create an account, or open a revoked one again, and return its new secret."""
    name, secret = reviewer_name(name), secrets.token_urlsafe(24)
    with project.store.writing() as db:
        account = _named(name, reviewers.listed(db))
        if account and account.secret_hash:
            raise LexforgeError(
                f"{account.name} already has a secret. To replace it, first run: "
                f"lexforge reviewer revoke {account.name}"
            )
        reviewers.save(db, Account(account.name if account else name, _hash(secret), schema.now()))
    return secret


def revoke(project: Project, name: str) -> None:
    """Make a reviewer's secret useless, also in open browsers. Their decisions stay."""
    with project.store.writing() as db:
        accounts = reviewers.listed(db)
        if (account := _named(name, accounts)) is None:
            hint = did_you_mean(name, (each.name for each in accounts))
            raise LexforgeError(f"There is no reviewer {name!r}.{hint} See: lexforge reviewer list")
        reviewers.save(db, account._replace(secret_hash=None))
        queue.release(db, account.name)


def sign_in(project: Project, name: str, secret: str) -> Account:
    account = _named(name, list_accounts(project))
    if not (account and secrets.compare_digest(account.secret_hash or "", _hash(secret.strip()))):
        raise LexforgeError("That name and secret do not match an account.")
    return account


def reviewer_name(typed: str) -> str:
    name = _tidy(typed)
    if not (name and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
        raise LexforgeError(
            f"{typed[:80]!r} is not a name: give 1 to {MAX_NAME_LENGTH} printable characters."
        )
    return name


def local_reviewer() -> str:
    """Whose decisions they are when nobody signs in."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "local"


def _named(name: str, accounts: list[Account]) -> Account | None:
    return next((each for each in accounts if each.name.lower() == _tidy(name).lower()), None)


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _hash(secret: str) -> str:
    # The secret is 192 random bits, so a slow hash would add nothing.
    return sha256(secret.encode()).hexdigest()
