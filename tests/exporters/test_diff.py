import subprocess
from pathlib import Path

import pytest

from apertium_dix import DixError
from lexforge import LexforgeError, Project, add_lexeme, export, import_lexicon
from tests.conftest import SAMPLE


def export_both(encoding, line_end="\n", name="hr.dix"):
    text = (SAMPLE / "hr.dix").read_text("utf-8").replace("UTF-8", encoding.removesuffix("-sig"))
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding, newline=line_end)
    import_lexicon([name], language="hr")
    with Project() as project:
        add_lexeme(project, "čitateljica", like="ulica")
        export(project, "dix", "grown.dix")
        return export(project, "diff", "hr.diff")


@pytest.mark.parametrize(
    ("encoding", "line_end", "name"),
    [
        ("utf-8", "\n", "sub/a.dix"),
        ("utf-8-sig", "\r\n", "my dict.dix"),
        ("windows-1250", "\n", 'the "new" one.dix'),
        ("ISO-8859-2", "\n", "moji rječnici/rječnik.dix"),
    ],
)
def test_patch_and_git_turn_the_source_into_the_exported_dix(encoding, line_end, name):
    assert export_both(encoding, line_end, name).count == 1
    original = Path(name).read_bytes()
    for command in (["patch", "--batch", "--fuzz=0", "-p1", "-i"], ["git", "apply"]):
        Path(name).write_bytes(original)
        subprocess.run([*command, "hr.diff"], check=True)
        assert Path(name).read_bytes() == Path("grown.dix").read_bytes()


def test_a_diff_applies_at_the_root_of_the_dictionarys_repository():
    subprocess.run(["git", "init", "-q", "upstream"], check=True)
    export_both("utf-8", name="upstream/src/hr.dix")
    subprocess.run(["git", "apply", "../hr.diff"], cwd="upstream", check=True)
    assert Path("upstream/src/hr.dix").read_bytes() == Path("grown.dix").read_bytes()


def test_a_file_that_patch_cannot_edit_gets_no_diff():
    with pytest.raises(DixError, match="whole file"):
        export_both("utf-16")


def test_without_a_dix_the_next_step_is_named():
    Path("words.tsv").write_text("lipa\tlipa\tNcfsn\nlipe\tlipa\tNcfsg\n")
    import_lexicon(["words.tsv"], language="hr")
    with Project() as project, pytest.raises(LexforgeError, match="--since"):
        export(project, "diff", "words.diff")
