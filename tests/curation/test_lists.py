"""Lists of lemmas, and finding lexemes."""

import json
from pathlib import Path

import openpyxl
import pytest
import streamlit
from streamlit.testing.v1 import AppTest

from lexforge import (
    LexforgeError,
    Project,
    add_from,
    decide_sheet,
    find,
    import_lexicon,
    queued_items,
    run_round,
    undo,
)
from lexforge.curation.cards import next_card
from lexforge.curation.verdicts import candidates_of

LIST = [
    ["New terms", "", "", ""],
    ["Lemma", "Like", "Rod", "Genitive"],
    ["romobil", "prozor", "", ""],
    ["tipkovnica", "", "ž", ""],
    ["zaslon", "žena", "m", "zaslona"],
    ["voda", "", "f", ""],
    ["123", "", "", ""],
    ["miš", "", "q", ""],
]
CELLS = [(case, number) for number in ("SG", "PL") for case in ("NOM", "GEN", "ACC", "INS")]


def write(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def first(item):
    return candidates_of(item)[0].lexeme


def test_what_a_list_determines_is_added_and_the_rest_is_reviewed_first(queued):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in LIST:
        sheet.append(row)
    book.save("terms.xlsx")
    before = queued_items(queued)

    report = add_from(queued, "terms.xlsx")
    assert ([each.lemma for each in report.added], report.known) == (["romobil"], ["voda"])
    assert report.skipped.total() == 3
    assert "zaslon is left to a card" in report.warnings[-1]
    assert {first(item).lemma: first(item).entries[0].paradigm for item in report.queued} == {
        "tipkovnica": "ulic/a__n",
        "zaslon": "prozor__n",
    }
    assert not add_from(queued, "terms.xlsx").batch
    assert next_card(queued, "ana").item.word == "tipkovnica"

    assert undo(queued, "ana", report.batch).count == 3
    assert queued_items(queued) == before and "romobil" not in queued.lexicon()


def test_a_listed_card_outlasts_a_round_and_has_its_examples(queued):
    text = "lemma,like\nzaslon,prozor\ninfluencerica,žena\n"
    report = add_from(queued, write("a.csv", text), queue_all=True)
    assert not report.added and report.queued[0].examples == () != report.queued[1].examples
    run_round(queued)
    assert queued_items(queued, 2) == report.queued[::-1]
    undo(queued, "ana", report.batch)
    words = {item.word for item in queued_items(queued)}
    assert "influencerica" in words and "zaslon" not in words


@pytest.mark.parametrize(
    ("lemma", "forms", "paradigm"),
    [
        ("čip", "čȋp čipa čip čipom čipovi čipova čipove čipovima", "grad__n"),
        ("čip", "čip čipa čip čipom čipi čipa čipe čipima", "prozor__n"),
    ],
)
def test_a_unimorph_table_picks_the_paradigm_by_its_forms(queued, lemma, forms, paradigm):
    rows = zip(forms.split(), CELLS, strict=True)
    text = "".join(f"{lemma}\t{form}\tN;{case};{number}\n" for form, (case, number) in rows)
    (added,) = add_from(queued, write("hbs", text)).added
    assert (added.lemma, added.entries[0].paradigm) == (lemma, paradigm)


def test_forms_that_no_paradigm_has_give_a_card_that_says_so(queued):
    (card,) = add_from(queued, write("a.tsv", "lemma\tforms\nčip\tčipa, čipxx\n")).queued
    assert "has no form čipxx" in card.reason and "čipa" in queued.lexicon().changed([first(card)])


@pytest.mark.parametrize("name", ["apertium-eng-hrv.dix", "pair.dix"])
def test_a_bilingual_dictionary_queues_the_lemmas_that_are_lacking(queued, name):
    words = [("water", "voda", "n f"), ("pain", "bol", "n f"), ("to click", "klikati", "vblex")]
    entries = (
        f"<e><p><l>{english}<s n='n'/></l><r>{ours}"
        + "".join(f"<s n='{tag}'/>" for tag in tags.split())
        + "</r></p></e>"
        for english, ours, tags in words
    )
    write(
        name,
        f"<dictionary><section id='a' type='standard'>{''.join(entries)}</section></dictionary>",
    )
    report = add_from(queued, name)
    assert (report.added, report.known) == ([], ["voda"])
    assert [first(item).entries[0].paradigm for item in report.queued] == [
        "stvar__n",
        "čit/ati__vblex",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "čip\nlema\n",
        "\ufeffLEMMA\r\n\r\nčip\r\nlema\r\n",
        '"čip";\n"lema";\n',
        "Terms of 2026\nword,class\nčip,noun\nlema,N\n",
    ],
)
def test_a_list_may_be_saved_in_many_ways(queued, text):
    assert [item.word for item in add_from(queued, write("a", text)).queued] == ["čip", "lema"]


def test_a_form_of_a_known_word_is_not_added_unseen(queued):
    forms = "novijeg, novijem, novijim, novijih, novija, noviju, novijoj"
    report = add_from(queued, write("a.tsv", f"lemma\tforms\nvoda\t\nnoviji\t{forms}\n"))
    assert (report.added, report.known) == ([], ["voda"])


