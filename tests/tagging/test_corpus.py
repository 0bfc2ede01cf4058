"""What taggers learn from the store's corpus."""

import random
from pathlib import Path

import numpy as np
import pytest

from lexforge.counting import add_corpus
from lexforge.errors import LexforgeError
from lexforge.files.conllu import read_conllu
from lexforge.importers import import_lexicon
from lexforge.project import Project
from lexforge.tagging import TrainingOptions, load_tagger, train_tagger, vectors

BOTH = ["porte", "garde", "marche"]
NOUNS = ["table", "lampe", "route", "rive", "cave", "robe", "dame", "rue", "plume", "salle", *BOTH]
VERBS = ["aime", "parle", "cherche", "donne", "trouve", "pense", "regarde", *BOTH]
LEXICON = {
    "<n><f><sg>": {word: word for word in [*NOUNS, "eau", "ombre"]},
    "<vblex><pri><p3><sg>": {word: f"{word}r" for word in VERBS},
    "<det><def><f><sg>": {"la": "le", "l'": "le"},
    "<det><dem><f><sg>": {"cette": "ce"},
    "<prn><pro><p3><f><sg>": {"la": "le"},
    "<prn><pro><p1><mf><sg>": {"me": "me"},
    "<prn><tn><p3><f><sg>": {"elle": "il"},
    "<pr>": {"sur": "sur", "dans": "dans"},
    "<np><top>": {"Paris": "Paris", "Lille": "Lille"},
    "<adv>": {"etc.": "etc."},
}


@pytest.fixture
def french(tmp_path):
    """A store in which la is a determiner or a pronoun, and porte a noun or a verb."""
    sections = {"standard": "", "postblank": ""}
    for tag, words in LEXICON.items():
        symbols = tag.replace("<", '<s n="').replace(">", '"/>')
        for form, lemma in words.items():
            entry = f'<e lm="{lemma}"><p><l>{form}</l><r>{lemma}{symbols}</r></p></e>'
            sections["postblank" if form.endswith("'") else "standard"] += entry
    names = {name for tag in LEXICON for name in tag[1:-1].split("><")}
    symbols = "".join(f'<sdef n="{name}"/>' for name in sorted(names))
    body = "".join(f'<section id="{x}" type="{x}">{each}</section>' for x, each in sections.items())
    (tmp_path / "fr.dix").write_text(f"<dictionary><sdefs>{symbols}</sdefs>{body}</dictionary>")
    import_lexicon([tmp_path / "fr.dix"], language="fr", store=tmp_path / "lexforge.db")
    with Project(tmp_path / "lexforge.db") as project:
        yield project


def french_sentence(pick):
    def phrase():
        noun = pick([*NOUNS, "b" + pick("aiou") + pick("klmnp") + "ette"])
        name = pick(["Paris", "Lille", pick("BDGLMNR") + pick("aiou") + pick("klmnp") + "ette"])
        elided = "l'" + pick(["eau", "ombre"])
        return pick([f"la {noun}", f"cette {noun}", f"la {noun}", elided, name])

    verb, end = pick(VERBS), pick([".", ".", ", etc. !"])
    middle = pick([f"{verb} {phrase()}", f"me {verb}", f"la {verb}"])
    return f"elle {middle} {pick(['sur', 'dans'])} {phrase()}{end}"


def test_a_lexicon_and_a_corpus_make_a_tagger(french, run):
    pick = random.Random(1).choice
    Path("fr.txt").write_text("\n".join(french_sentence(pick) for _ in range(1500)))
    add_corpus(french, ["fr.txt"])
    run("tagger", "train", "-o", "m", "--passes", "2")
    text = "elle la porte sur la porte, etc. !\nelle garde l'eau dans cette bakette.\n"
    text += "elle aime Tazette."
    first, second, third = load_tagger(Path("m")).tag_text(text)
    assert [word.lemma + word.xpos for word in first.words[1:]] == [
        *("le<prn><pro><p3><f><sg>", "porter<vblex><pri><p3><sg>", "sur<pr>"),
        *("le<det><def><f><sg>", "porte<n><f><sg>", ",_", "etc.<adv>", "!_"),
    ]
    assert " ".join(word.upos for word in second.words) == "PRON VERB DET NOUN ADP DET NOUN PUNCT"
    assert second.words[6].get_misc("Guess") == "Tag,Lemma"  # although the corpus has it
    assert (third.words[2].lemma, third.words[2].upos) == ("Tazette", "PROPN")


def test_what_is_missing_for_that_is_named(french):
    with pytest.raises(
        LexforgeError, match=r"has 0\. Name a CoNLL-U file, or run: lexforge corpus"
    ):
        train_tagger([], french)
    with pytest.raises(LexforgeError, match="Name a treebank"):
        train_tagger([])
    with pytest.raises(LexforgeError, match="only the layer tags"):
        train_tagger([], french, TrainingOptions("neural", ["parse"]))


def add_toy_corpus(toy, project):
    texts = (" ".join(w.form for w in each.words) for each in read_conllu(toy / "train.conllu"))
    Path("toy.txt").write_text("\n".join(texts), "utf-8")
    add_corpus(project, ["toy.txt"])


def test_a_teacher_teaches_what_the_treebank_lacks(trained, toy, project, write_conllu):
    add_toy_corpus(toy, project)
    small = next(each for each in read_conllu(toy / "dev.conllu") if len(each.words) == 4)
    Path("small.conllu").write_text(str(small), "utf-8")
    taught = TrainingOptions(passes=2, teacher=trained("crf"))

    def tags(options):
        tagger = train_tagger([Path("small.conllu")], project, options)
        [sentence] = tagger.tag_text("Ana gleda kuće iz kuće.")
        return [word.xpos for word in sentence.words[2:5]]

    assert tags(TrainingOptions(passes=2)) != tags(taught) == ["Ncfpa", "Sg", "Ncfsg"]
    with pytest.raises(LexforgeError, match="other tags than the treebank"):
        train_tagger([write_conllu("t", "a/a/X")], project, taught)


def test_words_in_the_same_company_get_like_vectors(french, monkeypatch):
    pick = random.Random(1).choice
    Path("fr.txt").write_text("\n".join(french_sentence(pick) for _ in range(1500)))
    assert vectors.corpus_vectors(french) is None
    add_corpus(french, ["fr.txt"])
    monkeypatch.setattr(vectors, "FEWEST_WORDS", 10)
    words, rows = vectors.corpus_vectors(french)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    for word, like in {"sur": ["dans"], "eau": ["ombre"], "aime": VERBS}.items():
        assert words[np.argsort(rows @ rows[words.index(word)])[-2]] in like


def test_a_network_learns_which_tags_come_next_without_seeing_them(toy, project, monkeypatch):
    pytest.importorskip("torch")
    from lexforge.tagging.neural.neighbours import NeighbourLoss

    add_toy_corpus(toy, project)
    monkeypatch.setattr(vectors, "FEWEST_WORDS", 10)
    losses, forward = [], NeighbourLoss.forward
    monkeypatch.setattr(NeighbourLoss, "forward", lambda x: losses.append(forward(x)) or losses[-1])
    tagger = train_tagger([toy / "train.conllu"], project, TrainingOptions("neural", passes=3))
    first, last = losses[0].item(), np.mean([each.item() for each in losses[-10:]])
    # The toy's choices are random, so only a network that saw the answer would do much better.
    assert 0.35 < last / first < 0.6
    [sentence] = tagger.tag_text("Ana gleda kuće iz kuće.")
    assert [word.xpos for word in sentence.words[2:5]] == ["Ncfpa", "Sg", "Ncfsg"]
