from pathlib import Path

import pytest

from lexforge import Project, import_lexicon
from lexforge.curation.adding import AlreadyExistsError, add_lexeme, store_lexemes
from lexforge.errors import LexforgeError
from lexforge.formats.dix.writing import dix_diff
from lexforge.lexicon import Entry, Lexeme, Paradigm, Row
from lexforge.store import paradigms
from lexforge.store.lexemes import Origin


def forms(project, lexeme):
    return {row.form for row in project.lexicon().inflect(lexeme)}


def pardef(name, **endings):
    """A paradigm with one ending for each string of tags, such as n_pl="s"."""
    rows = (
        f"<e><p><l>{form}</l><r>{''.join(f'<s n={x!r}/>' for x in tags.split('_'))}</r></p></e>"
        for tags, form in endings.items()
    )
    return f'<pardef n="{name}">{"".join(rows)}</pardef>'


OTHER_STYLES = f"""<dictionary><pardefs>
<pardef n="un"><e><i/></e><e><p><l>un</l><r/></p></e></pardef>
{pardef("adj", adj="", adj_comp="er")}{pardef("pr", pr="")}{pardef("adv", adv="")}
{pardef("n", n_sg="", n_pl="s")}{pardef("mass", n_sg="", n_sp="")}
{pardef("tv", vblex_tv_inf="", vblex_tv_p3="s")}
{pardef("iv", vblex_tv_inf="", vblex_iv_p3="s")}
{pardef("ant", np_ant="", np_ant_gen="s")}{pardef("top", np_top="", np_top_gen="s")}
<pardef n="k"><e><i>k</i></e><e r="LR"><p><l>g</l><r>k</r></p></e></pardef>
<pardef n="m"><e><i>m</i></e><e r="LR"><p><l>v</l><r>m</r></p></e></pardef>
</pardefs><section id="main" type="standard">
<e lm="kador"><par n="k"/><i>ador</i><par n="n"/></e><e lm="kilo"><i>kilo</i><par n="n"/></e>
<e lm="mamm"><par n="m"/><i>amm</i><par n="n"/></e><e lm="aval"><i>aval</i><par n="n"/></e>
<e lm="rule of law"><i>rule</i><par n="n"/><p><l> of law</l><r><g> of law</g></r></p></e>
<e lm="rule of law" r="LR"><i>rule</i><par n="n"/><p><l> o'law</l><r><g> of law</g></r></p></e>
<e lm="runner-up"><i>runner</i><par n="n"/><p><l>-up</l><r><g>-up</g></r></p></e>
<e lm="ice cube"><i>ice<b/>cube</i><par n="n"/></e>
<e lm="Velika Gorica"><p><l>Velika Gorica</l><r>Velika Gorica<s n="sg"/><s n="nom"/></r></p></e>
<e lm="Velika Gorica"><p><l>Velikoj Gorici</l><r>Velika Gorica<s n="sg"/><s n="dat"/></r></p></e>
<e lm="red aval"><p><l>red aval</l><r>red aval<s n="n"/><s n="sg"/></r></p></e>
<e lm="red aval"><p><l>red avals</l><r>red aval<s n="n"/><s n="sp"/></r></p></e>
<e lm="red aval"><p><l>red ava</l><r>red aval<s n="n"/><s n="pl"/></r></p></e>
<e lm="kind"><par n="un"/><i>kind</i><par n="adj"/></e>
<e lm="overkind"><i>over</i><par n="un"/><i>kind</i><par n="adj"/></e>
<e lm="look up"><i>look</i><par n="tv"/><p><l><b/>up</l><r><g><b/>up</g></r></p></e>
<e lm="color" r="LR"><i>color</i><par n="n"/></e>
<e lm="round"><i>round</i><par n="pr"/></e><e lm="round"><i>round</i><par n="n"/></e>
<e lm="round" r="LR"><i>round</i><par n="adj"/></e>
<e lm="fruit"><i>fruit</i><par n="mass"/></e><e lm="fruit"><i>fruit</i><par n="n"/></e>
<e lm="run"><i>run</i><par n="tv"/></e><e lm="run"><i>run</i><par n="iv"/></e>
<e lm="up"><i>up</i><par n="pr"/></e><e lm="up"><i>up</i><par n="adv"/></e>
<e lm="walk"><i>walk</i><par n="tv"/></e><e lm="walk"><i>walk</i><par n="n"/></e>
<e lm="Paris"><i>Paris</i><par n="ant"/></e><e lm="Paris"><i>Paris</i><par n="top"/></e>
</section></dictionary>"""


