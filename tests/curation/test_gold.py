from pathlib import Path

import pytest

from lexforge import LexforgeError, Project, import_lexicon
from lexforge.curation.gold import check_against


def gold(*words):
    lines = ["\t".join([str(n), *word.split(), *"_____"]) for n, word in enumerate(words, 1)]
    Path("gold.conllu").write_text("\n".join(lines) + "\n\n", "utf-8")
    return Path("gold.conllu")


def test_unknown_words_tags_and_lemmas_are_told_apart(project):
    words = ["Kuće kuća NOUN Ncfpn", "gradu gradić NOUN Ncmsl", "vlog vlog NOUN Ncmsn"]
    report = check_against(project, gold(*words, *["gradom grad ADP Sg"] * 2))
    assert report[:5] == ("XPOS", 5, 4, 2, 1)
    assert report.disagreements == [
        ("tag", 2, "gradom", "grad", "Sg", ["Ncmsi"]),
        ("lemma", 1, "gradu", "gradić", "Ncmsl", ["grad"]),
        ("unknown", 1, "vlog", "vlog", "Ncmsn", []),
    ]
    assert "80.00%" in report.summary()


def test_without_msds_the_word_classes_are_compared(project):
    report = check_against(project, gold("kuće kuća NOUN _", "grad grad VERB _"))
    assert report[:5] == ("UPOS", 2, 2, 1, 1)
    with pytest.raises(LexforgeError, match="no tags"):
        check_against(project, gold("kuće kuća _ _"))


def test_the_gold_may_name_its_msds_in_slovene():
    Path("table.tsv").write_text("miza\tmiza\tNcfsn\nmize\tmiza\tNcfsg\n")
    import_lexicon(["table.tsv"], language="sl")
    with Project() as project:
        assert check_against(project, gold("mize miza NOUN Sozer"))[:5] == ("XPOS", 1, 1, 1, 1)
