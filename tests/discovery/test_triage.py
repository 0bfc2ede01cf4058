import json

import pytest

from lexforge import LexforgeError, Project, add_corpus, explain, import_lexicon, unknown_words
from lexforge.discovery import NOISE

DIX = """<dictionary><sdefs><sdef n="n"/><sdef n="nom"/><sdef n="gen"/></sdefs>
<pardefs><pardef n="a">
  <e><p><l>a</l><r>a<s n="n"/><s n="nom"/></r></p></e>
  <e><p><l>e</l><r>a<s n="n"/><s n="gen"/></r></p></e>
</pardef></pardefs>
<section id="main" type="standard">
  <e lm="voda"><i>vod</i><par n="a"/></e>
  <e lm="hiljada" lang="sr"><i>hiljad</i><par n="a"/></e>
  <e lm="Nikica"><i>Nikica</i><par n="a"/></e>
  <e><re>[IVX]+</re><p><l/><r><s n="n"/></r></p></e>
</section></dictionary>"""


def add_text(project, text, name="more.txt"):
    path = project.store.path.with_name(name)
    path.write_text(text, "utf-8")
    add_corpus(project, [path])


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.dix").write_text(DIX)
    import_lexicon(["small.dix"], language="hr")
    with Project() as project:
        yield project


def test_each_kind_is_recognised(project):
    expected = {
        "Ulicama": ("known", None),
        "influencerica": ("new", None),
        "INFLUENCERICA": ("new", None),
        "Romobil": ("new", None),  # It starts a sentence, and its other forms have no capital.
        "Varaždinu": ("name", None),
        "HGK": ("acronym", None),
        "HGK-a": ("acronym", "HGK"),
        "npr": ("abbreviation", "npr."),
        "zasto": ("diacritics", "zašto"),
        "Zasto": ("diacritics", "zašto"),
        "kuča": ("diacritics", "kuća"),
        "mleko": ("yat", "mlijeko"),
        "knjižnca": ("typo", "knjižnica"),
        "zagreba": ("typo", "Zagreba"),
        "prozorovi": ("missing-form", "prozor"),
        "najmladiji": ("missing-form", "mlad"),
        "the": ("foreign", None),
        "слика": ("foreign", None),
        "slikа": ("debris", "slika"),  # The last letter is Cyrillic.
        "jaaaako": ("debris", None),
    }
    found = {word.form: (word.kind, word.suggestion) for word in explain(project, list(expected))}
    assert found == expected


def test_typed_words_are_read_as_a_corpus_has_them(project):
    expected = {
        "„ulica“,": "known",
        "ulica.": "known",
        "uli\xadca": "known",
        "d.o.o.": "abbreviation",
        "ZASTO": "diacritics",
        "don’t": "foreign",
        **dict.fromkeys(["dobar dan", "http://a.hr", "a\0b", "a\udcffb", "😀", "-"], "debris"),
    }
    assert {word.form: word.kind for word in explain(project, list(expected))} == expected
    assert explain(project, []) == []


def test_capitals_and_full_stops_do_not_mislead(project):
    add_text(project, "REVIJE revija reviji reviju. UNESCO UNESCO UNESCO unescoa unescou. ")
    add_text(project, "Slično. i slično. " * 5 + "gosp. " * 5 + "ulicamaOpis Zagrebu " * 9, "b.txt")
    expected = {
        "REVIJE": ("new", None),
        "UNESCO": ("acronym", None),
        "slično": ("new", None),
        "gosp": ("abbreviation", "gosp."),
        "ulicamaOpis": ("debris", None),
        "iPhone": ("name", None),
        "zagerbu": ("typo", "Zagrebu"),
    }
    found = {word.form: (word.kind, word.suggestion) for word in explain(project, list(expected))}
    assert found == expected


def test_a_word_beside_a_name_has_its_own_count(tmp_path):
    (tmp_path / "small.dix").write_text(DIX.replace("vod", "Ruž"))
    import_lexicon(["small.dix"], language="hr")
    with Project() as project:
        assert explain(project, ["ruža"])[0].kind == "new"
        add_text(project, "Ruža Ruža Ruža ruža")
        assert explain(project, ["ruža"]) == unknown_words(project).words


def test_everyday_words_that_a_lexicon_lacks_are_no_noise(small):
    add_text(small, "to u " * 60 + "the " * 30 + "of x " * 25)
    kinds = {word.form: word.kind for word in unknown_words(small, noise=True).words}
    assert kinds == {"to": "new", "u": "new", "the": "foreign", "of": "foreign", "x": "debris"}


def test_a_capital_in_a_text_does_not_sink_a_listed_word(small):
    add_text(small, "lajk\t500\nselfi\t40\n", "list.tsv")
    add_text(small, "Lajk")
    assert [word[:3] for word in unknown_words(small).words] == [
        ("lajk", 501, None),
        ("selfi", 40, None),
    ]


