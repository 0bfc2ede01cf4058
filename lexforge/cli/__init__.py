"""The `lexforge` command. Each command imports its job when it runs, so `--help` starts at once."""

import atexit
import gc
import io
import os
import re
import sys
from typing import Annotated

import typer

from lexforge import progress
from lexforge.cli import (
    adding,
    corpus,
    demo,
    discovery,
    editing,
    export,
    importing,
    lexicon,
    lists,
    merging,
    ranking,
    review,
    segmenter,
    tagger,
)
from lexforge.cli.common import hide_passwords, say
from lexforge.cli.stopping import stopping_tidily

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (demo, importing, lexicon, adding, editing, discovery, ranking, review, export):
    app.add_typer(commands.app)
app.add_typer(lists.app)
app.add_typer(merging.app)
app.add_typer(corpus.app, name="corpus")
app.add_typer(tagger.app, name="tagger")
app.add_typer(segmenter.app, name="segmenter")


@app.callback()
def choose_store(
    context: typer.Context,
    store: Annotated[
        str | None,
        typer.Option(
            envvar="LEXFORGE_STORE",
            metavar="PATH|URL",
            help="A SQLite file or a PostgreSQL URL. Default: ./lexforge.db",
        ),
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
) -> None:
    """Grow an inflectional lexicon from web corpora. Start with: lexforge demo"""
    context.obj = store
    progress.show(not quiet)


def main() -> None:
    # Commands build millions of small records that hold no cycles.
    gc.set_threshold(5_000_000, 50, 100)
    atexit.register(gc.freeze)  # Collecting them at the exit would take a tenth of a second.
    # Cron and Windows pipes would otherwise choose an encoding that has no č.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    hide_passwords()
    # Python keeps the bytes of an argument that it cannot decode as surrogates.
    if garbled := next(filter(re.compile("[\ud800-\udfff]").search, sys.argv[1:]), None):
        sys.exit(f"Error: {garbled!r} is not UTF-8. Set the terminal to UTF-8, or rename the file.")
    try:
        with stopping_tidily():
            _run()
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        sys.exit(1)
    except MemoryError:
        sys.exit("Error: out of memory. Close other programs, or give the input in smaller files.")
    except Exception as error:
        from apertium_dix import DixError
        from corpora import CorpusError
        from lexforge.errors import LexforgeError

        if isinstance(error, OSError) and error.filename:
            say(f"Error: {error.filename}: {error.strerror}")
        elif isinstance(error, OSError) and error.strerror:
            say(f"Error: {error.strerror}.")
        elif isinstance(error, OSError | LexforgeError | DixError | CorpusError):
            say(f"Error: {error}")
        else:
            raise
        sys.exit(1)


def _run() -> None:
    try:
        app()
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            # Or Python would try again as it exits, and report that in its own words.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise
