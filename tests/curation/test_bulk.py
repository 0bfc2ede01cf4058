import json

import pytest

from lexforge.curation import bulk
from lexforge.curation.activity import read_log
from lexforge.curation.adding import draft_lexeme
from lexforge.curation.bulk import accept_automatically, best_of, confident_items, waiting_items
from lexforge.curation.cards import next_card
from lexforge.curation.repairs import retire
from lexforge.curation.undoing import undo
from lexforge.curation.verdicts import Verdict, candidates_of, decide, decide_many
from lexforge.discovery import NOISE
from lexforge.errors import LexforgeError
from lexforge.lexicon import Entry, Lexeme
from lexforge.ranking import Candidate, Prediction, load_ranker, threshold_for
from lexforge.store import lexemes, queue, settings
from lexforge.store.decisions import Action, Manner
from lexforge.store.queue import Item

PRECISION = 0.8


def origins(project):
    with project.store.reading() as db:
        return lexemes.count_by_origin(db)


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
    retire(queued, "boris", queued.lexicon().lookup("influencerica")[0])

    assert undo(queued, "ana", batch.number) == (1, 1)
    assert item("tečaj") in waiting_items(queued, ["new"])


def test_automatic_acceptance_is_marked_takes_no_noise_and_is_undone_as_one(queued):
    before, noise = origins(queued), waiting_items(queued, NOISE)
    confident = confident_items(queued, PRECISION)
    least = threshold_for(load_ranker(queued), PRECISION).probability
    assert min(candidates_of(each)[0].exact_probability for each in confident.items) >= least

    batch = accept_automatically(queued, "cron", PRECISION)

    assert origins(queued) == before | {"automatic": batch.decided}
    assert {each.manner for each in read_log(queued)} == {Manner.AUTOMATIC}
    assert noise and not {each.word for each in noise} & {each.word for each in read_log(queued)}

    assert undo(queued, "ana", batch.number) == (batch.decided, 0)
    assert origins(queued) == before
    taken_back = {each.word for each in read_log(queued)}
    assert not taken_back & {each.word for each in confident_items(queued, PRECISION).items}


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

    taken = confident_items(queued, PRECISION).items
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

    assert other_form not in confident_items(queued, PRECISION).items
    assert (other_form in bulk.likely_items(queued, ["new"], 1)) == (action is Action.SKIP)


def test_rankings_from_before_an_import_are_not_accepted_unseen(queued):
    with queued.store.writing() as db:
        settings.next_revision(db, importing=True)
    with pytest.raises(LexforgeError, match="Run: lexforge round"):
        accept_automatically(queued, "cron", PRECISION)


def test_a_round_reports_although_the_precision_is_out_of_reach(project, run):
    result = run("round", "--accept", 0.9999, fails=True)
    assert "Round 1" in result.stdout and "nothing was accepted" in result.stderr


@pytest.mark.parametrize("precision", [98, 1, 0, float("nan")])
def test_a_precision_must_be_a_share(precision):
    with pytest.raises(LexforgeError, match="not a usable precision"):
        bulk.check_precision(precision)


def test_the_commands_preview_accept_list_and_undo(project, run):
    report = json.loads(run("round", "--accept", PRECISION, "--json").stdout)["automatic"]
    listing = run("decisions", "--batch", report["batch"], "--format", "jsonl").stdout
    assert len(listing.splitlines()) == report["accepted"] == origins(project)["automatic"]

    assert run("undo", report["batch"]).stdout == f"Undone: {report['accepted']}\n"
    assert "held-out" in run("accept", "--precision", 0.6, "--dry-run").stderr
    assert "automatic" not in origins(project)
