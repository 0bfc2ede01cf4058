import pytest

from lexforge import add_corpus, explain, run_round
from lexforge.curation import bulk, verdicts
from lexforge.curation.verdicts import Verdict
from lexforge.discovery.hidden_names import hidden_names

TEXT = """\
Jučer je Ivan Prozor došao. Danas Marko Prozor radi. Vidi što Ana Prozor piše.
Prozor je velik. Prozor je čist. Otvori prozor, zatvori prozor, operi prozor.
Tu je Škola za odrasle, a ondje Škola za djecu. Ta škola i ona škola imaju ime.
Ulica je duga. Ulica je uska. Ulica je stara. Ulica je nova. Ulica je tiha.
"""


@pytest.fixture
def hiding(project, tmp_path):
    (tmp_path / "names.txt").write_text(TEXT, "utf-8")
    add_corpus(project, ["names.txt"])
    return project


def test_a_surname_is_told_from_an_institution_and_a_first_word(hiding):
    found = {word.form: word for word in hidden_names(hiding)}
    assert found.keys() & {"Prozor", "Škola", "Ulica"} == {"Prozor"}
    assert (found["Prozor"].count, found["Prozor"].suggestion) == (3, "prozor")
    assert explain(hiding, ["Prozor"])[0].kind == "known"


def test_its_card_waits_until_the_name_is_accepted(hiding):
    run_round(hiding)
    (item,) = [each for each in bulk.waiting_items(hiding, ["name"]) if each.word == "Prozor"]
    name = verdicts.candidates_of(item)[0].lexeme
    assert name.lemma == "Prozor"
    verdicts.decide(hiding, "ana", item, Verdict.accept(name))
    assert "Prozor" not in {word.form for word in hidden_names(hiding)}
    assert item.is_known_to(hiding.lexicon())
