import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexforge.counting import add_corpus
from lexforge.curation.adding import add_lexeme, store_lexemes
from lexforge.demo import SAMPLE
from lexforge.errors import LexforgeError
from lexforge.exporters import export
from lexforge.lexicon.tables import generates_its_lemma
from lexforge.ranking import (
    Hints,
    Prediction,
    best_question,
    differences,
    evaluate,
    group_forms,
    load_ranker,
    table_of,
    threshold_for,
)
from lexforge.store.lexemes import Origin


def first(project, word, **hints):
    return load_ranker(project).predict([word], hints=Hints(**hints))[0].candidates[0]


def forms(candidate, project):
    return {form for form, _ in table_of(candidate.lexeme, project.lexicon())}


def test_it_learns_to_read_the_corpus_and_the_aspect(trained, invented):
    # Every lexeme has a form in -a, so the word's ending says nothing.
    asked = {
        next(f for f in table if f.endswith("a") and f[-3:] not in ("ama", "ima")): table
        for _, table in invented[1]
    }
    predictions = load_ranker(trained).predict(asked)
    right = [
        dict(table_of(each.candidates[0].lexeme, trained.lexicon())) == asked[each.form]
        for each in predictions
    ]
    assert sum(right) >= 97
    assert min(each.candidates[0].probability for each in predictions) > 0.5


def test_evaluation_sets_the_ranker_beside_the_baseline(trained):
    found = evaluate(trained)
    assert found.overall.forms_at_1 > 97 > 85 > found.overall.baseline_at_1
    assert {each.word_class for each in found.by_class} == {"N", "V"}
    assert sum(each.words for each in found.by_class) == found.overall.words > 100
    assert min(found.grouping_precision, found.grouping_recall) > 97


def test_grouping_is_measured_as_users_get_it(trained, invented, tmp_path):
    # A commoner word in -ati takes a noun's form in -a, whatever is predicted for that form.
    before = evaluate(trained)
    roots = [lemma[:-1] for lemma, _ in invented[0] if lemma.endswith("o")]
    rivals = (f"{root}{ending}\t70\n" for root in roots for ending in ("ati", "am", "aju"))
    (tmp_path / "rivals.tsv").write_text("".join(rivals))
    add_corpus(trained, [tmp_path / "rivals.tsv"])
    assert evaluate(trained).grouping_recall < 93 < before.grouping_recall


def test_a_threshold_rests_only_on_lexemes_that_someone_has_checked(trained):
    ranker = load_ranker(trained)
    assert threshold_for(ranker, 0.95).share > 0.9
    assert threshold_for(ranker, 0.95, unchecked=set(ranker.inventory.lemmas)) is None


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["", "naj", "Z"]),
    st.text("aikčs-", max_size=4),
    st.sampled_from(["", "a", "ci", "ijeg", "ujem", "šu", "nijima", "OM"]),
)
def test_laws_of_candidates(project, prefix, root, ending):
    word, lexicon = prefix + root + ending, project.lexicon()
    [prediction] = load_ranker(project).predict([word], top=8)
    candidates = prediction.candidates
    tables = [frozenset(table_of(each.lexeme, lexicon)) for each in candidates]
    for candidate, table in zip(candidates, tables, strict=True):
        assert word.lower() in {form.lower() for form, _ in table}
        assert generates_its_lemma(candidate.lexeme, lexicon)
    assert len({(each.lexeme.lemma, t) for each, t in zip(candidates, tables, strict=True)}) == len(
        tables
    )
    probabilities = [each.probability for each in candidates]
    assert probabilities == pytest.approx(sorted(probabilities, reverse=True))
    assert (
        sum(each.probability for each in candidates if not each.variant)
        <= 1.0001 - prediction.no_fit
    )
    assert Prediction.from_json(prediction.to_json()) == prediction


