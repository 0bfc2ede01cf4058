"""Cards go out in a sheet, and verdicts come back."""

import json
from pathlib import Path

import openpyxl
import pytest

from lexforge import LexforgeError, decide_sheet, queued_items, run_round, undo, write_sheet
from lexforge.curation.verdicts import Verdict, candidates_of, decide
from lexforge.ranking.records import Prediction
from lexforge.store import queue
from lexforge.store.decisions import Action
from lexforge.store.queue import ExampleLine


def filled_in(name, verdicts, columns=slice(None)):
    """Save the sheet again as a person would: with a title, in another order, and shorter."""
    header, *rows = openpyxl.load_workbook("cards.xlsx").active.values
    book = openpyxl.Workbook()
    book.active.append(["Checked in May"])
    book.active.append([each.upper() for each in header[columns]])
    for form, _, *rest in reversed(rows[:20]):
        book.active.append([form, verdicts.get(form), *rest][columns])
    book.save(name)
    return name


def test_from_the_queue_through_a_spreadsheet_to_a_diff(queued, run):
    first = json.loads(run("queue", "--top", 1, "--format", "jsonl").stdout)
    predicted = json.loads(run("predict", first["form"], "--format", "jsonl").stdout)
    assert (first["form"], first["kind"]) == ("influencerica", "new")
    assert first["candidates"][0]["table"] == predicted["candidates"][0]["table"]

    run("queue", "-o", "cards.xlsx")
    verdicts = {"influencerica": 1, "lajka": " Typo", "podcasta": "podcast like prozor", "gugla": 7}
    report = run("decide", filled_in("back.xlsx", verdicts), "--reviewer", "ana").stdout
    assert "accept 2, reject 1" in report and "gugla: '7' is no verdict" in report
    added = [x for x in run("export", "diff", "-o", "-").stdout.splitlines() if x.startswith("+ ")]
    assert len(added) == 2
    assert 'lm="podcast"' in "".join(added) and 'lm="influencerica"' in "".join(added)
    log = list(map(json.loads, run("decisions", "--format", "jsonl").stdout.splitlines()))
    assert [(row["reviewer"], row["batch"]) for row in log] == [("ana", 1)] * 3
    assert undo(queued, "ana", 1).count == 3


def test_a_number_means_the_candidate_that_the_sheet_showed(queued, item):
    write_sheet(queued, queued_items(queued), "cards.xlsx")
    card = item("influencerica")
    shown = candidates_of(card)
    decide(queued, "ivo", item("lajka"), Verdict(Action.REJECT, "junk"))
    run_round(queued)
    with queued.store.writing() as db:
        reranked = Prediction(card.word, (shown[1], shown[0]), 0).to_json()
        queue.refill(db, [card._replace(prediction=reranked)], 2)

    cut = decide_sheet(queued, filled_in("a.xlsx", {card.word: 1}, slice(2)), "ana")
    gone = decide_sheet(queued, filled_in("a.xlsx", {card.word: 3, "lajka": 1}), "ana")
    assert (cut.batch, gone.batch, len(cut.stale), len(gone.stale)) == (0, 0, 1, 2)
    (decision,) = decide_sheet(queued, filled_in("a.xlsx", {card.word: 1}), "ana").decided
    assert decision.choice.lexeme == shown[0].lexeme
    assert "ana has already decided" in decide_sheet(queued, "a.xlsx", "ana").stale[0]


def test_spaces_that_were_made_unbreakable_change_no_candidate(queued, item):
    write_sheet(queued, [item("lajka")], sheet := Path("cards.tsv"))
    text = sheet.read_text("utf-8").replace("lajka\t\t", "lajka\t1\t")
    sheet.write_text(text.replace(" ", "\N{NO-BREAK SPACE}"), "utf-8")
    assert [each.rank for each in decide_sheet(queued, sheet, "ana").decided] == [1]


def test_no_break_spaces_in_a_sheet_change_nothing(queued):
    write_sheet(queued, queued_items(queued, top=1), sheet := Path("cards.csv"))
    filled = sheet.read_text("utf-8").replace(',"",', ',"1",', 1)
    sheet.write_text(filled.replace(" (", "\xa0("), "utf-8")
    assert [each.rank for each in decide_sheet(queued, sheet, "ana").decided] == [1]


def test_rows_that_cannot_be_followed_change_nothing(queued):
    rows = "lajka;1\nlajka;typo\ngugla;like prozor\npodcasta;tpyo\nepizode;\nlozinku;2,0\n"
    Path("a.csv").write_text(f"\ufeffForm;Verdict\n{rows}", "utf-8")
    report = decide_sheet(queued, "a.csv", "ana")
    assert [(each.word, each.rank) for each in report.decided] == [("lozinku", 2)]
    assert (len(report.unreadable), report.blank) == (4, 1)
    assert "guglati" not in queued.lexicon()


def test_corpus_text_stays_text_and_a_filled_sheet_is_not_overwritten(queued, item):
    card = item("lajka")._replace(examples=(ExampleLine("=SUM(1) ", "lajka", ""),))
    write_sheet(queued, [card], "cards.xlsx")
    cell = openpyxl.load_workbook("cards.xlsx").active["F2"]
    assert (cell.value, cell.data_type) == ("=SUM(1) [lajka]", "s")
    with pytest.raises(LexforgeError, match="has verdicts that are not in the store"):
        write_sheet(queued, [card], filled_in("cards.xlsx", {"lajka": 1}))
    Path("cards.csv").write_text("form;verdict;examples\nlajka;1;loše", "cp1250")
    with pytest.raises(LexforgeError, match="may hold verdicts"):
        write_sheet(queued, [card], "cards.csv")
