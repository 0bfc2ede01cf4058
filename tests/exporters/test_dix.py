"""`export dix` and `export expanded`, with lttoolbox as the reference."""

import difflib
import lzma
import re
import subprocess
from datetime import datetime
from pathlib import Path

import pytest

from lexforge.curation.adding import add_lexeme, store_lexemes
from lexforge.errors import LexforgeError
from lexforge.exporters import ExportOptions, export
from lexforge.formats.dix.writing import dix_bytes, dix_diff
from lexforge.importers import import_lexicon
from lexforge.lexicon import Entry, Lexeme, Paradigm, Row
from lexforge.project import Project
from lexforge.store import lexemes, paradigms
from lexforge.store.lexemes import Origin, State

DIX = """\
<?xml version="1.0" encoding="UTF-8"?>
<dictionary>
\t<alphabet>abc</alphabet>
\t<sdefs>
\t\t<sdef n="n"/><sdef n="adj"/><sdef n="vblex"/><sdef n="tv"/><sdef n="iv"/>
\t\t<sdef n="sg"/><sdef n="pl"/><sdef n="comp"/>
\t</sdefs>
\t<pardefs>
\t\t<pardef n="žen/a">
\t\t\t<e><p><l>a</l><r>a<s n="n"/><s n="sg"/></r></p></e>
\t\t\t<e><p><l>e</l><r>a<s n="n"/><s n="pl"/></r></p></e>
\t\t\t<e r="LR"><p><l>ê</l><r>a<s n="n"/><s n="pl"/></r></p></e>
\t\t</pardef>
\t\t<pardef n="nov"><e><p><l/><r><s n="adj"/></r></p></e></pardef>
\t\t<pardef n="noviji"><e><p><l>iji</l><r><s n="adj"/><s n="comp"/></r></p></e></pardef>
\t\t<pardef n="tv"><e><p><l>ti</l><r>ti<s n="vblex"/><s n="tv"/></r></p></e></pardef>
\t\t<pardef n="iv"><e><p><l>ti</l><r>ti<s n="vblex"/><s n="iv"/></r></p></e></pardef>
\t</pardefs>
\t<section id="main" type="standard">
\t\t<e lm="baka"><i>bak</i><par n="žen/a"/></e>
\t\t<e lm="nov"><i>nov</i><par n="nov"/></e>
\t\t<e lm="nov"><p><l>najnov</l><r>nov</r></p><par n="noviji"/></e> <!-- naj- -->
\t\t<e lm="piti"><i>pi</i><par n="tv"/></e>
\t\t<e lm="žena"><i>žen</i><par n="žen/a"/></e>
\t\t<e lm="baka"><i>bak</i><par n="žen/a"/></e>
\t\t<e lm="a/a"><i>a/<a/></i><par n="žen/a"/></e>
\t</section>
\t<section id="final" type="inconditional">
\t\t<e><re>[0-9]+</re><par n="nov"/></e>
\t</section>
</dictionary>
"""


def imported(text, name="in.dix", language="hr", store="lexforge.db"):
    Path(name).write_bytes(text.encode())
    import_lexicon([name], language=language, store=store)
    return Project(store)


@pytest.fixture
def small():
    with imported(DIX) as project:
        yield project


def changed_lines(project, before=DIX):
    lines = difflib.ndiff(before.splitlines(), dix_bytes(project).decode().splitlines())
    return [line[0] + line[2:].strip() for line in lines if line[0] in "+-"]


def retire(project, lemma):
    lexeme = project.lexicon().lookup(lemma)[0]
    with project.store.writing() as db:
        lexemes.set_state(db, [lexeme.id], State.RETIRED)
    return lexeme


def store(project, lexeme, *new_paradigms):
    with project.store.writing() as db:
        for paradigm in new_paradigms:
            paradigms.add(db, paradigm)
        store_lexemes(db, [lexeme], Origin.REVIEWED)


def output_of(*command, stdin=""):
    return subprocess.check_output(command, input=stdin, encoding="utf-8")