def test_an_answer_does_not_depend_on_the_other_words(trained):
    ranker = load_ranker(trained)
    alone, together = ranker.predict(["lotega"])[0], ranker.predict(["Bu", "7", "lotega"])[2]
    assert [each.lexeme for each in alone.candidates] == [e.lexeme for e in together.candidates]
    assert alone.candidates[0].probability == pytest.approx(
        together.candidates[0].probability, abs=1e-4
    )


@pytest.mark.parametrize("respell", [str.upper, str.capitalize])
def test_capitals_of_headlines_and_sentences_are_seen_through(trained, invented, respell):
    lemma, table = invented[1][0]
    assert first(trained, respell(list(table)[-1])).lexeme.lemma == lemma


def test_a_form_that_the_corpus_lacks_is_judged_by_the_forms_that_it_has(trained, tmp_path):
    (tmp_path / "more.tsv").write_text("gurazo\t30\ngurazu\t20\ngurazima\t20\n")
    add_corpus(trained, [tmp_path / "more.tsv"])
    assert first(trained, "guraza").lexeme.lemma == "gurazo"


def test_a_known_word_gets_its_own_lexeme(trained, invented):
    for lemma, table in invented[0][:20]:
        assert first(trained, list(table)[1]).lexeme.lemma == lemma


def test_words_without_evidence_go_by_their_endings_and_say_why(project):
    noun, verb = first(project, "profesorčica"), first(project, "skrolati")
    assert noun.lexeme.entries[0].paradigm == "ulic/a__n"
    assert [lemma[-3:] for lemma in noun.resembles] == ["ica"] * 3
    assert (verb.lexeme.lemma, verb.lexeme.word_class, verb.attested) == ("skrolati", "vblex", ())
    assert ("romobilu", 1) in first(project, "romobilom").attested


def test_a_superlative_gives_the_adjective_with_its_degrees(project):
    candidate = first(project, "najkulijeg", lemma="kul")
    assert {"kul", "kuliji", "najkuliji"} <= forms(candidate, project)
    assert len(candidate.lexeme.entries) == 3


@pytest.mark.parametrize("word", ["", "2024", "...", "привет", "a" * 201, "dvije riječi", "a\x01"])
def test_what_is_no_word_of_the_language_has_no_candidates(project, word):
    [prediction] = load_ranker(project).predict([word])
    assert (prediction.candidates, prediction.fits) == ((), False)


def test_a_warning_comes_when_no_candidate_is_likely(project):
    [sure] = load_ranker(project).predict(["profesorčica"])
    doubtful = (sure.candidates[0]._replace(probability=0.2),)
    assert sure.fits
    assert not sure._replace(candidates=doubtful).fits
    assert not sure._replace(no_fit=0.6).fits


def test_hints_rule_candidates_out(project):
    assert first(project, "bloga", lemma="blog").lexeme.lemma == "blog"
    assert first(project, "bloga", word_class="vblex").lexeme.word_class == "vblex"
    assert "blogovi" in forms(first(project, "bloga", present={"blogovi"}), project)
    assert "blogovi" not in forms(
        first(project, "blog", word_class="n", absent={"blogovi"}), project
    )
    assert not load_ranker(project).predict(["bloga"], hints=Hints(lemma="x"))[0].candidates
    with pytest.raises(LexforgeError, match="Did you mean 'vblex'"):
        first(project, "bloga", word_class="vblx")


def test_a_conjunction_may_be_new_but_a_pronoun_is_offered_only_on_request(project):
    [prediction] = load_ranker(project).predict(["negoli"], top=30)
    assert {"prn", "cnjsub"} & {each.lexeme.word_class for each in prediction.candidates} == {
        "cnjsub"
    }
    assert first(project, "bloga", word_class="pr").lexeme.word_class == "pr"


def test_the_question_and_the_differences_tell_candidates_apart(project):
    ranker, lexicon = load_ranker(project), project.lexicon()
    candidates = ranker.predict(["blog"], top=3, hints=Hints(word_class="n"))[0].candidates
    question = best_question(candidates, lexicon)
    having = [question.form in forms(each, project) for each in candidates]
    assert (
        [n in question.yes for n in range(3)] == having == [n not in question.no for n in range(3)]
    )
    assert question.yes and question.no
    cells = differences([each.lexeme for each in candidates], lexicon, limit=2)
    assert len(set(zip(*(cell.forms for cell in cells), strict=True))) == 3
    assert best_question(candidates[:1], lexicon) is None


