"""Word vectors from the corpus: words that keep the same company get like vectors.

As in Levy et al. 2015, they are a truncated SVD of positive pointwise mutual information. Each
place beside the word is a context of its own, which brings out grammar more than meaning.
"""

import numpy as np
import polars as pl
from scipy.sparse import hstack
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from lexforge.learning.arrays import Floats, Indices, Sparse
from lexforge.project import Project
from lexforge.tagging.sampling import corpus_text

WIDTH = 64
LEAST_COUNT = 3
FEWEST_WORDS, MOST_WORDS = 2000, 100_000
CONTEXT_WORDS, CONTEXT_ENDINGS = 1000, 300


def corpus_vectors(project: Project) -> tuple[list[str], Floats] | None:
    """Words in small letters, and a row for each. None if there is too little running text."""
    lines = pl.Series([*map(project.language.spell, corpus_text(project))], dtype=pl.String)
    text = lines.str.to_lowercase().str.extract_all(r"\w+|[^\w\s]|\n").explode().drop_nulls()
    words, tokens = _by_frequency(text)
    size = min(int((np.bincount(tokens) >= LEAST_COUNT).sum()), MOST_WORDS)
    if size < FEWEST_WORDS:
        return None
    endings = _by_frequency(text.str.tail(2))[1].clip(max=CONTEXT_ENDINGS)
    contexts = [np.roll(tokens.clip(max=CONTEXT_WORDS), at) for at in (-2, -1, 1, 2)]
    contexts += [np.roll(endings, at) for at in (-1, 1)]
    ones = np.ones(len(tokens), np.float32)
    counts = hstack([Sparse((ones, (tokens, each)))[:size] for each in contexts], "coo")
    shares = counts.sum(axis=0) ** 0.75
    expected = counts.sum(axis=1)[counts.row] * (shares / shares.sum())[counts.col]
    counts.data = np.log(counts.data / expected).clip(min=0)
    vectors, strengths, _ = randomized_svd(normalize(counts), WIDTH, n_iter=3, random_state=0)
    return words[:size].to_list(), vectors * np.sqrt(strengths)


def _by_frequency(tokens: pl.Series) -> tuple[pl.Series, Indices]:
    """The distinct tokens, the commonest first, and each token's place among them."""
    counts = tokens.rename("token").value_counts()
    distinct = counts.sort("count", "token", descending=True)["token"]
    return distinct, tokens.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)
