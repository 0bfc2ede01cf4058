"""A newer source respects local work, and says where the two conflict."""

import json
import re
from pathlib import Path

import pytest

import lexforge
from lexforge import LexforgeError, Project, add_lexeme, list_conflicts, settle_conflicts, undo
from lexforge.curation import repairs
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.edits import Edit, save_edit
from lexforge.curation.opinions import settle
from lexforge.curation.verdicts import Verdict, decide
from lexforge.formats.dix.writing import dix_bytes, dix_diff
from lexforge.lexicon import Entry, Lexeme, Row
from lexforge.store.decisions import Action
from tests.conftest import SAMPLE
from tests.review.test_screens import Workbench, quick_fingers  # noqa: F401

ORIGINAL = (SAMPLE / "hr.dix").read_text("utf-8")
LOCATIVE = Row("ah", "a", "<n><f><pl><loc>")


def upstream(project, text):
    Path("hr.dix").write_text(text, "utf-8")
    (report,) = lexforge.import_lexicon(["hr.dix"], store=project.store.url.render_as_string(False))
    return report.changes


def exported(project):
    return dix_bytes(project).decode()


def moved(text, lemma, stem, paradigm):
    line = f'<e lm="{lemma}"><i>{stem}</i><par n="{paradigm}"/></e>'
    text, count = re.subn(f'<e lm="{lemma}">.*?</e>', line, text)
    assert count == 1
    return text


def with_ending(text, pardef, old, new):
    before, start, after = text.partition(f'<pardef n="{pardef}">')
    return before + start + after.replace(f"<l>{old}</l>", f"<l>{new}</l>", 1)


def swapped(text, one, other):
    return text.replace(f'"{one}', '"@').replace(f'"{other}', f'"{one}').replace('"@', f'"{other}')


def add_retagged(project):
    entry = Entry("Dvor", "Dvor", "prozor__n__n_as_np.top")
    return save_edit(project, "ana", Edit(None, Lexeme("Dvor", "np", (entry,))))


def reasons(changes):
    return {each.lemma: (each.reason, each.prevailing) for each in changes.conflicts}


def known(project, words):
    return [word for word in words.split() if word in project.lexicon()]


def test_a_correction_of_our_word_is_not_reverted(project):
    add_lexeme(project, "romobil", like="grad")
    sent = exported(project)
    assert not upstream(project, sent).conflicts
    changes = upstream(project, moved(sent, "romobil", "romobil", "prozor__n"))

    assert reasons(changes) == {"romobil": ("taken from here, then changed there", "theirs")}
    assert known(project, "romobili romobilovi") == ["romobili"] and not dix_diff(project)
    settle_conflicts(project, changes.conflicts, "ours")
    assert known(project, "romobili romobilovi") == ["romobilovi"]


@pytest.mark.parametrize("keep", ["ours", "theirs"])
def test_words_that_both_sides_changed_stay_ours_until_someone_settles(project, keep):
    lexforge.retire(project, "bolnica")
    lexforge.change(project, "knjižnica", replace=("knjižnicom", "knjižnicem"))
    newer = moved(ORIGINAL, "bolnica", "bolnic", "žen/a__n")
    changes = upstream(project, moved(newer, "knjižnica", "knjižnic", "žen/a__n"))

    assert not changes.added and reasons(changes) == {
        "bolnica": ("retired here, changed there", "ours"),
        "knjižnica": ("changed here, changed there", "ours"),
    }
    words, ours = "bolnica knjižnicom knjižnicem", ["knjižnicem"]
    assert known(project, words) == ours
    assert "2 unsettled conflict" in lexforge.export(project, "diff", "out.diff").warnings[0]
    made = settle_conflicts(project, list_conflicts(project), keep)
    assert known(project, words) == (ours if keep == "ours" else ["bolnica", "knjižnicom"])
    assert bool(dix_diff(project)) == (keep == "ours") and not list_conflicts(project)
    with pytest.raises(LexforgeError, match="settled meanwhile"):
        settle_conflicts(project, changes.conflicts, keep)

    undo(project, "ana", made[0].batch)
    assert known(project, words) == ours and list_conflicts(project) == changes.conflicts


def test_undoing_a_retirement_brings_the_word_back_as_the_source_now_has_it(project):
    retirement = lexforge.retire(project, "bolnica")
    upstream(project, moved(ORIGINAL, "bolnica", "bolnic", "žen/a__n"))
    undo(project, "ana", retirement.batch)
    assert "bolnico" in project.lexicon() and not (dix_diff(project) or list_conflicts(project))


