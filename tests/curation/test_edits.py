"""An edit changes only what was edited."""

import json
import subprocess
from pathlib import Path

import pytest

import lexforge
from benchmarks.edits import LEXICONS, check_law
from lexforge import LexforgeError, Project, undo
from lexforge.curation import repairs
from lexforge.curation.admissions import admit_items
from lexforge.curation.browsing import as_it_is_now, history_of
from lexforge.curation.bulk import waiting_items
from lexforge.curation.changing import plan_change
from lexforge.curation.edits import preview, save_edit
from lexforge.formats.dix.reading import parse_source
from lexforge.formats.dix.writing import dix_bytes, dix_diff
from lexforge.languages import find_language
from lexforge.lexicon import Lexicon, Row
from lexforge.lexicon.tables import table_of


def ending(form, lemma, *tags, attributes=""):
    symbols = "".join(f'<s n="{tag}"/>' for tag in tags)
    return f"<e{attributes}><p><l>{form}</l><r>{lemma}{symbols}</r></p></e>"


REFLEX = '<r><group var="ijek">ije</group><group var="ek">e</group></r>'
DIX = f"""<dictionary><alphabet/>
<sdefs>{"".join(f'<sdef n="{x}"/>' for x in ["n", "adj", "adv", "nom", "gen", "voc"])}</sdefs>
<pardefs>
<pardef n="yat">
  <group alt="hbs_HR"><e><p><l>ije</l>{REFLEX}</p></e><e r="LR"><p><l>e</l>{REFLEX}</p></e></group>
  <group alt="hbs_SR"><e><p><l>e</l>{REFLEX}</p></e></group>
</pardef>
<pardef n="ov">
  {ending("", "", "nom")}
  {ending("a", "", "gen")}
  <group alt="hbs_SR">{ending("oga", "", "gen")}</group>
</pardef>
<pardef n="Škot__n">
  {ending("", "", "n", "nom")}
  {ending("e", "", "n", "voc")}
  {ending("ê", "", "n", "voc", attributes=' r="LR"')}
  <e><p><l>ov</l><r>ov<s n="n"/><j/>pos<s n="adj"/></r></p><par n="ov"/></e>
</pardef>
<pardef n="brz__adj">
  {ending("", "", "adj", "nom")}
  {ending("og", "", "adj", "gen")}
  {ending("o", "o", "adv")}
</pardef>
<pardef n="sel/o__n">
  {ending("o", "o", "n", "nom")}
  {ending("a", "o", "n", "gen")}
</pardef>
<pardef n="neb/o__n">
  {ending("o", "o", "n", "nom")}
  {ending("esa", "o", "n", "gen")}
</pardef>
<pardef n="sv/ijet__n">
  <e><par n="yat"/><p><l>t</l><r>t<s n="n"/><s n="nom"/></r></p></e>
  <e><par n="yat"/><p><l>ta</l><r>t<s n="n"/><s n="gen"/></r></p></e>
</pardef>
</pardefs>
<section id="main" type="standard">
  <e lm="profesor"><i>profesor</i><par n="Škot__n"/></e>
  <e lm="brz"><i>brz</i><par n="brz__adj"/></e>
  <e lm="nebo"><i>neb</i><par n="neb/o__n"/></e>
  <e lm="selo"><i>sel</i><par n="sel/o__n"/></e>
  <e lm="mlijeko" a="ana"><i>ml</i><par n="yat"/><i>k</i><par n="sel/o__n"/></e>
  <e lm="svijet"><i>sv</i><par n="sv/ijet__n"/></e>
  <e lm="ljekarnik" lang="hr"><i>ljekarnik</i><par n="Škot__n"/></e>
  <e lm="plemić" lang="sr"><i>plemić</i><par n="Škot__n"/></e>
  <e lm="barun" c="sub"><i>barun</i><par n="Škot__n"/></e>
</section>
</dictionary>
"""


@pytest.fixture
def hbs(tmp_path):
    Path("hbs.dix").write_text(DIX)
    lexforge.import_lexicon(["hbs.dix"], language="hr")
    with Project() as project:
        yield project


def rows_of(lexicon):
    in_use = (each for each in lexicon.lexemes if not each.exclusion)
    return {row for lexeme in in_use for row in lexicon.inflect(lexeme)}


def built(content, code):
    source = parse_source("hbs.dix", content, find_language(code))
    return rows_of(Lexicon(source.lexemes, source.paradigms))


def changed_forms(project, code):
    """What the exported dix has lost and gained in a variety. In ours, it must be the store."""
    before, after = built(DIX.encode(), code), built(dix_bytes(project), code)
    assert built(dix_bytes(project), "hr") == rows_of(project.lexicon())
    return {row.form for row in before - after}, {row.form for row in after - before}


