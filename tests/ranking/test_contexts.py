"""Words whose forms and counts are alike, so that only their sentences tell them apart."""

import random

from lexforge.counting import add_corpus
from lexforge.ranking import load_ranker

NEIGHBOURS = {"Ncf": ("ta", "je"), "Ncm": ("od", "i"), "Ncn": ("od", "i"), "Vm": ("on", "sad")}


def test_neighbours_tell_a_noun_from_a_verb(trained, invented, tmp_path):
    chance, lines, wanted = random.Random(3), [], {}
    for lemma, table in invented[0]:
        form, tag = next(
            (form, tag) for form, tag in table.items() if form[-3:-1] != "am" and form[-1] == "a"
        )
        left, right = NEIGHBOURS[tag[:3] if tag[0] == "N" else "Vm"]
        lines += [f"{chance.random()} {word} {left} {form} {right}." for word in "abc"]
        if len(wanted) < 40 and lemma.endswith(("ati", "a")):
            new = form[:-3] + "yx" + form[-3:]
            wanted[new] = tag[0]
            lines += [f"{word} {left} {new} {right}." for word in "ab"]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    add_corpus(trained, [tmp_path / "text.txt"])
    found = load_ranker(trained).predict(wanted, top=1)
    assert sum(x.candidates[0].lexeme.word_class == wanted[x.form] for x in found) >= 36
