"""What a word is depends on the dictionary, and every way of asking gives the same answer."""

import json
import re
import subprocess
from pathlib import Path
from unicodedata import normalize

import pytest

import lexforge
from lexforge.counting import concordances, counts_stamp, word_counts
from lexforge.curation.lookup import analysis_table
from lexforge.store import settings
from lexforge.tagging import load_tagger, train_tagger

DIX = """<dictionary><alphabet>{alphabet}</alphabet>
<sdefs><sdef n="n"/><sdef n="pl"/><sdef n="compound-only-L"/><sdef n="compound-R"/></sdefs>
<pardefs>
<pardef n="N"><e><p><l/><r><s n="n"/></r></p></e>
  <e><p><l>s</l><r><s n="n"/><s n="pl"/></r></p></e></pardef>
<pardef n="C"><e><p><l/><r><s n="n"/></r></p></e>
  <e r="LR"><p><l/><r><s n="n"/><s n="compound-R"/></r></p></e>
  <e r="LR"><p><l>e</l><r><s n="n"/><s n="compound-only-L"/></r></p></e></pardef>
<pardef n="A"><e><p><l/><r><s n="n"/></r></p></e>
  <e><p><l>-om</l><r><s n="n"/><s n="pl"/></r></p></e></pardef>
</pardefs>
{sections}
</dictionary>"""


def section(kind, words):
    """A word may name its paradigm, as in hund:C. An underscore is a space."""
    entries = (
        f'<e lm="{stem.replace("_", " ")}"><i>{stem.replace("_", "<b/>")}</i>'
        f'<par n="{paradigm or "N"}"/></e>\n'
        for stem, _, paradigm in (word.partition(":") for word in words.split())
    )
    return f'<section id="{kind}" type="{kind}">\n{"".join(entries)}</section>'


@pytest.fixture
def open_with():
    projects = []

    def open_with(words, text, alphabet="", acx=None, **sections):
        parts = (section(*each) for each in {"standard": words, **sections}.items())
        dix = DIX.format(alphabet=alphabet, sections="\n".join(parts))
        Path("x.dix").write_text(dix, "utf-8")
        Path("x.txt").write_bytes(text.encode())
        if acx:
            pair = '<char value="{}"><equiv-char value="{}"/></char>'.format(*acx)
            Path("x.acx").write_text(f"<analysis-chars>{pair}</analysis-chars>", "utf-8")
        lexforge.import_lexicon(["x.dix"], language="xx")
        projects.append(project := lexforge.Project())
        lexforge.add_corpus(project, ["x.txt"])
        return project

    yield open_with
    for project in projects:
        project.store.close()


def unknown(project):
    words = lexforge.unknown_words(project, noise=True).words
    return {word.form: word.count for word in words if word.kind != "compound"}


# What lt-proc leaves unknown, and lexforge too.
AS_LT_PROC = {
    "elision": (
        ("homme dit il", "l'homme dit-il l'enfant L’enfant, l' «homme» dit-elle"),
        {"postblank": "l'"},
        {"enfant": 2, "elle": 1},
    ),
    "enclitic": (("ti", "ti'm kador'm"), {"preblank": "'m"}, {"kador": 1}),
    "prefix": (("hus", "exhus exbil"), {"inconditional": "ex"}, {"bil": 1}),
    "middle dot": (("col·legi", "col·legis paral·lel"), {"alphabet": "·"}, {"paral·lel": 1}),
    "hyphen as a letter": (("hus bil", "hus-bil"), {"alphabet": "-"}, {"hus-bil": 1}),
    "punctuation in a word": (
        ("km/h dan", "km/h dan/noć (km/h) dan/ m/h"),
        {},
        {"noć": 1, "m": 1, "h": 1},
    ),
    "multiword": (
        ("parce_que que San_Marino", "(Parce que) parce, que San Marinos san marino"),
        {},
        {"parce": 1, "san": 1, "marino": 1},
    ),
    "multiword with an elision": (
        ("parce_qu' il", "parce qu'il"),
        {"postblank": "qu' parce_qu'"},
        {},
    ),
    "abbreviation": (("etc.", "etc. etc., etc dr."), {}, {"etc": 1, "dr": 1}),
    "compounds": (("hund:C hus:C", "hundehus hundehusehund hunde"), {}, {"hunde": 1}),
    "equivalents": (("și", "şi aşa"), {"acx": "șş"}, {"așa": 1}),
    "capitals": (("iPhone HDZ-a Zagreb", "IPHONE HDZ-A ZAGREB zagreb"), {}, {"zagreb": 1}),
}
BETTER = {
    "any space": (("parce_que que", "parce  que parce\xa0que parce\r\nque"), {}, {}),
    "endings": (("a om HDZ:A", "HGK-a HDZ-om Google-om"), {}, {"HGK-a": 1, "Google-om": 1}),
    "missing ending": (
        ("a om NATO HDZ:A sud", "NATO-a NATO-om NATO-sud"),
        {},
        {"NATO-a": 1, "NATO-om": 1},
    ),
    "own hyphens": (("e", "hip-hop e-mail x-e-y"), {}, {"hip-hop": 1, "e-mail": 1, "x-e-y": 1}),
    "own apostrophe": (("з явилася сімʼя", "з'явилася сім’я"), {}, {"зʼявилася": 1}),
    "backtick": (("п'ять", "п`ять м`ясо"), {"acx": "'`"}, {"м'ясо": 1}),
    "joiner": (("می\u200cرود", "می\u200cرود می\u200cخورد"), {}, {"می\u200cخورد": 1}),
    "dotless i": (("iyi ırk", "İyi IRK ışık Işık"), {}, {"ışık": 2}),
    "invisible": (
        ("kuća pas", "ku\xadća ku\u200bća kuća\u200bpas pas\xadkuća mač\xadka ma\u200bčka"),
        {},
        {"mačka": 2},
    ),
    "line ends": (
        ("kuća pas crno-bijel", "ku-\nća ku-\r\n  ća crno-\nbijel pas-\nkuća HGK-\na"),
        {},
        {"paskuća": 1, "HGK-a": 1},
    ),
}


