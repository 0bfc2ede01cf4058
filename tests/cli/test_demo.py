import json
from pathlib import Path

import pytest

from lexforge import Project, audit
from lexforge.curation.bulk import waiting_items
from lexforge.curation.cards import CARD_KINDS
from lexforge.curation.verdicts import candidates_of
from lexforge.demo import run_demo
from lexforge.lexicon.tables import table_of

# The words that the demo's lexicon lacks: lemma, kind, and a form that tells its inflection.
LABELS = Path(__file__).with_name("demo-model-labelled.tsv")
ANSWERS = [line.split("\t") for line in LABELS.read_text("utf-8").splitlines()]


def is_right(lexeme, lexicon):
    return any(
        (lexeme.lemma, cell.form) == (lemma, form) and cell.tag.startswith(kind)
        for lemma, kind, form in ANSWERS
        for cell in table_of(lexeme, lexicon)
    )


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    store = tmp_path_factory.mktemp("demo") / "demo.db"
    list(run_demo(str(store)))
    with Project(store) as project:
        yield project


def test_four_cards_in_five_lead_with_the_right_answer(demo):
    cards = waiting_items(demo, CARD_KINDS)
    firsts = [candidates_of(card)[0].lexeme for card in cards]
    wrong = [each for each in firsts if not is_right(each, demo.lexicon())]
    assert len(cards) > 25 and len(wrong) <= len(cards) / 5, wrong
    assert sum(card.kind == "name" for card in cards) >= 5


def test_what_the_demo_accepts_is_right(demo):
    lexicon = demo.lexicon()
    accepted = [lexeme for lemma, *_ in ANSWERS for lexeme in lexicon.lookup(lemma)]
    assert [is_right(each, lexicon) for each in accepted] == [True] * 5


def test_the_demo_repairs_one_entry_and_leaves_another_to_the_user(demo):
    assert "krovovima" in demo.lexicon() and "krovima" not in demo.lexicon()
    assert [each.lexeme.lemma for each in audit(demo)] == ["sat"]


def test_the_demo_raises_coverage_and_can_run_again(run):
    first, second = run("demo").stdout, run("demo").stdout
    assert second.startswith(first.partition("\nNext")[0])
    for output in (first, second):
        assert output.count("<e lm=") >= 5 and "lexforge review" in output
        assert "Coverage after: 8" in output
    assert json.loads(run("status", "--format", "jsonl").stdout)["automatic"] == 5


def test_the_demo_leaves_a_real_store_alone(run, project):
    before = project.version()
    assert "--store lexforge-demo.db review" in run("demo").stdout
    assert "a lexicon of yours" in run("--store", "lexforge.db", "demo", fails=True).stderr
    assert project.version() == before
