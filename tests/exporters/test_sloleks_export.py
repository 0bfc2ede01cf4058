import hashlib
import lzma
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from lxml import etree

from lexforge import Project, add_lexeme, change, export, import_lexicon, undo
from lexforge.errors import LexforgeError
from lexforge.exporters import ExportOptions
from lexforge.formats import fullform

PATTERNS = """\
Sz1.1.o\tSozei: ~a, Sozer: ~e\tUSED\t\t\r
Sz9.9.o\tSozei: ~ca, Sozer: ~ce\tUSED\t\t\r
Sm1.1.o\tSomer: ~a|~u, Somei: ~Ø\tUSED\t\t\r
\r
R3.1\tRsn: ~o, Rsr: ~eje, Rss: ~eje\tUSED\t\t\r
"""


def word_form(msd, form, accent):
    return f"""<wordForm><msd language="sl" system="JOS">{msd}</msd><formRepresentations>
    <orthographyList><orthography morphologyPatterns="Sz1.1.o" id="7"><form>{form}</form>
    </orthography></orthographyList><accentuationList type="dynamic"><accentuation status="odd">
    <form>{accent}</form></accentuation></accentuationList><pronunciationList><pronunciation>
    <form script="IPA">{form}</form></pronunciation></pronunciationList>
    </formRepresentations></wordForm>"""


LEXICON = f"""<lexicon><entry><head><status>MANUAL</status><headword><lemma>miza</lemma></headword>
<lexicalUnit sloleksId="LE_1" sloleksKey="S_miza" type="single"><lexeme>miza</lexeme></lexicalUnit>
<grammar><category>noun</category></grammar><measureList/><comment>a &amp; b</comment></head><body>
<wordFormList>{word_form("Sozei", "miza", "míza")}{word_form("Sozer", "mize", "míze")}
</wordFormList></body></entry></lexicon>"""


@pytest.fixture
def sloleks():
    Path("sloleks.xml").write_text(LEXICON, "utf-8")
    import_lexicon(["sloleks.xml"], language="sl")
    with Project() as project:
        yield project


def import_patterns(text=PATTERNS):
    Path("patterns.tsv").write_text(text, "utf-8-sig")
    import_lexicon(["patterns.tsv"], language="sl")


def parsed(path):
    return etree.parse(path, etree.XMLParser(remove_blank_text=True)).getroot()


def canonical(element):
    return etree.tostring(element, method="c14n")


def exported(project, **options):
    export(project, "sloleks", "out.xml", ExportOptions(**options))
    return parsed("out.xml")


def spellings(entry):
    return [
        (each.getparent().getparent().getparent()[0].text, each[0].text, *each.attrib.values())
        for each in entry.iter("orthography")
    ]


def test_an_imported_entry_comes_back_with_all_that_it_had(sloleks):
    assert canonical(exported(sloleks)) == canonical(parsed("sloleks.xml"))


@pytest.mark.parametrize("stored", ["Ncfsn", "Sozei"])
def test_so_does_one_with_english_msds_whichever_the_store_has(stored):
    english = LEXICON.replace("Sozei", "Ncfsn").replace("Sozer", "Ncfsg").replace('"sl"', '"en"')
    Path("english.xml").write_text(english, "utf-8")
    Path("first.tsv").write_text(f"riba\triba\t{stored}\n", "utf-8")
    for name in ("first.tsv", "english.xml"):
        import_lexicon([name], language="sl")
    with Project() as project:
        assert canonical(exported(project)[1]) == canonical(parsed("english.xml")[0])
        change(project, "miza", replace=("mize", "mizi"))
        entry = exported(project)[1]
    assert [each[:2] for each in spellings(entry)] == [("Ncfsn", "miza"), ("Ncfsg", "mizi")]
    assert entry.xpath(".//accentuation/form/text()") == ["míza"]


def test_a_new_entry_gets_its_key_id_and_the_code_of_its_model(sloleks):
    start = datetime.now(UTC)
    add_lexeme(sloleks, "riba", like="miza")
    (entry,) = exported(sloleks, since=start)
    unit = entry.find("head/lexicalUnit")
    assert unit.get("sloleksKey") == "S_riba"
    assert unit.get("sloleksId") == f"LE_{hashlib.md5(b'S_riba').hexdigest()}"
    assert [each.text for each in entry.find("head/grammar")] == ["noun", "common", "feminine"]
    assert spellings(entry) == [("Sozei", "riba", "Sz1.1.o"), ("Sozer", "ribe", "Sz1.1.o")]
    assert not entry.xpath(".//accentuation | .//pronunciation | .//measure")


@pytest.mark.parametrize(
    ("lemma", "code", "forms"),
    [
        ("most", "Sm1.1.o", "mosta mostu most"),
        ("ulica", "Sz1.1.o", "ulica ulice"),  # though Sz9.9.o fits it more narrowly
        ("hitro", "R3.1", "hitro hitreje najhitreje"),
    ],
)
def test_a_word_inflects_by_an_official_pattern(sloleks, lemma, code, forms):
    import_patterns()
    add_lexeme(sloleks, lemma, paradigm=code)
    _, entry = exported(sloleks)
    assert [each[1:] for each in spellings(entry)] == [(form, code) for form in forms.split()]


