from itertools import chain

import numpy as np
import pytest
from scipy.stats import friedmanchisquare

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.conllu import Word, read_conllu
from lexforge.tagging import compare_taggers, evaluate_tagger
from lexforge.tagging.comparison import cochran_test, homogeneous_groups, plot_comparison
from lexforge.tagging.schemes import Positional, from_universal, positional_tags
from lexforge.tagging.tags import Tag


def by_measure(*arguments):
    return {score.measure: score for score in evaluate_tagger(*arguments)}


def test_tags_are_scored_whole_by_attribute_and_by_familiarity(write_conllu, project):
    gold = write_conllu("gold", "iz/iz/_/Sg kuće/kuća/_/Ncfsg frnde/frnda/_/Ncfsg ././_/Z")
    guess = "frnde/frnde/_/Ncfpn/_/_/_/_/Guess=Tag,Lemma"
    predicted = write_conllu("out", f"iz/iz/_/Sg kuće/kuća/_/Ncfpg {guess} ././_/Z")
    scores = by_measure(gold, predicted)
    assert scores["MSD"][2:] == (4, 50.0, 66.67, 0.0)
    assert [scores[name].score for name in ("word class", "lemma")] == [100, 75]
    assert [scores[name].score for name in ("gender", "number", "case")] == [100, 0, 66.67]
    assert scores["Ncfsg as Ncfpg"].items == 1
    assert "LAS" not in scores
    assert by_measure(gold, predicted, project)["MSD"].unknown == 0
    assert by_measure(gold, predicted, None, [gold])["MSD"].unknown is None


def test_trees_names_and_roles(write_conllu):
    def sentence(*columns):
        words = zip("abcd", columns, strict=True)
        return " ".join(f"{form}/_/X/_/_/{rest}" for form, rest in words)

    gold = write_conllu(
        "gold",
        sentence(
            "3/nsubj/_/NER=B-per|SRL=ACT",
            "1/flat/_/NER=I-per",
            "0/root/_/NER=O",
            "3/obj/_/NER=B-loc|SRL=PAT",
        ),
        "e/_/X",
    )
    predicted = write_conllu(
        "out",
        sentence(
            "3/nsubj:pass/_/NER=B-per|SRL=ACT",
            "1/nmod/_/NER=B-per",
            "0/root",
            "1/obj/_/NER=B-loc|SRL=PAT",
        ),
        "e/_/X/_/_/0/root/_/NER=B-per",
    )
    scores = by_measure(gold, predicted)
    names = "UAS", "LAS", "nsubj", "obj", "entity F1", "loc", "role F1"
    assert [scores[name].score for name in names] == [75, 50, 100, 0, 40, 100, 50]


def test_another_tokenisation_costs_only_its_own_words(write_conllu):
    gold = write_conllu("gold", "5./_/_/Mdo maja/_/_/Ncmsg")
    scores = by_measure(gold, write_conllu("out", "5/_/_/Mdo ./_/_/Z", "maja/_/_/Ncmsg"))
    assert (scores["words"].score, scores["MSD"].score) == (40, 40)
    with pytest.raises(LexforgeError, match=r"gold:1 has 'maja', where .*other:3 has 'juna'"):
        by_measure(gold, write_conllu("other", "5./_/_/Mdo", "juna/_/_/Ncmsg"))


@pytest.mark.parametrize(
    "columns",
    [
        ("NOUN", "_", "Case=Gen|Gender=Fem|Number=Sing|Polarity=Pos"),
        ("_", "Ncfsg", "_"),
        ("_", "Sozer", "_"),
        ("_", "NNFS2-----A----", "_"),
        ("_", "SSfs2:r", "_"),
    ],
)
def test_every_tagset_meets_in_one_scheme(columns):
    [decode] = positional_tags([[Word("1", "ženy", "_", *columns)]])
    assert decode(Tag(*columns)) == Positional("NOUN", "Fem", "Sing", "Gen")


@pytest.mark.parametrize("xpos", ["VB-S---3P-NA---", "VKesc-"])
def test_verbs_keep_person_tense_and_negation(xpos):
    [decode] = positional_tags([[Word("1", "nevolá", xpos=xpos)]])
    found = decode(Tag("_", xpos, "_"))._replace(voice="")
    assert found == Positional("VERB", number="Sing", person="3", tense="Pres", negation="Neg")