def analysed(project, text):
    export(project, "dix", "out.dix")
    output_of("lt-comp", "rl", "out.dix", "out.bin")
    output_of("lt-comp", "lr", "out.dix", "out.bin")
    return output_of("lt-proc", "out.bin", stdin=f"{text}\n").strip()


def expanded(project, **options):
    report = export(project, "expanded", "out.txt", ExportOptions(**options))
    lines = Path("out.txt").read_text("utf-8").splitlines()
    assert report.count == len(lines)
    return lines


def assert_expands_like_its_dix(project):
    export(project, "dix", "out.dix")
    assert sorted(expanded(project)) == sorted(output_of("lt-expand", "out.dix").splitlines())


def assert_reimport_changes_nothing(project):
    before, content = project.lexicon().lexemes, dix_bytes(project)
    Path("own.dix").write_bytes(content)
    changes = import_lexicon(["own.dix"], store=project.store.path)[0].changes
    assert changes.added == changes.changed == changes.removed == changes.changed_paradigms == []
    assert project.lexicon().lexemes == before
    assert dix_bytes(project) == content


def test_an_unedited_dictionary_comes_back_byte_for_byte(store_location):
    text = "\ufeff" + DIX.replace("\n", "\r\n")
    with imported(text, store=store_location) as project:
        export(project, "dix", "out.dix")
        assert Path("out.dix").read_bytes() == text.encode()
        assert dix_diff(project) == ""


def test_additions_go_beside_words_of_their_kind(small, lttoolbox):
    add_lexeme(small, "kuća", like="žena")
    add_lexeme(small, "plav", like="nov")
    shown = re.findall(r'^([ +])\t\t<e lm="(.*?)"', dix_diff(small), re.MULTILINE)
    order = " ".join(sign.strip() + lemma for sign, lemma in shown)
    assert order == "baka nov nov +plav +plav piti žena baka +kuća a/a"
    assert changed_lines(small) == [
        '+<e lm="plav"><i>plav</i><par n="nov"/></e>',
        '+<e lm="plav"><p><l>najplav</l><r>plav</r></p><par n="noviji"/></e>',
        '+<e lm="kuća"><i>kuć</i><par n="žen/a"/></e>',
    ]
    assert analysed(small, "kuće najplaviji") == "^kuće/kuća<n><pl>$ ^najplaviji/plav<adj><comp>$"
    assert_expands_like_its_dix(small)
    assert_reimport_changes_nothing(small)


def test_an_addition_that_would_merge_with_a_namesake_is_marked(small):
    add_lexeme(small, "piti", paradigm="iv")
    assert changed_lines(small) == ['+<e lm="piti" c="lexeme 1"><i>pi</i><par n="iv"/></e>']
    assert_reimport_changes_nothing(small)


@pytest.mark.parametrize("lemma", ["baka", "žena", "a/a"])
def test_a_retired_lexeme_takes_only_its_own_lines(small, lttoolbox, lemma):
    retire(small, lemma)
    assert [line[: 8 + len(lemma)] for line in changed_lines(small)] == [f'-<e lm="{lemma}']
    assert_expands_like_its_dix(small)
    assert_reimport_changes_nothing(small)


def test_a_repair_leaves_the_lines_that_it_keeps(small, lttoolbox):
    old = retire(small, "žena")
    missing = Entry("ženo", "žena", "", (Row("", "", "<n><sg><voc>"),))
    store(small, Lexeme("žena", "n", (*old.entries, missing)))
    assert changed_lines(small) == [
        '+<sdef n="voc"/>',
        '+<e lm="žena"><p><l>ženo</l><r>žena<s n="n"/><s n="sg"/><s n="voc"/></r></p></e>',
    ]
    assert_expands_like_its_dix(small)
    assert_reimport_changes_nothing(small)


def test_only_the_new_paradigms_in_use_are_written(small, lttoolbox):
    used = Paradigm("ok/o", (Row("o", "o", "<n><sg>"), Row("a li", "o", "<n><du>+li<part>")))
    unused = Paradigm("unused", (Row("", "", "<x>"),))
    store(small, Lexeme("oko", "n", (Entry("ok", "ok", "ok/o"),)), used, unused)
    assert b"unused" not in dix_bytes(small)
    assert analysed(small, "oka li") == "^oka li/oko<n><du>+li<part>$"
    assert_expands_like_its_dix(small)
    assert_reimport_changes_nothing(small)