@pytest.fixture
def english():
    Path("en.dix").write_text(OTHER_STYLES)
    import_lexicon(["en.dix"], language="en")
    with Project() as project:
        yield project


@pytest.mark.parametrize(
    ("lemma", "like", "content"),
    [
        ("fair", "kind", '<par n="un"/><i>fair</i><par n="adj"/>'),
        ("overfair", "overkind", '<i>over</i><par n="un"/><i>fair</i><par n="adj"/>'),
        ("pick  up", "look up", '<i>pick</i><par n="tv"/><p><l><b/>up</l><r><g><b/>up</g></r></p>'),
        (
            "turn off",
            "look up",
            '<i>turn</i><par n="tv"/><p><l><b/>off</l><r><g><b/>off</g></r></p>',
        ),
        ("passer-by", "runner-up", '<i>passer</i><par n="n"/><p><l>-by</l><r><g>-by</g></r></p>'),
        ("mor", "kador", '<par n="m"/><i>or</i><par n="n"/>'),
        ("mor", "aval", '<par n="m"/><i>or</i><par n="n"/>'),
        ("kambr", "kador", '<par n="k"/><i>ambr</i><par n="n"/>'),
        ("kafe", "kilo", '<i>kafe</i><par n="n"/>'),
        ("ambleg", "kador", '<i>ambleg</i><par n="n"/>'),
        ("dog", "color", '<i>dog</i><par n="n"/>'),
        ("dog", "round", '<i>dog</i><par n="n"/>'),
        ("dog", "fruit", '<i>dog</i><par n="n"/>'),
        ("jog", "run", '<i>jog</i><par n="tv"/>'),
    ],
)
def test_models_in_other_styles_and_with_idle_homonyms(english, lemma, like, content):
    added = add_lexeme(english, lemma, like=like)
    assert f'\n+<e lm="{added.lemma}">{content}</e>\n' in dix_diff(english)


@pytest.mark.parametrize(
    ("lemma", "like", "message"),
    [
        ("down", "up", "several"),
        ("blog", "walk", "several"),
        ("Rome", "Paris", "several"),
        ("hot dog", "aval", "word by word"),
        ("Novi Sad", "Velika Gorica", "word by word"),
        ("Mala Nova Gradiška", "Velika Gorica", "word by word"),
        ("turn", "look up", "word by word"),
        ("superfair", "overkind", "a lemma in over-"),
    ],
)
def test_what_the_model_leaves_open_is_not_guessed(english, lemma, like, message):
    with pytest.raises(LexforgeError, match=message):
        add_lexeme(english, lemma, like=like)


@pytest.mark.parametrize(
    ("lemma", "like", "other_form"),
    [
        ("Nova Gradiška", "Velika Gorica", "Novoj Gradiški"),
        ("point of view", "rule of law", "points of view"),
        ("put up with", "look up", "puts up with"),
        ("hot air balloon", "ice cube", "hot air balloons"),
        ("New Rome", "ice cube", "New Romes"),
    ],
)
def test_each_word_inflects_as_the_models(english, lemma, like, other_form):
    assert forms(english, add_lexeme(english, lemma, like=like)) == {lemma, other_form}


def test_another_spelling_of_the_fixed_words_is_kept_with_them(english):
    assert "courts o'law" in forms(english, add_lexeme(english, "court of law", like="rule of law"))


def test_words_that_an_induced_paradigm_holds_are_replaced_too():
    Path("hr.tsv").write_text("Nova Cesta\tNova Cesta\tNpfsn\nNove Ceste\tNova Cesta\tNpfsg\n")
    import_lexicon(["hr.tsv"], language="hr")
    with Project() as project:
        added = add_lexeme(project, "Crna Gora", like="Nova Cesta")
        assert project.lexicon().inflect(added)[1] == Row("Crne Gore", "Crna Gora", "Npfsg")


def test_the_command_shows_namesakes_and_words_that_have_the_lemma_as_a_form(project, run):
    added, namesake = run("add", "grad", "--like", "prozor").stdout.splitlines()
    assert "gradovi" not in added and namesake.startswith("The lexicon also has: grad (grad__n)")
    assert (
        "prozora is already a form of prozor <n>" in run("add", "prozora", "--like", "žena").stdout
    )


