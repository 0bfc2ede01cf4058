import pytest

import lexforge
from lexforge import LexforgeError, Project, add_lexeme, list_conflicts, merge, undo
from lexforge.curation import repairs
from lexforge.curation.activity import read_log
from lexforge.curation.adding import draft_lexeme
from lexforge.curation.verdicts import Verdict, decide, verdicts_on
from lexforge.formats.dix.writing import dix_bytes
from lexforge.lexicon import Row
from lexforge.store.decisions import Action
from tests.conftest import SAMPLE


@pytest.fixture
def colleague(queued):
    """A copy of the project, made after one shared decision."""
    add_lexeme(queued, "skuter", like="prozor", reviewer="ana")
    lexforge.copy_store(queued.store, "boris.db")
    with Project("boris.db") as project:
        yield project


def test_decisions_arrive_with_authors_and_paradigms_and_only_once(
    queued, colleague, item, store_location
):
    accepted = Verdict.accept(draft_lexeme(colleague, "tečaj", like="kolač"))
    decide(colleague, "boris", item("tečaj"), accepted)
    decide(colleague, "vera", item("zasto"), Verdict(Action.REJECT, "typo"))
    lexforge.change(colleague, "tečaj", replace=("tečaji", "tečajevi"), reviewer="vera")
    lexforge.retire(colleague, "most", reviewer="boris")
    repairs.add_endings(colleague, "boris", "ulic/a__n", [Row("ah", "a", "<n><f><pl><loc>")])
    before = dix_bytes(queued)

    report = merge(queued, "boris.db")

    assert [each.reviewer for each in report.taken] == ["boris", "vera", "vera", "boris", "boris"]
    assert dix_bytes(queued) == dix_bytes(colleague) and not report.conflicts
    with queued.store.reading() as db:
        assert [each.detail for each in verdicts_on(db, "zasto")] == ["typo"]
    state = queued.version(), read_log(queued), colleague.version()
    assert not (merge(queued, "boris.db").taken or merge(colleague, store_location).taken)
    assert (queued.version(), read_log(queued), colleague.version()) == state
    assert undo(queued, "ana", report.batch).count == 5 and dix_bytes(queued) == before


def test_disagreements_wait_as_conflicts_and_agreements_are_not_doubled(queued, colleague, item):
    for project, like, form in ((queued, "grad", "mostem"), (colleague, "prozor", "mostam")):
        add_lexeme(project, "romobil", like=like)
        add_lexeme(project, "loptica", like="ulica")
        lexforge.change(project, "most", replace=("mostom", form))
        lexforge.retire(project, "prozor")
    lexforge.change(colleague, "most", replace=("mostam", "mostum"))
    accepted = Verdict.accept(draft_lexeme(colleague, "tečaj", like="kolač"))
    decide(colleague, "boris", item("tečaj"), accepted)
    decide(queued, "ana", item("tečaj"), Verdict(Action.REJECT, "foreign"))
    before = dix_bytes(queued)

    report = merge(queued, "boris.db")

    assert [each.lemma for each in report.conflicts] == ["romobil", "most", "tečaj"]
    assert (len(report.agreed), report.taken, dix_bytes(queued)) == (2, [], before)
    assert not merge(queued, "boris.db").conflicts and list_conflicts(queued) == report.conflicts
    lexforge.settle_conflicts(queued, report.conflicts, "theirs")
    words = ["romobili", "romobilovi", "mostum", "mostem", "tečaja"]
    assert [x for x in words if x in queued.lexicon()] == ["romobili", "mostum", "tečaja"]


def test_their_undo_of_a_shared_decision_is_taken(queued, colleague):
    undo(colleague, "boris", read_log(colleague)[0].batch)
    merge(queued, "boris.db")
    assert "skuter" not in queued.lexicon()


def test_the_command_merges_a_store_that_was_imported_on_its_own(project, run):
    lexforge.import_lexicon([SAMPLE / "hr.dix"], language="hr", store="boris.db")
    lexforge.import_lexicon([SAMPLE / "hr.dix"], language="sl", store="sl.db")
    with Project("boris.db") as other:
        lexforge.change(other, "most", replace=("mostom", "mostam"), reviewer="boris")
    assert "1 by boris" in run("merge", "boris.db").stdout and "mostam" in project.lexicon()
    with pytest.raises(LexforgeError, match="one language"):
        merge(project, "sl.db")