def test_local_work_follows_a_renamed_paradigm(project):
    add_lexeme(project, "loptica", like="ulica")
    lexforge.change(project, "bolnica", replace=("bolnicom", "bolnicem"))
    repairs.add_series(project, "ana", {"ulic/a__n": [Row("ah", "a", "<n><f><pl><loc>")]})
    before = exported(project)
    changes = upstream(project, ORIGINAL.replace("ulic/a__n", "street"))
    assert changes.renamed_paradigms == {"ulic/a__n": "street"}
    assert not (changes.conflicts or changes.changed or changes.added)
    assert exported(project) == before.replace("ulic/a__n", "street")


def test_our_word_keeps_its_table_when_the_name_goes_to_another(project):
    add_lexeme(project, "romobil", like="prozor")
    swapped = {"grad__n": "prozor__n", "prozor__n": "grad__n"}
    upstream(project, re.sub("grad__n|prozor__n", lambda name: swapped[name[0]], ORIGINAL))
    assert known(project, "romobili romobilovi") == ["romobili"]
    assert "pardef" not in dix_diff(project)


def test_a_correction_that_takes_a_form_from_our_word_is_reported(project):
    add_lexeme(project, "romobil", like="prozor")
    changes = upstream(project, with_ending(ORIGINAL, "prozor__n", "om", "em"))
    assert reasons(changes) == {
        "romobil": ("uses prozor__n, which has other endings there", "theirs")
    }
    assert known(project, "romobilom romobilem") == ["romobilem"]
    settle_conflicts(project, changes.conflicts, "ours")
    assert known(project, "romobilom romobilem") == ["romobilom"]


def test_an_edited_word_follows_corrections_of_its_other_cells(project):
    lexforge.change(project, "prozor", replace=("prozorom", "prozorem"))
    newer = with_ending(ORIGINAL, "prozor__n", "ima", "ma")
    assert not upstream(project, newer).conflicts
    assert known(project, "prozorom prozorem prozorma") == ["prozorem", "prozorma"]
    assert "prozor" in reasons(upstream(project, with_ending(newer, "prozor__n", "om", "am")))
    assert known(project, "prozorom prozorem prozoram") == ["prozorem"]


def test_a_form_added_to_a_word_is_no_objection_to_corrections_of_its_paradigm(project):
    save_edit(
        project,
        "ana",
        repairs.form_edit(
            project, project.lexicon().lookup("most")[0], {"mosti": ["<n><mi><pl><nom>"]}
        ),
    )
    changes = upstream(project, with_ending(ORIGINAL, "grad__n", "om", "em"))
    assert not (changes.conflicts or changes.still_retired)
    assert known(project, "mosti mostom mostem") == ["mosti", "mostem"]


def test_added_endings_are_undone_whatever_their_paradigm_is_called_by_then(project):
    added = repairs.add_series(project, "ana", {"ulic/a__n": [LOCATIVE]})
    upstream(project, ORIGINAL.replace("ulic/a__n", "ptic/a__n"))
    upstream(project, swapped(ORIGINAL, "ulic/a__n", "grad__n"))
    assert known(project, "ulicah gradah") == ["ulicah"]
    undo(project, "ana", added.batch)
    assert "ulicah" not in project.lexicon() and not dix_diff(project)


@pytest.mark.parametrize("is_reused", [False, True])
def test_added_endings_do_not_go_with_their_paradigm_in_silence(project, is_reused):
    repairs.add_series(project, "ana", {"ulic/a__n": [LOCATIVE]})
    newer = re.sub('(?s)<pardef n="ulic/a__n">.*?</pardef>', "", ORIGINAL)
    newer = newer.replace("ulic/a__n", "žen/a__n")
    changes = upstream(project, newer.replace("grad__n", "ulic/a__n") if is_reused else newer)
    assert changes.abandoned_paradigms == ["ulic/a__n"] and not known(project, "ulicah gradah")


def test_a_retagged_paradigm_fares_as_its_base_does(project):
    added = add_retagged(project)
    newer = swapped(ORIGINAL, "prozor__n", "grad__n")
    assert not upstream(project, newer).conflicts
    assert known(project, "Dvori Dvorovi") == ["Dvori"]
    assert '<par n="grad__n__n_as_np.top"/>' in exported(project)

    changes = upstream(project, with_ending(newer, "grad__n", "om", "em"))
    assert list(reasons(changes)) == ["Dvor"] and known(project, "Dvorom Dvorem") == ["Dvorem"]
    assert not upstream(project, exported(project)).removed and not dix_diff(project)
    undo(project, "ana", added.batch)
    assert "Dvor" not in project.lexicon()


def test_our_edits_come_back_from_upstream_without_a_conflict(project):
    lexforge.change(project, "most", replace=("mostom", "mostem"))
    lexforge.change(project, "čovjek", replace=("ljudima", "qljudima"))
    repairs.add_series(project, "ana", {"ulic/a__n": [Row("ah", "a", "<n><f><pl><loc>")]})
    lexforge.retire(project, "grad")
    changes = upstream(project, exported(project))
    assert not (changes.conflicts or changes.added or changes.removed or dix_diff(project))