def diff_lines(project):
    return [x[0] + x[1:].strip() for x in dix_diff(project).splitlines()[2:] if x[0] in "+-"]


@pytest.mark.parametrize(
    ("lemma", "old", "new", "is_shared"),
    [
        ("profesor", "profesore", "profesoru", True),  # the possessive keeps its lemma
        ("profesor", "profesorova", "profesorovog", True),  # Serbian keeps profesorovoga
        ("brz", "brzog", "brzoga", True),  # the adverb stays
        ("brz", "brzog", "hitrog", True),
        ("mlijeko", "mlijeka", "mlijeca", False),
        ("svijet", "svijeta", "svijetu", False),
    ],
)
def test_one_form_changes_and_nothing_else(hbs, lemma, old, new, is_shared):
    shown = preview(hbs, plan_change(hbs, lemma, replace=(old, new)))
    decision = lexforge.change(hbs, lemma, replace=(old, new))

    assert changed_forms(hbs, "hr") == ({old}, {new})
    assert changed_forms(hbs, "sr") == (({old}, {new}) if is_shared else (set(), set()))
    for code in ("hr", "sr"):
        assert tuple({row.form for row in x} for x in shown[code]) == changed_forms(hbs, code)
    undo(hbs, "ana", decision.batch)
    assert dix_bytes(hbs) == DIX.encode()


def test_a_known_paradigm_serves_where_it_fits_and_the_way_back_leaves_no_trace(hbs):
    lexforge.change(hbs, "selo", replace=("sela", "selesa"))
    assert diff_lines(hbs)[1:] == ['+<e lm="selo"><i>sel</i><par n="neb/o__n"/></e>']
    lexforge.change(hbs, "selo", replace=("selesa", "sela"))
    assert not diff_lines(hbs)


def test_another_inflection_keeps_the_yat_and_the_author(hbs):
    lexforge.change(hbs, "mlijeko", like="nebo")
    assert changed_forms(hbs, "hr") == ({"mlijeka", "mleka"}, {"mlijekesa", "mlekesa"})
    assert changed_forms(hbs, "sr") == (set(), set())
    assert all('a="ana"' in line and '"yat"' in line for line in diff_lines(hbs))


def test_a_corrected_lemma_takes_the_place_of_the_old_one(hbs):
    (old,) = hbs.lexicon().lookup("selo")
    table = {"<n><nom>": ["sello"], "<n><gen>": ["sella"]}
    save_edit(
        hbs, "ana", repairs.table_edit(hbs, repairs.Start(old, old), lemma="sello", table=table)
    )
    assert diff_lines(hbs)[1:] == ['+<e lm="sello"><i>sell</i><par n="sel/o__n"/></e>']
    assert as_it_is_now(hbs, old).lemma == "sello"


def test_the_edit_of_a_homonym_does_not_hinder_an_undo(project):
    lexforge.add_lexeme(project, "most", like="prozor")
    first = lexforge.change(project, "most", replace=("mostovi", "mostevi"))
    lexforge.change(project, "most", replace=("mosti", "mostii"))
    undo(project, "ana", first.batch)
    assert "mostovi" in project.lexicon() and "mostii" in project.lexicon()


@pytest.mark.parametrize("mark", ["'", "’"])
def test_a_word_is_found_with_either_apostrophe(mark):
    Path("be.tsv").write_text("form\tlemma\ttag\nз’ява\tз’ява\tN;NOM\nз’явы\tз’ява\tN;GEN\n")
    lexforge.import_lexicon(["be.tsv"], language="be")
    with Project() as project:
        decision = lexforge.change(project, f"з{mark}ява", replace=(f"з{mark}явы", f"з{mark}яве"))
    assert [row.form for row in (*decision.choice.removed, *decision.choice.added)] == [
        "з’явы",
        "з’яве",
    ]


def test_saving_an_untouched_table_is_refused(hbs):
    for lexeme in hbs.lexicon().lexemes:
        cells = table_of(lexeme, hbs.lexicon())
        table = {tag: [form for form, x in cells if x == tag] for _, tag in cells}
        with pytest.raises(LexforgeError, match="Edit it first"):
            save_edit(
                hbs, "ana", repairs.table_edit(hbs, repairs.Start(lexeme, lexeme), table=table)
            )


@pytest.mark.parametrize(("typed", "forms"), [("-", set()), ("selu / seli", {"selu", "seli"})])
def test_a_dash_is_no_form_and_a_slash_parts_two(hbs, typed, forms):
    lexforge.change(hbs, "selo", replace=("sela", typed))
    assert changed_forms(hbs, "hr") == ({"sela"}, forms)


