import subprocess

import pytest

from lexforge.curation.adding import store_lexemes
from lexforge.exporters import export
from lexforge.ranking import Hints, load_ranker, table_of
from lexforge.store.lexemes import Origin


def pardef(name, lemma, rows):
    cells = (
        f"<e><p><l>{form}</l><r>{lemma}{''.join(f'<s n={x!r}/>' for x in tags.split())}</r></p></e>"
        for tags, form in rows.items()
    )
    return f'<pardef n="{name}">{"".join(cells)}</pardef>'


TAGS = ("n", "np", "adj", "top", "cog", "mi", "ma", "f", "sg", "nom", "gen")
ADJECTIVE = {
    "adj ma sg nom": "i",
    "adj ma sg gen": "iego",
    "adj f sg nom": "a",
    "adj f sg gen": "iej",
}
DIX = f"""<dictionary><sdefs>{"".join(f'<sdef n="{tag}"/>' for tag in TAGS)}</sdefs><pardefs>
{pardef("lon/ac__n", "ac", {"n mi sg nom": "ac", "n mi sg gen": "ca"})}
{pardef("Split__np", "", {"np top mi sg nom": "", "np top mi sg gen": "a"})}
{pardef("Nowak__np", "", {"np cog ma sg nom": "", "np cog ma sg gen": "a"})}
{pardef("Smith__np", "", {"np cog f sg nom": "", "np cog f sg gen": ""})}
{pardef("polsk/i__adj", "i", ADJECTIVE)}
</pardefs><section id="main" type="standard">
<e lm="lonac"><i>lon</i><par n="lon/ac__n"/></e>
<e lm="Split"><i>Split</i><par n="Split__np"/></e>
<e lm="Nowak"><i>Nowak</i><par n="Nowak__np"/></e>
<e lm="Smith"><i>Smith</i><par n="Smith__np"/></e>
<e lm="polski"><i>polsk</i><par n="polsk/i__adj"/></e>
</section></dictionary>"""


@pytest.mark.parametrize(
    ("word", "lemma", "kind", "tags"),
    [
        ("Karlovca", "Karlovac", "place", "<np><top><mi>"),
        ("Kowalskiego", "Kowalski", "surname", "<np><cog><ma>"),
        ("Kowalskiej", "Kowalska", "surname", "<np><cog><f>"),
    ],
)
def test_a_name_borrows_an_inflection_and_its_pardef_is_written(
    project_of, lttoolbox, word, lemma, kind, tags
):
    project = project_of("names.dix", DIX)
    hints = Hints(lemma, features=frozenset({kind}))
    lexeme = load_ranker(project).predict([word], 1, hints)[0].candidates[0].lexeme
    table = {lemma: f"{tags}<sg><nom>", word: f"{tags}<sg><gen>"}
    assert dict(table_of(lexeme, project.lexicon())) == table

    with project.store.writing() as db:
        store_lexemes(db, [lexeme], Origin.REVIEWED)
    export(project, "dix", "out.dix")
    expanded = subprocess.check_output(["lt-expand", "out.dix"], text=True).split()
    assert [x for x in expanded if x[0] == "K"] == [f"{f}:{lemma}{t}" for f, t in table.items()]


def test_a_common_word_borrows_no_names_tags(project_of):
    [prediction] = load_ranker(project_of("names.dix", DIX)).predict(["novca"], top=20)
    assert not [x for x in prediction.candidates if "_as_" in x.lexeme.entries[0].paradigm]


def test_a_borrowed_inflection_is_offered_only_to_roots_that_it_fits(project_of):
    [prediction] = load_ranker(project_of("names.dix", DIX)).predict(["Nałkowską"], top=20)
    assert sum(x.probability for x in prediction.candidates if not x.variant) == pytest.approx(
        1 - prediction.no_fit
    )
