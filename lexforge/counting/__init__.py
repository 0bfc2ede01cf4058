"""A project's corpora: which files it has, how often each word occurs, and where."""

from corpora import Concordance, Options
from lexforge.counting.collection import Added, ListedFile, add_corpus, list_corpora, remove_corpus
from lexforge.counting.contexts import running_text, word_contexts
from lexforge.counting.words import concordances, counts_stamp, word_counts

__all__ = [
    "Added",
    "Concordance",
    "ListedFile",
    "Options",
    "add_corpus",
    "concordances",
    "counts_stamp",
    "list_corpora",
    "remove_corpus",
    "running_text",
    "word_contexts",
    "word_counts",
]
