"""A dix becomes lexemes, paradigms and patterns."""

import gzip
import lzma
from pathlib import Path

import pytest

from lexforge.errors import LexforgeError
from lexforge.formats.dix import reading
from lexforge.languages import Language, find_language
from lexforge.lexicon import Entry, Lexicon, Row


def pardef(name, *rows):
    """Rows are (surface, lemma, tags), such as ("om", "", "n.m.sg.ins")."""
    entries = "".join(
        f"<e><p><l>{left}</l><r>{right}"
        + "".join(f'<s n="{tag}"/>' for tag in tags.split("."))
        + "</r></p></e>"
        for left, right, tags in rows
    )
    return f'<pardef n="{name}">{entries}</pardef>'


PARDEFS = [
    pardef("dog", ("as", "as", "n.ma.sg.nom"), ("sa", "as", "n.ma.sg.gen")),
    pardef("thing", ("", "", "n.mi.sg.nom"), ("a", "", "n.mi.sg.gen")),
    pardef("owner", ("", "", "np.m"), ("ov", "", "adj.m"), ("ova", "", "adj.f")),
    pardef("pst", ("", "", "adj.pst.m"), ("a", "", "adj.pst.f")),
    pardef("comp", ("iji", "", "adj.comp.m"), ("ija", "", "adj.comp.f")),
    pardef("short", ("ši", "", "adj.comp.m"), ("ša", "", "adj.comp.f")),
    pardef("tv", ("ti", "ti", "vblex.tv.inf"), ("m", "ti", "vblex.tv.pres")),
    pardef("iv", ("ti", "ti", "vblex.iv.inf"), ("m", "ti", "vblex.iv.pres")),
    '<pardef n="serbian"><e lang="sr"><p><l>e</l><r>e<s n="adv"/></r></p></e></pardef>',
    '<pardef n="yat"><e><i>ije</i></e><e r="LR"><p><l>e</l><r>ije</r></p></e></pardef>',
]


def document(entries):
    return f"""<dictionary><pardefs>{"".join(PARDEFS)}</pardefs>
        <section id="main" type="standard">{entries}</section></dictionary>""".encode()


def read(entries, language="hr"):
    return reading.parse_source("x.dix", document(entries), find_language(language))


def lexicon(source):
    return Lexicon(source.lexemes, source.paradigms, source.patterns)


def entry(lemma, stem, paradigm, attributes=""):
    return f'<e lm="{lemma}" {attributes}><i>{stem}</i><par n="{paradigm}"/></e>'


@pytest.mark.parametrize(
    ("entries", "grouped"),
    [
        ("nov:nov:pst pas:p:dog nov:nov:comp", [["pst", "comp"], ["dog"]]),
        ("lep:lep:pst lep:lep:comp lep:lep:short", [["pst", "comp", "short"]]),
        ("piti:pi:tv pas:p:dog piti:pi:iv", [["tv", "iv"], ["dog"]]),
        ("pas:p:dog pas:pas:thing", [["dog"], ["thing"]]),
        ("mlad:mlad:pst mlad:mlad:thing", [["pst"], ["thing"]]),
        ("nov:nov:pst nov:nov:comp " * 2, [["pst", "comp"]] * 2),
        ("nov:nov:pst nov:nov:comp nov:nov:comp", [["pst", "comp"], ["comp"]]),
    ],
    ids=["degrees", "variant", "verb", "homonyms", "classes", "repeated", "repeated degree"],
)
def test_entries_are_gathered_into_lexemes(entries, grouped):
    source = read("".join(entry(*each.split(":")) for each in entries.split()))
    assert [[each.paradigm for each in lexeme.entries] for lexeme in source.lexemes] == grouped


def test_the_word_class_is_that_of_the_lemma_itself():
    assert read(entry("Ivan", "Ivan", "owner")).lexemes[0].word_class == "np"


def test_rows_are_spelt_as_text_has_them():
    source = read("""
        <e><p><l><a/>nec\u0301e</l><r>ne<s n="part"/><j/>htjeti<s n="vbmod"/></r></p></e>
        <e><i>pi</i><par n="tv"/><p><l><b/>se</l><r><g><b/>se</g></r></p></e>
        <e><p><l>C++&lt;</l><r>C++&lt;<s n="np"/></r></p></e>""")
    assert [(x.lemma, lexicon(source).inflect(x)[0]) for x in source.lexemes] == [
        ("ne", Row("neće", "ne", "<part>+htjeti<vbmod>")),
        ("piti se", Row("piti se", "piti", "<vblex><tv><inf># se")),
        ("C++<", Row("C++<", "C++<", "<np>")),
    ]