@pytest.mark.parametrize("case", [*AS_LT_PROC, *BETTER])
def test_only_what_the_dictionary_lacks_is_listed_and_all_commands_agree(open_with, case):
    (words, text), options, expected = (AS_LT_PROC | BETTER)[case]
    project = open_with(words, text, **options)
    assert unknown(project) == expected

    lexicon, strings = project.lexicon(), [*text.split(), *word_counts(project)["form"]]
    known = [string in lexicon for string in strings]
    analyses = lexforge.analyze(project, strings)
    assert [bool(analyses[string]) for string in strings] == known
    assert [bool(lexicon.matches(string)) for string in strings] == known
    assert [x.kind in ("known", "compound") for x in lexforge.explain(project, strings)] == known
    table = analysis_table(project, strings).filter(source="unknown")
    assert [string not in table["form"] for string in strings] == known
    assert not any(form in lexicon for form in expected)
    assert all(concordances(project, expected).values())


@pytest.mark.parametrize("case", [*AS_LT_PROC, *BETTER])
def test_a_tagger_knows_the_same_words_at_home_and_away(open_with, case):
    (words, text), options, expected = (AS_LT_PROC | BETTER)[case]
    project = open_with(words, text, **options)
    pieces = dict(piece for string in text.split() for piece in project.lexicon().pieces(string))
    Path("x.conllu").write_text("1\tx\tx\tNOUN\tn\t_\t_\t_\t_\t_\n\n", "utf-8")
    train_tagger([Path("x.conllu")], project).save(Path("x.tagger"))
    for home in (project, None):
        found = load_tagger(Path("x.tagger"), home).lookup.tags_of(pieces)
        assert {word: bool(tags.lemmas) for word, tags in found.items()} == pieces
        assert not any(found[word].lemmas for word in found.keys() & expected)


def test_predict_says_which_strings_are_known_and_asks_about_what_is_left(open_with, run):
    open_with("homme dit il hund:C hus:C kuća", "homme", postblank="l'")
    known, new = ["L’homme", "dit-il", "hundehus", "KU\xadĆA"], ["l'enfant", "hunde", "dit-elle"]
    said = run("predict", *known, *new).stdout.strip().split("\n\n")
    assert ["already has" in each for each in said] == [True] * len(known) + [False] * len(new)
    first = [each.splitlines()[1].split()[2] for each in said[len(known) :]]
    assert first == ["enfant", "hunde", "elle"]


@pytest.mark.parametrize("case", AS_LT_PROC)
def test_lt_proc_leaves_the_same_words_unknown(open_with, lttoolbox, case):
    (words, text), options, expected = AS_LT_PROC[case]
    spelling = open_with(words, text, **options).lexicon().spelling
    acx = ["x.acx"] * ("acx" in options)
    subprocess.run(["lt-comp", "lr", "x.dix", "x.bin", *acx], check=True, capture_output=True)
    plain = text.replace("’", "'").replace("/", r"\/") + "\n"
    stream = subprocess.check_output(["lt-proc", "-e", "x.bin"], input=plain, encoding="utf-8")
    theirs = sorted(map(spelling.spell, re.findall(r"/\*(.*?)\$", stream)))
    assert theirs == sorted(form for form, count in expected.items() for _ in range(count))


