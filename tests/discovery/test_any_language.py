"""Triage of made-up languages, which have no language file."""

import random

import pytest

from lexforge import Project, add_corpus, explain, import_lexicon
from lexforge.languages import Language
from lexforge.languages.inference import with_inferred_letters
from lexforge.languages.quoted import word_lists


def words_of(consonants, vowels, count=4000):
    draw = random.Random(1)

    def syllable():
        return draw.choice(consonants) + draw.choice(vowels) + draw.choice(["", "", *consonants])

    return sorted({"".join(syllable() for _ in range(draw.randint(1, 3))) for _ in range(count)})


def kinds(tmp_path, lemmas, text, words):
    (tmp_path / "xx.tsv").write_text("".join(f"{x}\t{x}\tnoun\n" for x in lemmas), "utf-8")
    (tmp_path / "xx.txt").write_text(text, "utf-8")
    import_lexicon(["xx.tsv"], language="xx")
    with Project() as project:
        add_corpus(project, ["xx.txt"])
        return [(word.kind, word.suggestion) for word in explain(project, words)]


def test_letters_are_learnt():
    words = [*words_of("bdklłmnprstš", "aeéiou"), "krk", "prst", "smrt", "trn", "brk", "krš", "Wim"]
    language = with_inferred_letters(Language("xx"), words)
    assert set(language.alphabet) == set("bdklłmnprstšaeéiou")
    assert (set(language.vowels), language.syllabic) == (set("aeéiou"), "r")
    assert language.diacritics == {"é": ["e", "e'"], "ł": ["l"], "š": ["s"]}


def test_what_a_file_says_stands():
    given = Language("xx", alphabet="abk", vowels="a", syllabic="k", diacritics={"b": ["p"]})
    assert with_inferred_letters(given, words_of("bdklmnprst", "aeiou")) == given


def test_a_script_without_vowels_is_given_none():
    consonants = "בגדהזחטכלמנסעפצקרשת"
    language = with_inferred_letters(Language("xx"), words_of(consonants, consonants))
    assert (set(language.alphabet), language.vowels) == (set(consonants), "")


def test_a_few_words_show_diacritics_but_no_alphabet():
    language = with_inferred_letters(Language("el"), ["δρόμος", "και"])
    assert (language.alphabet, language.diacritics) == ("", {"ό": ["ο"]})


def test_accents_abbreviations_and_foreign_words(tmp_path):
    lemmas = [*words_of("bcdghlmnprst", "aeéiou"), "perché"]
    asked = ["perche'", "perchè", "mld", "the", "слово", "waxy"]
    assert kinds(tmp_path, lemmas, "perché " * 30, asked) == [
        ("diacritics", "perché"),
        ("typo", "perché"),
        ("abbreviation", None),
        *[("foreign", None)] * 3,
    ]


def test_cyrillic_has_its_own_vowels(tmp_path):
    lemmas = words_of("бгдйклмнрст", "аеиоуя")
    found = kinds(tmp_path, lemmas, "грн", ["грн", "млрд", "мяяк", "web", "IT-контора"])
    assert [kind for kind, _ in found] == [*["abbreviation"] * 2, "new", "foreign", "acronym"]


@pytest.mark.parametrize("shown_by", ["lexicon", "corpus"])
def test_english_is_not_foreign_to_itself(tmp_path, shown_by):
    english = [word for word in word_lists()[0].words if word.isalpha() and word != "bridge"]
    lemmas = words_of("bcdfghjklmnpqrstvwxyz", "aeiou") + english * (shown_by == "lexicon")
    text = " ".join(english) if shown_by == "corpus" else "bridge"
    assert kinds(tmp_path, lemmas, text, ["bridge", "nicht"]) == [("new", None), ("foreign", None)]


def test_a_language_may_repeat_a_letter_three_times(tmp_path):
    lemmas = [*words_of("bcfhlmnrst", "aeiou"), "schifffahrt"]
    found = kinds(tmp_path, lemmas, "stofffarbe", ["stofffarbe", "haaallo"])
    assert [kind for kind, _ in found] == ["new", "debris"]
