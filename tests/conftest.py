"""Fixtures that tests of all packages share."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from uuid import uuid4
from xml.etree import ElementTree

import pytest
import sqlalchemy as sa
from hypothesis import settings

from lexforge.project import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.register_profile("fuzz", derandomize=False, max_examples=20_000, print_blob=True)
settings.load_profile("seeded")

SAMPLE = Path(__file__).parent / "sample"
SHARED = Path(os.environ.get("LEXFORGE_SHARED", Path(__file__).parents[2] / "shared"))


@pytest.fixture(autouse=True)
def away_from_real_stores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LEXFORGE_STORE", raising=False)
    monkeypatch.setenv("LEXFORGE_BUILD", str(tmp_path / "build"))


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party data, which is not part of the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip(f"needs the real data in {SHARED}")
    return SHARED


@pytest.fixture(scope="session")
def croatian_dix(shared):
    """Turns the hbs metadix into a plain Croatian dix, with code that is not ours."""
    judge = runpy.run_path(str(shared / "judges" / "paradigms.py"))

    def croatian_dix(content):
        judge["resolve_croatian"](root := ElementTree.fromstring(content))
        return ElementTree.tostring(root, encoding="utf-8")

    return croatian_dix


@pytest.fixture(scope="session")
def lttoolbox():
    if not shutil.which("lt-comp"):
        pytest.skip("needs lttoolbox")


@pytest.fixture
def postgres_url():
    """A new, empty database on the server that $LEXFORGE_TEST_POSTGRES names."""
    if not (server := os.environ.get("LEXFORGE_TEST_POSTGRES")):
        pytest.skip("needs a PostgreSQL URL in $LEXFORGE_TEST_POSTGRES")
    url = sa.make_url(server)
    name = f"test_{uuid4().hex}"
    engine = sa.create_engine(
        url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT"
    )
    with engine.connect() as db:
        db.exec_driver_sql(f"CREATE DATABASE {name}")
    yield url.set(database=name).render_as_string(hide_password=False)
    with engine.connect() as db:
        db.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgres"])
def store_location(request, tmp_path):
    """Where to create a store. The test runs once on each database."""
    if request.param == "sqlite":
        return str(tmp_path / "lexforge.db")
    return request.getfixturevalue("postgres_url")


@pytest.fixture(scope="session")
def run():
    """Run the real command; it must succeed unless `fails`, and never show a traceback."""

    def run(*arguments, stdin="", fails=False):
        result = subprocess.run(
            [sys.executable, "-m", "lexforge", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert bool(result.returncode) == fails, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory):
    """A store of the sample lexicon and text. Tests change `project`, a copy."""
    from lexforge.counting import add_corpus
    from lexforge.importers import import_lexicon

    store = tmp_path_factory.mktemp("sample") / "lexforge.db"
    import_lexicon([SAMPLE / "hr.dix"], language="hr", store=store)
    with Project(store) as project:
        add_corpus(project, [SAMPLE / "hr.txt"])
    return store


@pytest.fixture
def project(sample_store, tmp_path):
    """The sample project, as ./lexforge.db."""
    shutil.copytree(sample_store.parent, tmp_path, dirs_exist_ok=True)
    with Project(tmp_path / "lexforge.db") as project:
        yield project


@pytest.fixture(scope="session")
def queued_store(sample_store, tmp_path_factory):
    from lexforge.curation.rounds import run_round

    folder = tmp_path_factory.mktemp("queued")
    shutil.copytree(sample_store.parent, folder, dirs_exist_ok=True)
    with Project(folder / "lexforge.db") as project:
        run_round(project)
    return folder / "lexforge.db"


@pytest.fixture
def queued(queued_store, store_location, monkeypatch):
    """The sample project after its first round, on each database, named by $LEXFORGE_STORE."""
    from lexforge.store.copying import copy_store

    with Project(queued_store) as original:
        copy_store(original.store, store_location)
    monkeypatch.setenv("LEXFORGE_STORE", store_location)
    with Project(store_location) as project:
        yield project


@pytest.fixture
def item(queued):
    """Finds the queued item of a word."""
    from lexforge.store import queue

    def item(word):
        with queued.store.reading() as db:
            return queue.find(db, word)

    return item


def pytest_make_parametrize_id(val, argname):
    """Bytes make no test's name: gzip's hold the time, on which parallel workers then disagree."""
    return argname if isinstance(val, bytes) else None
