"""The two kinds that fine-tune a pretrained encoder."""

import math
from abc import abstractmethod
from typing import Any, Self

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import AutoConfig, AutoModel

from lexforge.errors import LexforgeError
from lexforge.learning.networks import dropout, load_encoder, mixed_precision
from lexforge.learning.training import Hyperparameters
from lexforge.segmentation.labels import Label, LabelledWord
from lexforge.segmentation.lattice import Lattice
from lexforge.segmentation.neural.letters import PLACES, LetterTagger, span_scores
from lexforge.segmentation.neural.network import Buckets, SpanNetwork, alphabet_of
from lexforge.segmentation.options import SegmenterOptions
from lexforge.segmentation.spans import all_spans

NO_BOUNDARY = 0
LETTER_SIZE, HIDDEN_SIZE, DROPOUT, HEAD_RATE = 64, 192, 0.2, 3e-3


class _FineTuned(SpanNetwork):
    """The encoder reads a word's letters as tokens, and a BiLSTM over them classifies each.

    Its file holds the encoder's configuration, tokenizer and weights, and needs no hub.
    """

    defaults = Hyperparameters(8, batch_size=64, learning_rate=4e-4, weight_decay=0.1)
    min_steps = 1500
    letters_at_once = 1000

    def __init__(self, settings: dict[str, Any], encoder: Any = None) -> None:
        super().__init__(settings)
        self.tokenizer = Tokenizer.from_str(settings["tokenizer"])
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.encoder = encoder or AutoModel.from_config(
            AutoConfig.for_model(**settings["config"]), trust_remote_code=False
        )
        # The table of subwords is most of the weights, and a word list uses little of it.
        self.encoder.get_input_embeddings().requires_grad_(False)
        # Only the head drops values: torch's own dropout is slow on a processor.
        for part in self.encoder.modules():
            if isinstance(part, nn.Dropout):
                part.p = 0
        size = self.encoder.config.hidden_size
        # Files of release 0.1.0 have no alphabet, and a linear head.
        self.is_recurrent = "alphabet" in settings
        self.head = (
            _RecurrentHead(size, self.alphabet_size, self.classes())
            if self.is_recurrent
            else nn.Linear(size, self.classes())
        )

    @classmethod
    def untrained(cls, words: Buckets, labels: list[Label], options: SegmenterOptions) -> Self:
        tokenizer, encoder = load_encoder(options.encoder, options.depth)
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise LexforgeError(
                f"The encoder {options.encoder!r} has no fast tokenizer, which a model file must "
                "hold. Give --encoder another, such as FacebookAI/xlm-roberta-base."
            )
        settings = {
            "labels": labels,
            "alphabet": alphabet_of(words),
            "tokenizer": tokenizer.backend_tokenizer.to_str(),
            "config": encoder.config.to_dict(),
            "with_word": options.with_word,
        }
        return cls(settings, encoder)

    @abstractmethod
    def classes(self) -> int:
        """The size of the output layer."""

    def default_rate(self) -> float:
        """A deep encoder forgets its pretraining at the rate that suits one layer."""
        return super().default_rate() / math.sqrt(self.encoder.config.num_hidden_layers)

    def own_rates(self) -> dict[nn.Module, float]:
        return {self.head: HEAD_RATE}

    def classify(self, words: list[str]) -> Tensor:
        """[word, letter, class]"""
        with_word = self.settings["with_word"]
        texts = [([word], list(word)) if with_word else list(word) for word in words]
        encodings = self.tokenizer.encode_batch(texts, is_pretokenized=True)
        # A letter may be two tokens, or none if the tokenizer drops it.
        tokens = [
            [(each.word_to_tokens(n, int(with_word)) or (0, 1))[1] - 1 for n in range(len(word))]
            for each, word in zip(encodings, words, strict=True)
        ]
        with mixed_precision(self.training):
            states = self.encode(encodings)[torch.arange(len(words))[:, None], torch.tensor(tokens)]
            letters = [self.letter_numbers(words)[:, 1:-1]] if self.is_recurrent else []
            logits: Tensor = self.head(states, *letters)
        return logits.float()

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
        # The fused kernel is made for long texts, and its gradient is slow on words.
        with sdpa_kernel(SDPBackend.MATH):
            output = self.encoder(**{k: torch.tensor(v, device=device) for k, v in inputs.items()})
        states: Tensor = output.last_hidden_state.float().cpu()
        return states


class _RecurrentHead(nn.Module):
    """It also sees the letters themselves, since the encoder may lack some of an alphabet."""

    def __init__(self, encoder_size: int, alphabet_size: int, classes: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(alphabet_size, LETTER_SIZE)
        self.narrowing = nn.Linear(encoder_size, HIDDEN_SIZE)
        self.layers = nn.ModuleList(
            nn.LSTM(size, HIDDEN_SIZE, batch_first=True, bidirectional=True)
            for size in (HIDDEN_SIZE + LETTER_SIZE, 2 * HIDDEN_SIZE)
        )
        self.output = nn.Linear(2 * HIDDEN_SIZE, classes)

    def forward(self, states: Tensor, letters: Tensor) -> Tensor:
        states = torch.cat([self.narrowing(states), self.letters(letters)], 2)
        for layer in self.layers:
            states = layer(dropout(states, DROPOUT, self.training))[0]
        logits: Tensor = self.output(dropout(states, DROPOUT, self.training))
        return logits


class LetterBert(_FineTuned, LetterTagger):
    """Morozov et al.: each letter is labelled with its morph's type and its place in the morph."""

    guesses_types = True

    def classes(self) -> int:
        return len(self.labels) * PLACES

    def logits(self, words: list[str]) -> Tensor:
        return self.classify(words)[None]

    def loss(self, batch: list[LabelledWord]) -> Tensor:
        spans = span_scores(self.classify([each.word for each in batch]))
        return self.path_loss(batch, spans[None], self.allowed[None])


class BoundaryBert(_FineTuned):
    """After LLMSegm: each gap is judged by itself, though the word is encoded only once.

    A boundary's class is the label of the morph that ends there, so untyped data has two classes.
    """

    def classes(self) -> int:
        return 1 + len(self.labels)

    def lattice(self, words: list[str]) -> Lattice:
        logits = self.classify(words) if self.is_recurrent else self._classify_cut_copies(words)
        gains = logits[..., 1:] - logits[..., NO_BOUNDARY, None]
        _, ends = all_spans(len(words[0]))
        return Lattice(gains.numpy()[:, ends - 1], self.allowed.numpy())

    def loss(self, batch: list[LabelledWord]) -> Tensor:
        logits = self.classify([each.word for each in batch])
        classes = torch.full(logits.shape[:2], NO_BOUNDARY)
        for row, each in enumerate(batch):
            for span in each.spans:
                classes[row, span.end - 1] = 1 + span.label
        return nn.functional.cross_entropy(logits.mT, classes, reduction="sum")

    def _classify_cut_copies(self, words: list[str]) -> Tensor:
        """As release 0.1.0 trained it: the encoder reads the word with a copy cut at each gap."""
        texts = ([(w, f"{w[:cut]} | {w[cut:]}") for cut in range(1, len(w) + 1)] for w in words)
        states = [self.encode(self.tokenizer.encode_batch(each))[:, 0] for each in texts]
        logits: Tensor = self.head(torch.stack(states))
        return logits
