"""A toy Croatian treebank with all six layers, and models that have learned it by heart."""

import random
from itertools import pairwise

import pytest

from lexforge.files.conllu import Sentence, Word
from lexforge.project import Project
from lexforge.tagging import TrainingOptions, train_tagger

NOUNS = ["žen", "škol", "planin", "godin", "mrež", "sestr", "prič", "rib", "torb", "kuć", "sob"]
# The lexicon lacks these, so a model also meets unknown words.
RARE = ["bred", "glin", "klup", "lop", "mrkv", "palm", "rud", "srn", "tabl", "vrb", "zebr", "žab"]
VERBS = ["čit", "snim", "sluš", "ček", "čuv", "gled"]
PEOPLE = ["Ana", "Maja", "Vesna"]
CASES = {"n": ("a", "Nom"), "a": ("u", "Acc"), "g": ("e", "Gen")}


def noun(chance, case, head, relation, role):
    stem = chance.choice(NOUNS if chance.random() < 0.9 else RARE)
    ending, name = CASES[case]
    feats = f"Case={name}|Gender=Fem|Number=Sing"
    misc = f"NER=O|SRL={role}"
    return stem + ending, stem + "a", "NOUN", f"Ncfs{case}", feats, head, relation, "_", misc


def toy_sentence(chance):
    """Ana čita priču iz škole. The last noun is a genitive singular or, bare, a plural object."""
    verb, person = chance.choice(VERBS), chance.choice(PEOPLE)
    subject = noun(chance, "n", "2", "nsubj", "ACT")
    if chance.random() < 0.4:
        subject = person, person, "PROPN", "Npfsn", *subject[4:8], "NER=B-per|SRL=ACT"
    else:
        subject = subject[0].capitalize(), *subject[1:]
    present = "Number=Sing|Person=3|Tense=Pres"
    rows = [
        subject,
        (verb + "a", verb + "ati", "VERB", "Vmr3s", present, "0", "root", "_", "NER=O"),
    ]
    if chance.random() < 0.5:
        rows.append(noun(chance, "a", "2", "obj", "PAT"))
    else:
        form, lemma, upos, _, _, *rest = noun(chance, "g", "2", "obj", "PAT")
        rows.append((form, lemma, upos, "Ncfpa", "Case=Acc|Gender=Fem|Number=Plur", *rest))
    if chance.random() < 0.6:
        rows.append(("iz", "iz", "ADP", "Sg", "Case=Gen", "5", "case", "_", "NER=O"))
        rows.append(noun(chance, "g", "2", "obl", "SOURCE"))
    rows.append((".", ".", "PUNCT", "Z", "_", "2", "punct", "_", "NER=O"))
    return Sentence([Word(str(n), *row) for n, row in enumerate(rows, 1)])


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A folder with train.conllu, dev.conllu, and dev's forms alone as bare.conllu."""
    folder, chance = tmp_path_factory.mktemp("toy"), random.Random(1)
    sentences = [toy_sentence(chance) for _ in range(150)]
    for name, (start, end) in zip(("train", "dev"), pairwise((0, 120, 150)), strict=True):
        (folder / f"{name}.conllu").write_text("".join(map(str, sentences[start:end])), "utf-8")
    bare = (Sentence([Word(w.id, w.form) for w in each.words]) for each in sentences[120:])
    (folder / "bare.conllu").write_text("".join(map(str, bare)), "utf-8")
    return folder


@pytest.fixture(scope="session")
def trained(toy, sample_store):
    """The file of a model of some kind, trained with the sample lexicon when first asked for."""

    def trained(kind):
        if kind == "neural":
            pytest.importorskip("torch").set_num_threads(1)
        if not (toy / kind).exists():
            layers = ["tags", "parse", "ner", "srl"] if kind == "neural" else ["tags"]
            options = TrainingOptions(kind, layers, dev=[toy / "dev.conllu"], passes=5)
            with Project(sample_store) as project:
                train_tagger([toy / "train.conllu"], project, options).save(toy / kind)
        return toy / kind

    return trained


@pytest.fixture(params=["crf", "neural"])
def model(request, trained):
    return trained(request.param)


@pytest.fixture
def write_conllu(tmp_path):
    """Write a file from sentences like "form/lemma/UPOS/XPOS form/...", or comments."""

    def write(name, *sentences):
        text = ""
        for sentence in sentences:
            if sentence.startswith("#"):
                text += sentence + "\n"
                continue
            words = enumerate(sentence.split(), 1)
            text += str(Sentence([Word(str(n), *word.split("/")) for n, word in words]))
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write