@pytest.mark.parametrize("everywhere", [False, True])
def test_other_varieties_keep_a_retired_word_unless_it_goes_from_all(hbs, everywhere):
    lexforge.change(hbs, "selo", replace=("sela", "seloa"))
    lexforge.retire(hbs, "selo", all_varieties=everywhere)
    lexforge.retire(hbs, "ljekarnik")
    assert "selo" not in hbs.lexicon() and b"ljekarnik" not in dix_bytes(hbs)
    assert changed_forms(hbs, "sr") == ({"selo", "sela"} if everywhere else set(), set())

    Path("hbs.dix").write_bytes(exported := dix_bytes(hbs))
    lexforge.import_lexicon(["hbs.dix"])
    assert dix_bytes(hbs) == exported


@pytest.mark.parametrize(("lemma", "start"), [("plemić", ">"), ("barun", ' lang="hr">')])
def test_admitting_a_word_changes_one_line(hbs, lemma, start):
    decision = lexforge.admit(hbs, lemma)
    assert f"{lemma}ova" in hbs.lexicon()
    assert changed_forms(hbs, "sr") == (set(), set())
    _, new = diff_lines(hbs)
    assert new.startswith(f'+<e lm="{lemma}"{start}<i>')
    undo(hbs, "ana", decision.batch)
    assert lemma not in hbs.lexicon() and not diff_lines(hbs)


@pytest.mark.parametrize("lemma", ["plemić", "barun"])
def test_a_word_that_was_admitted_is_corrected_for_our_variety_alone(hbs, lemma):
    lexforge.admit(hbs, lemma)
    lexforge.change(hbs, lemma, replace=(f"{lemma}e", f"{lemma}u"))
    assert changed_forms(hbs, "sr") == (set(), set())
    Path("hbs.dix").write_bytes(dix_bytes(hbs))
    (report,) = lexforge.import_lexicon(["hbs.dix"])
    assert not report.changes.conflicts and not diff_lines(hbs)


@pytest.mark.parametrize("is_taken", [False, True])
def test_edits_of_varieties_outlast_an_import_whether_or_not_it_has_them(hbs, is_taken):
    lexforge.change(hbs, "mlijeko", replace=("mlijeka", "mlijeca"))
    lexforge.change(hbs, "svijet", replace=("svijeta", "svijetu"))
    lexforge.admit(hbs, "plemić")
    lexforge.retire(hbs, "brz")
    exported, rows = dix_bytes(hbs), rows_of(hbs.lexicon())
    Path("hbs.dix").write_bytes((exported if is_taken else DIX.encode()) + b"\n")
    (report,) = lexforge.import_lexicon(["hbs.dix"])
    assert (dix_bytes(hbs), rows_of(hbs.lexicon())) == (exported + b"\n", rows)
    assert not report.changes.conflicts


def test_what_was_retired_for_one_variety_is_a_conflict_in_another(hbs):
    lexforge.retire(hbs, "brz")
    lexforge.retire(hbs, "nebo", all_varieties=True)
    (report,) = lexforge.import_lexicon(["hbs.dix"], language="sr")
    assert [each.lemma for each in report.changes.conflicts] == ["brz"]


def test_a_round_queues_excluded_forms_by_lexeme_and_one_action_admits_them(hbs):
    Path("text.txt").write_text("plemić plemić plemiće plemićova selo barun plemićova plemić\n")
    lexforge.add_corpus(hbs, ["text.txt"])
    lexforge.run_round(hbs)
    items = waiting_items(hbs, ["excluded"])
    assert [(x.suggestion, x.tokens, len(x.forms)) for x in items] == [
        ("plemić", 6, 3),
        ("barun", 1, 1),
    ]

    batch = admit_items(hbs, "ana", items)
    assert (batch.decided, len(diff_lines(hbs))) == (2, 4) and not waiting_items(hbs, ["excluded"])
    assert admit_items(hbs, "bor", items).passed_over == 2
    undo(hbs, "ana", batch.number)
    assert waiting_items(hbs, ["excluded"]) == items and not diff_lines(hbs)


def test_a_missing_form_is_one_line_and_stays_out_of_a_variety_with_another_lemma(hbs):
    (milk,) = hbs.lexicon().lookup("mlijeko")
    save_edit(hbs, "ana", repairs.form_edit(hbs, milk, {"mliječe": ["<n><voc>"]}))
    assert (changed_forms(hbs, "hr"), len(diff_lines(hbs))) == ((set(), {"mliječe"}), 1)
    assert changed_forms(hbs, "sr") == (set(), set())


