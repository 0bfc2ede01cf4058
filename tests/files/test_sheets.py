import csv
from pathlib import Path

import openpyxl
import pytest

from corpora.tables import split
from lexforge.files.opening import read_lines
from lexforge.files.sheets import unguarded, write_table

TEXTS = ['"Da', '"a"', "=SUM(1)", "-ica", "@ana", "+1+1", "-", "a,b;c", "'tis", "http://a.hr"]
ROWS = [[text, "x"] for text in TEXTS]


@pytest.mark.parametrize(("name", "delimiter"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_a_csv_reader_gets_every_row_and_no_formula(name, delimiter):
    write_table(Path(name), ["form", "n"], [*ROWS, ["a\tb\nc", -2]])
    lines = list(read_lines(Path(name)))
    _, *rows, last = list(csv.reader(lines, delimiter=delimiter))
    assert list(split(lines, delimiter, name))[1:-1] == rows
    assert [text for text, _ in rows if text[0] in "=+-@"] == ["-"]
    assert ([unguarded(text) for text, _ in rows], last) == (TEXTS, ["a b c", "-2"])


def test_a_workbook_holds_texts_as_they_are():
    write_table(Path("a.xlsx"), ["form", "n"], ROWS)
    cells = openpyxl.load_workbook("a.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in TEXTS]
    assert list(split(read_lines(Path("a.xlsx")), "\t", ""))[1:] == ROWS
