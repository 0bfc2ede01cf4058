"""What real Apertium dictionaries have: varieties, empty parameters, sections and authors."""

import lzma
from pathlib import Path

import pytest

from apertium_dix import DixError, Listing, parse
from lexforge import LexforgeError, Project, add_lexeme, export, import_lexicon
from lexforge.exporters import ExportOptions
from lexforge.formats.dix.writing import dix_diff

DIX = """<dictionary><sdefs><sdef n="n"/></sdefs><pardefs>
<pardef n="N"><e><p><l/><r><s n="n"/></r></p></e></pardef>
<pardef n="A" alt="oc@aran"><e><p><l/><r><s n="n"/></r></p></e></pardef>
<pardef n="P"><e><i>i<prm/></i><par n="N"/></e></pardef>
</pardefs>
<section id="main" type="standard">
<e lm="lenga" alt="oc"><i>lenga</i><par n="N"/></e>
<e lm="lengua" alt="oc@aran"><i>lengua</i><par n="A"/></e>
<e lm="fini"><i>fin</i><par n="P" prm=""/></e>
<e lm="agi"><i>ag</i><par n="P__"/></e>
<e lm="amic"><i>am</i><par n="P__c"/></e>
</section>
<section id="unchecked" type="standard">
<e lm="pic"><i>p</i><par n="P" prm="c"/></e>
</section></dictionary>"""


@pytest.fixture(autouse=True)
def dix(away_from_real_stores):
    Path("oc.dix").write_text(DIX)


def known():
    with Project() as project:
        return {x for x in ("lenga", "lengua", "fini", "agi", "amic") if x in project.lexicon()}


def test_the_variety_is_the_languages_own_until_another_is_chosen(run):
    assert "--alt oc@aran" in run("import", "oc.dix", "--language", "oc").stderr
    assert known() == {"lenga", "fini", "agi", "amic"}
    run("import", "oc.dix", "--alt", "oc@aran")
    assert known() == {"lengua", "fini", "agi", "amic"}
    assert import_lexicon(["oc.dix"], language="oc")[0].changes is None


def test_a_variety_that_is_not_on_offer_names_those_that_are():
    with pytest.raises(LexforgeError, match="--alt oc or --alt oc@aran"):
        import_lexicon(["oc.dix"], language="oc", variety={"alt": "aran"})
    (report,) = import_lexicon(["oc.dix"], language="oci")
    assert "--alt oc or --alt oc@aran" in report.source.warnings[0]


def test_new_entries_are_written_so_that_every_variety_builds():
    import_lexicon(["oc.dix"], language="oc", variety={"alt": "oc@aran"})
    with Project() as project:
        add_lexeme(project, "aigua", like="lengua")
        add_lexeme(project, "puni", like="agi")
        diff = dix_diff(project)
    assert '+<e lm="aigua" alt="oc@aran"><i>aigua</i><par n="A"/></e>' in diff
    assert '+<e lm="puni"><i>pun</i><par n="P" prm=""/></e>' in diff


def test_new_entries_go_to_the_chosen_section_with_their_author():
    import_lexicon(["oc.dix"], language="oc")
    with Project() as project:
        add_lexeme(project, "aiga", like="lenga")
        export(project, "dix", "new.dix", ExportOptions(section="unchecked", author="A & B"))
        with pytest.raises(DixError, match="It has: main, unchecked"):
            export(project, "diff", "new.diff", ExportOptions(section="new"))
    assert '<e lm="aiga" a="A &amp; B">' in Path("new.dix").read_text().split("unchecked")[1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tur.lexc", "ev:ev N ;\n"),
        ("tur.txt", "! Nouns\n\nMultichar_Symbols\n%<n%>\n"),
        ("tur", "# Nouns\nPATTERNS\nRoot Case\n"),
    ],
)
def test_lexc_and_lexd_are_refused(name, text):
    Path(name).write_text(text)
    with pytest.raises(LexforgeError, match="not supported"):
        import_lexicon([name], language="tr")


def test_the_french_metadix_expands_as_the_dix_that_its_stylesheet_makes(shared):
    def lines(name):
        content = lzma.decompress((shared / "data" / "lexicons" / name).read_bytes())
        return b"".join(block.text for block in Listing.of(parse(content)).blocks())

    assert hash(lines("apertium-fra.metadix.xz")) == hash(lines("apertium-fra.dix.xz"))


@pytest.mark.parametrize("format_", ["expanded", "triples"])
def test_another_variety_can_be_exported(run, format_):
    run("import", "oc.dix", "--language", "oc")
    written = run("export", format_, "--alt", "oc@aran", "-o", "-").stdout
    assert "lengua" in written and "lenga" not in written
    assert "--alt oc@aran" in run("export", format_, "--alt", "aran", "-o", "-", fails=True).stderr
