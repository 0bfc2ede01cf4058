import itertools
import json
import random

import pytest

from lexforge.curation.acceptance import (
    accept_automatically,
    check_precision,
    prospect_of,
    proved_for_ticking,
)
from lexforge.curation.activity import read_log
from lexforge.curation.bulk import best_of, waiting_items
from lexforge.curation.cards import Pool, next_card
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.sampling import Trial, assess
from lexforge.curation.undoing import undo
from lexforge.curation.verdicts import Verdict, decide, decide_many
from lexforge.errors import LexforgeError
from lexforge.ranking import Candidate, Prediction
from lexforge.store import lexemes, queue, settings
from lexforge.store.decisions import Action, Manner
from lexforge.store.queue import Item

PRECISION = 0.6
TYPO = Verdict(Action.REJECT, "typo")


@pytest.fixture
def sure_words(queued):
    """The queue is replaced by 49 invented nouns of which the ranker is sure."""
    items = []
    for tokens, letters in enumerate(itertools.product("bdfgklm", repeat=2), 1):
        word = "z{}a{}on".format(*letters)
        best = Candidate(draft_lexeme(queued, word, like="prozor"), 0.99)
        items.append(ranked(word, best, tokens))
    with queued.store.writing() as db:
        queue.refill(db, items, 2)
        queue.drop_older(db, 2)
    return {item.word for item in items}


def ranked(word, best, tokens=1):
    prediction = Prediction(word, (best,), 0).to_json()
    return Item(word, "new", tokens, ((word, tokens),), probability=0.99, prediction=prediction)


def review(project, cards, verdict=None):
    words = []
    for _ in range(cards):
        item = next_card(project, "ana").item
        words.append(decide(project, "ana", item, verdict or best_of(item)).word)
    return words


def review_the_sample(project, verdict=None):
    needed = prospect_of(project, PRECISION).needed
    assert accept_automatically(project, "cron", PRECISION).decided == 0
    assert sorted(review(project, len(needed), verdict)) == sorted(needed)
    return needed


def test_a_reviewed_sample_vouches_for_one_batch(queued, sure_words):
    assert proved_for_ticking(queued, PRECISION, Pool.COMMON) is None
    sample = review_the_sample(queued)
    assert proved_for_ticking(queued, PRECISION, Pool.COMMON).checked == len(sample)
    assert proved_for_ticking(queued, 0.99, Pool.COMMON) is None
    assert proved_for_ticking(queued, PRECISION, Pool.NAMES) is None

    batch = accept_automatically(queued, "cron", PRECISION)

    logged = read_log(queued, batch=batch.number)
    assert {each.word for each in logged} == sure_words - set(sample)
    assert {each.manner for each in logged} == {Manner.AUTOMATIC}
    with queued.store.reading() as db:
        assert lexemes.count_by_origin(db)["automatic"] == batch.decided

    undo(queued, "ana", batch.number)
    assert accept_automatically(queued, "cron", PRECISION).decided == 0


@pytest.mark.parametrize("verdict", [TYPO, Verdict(Action.SKIP)])
def test_a_sure_ranker_counts_for_nothing_against_reviewers(queued, sure_words, verdict):
    review_the_sample(queued, verdict)
    assert accept_automatically(queued, "cron", PRECISION).decided == 0
    assert proved_for_ticking(queued, PRECISION, Pool.COMMON) is None
    assert "took the first candidate on only 0 of" in prospect_of(queued, PRECISION).text()


def test_a_precision_out_of_reach_names_one_within_it(queued, sure_words):
    text = prospect_of(queued, 0.99).text()
    assert "Too few of the 49 likely common words" in text
    assert prospect_of(queued, float(text.rpartition("Try ")[2].rstrip("."))).needed


def test_the_commonest_cards_are_no_sample(queued, sure_words):
    review(queued, 12)
    assert prospect_of(queued, PRECISION).assessment.checked == 0
    assert accept_automatically(queued, "cron", PRECISION).decided == 0


def test_rows_ticked_in_bulk_are_no_sample(queued, sure_words):
    sample = prospect_of(queued, PRECISION).needed
    accept_automatically(queued, "cron", PRECISION)
    ticked = [each for each in waiting_items(queued, ["new"]) if each.word in sample]
    decide_many(queued, "ana", [(each, best_of(each)) for each in ticked])

    assert accept_automatically(queued, "cron", PRECISION).decided == 0
    assert prospect_of(queued, PRECISION).assessment.checked == 0
    review_the_sample(queued)
    assert accept_automatically(queued, "cron", PRECISION).decided


def test_words_and_candidates_that_came_after_the_sample_are_not_vouched_for(queued, sure_words):
    review_the_sample(queued)
    changed = waiting_items(queued, ["new"])[0].word
    later = [
        ranked(word, Candidate(draft_lexeme(queued, word, like="most"), 0.99))
        for word in (changed, "dron")
    ]
    with queued.store.writing() as db:
        queue.refill(db, later, 2)

    assert accept_automatically(queued, "cron", PRECISION).decided
    assert {each.word for each in waiting_items(queued, ["new"])} == {changed, "dron"}


@pytest.mark.parametrize(("truth", "fewest", "most"), [(0.89, 0, 2), (0.98, 38, 40)])
def test_a_sample_seldom_vouches_for_words_just_below_the_precision(truth, fewest, most):
    """The ranker calls every word 95% sure or more, and `truth` of them are right."""
    batches = 0
    for seed in range(40):
        chance = random.Random(seed)
        right = {str(place): place for place in chance.sample(range(600), 600)}
        trials = [Trial(word, chance.uniform(0.95, 1), None) for word in right]
        while (found := assess(trials, 0.9)) and found.needed:
            asked = set(found.needed)
            trials = [
                each._replace(is_right=right[each.word] < 600 * truth)
                if each.word in asked
                else each
                for each in trials
            ]
        batches += found is not None
    assert fewest <= batches <= most


def test_rankings_from_before_an_import_are_not_accepted_unseen(queued):
    with queued.store.writing() as db:
        settings.next_revision(db, importing=True)
    with pytest.raises(LexforgeError, match="Run: lexforge round"):
        accept_automatically(queued, "cron", PRECISION)


@pytest.mark.parametrize("precision", [98, 1, 0, float("nan")])
def test_a_precision_must_be_a_share(precision):
    with pytest.raises(LexforgeError, match="not a usable precision"):
        check_precision(precision)


def test_a_round_reports_although_the_precision_is_out_of_reach(project, run):
    report = json.loads(run("round", "--accept", 0.98, "--json").stdout)
    assert report["automatic"] == {"accepted": 0, "batch": None, "needed": 0}
    assert "228 cards" in prospect_of(project, 0.98).text()


@pytest.mark.parametrize("store_location", ["sqlite"], indirect=True)
def test_the_command_asks_for_a_sample_previews_and_accepts(queued, sure_words, run):
    needed = len(prospect_of(queued, PRECISION).needed)
    assert f"About {needed} more are needed" in run("accept", "--precision", PRECISION).stdout
    review(queued, needed)

    preview = run("accept", "--precision", PRECISION, "--dry-run", "--format", "jsonl")
    assert len(preview.stdout.splitlines()) == (left := len(sure_words) - needed)
    assert f"on {needed} of {needed} random cards" in preview.stderr
    assert f"automatically: {left}. To take" in run("accept", "--precision", PRECISION).stdout
