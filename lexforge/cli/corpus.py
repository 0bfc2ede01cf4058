"""Commands for the project's corpora."""

import os
import re
from collections import Counter
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

import typer

from lexforge.cli.common import (
    EncodingOption,
    Format,
    FormatOption,
    WordsArgument,
    given_words,
    open_project,
    print_rows,
    say,
)
from lexforge.errors import first_few, how_many
from lexforge.files.sheets import printable

if TYPE_CHECKING:
    from lexforge.counting import Added

app = typer.Typer(no_args_is_help=True, help="Count corpora, and look words up in them.")

_NAMED_AT_MOST = 10


@app.command()
def add(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", readable=False, help="Files, folders, or - for a pipe."),
    ],
    format_: Annotated[
        str | None,
        typer.Option(
            "--format",
            help="text, vertical, prevertical, conllu, jsonl, parquet, tei, html, wet, wikipedia, "
            "sentences, frequencies or table. Default: told from the content.",
        ),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The files' text encoding, e.g. cp1250. Default: utf-8.")
    ] = None,
    column: Annotated[
        int | None, typer.Option(help="The column of the word or the text, from 1.")
    ] = None,
    count_column: Annotated[
        int | None, typer.Option(help="The column of a frequency list's counts, from 1.")
    ] = None,
    field: Annotated[
        str | None, typer.Option(help="The text's field in JSON Lines or Parquet.")
    ] = None,
    language: Annotated[
        list[str] | None,
        typer.Option(
            help="Keep text that the corpus labels so, or 'any'. Default: the project's language."
        ),
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Count on this Dask scheduler's workers.")
    ] = None,
) -> None:
    """Count the words of text or of frequency lists, compressed or not."""
    from lexforge.counting import Options, add_corpus

    options = Options(
        format_, encoding or "utf-8", column, field, language or [], count_column=count_column
    )
    given = options if encoding or options != Options() else None
    added = add_corpus(open_project(context), paths, given, cluster=cluster)
    _report(added)
    if added.failed or _is_all_left_out(added):
        raise typer.Exit(1)


@app.command("list")
def list_(context: typer.Context, format_: FormatOption = Format.TABLE) -> None:
    """List the corpus files, with their formats and sizes in words."""
    from lexforge.counting import ListedFile, list_corpora

    files = list_corpora(open_project(context))
    print_rows((file._asdict() for file in files), format_, ListedFile._fields)
    if not files:
        say("There is no corpus yet. Run: lexforge corpus add PATH")


@app.command()
def remove(
    context: typer.Context,
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Files or folders.")],
) -> None:
    """Take corpus files out of the counts. The files themselves stay."""
    from lexforge.counting import remove_corpus

    removed = remove_corpus(open_project(context), paths)
    print(f"Removed {_files(len(removed))}.")


@app.command()
def examples(
    context: typer.Context,
    words: WordsArgument = None,
    lines: Annotated[int, typer.Option(min=1, help="How many for each word.")] = 3,
    format_: FormatOption = Format.TABLE,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Show words in their contexts, from different sources where there are several."""
    from lexforge.counting import Concordance, concordances

    found = concordances(open_project(context), given_words(words, encoding), lines)
    rows = ({"form": form, **line._asdict()} for form, some in found.items() for line in some)
    print_rows(rows, format_, ["form", *Concordance._fields])
    if absent := [form for form, some in found.items() if not some]:
        say(f"Not in any running text: {', '.join(absent)}")


def _report(added: "Added") -> None:
    from corpora import LABELLED

    if added.counted:
        words = sum(file.words for file in added.counted)
        formats = ", ".join(sorted({file.format for file in added.counted}))
        print(f"Counted {words:,} words in {_files(len(added.counted))} ({formats}).")
    for file in [file for file in added.counted if file.remark][:_NAMED_AT_MOST]:
        print(printable(f"{Path(file.path).name}: {file.remark}."))
    if added.unchanged:
        print(f"Skipped {_files(len(added.unchanged))} that had not changed.")
    if added.copies:
        names = first_few(file.path for file in added.copies)
        print(f"Skipped {_files(len(added.copies))} whose content is already counted: {names}")
    if added.passed_over:
        names = first_few(map(os.path.relpath, added.passed_over))
        count = len(added.passed_over)
        say(f"Passed over {_files(count)} as backups or exports. Name any to count it: {names}")
    reported = added.counted or [file for file in added.unchanged if not file.words]
    skipped = sum((Counter(file.skipped) for file in reported), Counter[str]())
    for reason, count in skipped.most_common():
        say(f"Left out {reason}: {count:,}")
    if any(reason.startswith(LABELLED) for reason in skipped):
        say("To keep other languages, add the files again with --language CODE or --language any.")
    if added.ignored_labels:
        say("None of this text is labelled with the project's language, so all of it was counted.")
    if empty := [file.path for file in added.counted if not file.words]:
        say(f"No words in {_files(len(empty))}: {first_few(empty)}")
    for file in added.failed:
        say(f"Error: {file.problem}")
        if re.search("is not (text in )?utf-8", file.problem) and not file.piped:
            say(f"For this file alone: lexforge corpus add {quote(file.path)} --encoding NAME")


def _is_all_left_out(added: "Added") -> bool:
    files = [*added.counted, *added.unchanged, *added.copies]
    return any(file.skipped for file in files) and not any(file.words for file in files)


def _files(count: int) -> str:
    return how_many(count, "files")