def test_slovak_tags_agree_with_their_treebanks_features(shared):
    sentences = read_conllu(shared / "data/tagged/sk-train.conllu.xz")
    tags = [Tag.of(word) for word in chain.from_iterable(each.words for each in sentences)]
    [from_slovak] = positional_tags([[Word("1", "_", xpos=tag.xpos) for tag in tags]])
    agreement = np.mean([np.equal(from_slovak(tag), from_universal(tag)) for tag in tags], axis=0)
    assert agreement.min() > 0.98


def test_cochrans_q_is_friedmans_statistic_on_right_and_wrong():
    right = np.random.default_rng(1).random((400, 4)) < [0.9, 0.88, 0.6, 0.6]
    expected = friedmanchisquare(*right.T.astype(int))
    assert cochran_test(right) == pytest.approx((*expected, expected.statistic / (400 * 3)))
    steps = np.arange(100)[:, None] < [90, 88, 85, 60]
    assert homogeneous_groups(steps) == [range(2), range(1, 3), range(3, 4)]
    assert cochran_test(np.ones((5, 2), bool)) == (0, 1, 0)


def test_taggers_with_different_tagsets_are_ranked_by_text_type(write_conllu, tmp_path):
    def text(name, news, web):
        news, web = (" ".join([f"ženy/žena/{columns}"] * 20) for columns in (news, web))
        return write_conllu(name, "# sent_id = news-1", news, "# sent_id = $web_-1", web)

    gold = text("gold", "_/SSfs2", "_/SSfp1")
    prague = text("prague.conllu", "_/NNFS2-----A----", "_/NNFP1-----A----")
    universal = text("ud.conllu", *["NOUN/_/Case=Gen|Gender=Fem|Number=Sing"] * 2)
    standings = compare_taggers(gold, [universal, prague])
    assert [
        (s.text_type, s.tagger, s.accuracy, s.groups) for s in standings if s.measure == "tag"
    ] == [
        ("all", "prague", 100, "a"),
        ("all", "ud", 50, "b"),
        ("news", "ud", 100, "a"),
        ("news", "prague", 100, "a"),
        ("$web", "prague", 100, "a"),
        ("$web", "ud", 0, "b"),
    ]
    with pytest.raises(LexforgeError, match="Add UPOS and FEATS"):
        compare_taggers(gold, [text("penn", "_/NNS", "_/NNS")])
    pytest.importorskip("matplotlib")
    plot_comparison(standings, tmp_path / "plot.svg")
    assert "prague (a)" in (tmp_path / "plot.svg").read_text("utf-8")


ORDINAL = "ADJ", "Mlofsn", "Case=Nom|Degree=Pos|Gender=Fem|Number=Sing"


def ordinal(write_conllu, name, *missing):
    columns = ("_" if n in missing else column for n, column in enumerate(ORDINAL))
    return write_conllu(name, "/".join(["prva", "prvi", *columns]))


def test_a_faultless_tagger_scores_100_whichever_columns_it_writes(write_conllu):
    gold = ordinal(write_conllu, "gold")
    ud, msd = ordinal(write_conllu, "ud", 1), ordinal(write_conllu, "msd", 0, 2)
    for outputs in ([ud, msd], [gold, ordinal(write_conllu, "no-upos", 0)]):
        assert {standing.accuracy for standing in compare_taggers(gold, outputs)} == {100}
    assert {s.accuracy for s in compare_taggers(ud, [gold, msd]) if s.tagger == "gold"} == {100}


def test_xpos_is_not_held_against_upos(write_conllu):
    scores = by_measure(ordinal(write_conllu, "msd", 0, 2), ordinal(write_conllu, "ud", 1))
    assert {name: each.score for name, each in scores.items()} == dict.fromkeys(
        ["lemma", "gender", "number", "case", "degree"], 100
    )


def test_a_text_type_named_all_does_not_replace_the_total(write_conllu):
    gold = write_conllu("gold", "# genre = all", "a/a/X", "# genre = web", "b/b/X c/c/X")
    sizes = {standing.text_type: standing.words for standing in compare_taggers(gold, [gold])}
    assert sizes == {"all": 3, "'all'": 1, "web": 2}


def test_copied_roles_are_named_even_below_100(write_conllu, monkeypatch):
    monkeypatch.setattr(progress, "note", (notes := []).append)
    sentence = "a/_/X/_/_/3/dep/_/SRL=ACT b/_/{}/_/_/{}/dep/_/SRL=PAT c/_/X/_/_/0/root"
    gold = write_conllu("gold", sentence.format("X", 3))
    assert by_measure(gold, write_conllu("out", sentence.format("ADV", 1)))["role F1"].score == 50
    assert notes[0].startswith("Identical to the gold file: srl.")
