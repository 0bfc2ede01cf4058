"""The encoder with its heads, as a model that annotates passages."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor, nn

from lexforge.learning.networks import (
    best_device,
    fast_products,
    load_weights,
    thread_for_each_core,
    weights_of,
)
from lexforge.tagging.arrays import Arrays, Floats, Integers, Sparse, batches, blocks, tokens_of
from lexforge.tagging.model import Annotation, Groundwork, Layer
from lexforge.tagging.neural.blocks import Decisions, Head, State, rows_of
from lexforge.tagging.neural.dependencies import DependencyHead
from lexforge.tagging.neural.encoder import Encoder, letters_of
from lexforge.tagging.neural.names import NameHead
from lexforge.tagging.neural.pretrained import Transformer, WordVectors
from lexforge.tagging.neural.roles import RoleHead
from lexforge.tagging.neural.tags import TagHead
from lexforge.tagging.passages import Passage

HEADS: dict[Layer, type[Head]] = {
    head.layer: head for head in (TagHead, DependencyHead, NameHead, RoleHead)
}
_WORDS_AT_ONCE = 500
_TOKENS_AT_ONCE = 3000


class Design(NamedTuple):
    """What shapes a network, beside its groundwork."""

    alphabet: str
    embedded: list[int]  # the features frequent enough to have an embedding
    labels: dict[str, dict[str, Any]]  # for each layer, what its head's survey found
    transformer: str | None


class Prepared(NamedTuple):
    """A passage as arrays."""

    passage: Passage
    features: Sparse  # for each distinct word
    letters: Integers  # likewise
    rows: Integers  # likewise: the word's row in the next three
    listed: Sparse  # the tags that the lexicon gives it
    listed_parts: Floats
    bias: Tensor  # see Control
    pretrained: Floats | None  # for each token


class Network(nn.Module):
    kind = "neural"

    def __init__(self, ground: Groundwork, design: Design, vectors: WordVectors | None) -> None:
        super().__init__()
        self.device = best_device()
        self.ground, self.design, self.vectors = ground, design, vectors
        self.layers: Collection[Layer] = [Layer(name) for name in design.labels]
        transformer = Transformer(design.transformer) if design.transformer else None
        self.sources = [source for source in (vectors, transformer) if source]
        self.transformer_name = transformer.name if transformer else None
        self.encoder = Encoder(
            len(design.embedded),
            len(design.alphabet),
            len(ground.inventory.parts),
            sum(source.width for source in self.sources),
        )
        self.heads = {
            layer: HEADS[layer](ground.inventory, design.labels[layer], self.encoder.width)
            for layer in self.layers
        }
        for layer, head in self.heads.items():
            self.add_module(layer.value, head)
        self.to(self.device)

    @classmethod
    def restore(cls, ground: Groundwork, settings: dict[str, Any], arrays: Arrays) -> "Network":
        words = settings["vector_words"]
        vectors = WordVectors(words, arrays["vectors"]) if words else None
        network = cls(ground, Design(**settings["design"]), vectors)
        load_weights(network, arrays)
        return network

    def state(self) -> tuple[dict[str, Any], Arrays]:
        arrays = {name: values.copy() for name, values in weights_of(self).items()}
        if self.vectors:
            arrays["vectors"] = self.vectors.table
        design = self.design._replace(transformer=self.transformer_name)._asdict()
        return {"design": design, "vector_words": self.vectors and self.vectors.words}, arrays

    def annotate(self, passage: Passage, layers: Collection[Layer]) -> Annotation:
        heads = [head for layer, head in self.heads.items() if layer in layers]
        for head in heads:
            for sentence in passage.sentences:
                head.admit(sentence)
        self.eval()
        prepared = self.prepare(passage)

        @_inference()
        def embed(types: slice) -> Tensor:
            return self._embed(prepared, types)

        @_inference()
        def decide(sentences: Integers) -> Decisions:
            tokens, state = self.encode(prepared, sentences, embedded)
            decisions: Decisions = {"tokens": tokens}
            for head in heads:
                decisions |= head.decide(state)
            return decisions

        with thread_for_each_core() as pool:
            embedded = torch.cat(list(pool.map(embed, blocks(len(passage.types), _WORDS_AT_ONCE))))
            decided = list(pool.map(decide, batches(passage.lengths, _TOKENS_AT_ONCE)))
        columns = {name: np.concatenate([each[name] for each in decided]) for name in decided[0]}
        order = columns.pop("tokens").argsort()
        return Annotation(**{name: values[order].tolist() for name, values in columns.items()})

    def prepare(self, passage: Passage) -> Prepared:
        features, types = self.ground.features, passage.types
        with fast_products():
            pretrained = [source.embed(passage) for source in self.sources]
        rows, listed, bias = self.ground.control.permissions(types)
        listed_tags = csr_array(listed & features.use_lexicon, dtype=np.float32)
        return Prepared(
            passage,
            features.matrix(types)[:, self.design.embedded],
            letters_of(types, self.design.alphabet),
            rows,
            listed_tags,
            (listed_tags @ self.ground.inventory.composition).sign().toarray(),
            self._tensor(bias),
            np.hstack(pretrained) if pretrained else None,
        )

    def encode(
        self, prepared: Prepared, sentences: Integers, embedded: Tensor | None = None
    ) -> tuple[Integers, State]:
        """The tokens of these sentences, and the state that the heads start from.

        While the weights do not change, all words of the passage can be `embedded` beforehand.
        """
        passage = prepared.passage
        tokens, lengths = tokens_of(sentences, passage.lengths), passage.lengths[sentences]
        types = places = passage.tokens[tokens]
        if embedded is None:
            distinct, places = np.unique(types, return_inverse=True)
            embedded = self._embed(prepared, distinct)
        rows = prepared.rows[types]
        listed = prepared.listed[rows].tocoo()
        state = State(
            lengths,
            self._tensor(np.arange(lengths.max()) < lengths[:, None]),
            (self._tensor(listed.row).long(), self._tensor(listed.col).long()),
            None if self.training else rows_of(prepared.bias, self._tensor(rows)),
        )
        pretrained = None if prepared.pretrained is None else prepared.pretrained[tokens]
        self.encoder(rows_of(embedded, self._tensor(places)), pretrained, state)
        return tokens, state

    def _embed(self, prepared: Prepared, types: Integers | slice) -> Tensor:
        parts = prepared.listed_parts[prepared.rows[types]]
        return self.encoder.embed(prepared.features[types], prepared.letters[types], parts)

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)


@contextmanager
def _inference() -> Iterator[None]:
    """Each thread has to enter these modes itself."""
    with torch.inference_mode(), fast_products():
        yield
