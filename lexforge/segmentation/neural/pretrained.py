"""The two kinds that fine-tune a pretrained encoder."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from lexforge.learning.networks import load_encoder, mixed_precision
from lexforge.learning.training import Hyperparameters, Loss
from lexforge.segmentation.labels import Label, LabelledWord
from lexforge.segmentation.lattice import Lattice
from lexforge.segmentation.neural.letters import PLACES, LetterTagger
from lexforge.segmentation.neural.network import Buckets, SpanNetwork
from lexforge.segmentation.options import SegmenterOptions
from lexforge.segmentation.spans import all_spans

LABEL_SMOOTHING = 0.1
NO_BOUNDARY = 0


class _FineTuned(SpanNetwork):
    """Its file holds the encoder's configuration, tokenizer and weights, and needs no hub."""

    def __init__(self, settings: dict[str, Any], encoder: Any = None) -> None:
        super().__init__(settings)
        self.tokenizer = Tokenizer.from_str(settings["tokenizer"])
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.encoder = encoder or AutoModel.from_config(
            AutoConfig.for_model(**settings["config"]), trust_remote_code=False
        )
        # The table of subwords is half of the weights, and a word list uses little of it.
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, self.classes())

    @classmethod
    def untrained(cls, words: Buckets, labels: list[Label], options: SegmenterOptions) -> Self:
        tokenizer, encoder = load_encoder(options.encoder)
        settings = {
            "labels": labels,
            "tokenizer": tokenizer.backend_tokenizer.to_str(),
            "config": encoder.config.to_dict(),
            "with_word": options.with_word,
        }
        return cls(settings, encoder)

    @abstractmethod
    def classes(self) -> int:
        """The size of the output layer."""

    def encode(self, encodings: list[Encoding]) -> Tensor:
        """[text, token, feature]"""
        longest = max(map(len, encodings))
        for encoding in encodings:
            encoding.pad(longest, pad_id=self.encoder.config.pad_token_id or 0)
        inputs = {
            "input_ids": [each.ids for each in encodings],
            "attention_mask": [each.attention_mask for each in encodings],
        }
        if getattr(self.encoder.config, "type_vocab_size", 1) > 1:
            inputs["token_type_ids"] = [each.type_ids for each in encodings]
        device = self.encoder.device
        with mixed_precision():
            output = self.encoder(**{k: torch.tensor(v, device=device) for k, v in inputs.items()})
        states: Tensor = output.last_hidden_state.float().cpu()
        return states


class LetterBert(_FineTuned, LetterTagger):
    """Morozov et al.: the encoder reads the letters as tokens, and labels each."""

    defaults = Hyperparameters(10, batch_size=32, learning_rate=1.5e-4, weight_decay=0.01)
    letters_at_once = 1000

    def classes(self) -> int:
        return len(self.labels) * PLACES

    def logits(self, words: list[str]) -> Tensor:
        with_word = self.settings["with_word"]
        texts = [([word], list(word)) if with_word else list(word) for word in words]
        encodings = self.tokenizer.encode_batch(texts, is_pretokenized=True)
        # A letter may be two tokens, or none if the tokenizer drops it.
        tokens = [
            [(each.word_to_tokens(n, int(with_word)) or (0, 1))[1] - 1 for n in range(len(word))]
            for each, word in zip(encodings, words, strict=True)
        ]
        states = self.encode(encodings)[torch.arange(len(words))[:, None], torch.tensor(tokens)]
        logits: Tensor = self.head(states)
        return logits[None]


class BoundaryBert(_FineTuned):
    """LLMSegm: the encoder reads the word and a copy cut at one place, and judges that cut.

    A boundary's class is the label of the morph that ends there, so untyped data has two classes.
    """

    defaults = Hyperparameters(3, batch_size=6, learning_rate=7e-5, weight_decay=0.01)
    letters_at_once = 100

    def classes(self) -> int:
        return 1 + len(self.labels)

    def lattice(self, words: list[str]) -> Lattice:
        scores = self._logits(words).log_softmax(-1)
        gains = scores[..., 1:] - scores[..., NO_BOUNDARY, None]
        _, ends = all_spans(len(words[0]))
        return Lattice(gains.numpy()[:, ends - 1], self.allowed.numpy())

    def passes(self, words: Buckets, random: np.random.Generator) -> Iterator[Iterable[Loss]]:
        every = [each for bucket in words for each in bucket]
        share = sum(len(each.spans) for each in every) / sum(len(each.word) + 1 for each in every)
        self.class_weights = 0.5 / torch.tensor([1 - share, *[share] * len(self.labels)])
        return super().passes(words, random)

    def loss(self, batch: list[LabelledWord]) -> Tensor:
        logits = self._logits([each.word for each in batch])
        classes = torch.full(logits.shape[:2], NO_BOUNDARY)
        for row, each in enumerate(batch):
            for span in each.spans:
                classes[row, span.end - 1] = 1 + span.label
        losses = nn.functional.cross_entropy(
            logits.mT, classes, reduction="none", label_smoothing=LABEL_SMOOTHING
        )
        return (losses * self.class_weights[classes]).sum()

    def _logits(self, words: list[str]) -> Tensor:
        """[word, letter, class], for a cut after each letter."""
        texts = [
            (word, f"{word[:cut]} | {word[cut:]}")
            for word in words
            for cut in range(1, len(word) + 1)
        ]
        logits: Tensor = self.head(self.encode(self.tokenizer.encode_batch(texts))[:, 0])
        return logits.view(len(words), -1, self.classes())
