"""The kinds of segmenter, and the choices in training one."""

from enum import StrEnum
from typing import NamedTuple

DEFAULT_ENCODER = "google-bert/bert-base-multilingual-cased"
DEFAULT_DEPTH = 0.1  # on a processor, more passes gain more than more layers


class SegmenterKind(StrEnum):
    DEFAULT = "default"
    CNN = "cnn"
    BERT = "bert"
    BOUNDARY = "boundary"
    UNSUPERVISED = "unsupervised"


class SegmenterOptions(NamedTuple):
    kind: SegmenterKind = SegmenterKind.DEFAULT
    epochs: int | None = None  # None: as many as suit the kind
    members: int | None = None  # of an ensemble, for default and cnn
    seed: int = 0
    encoder: str = DEFAULT_ENCODER  # a Hugging Face name or a folder, for bert and boundary
    with_word: bool = True  # whether the encoder reads the whole word before its letters
    rate: float | None = None  # the peak learning rate; for bert and boundary, the encoder's
    depth: float = DEFAULT_DEPTH  # the share of the encoder's layers that is kept, from the bottom


class Notation(StrEnum):
    TYPED = "typed"
    SIGMORPHON = "sigmorphon"
    SLOVENE = "slovene"
    JSONL = "jsonl"


class Split(StrEnum):
    WORD = "word"
    ROOT = "root"
