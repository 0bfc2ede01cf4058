"""Serbian in its other script."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexforge import Project, add_corpus, export, import_lexicon
from lexforge.errors import LexforgeError
from lexforge.exporters import ExportOptions
from lexforge.languages import find_language
from lexforge.languages.scripts import Transliterator

SR = find_language("sr")
CYRILLIC = ExportOptions(script="cyrillic")
TABLE = """\
konj	konj	Ncmsn
konja	konj	Ncmsg
injekcija	injekcija	Ncfsn
zanjorka	zanjorka	Ncfsn
zanjorke	zanjorka	Ncfsg
show	show	Ncmsn
"""


@pytest.fixture
def serbian():
    Path("sr.tsv").write_text(TABLE, "utf-8")
    import_lexicon(["sr.tsv"], language="sr")
    with Project() as project:
        yield project


def words(project, options=CYRILLIC):
    export(project, "wordlist", "out", options)
    return Path("out").read_text("utf-8").split()


@pytest.mark.parametrize(
    ("latin", "cyrillic"),
    [
        ("Ljubav", "Љубав"),
        ("NJUJORK", "ЊУЈОРК"),
        ("nadživeti", "надживети"),
        ("nadžak", "наџак"),
        ("Injekcija", "Инјекција"),
        ("TANJUG-a", "ТАНЈУГ-а"),
        ("taxi", "taxi"),
        ("XIV", "XIV"),
    ],
)
def test_digraphs_are_one_letter_but_for_the_exceptions(latin, cyrillic):
    assert Transliterator(SR.transliteration, SR.split_digraphs)(latin) == cyrillic


@given(st.text("lnjdža", max_size=8))
def test_a_word_comes_back_from_cyrillic(word):
    assert SR.spell(Transliterator(SR.transliteration, ["an|j"])(word)) == word


def test_forms_and_lemmas_change_and_tags_do_not(serbian):
    report = export(serbian, "triples", "out", CYRILLIC)
    assert "коња\tкоњ\tNcmsg\n" in Path("out").read_text("utf-8")
    assert "show" in report.warnings[0]
    export(serbian, "spacy", "out", CYRILLIC)
    assert json.loads(Path("out").read_bytes())["Коња"] == "коњ"
    export(serbian, "hunspell", "sr", CYRILLIC)
    assert "инјекција\n" in Path("sr.dic").read_text("utf-8")


def test_the_corpus_tells_what_the_language_file_does_not(serbian):
    assert "зањорке" in words(serbian)
    Path("text.txt").write_text("Занјорка и занјорком, коња и коња и конја.\n", "utf-8")
    add_corpus(serbian, [Path("text.txt")])
    assert words(serbian) == ["show", "занјорка", "занјорке", "инјекција", "коњ", "коња"]


def test_a_lexicon_in_cyrillic_is_written_in_latin(serbian):
    export(serbian, "triples", "cyrillic.tsv", CYRILLIC)
    import_lexicon(["cyrillic.tsv"], language="sr", store="cyrillic.db")
    with Project("cyrillic.db") as project:
        assert words(project, ExportOptions(script="Latin")) == words(serbian, ExportOptions())


def test_a_script_that_the_language_lacks_is_refused(project):
    with pytest.raises(LexforgeError, match="Give --script latin"):
        words(project)


def test_listings_take_the_script_too(serbian, run):
    cyrillic = ("--script", "cyrillic", "--format")
    assert "коња\tкоњ\tNcmsg" in run("inflect", "коњ", *cyrillic, "tsv").stdout
    for pattern in ("[њљ]$", "nj$"):
        assert json.loads(run("find", pattern, *cyrillic, "jsonl").stdout)["lemma"] == "коњ"
    listed = json.loads(run("analyze", "konja", *cyrillic, "jsonl").stdout)
    assert (listed["form"], listed["analyses"][0]["lemma"]) == ("коња", "коњ")


def test_so_do_predictions_and_cards(serbian, run):
    Path("text.txt").write_text("viljuška i viljuške, viljuška i viljuške\n" * 5, "utf-8")
    add_corpus(serbian, ["text.txt"])
    run("round")
    for command in (["predict", "viljuška", "--explain"], ["queue"]):
        for format_ in ("table", "tsv", "jsonl"):
            plain = run(*command, "--format", format_).stdout
            written = run(*command, "--format", format_, "--script", "cyrillic").stdout
            assert "viljušk" in plain
            assert "viljušk" not in written
            assert SR.spell(written).split() == plain.split()
    assert "Leave out" in run("queue", "-o", "x.tsv", "--script", "cyrillic", fails=True).stderr
