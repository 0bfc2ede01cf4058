"""The head for dependencies: a biaffine parser (Dozat and Manning 2017)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lexforge.errors import LexforgeError
from lexforge.files.conllu import Sentence
from lexforge.learning.arrays import IMPOSSIBLE, NamedArrays
from lexforge.learning.networks import to_tensor
from lexforge.tagging.neural.blocks import CONTEXT, ArcLabeller, Dropout, TaggedContext, dense
from lexforge.tagging.neural.head import Head, PaddedBatch, cross_entropy, to_numpy
from lexforge.tagging.tags import TagIndex
from lexforge.tagging.trees import best_tree

SIZE = 192
FARTHEST = 12
MAX_SENTENCE_WORDS = 1000
# Fewer sentences with several roots than this share are slips, not the scheme (as JOS's is).
SEVERAL_ROOTS = 0.02


class DependencyHead(Head):
    def __init__(self, tags: TagIndex, labels: dict[str, Any], width: int) -> None:
        super().__init__(tags, labels, width)
        self.relations: list[str] = sorted({*labels["to_root"], *labels["to_word"]})
        self.single_root: bool = labels["single_root"]
        self.barred = np.array(
            [~np.isin(self.relations, labels[kind]) for kind in ("to_root", "to_word")]
        )
        self.context = TaggedContext(len(tags.parts), width)
        self.ends = nn.Sequential(dense(CONTEXT, 2 * SIZE), Dropout())
        self.root = nn.Parameter(torch.zeros(1, 1, SIZE))
        self.affinity = nn.Linear(SIZE, SIZE)
        self.distances = nn.Linear(SIZE, 2 * FARTHEST + 2)
        nn.init.zeros_(self.affinity.weight)
        self.labeller = ArcLabeller(CONTEXT, len(self.relations))

    @staticmethod
    def labels_in(sentences: Sequence[Sentence]) -> dict[str, Any]:
        words = [word for sentence in sentences for word in sentence.words]
        several = sum([word.head for word in each.words].count("0") > 1 for each in sentences)
        return {
            "to_root": sorted({word.deprel for word in words if word.head == "0"}),
            "to_word": sorted({word.deprel for word in words if word.head != "0"}),
            "single_root": several < SEVERAL_ROOTS * len(sentences),
        }

    def targets(self, sentence: Sentence) -> list[tuple[int, ...]]:
        self.check(sentence)
        numbers = {"0", *(word.id for word in sentence.words)}
        for word in sentence.words:
            if word.head not in numbers or word.head == word.id:
                raise LexforgeError(
                    f"{sentence.place}: word {word.id} has the head {word.head!r}. "
                    "Give the number of another word of the sentence, or 0."
                )
        return [(int(word.head), self.relations.index(word.deprel)) for word in sentence.words]

    def check(self, sentence: Sentence) -> None:
        if len(sentence.words) > MAX_SENTENCE_WORDS:
            raise LexforgeError(
                f"{sentence.place}: this sentence has {len(sentence.words):,} words, and the "
                f"parser takes up to {MAX_SENTENCE_WORDS:,}. Split it, or change --layers."
            )

    def loss(self, batch: PaddedBatch, gold: Tensor) -> Tensor:
        heads, relations = gold.unbind(1)
        arcs = self._arcs(batch)
        labels = self._labels(batch, batch.padded(heads.clamp(min=0)))
        return cross_entropy(batch.unpadded(arcs), heads) + cross_entropy(labels, relations)

    def predict(self, batch: PaddedBatch) -> NamedArrays:
        arcs = zip(to_numpy(self._arcs(batch)), batch.lengths.tolist(), strict=True)
        heads = np.concatenate([best_tree(each[:n, : n + 1], self.single_root) for each, n in arcs])
        labels = self._labels(batch, batch.padded(to_tensor(heads)))
        allowed = to_numpy(labels) + IMPOSSIBLE * self.barred[np.minimum(heads, 1)]
        return {"heads": heads, "relations": np.array(self.relations)[allowed.argmax(axis=1)]}

    def _arcs(self, batch: PaddedBatch) -> Tensor:
        """Sentences by words by heads, of which the first is the root."""
        batch.syntax = self.context(batch)
        dependents, governors = self.ends(batch.syntax).chunk(2, -1)
        governors = torch.cat([self.root.expand(len(governors), 1, -1), governors], 1)
        arcs: Tensor = (self.affinity(dependents) @ governors.transpose(1, 2)).float()

        places = torch.arange(arcs.shape[2], device=arcs.device)
        offsets = places - places[1:, None]
        distances = offsets.clamp(-FARTHEST, FARTHEST) + FARTHEST
        distances[:, 0] = 2 * FARTHEST + 1
        arcs = arcs + self.distances(dependents).float().gather(2, distances.expand_as(arcs))
        padding = nn.functional.pad(~batch.mask, (1, 0))[:, None]
        return torch.masked_fill(arcs, padding | (offsets == 0), IMPOSSIBLE)

    def _labels(self, batch: PaddedBatch, heads: Tensor) -> Tensor:
        batch.heads = heads
        return batch.unpadded(self.labeller(batch.syntax, heads))
