"""`lexforge import`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lexforge
from lexforge.cli.common import EncodingOption, Format, FormatOption, print_rows, say
from lexforge.cli.merging import HOW_TO_SETTLE, conflict_lines
from lexforge.errors import first_few
from lexforge.files.sheets import printable

if TYPE_CHECKING:
    from lexforge.importers.storing import ImportReport

app = typer.Typer()

_EXAMPLES = 8

VarietyOption = Annotated[
    str | None,
    typer.Option(metavar="VALUE", help="Take the variety of a dix that has this attribute."),
]


@app.command("import")
def import_files(
    context: typer.Context,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            help="An Apertium dix, Sloleks XML, or a TSV or CSV table; also a folder or a zip.",
        ),
    ],
    language: Annotated[
        str | None, typer.Option(help="A code such as hr, sr or sl, or a language .toml file.")
    ] = None,
    alt: VarietyOption = None,
    var: VarietyOption = None,
    lang: VarietyOption = None,
    v: VarietyOption = None,
    vl: VarietyOption = None,
    vr: VarietyOption = None,
    acx: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The dix's equivalent characters, if not beside it."),
    ] = None,
    encoding: EncodingOption = "utf-8",
    columns: Annotated[
        str, typer.Option(help="A table's columns, e.g. lemma,form,-,tag. A dash skips one.")
    ] = "",
    replace: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="Take FILE as the newer version of this source."),
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Keep earlier sources, however alike they are.")
    ] = False,
    list_changes: Annotated[
        bool, typer.Option("--list-changes", help="Name every lemma that changed.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the changes form by form, and save nothing.")
    ] = False,
    format_: FormatOption = Format.TABLE,
) -> None:
    """Import a lexicon, or a newer version of it. Creates the store."""
    from lexforge.lexicon.edits import row_change

    variety = {"alt": alt, "var": var, "lang": lang, "v": v, "vl": vl, "vr": vr}
    reports = lexforge.import_lexicon(
        files,
        language=language,
        variety={key: value for key, value in variety.items() if value is not None},
        store=context.obj,
        encoding=encoding,
        columns=[name.strip() for name in columns.split(",")] if columns else (),
        replacing=replace,
        add=add,
        acx=acx,
        dry_run=dry_run,
    )
    if dry_run:
        rows = (row_change(*each) for report in reports for each in report.forms)
        print_rows(rows, format_, ["change", "form", "lemma", "tag", "use"])
    tell = say if dry_run and format_ is not Format.TABLE else print
    for report in reports:
        for line in _summary(report, None if list_changes else _EXAMPLES):
            tell(printable(line))
        for warning in report.source.warnings:
            say(printable(f"Note: {warning}"))
    if dry_run:
        tell("Nothing was saved.")
    elif any(report.changes and report.changes.conflicts for report in reports):
        say(HOW_TO_SETTLE)


def _summary(report: "ImportReport", examples: int | None) -> Iterator[str]:
    source, changes, replaced, _ = report
    if changes is None:
        yield f"{source.name}: unchanged; the store already has it"
        return
    excluded = sum(bool(lexeme.exclusion) for lexeme in source.lexemes)
    yield (
        f"{source.name}: {len(source.lexemes) - excluded:,} lexemes "
        f"({source.format}, {source.tagset} tags)"
        + (f", as a newer version of {replaced}" if replaced else "")
    )
    groups = {
        "added": changes.added,
        "changed": changes.changed,
        "removed": changes.removed,
        "added here, now in the source": changes.taken_upstream,
        "retired here, and still retired": changes.still_retired,
        "already in another source": changes.already_known,
        "made here, and following a changed paradigm": changes.followers,
    }
    named = {label: [lexeme.lemma for lexeme in group] for label, group in groups.items()}
    named["paradigms changed"] = changes.changed_paradigms
    named["paradigms renamed"] = [" → ".join(each) for each in changes.renamed_paradigms.items()]
    named["paradigms gone, with the endings added here"] = changes.abandoned_paradigms
    for label, names in named.items():
        if names:
            noun = label.replace("paradigms", "paradigm") if len(names) == 1 else label
            yield f"  {len(names):,} {noun}: {first_few(names, examples)}"
    counts = {
        "with other details": changes.changed_details,
        "left to other varieties": excluded,
        "paradigms": 0 if replaced else len(source.paradigms),
    }
    yield from (f"  {count:,} {label}" for label, count in counts.items() if count)
    yield from (f"  skipped {reason}: {count:,}" for reason, count in source.skipped.items())
    yield from conflict_lines(changes.conflicts)