def test_a_paradigm_with_a_parameter_is_written_as_the_source_writes_it():
    text = DIX.replace("<l>e</l>", "<l><prm/>e</l>").replace(
        '<i>žen</i><par n="žen/a"/>', '<i>žen</i><par n="žen/a" prm="n"/>'
    )
    with imported(text) as project:
        add_lexeme(project, "stena", like="žena")
        assert changed_lines(project, text) == [
            '+<e lm="stena"><i>sten</i><par n="žen/a" prm="n"/></e>'
        ]
        assert "stenne:stena<n><pl>" in expanded(project)
        assert_reimport_changes_nothing(project)


@pytest.mark.parametrize(
    ("singular", "plural", "written"),
    [("Ncfsn", "Ncfpn", "<Ncfpn>"), ("N;NOM;SG", "N;NOM;PL", "<N><NOM><PL>")],
)
def test_a_full_form_lexicon_becomes_a_whole_dictionary(lttoolbox, singular, plural, written):
    words = {"hiša": "hiše", "čebela": "čebele", "črna luknja": "črne luknje", "A&B": "A&B-ji"}
    rows = "".join(f"{x}\t{x}\t{singular}\n{y}\t{x}\t{plural}\n" for x, y in words.items())
    with imported("form\tlemma\ttag\n" + rows, "in.tsv", "sl") as project:
        assert analysed(project, " ".join(words.values())) == " ".join(
            f"^{form}/{lemma}{written}$" for lemma, form in words.items()
        )
        assert "Č" in dix_bytes(project).decode().split("alphabet")[1]
        assert_expands_like_its_dix(project)


def test_expanded_is_the_output_of_lt_expand(small, lttoolbox):
    assert expanded(small) == output_of("lt-expand", "in.dix").splitlines()


@pytest.mark.parametrize("content", [None, b"", b"\x1f\x8b\x08damaged"])
def test_a_lost_listing_is_built_again(small, content):
    lines, path = expanded(small), small.build_path("listing.json.gz")
    path.unlink() if content is None else path.write_bytes(content)
    assert expanded(small) == lines


def test_a_stale_listing_is_not_used(small):
    stale = small.build_path("listing.json.gz").read_bytes()
    imported(DIX.replace("bak", "mam")).store.close()
    small.build_path("listing.json.gz").write_bytes(stale)
    assert "mame:mama<n><pl>" in expanded(small)


def test_options_of_expanded():
    with imported(DIX.replace('lm="piti"', 'lm="piti" lang="sr"')) as project:
        add_lexeme(project, "kuća", like="žena")
        recent = expanded(project, since=datetime(2000, 1, 1), analysis_only=False)
        assert recent == ["kuća:kuća<n><sg>", "kuće:kuća<n><pl>"]
        serbian_only = set(expanded(project, language="sr")) - set(expanded(project))
        assert serbian_only == {"piti:piti<vblex><tv>"}
        with pytest.raises(LexforgeError, match="no variety"):
            expanded(project, language="sl")


def test_slovene_comes_back_whole_and_expands_like_lt_expand(shared, lttoolbox):
    path = shared / "data/lexicons/apertium-slv.dix.xz"
    import_lexicon([path], language="sl", store="lexforge.db")
    with Project("lexforge.db") as project:
        export(project, "dix", "out.dix")
        assert Path("out.dix").read_bytes() == lzma.decompress(path.read_bytes())
        assert expanded(project) == output_of("lt-expand", "out.dix").splitlines()


def test_a_word_outlives_the_emptying_of_its_paradigm(small, lttoolbox):
    add_lexeme(small, "biti", like="piti")
    imported(DIX.replace('"tv"><e>', '"tv"><e i="yes">')).store.close()
    assert analysed(small, "biti piti") == "^biti/biti<vblex><tv>$ ^piti/*piti$"
