from itertools import pairwise

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexforge.lexicon import Entry, Lexeme, Lexicon, Paradigm, Pattern, Row
from lexforge.lexicon.columns import ColumnAnalyser
from lexforge.lexicon.compiled import from_bytes, to_bytes
from lexforge.lexicon.model import word_class_of
from lexforge.lexicon.readings import readings as column_readings
from lexforge.lexicon.templates import template_of

# A small alphabet makes stems and endings collide.
text = st.text("abčA", max_size=3)
tags = st.sampled_from(["<n>", "<v>", "<n><compound-only-L>", "<n><compound-R>"])
rows = st.builds(Row, text, text, tags, st.booleans(), st.booleans())
alternations = st.builds(Row, text, text, st.sampled_from(["", "<x>"]))
after_middle = st.sampled_from(["", " "]).flatmap(lambda gap: text.map(lambda x: Row(gap + x, x)))
middles = st.just(()) | st.tuples(st.just("yat"), after_middle) | st.tuples(rows)
entries = st.builds(Entry, text, text, st.sampled_from(["p", "q", ""]), middles, st.booleans())


@st.composite
def lexicons(draw):
    paradigms = {name: Paradigm(name, tuple(draw(st.lists(rows, max_size=4)))) for name in "pq"}
    paradigms["yat"] = Paradigm("yat", tuple(draw(st.lists(alternations, min_size=1, max_size=2))))
    shapes = draw(st.lists(st.lists(entries, min_size=1, max_size=2), max_size=5))
    lexemes = [Lexeme(draw(text), "n", tuple(shape), id_) for id_, shape in enumerate(shapes, 1)]
    return Lexicon(lexemes, paradigms, [Pattern("b{4}", Row("a", "", "<num>"))])


def readings(lexicon, word):
    return {(each.lemma, each.tag) for each in lexicon.analyze(word, exact_case=True)}


def table(lexicon):
    return [row for lexeme in lexicon.lexemes for row in lexicon.inflect(lexeme) if row.analysable]


@given(lexicons())
def test_analysis_is_the_inverse_of_inflection(lexicon):
    rows = table(lexicon)
    for form in {row.form for row in rows} - {"bbbba"}:
        own = (row for row in rows if row.form == form and "only-L" not in row.tag)
        assert readings(lexicon, form) == {
            (x.lemma, x.tag.replace("<compound-R>", "")) for x in own
        }


@given(lexicons(), st.lists(st.text("abčAČB-'\xad ", max_size=5)), st.booleans())
@settings(max_examples=30)
def test_columns_agree_with_single_words(lexicon, others, is_changed):
    forms = [row.form for row in table(lexicon)] + ["bbbba"]
    words = [*others, *forms, *map(str.upper, forms), *map(str.capitalize, forms)]
    words += [first + gap + last for first, last in pairwise(forms) for gap in ("", "-")]
    if is_changed:
        some = lexicon.lexemes
        compiled = from_bytes(to_bytes(Lexicon(some[1:], lexicon.paradigms, lexicon.patterns)))
        lexicon = compiled.changed(some[:1], some[1:2])
    analyser, column = ColumnAnalyser(lexicon), pl.Series(words)
    assert list(analyser.recognises(column)) == [word in lexicon for word in words]
    assert list(analyser.pieces(column)) == list(map(lexicon.pieces, words))
    exact = [any(x.lexeme for x in lexicon.analyze(word, exact_case=True)) for word in words]
    assert list(analyser.lists_exactly(column)) == exact
    assert set(column_readings(analyser, column).rows()) == {
        (row, each.lemma, each.tag, each.is_piece)
        for row, word in enumerate(words)
        for each in lexicon.analyze(word)
    }


@given(lexicons(), st.integers(0, 5))
def test_a_changed_lexicon_answers_like_a_new_one(lexicon, cut):
    before = from_bytes(to_bytes(Lexicon(lexicon.lexemes[:cut], lexicon.paradigms)))
    removed = before.lexemes[:1]
    after = before.changed(lexicon.lexemes[cut:], removed)
    fresh = Lexicon([each for each in lexicon.lexemes if each not in removed], lexicon.paradigms)
    for row in table(lexicon):
        assert readings(after, row.form) == readings(fresh, row.form)


def test_words_added_one_by_one_lie_in_few_layers_and_can_each_be_taken_back():
    words = [Lexeme(f"w{n}", "n", (Entry(f"w{n}", "", ""),), n) for n in range(1, 200)]
    lexicon = Lexicon([], {})
    for word in words:
        lexicon = lexicon.changed([word])
    assert len(lexicon.layers) < 10
    lexicon = lexicon.changed(removed=words[::7])
    assert lexicon.lexemes == [word for word in words if word not in words[::7]]
    assert [word for word in words if word.lemma in lexicon] == lexicon.lexemes


@given(lexicons())
def test_a_template_gives_its_lexeme_back(lexicon):
    for lexeme in lexicon.lexemes:
        template, root = template_of(lexeme, lexicon)
        assert template.fill(root) == lexeme._replace(id=0)


def test_capitals_may_come_from_the_sentence_but_names_need_theirs(project):
    lexicon = project.lexicon()
    assert all(word in lexicon for word in ["Ulica", "ULICA", "Zagrebu", "ZAGREBU", "2027"])
    assert "zagrebu" not in lexicon


@pytest.mark.parametrize(
    ("tag", "word_class"),
    [("<vblex><inf>", "vblex"), ("Ncfsn", "N"), ("ADJ;NOM;SG", "ADJ"), ("ADV", "ADV"), ("", "")],
)
def test_word_class_in_each_notation(tag, word_class):
    assert word_class_of(tag) == word_class


def test_word_class_in_tags_of_ones_own():
    tags = {"adverb": "adverb", "άκλιτο": "άκλιτο", "Adv+Comp": "Adv", "subst:sg:nom": "subst"}
    assert {tag: word_class_of(tag) for tag in tags} == tags
