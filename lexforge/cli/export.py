"""The `export` command."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from lexforge.cli.common import ScriptOption, open_project, say
from lexforge.errors import how_many
from lexforge.exporters import FORMATS, export
from lexforge.formats.options import ExportOptions

app = typer.Typer()

_FORMAT_LIST = "\b\nFormats:\n" + "\n".join(
    f"  {name:<20}{format_.summary}" for name, format_ in FORMATS.items()
)


@app.command("export", epilog=_FORMAT_LIST)
def export_lexicon(
    context: typer.Context,
    format_: Annotated[str, typer.Argument(metavar="FORMAT", help="One of the formats below.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="A file (.gz, .xz and .zst compress), or - for stdout."
        ),
    ],
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Another variety of the dix, e.g. sr.")
    ] = None,
    alt: Annotated[
        str | None, typer.Option(metavar="VALUE", help="Or the one with this alt, e.g. oc@aran.")
    ] = None,
    since: Annotated[
        datetime | None,
        typer.Option(
            metavar="DATE",
            formats=["%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S"],
            help="Only lexemes added since then, e.g. 2026-03-01 or 2026-03-01T14:30 (local time).",
        ),
    ] = None,
    since_round: Annotated[
        int | None, typer.Option(metavar="N", help="Only lexemes added since round N finished.")
    ] = None,
    analysis_only: Annotated[
        bool | None,
        typer.Option(
            "--analysis-only/--no-analysis-only",
            help="Include forms that are recognised but never generated. Default: by format.",
        ),
    ] = None,
    tags: Annotated[
        str | None,
        typer.Option(metavar="msd|msd-sl|source", help="English or Slovene MSDs, or as imported."),
    ] = None,
    mapping: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your changes to the tag mapping.")
    ] = None,
    section: Annotated[
        str | None, typer.Option(metavar="ID", help="The section of the dix for new entries.")
    ] = None,
    author: Annotated[
        str | None, typer.Option(metavar="NAME", help='Sign new entries of the dix: a="NAME".')
    ] = None,
    script: ScriptOption = None,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite an imported lexicon or corpus file.")
    ] = False,
) -> None:
    """Write the lexicon for Apertium, a tagger or a spell checker."""
    from lexforge.formats.selection import end_of_round

    if since and since_round is not None:
        raise typer.BadParameter("Give --since or --since-round, not both.")
    project = open_project(context)
    since = since.astimezone() if since else None
    if since_round is not None:
        since = end_of_round(project, since_round)
    options = ExportOptions(
        language, since, analysis_only, tags, mapping, section, author, script, alt
    )
    report = export(project, format_, output, options, force=force)
    place = "standard output" if str(output) == "-" else output
    say(f"Wrote {how_many(report.count, report.unit)} to {place}.")
    for line in report.remarks():
        say(line)
