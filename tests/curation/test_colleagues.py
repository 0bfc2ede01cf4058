import pytest

import lexforge
from lexforge import LexforgeError, Project, add_lexeme, list_conflicts, merge, undo
from lexforge.curation import repairs
from lexforge.curation.activity import read_log
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.verdicts import Verdict, decide, verdicts_on
from lexforge.formats.dix.writing import dix_bytes
from lexforge.store.decisions import Action
from tests.conftest import SAMPLE
from tests.importers.test_conflicts import (
    LOCATIVE,
    ORIGINAL,
    add_retagged,
    exported,
    known,
    swapped,
    upstream,
)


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
    repairs.add_series(colleague, "boris", {"ulic/a__n": [LOCATIVE]})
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


@pytest.fixture
def boris(project):
    lexforge.copy_store(project.store, "boris.db")
    with Project("boris.db") as copy:
        yield copy


@pytest.mark.parametrize(
    "newer",
    [ORIGINAL.replace("ulic/a__n", "ptic/a__n"), swapped(ORIGINAL, "ulic/a__n", "grad__n")],
    ids=["renamed", "swapped"],
)
def test_merging_after_an_import_is_like_importing_after_the_work(project, boris, newer):
    add_lexeme(boris, "loptica", like="ulica")
    lexforge.retire(boris, "bolnica")
    lexforge.change(boris, "knjižnica", replace=("knjižnicom", "knjižnicem"))
    repairs.add_series(boris, "boris", {"ulic/a__n": [LOCATIVE]})
    lexforge.change(boris, "knjižnica", replace=("knjižnicu", "knjižnicuu"))
    upstream(project, newer)

    assert len(merge(project, "boris.db").taken) == 5
    upstream(boris, newer)
    assert exported(project) == exported(boris) and not list_conflicts(project)


def test_endings_reach_the_right_paradigm_when_they_have_the_newer_source(project, boris):
    repairs.add_series(boris, "boris", {"ulic/a__n": [LOCATIVE]})
    upstream(boris, swapped(ORIGINAL, "ulic/a__n", "grad__n"))
    merge(project, "boris.db")
    assert known(project, "ulicah gradah") == ["ulicah"]


def test_first_tries_are_not_made_again_when_the_source_has_the_outcome(project, boris):
    add_lexeme(boris, "romobil", like="grad")
    lexforge.change(boris, "romobil", like="prozor")
    upstream(project, sent := exported(boris))
    assert not merge(project, "boris.db").conflicts and exported(project) == sent


def test_a_word_that_they_retired_and_added_again_is_no_conflict(project, boris):
    lexforge.retire(boris, "most")
    merge(project, "boris.db")
    add_lexeme(boris, "most", like="grad")
    assert not merge(project, "boris.db").conflicts and "mostovi" in project.lexicon()


@pytest.mark.parametrize(("keep", "conflicts"), [("theirs", 0), ("ours", 1)])
def test_a_settled_conflict_does_not_double_the_word_on_its_way_back(
    project, boris, keep, conflicts
):
    add_lexeme(boris, "skuter", like="grad")
    add_lexeme(project, "skuter", like="prozor")
    lexforge.settle_conflicts(project, merge(project, "boris.db").conflicts, keep)
    assert len(merge(boris, project.store.path).conflicts) == conflicts
    assert known(boris, "skuterovi skuteri") == ["skuterovi"]


def test_an_undone_merge_leaves_nothing_spares_the_colleague_and_can_be_made_again(project, boris):
    add_lexeme(boris, "romobil", like="prozor")
    add_lexeme(boris, "skuter", like="grad")
    add_lexeme(project, "skuter", like="prozor")
    undo(project, "ana", merge(project, "boris.db").batch)
    assert not list_conflicts(project) and "romobil" not in project.lexicon()

    merge(boris, project.store.path)
    assert known(boris, "romobil skuterovi") == ["romobil", "skuterovi"]
    assert len(merge(project, "boris.db").conflicts) == 1 and "romobil" in project.lexicon()


def test_a_conflict_ends_when_they_undo_its_cause(project, boris):
    add_lexeme(boris, "skuter", like="grad")
    add_lexeme(project, "skuter", like="prozor")
    assert merge(project, "boris.db").conflicts
    undo(boris, "boris", read_log(boris)[0].batch)
    merge(project, "boris.db")
    assert not list_conflicts(project) and known(project, "skuterovi skuteri") == ["skuteri"]


def test_a_word_with_a_retagged_paradigm_arrives_with_its_correction(project, boris):
    add_retagged(boris)
    lexforge.change(boris, "Dvor", replace=("Dvorom", "Dvorem"))
    merge(project, "boris.db")
    assert exported(project) == exported(boris) and '<pardef n="Dvor__np.top">' in exported(project)


def test_the_command_merges_a_store_that_was_imported_on_its_own(project, run):
    lexforge.import_lexicon([SAMPLE / "hr.dix"], language="hr", store="boris.db")
    lexforge.import_lexicon([SAMPLE / "hr.dix"], language="sl", store="sl.db")
    with Project("boris.db") as other:
        lexforge.change(other, "most", replace=("mostom", "mostam"), reviewer="boris")
    assert "1 by boris" in run("merge", "boris.db").stdout and "mostam" in project.lexicon()
    with pytest.raises(LexforgeError, match="one language"):
        merge(project, "sl.db")
