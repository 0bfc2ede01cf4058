"""`tagger evaluate` against the official scorer of Universal Dependencies."""

import random
from pathlib import Path

import pytest
from udtools import udeval

from lexforge.files.conllu import Sentence, Word
from lexforge.tagging import evaluate_tagger

MEASURES = {
    "tokens": "Tokens",
    "words": "Words",
    "sentences": "Sentences",
    "MSD": "XPOS",
    "word class": "UPOS",
    "universal features": "UFeats",
    "lemma": "Lemmas",
    "UAS": "UAS",
    "LAS": "LAS",
}


def cut(text, chance, longest):
    while text:
        yield text[: (size := chance.randint(1, longest))]
        text = text[size:]


def annotated(text, chance):
    """Any sentences, tokens and trees. Two letters make many words alike."""
    for stretch in cut(text, chance, 20):
        lines, count = [], 0
        for token in cut(stretch, chance, 4):
            forms = [token]
            if chance.random() < 0.3:
                forms = chance.choices(["a", "A", "b", "ab"], k=chance.randint(2, 3))
                lines.append(str(Word(f"{count + 1}-{count + len(forms)}", token)))
            for form in forms:
                lemma = chance.choice("xy_" if count else "xy")
                feats = chance.choice(["Case=Nom", "Case=Nom|Typo=Yes", "Case=Gen"])
                arc = (
                    str(count and chance.randint(1, count)),
                    chance.choice(["obl", "obl:a", "obj"]),
                )
                count += 1
                lines.append(Word(str(count), form, lemma, *chance.choices("XN", k=2), feats, *arc))
        yield Sentence(lines)


@pytest.mark.parametrize("seed", range(20))
def test_the_scores_are_the_official_ones(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices("ab", k=400))
    files = Path("gold"), Path("predicted")
    for path in files:
        path.write_text("".join(map(str, annotated(text, chance))), "utf-8")
    official = udeval.evaluate(*(udeval.load_conllu_file(str(path)) for path in files))
    ours = {each.measure: each.score for each in evaluate_tagger(*files)}
    for measure, name in MEASURES.items():
        assert ours[measure] == pytest.approx(100 * official[name].f1, abs=0.0051), measure