def test_forms_are_grouped_into_lexemes_by_tokens(trained, invented):
    (lemma, table), (other, _) = invented[1][:2]
    counts = dict.fromkeys(table, 10) | {lemma.capitalize(): 1, other: 30, "7": 2}
    groups = group_forms(load_ranker(trained), counts)
    assert [group.tokens for group in groups] == [41, 30, 2]
    assert {form for form, _ in groups[0].forms} == {*table, lemma.capitalize()}
    assert [group.prediction.candidates[0].lexeme.lemma for group in groups[:2]] == [lemma, other]
    assert group_forms(load_ranker(trained), counts, limit=1)[0].forms == groups[0].forms


def cell(form, lemma, *tags):
    symbols = "".join(f'<s n="{tag}"/>' for tag in tags)
    return f"<e><p><l>{form}</l><r>{lemma}{symbols}</r></p></e>"


SYMBOLS = ("n", "v", "adv", "sg", "pl", "tv", "iv", "inf", "pres")
SMALL_DIX = f"""<dictionary><alphabet/>
<sdefs>{"".join(f'<sdef n="{name}"/>' for name in SYMBOLS)}</sdefs>
<pardefs>
<pardef n="yat"><e><i>ije</i></e><e r="LR"><p><l>e</l><r>ije</r></p></e></pardef>
<pardef n="sel/o">{cell("o", "o", "n", "sg")}{cell("a", "o", "n", "pl")}
{cell("ice", "ice", "adv")}</pardef>
<pardef n="same/o">{cell("o", "o", "n", "sg")}{cell("a", "o", "n", "pl")}</pardef>
<pardef n="unus/ed">{cell("ed", "ed", "n", "sg")}{cell("edi", "ed", "n", "pl")}</pardef>
<pardef n="tv">{cell("ti", "ti", "v", "tv", "inf")}{cell("m", "ti", "v", "tv", "pres")}</pardef>
<pardef n="iv">{cell("ti", "ti", "v", "iv", "inf")}{cell("m", "ti", "v", "iv", "pres")}</pardef>
</pardefs>
<section id="main" type="standard">
<e lm="selo"><i>sel</i><par n="sel/o"/></e>
<e lm="pero"><i>per</i><par n="same/o"/></e>
<e lm="mlijeko"><i>ml</i><par n="yat"/><i>k</i><par n="sel/o"/></e>
<e lm="lijeto"><i>l</i><par n="yat"/><i>t</i><par n="sel/o"/></e>
<e lm="klijeno"><i>klijen</i><par n="sel/o"/></e>
<e lm="vino"><i>vi</i><par n="sel/o"/></e>
<e lm="čitati"><i>čita</i><par n="tv"/></e>
<e lm="čitati"><i>čita</i><par n="iv"/></e>
</section></dictionary>"""


def test_a_few_lexemes_and_no_corpus_give_whole_lexemes_that_compile(project_of, lttoolbox):
    project = project_of("small.dix", SMALL_DIX)
    assert "vino" not in load_ranker(project).inventory.lemmas  # its entry is broken
    verb, noun = first(project, "lajkati"), first(project, "nemlijeko")
    assert [entry.paradigm for entry in verb.lexeme.entries] == ["tv", "iv"]
    assert noun.lexeme.entries[0].middle[0] == "yat"
    assert first(project, "slijepo").lexeme.entries[0].middle
    assert not first(project, "neklijeno").lexeme.entries[0].middle
    assert forms(noun, project) == {"nemlijeko", "nemlijeka"}
    assert first(project, "mopedi").lexeme.lemma == "moped"
    assert (
        len(load_ranker(project).predict(["jato"])[0].candidates) == 1
    )  # two paradigms, one table

    with project.store.writing() as db:
        store_lexemes(db, [verb.lexeme, noun.lexeme], Origin.REVIEWED)
    export(project, "dix", project.store.path.with_name("out.dix"))
    subprocess.run(["lt-comp", "lr", "out.dix", "out.bin"], check=True, capture_output=True)
    analysed = subprocess.check_output(["lt-proc", "out.bin"], input="nemleka lajkam\n", text=True)
    assert "nemlijeko<n><pl>" in analysed
    assert "lajkati<v><iv><pres>" in analysed


