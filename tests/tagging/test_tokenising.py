import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexforge.files.conllu import Sentence, Word, parse_conllu
from lexforge.languages import find_language
from lexforge.tagging import load_tagger, train_tagger
from lexforge.tagging.tokenising import MAX_SENTENCE_WORDS, learn_token_rules, tokenise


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


def treebank(*texts):
    """In a text, | is a cut without a space, and du=de+le is a multiword token."""
    for text in texts:
        lines, number = [], 1
        for token, gap in re.findall(r"([^ |]+)([ |]?)", text):
            form, _, words = token.partition("=")
            misc = "SpaceAfter=No" if gap == "|" else "_"
            if words := words and words.split("+"):
                lines.append(str(Word(f"{number}-{number + len(words) - 1}", form, misc=misc)))
            for word in words or [form]:
                lines.append(Word(str(number), word, "_", "X", misc="_" if words else misc))
                number += 1
        yield Sentence(lines)


FRENCH = [
    "L'|eau du=de+le lac|, dit|-il|.",
    "M. Roy va au=à+le bord de l'|île|.",
    "Aujourd'hui|, la couleur des=de+les arcs-en-ciel|.",
    "Il a perdu le sens des=de+les mots d'|ici|.",
    "Il vit avec des amis|.",
]


def split_as_taught(text, texts, code):
    language = find_language(code)
    rules = learn_token_rules(treebank(*texts), language)
    return list(tokenise([text], language, rules=rules))


def test_a_treebank_teaches_its_cuts_and_its_multiword_tokens():
    text = "Au bout, M. Duc a vendu l’âne des moines avec des porte-clés. Aujourd’hui, part-il du?"
    first, second = split_as_taught(text, FRENCH, "fr")
    assert [" ".join(word.form for word in each.words) for each in (first, second)] == [
        "À le bout , M. Duc a vendu l’ âne de les moines avec des porte-clés .",
        "Aujourd’hui , part -il de le ?",
    ]
    assert "5-6\tdu\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No" in second.lines


def test_a_clitic_is_split_off_words_that_the_treebank_lacks():
    taught = ["byłem=był+em tam|.", "miałem=miał+em dom|.", "chciałbym=chciał+by+m z bratem|."]
    [sentence] = split_as_taught("Czytałem z kotem i pisałbym", taught, "pl")
    assert " ".join(word.form for word in sentence.words) == "Czytał em z kotem i pisał by m"


def test_a_treebank_that_does_not_mark_spacing_teaches_no_cuts():
    [sentence] = split_as_taught("Ide domov.", ["Je napr. doma ."], "sk")
    assert [word.form for word in sentence.words] == ["Ide", "domov", "."]


@given(st.text("dDuUl'’ .-1İ\u0301", max_size=20))
def test_taught_tokens_still_spell_the_text(text):
    written = "".join(map(str, split_as_taught(text, FRENCH, "fr")))
    tokens = (token for each in parse_conllu(written.splitlines()) for token in each.tokens())
    assert "".join(token.form for token in tokens) == "".join(text.split())


def test_a_saved_tagger_splits_as_its_treebank_does(tmp_path):
    (tmp_path / "fr.conllu").write_text("".join(map(str, treebank(*FRENCH))), "utf-8")
    train_tagger([tmp_path / "fr.conllu"]).save(tmp_path / "model")
    [sentence] = load_tagger(tmp_path / "model").tag_text("l'eau du puits")
    assert [word.form for word in sentence.words] == ["l'", "eau", "de", "le", "puits"]
