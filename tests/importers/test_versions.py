"""Importing into a store that already has a lexicon."""

import gzip

import pytest

from lexforge.curation.adding import add_lexeme
from lexforge.errors import LexforgeError
from lexforge.formats.dix.writing import dix_bytes
from lexforge.project import Project
from lexforge.store import lexemes, merging, settings
from lexforge.store.database import MissingStoreError
from lexforge.store.lexemes import Origin, State


def table(roots, genitive="e"):
    return "".join(f"{r}a\t{r}a\tNcfsn\n{r}{genitive}\t{r}a\tNcfsg\n" for r in roots.split())


def dix(roots, genitive="e", lemma_ending="a", extra=""):
    cut = len(lemma_ending) - 1
    endings = "".join(
        f"<e><p><l>{lemma_ending[:cut]}{end}</l>"
        f'<r>{lemma_ending}<s n="n"/><s n="{case}"/></r></p></e>'
        for end, case in (("a", "nom"), (genitive, "gen"))
    )
    entries = "".join(
        f'<e lm="{r}a"><i>{r[: len(r) - cut]}</i><par n="žen/a__n"/></e>\n' for r in roots.split()
    )
    return (
        '<dictionary><alphabet/><sdefs><sdef n="n"/><sdef n="nom"/><sdef n="gen"/></sdefs>\n'
        f'<pardefs>\n<pardef n="žen/a__n">{endings}</pardef>\n</pardefs>\n'
        f'<section id="main" type="standard">\n{entries}{extra}</section></dictionary>'
    )


def add(stored, lemma, like):
    with Project(stored.location) as project:
        return add_lexeme(project, lemma, like=like)


def retire(stored, lemma):
    with Project(stored.location) as project, project.store.writing() as db:
        found = lexemes.by_lemmas(db, [lemma], lexemes.IN_USE)
        lexemes.set_state(db, [each.id for each in found], State.RETIRED)


def version(stored):
    with Project(stored.location) as project:
        return project.version()


def names(some):
    return [lexeme.lemma for lexeme in some]


either_format = pytest.mark.parametrize("write", [table, dix])


@either_format
def test_the_same_file_again_changes_nothing(stored_anywhere, write):
    stored = stored_anywhere
    stored.put(write("žen rib"))
    before = version(stored)
    assert stored.put(write("žen rib")).changes is None
    assert stored.put(gzip.compress(write("žen rib").encode()), "b.gz", None).changes is None
    assert version(stored) == before


@either_format
def test_a_newer_version_keeps_local_work_and_doubles_nothing(stored_anywhere, write):
    stored = stored_anywhere
    stored.put(write("žen rib lip kos miz"), "v1")
    taken = add(stored, "vrba", "žena")
    add(stored, "soba", "žena")
    retire(stored, "lipa")

    report = stored.put(write("žen rib lip miz vrb gor"), "v2", replacing="v1")
    assert report.replaced == "v1"
    changes = report.changes
    assert (names(changes.added), names(changes.removed)) == (["gora"], ["kosa"])
    assert (names(changes.taken_upstream), names(changes.still_retired)) == (["vrba"], ["lipa"])
    assert stored.lemmas() == ["gora", "miza", "riba", "soba", "vrba", "žena"]
    assert stored.lexicon().lookup("vrba") == [taken]
    with Project(stored.location) as project, project.store.reading() as db:
        assert lexemes.provenance(db, taken.id)[:3] == (Origin.REVIEWED, State.ACTIVE, "v2")


def test_our_own_export_may_come_back_and_then_upstream_again(stored_anywhere):
    stored = stored_anywhere
    stored.put(dix("žen rib lip"), "upstream.dix")
    add(stored, "vrba", "žena")
    retire(stored, "lipa")
    with Project(stored.location) as project:
        exported = dix_bytes(project)

    changes = stored.put(exported, "ours.dix").changes
    assert (changes.added, changes.removed, names(changes.taken_upstream)) == ([], [], ["vrba"])
    with Project(stored.location) as project:
        assert dix_bytes(project) == exported

    stored.put(dix("žen rib lip gor"), "upstream.dix")
    assert stored.lemmas() == ["gora", "riba", "vrba", "žena"]


@pytest.mark.parametrize("which", [0, 1])
def test_retiring_one_of_two_equal_entries_keeps_the_word(stored, which):
    stored.put(dix("žen rib žen"))
    repeat = stored.lexicon().lookup("žena")[which]
    with Project(stored.location) as project:
        with project.store.writing() as db:
            lexemes.set_state(db, [repeat.id], State.RETIRED)
        exported = dix_bytes(project)
    for text in (exported, dix("žen rib žen"), dix("žen rib").replace("žen/a__n", "renamed")):
        stored.put(text)
        assert stored.lemmas() == ["riba", "žena"]


def test_a_retired_word_stays_so_when_its_paradigm_is_renamed(stored):
    stored.put(dix("žen rib"))
    retire(stored, "riba")
    stored.put(dix("žen rib").replace("žen/a__n", "renamed"))
    assert stored.lemmas() == ["žena"]


