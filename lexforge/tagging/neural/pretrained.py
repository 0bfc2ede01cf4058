"""Optional knowledge from outside the treebank. It is an input, and is never trained further."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.opening import read_lines
from lexforge.learning.arrays import Floats
from lexforge.learning.batches import batches
from lexforge.learning.networks import load_encoder
from lexforge.tagging.passages import Passage

if TYPE_CHECKING:
    from lexforge.project import Project

MAX_VECTORS = 250_000
# Morphology and syntax are clearest in the middle of a transformer, so its top third is not run.
DEPTH = 2 / 3
AVERAGED_LAYERS = 4
WINDOW = 256  # subwords
_SUBWORDS_AT_ONCE = 1500


class WordVectors:
    """A vector for each word. The last row of `table`, all zeros, is for other words."""

    def __init__(self, words: Sequence[str], table: Floats) -> None:
        self.words, self.table = words, table
        self.width: int = table.shape[1]
        self._rows = {word: row for row, word in enumerate(words)}

    @classmethod
    def read(cls, path: Path, encoding: str) -> "WordVectors":
        """The first MAX_VECTORS lines of a word2vec, fastText or GloVe text file."""
        words: list[str] = []
        rows: list[Floats] = []
        for number, line in enumerate(islice(read_lines(path, encoding), MAX_VECTORS + 1), 1):
            word, _, rest = line.strip(" ").replace("\t", " ").partition(" ")
            values = rest.split()
            if not values or (not rows and len(values) == 1):
                continue  # an empty line, or the header with the count and the width
            try:
                row = np.array(values, np.float32)
                if not np.isfinite(row).all() or (rows and len(row) != len(rows[0])):
                    raise ValueError
            except ValueError:
                raise LexforgeError(
                    f"{path}:{number}: expected a word and as many numbers as on the other lines, "
                    f"found {line[:40]!r}. Give vectors in word2vec's text format."
                ) from None
            words.append(word)
            rows.append(row)
        if not rows:
            raise LexforgeError(f"{path} has no vectors. Give them in word2vec's text format.")
        return cls._of(words, np.array(rows))

    @classmethod
    def learn(cls, project: "Project") -> "WordVectors | None":
        """From the project's corpus, if it has enough running text."""
        from lexforge.tagging.vectors import corpus_vectors

        with progress.task("Learning word vectors from the corpus"):
            found = corpus_vectors(project)
        return found and cls._of(*found)

    @classmethod
    def _of(cls, words: Sequence[str], rows: Floats) -> "WordVectors":
        return cls(words, _standardised(np.pad(rows, [(0, 1), (0, 0)])))

    def embed(self, passage: Passage) -> Floats:
        row_of = self._rows.get
        rows = [row_of(word.form, row_of(word.form.lower(), -1)) for word in passage.types]
        return self.table.take(np.array(rows)[passage.tokens], axis=0)


class Transformer:
    """A Hugging Face encoder, by name or folder. Each word is the mean of its subwords."""

    def __init__(self, name: str) -> None:
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self.tokenizer, self.model = load_encoder(name, DEPTH, add_prefix_space=True)
        self.width: int = self.model.config.hidden_size
        self.window = min(WINDOW, self.model.config.max_position_embeddings - 4)

    @torch.no_grad()
    def embed(self, passage: Passage) -> Floats:
        # Training repeats sentences, and so does web text.
        texts = [tuple(word.form for word in sentence.words) for sentence in passage.sentences]
        sums = {text: torch.zeros(len(text), self.width) for text in texts}
        distinct = list(sums)
        windows = self.tokenizer(
            [list(text) for text in distinct],
            is_split_into_words=True,
            truncation=True,
            max_length=self.window,
            return_overflowing_tokens=True,
        )
        lengths = np.array([len(window) for window in windows["input_ids"]])
        groups = batches(lengths, _SUBWORDS_AT_ONCE)
        for group in progress.track(groups, "Running the transformer", len(groups)):
            padded = self.tokenizer.pad(
                {"input_ids": [windows["input_ids"][n] for n in group]},
                padding_side="right",
                return_tensors="pt",
            )
            output = self.model(**padded.to(self.model.device), output_hidden_states=True)
            states = torch.stack(output.hidden_states[-AVERAGED_LAYERS:]).float().mean(0).cpu()
            for window, subwords in zip(group.tolist(), states, strict=True):
                owners = torch.tensor([-1 if n is None else n for n in windows.word_ids(window)])
                total = sums[distinct[windows["overflow_to_sample_mapping"][window]]]
                total.index_add_(0, owners[owners >= 0], subwords[: len(owners)][owners >= 0])
        return np.concatenate([_standardised(sums[text].numpy()) for text in texts])


def _standardised(rows: Floats) -> Floats:
    scaled: Floats = rows / (np.sqrt((rows * rows).mean(axis=1, keepdims=True)) + 1e-6)
    return scaled.astype(np.float16)