def test_a_lemma_is_added_in_the_script_of_the_lexicon():
    Path("sr.tsv").write_text("grad\tgrad\tNcmsn\ngrada\tgrad\tNcmsg\n")
    import_lexicon(["sr.tsv"], language="sr")
    with Project() as project:
        assert forms(project, add_lexeme(project, "блог", like="град")) == {"blog", "bloga"}


def test_the_stem_is_derived(project):
    added = add_lexeme(project, "lozinka", like="slika")
    assert added.entries == (Entry("lozin", "lozin", "sli/ka__n"),)
    assert add_lexeme(project, "epizoda", paradigm="žen/a__n").entries[0].stem == "epizod"
    assert "epizodama" in project.lexicon()


def test_all_entries_of_an_adjective_are_copied(project):
    added = add_lexeme(project, "digitalan", like="miran")
    assert {"digitalnog", "digitalniji", "najdigitalniji"} <= forms(project, added)


def test_yat_is_copied_where_the_new_lemma_has_it(project):
    yat = Paradigm("yat", (Row("ije", "ije"), Row("e", "ije", generable=False)))
    model = Lexeme("sijeno", "n", (Entry("s", "s", "jezer/o__n", ("yat", Row("n", "n"))),))
    with project.store.writing() as db:
        paradigms.add(db, yat)
        store_lexemes(db, [model], Origin.REVIEWED)
    assert {"odijela", "odela"} <= forms(project, add_lexeme(project, "odijelo", like="sijeno"))
    assert add_lexeme(project, "zlato", like="sijeno").entries == (
        Entry("zlat", "zlat", "jezer/o__n"),
    )


def test_homonyms_are_not_guessed_between(project):
    add_lexeme(project, "grad", like="prozor")
    with pytest.raises(LexforgeError, match=r"grad__n .*ratovi.*\n  --paradigm prozor__n .*rati"):
        add_lexeme(project, "rat", like="grad")
    assert "ratovi" in forms(project, add_lexeme(project, "rat", like="grad", paradigm="grad__n"))


@pytest.mark.parametrize(
    ("lemma", "how", "message"),
    [
        ("romobil", {"like": "ulica"}, "needs a lemma in -a"),
        ("romobil", {"like": "nepoznat"}, "no lemma 'nepoznat'"),
        ("romobil", {"paradigm": "prozor_n"}, "Did you mean 'prozor__n'"),
        ("romobil", {}, "--like"),
        ("a\tb", {"like": "prozor"}, "not a lemma"),
    ],
)
def test_refusals_say_why_and_change_nothing(project, lemma, how, message):
    before = project.version()
    with pytest.raises(LexforgeError, match=message):
        add_lexeme(project, lemma, **how)
    assert project.version() == before


def test_a_lexeme_is_not_added_twice(project):
    with pytest.raises(AlreadyExistsError):
        add_lexeme(project, "škola", like="žena")


def test_an_entry_must_generate_its_lemma(project):
    wrong_stem = Lexeme("Jasna", "np", (Entry("Jasna", "Jasna", "An/a__np"),))
    with pytest.raises(LexforgeError, match="own lemma"), project.store.writing() as db:
        store_lexemes(db, [wrong_stem], Origin.REVIEWED)


def test_a_model_that_is_no_lemma_gets_a_next_step(project):
    with pytest.raises(LexforgeError, match="a form of: ulica"):
        add_lexeme(project, "voditeljica", like="ulicama")
    with pytest.raises(LexforgeError, match="lexforge predict voditeljica"):
        add_lexeme(project, "voditeljica", like="kraljica")


@pytest.mark.parametrize("lemma", ["dog;", '"dog"', "dog,cat", "dog / cat", "(dog)", "-"])
@pytest.mark.parametrize("how", [{"like": "aval"}, {"paradigm": "n"}])
def test_what_was_pasted_with_a_word_is_no_part_of_a_lemma(english, lemma, how):
    with pytest.raises(LexforgeError, match="is not a lemma"):
        add_lexeme(english, lemma, **how)


def test_a_lemma_may_have_signs_and_a_model_a_needless_capital(english):
    assert forms(english, add_lexeme(english, "C++", like="Aval")) == {"C++", "C++s"}
    assert forms(english, add_lexeme(english, "§", paradigm="adv")) == {"§"}


def test_a_form_that_the_model_has_cut_short_is_not_copied(english):
    assert forms(english, add_lexeme(english, "hot dog", like="red aval")) == {
        "hot dog",
        "hot dogs",
    }
