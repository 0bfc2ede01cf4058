"""A PostgreSQL server that goes away and comes back, as its clients see it."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa
import streamlit as st
from streamlit.testing.v1 import AppTest

from lexforge.curation import rounds
from lexforge.curation.activity import read_log
from lexforge.review import actions
from lexforge.store.database import StoreError

APP = Path(__file__).parents[2] / "app.py"


@pytest.fixture
def store_location(postgres_url):
    return postgres_url


@contextmanager
def outage(store):
    """End the store's sessions, and refuse new ones. Other databases are not concerned."""
    url = sa.make_url(os.environ["LEXFORGE_TEST_POSTGRES"]).set(drivername=store.url.drivername)
    server = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    name = store.url.database
    with server.connect() as db:
        db.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        db.exec_driver_sql(
            f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"
        )
        try:
            yield
        finally:
            db.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def test_a_reviewer_is_told_and_goes_on_with_the_same_card(queued, monkeypatch, request):
    monkeypatch.setattr(actions, "QUIET_SECONDS", 0)
    request.addfinalizer(st.cache_resource.clear)
    app = AppTest.from_file(APP, default_timeout=120).run()

    def press(label):
        next(each for each in app.button if each.label == label).click().run()
        assert not app.exception
        return " ".join(each.proto.body for each in app.main.get("html"))

    with outage(queued.store):
        assert "may not have been saved" in press("Accept")
    assert "may not have been saved" not in press("Try again")
    press("Accept")
    assert [(each.action, each.word) for each in read_log(queued)] == [("accept", "influencerica")]


def test_a_round_outlives_a_restart_and_an_outage_only_delays_it(queued, monkeypatch):
    with outage(queued.store), pytest.raises(StoreError, match="Check the URL and the server"):
        rounds.run_round(queued, size=5)

    def restarting(project, items):
        with outage(project.store):
            return iter(items)

    monkeypatch.setattr(rounds, "with_examples", restarting)
    assert rounds.run_round(queued, size=5).number == 2
