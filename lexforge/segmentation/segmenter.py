"""Training and loading a segmenter of any kind."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexforge.errors import require
from lexforge.files.models import load_model, unpacking
from lexforge.lexicon import Lexicon
from lexforge.segmentation.base import FORMAT, MODEL_KIND, Segmenter, lemmas_of, plain_words
from lexforge.segmentation.model import Segmentation
from lexforge.segmentation.options import SegmenterKind, SegmenterOptions
from lexforge.segmentation.unsupervised import Unsupervised

if TYPE_CHECKING:
    from lexforge.segmentation.neural.supervised import Supervised


def train_segmenter(
    examples: Sequence[Segmentation],
    options: SegmenterOptions | None = None,
    lexicon: Lexicon | None = None,
    relatives: Mapping[str, int] | None = None,
) -> Segmenter:
    """Learn all layers that the examples have. The unsupervised kind reads only their words.

    `relatives` are unsegmented words of the language, each with its count.
    """
    options, relatives = options or SegmenterOptions(), relatives or {}
    if options.kind is SegmenterKind.UNSUPERVISED:
        return Unsupervised.train({each.word: 1 for each in examples} | dict(relatives), lexicon)
    return _supervised(options.kind).train(
        examples, options, lemmas_of(lexicon) | plain_words(relatives)
    )


def load_segmenter(path: Path | str) -> Segmenter:
    saved = load_model(Path(path), MODEL_KIND, 1, FORMAT)
    with unpacking(Path(path)):
        kind = SegmenterKind(saved.settings["kind"])
        return (Unsupervised if kind is SegmenterKind.UNSUPERVISED else _supervised(kind)).unpack(
            saved
        )


def is_model(path: Path) -> bool:
    """Whether a file is a model, perhaps a damaged one, and not a list of segmentations."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"PK\x03\x04"


def require_extra(kind: SegmenterKind) -> None:
    if kind in (SegmenterKind.BERT, SegmenterKind.BOUNDARY):
        require("transformers", "transformers", "torch")
    elif kind is not SegmenterKind.UNSUPERVISED:
        require("neural", "torch")


def _supervised(kind: SegmenterKind) -> "type[Supervised]":
    require_extra(kind)
    from lexforge.segmentation.neural.supervised import Supervised

    return Supervised
