"""Which of the files in a folder are the user's corpora, and which only lie beside them."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import corpora
from lexforge.errors import LexforgeError
from lexforge.project import Project

_BACKUP = re.compile(r".*(~|\.(bak|orig|rej|old|tmp|swp|save))|#.*#|~\$.*", re.IGNORECASE)
_TOOLING = re.compile(r".*\.(aff|dic|diff|patch|toml|ya?ml|py|sh|log)|Makefile|README.*")


class ChosenFiles(NamedTuple):
    files: list[Path]
    passed_over: list[Path]


def choose_files(
    project: Project, paths: Sequence[Path], options: corpora.Options, added: Collection[str]
) -> ChosenFiles:
    """A file that is named, or was `added` before, is always taken.

    Editors' backups are not. In the project's own folder only running text is, since lists and
    tables there may be exports, and would make every word of the lexicon look attested.
    """
    store = project.store.path
    home = store.parent if store else Path.cwd()
    build = project.store.build_folder.resolve()
    own = [f"{store}{suffix}" for suffix in ("", "-wal", "-shm", "-journal")]
    around_project = [path for path in paths if home.is_relative_to(path.resolve())]
    elsewhere = set(corpora.find_files(path for path in paths if path not in around_project))
    named = set(corpora.find_files(path for path in paths if not path.is_dir()))

    def is_corpus(file: Path) -> bool:
        if file in named or str(file) in added:
            return True
        if _BACKUP.fullmatch(file.name):
            return False
        return file in elsewhere or (
            not _TOOLING.fullmatch(file.name) and corpora.is_running_text(file, options)
        )

    choice = ChosenFiles([], [])
    for file in corpora.find_files(paths):
        if str(file) not in own and build not in file.parents:
            (choice.files if is_corpus(file) else choice.passed_over).append(file)
    if not choice.files:
        raise LexforgeError(
            f"Found no corpus files in {', '.join(map(str, paths))}."
            + " To count a list, a table or a backup, name it." * bool(choice.passed_over)
        )
    return choice
