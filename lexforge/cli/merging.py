"""`lexforge merge` and `conflicts`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

import lexforge
from lexforge import progress
from lexforge.cli.common import Format, FormatOption, open_project, print_rows, say
from lexforge.errors import LexforgeError, how_many
from lexforge.files.sheets import printable

if TYPE_CHECKING:
    from lexforge.store.conflicts import Conflict

app = typer.Typer()

HOW_TO_SETTLE = "Settle conflicts in the workbench, or see: lexforge conflicts"
_LISTED = 50


@app.command()
def merge(
    context: typer.Context,
    store: Annotated[str, typer.Argument(help="A colleague's SQLite file or PostgreSQL URL.")],
) -> None:
    """Take another store's decisions, with their authors and paradigms."""
    report = lexforge.merge(open_project(context), store)
    authors = Counter(each.reviewer for each in report.taken)
    by = ", ".join(f"{count:,} by {name}" for name, count in authors.items())
    lines = [f"Took {how_many(len(report.taken), 'decisions')}{by and ': '}{by}"]
    if report.agreed:
        lines.append(f"  {len(report.agreed):,} more had been made here too")
    if report.paradigms:
        lines.append(f"  new paradigms: {', '.join(report.paradigms)}")
    lines += (f"  skipped {reason}: {count:,}" for reason, count in report.passed_over.items())
    print(*map(printable, [*lines, *conflict_lines(report.conflicts)]), sep="\n")
    if report.conflicts:
        say(HOW_TO_SETTLE)
    if report.taken:
        progress.note(f"To take it back: lexforge undo {report.batch}")


@app.command()
def conflicts(
    context: typer.Context,
    lemmas: Annotated[
        list[str] | None, typer.Argument(metavar="LEMMA", help="Left out: all conflicts.")
    ] = None,
    keep: Annotated[
        str | None, typer.Option(metavar="ours|theirs|both", help="Settle them this way.")
    ] = None,
    format_: FormatOption = Format.TABLE,
) -> None:
    """List the conflicts that imports and merges have left, or settle them."""
    from lexforge.curation import conflicts
    from lexforge.curation.accounts import local_reviewer

    project = open_project(context)
    wanted = {project.language.spell(lemma) for lemma in lemmas or ()}
    found = [x for x in conflicts.list_conflicts(project) if x.lemma in wanted or not wanted]
    if absent := wanted - {each.lemma for each in found}:
        raise LexforgeError(f"No conflict is about {min(absent)!r}. See: lexforge conflicts")
    if not found:
        say("No conflict is waiting.")
    elif keep:
        made = conflicts.settle_conflicts(project, found, keep.lower(), reviewer=local_reviewer())
        print(*(printable(each.detail) for each in made), sep="\n")
        progress.note(f"To take it back: lexforge undo {made[0].batch}")
    else:
        rows = (conflicts.conflict_row(project, each) for each in found)
        print_rows(rows, format_, ["lemma", "conflict", "holds", "only_ours", "only_theirs"])


def conflict_lines(found: Sequence["Conflict"]) -> Iterator[str]:
    if found:
        yield f"  {how_many(len(found), 'conflicts')}:"
    for each in found[:_LISTED]:
        yield f"    {each.lemma}: {each.reason}; for now, {each.prevailing} holds"
    if found[_LISTED:]:
        yield "    ..."
