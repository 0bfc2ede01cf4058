from datetime import timedelta

import pytest

from lexforge.curation.activity import log_as_csv, measure_activity, overview, read_log
from lexforge.curation.adding import add_lexeme
from lexforge.curation.bulk import best_of
from lexforge.curation.cards import next_card, put_down
from lexforge.curation.edits import Edit, save_edit
from lexforge.curation.opinions import compare_opinions, set_twice_share, settle
from lexforge.curation.undoing import undo
from lexforge.curation.verdicts import AlreadyDecidedError, UnseenNamesakeError, Verdict, decide
from lexforge.errors import LexforgeError
from lexforge.store import decisions, schema
from lexforge.store.decisions import Action, Stage

TYPO, FOREIGN = Verdict(Action.REJECT, "typo"), Verdict(Action.REJECT, "foreign")


def review_twice(project, first, second):
    item = next_card(project, "ana").item
    decide(project, "ana", item, first or best_of(item))
    card = next_card(project, "boris")
    assert (card.item.word, card.is_second) == (item.word, True)
    decide(project, "boris", card.item, second or best_of(item))
    return card


def test_a_second_reviewer_sees_no_trace_of_the_first(queued):
    set_twice_share(queued, 1)
    card = review_twice(queued, None, None)

    assert (card.options[0].gain, card.options[0].ambiguous) == (8, {})
    assert len(queued.lexicon().lookup("influencerica")) == 1
    assert not next_card(queued, "vera").is_second


def test_skipping_a_second_look_leaves_it_to_another(queued):
    set_twice_share(queued, 1)
    review_twice(queued, TYPO, Verdict(Action.SKIP))

    assert compare_opinions(queued).pairs == 0
    assert not next_card(queued, "boris").is_second
    assert next_card(queued, "vera").is_second


def test_nothing_is_reviewed_twice_by_default(queued):
    decide(queued, "ana", next_card(queued, "ana").item, TYPO)
    assert not next_card(queued, "boris").is_second


def test_alpha_is_that_of_the_two_opinions(queued):
    set_twice_share(queued, 1)
    for pair in [(TYPO, TYPO), (TYPO, TYPO), (FOREIGN, FOREIGN), (TYPO, FOREIGN)]:
        review_twice(queued, *pair)

    compared = compare_opinions(queued)

    assert (compared.pairs, compared.agreed, len(compared.unsettled)) == (4, 3, 1)
    assert compared.alpha.alpha == pytest.approx(1 - 7 * 2 / (2 * 5 * 3))


@pytest.mark.parametrize("opinions", [(None, TYPO), (TYPO, None)])
@pytest.mark.parametrize("side", ["first", "second"])
def test_settling_puts_the_upheld_decision_in_force(queued, opinions, side):
    set_twice_share(queued, 1)
    review_twice(queued, *opinions)
    (dispute,) = compare_opinions(queued).unsettled
    upheld = getattr(dispute, side)

    final = settle(queued, "vera", upheld)

    assert ("influencerica" in queued.lexicon()) == (upheld.action is Action.ACCEPT)
    assert compare_opinions(queued)[:2] == (1, 0)
    assert not compare_opinions(queued).unsettled
    with pytest.raises(AlreadyDecidedError):
        settle(queued, "vera", upheld)
    for opinion in (dispute.first, dispute.second):
        with pytest.raises(LexforgeError, match="later decisions build on it"):
            undo(queued, "ana", opinion.batch)
    assert measure_activity(queued).ranks.total() == (upheld.action is Action.ACCEPT)
    with queued.store.reading() as db:
        assert decisions.count_by_action(db, decisions.IN_FORCE) == {upheld.action: 1}

    undo(queued, "vera", final.batch)
    assert ("influencerica" in queued.lexicon()) == (dispute.first.action is Action.ACCEPT)


def test_a_second_opinion_never_becomes_the_first(queued):
    set_twice_share(queued, 1)
    item = review_twice(queued, None, TYPO).item
    undo(queued, "ana", read_log(queued)[0].batch)
    put_down(queued, "ana")

    assert item.word not in queued.lexicon() and not compare_opinions(queued).pairs
    assert next_card(queued, "boris").item.word != item.word
    assert next_card(queued, "vera").item.word == item.word
    assert decide(queued, "vera", item, best_of(item)).stage is Stage.FIRST
    (dispute,) = compare_opinions(queued).unsettled
    assert (dispute.first.reviewer, dispute.second.reviewer) == ("vera", "boris")


def test_cards_that_wait_for_a_second_opinion_are_counted(queued):
    set_twice_share(queued, 1)
    decide(queued, "ana", next_card(queued, "ana").item, TYPO)
    assert overview(queued).second_opinions == 1


@pytest.mark.parametrize("side", ["first", "second"])
def test_either_side_can_be_upheld_after_the_lexeme_was_retired(queued, side):
    set_twice_share(queued, 1)
    review_twice(queued, None, TYPO)
    save_edit(queued, "vera", Edit(queued.lexicon().lookup("influencerica")[0], None))

    settle(queued, "vera", getattr(compare_opinions(queued).unsettled[0], side))
    assert len(queued.lexicon().lookup("influencerica")) == (side == "first")


def test_an_acceptance_can_be_upheld_after_its_lexeme_was_added(queued):
    set_twice_share(queued, 1)
    review_twice(queued, TYPO, None)
    add_lexeme(queued, "influencerica", like="ulica")

    settle(queued, "vera", compare_opinions(queued).unsettled[0].second, beside=[])
    assert len(queued.lexicon().lookup("influencerica")) == 1
    assert not compare_opinions(queued).unsettled


def test_upholding_doubles_no_lemma_unseen(queued):
    set_twice_share(queued, 1)
    review_twice(queued, TYPO, None)
    namesake = add_lexeme(queued, "influencerica", like="žena")
    (dispute,) = compare_opinions(queued).unsettled

    with pytest.raises(UnseenNamesakeError):
        settle(queued, "vera", dispute.second, beside=[])
    settle(queued, "vera", dispute.second, beside=[namesake])
    assert len(queued.lexicon().lookup("influencerica")) == 2


@pytest.mark.parametrize(("days", "period"), [(1, "hour"), (21, "day"), (200, "week")])
def test_a_longer_history_has_longer_periods(queued, item, monkeypatch, days, period):
    decide(queued, "ana", item("tečaj"), TYPO)
    later = schema.now() + timedelta(days)
    monkeypatch.setattr(schema, "now", lambda: later)
    decide(queued, "ana", item("lozinku"), TYPO)

    activity = measure_activity(queued)
    assert (activity.period, len(activity.by_period)) == (period, 2)


def test_activity_counts_standing_decisions_and_ranks(queued, item):
    decide(queued, "ana", item("tečaj"), best_of(item("tečaj")))
    decide(queued, "ana", item("lozinku"), Verdict(Action.SKIP))
    undo(queued, "ana", decide(queued, "ana", item("Varaždin"), TYPO).batch)

    activity = measure_activity(queued)
    assert (activity.by_period.total(), activity.ranks) == (1, {1: 1})


def test_the_log_holds_no_formula_for_a_spreadsheet(queued, item):
    decide(queued, "@ana", item("tečaj")._replace(word="-ica"), Verdict(Action.REJECT, "=1+1"))
    line = log_as_csv(read_log(queued)).decode("utf-8-sig").splitlines()[1]
    assert line.endswith('''"'@ana","reject","card","first","'-ica","'=1+1"''')
