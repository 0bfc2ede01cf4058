"""The edits to the imported dix, as a patch for its maintainers."""

from pathlib import Path

from lexforge.errors import LexforgeError
from lexforge.formats.dix.writing import DixState
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.project import Project


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    state = DixState(project, options)
    patch = dix_patch(state)
    with writing(path) as stream:
        stream.write(patch)
    return state.report()


def dix_patch(state: DixState) -> bytes:
    """The diff as a file, in the dictionary's own encoding. `dix_diff` is only for reading."""
    if not state.content:
        raise LexforgeError(
            "A diff needs an imported dix, and this store has none. For only the additions, "
            "run: lexforge export triples --since DATE -o new.tsv"
        )
    return state.splice().patch(state.path)