@pytest.mark.parametrize("word", ["paral·lel", "c’hoari"])
def test_a_word_with_the_marks_of_the_dictionary_is_no_debris(open_with, word):
    project = open_with("col·legi plac’h", word, alphabet="·")
    assert [each.form for each in lexforge.unknown_words(project).words] == [word]


def test_a_piece_has_its_own_contexts(open_with):
    project = open_with("voici", "Voici l’enfant, enfin", postblank="l'")
    found = concordances(project, ["enfant", "l'enfant"])
    assert found["enfant"][0][:3] == ("Voici l’", "enfant", ", enfin")
    assert found["l'enfant"][0].word == "l’enfant"
    assert "enfant" in lexforge.explain(project, ["l'enfant"])[0].reason


def test_examples_are_found_for_a_word_in_either_script():
    Path("x.tsv").write_text("kuća\tkuća\tNcfsn\n", "utf-8")
    Path("x.txt").write_text("Из Војводине i iz Vojvodine", "utf-8")
    lexforge.import_lexicon(["x.tsv"], language="sr")
    with lexforge.Project() as project:
        lexforge.add_corpus(project, ["x.txt"])
        for lines in concordances(project, ["Војводине", "Vojvodine"]).values():
            assert [line.word for line in lines] == ["Војводине", "Vojvodine"]


def test_compounds_are_covered_and_listed_only_on_purpose(open_with, run):
    project = open_with("hund:C hus:C", "hundehus Hundehus hundehus bil")
    assert lexforge.coverage(project) == (4, 3)
    assert [word.form for word in lexforge.unknown_words(project).words] == ["bil"]
    (word,) = map(
        json.loads, run("oov", "--kind", "compound", "--format", "jsonl").stdout.split("\n")[:-1]
    )
    assert (word["form"], word["count"], word["suggestion"]) == ("hundehus", 3, "hunde+hus")
    readings = lexforge.analyze(project, ["hundehus"])["hundehus"]
    assert [(x.lemma, x.tag, x.is_piece) for x in readings] == [
        ("hund", "<n>", True),
        ("hus", "<n>", True),
    ]
    assert "The kinds are" in run("oov", "--kind", "compund", fails=True).stderr


def test_a_new_multiword_takes_its_uses_and_a_new_word_costs_no_reading(open_with):
    project = open_with("po a_priori", "po prostu, prostu a priori")
    assert unknown(project) == {"prostu": 2}
    lexforge.add_lexeme(project, "po prostu", paradigm="N")
    assert unknown(project) == {"prostu": 1}
    stamp = counts_stamp(project)
    lexforge.add_lexeme(project, "prostu", paradigm="N")
    assert (unknown(project), counts_stamp(project)) == ({}, stamp)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_new_entry_has_the_apostrophe_and_unicode_form_of_the_dictionary(open_with, form):
    project = open_with(normalize(form, "plac’h bezañ"), "bezañ")
    lexforge.add_lexeme(project, "c'hoarzhiñ", like="plac'h")
    lexforge.export(project, "dix", "grown.dix")
    assert normalize(form, "<i>c’hoarzhiñ</i>") in Path("grown.dix").read_text("utf-8")
    assert unknown(project) == {}


def test_a_store_of_the_first_release_learns_from_the_dix_that_it_holds(open_with):
    project = open_with("homme", "l`homme paral·lel", alphabet="·", acx="'`", postblank="l'")
    with project.store.writing() as db:
        settings.remove(db, "declarations")
        settings.next_revision(db, importing=True)
    Path("x.dix").unlink()
    assert unknown(project) == {"paral·lel": 1}


def test_an_acx_file_may_be_named_later_and_then_stays(open_with, run):
    project = open_with("și", "şi")
    assert unknown(project) == {"şi": 1}
    acx = '<analysis-chars><char value="ș"><equiv-char value="ş"/></char></analysis-chars>'
    Path("other.acx").write_text(acx, "utf-8-sig")
    lexforge.import_lexicon(["x.dix"], acx="other.acx")
    lexforge.import_lexicon(["x.dix"])
    assert unknown(project) == {}
    Path("other.acx").write_text(acx.replace("ş", "sh"), "utf-8")
    refusal = run("import", "x.dix", "--acx", "other.acx", fails=True).stderr
    assert "other.acx:1: its value must be one character" in refusal


def test_a_long_list_is_analysed_as_a_short_one_is(open_with, run):
    open_with("homme dit il =x Homme", "homme", postblank="l'")
    words = "Hommes\nl'homme\ndit-il\nenfant\n=x\n-il\n\"\n"
    header, *short = run("analyze", "--format", "tsv", stdin=words).stdout.splitlines()
    long = run("analyze", "--format", "tsv", stdin=words * 400).stdout.splitlines()
    assert long == [header, *short * 400]