def test_missing_endings_reach_every_word_of_the_paradigm_and_its_copies(hbs):
    lexforge.change(hbs, "selo", replace=("sela", "seloa"))
    before = dix_bytes(hbs)
    decision = repairs.add_series(hbs, "ana", {"sel/o__n": [Row("u", "o", "<n><dat>")]})
    assert changed_forms(hbs, "hr")[1] == {"seloa", "selu", "mlijeku", "mleku"}
    undo(hbs, "ana", decision.batch)
    assert "selu" not in hbs.lexicon() and dix_bytes(hbs) == before
    with pytest.raises(LexforgeError, match="part of other paradigms, such as Škot__n"):
        repairs.add_series(hbs, "ana", {"ov": [Row("u", "", "<dat>")]})


def test_frequencies_survive_and_history_has_every_edit(store_location):
    rows = "žena\tžena\tNcfsn\t7\nžene\tžena\tNcfsg\t5\nženi\tžena\tNcfsd\t3\n"
    Path("words.tsv").write_text(f"form\tlemma\tmsd\tfrequency\n{rows}")
    lexforge.import_lexicon(["words.tsv"], language="hr", store=store_location)
    with Project(store_location) as project:
        (first,) = project.lexicon().lookup("žena")
        lexforge.change(project, "žena", replace=("ženi", "ženy"), reviewer="ana")
        lexforge.change(project, "žena", replace=("ženy", "ženu"), reviewer="bor")
        lexforge.export(project, "hrlex", "out.tsv")
        cells = [line.split("\t") for line in Path("out.tsv").read_text().splitlines()]
        assert {x[0]: x[-2] for x in cells} == {"žena": "7", "žene": "5", "ženu": "0"}

        edits = [
            each.choice for each in history_of(project, as_it_is_now(project, first)).decisions
        ]
        assert [(x.removed[0].form, x.added[0].form, x.added[0].tag) for x in edits] == [
            ("ženi", "ženy", "Ncfsd"),
            ("ženy", "ženu", "Ncfsd"),
        ]
        with pytest.raises(LexforgeError, match=r"changed meanwhile, by ana: .* ženi → ženy"):
            save_edit(project, "vera", repairs.form_edit(project, first, {"ženo": ["Ncfsv"]}))


def test_the_commands_show_what_changes_and_the_result_compiles(project, run, lttoolbox):
    replace = ("change", "most", "--replace", "mostom", "mostem")
    listed = run(*replace, "--dry-run", "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line)["form"] for line in listed] == ["mostom", "mostem"]
    assert "mostom" in project.lexicon()
    assert "mostom → mostem" in run(*replace).stdout
    assert "no form 'mostom'" in run(*replace, fails=True).stderr
    assert "Retired grad" in run("retire", "grad").stdout

    lexforge.export(project, "dix", "out.dix")
    subprocess.run(["lt-comp", "lr", "out.dix", "out.bin"], check=True, capture_output=True)
    said = subprocess.check_output(["lt-proc", "out.bin"], input="mostem mostom gradu\n", text=True)
    assert said == "^mostem/most<n><mi><sg><ins>$ ^mostom/*mostom$ ^gradu/*gradu$\n"


def test_a_possessive_is_exported_under_its_corrected_form():
    tags = ["np", "cog", "ma", "sg", "nom"]
    possessive = '<e><p><l>{}</l><r><s n="np"/><s n="cog"/><j/>pos{}</r></p></e>'
    cells = (
        possessive.format(form, "".join(f'<s n="{x}"/>' for x in ("ma", "sg", case)))
        for form, case in (("ev", "nom"), ("evega", "gen"))
    )
    Path("sl.dix").write_text(
        f'<dictionary><pardefs><pardef n="p">{ending("", "", *tags)}{"".join(cells)}</pardef>'
        '</pardefs><section id="main" type="standard"><e lm="Blaž"><i>Blaž</i><par n="p"/></e>'
        "</section></dictionary>"
    )
    lexforge.import_lexicon(["sl.dix"], language="sl")
    with Project() as project:
        lexforge.change(project, "Blaž", replace=("Blažev", "Blašev"))
        lexforge.export(project, "triples", "sl.tsv")
    lemmas = dict(line.split("\t")[:2] for line in Path("sl.tsv").read_text().splitlines())
    assert lemmas == {"Blaž": "Blaž", "Blašev": "Blašev", "Blaževega": "Blašev"}


def test_the_law_holds_for_the_sample(project, tmp_path):
    assert check_law(project, tmp_path, size=25, seed=1) == (25, [])


@pytest.mark.parametrize("name", ["ukr", "sloleks3"])
def test_the_law_holds_for_real_lexicons(shared, tmp_path, name):
    path, language = LEXICONS[name]
    lexforge.import_lexicon([shared / "data" / path], language=language)
    with Project() as project:
        assert check_law(project, tmp_path, size=15, seed=2) == (15, [])
