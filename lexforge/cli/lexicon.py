"""`lexforge status`, `check`, `analyze` and `inflect`."""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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
from lexforge.files.batches import growing_batches
from lexforge.files.sheets import cell_text, printable, tsv_bytes

if TYPE_CHECKING:
    from lexforge.curation.lookup import InflectedLexeme
    from lexforge.lexicon import Analysis

app = typer.Typer()

_FEW_WORDS = 1000  # for these, loading Polars would take longer than the answers


@app.command()
def status(context: typer.Context, format_: FormatOption = Format.TABLE) -> None:
    """Show the sizes of the lexicon and the corpus, and the token coverage."""
    from lexforge.curation.lookup import sizes

    project = open_project(context)
    found, covered = sizes(project), lexforge.coverage(project)
    facts = {
        "store": project.store.name,
        "language": project.language.code,
        "tagset": project.tagset,
        **found,
        "tokens": covered.tokens,
        "coverage": covered.share if covered.tokens else None,
    }
    if format_ is not Format.TABLE:
        print_rows([facts], format_)
        return
    facts["coverage"] = f"{covered.share:.2%}" if covered.tokens else "no corpus yet"
    for name, value in facts.items():
        print(f"{name:10} {value:,}" if isinstance(value, int) else f"{name:10} {cell_text(value)}")


@app.command()
def check(
    context: typer.Context,
    against: Annotated[
        Path | None,
        typer.Option(metavar="GOLD.conllu", help="Instead, compare with an annotated corpus."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many disagreements with it to list.")] = 30,
    mapping: Annotated[Path | None, typer.Option(help="Your own tag mapping for it.")] = None,
    encoding: EncodingOption = "utf-8",
    format_: FormatOption = Format.TABLE,
) -> None:
    """List entries that never produce their own lemma, and duplicate entries."""
    if against:
        from lexforge.curation.gold import check_against

        report = check_against(open_project(context), against, mapping=mapping, encoding=encoding)
        (print if format_ is Format.TABLE else say)(report.summary())
        print_rows((each._asdict() for each in report.disagreements[:top]), format_)
        return
    faults = lexforge.check(open_project(context))
    rows = (
        {
            "problem": fault.problem,
            "lemma": fault.lexeme.lemma,
            "stem": fault.entry.stem,
            "paradigm": fault.entry.paradigm,
            "detail": fault.detail,
        }
        for fault in faults
    )
    print_rows(rows, format_)
    totals = Counter(fault.problem for fault in faults)
    say(f"{totals['broken']:,} broken and {totals['duplicate']:,} duplicate entries.")


@app.command()
def analyze(
    context: typer.Context,
    words: WordsArgument = None,
    guess: Annotated[
        bool, typer.Option("--guess", help="Guess at unknown words, and mark the guesses.")
    ] = False,
    format_: FormatOption = Format.TABLE,
    script: ScriptOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Give the lemma and tag of each reading of each word."""
    from lexforge.curation import lookup

    project, columns = open_project(context), ["form", "lemma", "tag", "source"]
    written = scripted(project, script)
    batches = growing_batches(streamed_words(words, encoding))
    first = next(batches, [])
    batches = chain([first], batches)
    if format_ is Format.TSV and len(first) > _FEW_WORDS and not (guess or script):
        print_rows([], format_, columns)
        for batch in batches:
            sys.stdout.flush()
            sys.stdout.buffer.write(tsv_bytes(lookup.analysis_table(project, batch)))
        return
    readings = (
        (word, _readings(found[word]))
        for batch in batches
        for found in [lexforge.analyze(project, batch, guess=guess)]
        for word in batch
    )
    if format_ is Format.JSONL:
        print_rows(written({"form": word, "analyses": found} for word, found in readings), format_)
    else:
        rows = (
            {"form": word, **reading}
            for word, found in readings
            for reading in found or [{"source": "unknown"}]
        )
        print_rows(written(rows), format_, [*columns, *["probability"] * guess])


@app.command()
def inflect(
    context: typer.Context,
    lemma: str,
    format_: FormatOption = Format.TABLE,
    script: ScriptOption = None,
) -> None:
    """Print every form of a lemma, with all that its source says of it."""
    from lexforge.curation.adding import describe
    from lexforge.lexicon.details import describe_facts

    project = open_project(context)
    tables, written = lexforge.inflect(project, lemma), scripted(project, script)
    if format_ is not Format.TABLE:
        rows = (row for table in tables for row in _inflection_rows(table))
        print_rows(written(rows), format_, ["form", "lemma", "tag", "lexeme", "notes"])
        return
    for table in tables:
        origin, _, source, _ = table.provenance
        print(f"{describe(table.lexeme)}, {origin}" + (f", in {source}" if source else ""))
        if table.details.lexeme:
            print(printable(describe_facts(table.details.lexeme)))
        print_rows(written(_inflection_rows(table)), format_, ["form", "tag", "notes"])
        print()


def _readings(analyses: "list[Analysis]") -> list[dict[str, Any]]:
    return [
        {
            "lemma": lemma,
            "tag": tag,
            "source": "guess" if chance is not None else "piece" if is_piece else "lexicon",
            "probability": chance,
        }
        for lemma, tag, chance, is_piece in dict.fromkeys(
            (each.lemma, each.tag, each.guess, each.is_piece) for each in analyses
        )
    ]


def _inflection_rows(table: "InflectedLexeme") -> Iterator[dict[str, Any]]:
    from lexforge.lexicon.details import describe_facts

    for row in table.rows:
        facts = table.details.of_row(row.form, row.tag)
        one_way = "generation only" if row.generable else "analysis only"
        notes = [describe_facts(facts), "" if row.analysable and row.generable else one_way]
        yield {
            **row._asdict(),
            "lexeme": table.lexeme.id,
            "notes": "; ".join(filter(None, notes)),
            "details": facts,
            "lexeme_details": table.details.lexeme,
        }
