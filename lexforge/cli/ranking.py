"""`train`, `predict` and `evaluate`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from lexforge.cli.common import (
    EncodingOption,
    Format,
    FormatOption,
    ScriptOption,
    WordsArgument,
    given_words,
    open_project,
    print_rows,
    say,
    writer_of,
)
from lexforge.files.sheets import printable

if TYPE_CHECKING:
    from lexforge.lexicon import Analysis
    from lexforge.ranking import Prediction
    from lexforge.ranking.reports import Reporter
    from lexforge.ranking.treebank import TreebankScore

app = typer.Typer()

_FIGURES = ("form", "rank", "lemma", "word_class", "probability")
_TSV_COLUMNS = (*_FIGURES, "tags_probability", "variant", "paradigms", "resembles", "attested")


@app.command()
def train(
    context: typer.Context,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read the corpus on this Dask scheduler.")
    ] = None,
) -> None:
    """Train the paradigm ranker on the lexicon and the corpus. It needs no labelled data."""
    from lexforge import ranking

    ranker = ranking.train(open_project(context), cluster)
    inventory = ranker.inventory
    print(
        f"Trained on {len(inventory.lemmas):,} lexemes and {ranker.corpus.token_count:,.0f} "
        "words of corpus."
    )
    if left_out := len(inventory.every_template) - len(inventory.lemmas):
        print(f"Left out {left_out:,} lexemes: multiwords, and those that lack their own lemma.")
    print("To see how often it is right: lexforge evaluate")
    if not ranker.corpus.token_count:
        say("A corpus makes predictions much better: lexforge corpus add PATH")


@app.command()
def predict(
    context: typer.Context,
    words: WordsArgument = None,
    top: Annotated[int, typer.Option(min=1, help="How many candidates for each word.")] = 5,
    lemma: Annotated[str | None, typer.Option(help="Hint: the lemma.")] = None,
    word_class: Annotated[
        str | None, typer.Option("--class", help="Hint: the word class, e.g. n, vblex or N.")
    ] = None,
    has: Annotated[
        list[str] | None, typer.Option(metavar="FORM", help="Hint: a form that exists.")
    ] = None,
    lacks: Annotated[
        list[str] | None, typer.Option(metavar="FORM", help="Hint: a form that does not.")
    ] = None,
    features: Annotated[
        list[str] | None,
        typer.Option(
            "--is",
            metavar="KIND",
            help="Hint: name, man, woman, surname, place, organisation, masculine, feminine, "
            "neuter, animate, inanimate, perfective, imperfective or abbreviation.",
        ),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the differing cells and a question to jsonl.")
    ] = False,
    format_: FormatOption = Format.TABLE,
    encoding: EncodingOption = "utf-8",
    script: ScriptOption = None,
) -> None:
    """Propose lemmas and paradigms for words: lexforge predict influencerica lajkati"""
    from lexforge import analyze, ranking
    from lexforge.ranking.reports import Reporter

    project = open_project(context)
    reporter = Reporter(project, writer_of(project, script))
    asked = given_words(words, encoding)
    present, absent = (frozenset(map(str.strip, forms or ())) for forms in (has, lacks))
    kinds = frozenset(each.strip().lower() for each in features or ())
    hints = ranking.Hints((lemma or "").strip() or None, word_class, present, absent, kinds)
    predictions = ranking.predict(project, asked, top, hints)
    if format_ is Format.JSONL:
        sys.stdout.writelines(reporter.json_line(each, explain=explain) for each in predictions)
    elif format_ is Format.TSV:
        print_rows(
            (row for each in predictions for row in reporter.rows(each)), format_, _TSV_COLUMNS
        )
    else:
        known = analyze(project, asked)
        for prediction in predictions:
            _show(prediction, reporter, known[prediction.form])


@app.command()
def evaluate(
    context: typer.Context,
    against: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="TREEBANK", help="Ask instead about the unknown words of this CoNLL-U file."
        ),
    ] = None,
    format_: FormatOption = Format.TABLE,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Measure the ranker on held-out lexemes of this lexicon, beside a word-ending baseline."""
    from lexforge import evaluate_against, ranking

    if against:
        _show_scores(evaluate_against(open_project(context), against, encoding), against, format_)
        return
    found = ranking.evaluate(open_project(context))
    rows = [_row(each) for each in (found.overall, *found.by_class)]
    if format_ is not Format.TABLE:
        summary = found._asdict()
        del summary["overall"], summary["by_class"]
        print_rows([rows[0] | summary, *rows[1:]], format_)
        return
    print_rows(rows, format_)
    seen = f", if seen {found.min_count} times or more" if found.min_count else ", or its lemma"
    print(f"\nEach word is the commonest unknown form of a held-out lexeme{seen}.")
    print(f"Calibration error: {found.calibration_error} points")
    print(f"Answerable at 98% precision: {found.share_at_98_precision}% of words")
    if found.right_when_warned is not None:
        print(
            f"Warned that no paradigm is likely to fit: {found.warned}% of words "
            f"(the first candidate is right for {found.right_when_warned}% of those)"
        )
    if found.grouping_precision is not None:
        print(f"Grouping: precision {found.grouping_precision}%, recall {found.grouping_recall}%")


def _row(figures: NamedTuple) -> dict[str, Any]:
    return {name.replace("_at_", "@"): value for name, value in figures._asdict().items()}


def _show_scores(scores: list["TreebankScore"], treebanks: list[Path], format_: Format) -> None:
    print_rows(map(_row, scores), format_)
    if any(each.lacks_text for each in scores):
        say(
            "The treebank's text is not among the corpora, so its words were ranked without their "
            f"sentences. Add it first: lexforge corpus add {shlex.join(map(str, treebanks))}"
        )


def _show(prediction: "Prediction", reporter: "Reporter", known: list["Analysis"]) -> None:
    if prediction.candidates:
        rows = reporter.rows(prediction)
        for row in rows:
            # A variant's probability is part of an earlier row's.
            percent = f"{row['probability']:.1%}"
            row["probability"] = f"({percent})" if row["variant"] else percent
            row["tags"] = f"{row['tags_probability']:.0%}"
        print_rows(rows, Format.TABLE, (*_FIGURES, "tags", "paradigms", "resembles"))
    else:
        print(repr(prediction.form[:80]))
    for remark in reporter.remarks(prediction, known):
        print(f"  {printable(remark)}")
    print()
