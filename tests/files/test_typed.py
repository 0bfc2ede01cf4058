import pytest

from lexforge.errors import LexforgeError
from lexforge.files.typed import checked_word, split_variants


@pytest.mark.parametrize(
    ("cell", "lemma", "forms"),
    [
        ("ruku / ruka", "ruka", ["ruku", "ruka"]),
        ("ruci, ruki;", "ruka", ["ruci", "ruki"]),
        ("ljudi/čovjeci", "čovjek", ["ljudi", "čovjeci"]),
        ("ruci\nruki", "ruka", ["ruci", "ruki"]),
        ("ruci|ruki ~ ruke", "ruka", ["ruci", "ruki", "ruke"]),
        ("dobrog(a), (pre)dobra", "dobar", ["dobrog", "dobroga", "dobra", "predobra"]),
        ("-", "ruka", []),
        ("n/a", "ruka", []),
        ("NA", "na", ["NA"]),
        ("i/ili", "i/ili", ["i/ili"]),
        ("km/h", "kilometar na sat", ["km/h"]),
        ("–", "-", ["–"]),
        ("0,5", "0,5", ["0,5"]),
    ],
)
def test_variants(cell, lemma, forms):
    assert split_variants(cell, lemma) == forms


@pytest.mark.parametrize(
    "word", ["HDZ-a", "d.o.o.", "plac’h", "paral·lel", "Novi Sad", "می‌خواهم", "हिन्दी", "EU:n"]
)
def test_words_pass(word):
    assert checked_word(f" {word} ") == word


@pytest.mark.parametrize("text", ["", "-", '"a"', "a;", "123ović", "words.txt", "kvaka / kvaki"])
def test_what_is_no_word_is_refused(text):
    with pytest.raises(LexforgeError, match="is not a word"):
        checked_word(text)


def test_a_form_may_have_the_signs_of_its_lemma():
    assert checked_word("mp3-om", "mp3") == "mp3-om"


def test_commands_take_words_as_a_spreadsheet_saves_them_and_no_file_names(project, run, tmp_path):
    saved = run("analyze", stdin='"voda"\r\nvode;\n;\n').stdout
    assert saved == run("analyze", "voda", "vode", ";").stdout
    (tmp_path / "words.txt").write_text("voda")
    assert "< words.txt" in run("predict", "words.txt", fails=True).stderr
