"""`lexforge change`, `retire` and `admit`."""

from typing import TYPE_CHECKING, Annotated

import typer

from lexforge import progress
from lexforge.cli.common import Format, FormatOption, ParadigmOption, open_project, print_rows, say
from lexforge.files.sheets import printable

if TYPE_CHECKING:
    from lexforge.curation.edits import Edit
    from lexforge.project import Project

app = typer.Typer()

IdOption = Annotated[int | None, typer.Option("--id", help="Which of several homonyms.")]
DryRunOption = Annotated[
    bool, typer.Option("--dry-run", help="List every row that would change, and save nothing.")
]
_ROWS_SHOWN = 12


@app.command()
def change(
    context: typer.Context,
    lemma: str,
    replace: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="OLD NEW", help="One form. NEW may be variants (a/b), or - for none."),
    ] = None,
    tag: Annotated[
        str | None, typer.Option(help="Replace it only in the cell of this tag.")
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="LEMMA", help="Inflect it as this known lemma does.")
    ] = None,
    paradigm: ParadigmOption = None,
    id_: IdOption = None,
    dry_run: DryRunOption = False,
    format_: FormatOption = Format.TABLE,
) -> None:
    """Correct one form of a lexeme, or its whole inflection. All else stays."""
    from lexforge.curation.changing import plan_change

    project = open_project(context)
    edit = plan_change(
        project, lemma, replace=replace, like=like, paradigm=paradigm, tag=tag, lexeme_id=id_
    )
    _carry_out(project, edit, "Changed", dry_run, format_)


@app.command()
def retire(
    context: typer.Context,
    lemma: str,
    all_varieties: Annotated[
        bool, typer.Option("--all-varieties", help="Take it from the dix's other varieties too.")
    ] = False,
    id_: IdOption = None,
    dry_run: DryRunOption = False,
    format_: FormatOption = Format.TABLE,
) -> None:
    """Take a lexeme out of use. It stays in the store, with its history."""
    from lexforge.curation.changing import plan_retirement

    project = open_project(context)
    edit = plan_retirement(project, lemma, all_varieties, id_)
    _carry_out(project, edit, "Retired", dry_run, format_)


@app.command()
def admit(
    context: typer.Context,
    lemma: str,
    id_: IdOption = None,
    dry_run: DryRunOption = False,
    format_: FormatOption = Format.TABLE,
) -> None:
    """Let a word into this variety that the dictionary has only for others."""
    from lexforge.curation.changing import plan_admission

    project = open_project(context)
    _carry_out(project, plan_admission(project, lemma, id_), "Changed", dry_run, format_)


def _carry_out(project: "Project", edit: "Edit", done: str, dry_run: bool, format_: Format) -> None:
    from lexforge.curation.accounts import local_reviewer
    from lexforge.curation.edits import preview, preview_rows, preview_totals, save_edit

    changes = preview(project, edit)
    saved = None if dry_run else save_edit(project, local_reviewer(), edit)
    rows = preview_rows(changes)
    tell = print if format_ is Format.TABLE else say
    if dry_run or format_ is not Format.TABLE or len(rows) <= _ROWS_SHOWN:
        print_rows(rows, format_, ["change", "form", "lemma", "tag", "use", "varieties"])
    tell(printable(preview_totals(changes)))
    tell(printable(f"{done} {saved.detail}" if saved else "Nothing was saved."))
    if saved:
        progress.note(f"To take it back: lexforge undo {saved.batch}")
