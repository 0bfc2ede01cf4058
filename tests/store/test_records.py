import json

import pytest

from lexforge.errors import LexforgeError
from lexforge.lexicon import Entry, Lexeme, Row
from lexforge.ranking.records import Candidate, Prediction
from lexforge.store.records import Choice, dumps

MILK = Lexeme("mlijeko", "n", (Entry("ml", "ml", "o__n", ("yat", Row("k", "k")), True, False),))


def test_a_choice_is_stored_with_names_and_a_format():
    choice = Choice(MILK, removed=(Row("mlijeka", "mlijeko", "<gen>"),))
    stored = json.loads(dumps(choice))
    assert stored["format"] == 1
    assert stored["removed"] == [{"form": "mlijeka", "lemma": "mlijeko", "tag": "<gen>"}]
    assert Choice.from_json(dumps(choice)) == choice
    assert Choice.from_json(dumps(Choice())) == Choice()


def test_unknown_fields_are_passed_over_and_a_newer_format_is_refused():
    prediction = Prediction("mlijeku", (Candidate(MILK, 0.5, attested=(("mlijeku", 3),)),), 0.1)
    stored = json.loads(prediction.to_json())
    stored["candidates"][0]["colour"] = stored["colour"] = "white"
    assert Prediction.from_json(json.dumps(stored)) == prediction
    with pytest.raises(LexforgeError, match="newer lexforge"):
        Prediction.from_json(json.dumps(stored | {"format": 2}))
