import random
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from lexforge.files.models import save_model
from lexforge.importers import import_lexicon
from lexforge.project import Project
from lexforge.segmentation import linked, linking
from lexforge.segmentation.notation import show_morphs
from lexforge.segmentation.options import SegmenterKind, SegmenterOptions
from lexforge.segmentation.segmenter import load_segmenter, train_segmenter

ROOTS = random.Random(0).sample([*map("".join, product("bdgklmt", "aeiou", "fhjvz", "crs"))], 60)
ENDINGS = {"a": "Ncfsn", "e": "Ncfsg", "u": "Ncfsa", "om": "Ncfsi"}


def import_nouns(stems):
    rows = (f"{stem}{end}\t{stem}a\t{tag}\n" for stem in stems for end, tag in ENDINGS.items())
    Path("nouns.tsv").write_text("".join(rows), "utf-8")
    import_lexicon([Path("nouns.tsv")], language="xx")


def morphs_of(project, lemma):
    return show_morphs(linked.of_lemma(project, lemma)[0].segmentation.morphs)


def test_a_bare_link_finds_affixes_by_derivational_pairs_without_torch():
    import_nouns(f"{a}{root}{b}" for root in ROOTS for a in ("", "pre") for b in ("", "nic"))
    script = "import sys; sys.modules['torch'] = None; from lexforge.cli import main; main()"
    subprocess.run([sys.executable, "-c", script, "segmenter", "link"], check=True)
    with Project() as project:
        for root in ROOTS[:10]:
            assert morphs_of(project, f"pre{root}nica") == f"pre:PREF/{root}:ROOT/nic:SUFF/a:END"


def test_the_corpus_gives_the_bases_that_the_lexicon_lacks(run):
    import_nouns(f"{root}nic" for root in ROOTS)
    with Project() as project:
        linking.link_unsupervised(project)
        assert morphs_of(project, f"{ROOTS[0]}nica") == f"{ROOTS[0]}nic:ROOT/a:END"
        run("corpus", "add", "-", stdin=" ".join(root + end for root in ROOTS for end in "eu"))
        linking.link_unsupervised(project)
        assert morphs_of(project, f"{ROOTS[0]}nica") == f"{ROOTS[0]}:ROOT/nic:SUFF/a:END"


def test_a_lemma_with_a_homonym_mark_has_the_ending_of_any_other():
    rows = (f"kos{end}\tkosa²\t{tag}\n" for end, tag in ENDINGS.items())
    Path("nouns.tsv").write_text("".join(rows), "utf-8")
    import_lexicon([Path("nouns.tsv")], language="xx")
    with Project() as project:
        linking.link_unsupervised(project)
        assert morphs_of(project, "kosa²") == "kos:ROOT/a²:END"
        forms = linked.segmented_forms(project, linked.of_lemma(project, "kosa²")[0])
    shown = {show_morphs(form.morphs, types=False) for form, _ in forms}
    assert shown == {f"kos-{end}" for end in ENDINGS}


@pytest.mark.parametrize("word", ["-", "a--b-", "x", "İst-1"])
def test_one_word_is_enough_to_learn_from_and_any_word_is_spelt(cut, word):
    segmenter = train_segmenter([cut("miza")], SegmenterOptions(SegmenterKind.UNSUPERVISED))
    assert segmenter.segment([word])[0].word == word


def test_a_model_of_the_first_release_has_no_postfixes_and_still_works():
    counts = {"PREF": {"pre": 3}, "ROOT": {"pis": 2}, "SUFF": {}, "END": {"ati": 4}}
    save_model(Path("old"), "segmenter", 1, {"kind": "unsupervised", "counts": counts}, {})
    [found] = load_segmenter("old").segment(["prepisati"])
    assert show_morphs(found.morphs) == "pre:PREF/pis:ROOT/ati:END"
