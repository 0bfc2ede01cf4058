from hypothesis import given
from hypothesis import strategies as st

from lexforge.tagging.lemmatiser import Lemma, LemmaEdit, Lemmatiser
from lexforge.tagging.lexicon_tags import LexiconTags
from lexforge.tagging.passages import WordType
from lexforge.tagging.tags import Tag

GENITIVE, NAME = Tag("NOUN", "Ncmsg", "_"), Tag("PROPN", "Npmsg", "_")


def word(form, *lemmas):
    listed = dict.fromkeys(lemmas, frozenset({"Ncmsg"}))
    return WordType(form, form, False, LexiconTags(listed, ("Ncmsg",) if lemmas else (), ()))


LEMMATISER = Lemmatiser.learn(
    [
        (word("psa"), GENITIVE, "pas"),
        (word("Grada"), GENITIVE, "grad"),
        (word("Kosa"), NAME, "Kos"),
        (word("projekta", "projekat"), GENITIVE, "projekt"),
    ]
)


def test_the_lexicon_comes_first_then_the_treebank_then_a_guess():
    assert LEMMATISER.lemma(word("psa", "pes"), GENITIVE) == Lemma("pes")
    assert LEMMATISER.lemma(word("psa"), GENITIVE) == Lemma("pas")
    assert LEMMATISER.lemma(word("Broda"), GENITIVE) == Lemma("brod", guessed=True)
    assert LEMMATISER.lemma(word("Broda"), NAME) == Lemma("Brod", guessed=True)


def test_the_treebank_settles_rivals_and_conventions():
    assert LEMMATISER.lemma(word("grada", "gradac", "grad"), GENITIVE).text == "grad"
    assert LEMMATISER.lemma(word("projekata", "projekat"), GENITIVE).text == "projekt"


def test_a_rival_that_lost_keeps_its_own_forms():
    lemmatiser = Lemmatiser.learn([(word("kapi", "kap", "kapa"), GENITIVE, "kap")])
    assert lemmatiser.lemma(word("kape", "kapa"), GENITIVE).text == "kapa"


def test_one_word_is_no_rule_for_all_that_end_like_it():
    pairs = {"Ramira": "Ramiro", "Kosa": "Kos", "Petera": "Peter"}.items()
    lemmatiser = Lemmatiser.learn([(word(form), NAME, lemma) for form, lemma in pairs])
    assert lemmatiser.lemma(word("Izmira"), NAME).text == "Izmir"


def test_an_edit_may_drop_a_prefix():
    assert LemmaEdit.between("nečítal", "čítať").apply("nevolal") == "volať"


@given(st.text("abn", min_size=1), st.text("abn", min_size=1))
def test_an_edit_gives_its_own_lemma_or_does_not_apply(form, lemma):
    assert LemmaEdit.between(form, lemma).apply(form) == lemma or form[0] != lemma[0]
