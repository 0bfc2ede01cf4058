"""What the CRF and the neural network have in common."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from lexforge.errors import LexforgeError, did_you_mean
from lexforge.files.models import SavedModel
from lexforge.tagging.constraints import Constraints
from lexforge.tagging.features import FeatureIndex
from lexforge.tagging.passages import Passage
from lexforge.tagging.tags import TagIndex


class Layer(StrEnum):
    """The layers of annotation. Each may build on those before it."""

    TAGS = "tags"
    PARSE = "parse"
    NER = "ner"
    SRL = "srl"


def layers_named(names: Collection[str]) -> list[Layer]:
    """These layers in their order. Roles label the parser's arcs, so they bring it along."""
    wanted = {name.strip().lower() for name in names}
    for name in sorted(wanted - set(Layer)):
        raise LexforgeError(
            f"There is no layer {name!r}.{did_you_mean(name, map(str, Layer))} "
            f"Choose from: {', '.join(Layer)}."
        )
    if Layer.SRL in wanted:
        wanted.add(Layer.PARSE)
    return [layer for layer in Layer if layer in wanted]


class Vocabularies(NamedTuple):
    """What is read off the treebank before any weights are learnt."""

    tags: TagIndex
    features: FeatureIndex
    constraints: Constraints


class Annotation(NamedTuple):
    """A model's predictions, with an item for each token of a passage."""

    tags: Sequence[int]
    heads: Sequence[int] = ()
    relations: Sequence[str] = ()
    names: Sequence[str] = ()
    roles: Sequence[str] = ()  # "" where a word has none


class TaggingModel(Protocol):
    kind: str
    layers: Collection[Layer]
    vocabularies: Vocabularies

    def annotate(self, passage: Passage, layers: Collection[Layer]) -> Annotation: ...

    def pack(self) -> SavedModel:
        """A copy of the model, which its class's `unpack` restores."""
