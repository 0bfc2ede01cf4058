"""A guard on the ranker's accuracy, with a real dictionary, 150,000 words and a short training."""

import lzma

import pytest

import lexforge
from lexforge.ranking import load_ranker, training


@pytest.fixture(scope="module")
def ukrainian(shared, tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("ukrainian"), shared / "data"
    treebank = lzma.decompress((data / "tagged/uk-dev.conllu.xz").read_bytes())
    (folder / "dev.conllu").write_bytes(treebank)
    store = folder / "lexforge.db"
    lexforge.import_lexicon([data / "lexicons/apertium-ukr.dix.xz"], language="uk", store=store)
    with lexforge.Project(store) as project, pytest.MonkeyPatch.context() as patch:
        lexforge.add_corpus(project, [data / "text/uk-hplt2-web.txt.xz", folder / "dev.conllu"])
        patch.setattr(training, "_EXAMPLES", 6000)
        patch.setattr(training, "_CORPUS_EXAMPLES", 2000)
        lexforge.train(project)
        yield project, folder / "dev.conllu"


def test_words_that_the_dictionary_lacks_mostly_lead_with_the_treebanks_lemma(ukrainian):
    project, treebank = ukrainian
    common, names = lexforge.evaluate_against(project, [treebank])
    assert common.words > 1000
    assert common.right_at_1 > 83.5
    assert names.right_at_1 > 73


def test_a_form_that_the_dictionary_only_analyses_finds_its_verb(ukrainian):
    [prediction] = load_ranker(ukrainian[0]).predict(["здавалось"], top=3)
    assert "здаватися" in [each.lexeme.lemma for each in prediction.candidates]