def test_a_cyrillic_lexicon_is_matched_in_cyrillic(tmp_path):
    (tmp_path / "sr.tsv").write_text("млеко\tмлеко\tNcnsn\nмлека\tмлеко\tNcnsg\n", "utf-8")
    for _ in range(2):
        import_lexicon(["sr.tsv"], language="sr")
    with Project() as project:
        add_text(project, "Млеко млека млијеко љубав")
        found = unknown_words(project, noise=True)
        assert found.coverage == 0.5
        assert {word.form: word.kind for word in found.words} == {"млијеко": "yat", "љубав": "new"}


def test_counts_follow_a_change_of_variety(small):
    add_text(small, "вода")
    assert unknown_words(small).coverage == 0
    import_lexicon(["small.dix"], language="sr")
    with Project() as serbian:
        assert unknown_words(serbian).coverage == 1


def test_what_the_source_already_has_is_not_new(small):
    excluded, broken, numeral = explain(small, ["hiljade", "Nikice", "XIV"])
    assert (excluded.kind, excluded.suggestion) == ("excluded", "hiljada")
    assert 'lang="sr"' in excluded.reason
    assert (broken.kind, broken.suggestion) == ("broken-entry", "Nikica")
    assert numeral.kind == "known"


def test_capitals_are_merged_and_names_keep_theirs(small):
    add_text(small, "Voda VODE XIV. Lajk lajk LAJK Samsung Samsung SAMSUNG vode")
    found = unknown_words(small)
    assert [(word.form, word.count) for word in found.words] == [("Samsung", 3), ("lajk", 3)]
    assert (found.coverage, found.gain) == (0.4, 0.6)


def test_one_spam_page_does_not_top_the_list(small):
    pages = [{"text": "kazino " * 500}] + [{"text": "romobil"}] * 30
    lines = (json.dumps(page | {"url": f"https://{n}.example/"}) for n, page in enumerate(pages))
    add_text(small, "\n".join(lines), "pages.jsonl")
    assert [word.form for word in unknown_words(small).words] == ["romobil", "kazino"]


def test_a_word_with_forms_of_its_own_is_no_typo(project):
    add_text(project, "knjižnica " * 200 + "knjižnika")
    assert explain(project, ["knjižnika"])[0].kind == "typo"
    add_text(project, "knjižniku knjižnikom knjižnike", "family.txt")
    assert explain(project, ["knjižnika"])[0].kind == "new"


def test_a_dropped_letter_may_be_a_habit(project):
    add_text(project, "ulica " * 200 + "ulca " * 5)
    assert explain(project, ["ulca"])[0].suggestion == "ulica"


def test_a_loanword_with_our_endings_is_not_foreign(project):
    assert explain(project, ["show"])[0].kind == "foreign"
    add_text(project, "show showa showu showom")
    assert explain(project, ["show"])[0].kind == "new"


def test_noise_is_set_aside_and_never_deleted(project):
    listed, everything = unknown_words(project), unknown_words(project, noise=True)
    assert listed.words == [word for word in everything.words if word.kind not in NOISE]
    assert listed.set_aside == len(everything.words) - len(listed.words) > 0
    assert everything.coverage + everything.gain == pytest.approx(1)
    assert unknown_words(project, 5).words == listed.words[:5]


def test_a_small_lexicon_without_a_file_calls_nothing_foreign(tmp_path):
    (tmp_path / "small.dix").write_text(DIX.replace(' lang="sr"', ""))
    import_lexicon(["small.dix"], language="xx")
    with Project() as project:
        assert [word.kind for word in explain(project, ["the", "Split", ""])] == [
            "new",
            "name",
            "debris",
        ]


def test_a_name_is_not_a_word_without_its_diacritics(tmp_path):
    lemmas = ["Katiću", "Ilića", "lađa", "šubaru", "Milošević", "kuća", "ulicu", "mlada"]
    (tmp_path / "hr.tsv").write_text("".join(f"{x}\t{x}\tNcfsn\n" for x in lemmas), "utf-8")
    import_lexicon(["hr.tsv"], language="hr")
    with Project() as project:
        add_text(
            project,
            "šubaru " * 5
            + "kuća " * 900
            + "lađa " * 60
            + "Milošević " * 40
            + "Milosevic Ilića Katiću šubaru ",
        )
        add_text(project, "Katicu Ilica Lada Subaru " * 3 + "lada SSSR-a New York new", "b.txt")
        expected = {
            **dict.fromkeys(["Katicu", "Ilica", "Lada", "Subaru", "New"], "name"),
            "Milosevic": "diacritics",
            "SSSR-a": "acronym",
        }
        assert {word.form: word.kind for word in explain(project, list(expected))} == expected


def test_a_frequent_word_is_no_slip_in_a_more_frequent_one(project):
    add_text(project, "knjižnica " * 900 + "knjižnika " * 12)
    assert explain(project, ["knjižnika"])[0].kind == "new"


def test_with_no_corpus_the_next_step_is_named(small):
    with pytest.raises(LexforgeError, match="corpus add"):
        unknown_words(small)
