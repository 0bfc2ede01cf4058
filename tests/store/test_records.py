import json

import pytest
from alembic import command
from alembic.config import Config

import lexforge
from lexforge.curation.browsing import history_of
from lexforge.errors import LexforgeError
from lexforge.lexicon import Entry, Lexeme, Row
from lexforge.ranking.records import Candidate, Prediction
from lexforge.store import records
from lexforge.store.database import MIGRATIONS
from lexforge.store.records import Choice, dumps

MILK = Lexeme("mlijeko", "n", (Entry("ml", "ml", "o__n", ("yat", Row("k", "k")), True, False),))


def test_a_choice_is_stored_with_names_and_a_format():
    choice = Choice(MILK, removed=(Row("mlijeka", "mlijeko", "<gen>"),))
    stored = json.loads(dumps(choice))
    assert stored["format"] == 1
    assert stored["removed"] == [{"form": "mlijeka", "lemma": "mlijeko", "tag": "<gen>"}]
    assert records.loads(Choice, dumps(choice)) == choice
    assert records.loads(Choice, dumps(Choice())) == Choice()


def test_unknown_fields_are_passed_over_and_a_newer_format_is_refused():
    prediction = Prediction("mlijeku", (Candidate(MILK, 0.5, attested=(("mlijeku", 3),)),), 0.1)
    stored = json.loads(prediction.to_json())
    stored["candidates"][0]["colour"] = stored["colour"] = "white"
    assert Prediction.from_json(json.dumps(stored)) == prediction
    with pytest.raises(LexforgeError, match="newer lexforge"):
        Prediction.from_json(json.dumps(stored | {"format": 2}))


def test_an_edit_of_an_older_store_gets_its_history_and_frequencies_back(store_location, tmp_path):
    rows = "form\tlemma\tmsd\tfrequency\nžena\tžena\tNcfsn\t7\nženy\tžena\tNcfsg\t5\n"
    (tmp_path / "words.tsv").write_text(rows)
    lexforge.import_lexicon(["words.tsv"], language="hr", store=store_location)
    with lexforge.Project(store_location) as project:
        for forms in (("ženy", "ženi"), ("ženi", "žene")):
            lexforge.change(project, "žena", replace=forms)
        with project.store.writing() as db:
            db.exec_driver_sql("DELETE FROM details WHERE lexeme_id > 1")
            config = Config(attributes={"connection": db})
            config.set_main_option("script_location", str(MIGRATIONS))
            command.downgrade(config, "0006")
    with lexforge.Project(store_location) as project:
        _, details, decisions = history_of(project, project.lexicon().lookup("žena")[0])
    assert details.of_row("žena", "Ncfsn") == {"frequency": 7} and len(decisions) == 2
