import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexforge.files.writing import replacing, scratch_folder

KILLED_WRITER = """
import os, pathlib, lexforge.files.writing
{preparation}
with lexforge.files.writing.replacing(pathlib.Path("out.txt")) as file:
    file.write(b"half")
    file.flush()
    os.kill(os.getpid(), 9)
"""


@pytest.fixture(params=["unnamed", "named"])
def target(request, tmp_path, monkeypatch):
    """A file to replace, with temporary files as on Linux and as elsewhere."""
    if request.param == "named":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    (tmp_path / "out.txt").write_text("old")
    return tmp_path / "out.txt"


def test_a_failed_write_leaves_the_old_file(target):
    with pytest.raises(ZeroDivisionError), replacing(target) as file:
        file.write(b"half")
        raise ZeroDivisionError
    assert [path.read_text() for path in target.parent.iterdir()] == ["old"]


def test_a_replaced_file_keeps_its_links_and_its_mode(target):
    target.chmod(0o600)
    (link := target.with_name("link")).symlink_to(target)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink() and target.read_text() == "new"
    assert target.stat().st_mode & 0o777 == 0o600


def test_a_killed_writer_leaves_nothing_or_is_tidied_up_after(target):
    is_named = not hasattr(os, "O_TMPFILE")
    preparation = "vars(os).pop('O_TMPFILE', None)" if is_named else ""
    script = KILLED_WRITER.format(preparation=preparation)
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert target.read_text() == "old"
    assert len(list(target.parent.iterdir())) == 1 + is_named

    with replacing(target) as file:
        file.write(b"new")
    assert list(target.parent.iterdir()) == [target]


def test_writers_in_one_folder_leave_each_other_alone(tmp_path):
    def write(number):
        with scratch_folder(tmp_path) as folder:
            (folder / "part").write_text(str(number))
            with scratch_folder(tmp_path):
                return int((folder / "part").read_text())

    with ThreadPoolExecutor(4) as writers:
        assert list(writers.map(write, range(100))) == list(range(100))
    assert not list(tmp_path.iterdir())
