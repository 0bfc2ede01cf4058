"""`lexforge oov`, `explain` and `audit`."""

from typing import Annotated

import typer

import lexforge
from lexforge.cli.common import (
    EncodingOption,
    Format,
    FormatOption,
    ScriptOption,
    WordsArgument,
    open_project,
    print_rows,
    say,
    scripted,
    streamed_words,
)

app = typer.Typer()

TopOption = Annotated[
    int | None, typer.Option(min=1, help="How many. Default: 50 in a table, else all of them.")
]
_DEFAULT_TOP = {Format.TABLE: 50}


@app.command()
def oov(
    context: typer.Context,
    top: TopOption = None,
    noise: Annotated[bool, typer.Option("--all", help="Include noise, such as typos.")] = False,
    kind: Annotated[str | None, typer.Option(help="Only this kind, such as compound.")] = None,
    format_: FormatOption = Format.TABLE,
    script: ScriptOption = None,
) -> None:
    """List the corpus's unknown words, the most frequent and widespread first."""
    project, top = open_project(context), top or _DEFAULT_TOP.get(format_)
    found = lexforge.unknown_words(project, top, noise=noise, kind=kind)
    columns = ["form", "count", "kind", "suggestion", "spread"]
    print_rows(scripted(project, script)(word._asdict() for word in found.words), format_, columns)
    say(
        f"Coverage: {found.coverage:.2%} of {found.tokens:,} tokens. "
        f"These {len(found.words):,} words would add {found.gain:.2%}."
    )
    if found.set_aside:
        say(f"{found.set_aside:,} more were set aside as noise; --all shows them.")


@app.command()
def explain(
    context: typer.Context,
    words: WordsArgument = None,
    format_: FormatOption = Format.TABLE,
    script: ScriptOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Say why each word is unknown: a new word, a name, a typo, a broken entry..."""
    from lexforge.discovery.explaining import explanations

    project = open_project(context)
    found = explanations(project, streamed_words(words, encoding))
    columns = ["form", "kind", "suggestion", "count", "reason"]
    print_rows(scripted(project, script)(word._asdict() for word in found), format_, columns)


@app.command()
def audit(
    context: typer.Context,
    top: TopOption = None,
    format_: FormatOption = Format.TABLE,
) -> None:
    """List the entries that the corpus shows to be wrong, each with evidence and a repair."""
    found = lexforge.audit(open_project(context), top or _DEFAULT_TOP.get(format_))
    columns = ["lemma", "problem", "suggestion", "evidence"]
    print_rows((each.as_row() for each in found), format_, columns)
    say("Accept repairs on the Audit screen of lexforge review." if found else "Nothing was found.")
