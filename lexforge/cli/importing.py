"""`lexforge import`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexforge.cli.common import EncodingOption, printable, say

if TYPE_CHECKING:
    from lexforge.importers import ImportReport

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
) -> None:
    """Import a lexicon, or a newer version of it. Creates the store."""
    from lexforge.importers import import_lexicon

    variety = {"alt": alt, "var": var, "lang": lang, "v": v, "vl": vl, "vr": vr}
    reports = import_lexicon(
        files,
        language=language,
        variety={key: value for key, value in variety.items() if value is not None},
        store=context.obj,
        encoding=encoding,
        columns=[name.strip() for name in columns.split(",")] if columns else (),
        replacing=replace,
        add=add,
        acx=acx,
    )
    for report in reports:
        for line in _summary(report, None if list_changes else _EXAMPLES):
            print(printable(line))
        for warning in report.source.warnings:
            say(printable(f"Note: {warning}"))


def _summary(report: "ImportReport", examples: int | None) -> Iterator[str]:
    source, changes, replaced = report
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
    }
    named = {label: [lexeme.lemma for lexeme in group] for label, group in groups.items()}
    for label, names in (named | {"paradigms changed": changes.changed_paradigms}).items():
        if names:
            yield f"  {len(names):,} {label}: {_some(names, examples)}"
    counts = {
        "with other details": changes.changed_details,
        "left to other varieties": excluded,
        "paradigms": 0 if replaced else len(source.paradigms),
    }
    yield from (f"  {count:,} {label}" for label, count in counts.items() if count)
    yield from (f"  skipped {reason}: {count:,}" for reason, count in source.skipped.items())


def _some(names: Sequence[str], limit: int | None) -> str:
    return ", ".join(names[:limit]) + (", ..." if len(names) > (limit or len(names)) else "")
