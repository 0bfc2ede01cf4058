"""`lexforge tagger`: train, run, evaluate and compare taggers."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lexforge.cli.common import (
    EncodingOption,
    Format,
    FormatOption,
    optional_project,
    print_rows,
    say,
)

app = typer.Typer(no_args_is_help=True, help="Train, run, evaluate and compare taggers.")


class TaggerKind(StrEnum):
    CRF = "crf"
    NEURAL = "neural"


class Mode(StrEnum):
    STANDARD = "standard"
    NONSTANDARD = "nonstandard"
    WEB = "web"


GoldArgument = Annotated[Path, typer.Argument(help="CoNLL-U with the right annotation.")]
LanguageOption = Annotated[
    str | None, typer.Option(metavar="CODE", help="Picks the tokeniser. Default: the store's.")
]
LexiconOption = Annotated[
    bool, typer.Option("--lexicon/--no-lexicon", help="Use the store's lexicon, or the model's.")
]


@app.command()
def train(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    treebanks: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[TRAIN]", help="CoNLL-U files. With none, the corpus teaches."),
    ] = None,
    dev: Annotated[
        list[Path] | None, typer.Option(help="CoNLL-U for early stopping. May be repeated.")
    ] = None,
    kind: Annotated[TaggerKind, typer.Option(case_sensitive=False)] = TaggerKind.CRF,
    layers: Annotated[str, typer.Option(help="Any of tags,parse,ner,srl (neural).")] = "tags",
    nonstandard: Annotated[
        list[Path] | None, typer.Option(help="Non-standard CoNLL-U, to mix in at 1:1.")
    ] = None,
    language: LanguageOption = None,
    lexicon: LexiconOption = True,
    passes: Annotated[
        int | None,
        typer.Option(min=1, help="Default: 6 (crf), 16 (neural); half if the corpus is tagged."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 1,
    vectors: Annotated[Path | None, typer.Option(help="Word vectors as text (neural).")] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME|FOLDER", help="A transformer (neural).")
    ] = None,
    teacher: Annotated[
        Path | None, typer.Option(help="A better tagger, whose tags for the corpus are learnt too.")
    ] = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Train a tagger: lexforge tagger train train.conllu --dev dev.conllu -o hr.tagger"""
    from lexforge.files.models import check_target
    from lexforge.languages import find_language
    from lexforge.tagging import TrainingOptions, train_tagger

    check_target(output)
    options = TrainingOptions(
        kind=kind,
        layers=layers.split(","),
        dev=dev or (),
        nonstandard=nonstandard or (),
        language=find_language(language) if language else None,
        passes=passes,
        seed=seed,
        vectors=vectors,
        encoder=encoder,
        encoding=encoding,
        teacher=teacher,
    )
    project = optional_project(context) if lexicon else None
    train_tagger(treebanks or (), project, options).save(output)
    say(f"Wrote {output}")


@app.command()
def tag(
    context: typer.Context,
    model: Path,
    file: Annotated[
        Path, typer.Argument(help="CoNLL-U, or text with a paragraph a line. - is standard input.")
    ] = Path("-"),
    layers: Annotated[
        str | None, typer.Option(help="Any of tags,parse,ner,srl. Default: all of the model's.")
    ] = None,
    mode: Annotated[
        Mode | None, typer.Option(case_sensitive=False, help="Default: as the model was trained.")
    ] = None,
    language: LanguageOption = None,
    lexicon: LexiconOption = True,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Annotate a file and print CoNLL-U: lexforge tagger tag hr.tagger news.txt"""
    from lexforge.languages import find_language
    from lexforge.tagging import load_tagger

    project = optional_project(context) if lexicon else None
    chosen = find_language(language) if language else None
    tagger = load_tagger(model, project, chosen, lexicon=lexicon)
    sentences = tagger.tag_file(file, layers.split(",") if layers else None, mode, encoding)
    sys.stdout.buffer.writelines(str(sentence).encode() for sentence in sentences)


@app.command()
def evaluate(
    context: typer.Context,
    gold: GoldArgument,
    predicted: Annotated[Path, typer.Argument(help="A tagger's CoNLL-U of the same text.")],
    training: Annotated[
        list[Path] | None, typer.Option("--train", help="A training file, whose words are known.")
    ] = None,
    lexicon: LexiconOption = True,
    format_: FormatOption = Format.TABLE,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Score one tagger's output, in percent: lexforge tagger evaluate gold.conllu out.conllu"""
    from lexforge.tagging import evaluate_tagger

    project = optional_project(context) if lexicon else None
    scores = evaluate_tagger(gold, predicted, project, training or (), encoding)
    print_rows((score._asdict() for score in scores), format_)


@app.command()
def compare(
    gold: GoldArgument,
    predicted: Annotated[list[Path], typer.Argument(help="Each tagger's CoNLL-U of that text.")],
    by: Annotated[
        str | None, typer.Option(metavar="KEY", help="The gold comment that gives the text type.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Also draw a .png, .svg or .pdf.")] = None,
    format_: FormatOption = Format.TABLE,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Rank taggers and test their differences: lexforge tagger compare gold.conllu *.conllu"""
    from lexforge.files.targets import check_target
    from lexforge.tagging.comparison import compare_taggers, plot_comparison

    if plot:
        check_target(plot, [gold, *predicted])
    standings = compare_taggers(gold, predicted, by, encoding)
    if plot:
        plot_comparison(standings, plot)
    print_rows((standing._asdict() for standing in standings), format_)