def test_a_corrected_form_loses_its_accent_and_nothing_else_changes(sloleks):
    start = datetime.now(UTC)
    decision = change(sloleks, "miza", replace=("mize", "mizi"))
    (entry,), (before,) = exported(sloleks, since=start), parsed("sloleks.xml")
    assert canonical(entry[0]) == canonical(before[0])
    first, second = entry.iter("wordForm")
    assert canonical(first) == canonical(next(before.iter("wordForm")))
    assert second.xpath(".//form/text()") == ["mizi"]
    assert not second.xpath(".//@morphologyPatterns | .//accentuationList")
    undo(sloleks, "script", decision.batch)
    assert canonical(exported(sloleks)[0]) == canonical(before)


def test_another_inflection_keeps_the_id_and_changes_the_grammar(sloleks):
    import_patterns()
    change(sloleks, "miza", paradigm="Sm1.1.o")
    (entry,) = exported(sloleks)
    assert entry.xpath(".//@sloleksId | .//grammar/*/text()") == [
        "LE_1",
        "noun",
        "common",
        "masculine",
    ]
    assert {each[::2] for each in spellings(entry)} == {("Somei", "Sm1.1.o"), ("Somer", "Sm1.1.o")}


def test_a_homonym_has_a_key_of_its_own_in_any_export(sloleks):
    import_patterns()
    start = datetime.now(UTC)
    add_lexeme(sloleks, "miza", paradigm="Sm1.1.o")
    assert exported(sloleks).xpath(".//@sloleksKey") == ["S_miza", "S_miza_2"]
    assert exported(sloleks, since=start).xpath(".//@sloleksKey") == ["S_miza_2"]


def test_a_table_with_english_msds_finds_its_patterns():
    Path("table.tsv").write_text("ulica\tulica\tNcfsn\nulice\tulica\tNcfsg\nin\tin\tCc\n", "utf-8")
    import_lexicon(["table.tsv"], language="sl")
    import_patterns()
    with Project() as project:
        (warning,) = export(project, "sloleks", "out.xml").warnings
    assert warning == "1 entries have no pattern code: in."
    assert ("Sozer", "ulice", "Sz9.9.o") in spellings(parsed("out.xml"))


def test_the_pattern_file_may_have_been_through_a_spreadsheet(sloleks):
    import_patterns('Koda;Oblike\n;\n"Sm1.1.o";"Somei: ~Ø, Somer: ~a";"USED"\n')
    assert add_lexeme(sloleks, "most", paradigm="Sm1.1.o").word_class == "S"


@pytest.mark.parametrize(
    ("text", "message"),
    [(PATTERNS + "X\tSomei ~a ~b", "patterns.tsv:6: .* no cell"), (PATTERNS * 2, "listed twice")],
)
def test_a_faulty_pattern_file_names_its_line(sloleks, text, message):
    with pytest.raises(LexforgeError, match=message):
        import_patterns(text)


def test_another_language_is_refused(project):
    with pytest.raises(LexforgeError, match="is for Slovene"):
        export(project, "sloleks", "out.xml")


@pytest.fixture
def samples(shared):
    folder = shared / "data/formats/sloleks"
    Path("all.xml").write_bytes(lzma.decompress((folder / "all_isotopes.xml.xz").read_bytes()))
    return folder


def assert_valid(root, samples):
    for name in ("morphological_lexicon.xsd", "inventory.xsd"):  # without what lies at w3.org
        text = re.sub(r"<xsd:import[^>]*>", "", (samples / name).read_text("utf-8"))
        Path(name).write_text(text, "utf-8")
    etree.XMLSchema(file="morphological_lexicon.xsd").assertValid(root)


def test_the_real_sample_comes_back_equal_and_is_valid_with_additions(samples):
    import_lexicon(["all.xml", samples / "patterns_for_generation.tsv.xz"], language="sl")
    with Project() as project:
        assert canonical(exported(project)) == canonical(parsed("all.xml"))
        add_lexeme(project, "klikniti", paradigm="G1.2.d")
        add_lexeme(project, "blogoven", paradigm="P3.2.p")
        add_lexeme(project, "Kevin", like="Abdul")
        add_lexeme(project, "guglniti", like="ahniti")  # G3.2.d has the same forms
        change(project, "golf", replace=("golfom", "golfem"))
        root = exported(project)
    assert_valid(root, samples)
    codes = [set(entry.xpath(".//@morphologyPatterns")) for entry in root[-4:]]
    assert codes == [{"G1.2.d"}, {"P3.2.p"}, {"Sm1.2.l"}, {"G1.2.d"}]
    assert ("Ppssmi", "najblogovnejša", "P3.2.p") in spellings(root[-3])


def test_a_store_that_kept_no_xml_gives_its_facts_back(samples, monkeypatch):
    monkeypatch.setattr(fullform, "with_original", lambda details, _: details)
    import_lexicon(["all.xml"], language="sl")
    with Project() as project:
        report = export(project, "sloleks", "out.xml")
    assert "import Sloleks again" in report.warnings[0]
    assert not report.lost
    assert_valid(root := parsed("out.xml"), samples)
    for ours, theirs in zip(root, parsed("all.xml"), strict=True):
        assert canonical(ours[0]) == canonical(theirs[0])
        assert set(ours.xpath(".//form/text()")) == set(theirs.xpath(".//form/text()"))