@pytest.mark.parametrize("order", [list, reversed])
def test_an_optional_prefix_is_carried_over_as_add_carries_it(project_of, order):
    choices = "".join(order(["<e><i/></e>", "<e><p><l>un</l><r/></p></e>"]))
    project = project_of(
        "en.dix",
        f"""<dictionary><pardefs><pardef n="un">{choices}</pardef>
<pardef n="adj">{cell("", "", "adj")}{cell("ly", "", "adj", "manner")}</pardef>
</pardefs><section id="main" type="standard">
<e lm="kind"><par n="un"/><i>kind</i><par n="adj"/></e></section></dictionary>""",
    )
    candidate = first(project, "unfairly", lemma="fair")
    assert forms(candidate, project) == {"fair", "fairly", "unfair", "unfairly"}
    assert candidate.lexeme.entries == add_lexeme(project, "fair", like="kind").entries


def test_one_unimorph_lexeme_is_enough(project_of):
    project = project_of(
        "one.tsv", "žena\tžena\tN;NOM;SG\nžena\tžene\tN;GEN;SG\nžena\tženu\tN;ACC;SG\n"
    )
    assert forms(first(project, "ribu"), project) == {"riba", "ribe", "ribu"}
    assert threshold_for(load_ranker(project), 0.9) is None
    assert evaluate(project).overall.forms_at_1 == 0


def test_a_small_lexicon_does_not_take_words_for_adverbs_by_default(project):
    for word in ("posao", "tečaj", "kruške", "trajala", "podacima", "miš"):
        assert len(forms(first(project, word), project)) > 1, word


def test_hints_give_the_kind_and_may_differ_by_word(project):
    hints = [Hints(features=frozenset({each})) for each in ("feminine", "masculine")]
    found = load_ranker(project).predict(["bloga", "bloga"], 1, hints)
    assert [each.candidates[0].lexeme.lemma for each in found] == ["bloga", "blog"]
    with pytest.raises(LexforgeError, match="Did you mean 'feminine'"):
        first(project, "bloga", features=frozenset({"femenine"}))


def test_a_tag_that_nothing_shows_is_not_certain(project):
    assert first(project, "Xyzograd").tags_probability < 0.95


def test_a_word_before_a_full_stop_leads_with_an_abbreviation(project_of):
    project = project_of("demo.dix", (SAMPLE / "hr.dix").read_text("utf-8"))
    [prediction] = load_ranker(project).as_abbreviations(["dr"])
    assert (prediction.form, prediction.candidates[0].lexeme.word_class) == ("dr", "abbr")
    assert len(prediction.candidates) > 1


@pytest.mark.parametrize("word", ["HNB", "HNB-a", "LCD"])
def test_an_acronym_keeps_its_capitals_or_loses_them_all(project, word):
    [prediction] = load_ranker(project).predict([word], top=20)
    assert not [
        x for x in prediction.candidates if x.lexeme.lemma[0].islower() > x.lexeme.lemma.islower()
    ]


def test_capitals_make_no_numeral_and_a_long_word_no_abbreviation(project_of):
    project = project_of("demo.dix", (SAMPLE / "hr.dix").read_text("utf-8"))
    found = load_ranker(project).predict(["CD", "Phoenix", "Factory"], top=30)
    offered = {(x.lexeme.lemma, x.lexeme.word_class) for each in found for x in each.candidates}
    assert not offered & {("CD", "num"), ("Phoenix", "num"), ("Factory", "abbr")}
    assert first(project, "CD", word_class="num").lexeme.word_class == "num"
