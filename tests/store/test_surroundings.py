"""Servers and disks that are not set up as a store would like."""

import sqlite3
from contextlib import closing
from types import SimpleNamespace
from uuid import uuid4

import psutil
import pytest
import sqlalchemy as sa

from lexforge.curation.adding import add_lexeme
from lexforge.project import Project
from lexforge.store import Store, sqlite
from lexforge.store.database import StoreError


@pytest.fixture
def server(postgres_url):
    """Runs statements as the administrator."""
    url = sa.make_url(postgres_url).set(drivername="postgresql+psycopg")
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as db:
        yield db.exec_driver_sql


@pytest.mark.parametrize("revoked", ["CREATE", "ALL"])
def test_a_role_without_rights_is_told_what_to_ask_for(postgres_url, server, revoked):
    server(f"CREATE ROLE {(role := f'role_{uuid4().hex}')} LOGIN PASSWORD 'x'")
    server(f"REVOKE {revoked} ON SCHEMA public FROM PUBLIC")
    url = sa.make_url(postgres_url).set(username=role, password="x")
    with pytest.raises(StoreError, match="USAGE and CREATE on the schema public"):
        Store(url.render_as_string(hide_password=False), create=True)
    server(f"DROP ROLE {role}")


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_must_be_in_utf8(postgres_url, server, encoding):
    name = f"test_{uuid4().hex}"
    server(f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    url = sa.make_url(postgres_url).set(database=name).render_as_string(hide_password=False)
    with pytest.raises(StoreError, match=f"is in {encoding}, and a store needs UTF8"):
        Store(url, create=True)
    server(f"DROP DATABASE {name} WITH (FORCE)")


def test_a_store_that_is_moved_to_a_share_does_without_its_log(project, monkeypatch):
    project.store.close()
    monkeypatch.setattr(sqlite, "is_on_a_share", lambda path: True)
    with Project() as one, Project() as other:
        add_lexeme(one, "romobil", like="prozor")
        with one.store.writing():
            assert "romobilom" in other.lexicon()
        assert not sqlite.log_of(one.store.path).exists()
    with closing(sqlite3.connect("lexforge.db")) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)


@pytest.mark.parametrize(("kind", "is_share"), [("nfs4", True), ("cifs", True), ("ext4", False)])
def test_a_share_is_told_by_the_nearest_mount(tmp_path, monkeypatch, kind, is_share):
    mounts = {"/": "nfs", tmp_path: kind, tmp_path / "other": "nfs"}
    listed = [SimpleNamespace(mountpoint=str(at), fstype=its) for at, its in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)
    monkeypatch.setattr(sqlite, "_is_on_the_system_disk", lambda path: False)
    assert sqlite.is_on_a_share(tmp_path / "a.db") == is_share


@pytest.mark.parametrize(
    ("command", "login"),
    [
        ("status", "me:s3cret"),
        ("import --language hr", "me:s3cret"),
        ("status", "me:a s3cret"),
        ("status", "USER1:12/s3cret"),
    ],
)
def test_a_misplaced_url_does_not_show_its_password(run, command, login):
    shown = run(*command.split(), f"postgresql://{login}@host/db", fails=True).stderr
    assert ":***@host" in shown and "s3cret" not in shown
