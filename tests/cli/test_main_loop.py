import json
import re
from pathlib import Path

from lexforge import export
from lexforge.cli.common import Format, print_rows
from tests.conftest import SAMPLE


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_an_unknown_word_becomes_a_line_of_the_dictionary(run):
    run("import", SAMPLE / "hr.dix", "--language", "hr")
    run("corpus", "add", SAMPLE / "hr.txt")
    unknown = run("oov", "--top", 3, "--format", "jsonl")
    assert {"form": "influencerica", "kind": "new"}.items() <= records(unknown)[0].items()
    assert "would add" in unknown.stderr

    run("add", "influencerica", "--like", "ulica")
    assert "already" in run("add", "influencerica", "--like", "ulica", fails=True).stderr
    explained = run("explain", "--format", "jsonl", stdin="\ufeffInfluencerici\r\n\r\nzasto\r\n")
    assert [each["kind"] for each in records(explained)] == ["known", "diacritics"]

    run("export", "dix", "-o", "grown.dix")
    before, after = (path.read_text("utf-8") for path in (SAMPLE / "hr.dix", Path("grown.dix")))
    new_line = '    <e lm="influencerica"><i>influenceric</i><par n="ulic/a__n"/></e>\n'
    assert new_line in after and after.replace(new_line, "") == before


def test_looking_up(run, project):
    known, guessed = records(run("analyze", "--guess", "--format", "jsonl", "ulici", "voditeljici"))
    assert {(each["lemma"], each["source"]) for each in known["analyses"]} == {("ulica", "lexicon")}
    assert {(each["lemma"], each["source"]) for each in guessed["analyses"]} == {
        ("voditeljica", "guess")
    }
    assert run("analyze", "--format", "tsv", "xyz").stdout.endswith("xyz\t\t\tunknown\n")
    assert re.search(r"ljudima +<n><ma><pl><dat>", run("inflect", "čovjek").stdout)
    assert "a form of: čovjek" in run("inflect", "ljudi", fails=True).stderr
    assert "0 broken and 0 duplicate" in run("check").stderr
    (status,) = records(run("status", "--format", "jsonl"))
    assert status["lexemes"] == len(project.lexicon().lexemes) and 0.7 < status["coverage"] < 1


def test_without_a_store_the_next_step_is_named(run):
    assert "lexforge import" in run("status", fails=True).stderr
    assert not Path("lexforge.db").exists()


def test_output_is_utf8_in_any_locale(run, project, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "čovjeka" in run("inflect", "čovjek").stdout


def test_a_word_added_by_mistake_is_taken_back(run, project):
    advice = run("add", "romobil", "--like", "student").stderr
    assert "romobil" in project.lexicon()
    run(*advice.partition("lexforge ")[2].split())
    assert "romobil" not in project.lexicon()


def test_columns_line_up_under_combining_marks(capsys):
    print_rows([{"form": "mi\u0301za", "n": 1}, {"form": "miza", "n": 20}], Format.TABLE)
    assert capsys.readouterr().out.splitlines() == ["form   n", "mi\u0301za   1", "miza  20"]


def test_the_sample_is_exported_whole(project):
    report = export(project, "triples", "hr.tsv")
    assert report.count > 8000 and not report.skipped
