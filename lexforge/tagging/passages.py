"""Sentences as the models see them: each distinct word is described once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexforge.files.conllu import Sentence, Word
from lexforge.learning.arrays import Indices, Ragged, numbered
from lexforge.tagging.lexicon_tags import NOT_ASKED, LexiconTags
from lexforge.tagging.lookup import LexiconLookup


class WordType(NamedTuple):
    """A spelling, at the start of a sentence or inside one."""

    form: str  # in the lexicon's script
    spelling: str  # what features are made of: a non-standard model drops the diacritics
    initial: bool
    listed: LexiconTags


class Passage(NamedTuple):
    """Sentences end to end."""

    sentences: Sequence[Sentence]
    types: list[WordType]
    tokens: Indices  # of `types`
    by_sentence: Ragged

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]

    def neighbours(self, offsets: Indices) -> Indices:
        """[token, offset]: the type that stands there, or `len(types)` beyond the sentence."""
        sentences = self.by_sentence
        positions = sentences.positions[:, None] + offsets
        inside = (positions >= 0) & (positions < sentences.lengths[sentences.rows, None])
        found = self.tokens.take(np.arange(len(inside))[:, None] + offsets, mode="clip")
        return np.where(inside, found, len(self.types))


def passage_of(
    sentences: Sequence[Sentence], lookup: LexiconLookup, without_lexicon: Sequence[Sentence] = ()
) -> Passage:
    """Look up the words of `sentences`. Those of `without_lexicon` follow, and are not."""
    every = [*sentences, *without_lexicon]
    distinct, tokens = numbered(
        (word.form, not position, number < len(sentences))
        for number, sentence in enumerate(every)
        for position, word in enumerate(sentence.words)
    )
    spell = lookup.language.spell  # which leaves nothing of a lone soft hyphen
    keys = [(spell(form) or form, initial, asked) for form, initial, asked in distinct]
    found = lookup.tags_of({form for form, _, asked in keys if asked})
    types = [
        WordType(
            form, lookup.spelling(form), initial, found[form] if asked and found else NOT_ASKED
        )
        for form, initial, asked in keys
    ]
    return Passage(every, types, tokens, Ragged(np.array([len(each.words) for each in every], int)))
