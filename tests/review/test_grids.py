import pytest

from lexforge import Project, import_lexicon
from lexforge.curation.cards import Card, Option
from lexforge.curation.drafting import draft_lexeme
from lexforge.errors import LexforgeError
from lexforge.languages import find_language
from lexforge.lexicon import Lexeme
from lexforge.lexicon.tables import Cell, table_of
from lexforge.ranking import Candidate
from lexforge.review.editor import edited_table
from lexforge.review.grids import lay_out, summary
from lexforge.review.panels import panels_for
from lexforge.store.queue import Item
from lexforge.tagsets import find_tagset, tagset_of


def laid_out(notation, lemma, text):
    cells = [Cell(*pair.split("=")) for pair in text.split()]
    return lay_out(lemma, cells, find_tagset(notation, find_language("sl")))


def lines(grid):
    return [[row, *("/".join(grid.forms(row, c)) for c in grid.columns)] for row in grid.rows]


@pytest.mark.parametrize(
    ("notation", "tags"),
    [
        ("apertium", "<n><f><pl><gen> <n><f><sg><gen> <n><f><pl><nom> <n><f><sg><nom>"),
        ("msd", "Ncfpg Ncfsg Ncfpn Ncfsn"),
        ("msd-sl", "Sozmr Sozer Sozmi Sozei"),
        ("unimorph", "N;GEN;PL N;GEN;SG N;NOM;PL N;NOM;SG"),
        ("other", "gen.pl. gen.sg. nom.pl. nom.sg."),
    ],
)
def test_a_noun_is_case_by_number_in_every_notation(notation, tags):
    cells = map("=".join, zip(["hiš", "hiše", "hiše", "hiša"], tags.split(), strict=True))
    (grid,) = laid_out(notation, "hiša", " ".join(cells))

    assert grid.columns == ["singular", "plural"]
    assert lines(grid) == [["nominative", "hiša", "hiše"], ["genitive", "hiše", "hiš"]]


def test_a_verb_is_person_by_tense_with_its_other_forms_after():
    text = "delati=Vmpn delal=Vmpp-sm delajmo=Vmpm1p delamo=Vmpr1p dela=Vmpr3s delam=Vmpr1s"
    finite, participles, rest = laid_out("msd", "delati", text)

    assert finite.columns == ["present", "imperative"]
    assert lines(finite) == [
        ["1st singular", "delam", ""],
        ["3rd singular", "dela", ""],
        ["1st plural", "delamo", "delajmo"],
    ]
    assert (participles.title, lines(rest)) == ("participle", [["infinitive", "delati"]])


def test_the_older_slovene_tags_give_the_same_columns():
    (grid,) = laid_out("msd", "delati", "delajmo=Vmmp1p delamo=Vmip1p--n")
    assert grid.columns == ["present", "imperative"]


def test_tags_that_say_nothing_known_are_listed_as_they_are():
    (grid,) = laid_out("other", "ab", "ab=X1 abe=X2 abi=X2")
    assert lines(grid) == [["x1", "ab"], ["x2", "abe/abi"]]


def test_every_form_is_laid_out_once_and_survives_the_editor(project):
    lexicon, tagset = project.lexicon(), tagset_of(project)
    for lexeme in lexicon.lexemes:
        table = table_of(lexeme, lexicon)
        grids = lay_out(lexeme.lemma, table, tagset)
        untouched = [
            (grid, {(r, c): ", ".join(grid.forms(r, c)) for r in grid.rows for c in grid.columns})
            for grid in grids
        ]
        edited = [(form, tag) for tag, forms in edited_table(untouched).items() for form in forms]
        assert sorted(edited) == sorted(table)
        assert summary(grids, tagset)


def test_an_edit_reaches_only_the_tag_whose_form_was_replaced():
    text = "novega=<adj><ma><sg><acc> nov=<adj><mi><sg><acc> a=<adj><f><sg><gen>"
    (grid,) = laid_out("apertium", "nov", text)

    assert edited_table([(grid, {("accusative", "masculine"): "novoga , nov"})]) == {
        "<adj><ma><sg><acc>": ["novoga"],
        "<adj><mi><sg><acc>": ["nov"],
    }
    with pytest.raises(LexforgeError, match="no tag for genitive masculine"):
        edited_table([(grid, {("genitive", "masculine"): "novega"})])


@pytest.mark.parametrize(
    ("tags", "words"),
    [
        ("<np><top><f><sg><nom> <np><top><f><pl><nom>", "noun, place, feminine"),
        (
            "<vblex><imperf><ref><inf> <vblex><imperf><tv><inf> <vblex><perf><tv><inf>",
            "verb, perfective or imperfective, transitive or reflexive",
        ),
    ],
)
def test_a_summary_says_each_attribute_once(tags, words):
    grids = laid_out("apertium", "a", " ".join(f"a={tag}" for tag in tags.split()))
    assert ", ".join(summary(grids, find_tagset("apertium", find_language("sl")))) == words


def test_panels_that_look_alike_say_where_they_differ():
    def option(*rest):
        table = [Cell("delam", "Vmpr1s"), Cell("delati", "Vmpn"), *rest]
        return Option(Candidate(Lexeme("delati", "V", ()), 0), table, {}, 0, {})

    options = [option(), option(Cell("delam", "Vmpu"))]
    panels = panels_for(options, find_tagset("msd", find_language("sl")))
    assert [each.contrast for each in panels] == [
        "Beside 2, it lacks delam (verb imperfective supine)",
        "Beside 1, it has delam (verb imperfective supine)",
    ]


def test_verbs_that_differ_only_in_a_participle_show_it(shared):
    import_lexicon([shared / "data/lexicons/apertium-slv.dix.xz"], language="sl")
    with Project() as project:
        models = ("priporočati", "zakomplicirati")
        drafts = [draft_lexeme(project, "zagotavljati", like=model) for model in models]
        item = Item("zagotavlja", "new", 1, ())
        card = Card(item, project.lexicon(), tuple(Candidate(draft, 0) for draft in drafts))
        panels = panels_for(card.options, tagset_of(project))
    marked = [[x.cell.form for x in each.others if x.cell in each.differing] for each in panels]
    assert marked == [[], ["zagotavljan"]]
