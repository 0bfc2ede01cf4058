import pytest

from lexforge.curation import bulk
from lexforge.curation.acceptance import prospect_of
from lexforge.curation.activity import read_log
from lexforge.curation.bulk import best_of, waiting_items
from lexforge.curation.cards import next_card
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.edits import Edit, save_edit
from lexforge.curation.undoing import undo
from lexforge.curation.verdicts import Verdict, decide, decide_many
from lexforge.lexicon import Entry, Lexeme
from lexforge.ranking import Candidate, Prediction
from lexforge.store import lexemes, queue
from lexforge.store.decisions import Action
from lexforge.store.queue import Item


def sure_item(project, word, lemma, like, tags_probability=1.0):
    best = Candidate(draft_lexeme(project, lemma, like=like), 1, tags_probability=tags_probability)
    prediction = Prediction(word, (best,), 0).to_json()
    item = Item(word, "new", 99, ((word, 99),), probability=1, prediction=prediction)
    with project.store.writing() as db:
        queue.refill(db, [item], 1)
    return item


def test_a_batch_passes_over_what_is_decided_or_on_another_screen(queued, item):
    held = next_card(queued, "boris").item
    decide(queued, "vera", item("Varaždin"), Verdict(Action.REJECT, "foreign"))
    ticked = [held, item("Varaždin"), item("tečaj"), item("tečaj"), item("lozinku")]

    batch = decide_many(queued, "ana", [(each, best_of(each)) for each in ticked])

    assert (batch.decided, batch.passed_over) == (2, 3)
    assert [each.word for each in read_log(queued, batch=batch.number)] == ["tečaj", "lozinku"]


def test_undoing_a_batch_keeps_what_later_work_builds_on(queued, item):
    ticked = [item("tečaj"), item("influencerica")]
    batch = decide_many(queued, "ana", [(each, best_of(each)) for each in ticked])
    save_edit(queued, "boris", Edit(queued.lexicon().lookup("influencerica")[0], None))

    assert undo(queued, "ana", batch.number) == (1, ["influencerica"])
    assert item("tečaj") in waiting_items(queued, ["new"])


def test_pages_of_the_queue_lose_no_item_among_equally_common_ones(queued, monkeypatch):
    whole = waiting_items(queued, ["new", "name"])
    monkeypatch.setattr(bulk, "_PAGE", 3)
    assert waiting_items(queued, ["new", "name"]) == whole
    assert len({each.tokens for each in whole}) < len(whole) / 3


def test_a_lemma_that_the_lexicon_has_is_left_to_the_cards(queued, item):
    assert item("influencerica") in bulk.likely_items(queued, ["new"], 0.5)
    with queued.store.writing() as db:
        broken = Lexeme(
            "influencerica", "n", (Entry("influencerica", "influencerica", "žen/a__n"),)
        )
        lexemes.add(db, [broken], lexemes.Origin.IMPORTED)

    assert item("influencerica") in waiting_items(queued, ["new"])
    assert item("influencerica") not in bulk.likely_items(queued, ["new"], 0.5)


def test_sure_forms_with_doubtful_tags_are_left_to_the_cards(queued):
    sure = sure_item(queued, "dron", "dron", "prozor")
    doubtful = sure_item(queued, "klon", "klon", "prozor", tags_probability=0.05)

    taken = list(bulk.likely_items(queued, ["new"], 0.8))
    assert sure in taken and doubtful not in taken


def test_two_items_of_one_lemma_add_it_once(queued):
    pair = [
        sure_item(queued, "dron", "dron", "prozor"),
        sure_item(queued, "dronovi", "dron", "most"),
    ]
    assert list(bulk.likely_items(queued, ["new"], 1)) == pair[:1]

    assert decide_many(queued, "ana", [(each, best_of(each)) for each in pair]).decided == 1
    assert len(queued.lexicon().lookup("dron")) == 1


@pytest.mark.parametrize("action", [Action.REJECT, Action.FLAG, Action.SKIP])
def test_a_refused_word_does_not_get_in_by_another_of_its_forms(queued, action):
    decide(queued, "ana", Item("Dron", "new", 1, (("Dron", 1),)), Verdict(action))
    other_form = sure_item(queued, "dronom", "dron", "prozor")

    drawn = [each.word for each in prospect_of(queued, 0.8).drawn]
    assert drawn and other_form.word not in drawn
    assert (other_form in bulk.likely_items(queued, ["new"], 1)) == (action is Action.SKIP)
