"""`lexforge segmenter`: training, using and scoring the models that cut words into morphs."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexforge.cli import morphs
from lexforge.cli.common import (
    EncodingOption,
    Format,
    FormatOption,
    WordsArgument,
    given_words,
    optional_project,
    print_rows,
    say,
)
from lexforge.cli.morphs import print_morphs
from lexforge.segmentation.options import (
    DEFAULT_DEPTH,
    DEFAULT_ENCODER,
    Notation,
    SegmenterKind,
    SegmenterOptions,
    Split,
)

if TYPE_CHECKING:
    from lexforge.lexicon import Lexicon

app = typer.Typer(no_args_is_help=True, help="Cut words into morphs, and link them to lexemes.")
app.add_typer(morphs.app)

KindOption = Annotated[SegmenterKind, typer.Option(case_sensitive=False)]
PassesOption = Annotated[int | None, typer.Option(min=1, help="Default: by kind and data size.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32)]
EncoderOption = Annotated[str, typer.Option(metavar="NAME|FOLDER", help="For bert and boundary.")]
DepthOption = Annotated[
    float, typer.Option(min=0, max=1, help="The share of the encoder's layers to keep.")
]
LexiconOption = Annotated[
    bool, typer.Option("--lexicon/--no-lexicon", help="Use the store, if there is one.")
]
RelativesOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Unsegmented words, which help to find roots.")
]


@app.command()
def train(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="TRAIN", help="Left out: what the store has."),
    ] = None,
    kind: KindOption = SegmenterKind.DEFAULT,
    passes: PassesOption = None,
    members: Annotated[
        int | None, typer.Option(min=1, max=20, help="Networks in the ensemble (default, cnn).")
    ] = None,
    rate: Annotated[float | None, typer.Option(min=0, max=1, help="Peak learning rate.")] = None,
    encoder: EncoderOption = DEFAULT_ENCODER,
    depth: DepthOption = DEFAULT_DEPTH,
    whole_word: Annotated[
        bool, typer.Option(help="Put the word before its letters (bert, boundary).")
    ] = True,
    seed: SeedOption = 0,
    lexicon: LexiconOption = True,
    relatives: RelativesOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Train a segmenter: lexforge segmenter train words.tsv -o sl.segmenter"""
    from lexforge.files.models import check_target
    from lexforge.segmentation.formats import read_segmentations, read_words
    from lexforge.segmentation.segmenter import require_extra, train_segmenter

    require_extra(kind)
    check_target(output)
    read = read_words if kind is SegmenterKind.UNSUPERVISED else read_segmentations
    examples = [each for path in files or () for each in read(path, encoding)]
    others = dict.fromkeys(_words(relatives, encoding), 1)
    project = optional_project(context) if lexicon else None
    if project and kind is SegmenterKind.UNSUPERVISED:
        from lexforge.segmentation.linking import corpus_words

        others |= corpus_words(project)
    elif project:
        from lexforge.segmentation.corrections import training_data

        examples = training_data(project, examples)
    options = SegmenterOptions(kind, passes, members, seed, encoder, whole_word, rate, depth)
    train_segmenter(examples, options, project.lexicon() if project else None, others).save(output)
    say(f"Wrote {output}")