def test_a_word_overturned_after_the_diff_was_sent_stays_out(queued, item):
    word = item("tečaj")
    decide(queued, "ana", word, Verdict.accept(draft_lexeme(queued, "tečaj", like="kolač")))
    sent = exported(queued)
    settle(queued, "vera", decide(queued, "boris", word, Verdict(Action.REJECT, "typo")))
    assert reasons(upstream(queued, sent)) == {"tečaj": ("retired here, added there", "ours")}
    assert "tečaj" not in queued.lexicon()


def test_a_word_that_both_sides_added_is_not_doubled_but_a_homonym_is_no_conflict(project):
    add_lexeme(project, "romobil", like="grad")
    add_lexeme(project, "bit", like="grad")
    lines = (
        '<e lm="romobil"><i>romobil</i><par n="prozor__n"/></e>'
        '<e lm="bit"><p><l>bit</l><r>bit<s n="adv"/></r></p></e>'
    )
    changes = upstream(project, ORIGINAL.replace('<e lm="most">', f'{lines}<e lm="most">'))
    assert reasons(changes) == {"romobil": ("added here, added there", "ours")}
    assert [len(project.lexicon().lookup(x)) for x in ("romobil", "bit")] == [1, 2]


def test_an_edit_of_a_table_gets_newer_frequencies_and_meets_a_newer_form(stored_anywhere):
    def table(dative, count):
        rows = [("žena", "n", count), ("žene", "g", 2), (dative, "d", 1)]
        return "form\tlemma\tmsd\tfrequency\n" + "".join(
            f"{f}\tžena\tNcfs{c}\t{n}\n" for f, c, n in rows
        )

    stored = stored_anywhere
    stored.put(table("ženy", 5))
    with Project(stored.location) as project:
        lexforge.change(project, "žena", replace=("ženy", "ženi"))
    assert not stored.put(table("ženy", 9)).changes.conflicts
    assert stored.details("žena")[0].of_row("žena", "Ncfsn") == {"frequency": 9}
    assert "žena" in reasons(stored.put(table("ženu", 9)).changes)
    assert [row[0] for row in stored.rows()] == ["žena", "žene", "ženi"]
    stored.put(table("ženi", 9))
    with Project(stored.location) as project:
        assert not list_conflicts(project) and stored.lemmas() == ["žena"]


def test_the_workbench_shows_both_sides_and_settles(project):
    lexforge.change(project, "most", replace=("mostom", "mostam"))
    upstream(project, moved(ORIGINAL, "most", "most", "prozor__n"))
    bench = Workbench("conflicts")
    assert "changed here, changed there" in bench.text and "mostam" in bench.text
    assert "No conflict is waiting" in bench.press("Keep theirs")
    assert known(project, "mostam mosti") == ["mosti"]


def test_an_export_does_not_write_over_lines_that_were_never_imported(project):
    upstream(project, f"{ORIGINAL}\n")
    for lemma in ("romobil", "skuter"):  # its own earlier export is no obstacle
        add_lexeme(project, lemma, like="prozor")
        lexforge.export(project, "dix", "hr.dix", force=True)
    theirs = Path("hr.dix").read_text("utf-8").replace("<i>most</i>", "<i>most</i><!-- new -->")
    Path("hr.dix").write_text(theirs, "utf-8")
    with pytest.raises(LexforgeError, match="changed since it was imported"):
        lexforge.export(project, "dix", "hr.dix", force=True)
    assert Path("hr.dix").read_text("utf-8") == theirs


def test_the_commands_rehearse_list_and_settle(project, run):
    lexforge.retire(project, "bolnica")
    newer = with_ending(moved(ORIGINAL, "bolnica", "bolnic", "žen/a__n"), "grad__n", "om", "em")
    Path("hr.dix").write_text(newer, "utf-8")
    version = project.version()
    rehearsal = run("import", "hr.dix", "--dry-run", "--format", "jsonl")
    rows = [(x["change"], x["form"]) for x in map(json.loads, rehearsal.stdout.splitlines())]
    assert {("removed", "mostom"), ("added", "mostem")} < set(rows)
    assert {form[-2:] for _, form in rows} == {"om", "em"}
    assert "1 conflict" in rehearsal.stderr and project.version() == version

    assert "bolnica: retired here, changed there" in run("import", "hr.dix").stdout
    assert re.search("ours +- +bolnica, bolnice", run("conflicts").stdout)
    run("conflicts", "bolnica", "--keep", "theirs")
    assert "bolnico" in project.lexicon()


def test_a_dry_run_creates_no_store(tmp_path):
    (report,) = lexforge.import_lexicon([SAMPLE / "hr.dix"], language="hr", dry_run=True)
    assert report.changes.added and not list(tmp_path.iterdir())
