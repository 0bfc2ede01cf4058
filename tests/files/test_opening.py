import lzma

import pytest

from lexforge.errors import LexforgeError
from lexforge.files.opening import read_lines


def test_lines_come_clean_however_they_were_saved(tmp_path):
    path = tmp_path / "words.xz"
    path.write_bytes(lzma.compress("\ufeffkuc\u0301a\r\nčaj".encode()))
    assert list(read_lines(path)) == ["kuća", "čaj"]
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(LexforgeError, match="damaged or cut short"):
        list(read_lines(path))


def test_another_encoding_is_refused_with_its_line(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("voda\nčaj\n".encode("cp1250"))
    with pytest.raises(LexforgeError, match=r"words.txt:2: .*--encoding"):
        list(read_lines(path))
    assert list(read_lines(path, "cp1250")) == ["voda", "čaj"]
