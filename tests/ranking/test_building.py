import subprocess
import sys

import numpy as np
import pytest

from lexforge.counting import add_corpus
from lexforge.curation.adding import add_lexeme, store_lexemes
from lexforge.errors import LexforgeError
from lexforge.lexicon import Entry, Lexeme, Paradigm, Row
from lexforge.project import Project
from lexforge.ranking import Prediction, building, load_ranker
from lexforge.ranking.words import Words
from lexforge.store import lexemes, paradigms
from lexforge.store.lexemes import Origin, State


@pytest.fixture
def no_refit(monkeypatch):
    monkeypatch.setattr(building, "fit", lambda *_: pytest.fail("the model was fitted again"))


def first(project, word):
    return load_ranker(project).predict([word])[0].candidates[0]


def test_accepted_words_and_their_undoing_are_counted_without_a_refit(trained, invented, no_refit):
    before = load_ranker(trained)
    model = next(lemma for lemma, _ in invented[0] if lemma.endswith("o"))
    added = [add_lexeme(trained, lemma, like=model) for lemma in ("xylofo", "xylaro", "xylumo")]
    assert first(trained, "axylofo").resembles[0] == "xylofo"
    with trained.store.writing() as db:
        lexemes.set_state(db, [each.id for each in added], State.RETIRED)
    assert load_ranker(trained).predict(["axylofo"]) == before.predict(["axylofo"])


def test_one_accepted_word_takes_its_forms_without_a_recount(trained, invented):
    def are_unknown(forms):
        return set(load_ranker(trained).knowledge.is_unknown(Words(list(forms))).tolist())

    model = next(lemma for lemma, _ in invented[0] if lemma.endswith("o"))
    lemma, table = next(each for each in invented[1] if each[0].endswith("o"))
    saved = trained.build_path(building.FILE_NAME).read_bytes()
    assert are_unknown(table) == {True}
    added = add_lexeme(trained, lemma, like=model)
    assert are_unknown(table) == {False}
    with trained.store.writing() as db:
        lexemes.set_state(db, [added.id], State.RETIRED)
    assert are_unknown(table) == {True}
    assert trained.build_path(building.FILE_NAME).read_bytes() == saved


def test_a_reviewers_new_paradigm_is_offered_at_once(trained, no_refit):
    endings = (Row("um", "um", "Ncnsn"), Row("orum", "um", "Ncnpg"))
    with trained.store.writing() as db:
        paradigms.add(db, Paradigm("dat/um", endings))
        store_lexemes(db, [Lexeme("datum", "N", (Entry("dat", "dat", "dat/um"),))], Origin.REVIEWED)
    [prediction] = load_ranker(trained).predict(["stratorum"], top=10)
    assert "stratum" in [each.lexeme.lemma for each in prediction.candidates]


def test_new_counts_are_used_and_a_much_larger_corpus_refits(project, tmp_path):
    before = load_ranker(project).model
    (tmp_path / "few.tsv").write_text("blog\t9\nblogovi\t5\nbloga\t7\n")
    add_corpus(project, [tmp_path / "few.tsv"])
    assert first(project, "bloga").attested == (("blog", 9), ("bloga", 7), ("blogovi", 5))
    assert load_ranker(project).model.token_count == before.token_count
    (tmp_path / "many.tsv").write_text("grad\t9000\ngrada\t5000\n")
    add_corpus(project, [tmp_path / "many.tsv"])
    assert load_ranker(project).model.token_count > 14_000


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: b"",
        lambda content: content.replace("žen/a__n".encode(), "žem/a__n".encode()),
        lambda content: content.replace(b"PK\1\2-\3-\0\0", b"PK\1\2-\3-\0\1"),  # "encrypted"
    ],
)
def test_a_damaged_file_is_rebuilt(project, damage):
    expected = load_ranker(project).predict(["kava"])
    path = project.build_path(building.FILE_NAME)
    sound = path.read_bytes()
    assert damage(sound) != sound
    path.write_bytes(damage(sound))
    with Project(project.store.path) as reopened:
        assert load_ranker(reopened).predict(["kava"]) == expected
    assert path.read_bytes() == sound


def test_two_processes_may_train_at_once(project, no_refit):
    trainings = [subprocess.Popen([sys.executable, "-m", "lexforge", "train"]) for _ in range(2)]
    assert [each.wait() for each in trainings] == [0, 0]
    assert first(project, "skrolati").lexeme.lemma == "skrolati"


def test_a_saved_ranker_is_plain_arrays_and_answers_alike_in_another_process(trained):
    with np.load(trained.build_path(building.FILE_NAME), allow_pickle=False) as saved:
        assert b"leaf_value" in saved["json"].tobytes()
    script = (
        "import lexforge\n"
        "print(lexforge.load_ranker(lexforge.Project()).predict(['lotega'])[0].to_json())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert Prediction.from_json(printed).candidates[0] == first(trained, "lotega")


def test_a_lexicon_with_nothing_to_inflect_like_is_refused(project_of):
    project = project_of("odd.tsv", "ljudi\tčovjek\tNcmpn\nljude\tčovjek\tNcmpa\n")
    with pytest.raises(LexforgeError, match="nothing to inflect"):
        load_ranker(project)


def test_retiring_a_common_word_leaves_its_namesake_known(trained, invented):
    lemma = next(lemma for lemma, _ in invented[0] if lemma.endswith("o"))
    name = lemma.capitalize()
    add_lexeme(trained, name, like=lemma)
    with trained.store.writing() as db:
        lexemes.set_state(db, [x.id for x in trained.lexicon().lookup(lemma)], State.RETIRED)
    assert load_ranker(trained).knowledge.is_unknown(Words([lemma, name])).tolist() == [True, False]
