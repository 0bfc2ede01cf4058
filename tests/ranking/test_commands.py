import json

from lexforge.ranking import load_ranker, table_of


def test_predict_prints_json_lines_with_the_true_tables(project, run):
    words = ["lajkati", 'k"ul\\', "123", "lajkati"]
    printed = run("predict", "--format=jsonl", "--top=3", "--explain", stdin="\n".join(words))
    records = [json.loads(line) for line in printed.stdout.splitlines()]
    assert [record["form"] for record in records] == words
    for record, prediction in zip(records, load_ranker(project).predict(words, 3), strict=True):
        tables = [table_of(each.lexeme, project.lexicon()) for each in prediction.candidates]
        assert [list(map(tuple, each["table"])) for each in record["candidates"]] == tables
    assert records[0]["candidates"][0]["lemma"] == "lajkati"
    assert records[0]["differences"] and records[0]["question"]["yes"]
    assert (records[2]["fits"], records[2]["candidates"]) == (False, [])


def test_predict_shows_reasons_and_takes_hints(project, run):
    shown = run("predict", "romobilom", "123", "--class=n", "--has=romobili").stdout
    assert shown.splitlines()[1].split()[:4] == ["romobilom", "1", "romobil", "n"]
    for remark in ("In the corpus: ", "Is there a form ", "No paradigm can produce"):
        assert remark in shown
    header, row = run(
        "predict", "bloga", "--lemma=blog", "--top=1", "--format=tsv"
    ).stdout.splitlines()
    assert dict(zip(header.split("\t"), row.split("\t"), strict=True))["lemma"] == "blog"
    assert "no word class 'x'" in run("predict", "bloga", "--class=x", fails=True).stderr


def test_predict_says_when_a_word_is_known(project, run):
    known, unknown = run("predict", "ulicama", "romobilom").stdout.split("\n\n")[:2]
    assert "already has this form, under: ulica" in known
    assert "already" not in unknown


def test_train_and_evaluate(project, run):
    assert "Trained on 414 lexemes" in run("train").stdout
    rows = [json.loads(line) for line in run("evaluate", "--format=jsonl").stdout.splitlines()]
    assert [row["word_class"] for row in rows[:2]] == ["all", "n"]
    assert rows[0]["forms@1"] < rows[0]["forms@5"]
    assert {"baseline@1", "calibration_error", "grouping_recall"} <= set(rows[0])
