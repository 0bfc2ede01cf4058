import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from lexforge.errors import LexforgeError
from lexforge.lexicon import Entry, Lexeme, Paradigm, Row
from lexforge.project import Project
from lexforge.store import Store, lexemes, paradigms
from lexforge.store.database import MIGRATIONS, StoreError
from lexforge.store.lexemes import Origin, State
from lexforge.store.schema import all_tables

FEMININE = Paradigm("a", (Row("a", "a", "<nom>"), Row("e", "a", "<gen>")))
VODA = Lexeme(
    "voda", "n", (Entry("vod", "vod", "a"), Entry("v", "v", "a", (Row("ô", "o"),), True, False))
)


def test_migrations_match_the_tables_and_run_both_ways(store_location):
    with Project(store_location, create=True) as project, project.store.writing() as db:
        differences = compare_metadata(MigrationContext.configure(db), all_tables()[0].metadata)
        # SQLite does not report the direction of an index, so Alembic cannot compare one.
        assert [each for each in differences if "ix_items_order" not in str(each)] == []
        for table in all_tables():  # nor does it compare primary keys
            stored = sa.inspect(db).get_pk_constraint(table.name)["constrained_columns"]
            assert stored == table.primary_key.columns.keys()
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.downgrade(config, "base")
        assert sa.inspect(db).get_table_names() == ["alembic_version"]
        command.upgrade(config, "0001")
    with Project(store_location) as project, project.store.reading() as db:
        assert set(sa.inspect(db).get_table_names()) > {table.name for table in all_tables()}


def test_a_project_sees_what_another_one_writes(store_location):
    with Project(store_location, create=True) as reader, Project(store_location) as writer:
        assert "vode" not in reader.lexicon()
        with writer.store.writing() as db:
            paradigms.add(db, FEMININE)
            (stored,) = lexemes.add(db, [VODA], Origin.REVIEWED)
        assert reader.lexicon().lexemes == [VODA._replace(id=stored.id)]
        assert "vode" in reader.lexicon()
        assert "vode" in writer.lexicon()
        with writer.store.writing() as db:
            lexemes.set_state(db, [stored.id], State.RETIRED)
        assert "vode" not in reader.lexicon()


def test_a_failed_transaction_changes_nothing(store_location):
    with Project(store_location, create=True) as project:
        before = project.version()
        with pytest.raises(ZeroDivisionError), project.store.writing() as db:
            paradigms.add(db, FEMININE)
            raise ZeroDivisionError
        assert project.version() == before
        assert not project.lexicon().paradigms


def test_a_missing_store_is_not_created(tmp_path):
    with pytest.raises(StoreError, match="lexforge import"):
        Store(tmp_path / "none.db")
    assert not list(tmp_path.iterdir())


def test_other_files_are_refused_and_left_alone(tmp_path):
    text, database = tmp_path / "notes.txt", tmp_path / "other.db"
    text.write_text("not a database, but long enough to have a header" * 9)
    with closing(sqlite3.connect(database)) as db:
        db.execute("CREATE TABLE accounts (name)")
    for path, message in [(text, "not a database"), (database, "some other database")]:
        before = path.read_bytes()
        with pytest.raises(StoreError, match=message):
            Store(path, create=True)
        assert path.read_bytes() == before


def test_a_store_from_a_newer_release_is_refused(project):
    with project.store.writing() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    project.store.close()
    before = project.store.path.read_bytes()
    with pytest.raises(StoreError, match="Upgrade lexforge"):
        Store(project.store.path, create=True)
    assert project.store.path.read_bytes() == before


@pytest.mark.parametrize("secret", [":s3cret@", ":a@s3cret@"])
def test_no_message_shows_a_password(postgres_url, secret):
    place = postgres_url.rpartition("@")[2]
    url = f"postgresql://nobody{secret}{place}?password=s3cret"
    with pytest.raises(LexforgeError) as refusal:
        Store(url)
    assert "s3cret" not in str(refusal.value)