def test_chained_paradigms_keep_their_directions():
    source = read('<e lm="lijek"><i>l</i><par n="yat"/><i>k</i><par n="thing"/></e>')
    assert source.lexemes[0].entries == (Entry("l", "l", "thing", ("yat", Row("k", "k"))),)
    (reading,) = lexicon(source).analyze("leka")
    assert (reading.lemma, reading.generable) == ("lijek", False)


def test_excluded_entries_keep_their_reason_and_their_forms():
    source = read(
        entry("hleb", "hleb", "thing", 'lang="sr"')
        + entry("leb", "leb", "thing", 'c="sub"')
        + entry("x", "x", "thing", 'i="yes"')
        + f'<group alt="hbs_SR">{entry("voz", "voz", "thing")}</group>'
        + entry("ovde", "ovd", "serbian")
        + entry("y", "y", "gone", 'i="yes"')
    )
    assert {lexicon(source).inflect(x)[0].form: x.exclusion for x in source.lexemes} == {
        "hleb": 'lang="sr"',
        "leb": 'c="sub"',
        "x": 'i="yes"',
        "voz": 'alt="hbs_SR"',
        "ovde": "the paradigm serbian is empty",
    }
    assert source.skipped.total() == 1


def test_regular_expressions_become_patterns():
    source = read('<e><re>[0-9]+.</re><i>-t</i><par n="pst"/></e>')
    assert source.lexemes == []
    assert [x[:3] for x in lexicon(source).analyze("15.-ta")] == [
        ("15.-ta", "15.-t", "<adj><pst><f>")
    ]
    assert "15x-ta" not in lexicon(source)


def test_a_pattern_cannot_make_analysis_hang():
    found = lexicon(read('<e><re>((a+)*)+b</re><par n="thing"/></e>'))
    assert "a" * 150 not in found and "a" * 150 + "b" in found


def test_a_malformed_pattern_is_refused_with_its_line():
    with pytest.raises(LexforgeError, match=r"x\.dix:2: .*<re> is malformed"):
        read('<e><re>(a</re><par n="thing"/></e>')


@pytest.mark.parametrize("language", [Language("oc"), Language("oc", dix={"alt": "typo"})])
def test_a_language_must_pick_one_of_the_varieties(language):
    with pytest.raises(LexforgeError, match=r"alt = aran, gascon.*--alt aran or --alt gascon"):
        reading.parse_source(
            "x.dix", document('<group alt="aran"/><group alt="gascon"/>'), language
        )


def test_a_mistyped_profile_is_refused():
    with pytest.raises(LexforgeError, match="Did you mean 'lang'"):
        reading.parse_source("x.dix", document(""), Language("oc", dix={"lng": "oc"}))


def test_a_bilingual_dictionary_is_refused():
    with pytest.raises(LexforgeError, match="bilingual"):
        read('<e><p><l>pas<s n="n"/></l><r>dog<s n="n"/></r></p></e>')


def test_what_lt_comp_would_refuse_is_a_warning():
    assert "x.dix:1: lt-comp refuses tags with no <sdef>: adj," in read("").warnings[0]


def test_a_decompression_bomb_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 100_000)
    Path("x.dix.gz").write_bytes(gzip.compress(document(" " * 1_000_000)))
    with pytest.raises(LexforgeError, match="at most 100,000 bytes"):
        reading.read(Path("x.dix.gz"), find_language("hr"))


def test_the_croatian_view_of_hbs_is_that_of_the_judge(shared, croatian_dix):
    content = lzma.decompress((shared / "data/lexicons/apertium-hbs.metadix.xz").read_bytes())
    resolved = reading.parse_source("resolved", croatian_dix(content), Language("hr"))
    ours = reading.parse_source("hbs", content, find_language("hr"))
    assert [x for x in ours.lexemes if not x.exclusion] == resolved.lexemes
    assert ours.paradigms == resolved.paradigms
    assert ours.patterns == resolved.patterns
