"""What the commands say, and how soon."""

import subprocess
import sys

import pytest

from lexforge.errors import how_many


@pytest.mark.parametrize(
    ("count", "plural", "said"),
    [
        (0, "rows", "0 rows"),
        (1, "entries", "1 entry"),
        (1, "changed lexemes", "1 changed lexeme"),
        (1, "words with endings", "1 word with endings"),
        (1200, "entries", "1,200 entries"),
    ],
)
def test_a_noun_agrees_with_its_count(count, plural, said):
    assert how_many(count, plural) == said


def test_an_export_of_one_row_says_so(run, tmp_path):
    (tmp_path / "one.tsv").write_text("i\ti\tCc\n")
    run("import", "one.tsv", "--language", "hr")
    assert "Wrote 1 row to out.tsv." in run("export", "triples", "-o", "out.tsv").stderr


@pytest.mark.parametrize("arguments", ["train absent.tsv -o model", "evaluate absent.tsv"])
def test_a_segmenter_names_a_missing_extra_before_it_reads(arguments):
    script = "import sys; sys.modules['torch'] = None; from lexforge.cli import main; main()"
    command = [sys.executable, "-c", script, "segmenter", *arguments.split()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stderr.startswith("Error: This needs the 'neural' extra.")