@app.command()
def segment(
    context: typer.Context,
    model: Path,
    words: WordsArgument = None,
    format_: FormatOption = Format.TABLE,
    together: Annotated[
        bool,
        typer.Option("--together/--apart", help="Take the given words as relatives too."),
    ] = False,
    lexicon: LexiconOption = True,
    relatives: RelativesOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Cut words into morphs: lexforge segmenter segment sl.segmenter pisatelj"""
    from lexforge.segmentation.notation import as_record
    from lexforge.segmentation.segmenter import load_segmenter

    segmenter = load_segmenter(model)
    given, others = given_words(words, encoding), _words(relatives, encoding)
    found = segmenter.segment(
        given, _lexicon(context, lexicon), relatives=others, together=together
    )
    mark = {"unsupervised": True} if segmenter.kind is SegmenterKind.UNSUPERVISED else {}
    print_morphs((as_record(each) | mark for each in found), format_)


@app.command()
def evaluate(
    context: typer.Context,
    gold: Annotated[Path, typer.Argument(help="The right segmentations.")],
    predicted: Annotated[
        Path | None,
        typer.Argument(metavar="[MODEL|PREDICTED]", help="Left out: cross-validate on GOLD."),
    ] = None,
    unseen: Annotated[
        Path | None, typer.Option(metavar="TRAIN", help="Score only words that this file lacks.")
    ] = None,
    roots: Annotated[bool, typer.Option("--roots", help="List recognition per root.")] = False,
    folds: Annotated[int, typer.Option(min=2, help="For cross-validation.")] = 5,
    split: Annotated[Split, typer.Option(help="What the folds keep apart.")] = Split.WORD,
    kind: KindOption = SegmenterKind.DEFAULT,
    passes: PassesOption = None,
    encoder: EncoderOption = DEFAULT_ENCODER,
    depth: DepthOption = DEFAULT_DEPTH,
    seed: SeedOption = 0,
    lexicon: LexiconOption = True,
    relatives: RelativesOption = None,
    format_: FormatOption = Format.TABLE,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Score a model or a file of predictions: lexforge segmenter evaluate test.tsv sl.segmenter"""
    from lexforge.segmentation import evaluation
    from lexforge.segmentation.formats import read_segmentations
    from lexforge.segmentation.segmenter import is_model, load_segmenter, require_extra

    if predicted is None:
        require_extra(kind)
    elif is_model(gold):
        gold, predicted = predicted, gold
    words, others = read_segmentations(gold, encoding), _words(relatives, encoding)
    if unseen:
        words = evaluation.unseen_in(read_segmentations(unseen, encoding), words)
    if predicted is None:
        options = SegmenterOptions(kind, passes, seed=seed, encoder=encoder, depth=depth)
        parts = evaluation.folds_of(words, folds, split, seed)
        pairs = evaluation.cross_validate(parts, options, _lexicon(context, lexicon), others)
    elif is_model(predicted):
        model = load_segmenter(predicted)
        pairs = evaluation.predict(model, words, _lexicon(context, lexicon), others)
    else:
        pairs = evaluation.pair_up(words, read_segmentations(predicted, encoding))

    if roots:
        print_rows((each._asdict() for each in evaluation.score_roots(pairs)), format_)
        return
    scores = {"words": len(pairs)} | {k: round(v, 2) for k, v in evaluation.score(pairs).items()}
    rows = [{"measure": name, "value": value} for name, value in scores.items()]
    print_rows([scores] if format_ is Format.JSONL else rows, format_)


@app.command()
def agreement(
    first: Path,
    second: Path,
    format_: FormatOption = Format.TABLE,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Krippendorff's alpha between two files, with its 95% interval."""
    from lexforge.segmentation import evaluation
    from lexforge.segmentation.formats import read_segmentations

    layers = evaluation.agreement(*(read_segmentations(each, encoding) for each in (first, second)))
    print_rows(({"layer": name} | alpha._asdict() for name, alpha in layers.items()), format_)


@app.command()
def convert(
    file: Path,
    to: Annotated[Notation, typer.Option(case_sensitive=False)],
    encoding: EncodingOption = "utf-8",
) -> None:
    """Print a file of segmentations in another notation."""
    from lexforge.segmentation.formats import format_lines, read_segmentations

    sys.stdout.write("".join(format_lines(read_segmentations(file, encoding), to)))


def _words(path: Path | None, encoding: str) -> list[str]:
    from lexforge.segmentation.formats import read_words

    return [each.word for each in read_words(path, encoding)] if path else []


def _lexicon(context: typer.Context, wanted: bool) -> "Lexicon | None":
    project = optional_project(context) if wanted else None
    return project.lexicon() if project else None
