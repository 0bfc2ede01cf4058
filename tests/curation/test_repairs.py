import subprocess
from pathlib import Path

import pytest

from lexforge.counting import add_corpus
from lexforge.curation.browsing import history_of, search
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.edits import Edit, save_edit
from lexforge.curation.repairs import (
    Start,
    dismiss,
    flagged_items,
    starts_for,
    table_edit,
)
from lexforge.curation.rounds import run_round
from lexforge.curation.undoing import undo
from lexforge.curation.verdicts import AlreadyDecidedError, Verdict, candidates_of, decide
from lexforge.errors import LexforgeError
from lexforge.exporters import export
from lexforge.formats.dix.writing import dix_diff
from lexforge.lexicon import Entry, Lexeme
from lexforge.ranking import table_of
from lexforge.store import lexemes
from lexforge.store.decisions import Action

FLAG = Verdict(Action.FLAG, "no paradigm fits")


def table(project, lexeme, old="", new=""):
    cells = table_of(lexeme, project.lexicon())
    return {tag: [f.replace(old, new) for f, t in cells if t == tag] for _, tag in cells}


def changed_lines(project):
    lines = dix_diff(project).splitlines()[2:]
    return [line[0] + line[1:].strip() for line in lines if line[0] in "+-"]


def test_an_edited_table_becomes_a_pardef_that_the_next_round_offers(queued, item, lttoolbox):
    decide(queued, "ana", item("tečaj"), FLAG)
    ((flagged, reason),) = flagged_items(queued, 10)
    assert reason == "ana: no paradigm fits"
    nearest = draft_lexeme(queued, "tečaj", like="kolač")
    edited = {
        tag: [form.replace("tečaj", "tečajev") if "<pl>" in tag else form for form in forms]
        for tag, forms in table(queued, nearest).items()
    }

    save_edit(queued, "boris", table_edit(queued, Start(nearest), table=edited), flagged)

    (lexeme,) = queued.lexicon().lookup("tečaj")
    assert table(queued, lexeme) == edited
    assert not flagged_items(queued, 10)
    with pytest.raises(AlreadyDecidedError):
        dismiss(queued, "vera", flagged, "typo")

    export(queued, "dix", "out.dix")
    subprocess.run(["lt-comp", "lr", "out.dix", "out.bin"], check=True, capture_output=True)
    analysed = subprocess.check_output(["lt-proc", "out.bin"], input="tečajevima\n", text=True)
    assert "/tečaj<n><mi><pl><dat>" in analysed

    Path("more.txt").write_text("zmaj zmaj zmaja zmajem zmajevi zmajeva zmajevima")
    add_corpus(queued, ["more.txt"])
    run_round(queued)
    offered = [each.lexeme.entries[0].paradigm for each in candidates_of(item("zmaj"))]
    assert lexeme.entries[0].paradigm in offered


def test_a_missing_form_adds_one_line_to_the_dix(queued):
    (most,) = queued.lexicon().lookup("most")
    edited = table(queued, most)
    edited["<n><mi><pl><nom>"].append(" mosti ")

    change = save_edit(queued, "ana", table_edit(queued, Start(most, most), table=edited))

    assert [each.lemma for each in queued.lexicon().analyze("mosti")] == ["most"]
    (line,) = changed_lines(queued)
    assert line.startswith('+<e lm="most">')
    with pytest.raises(LexforgeError, match="changed meanwhile"):
        save_edit(queued, "boris", Edit(most, None))

    undo(queued, "ana", change.batch)
    assert not changed_lines(queued)


def test_a_broken_entry_is_offered_mended(queued):
    broken = Lexeme("Nikica", "np", (Entry("Nikica", "Nikica", "An/a__np"),))
    with queued.store.writing() as db:
        (broken,) = lexemes.add(db, [broken], lexemes.Origin.IMPORTED)

    mended, as_it_is = starts_for(broken, queued)
    save_edit(queued, "ana", table_edit(queued, mended))

    assert as_it_is.lexeme == broken
    assert "Nikicom" in queued.lexicon() and "Nikicaa" not in queued.lexicon()


@pytest.mark.parametrize(
    ("lemma", "old", "new", "message"),
    [
        ("most", "", "", "Edit it first"),
        ("most", "most", "mast", "must be one of the forms"),
        ("most", "ovi", "o\0vi", "is no form"),
        (" ", "", "", "is not a lemma"),
    ],
)
def test_a_bad_table_changes_nothing(project, lemma, old, new, message):
    (most,) = project.lexicon().lookup("most")
    before, edited = project.version(), table(project, most, old, new)
    with pytest.raises(LexforgeError, match=message):
        save_edit(project, "ana", table_edit(project, Start(most, most), lemma=lemma, table=edited))
    assert project.version() == before


def test_search_finds_forms_lemmas_paradigms_and_retired_lexemes(queued):
    def found(text):
        return [each.lemma for each in search(queued, text, 50)]

    assert found("ljudima") == ["čovjek"]
    assert found(" zagreb ") == ["Zagreb"]
    assert {"grad", "most"} <= set(found("grad__n"))
    assert found("%") == []

    save_edit(queued, "ana", Edit(queued.lexicon().lookup("čovjek")[0], None))
    history = history_of(queued, search(queued, "čovjek", 50)[0])
    assert history.provenance[:3] == ("imported", "retired", "hr.dix")
    assert [(each.reviewer, each.action) for each in history.decisions] == [("ana", "retire")]
