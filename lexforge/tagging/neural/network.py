"""The encoder with its heads, as a model that annotates passages."""

from collections.abc import Collection
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from lexforge.files.models import SavedModel
from lexforge.learning import networks
from lexforge.learning.arrays import Floats, Indices, NamedArrays, Sparse, blocks
from lexforge.learning.batches import batches
from lexforge.learning.networks import infer, mixed_precision, to_tensor
from lexforge.learning.packing import pack
from lexforge.tagging.model import Annotation, Layer, Vocabularies
from lexforge.tagging.neural import dependencies, names, roles, tags
from lexforge.tagging.neural.blocks import rows_of
from lexforge.tagging.neural.encoder import LAYERS, Encoder, letters_of
from lexforge.tagging.neural.head import Head, PaddedBatch
from lexforge.tagging.neural.pretrained import Transformer, WordVectors
from lexforge.tagging.passages import Passage

HEADS: dict[Layer, type[Head]] = {
    Layer.TAGS: tags.TagHead,
    Layer.PARSE: dependencies.DependencyHead,
    Layer.NER: names.NameHead,
    Layer.SRL: roles.RoleHead,
}
_WORDS_AT_ONCE, _TOKENS_AT_ONCE = 500, 3000


class Architecture(NamedTuple):
    alphabet: str
    embedded: list[int]  # the features frequent enough to have an embedding
    labels: dict[str, dict[str, Any]]  # for each layer: see Head
    transformer: str | None
    pretrained_size: int = 192


class NetworkInput(NamedTuple):
    """A passage as arrays."""

    passage: Passage
    features: Sparse  # for each distinct word
    letters: Indices  # likewise
    rows: Indices  # likewise: the word's row in the next three
    listed: Sparse  # the tags that the lexicon gives it
    listed_parts: Floats
    bias: Tensor  # see Constraints
    pretrained: Floats | None  # for each token


class NeuralTagger(nn.Module):
    kind = "neural"

    @networks.explaining_gpu_memory()
    def __init__(self, known: Vocabularies, shape: Architecture, vectors: WordVectors | None):
        super().__init__()
        transformer = Transformer(shape.transformer) if shape.transformer else None
        self.architecture = shape._replace(transformer=transformer.name) if transformer else shape
        self.vocabularies, self.vectors = known, vectors
        self.layers: Collection[Layer] = [Layer(name) for name in shape.labels]
        self.sources = [source for source in (vectors, transformer) if source]
        self.composition = to_tensor(known.tags.composition.toarray())
        sizes = len(shape.embedded), len(shape.alphabet), len(known.tags.parts)
        pretrained = sum(source.width for source in self.sources)
        self.encoder = Encoder(*sizes, pretrained, shape.pretrained_size)
        self.heads: dict[Layer, Head] = {}
        for layer in self.layers:
            self.heads[layer] = HEADS[layer](known.tags, shape.labels[layer], self.encoder.width)
            self.add_module(layer.value, self.heads[layer])
        self.to(networks.best_device()).eval()

    @classmethod
    def unpack(cls, vocabularies: Vocabularies, saved: SavedModel) -> Self:
        words = saved.settings["vector_words"]
        vectors = WordVectors(words, saved.arrays["vectors"]) if words else None
        network = cls(vocabularies, Architecture(**saved.settings["design"]), vectors)
        networks.load_weights(network, saved.arrays)
        return network

    def pack(self) -> SavedModel:
        words, table = (self.vectors.words, self.vectors.table) if self.vectors else (None, {})
        design = self.architecture._asdict()
        if not self.sources:
            del design["pretrained_size"]
        settings = {"design": design, "vector_words": words}
        return SavedModel(settings, pack({**networks.weights_of(self), "vectors": table}))

    def annotate(self, passage: Passage, layers: Collection[Layer]) -> Annotation:
        heads = [head for layer, head in self.heads.items() if layer in layers]
        for head in heads:
            for sentence in passage.sentences:
                head.check(sentence)
        inputs = self.inputs(passage)

        def predict(sentences: Indices) -> NamedArrays:
            with mixed_precision():
                tokens, batch = self.encode(inputs, sentences, embedded)
                found = {name: row for head in heads for name, row in head.predict(batch).items()}
            return found | {"tokens": tokens}

        parts = blocks(len(passage.types), _WORDS_AT_ONCE)
        embedded = torch.cat(list(infer(lambda types: self._embed(inputs, types), parts)))
        found = list(infer(predict, batches(passage.by_sentence.lengths, _TOKENS_AT_ONCE)))
        columns = {name: np.concatenate([each[name] for each in found]) for name in found[0]}
        order = columns.pop("tokens").argsort()
        return Annotation(**{name: values[order].tolist() for name, values in columns.items()})

    @networks.explaining_gpu_memory()
    def inputs(self, passage: Passage) -> NetworkInput:
        tags, features, constraints = self.vocabularies
        with mixed_precision():
            pretrained = [source.embed(passage) for source in self.sources]
        rows, listed, bias = constraints.masks(passage.types)
        listed_tags = Sparse(listed & features.use_lexicon, dtype=np.float32)
        return NetworkInput(
            passage,
            features=features.matrix(passage.types)[:, self.architecture.embedded],
            letters=letters_of(passage.types, self.architecture.alphabet),
            rows=rows,
            listed=listed_tags,
            listed_parts=(listed_tags @ tags.composition).sign().toarray(),
            bias=to_tensor(bias),
            pretrained=np.hstack(pretrained) if pretrained else None,
        )

    def encode(
        self,
        inputs: NetworkInput,
        sentences: Indices,
        embedded: Tensor | None = None,
        depth: int = LAYERS,
    ) -> tuple[Indices, PaddedBatch]:
        """The tokens of these sentences, and the batch that the heads start from.

        While the weights do not change, all words of the passage can be `embedded` beforehand.
        """
        by_sentence = inputs.passage.by_sentence
        tokens, lengths = by_sentence.items_of(sentences), by_sentence.lengths[sentences]
        types = places = inputs.passage.tokens[tokens]
        if embedded is None:
            distinct, places = np.unique(types, return_inverse=True)
            embedded = self._embed(inputs, distinct)
        listed = inputs.listed[inputs.rows[types]].tocoo()
        batch = PaddedBatch(
            lengths,
            mask=to_tensor(np.arange(lengths.max()) < lengths[:, None]),
            composition=self.composition,
            listed=(to_tensor(listed.row).long(), to_tensor(listed.col).long()),
            bias=None if self.training else rows_of(inputs.bias, to_tensor(inputs.rows[types])),
        )
        pretrained = None if inputs.pretrained is None else inputs.pretrained[tokens]
        self.encoder(rows_of(embedded, to_tensor(places)), pretrained, batch, depth)
        return tokens, batch

    def _embed(self, inputs: NetworkInput, types: Indices | slice) -> Tensor:
        parts = inputs.listed_parts[inputs.rows[types]]
        with mixed_precision():
            return self.encoder.embed(inputs.features[types], inputs.letters[types], parts)
