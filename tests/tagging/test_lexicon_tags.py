from lexforge.languages import find_language
from lexforge.lexicon import Entry, Lexeme, Lexicon, Paradigm, Row
from lexforge.tagging.lexicon_tags import TagMapper
from lexforge.tagsets import Readings, find_tagset, tagset_of


def test_a_word_has_just_the_readings_of_the_analyses(project):
    lexicon, mapper, readings = project.lexicon(), TagMapper(tagset_of(project)), Readings(project)
    forms = {row.form for lexeme in lexicon.lexemes for row in lexicon.inflect(lexeme)}
    for form in [*sorted(forms), "KUĆA", "Je", "12", "frnda"]:
        listed = mapper.tags_of([form], lexicon)
        pairs = {(lemma, msd) for lemma, msds in listed.lemmas.items() for msd in msds}
        assert pairs == set(readings(form)), form
        assert list(listed.msds) == sorted({msd for _, msd in pairs})


def test_words_of_one_paradigm_still_follow_the_rules_for_their_lemmas():
    paradigm = Paradigm("n", (Row("a", "", "<n><ma><sg><gen>"),))
    lexemes = [Lexeme(stem, "n", (Entry(stem, stem, "n"),)) for stem in ("rog", "bog", "Rus")]
    lexicon = Lexicon(lexemes, {"n": paradigm})
    mapper = TagMapper(find_tagset("apertium", find_language("hr")))
    assert [mapper.tags_of([form], lexicon).lemmas for form in ("roga", "boga", "Rusa")] == [
        {"rog": {"Ncmsg"}},
        {"Bog": {"Npmsg"}, "bog": {"Ncmsg"}},
        {"Rus": {"Npmsg"}},
    ]
