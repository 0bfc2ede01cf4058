import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

from lexforge import retire, undo
from lexforge.counting import add_corpus
from lexforge.curation import rounds
from lexforge.curation.activity import read_log
from lexforge.curation.adding import AlreadyExistsError, add_lexeme
from lexforge.curation.bulk import best_of
from lexforge.curation.cards import next_card
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.edits import Edit, save_edit, with_rows_changed
from lexforge.curation.reach import reach_since
from lexforge.curation.repairs import Start, table_edit
from lexforge.curation.rounds import run_round
from lexforge.curation.verdicts import AlreadyDecidedError, Verdict, decide
from lexforge.lexicon.edits import RowChanges
from lexforge.project import Project
from lexforge.ranking import group_forms, last_ranker, load_ranker
from lexforge.store import lexemes, queue
from lexforge.store.decisions import Action, Stage
from lexforge.store.queue import Item
from lexforge.store.rounds import RoundRunningError

FOREIGN = Verdict(Action.REJECT, "foreign")


def add_text(project, text, name="more.txt"):
    Path(name).write_text(text, "utf-8")
    add_corpus(project, [name])


def open_forms(project):
    with project.store.reading() as db:
        return {form for item in queue.listed(db, queue.ItemState.OPEN) for form, _ in item.forms}


def test_decided_words_do_not_come_back_and_new_ones_arrive(queued, item):
    decide(queued, "ana", item("influencerica"), best_of(item("influencerica")))
    decide(queued, "ana", item("Varaždin"), FOREIGN)
    decide(queued, "ana", item("tečaj"), Verdict(Action.FLAG, "no paradigm fits"))
    decide(queued, "ana", item("lozinku"), Verdict(Action.SKIP))
    add_text(queued, "lozinku " * 20 + "u Varaždinu " * 9 + "je palačinka, palačinke i palačinku")

    report = run_round(queued)

    assert (report.number, report.flagged) == (2, 1)
    assert report.decided == {"accept": 1, "flag": 1, "reject": 1}
    assert report.new_items >= 1
    assert next_card(queued, "ana").item.word == "lozinku"
    assert not open_forms(queued) & {"influencericu", "Varaždin", "Varaždinu", "tečaj"}
    assert {"palačinka", "palačinke", "palačinku"} <= open_forms(queued)


def test_a_rejection_holds_in_any_case_but_a_name_leaves_the_noun_open(queued, item):
    name = Item("Palačinka", "name", 1, (("Palačinka", 1),))
    decide(queued, "ana", name, Verdict.accept(draft_lexeme(queued, "Palačinka", like="žena")))
    decide(queued, "ana", item("tečaj"), FOREIGN)
    add_text(queued, "je palačinka " * 9 + "i TEČAJ i Tečaj")

    run_round(queued)

    assert "palačinka" in open_forms(queued)
    assert not open_forms(queued) & {"TEČAJ", "Tečaj"}


def test_flagged_forms_that_the_new_table_lacks_come_again(queued):
    flagged = Item("dron", "new", 2, (("dron", 1), ("dronovima", 1)))
    decide(queued, "ana", flagged, Verdict(Action.FLAG))
    save_edit(
        queued,
        "ana",
        table_edit(queued, Start(draft_lexeme(queued, "dron", like="prozor"))),
        flagged,
    )
    add_text(queued, "s dronovima")

    run_round(queued)

    assert "dronovima" in open_forms(queued)


def test_a_round_with_nothing_new_does_no_work(queued, monkeypatch):
    monkeypatch.delattr(rounds, "unknown_words")
    report = run_round(queued)
    assert (report.number, report.changed, report.new_items) == (1, False, 0)


def undecided(project):
    with project.store.reading() as db:
        states = queue.ItemState.OPEN, queue.ItemState.KNOWN
        return {item.word: item for state in states for item in queue.listed(db, state)}


def test_a_round_after_a_few_decisions_renews_what_a_whole_one_would(queued, item, monkeypatch):
    """Only the probabilities of the other cards may differ: they are those of the last round."""
    add_text(queued, "dron dron drona dronom dronovima kuća kućama kucama " * 2)
    run_round(queued)
    before, asked = undecided(queued), []
    decide(queued, "ana", item("influencerica"), best_of(item("influencerica")))
    undo(queued, "ana", decide(queued, "ana", item("tečaj"), FOREIGN).batch)
    decide(queued, "ana", item("Varaždin"), FOREIGN)
    add_lexeme(queued, "dron", like="prozor")
    retire(queued, "kuća")

    def grouping(ranker, counts, *rest):
        asked.append(set(counts))
        return group_forms(ranker, counts, *rest)

    monkeypatch.setattr(rounds, "group_forms", grouping)
    monkeypatch.setattr(rounds, "_DECISIONS_PER_CARD", 1)
    report, renewed = run_round(queued), undecided(queued)
    whole_report, whole = run_round(queued, size=9999), undecided(queued)

    assert len(asked[0]) < len(asked[1]) / 3
    assert (report.coverage, report.waiting) == (whole_report.coverage, whole_report.waiting)
    assert renewed.keys() == whole.keys()
    assert {"kuća", "dronovima"} <= open_forms(queued)
    for word, each in renewed.items():
        assert each in (before.get(word), whole[word])
        assert each[:7] == whole[word][:7]
        assert each.probability == pytest.approx(whole[word].probability, abs=0.05)