def test_a_word_that_upstream_wrote_another_way_is_used_once_and_comes_back(stored_anywhere):
    stored = stored_anywhere
    stored.put(dix("žen rib"))
    ours = add(stored, "vrba", "žena")
    spelt_out = '<e lm="vrba"><p><l>vr</l><r>vr</r></p><i>b</i><par n="other"/></e>'
    newer = dix("žen rib", extra=spelt_out).replace(
        "</pardefs>", '<pardef n="other"><e><par n="žen/a__n"/></e></pardef></pardefs>'
    )
    assert stored.put(newer).changes.taken_upstream == [ours]
    assert stored.lemmas() == ["riba", "vrba", "žena"]
    stored.put(dix("žen rib gor"))
    assert stored.lexicon().lookup("vrba") == [ours]


def test_additions_follow_a_corrected_paradigm_but_not_a_recut_one(stored_anywhere):
    stored = stored_anywhere
    stored.put(dix("žen stran", genitive="x"))
    add(stored, "vrba", "žena")
    assert stored.put(dix("žen stran")).changes.changed_paradigms == ["žen/a__n"]
    rows = stored.rows()
    assert ("vrbe", "vrba", "<n><gen>") in rows
    stored.put(dix("žen stran", lemma_ending="na"))
    assert stored.rows() == rows


def test_a_corrected_table_is_reported_as_changed(stored):
    stored.put(table("žen rib") + table("lip", genitive="x"), "v1.tsv")
    changes = stored.put(table("žen rib lip"), "v2.tsv").changes
    assert (names(changes.changed), changes.added, changes.removed) == (["lipa"], [], [])
    assert len(stored.rows()) == 6


def test_parts_add_up_and_each_has_its_own_versions(stored_anywhere, tmp_path):
    stored = stored_anywhere
    for name, roots in {"1.tsv": "žen rib lip", "2.tsv": "gor miz lip"}.items():
        (tmp_path / name).write_text(table(roots))
    second = stored.take(tmp_path / "1.tsv", tmp_path / "2.tsv")[1]
    assert names(second.changes.already_known) == ["lipa"]
    assert len(stored.lexicon().paradigms) == 1

    assert stored.put(table("žen rib"), "1.tsv").replaced == "1.tsv"
    assert stored.lemmas() == ["gora", "lipa", "miza", "riba", "žena"]


def test_an_unrelated_table_is_an_addition_and_takes_no_paradigm_name(stored):
    stored.put(table("žen rib"), "a.tsv")
    rows = stored.rows()
    other_cases = "ženi\tžena\tNcfsd\nženo\tžena\tNcfsa\nribi\triba\tNcfsd\nribo\triba\tNcfsa\n"
    assert stored.put(other_cases, "b.tsv").replaced is None
    assert set(rows) < set(stored.rows()) and len(stored.rows()) == 8


def test_a_colleagues_list_that_overlaps_removes_nothing(stored):
    stored.put(table("žen rib lip kos miz"), "ana.tsv")
    assert stored.put(table("žen rib lip vrb gor"), "marko.tsv").replaced is None
    assert stored.lemmas() == ["gora", "kosa", "lipa", "miza", "riba", "vrba", "žena"]


def test_a_table_with_another_name_takes_no_word_away(stored):
    stored.put(table("žen rib lip kos miz"), "ana.tsv")
    report = stored.put(table("žen rib lip kos gor"), "marko.tsv")
    assert "miza" in stored.lemmas() and "--replace ana.tsv" in report.source.warnings[-1]


def test_a_dix_with_another_name_takes_no_word_away_but_can_be_compared(stored):
    stored.put(dix("žen rib lip"), "old.dix")
    with pytest.raises(LexforgeError, match=r"take away 1 of its words \(lipa\).*--replace old"):
        stored.put(dix("žen rib"), "new.dix")
    report = stored.put(dix("žen rib"), "new.dix", dry_run=True)
    assert [(x, row.form) for x, row in report.forms] == [("removed", "lipa"), ("removed", "lipe")]
    assert "lipa" in stored.lemmas()
    assert names(stored.put(gzip.compress(dix("žen rib").encode()), "old.dix.gz").changes.removed)


@pytest.mark.parametrize("rows", ["riba\triba\tVmr3s\nribam\triba\tVmr1s\n", "ribu\triba\tNcfsa\n"])
def test_a_table_with_another_name_takes_away_no_homonym_and_no_cell(stored, rows):
    stored.put(table("žen rib lip gor vod") + rows, "a.tsv")
    assert stored.put(table("žen rib lip gor vod kos"), "b.tsv").replaced is None
    with Project(stored.location) as project:
        assert all(row.split()[0] in project.lexicon() for row in rows.splitlines())


