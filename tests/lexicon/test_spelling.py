"""The rule of spelling, and how it is learnt from a lexicon."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.spelling import Spelling
from lexforge.languages import Language, find_language
from lexforge.languages.declarations import Declarations
from lexforge.languages.spelling import learn_spelling

SPELLINGS = [
    Spelling(),
    find_language("sr").spelling,
    Spelling({}, "\u200c·", "’", {"ş": "ș"}, {"ё": "е"}, dotless_i=True),
]
words = st.text("acIİıiLjЉљЖё'’ʼ‐\u0301\xad\u200b\u200c\ufeffşΣςǅﬁ", max_size=6)


@given(st.sampled_from(SPELLINGS), st.lists(words, min_size=20))
def test_a_column_is_spelt_as_its_words_are(spelling, some):
    spelt = spelling.spell_column(pl.col("word"))
    found = pl.DataFrame({"word": some}).select(spelt, key=spelling.fold_column(spelt))
    assert found.rows() == [(spelling.spell(word), spelling.key(word)) for word in some]


@given(st.sampled_from(SPELLINGS), words)
def test_a_key_is_as_long_as_its_word_and_a_word_fits_itself(spelling, word):
    assert len(spelling.key(word)) == len(spelling.spell(word))
    assert spelling.fits(word, word)


@pytest.mark.parametrize(
    ("word", "form", "fits"),
    [
        ("KUĆA", "kuća", True),
        ("kuc\u0301a", "kuća", True),
        ("IPHONE", "iPhone", True),
        ("HDZ-A", "HDZ-a", True),
        ("ΟΔΟΣ", "οδος", True),
        ("İyi", "iyi", True),
        ("plac'h", "plac’h", True),
        ("zagreb", "Zagreb", False),
        ("Iphone", "iPhone", False),
        ("kuca", "kuća", False),
    ],
)
def test_what_fits(word, form, fits):
    assert Spelling().fits(word, form) == fits


def learnt(text, **declared):
    return learn_spelling(text.split(), Language("xx"), Declarations(**declared))


def test_dotless_i_is_learnt_from_the_lexicon_and_not_from_one_name():
    assert learnt("iyi ırk").fits("IRK", "ırk")
    assert not learnt("iyi ırk").fits("irk", "ırk")
    assert learnt("Kadıköy " + "ili " * 30).fits("ILI", "ili")


def test_a_typed_word_takes_the_apostrophe_and_letters_of_the_lexicon():
    assert learnt("c’hoari plac’h").spell("marc'h") == "marc’h"
    assert learnt("сімʼя", equivalents=["'`"]).spell("п`ять") == "пʼять"
    assert learnt("și", equivalents=["șş"]).spell("aşa") == "așa"


def test_equivalent_letters_that_the_lexicon_tells_apart_are_not_respelt():
    spelling = learnt("ёж лес", equivalents=["ёе"])
    assert (spelling.spell("лето"), spelling.fits("еж", "ёж")) == ("лето", True)


def test_a_joiner_is_spelling_only_where_the_lexicon_has_it():
    assert learnt("می\u200cرود").spell("می\u200cخورد") == "می\u200cخورد"
    assert learnt("kuća").spell("ku\u200cća") == "kuća"