def test_many_decisions_in_several_rounds_bring_a_whole_one(queued, item, monkeypatch):
    reaches = []
    refill = rounds._refill
    monkeypatch.setattr(
        rounds, "_refill", lambda *given: reaches.append(given[3]) or refill(*given)
    )
    monkeypatch.setattr(rounds, "_DECISIONS_PER_CARD", 1.5 / len(undecided(queued)))
    for word in ("tečaj", "Varaždin", "lozinku"):
        decide(queued, "ana", item(word), FOREIGN)
        run_round(queued)
    assert [reach is None for reach in reaches] == [False, True, False]


def test_a_decision_during_a_round_loses_no_form_of_its_new_card(queued, item, monkeypatch):
    add_text(queued, "je palačinka " * 9)
    run_round(queued)
    add_text(queued, "palačinke i palačinkom", "later.txt")
    with_examples = rounds.with_examples

    def meanwhile(*given):
        decide(queued, "ana", item("palačinka"), Verdict(Action.FLAG))
        return with_examples(*given)

    with monkeypatch.context() as patch:
        patch.setattr(rounds, "with_examples", meanwhile)
        run_round(queued)
    monkeypatch.setattr(rounds, "_DECISIONS_PER_CARD", 1)
    run_round(queued)

    assert {"palačinke", "palačinkom"} <= open_forms(queued)


def test_a_new_paradigm_may_come_while_the_reach_is_found(project):
    lexicon, revision = project.lexicon(), project.version().revision
    house = lexicon.lookup("kuća")[0]
    edit = with_rows_changed(project, Edit(house, house), RowChanges((lexicon.inflect(house)[-1],)))

    def overtaken():
        del project.lexicon
        save_edit(project, "ana", edit)
        return lexicon

    project.lexicon = overtaken
    reach_since(project, revision, 0)
    assert "kuća" in reach_since(project, revision, 0).forms


def test_a_decision_on_an_item_that_a_round_dropped_is_saved(queued, item):
    seen = item("tečaj")
    run_round(queued, size=1)
    assert item("tečaj") is None

    decide(queued, "ana", seen, best_of(seen))
    assert "tečaj" in queued.lexicon()


def test_rounds_do_not_overlap_and_a_killed_one_leaves_no_lock(queued):
    before = open_forms(queued)
    stalls_while_writing = (
        "from lexforge.curation import rounds; from lexforge.project import Project\n"
        "rounds.queue.drop_older = lambda *_: input('stalled\\n')\n"
        "rounds.run_round(Project(), size=5)"
    )
    command = [sys.executable, "-c", stalls_while_writing]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        assert running.stdout.readline() == b"stalled\n"
        with pytest.raises(RoundRunningError):
            run_round(queued)
        running.kill()
    with queued.store.writing():  # waits until the server has seen the process go
        pass

    assert open_forms(queued) == before
    assert run_round(queued, size=5).number == 2


def test_six_reviewers_and_a_round_lose_and_repeat_no_decision(queued, store_location):
    stems = [a + b + c for a in ("plo", "tra", "smu", "gre") for b in "blmnrtv" for c in "aeiou"]
    add_text(queued, " ".join(f"{stem}nica {stem}nicu" for stem in stems))
    run_round(queued)
    add_text(queued, " ".join(f"{stem}nicom " * 3 for stem in stems[::2]), "regrouping.txt")
    start = Barrier(7)

    def review(name):
        saved = []
        with Project(store_location) as own:
            start.wait()
            while card := next_card(own, name):
                accepts = card.candidates and len(saved) % 3
                verdict = best_of(card.item) if accepts else FOREIGN
                try:
                    saved.append(decide(own, name, card.item, verdict))
                except AlreadyExistsError:  # the round regrouped it, and another has accepted it
                    continue
                with pytest.raises(AlreadyDecidedError):
                    decide(own, name, card.item, verdict)
        return saved

    with ThreadPoolExecutor(6) as pool:
        reviewing = [pool.submit(review, f"reviewer {number}") for number in range(6)]
        start.wait()
        run_round(queued)
        saved = [decision for each in reviewing for decision in each.result()]

    log = read_log(queued)
    assert len(log) > 100
    assert log == sorted(saved, key=lambda decision: decision.id)
    assert len({decision.word for decision in log}) == len(log)
    assert {decision.stage for decision in log} == {Stage.FIRST}
    assert len({decision.reviewer for decision in log}) > 1
    with queued.store.reading() as db:
        accepted = sum(decision.action is Action.ACCEPT for decision in log)
        assert lexemes.count_by_origin(db)["reviewed"] == accepted


def test_the_command_reports_as_text_and_json(project, run):
    assert "Round 1" in run("round", "--report", "round.json").stdout
    first = json.loads(Path("round.json").read_text())
    again = json.loads(run("round", "--json").stdout)

    assert first["new_items"] == sum(first["waiting"].values()) > 0
    assert (again["changed"], again["coverage"]) == (False, first["coverage"])
    assert "store itself" in run("round", "--report", "lexforge.db", fails=True).stderr


def test_a_round_counts_a_new_lexeme_without_a_refit(project):
    size = load_ranker(project).model.lexeme_count
    add_lexeme(project, "romobil", like="grad")
    run_round(project)
    ranker = last_ranker(project)
    assert (len(ranker.inventory.lemmas), ranker.model.lexeme_count) == (size + 1, size)
