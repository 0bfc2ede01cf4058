"""What counts as a word, and the evidence that is kept about it."""

import re
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpora import MAX_SPREAD, streams
from lexforge.languages import find_language


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("„Kuća“, (kuća)… KUĆA!", "Kuća kuća KUĆA"),
        ("HDZ-a Don't Don’t crno‐bijel", "HDZ-a Don't Don't crno-bijel"),
        ("-Da 'ovo' i/ili rat—mir a--b", "Da ovo i ili rat mir a b"),
        ("kuc\u0301a ku\xadća ku\u200bća \ufeffkuća ﬁlm", "kuća kuća kuća kuća film"),
        ("ǉubav ǅep", "ljubav Džep"),
        ("a\tb\xa0c\u2028d\x0ce\r\nf\rg", "a b c d e f g"),
        ("20-ak 50%-tni mp3 COVID-19 3,5 1999. — a_b ku\ufffda", ""),
        ("Fashion.hr d.o.o. (https://a.hr/b,c?d=e) www.a.hr vlada.hr/novo/sve", ""),
        ("ana.kos@mail.hr @ana #ljeto", ""),
        ("kraj.Novi 2010.godine da...ne jedan,dva", "kraj Novi godine da ne jedan dva"),
        ('<a href="x" title="dva slova">veza</a><br/>red', "veza red"),
        ("a<!-- b -->c <script>\nvar d<e;\n</script> [b]f[/b] [url=g]h[/url]", "a c f h"),
        ("&lt;p class=&quot;x y&quot;&gt;a&lt;/p&gt;", "a"),
        ("ku&#263;a &scaron;to a&nbsp;b &amp;quot;c&amp;quot; &nema;", "kuća što a b c"),
        ("\x1b[01;31mkuća\x1b[m pas\0", "kuća pas"),
        ("x <y i z > w", "x y i z w"),
        ("ku-\nća pa-\r\n s Saint-\nDenis a -\nb", "kuća pas Saint-Denis a b"),
        ("x^ " + "a" * 101, "x"),
    ],
)
def test_words(count, text, words):
    assert count(text, format="text") == Counter(words.split())


def test_cyrillic_counts_as_latin(count):
    table = find_language("sr").transliteration
    found = count("Људи ЉУДИ људи ljudi Џеп Њ ЉЖ-а (Ђак)", transliteration=table)
    assert found == {"Ljudi": 1, "LJUDI": 1, "ljudi": 2, "Džep": 1, "Nj": 1, "LJŽ-a": 1, "Đak": 1}


def test_dotted_counts_full_stops_but_not_ellipses(table):
    words = table("dr. (dr.) dr dr... kuća, kuća")
    assert dict(words["form", "dotted"].iter_rows()) == {"dr": 2, "kuća": 0}


@pytest.mark.parametrize("line_end", ["\n", " "])
def test_one_spam_page_has_no_spread(table, line_end):
    page = "kuća " + "i " * 5000 + line_end
    spread = dict(table("viagra " * 1000 + page * 500 + "rijetko")["form", "spread"].iter_rows())
    assert spread["viagra"] == spread["rijetko"] == 1
    assert 150 < spread["kuća"] <= MAX_SPREAD


def naive_count(text):
    return Counter(re.findall(r"[abčЖ]+(?:[-'][abčЖ]+)*", text))


PIECES = [
    "a",
    "b",
    "č",
    "Ж",
    "ababababababababa",
    "-",
    "'",
    ",",
    "(",
    " ",
    " ",
    " \n",
    "\t",
    " \r\n",
]


@given(st.lists(st.sampled_from(PIECES), min_size=30, max_size=300).map("".join))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_counts_agree_with_a_naive_counter(count, small_blocks, text):
    expected = {word: n for word, n in naive_count(text).items() if len(word) <= 100}
    assert count(text, format="text") == expected


def test_strings_that_differ_in_one_byte_stay_apart(count):
    words = ["a" * at + "b" + "a" * (size - at) for size in range(99) for at in range(size + 1)]
    assert count(" ".join(words * 2)) == dict.fromkeys(words, 2)


def test_a_line_may_be_longer_than_any_buffer(count, small_blocks, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 200)
    assert count("čaša žlica " * 100) == {"čaša": 100, "žlica": 100}


@pytest.mark.parametrize("unclosed", ["<script ", "<!-- ", "<a b=", "&lt;a b=", "[url="])
def test_unclosed_markup_is_not_searched_to_the_end_again_and_again(count, unclosed):
    assert count(unclosed * 50_000 + "\nkraj", format="text")["kraj"] == 1


def test_a_word_is_whole_though_a_block_ends_in_it(count, small_blocks):
    assert count("moja ku-\nća " * 200, format="text") == {"moja": 200, "kuća": 200}


@given(st.lists(st.sampled_from(["po", "Po", "(po", "prostu", "prostu,", "a"]), max_size=150))
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_each_use_of_a_multiword_is_counted_once(count, tmp_path, strings):
    (listing := tmp_path / "multiwords").write_text("po prostu\npo prostu a")
    text = " ".join(["a", *strings])
    found = count(text, format="text", multiwords=str(listing))
    expected = Counter(re.findall(r"[Pp]o prostu(?: a)?", text))
    assert {form: n for form, n in found.items() if " " in form} == expected
