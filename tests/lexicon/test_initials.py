import pytest

from lexforge.lexicon import Entry, Lexeme, Lexicon, Paradigm, Row
from lexforge.lexicon.initials import InitialUsage, without_initial
from lexforge.lexicon.tables import table_of
from lexforge.lexicon.templates import ROOT, template_of
from lexforge.ranking.alternations import find_alternations


def mutation(name, letters, *mutated):
    read = [Row(form, letters, generable=False) for form in (letters, *mutated)]
    return Paradigm(name, (*read, Row(letters, letters, analysable=False)))


PARADIGMS = {
    each.name: each
    for each in [
        mutation("k", "k", "g"),
        mutation("g", "g", "k"),
        mutation("g-f", "g", "k", "c'h"),
        mutation("gw", "gw", "w"),
        Paradigm("m", (Row("", "", "<n><m><sg>"), Row("où", "", "<n><m><pl>"))),
        Paradigm("f", (Row("", "", "<n><f><sg>"), Row("ed", "", "<n><f><pl>"))),
        Paradigm("np", (Row("", "", "<np>"),)),
    ]
}


def word(lemma, paradigm, initial=None):
    if initial is None:
        return Lexeme(lemma, PARADIGMS[paradigm].word_class, (Entry(lemma, lemma, paradigm),))
    rest = lemma.removeprefix(PARADIGMS[initial].endings[0].lemma)
    return Lexeme(lemma, "n", (Entry("", "", paradigm, (initial, Row(rest, rest))),))


KADOR = word("kador", "m", "k")
OTHERS = [
    word("gad", "f", "g-f"),
    word("ger", "m", "g"),
    word("goulenn", "m", "g"),
    word("gwin", "m", "gw"),
    word("aval", "m"),
    word("kiwi", "np"),
]
LEXICON = Lexicon([KADOR, *OTHERS], PARADIGMS)


def test_a_template_mutates_only_at_the_start_of_a_word():
    template, root = template_of(KADOR, LEXICON)
    forms = {row.form.replace(ROOT, "-") for row in template.rows(LEXICON)}
    assert forms == {"k-", "k-où", "g-", "g-où"}
    assert template.fill(root) == KADOR
    assert template.lexeme_for("kambr") == word("kambr", "m", "k")
    assert template.lexeme_for("akt") is None


def test_a_mutation_is_not_taken_for_an_alternation_inside_words():
    plain = word("rakad", "m")
    assert find_alternations(Lexicon([KADOR], PARADIGMS)).restore(plain) == plain


def test_a_table_has_the_mutations():
    assert [x.form for x in table_of(KADOR, LEXICON)] == ["kador", "kadoroù", "gador", "gadoroù"]


def test_a_lexeme_for_analysis_only_has_a_table():
    lexeme = Lexeme("aval", "n", (Entry("aval", "aval", "m", generable=False),))
    assert [cell.form for cell in table_of(lexeme, LEXICON)] == ["aval", "avaloù"]


def test_a_table_has_no_parts_of_compounds_and_no_placeholders():
    endings = (Row("-", "", "<n><cmp-split>"), Row("", "", "<n>"), Row("NONE", "", "<n>NO_WORD"))
    lexicon = Lexicon([], {"n": Paradigm("n", endings)})
    assert table_of(Lexeme("hus", "n", (Entry("hus", "hus", "n"),)), lexicon) == [("hus", "<n>")]


@pytest.mark.parametrize(
    ("lemma", "paradigm", "initial"),
    [
        ("kambr", "f", "k"),
        ("gavr", "f", "g-f"),
        ("gant", "m", "g"),
        ("gwele", "f", "gw"),
        ("ambleg", "m", None),
        ("kaki", "np", None),
    ],
)
def test_a_new_word_mutates_as_the_words_most_like_it(lemma, paradigm, initial):
    plain = word(lemma, paradigm)
    lexeme = InitialUsage(LEXICON).applied(plain)
    assert lexeme == word(lemma, paradigm, initial)
    assert without_initial(lexeme, LEXICON) == plain
