import json
from pathlib import Path

import pytest

import lexforge
from lexforge.files.conllu import Sentence, Word

NOUN, NAME = "NOUN Gender=Fem", "PROPN Gender=Masc"


def treebank(*rows, path="gold.conllu"):
    """Each row is a sentence of one word: form, lemma, UPOS, and perhaps FEATS and MISC."""
    words = ([*row.split(), "_", "_"][:5] for row in rows)
    Path(path).write_text(
        "".join(
            str(Sentence([Word("1", form, lemma, upos, feats=feats, misc=misc)]))
            for form, lemma, upos, feats, misc in words
        ),
        "utf-8",
    )
    return [path]


@pytest.mark.parametrize(
    ("row", "is_right"),
    [
        (f"Influencericom influencerica {NOUN}", True),
        (f"influencericom influencerica² {NOUN}", True),
        ("influencericom influencerica NOUN Gender=Fem,Masc", True),
        (f"influencericom influencer {NOUN}", False),
        ("influencericom influencerica NOUN Gender=Masc", False),
        ("influencericom influencerica ADJ", False),
        ("lajkala lajkati VERB Gender=Masc", True),
        (f"Varaždinu Varaždin {NAME} NER=B-loc", True),
        (f"Varaždinu Varaždin {NAME} NER=B-per", False),
        (f"Varaždinu Varaždin {NAME}|NameType=Sur", False),
    ],
)
def test_a_candidate_must_agree_with_the_label(project, row, is_right):
    (score,) = (each for each in lexforge.evaluate_against(project, treebank(row)) if each.words)
    assert score.group == ("names" if "PROPN" in row else "common")
    assert (score.words, score.right_at_1) == (1, 100 * is_right)


def test_known_words_give_the_ceiling_and_others_are_no_queries(project):
    rows = [f"ulicom ulica {NOUN}", f"školom školica {NOUN}", f"knjižnca knjižnica {NOUN}"]
    rows += ["lajkati lajkati VERB", "road road NOUN Foreign=Yes", "ove ovaj DET"]
    common, names = lexforge.evaluate_against(project, treebank(*rows))
    assert (common.words, common.right_at_3, common.ceiling, common.kept) == (2, 50, 50, 50)
    assert (names.words, names.right_at_1) == (0, None)


def test_tags_that_know_no_kinds_of_name_are_not_asked_for_one(project):
    lexforge.export(project, "triples", "msds.tsv")
    lexforge.import_lexicon(["msds.tsv"], language="hr", store="msds.db")
    rows = [f"Varaždin Varaždin {NAME} NER=B-per", f"aplikacijama aplikacija {NOUN}"]
    rows.append("lozinkama lozinka NOUN Gender=Neut")
    with lexforge.Project("msds.db") as tables:
        common, names = lexforge.evaluate_against(tables, treebank(*rows))
    assert (common.right_at_3, names.right_at_3) == (50, 100)


@pytest.mark.parametrize(
    ("row", "message"), [("lajka _ VERB", "LEMMA and UPOS"), (f"ulica ulica {NOUN}", "knows all")]
)
def test_a_treebank_with_nothing_to_ask_is_refused(project, row, message):
    with pytest.raises(lexforge.LexforgeError, match=message):
        lexforge.evaluate_against(project, treebank(row))


def test_the_command_says_when_the_text_is_not_in_the_corpus(project, run):
    (path,) = treebank(f"tipkovnicama tipkovnica {NOUN}")
    assert f"lexforge corpus add {path}" in run("evaluate", "--against", path).stderr
    lexforge.add_corpus(project, [path])
    scored = run("evaluate", "--against", path, "--format=jsonl")
    assert "corpus add" not in scored.stderr
    assert json.loads(scored.stdout.splitlines()[0])["right@1"] == 100


@pytest.mark.parametrize("row", ["ספרים ספר NOUN", "किताबें किताब NOUN"])
def test_words_of_a_script_without_capitals_are_common_words(project, row):
    common, names = lexforge.evaluate_against(project, treebank(row))
    assert (common.words, names.words) == (1, 0)
