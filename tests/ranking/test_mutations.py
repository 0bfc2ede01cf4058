from lexforge.counting import add_corpus
from lexforge.ranking import Hints, group_forms, load_ranker, table_of

DIX = """<dictionary><pardefs>
<pardef n="k"><e><i>k</i></e><e r="LR"><p><l>g</l><r>k</r></p></e></pardef>
<pardef n="n"><e><p><l/><r><s n="n"/><s n="sg"/></r></p></e>
<e><p><l>où</l><r><s n="n"/><s n="pl"/></r></p></e></pardef>
</pardefs><section id="main" type="standard">
<e lm="kador"><par n="k"/><i>ador</i><par n="n"/></e>
<e lm="aval"><i>aval</i><par n="n"/></e>
</section></dictionary>"""


def test_a_mutated_form_goes_to_the_radical_that_the_corpus_has(project_of, tmp_path):
    project = project_of("br.dix", DIX)
    (tmp_path / "a.txt").write_text("ar gambrig hag ar gambrig, kambrig, gavr\n")
    add_corpus(project, [tmp_path / "a.txt"])
    mutated, plain = (
        x.candidates[0].lexeme for x in load_ranker(project).predict(["gambrig", "gavr"])
    )
    forms = {form for form, _ in table_of(mutated, project.lexicon())}
    assert (mutated.lemma, plain.lemma) == ("kambrig", "gavr")
    assert forms == {"kambrig", "kambrigoù", "gambrig", "gambrigoù"}


def test_mutated_forms_are_the_lexemes_own_in_hints_and_groups(project_of, tmp_path):
    project = project_of("br.dix", DIX)
    (tmp_path / "a.txt").write_text("ar gambrig hag ar gambrig, kambrig, gambrigoù\n", "utf-8")
    add_corpus(project, [tmp_path / "a.txt"])
    ranker = load_ranker(project)
    [hinted] = ranker.predict(["kambrig"], hints=Hints(present=frozenset({"gambrigoù"})))
    assert hinted.candidates[0].lexeme.lemma == "kambrig"
    assert len(group_forms(ranker, {"gambrig": 2, "kambrig": 1, "gambrigoù": 1})) == 1