def test_a_large_lexicon_is_no_version_of_a_small_sheet(stored):
    stored.put(table("žen rib"), "mine.tsv")
    assert stored.put(table("žen a b c d e f g h i j"), "large.tsv").replaced is None
    assert stored.lemmas().count("žena") == stored.lemmas().count("riba") == 1


@either_format
def test_a_file_that_would_wipe_its_namesake_needs_a_word_from_the_user(stored, write):
    stored.put(write("žen rib lip gor"))
    before = version(stored)
    with pytest.raises(LexforgeError, match=r"--replace words\.tsv"):
        stored.put(write("žen"))
    assert version(stored) == before
    stored.put(write("žen"), replacing="words.tsv")
    assert stored.lemmas() == ["žena"]


def test_add_keeps_a_similar_source(stored):
    stored.put(table("žen rib lip"), "ana.tsv")
    stored.put(table("žen rib gor"), "bor.tsv", add=True)
    assert stored.lemmas() == ["gora", "lipa", "riba", "žena"]


def test_a_store_holds_one_dix(stored):
    stored.put(dix("žen rib"), "a.dix")
    with pytest.raises(LexforgeError, match="one Apertium dictionary"):
        stored.put(dix("žen rib gor"), "b.dix", add=True)


def test_a_sheet_on_top_of_a_dix_is_exported_once(stored_anywhere):
    stored = stored_anywhere
    stored.put(dix("žen rib"), "a.dix")
    with pytest.raises(LexforgeError, match="has msd tags"):
        stored.put(table("gor"))
    stored.put("gora\tgora\t<n><nom>\ngore\tgora\t<n><gen>\n")
    assert stored.lexicon().lookup("gora")[0].entries[0].paradigm == "žen/a__n"
    for _ in range(2):
        with Project(stored.location) as project:
            exported = dix_bytes(project)
        assert exported.count(b'lm="gora"') == 1
        stored.put(exported, "a.dix")
    assert stored.lemmas() == ["gora", "riba", "žena"]


def test_a_dix_does_not_redefine_the_paradigm_of_a_sheet(stored):
    stored.put("žena\tžena\t<n><nom>\nženu\tžena\t<n><acc>\n")
    assert "žen/a__n" in stored.lexicon().paradigms
    stored.put(dix("rib"), "a.dix")
    assert [row[0] for row in stored.rows()] == ["riba", "ribe", "žena", "ženu"]


@either_format
def test_another_language_is_refused_unless_it_corrects_a_mistake(stored, write):
    stored.put(write("žen rib"), language="hr")
    with pytest.raises(LexforgeError, match="language is hr, not sl"):
        stored.put(write("žen rib"), language="sl")
    report = stored.put(write("žen rib"), language="sl", replacing="words.tsv")
    assert "now sl" in report.source.warnings[-1]
    with Project(stored.location) as project:
        assert project.language.code == "sl"


def test_another_variety_of_the_dix_is_a_change_of_view(stored_anywhere):
    stored = stored_anywhere
    text = dix("žen rib", extra='<e lm="bašta" lang="sr"><i>bašt</i><par n="žen/a__n"/></e>\n')
    stored.put(text, language="hr")
    add(stored, "vrba", "žena")
    retire(stored, "riba")
    assert names(stored.put(text, language="sr").changes.added) == ["bašta"]
    assert stored.lemmas() == ["bašta", "vrba", "žena"]
    stored.put(text, language="hr")
    assert stored.lemmas() == ["vrba", "žena"]


def test_the_store_of_the_demo_becomes_a_real_one_only_on_request(stored):
    stored.put(dix("žen rib"), "sample.dix")
    with Project(stored.location) as project, project.store.writing() as db:
        settings.write(db, demo="yes")
    assert stored.put(dix("žen rib"), "sample.dix").changes is None
    with pytest.raises(LexforgeError, match="holds the demo"):
        stored.put(dix("žen rib gor"), "real.dix")
    stored.put(dix("žen rib gor"), "real.dix", replacing="sample.dix")
    with Project(stored.location) as project, project.store.reading() as db:
        assert "demo" not in settings.read(db)


def test_a_failure_while_storing_leaves_no_store_and_no_half(stored_anywhere, tmp_path):
    stored = stored_anywhere
    (tmp_path / "a.tsv").write_text(table("gor"))
    (tmp_path / "b.dix").write_text(dix("žen"))
    with pytest.raises(LexforgeError, match="apertium tags"):
        stored.take(tmp_path / "a.tsv", tmp_path / "b.dix")
    with pytest.raises(MissingStoreError):
        Project(stored.location)
    assert not list(tmp_path.glob("lexforge.db*"))

    stored.put(table("rib"))
    with pytest.raises(LexforgeError, match="apertium tags"):
        stored.take(tmp_path / "a.tsv", tmp_path / "b.dix")
    assert stored.lemmas() == ["riba"]


def test_an_interrupted_first_import_leaves_no_store(stored, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(merging, "save", interrupt)
    with pytest.raises(KeyboardInterrupt):
        stored.put(table("žen"))
    assert not stored.location.exists()