def test_a_compound_that_is_only_covered_gets_its_card():
    entries = "".join(
        f"<e><i>{word}</i><par n='n'/></e>" for word in ("hus", "dør", "bil", "bord", "glas")
    )
    endings = "".join(
        f"<e{way}><p><l>{ending}</l><r><s n='n'/><s n='{tag}'/></r></p></e>"
        for way, ending, tag in [
            ("", "", "sg"),
            ("", "e", "pl"),
            (" r='LR'", "", "compound-only-L"),
            (" r='LR'", "", "compound-R"),
        ]
    )
    tags = "".join(f"<sdef n='{x}'/>" for x in ("n", "sg", "pl", "compound-only-L", "compound-R"))
    write(
        "da.dix",
        f"<dictionary><sdefs>{tags}</sdefs><pardefs><pardef n='n'>{endings}</pardef></pardefs>"
        f"<section id='a' type='standard'>{entries}</section></dictionary>",
    )
    import_lexicon(["da.dix"], language="da")
    with Project() as project:
        assert "husdør" in project.lexicon()
        add_from(project, write("a.csv", "lemma,like\nhusdør,dør\n"), queue_all=True)
        assert next_card(project, "ana").item.word == "husdør"
        decide_sheet(project, write("b.csv", "form,verdict\nhusdør,1\n"), "ana")
        assert project.lexicon().lists("husdør") and not queued_items(project)


def test_what_is_no_list_is_refused(queued):
    with pytest.raises(LexforgeError, match="no list of lemmas"):
        add_from(queued, write("a.csv", "čip,m\nlema,f\n"))
    monolingual = (
        "<dictionary><section><e><p><l>a</l><r>a<s n='n'/></r></p></e></section></dictionary>"
    )
    with pytest.raises(LexforgeError, match="not a bilingual"):
        add_from(queued, write("a.dix", monolingual))


def test_the_workbench_shows_a_list_before_any_round(project):
    add_from(project, write("a.txt", "tipkovnica\n"))
    app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=120).run()
    streamlit.cache_resource.clear()
    assert not app.exception
    assert any("tipkovnicama" in each.proto.body for each in app.main.get("html"))


def test_find(project, run):
    run("add", "--from", write("a.csv", "lemma,like\nromobil,prozor\n"))
    listed = run("find", "^(rom|proz)", "--paradigm", "prozor__n", "--format", "jsonl").stdout
    assert [(row["lemma"], row["origin"]) for row in map(json.loads, listed.splitlines())] == [
        ("prozor", "imported"),
        ("romobil", "reviewed"),
    ]
    assert len(find(project)) == len(project.lexicon().lexemes)
    assert [each.lexeme.lemma for each in find(project, origin="reviewed")] == ["romobil"]
    assert {each.lexeme.word_class for each in find(project, "ti$", word_class="vblex")} == {
        "vblex"
    }
    for mistake in ({"pattern": "*ica"}, {"paradigm": "prozor_n"}, {"word_class": "noun"}):
        with pytest.raises(LexforgeError, match=r"regular expression|There is no"):
            find(project, **mistake)


def test_capitals_that_every_word_of_a_list_has_are_kept_only_by_names(queued):
    rows = "Lemma,Like\nVoda,\nKnjiga,\nUlica,\nGrad,\nRuter,Prozor\nVirje,Zagreb\n"
    report = add_from(queued, write("terms.csv", rows))
    assert report.known == ["voda", "knjiga", "ulica", "grad"]
    assert [each.lemma for each in report.added] == ["ruter", "Virje"]
    names = add_from(queued, write("names.csv", "lemma,class\nVoda,np\nKnjiga,np\n"))
    assert not names.known


def test_a_bilingual_dictionary_gives_our_variety_and_both_genders_of_a_homonym(queued):
    words = [
        ("kruh", "mi", "alt='hbs_HR'"),
        ("hleb", "mi", "alt='hbs_SR'"),
        ("miš", "ma", "i='yes'"),
    ]
    words += [("bol", "f", ""), ("bol", "mi", ""), ("voda", "mi", "")]
    entry = "<e {2}><i>{0}<s n='n'/><s n='{1}'/></i></e>"
    section = "".join(entry.format(*each) for each in words)
    text = f"<dictionary><section id='a' type='standard'>{section}</section></dictionary>"
    report = add_from(queued, write("hrv-eng.dix", text))
    assert [item.word for item in report.queued] == ["kruh", "bol"]
    offered = {each.lexeme.entries[0].paradigm for each in candidates_of(report.queued[1])}
    assert {"stvar__n", "prozor__n"} <= offered
    assert "has voda only as <n><f>" in report.warnings[-1]


@pytest.mark.parametrize("said", ["noun,ž. r.", ",ženski rod", "noun (f),", "im. ž,"])
def test_a_gender_is_understood_as_dictionaries_write_it(queued, said):
    (card,) = add_from(queued, write("a.csv", f"lemma,class,gender\nbol,{said}\n")).queued
    assert first(card).entries[0].paradigm == "stvar__n"
