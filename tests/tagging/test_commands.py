import json


def test_train_tag_evaluate_and_compare(run, toy, project, tmp_path):
    dev = toy / "dev.conllu"
    log = run("tagger", "train", toy / "train.conllu", "--dev", dev, "--kind", "crf", "-o", "m")
    assert "dev MSD" in log.stderr
    (tmp_path / "out").write_text(run("tagger", "tag", "m", toy / "bare.conllu").stdout, "utf-8")
    scores = run("tagger", "evaluate", dev, "out", "--format", "jsonl").stdout.splitlines()
    assert json.loads(scores[0])["measure"] == "MSD"
    assert json.loads(scores[0])["score"] > 95
    assert "cochran_q" in run("tagger", "compare", dev, "out", dev).stdout


def test_text_from_standard_input_without_a_store(run, trained):
    result = run("tagger", "tag", trained("crf"), "-", stdin="#prvi\nAna gleda kuću.")
    assert "3\tkuću\tkuća\tNOUN\tNcfsa" in result.stdout
    assert "# text = #prvi" in result.stdout
    assert not result.stderr


def test_a_treebank_is_neither_overwritten_nor_taken_for_a_model(run, toy):
    treebank = toy / "train.conllu"
    assert "is not a model" in run("tagger", "train", treebank, "-o", treebank, fails=True).stderr
    assert "not a lexforge model" in run("tagger", "tag", treebank, treebank, fails=True).stderr
