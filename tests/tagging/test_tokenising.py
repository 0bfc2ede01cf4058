import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexforge.files.conllu import parse_conllu
from lexforge.languages import find_language
from lexforge.tagging.tokenising import MAX_SENTENCE_WORDS, tokenise


def split(text, code, nonstandard=False):
    sentences = tokenise(text.split("\n"), find_language(code), nonstandard)
    return [" ".join(word.form for word in sentence.words) for sentence in sentences]


def test_each_language_has_its_own_rules():
    assert split("Dr. Kos je došao 5. rujna. Zatim?", "hr") == [
        "Dr. Kos je došao 5. rujna .",
        "Zatim ?",
    ]
    assert split("Prišel je npr. g. Kos, 5. maja. Kaj pa ti?", "sl") == [
        "Prišel je npr. g. Kos , 5. maja .",
        "Kaj pa ti ?",
    ]
    assert split("Stojí 3,5 eura... Naozaj?\n\nÁno", "sk") == [
        "Stojí 3,5 eura ...",
        "Naozaj ?",
        "Áno",
    ]


@pytest.mark.parametrize("code", ["hr", "sl"])
def test_a_nonstandard_sentence_needs_no_capital(code):
    assert len(split("ne znam. a ti", code)) == 1
    assert split("ne znam. a ti :)", code, nonstandard=True) == ["ne znam .", "a ti :)"]


def test_spacing_and_comments():
    [sentence] = tokenise(["", " Da,  i\tne\xa0sad "], find_language("hr"))
    assert sentence.lines[:3] == ["# newpar id = 1", "# sent_id = 1.1", "# text = Da,  i ne sad"]
    assert [word.misc for word in sentence.words] == [
        "SpaceAfter=No",
        r"SpacesAfter=\s\s",
        r"SpacesAfter=\t",
        r"SpacesAfter=\u00A0",
        "_",
    ]


@pytest.mark.parametrize("code", ["hr", "sl", "sk"])
@given(st.text("aČ1 .,!\"'<>&;#_-\t\xa0\xad\u2028\ufeff\x1c\x00😀", max_size=25))
def test_no_character_is_lost_and_the_result_is_conllu(code, text):
    written = "".join(map(str, tokenise([text], find_language(code))))
    forms = [word.form for each in parse_conllu(written.splitlines()) for word in each.words]
    assert "".join(forms) == "".join(text.split())


def test_an_endless_line_is_cut_into_sentences():
    sentences = split("a " * 4000 + "b" * 7000, "hr")
    assert max(len(each.split()) for each in sentences) == MAX_SENTENCE_WORDS
    assert "".join(sentences).replace(" ", "") == "a" * 4000 + "b" * 7000
