"""Commands for work in lists and spreadsheets."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

import lexforge
from lexforge import progress
from lexforge.cli.common import (
    EncodingOption,
    Format,
    FormatOption,
    ScriptOption,
    open_project,
    print_rows,
    say,
    scripted,
    writer_of,
)
from lexforge.errors import LexforgeError, first_few, how_many
from lexforge.files.sheets import printable

app = typer.Typer()


@app.command()
def find(
    context: typer.Context,
    pattern: Annotated[str, typer.Argument(help="A regular expression on lemmas.")] = "",
    paradigm: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    word_class: Annotated[
        str | None, typer.Option("--class", metavar="CLASS", help="E.g. n, vblex or N.")
    ] = None,
    origin: Annotated[str | None, typer.Option(help="imported, reviewed or automatic.")] = None,
    format_: FormatOption = Format.TABLE,
    script: ScriptOption = None,
) -> None:
    """List lexemes: lexforge find 'ica$' --class n"""
    project = open_project(context)
    conditions = {"paradigm": paradigm, "word_class": word_class, "origin": origin}
    found = lexforge.find(project, pattern, **conditions, script=writer_of(project, script))
    columns = ("lemma", "word_class", "paradigms", "origin")
    values = ((lexeme.lemma, lexeme.word_class, *rest) for lexeme, *rest in found)
    rows = (dict(zip(columns, each, strict=True)) for each in values)
    print_rows(scripted(project, script)(rows), format_, columns)
    if not found:
        say("No lexeme matches.")


@app.command()
def queue(
    context: typer.Context,
    top: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    kind: Annotated[
        list[str] | None, typer.Option(help="Only this kind, e.g. new or name. Default: all cards.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a sheet: .xlsx, .csv or .tsv.")
    ] = None,
    format_: FormatOption = Format.TABLE,
    script: ScriptOption = None,
) -> None:
    """List the cards that wait for review, or write them as a sheet to fill in."""
    from lexforge.curation.adding import describe
    from lexforge.curation.verdicts import candidates_of
    from lexforge.ranking.records import Prediction
    from lexforge.ranking.reports import Reporter

    if script and output:
        raise LexforgeError("A sheet is read back in the lexicon's script. Leave out --script.")
    project = open_project(context)
    items, written = lexforge.queued_items(project, top, kind or ()), writer_of(project, script)
    rows = ({"form": x.word, "kind": x.kind, "tokens": x.tokens, "reason": x.reason} for x in items)
    if not items:
        say("No such cards are waiting. To find more, run: lexforge round")
    if output:
        lexforge.write_sheet(project, items, output)
        print(f"Wrote {how_many(len(items), 'cards')} to {output}.")
        progress.note(f"When its verdicts are filled in, run: lexforge decide {output}")
    elif format_ is Format.JSONL:
        reporter = Reporter(project, written)
        stored = (
            Prediction.from_json(x.prediction) if x.prediction else Prediction(x.word, (), 1)
            for x in items
        )
        predicted = (json.loads(reporter.json_line(each)) for each in stored)
        print_rows((row | more for row, more in zip(rows, predicted, strict=True)), format_)
    else:
        best = ([each.lexeme for each in candidates_of(item)[:3]] for item in items)
        named = ([describe(x._replace(lemma=written(x.lemma))) for x in each] for each in best)
        listed = (row | {"candidates": names} for row, names in zip(rows, named, strict=True))
        columns = ("form", "kind", "tokens", "candidates")
        print_rows(scripted(project, script)(listed), format_, columns)


@app.command()
def decide(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A sheet of `queue -o`, with verdicts.")],
    reviewer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who filled it in. Default: you.")
    ] = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Take back a sheet of cards: 1, 2, 3, typo, foreign, junk, boilerplate, none, like WORD."""
    from lexforge.curation.accounts import local_reviewer

    reviewer = reviewer or local_reviewer()
    report = lexforge.decide_sheet(open_project(context), file, reviewer, encoding)
    actions = Counter(each.action for each in report.decided)
    print(f"Decided:    {', '.join(f'{x} {n:,}' for x, n in actions.items()) or 'nothing'}")
    print(f"No verdict: {report.blank:,}")
    for title, faults in (("Stale:     ", report.stale), ("Unreadable:", report.unreadable)):
        print(f"{title} {len(faults):,}", *map(printable, faults), sep="\n  ")
    _end(report.batch, failed=bool(report.unreadable))


def add_list(context: typer.Context, file: Path, queue_all: bool, encoding: str) -> None:
    """`add --from`."""
    from lexforge.curation.accounts import local_reviewer
    from lexforge.curation.adding import describe

    project, who = open_project(context), local_reviewer()
    report = lexforge.add_from(project, file, queue_all=queue_all, reviewer=who, encoding=encoding)
    for title, names in (
        ("Added", list(map(describe, report.added))),
        ("Queued as cards", [item.word for item in report.queued]),
        ("Already in the lexicon", report.known),
    ):
        print(printable(f"{title}: {len(names):,}  {first_few(names)}".rstrip()))
    for reason, count in report.skipped.items():
        say(f"Left out {reason}: {count:,}")
    for warning in report.warnings:
        say(printable(warning))
    if report.queued:
        progress.note("To decide on the cards: lexforge review, or lexforge queue -o cards.xlsx")
    _end(report.batch, failed=not (report.known or report.skipped))


def _end(batch: int, *, failed: bool) -> None:
    """A file that changed nothing is a failure only if it was not understood."""
    if batch:
        progress.note(f"To take it all back: lexforge undo {batch}")
    elif failed:
        raise typer.Exit(1)
