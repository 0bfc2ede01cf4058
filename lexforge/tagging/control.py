"""Which tags a word may take: closed classes, and optionally only what the lexicon lists."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexforge.files.conllu import EMPTY
from lexforge.tagging.arrays import IMPOSSIBLE, Flags, Floats, Integers, indicator, numbered
from lexforge.tagging.passages import Passage, WordType
from lexforge.tagging.tags import Inventory, Tag

CLOSED_UPOS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
PUNCTUATION = ("PUNCT", "Z")
# A class counts as closed if under this share of its tokens were new to treebank and lexicon.
MAX_NOVELTY = 0.005
# The weight of the lexicon's word for a model that was trained without one.
UNTRAINED_TRUST = 4.0


class Permissions(NamedTuple):
    """Matrices by tags. Words with the same MSDs and closed classes share a row."""

    rows: Integers  # of each word
    listed: Flags  # the lexicon gives the word this tag
    bias: Floats  # to add to a model's scores

    def at(self, words: Integers | slice) -> "Permissions":
        return self._replace(rows=self.rows[words])


@dataclass
class Control:
    inventory: Inventory
    members: Mapping[str, Sequence[str]]  # closed class -> the words that the treebank has in it
    trust: float
    restrict: bool = False

    @classmethod
    def learn(
        cls, inventory: Inventory, passage: Passage, gold: Integers, closed: Sequence[str]
    ) -> "Control":
        """`closed` names classes by the first letter of XPOS, for a treebank without UPOS."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        listed = set()
        pairs = Counter(zip(passage.tokens.tolist(), gold.tolist(), strict=True))
        for (number, tag_number), count in pairs.items():
            word, tag = passage.types[number], inventory.tags[tag_number]
            counts[_class_of(tag)][word.spelling.lower()] += count
            if word.listing and tag.msd in word.listing.msds:
                listed.add((_class_of(tag), word.spelling.lower()))
        members = {}
        for name, words in counts.items():
            novel = sum(n == 1 and (name, word) not in listed for word, n in words.items())
            is_closed = name in (*CLOSED_UPOS, *closed) and novel < MAX_NOVELTY * words.total()
            if is_closed or name in PUNCTUATION:
                members[name] = sorted(words)
        trained_with_lexicon = any(word.listing for word in passage.types)
        return cls(inventory, members, 0 if trained_with_lexicon else UNTRAINED_TRUST)

    def permissions(self, types: Sequence[WordType]) -> Permissions:
        kinds, rows = numbered(
            (word.listing.msds if word.listing else (), self._classes_of(word)) for word in types
        )
        by_msd = self.inventory.by_msd
        tags = ([tag for msd in msds for tag in by_msd.get(msd, ())] for msds, _ in kinds)
        listed_tags = indicator(tags, len(self.inventory))
        listed = listed_tags.astype(bool).toarray()
        admitted = indicator((classes for _, classes in kinds), len(self.members)).toarray()
        admitted += listed_tags @ self._tags_by_class.T
        barred = (admitted == 0).astype(np.float32) @ self._tags_by_class > 0
        if self.restrict:
            barred |= listed.any(axis=1, keepdims=True) & ~listed
        bias = barred * np.float32(IMPOSSIBLE)
        if self.trust:
            bias += listed * np.float32(self.trust)
        return Permissions(rows, listed, bias)

    def _classes_of(self, word: WordType) -> tuple[int, ...]:
        classes = self._classes_by_word.get(word.spelling.lower(), ())
        if word.listing is None and not self.trust:
            # Without its lexicon, the model knows only some of each class's words.
            classes += self._word_classes
        return classes if any(map(str.isalnum, word.form)) else classes + self._punctuation

    @cached_property
    def _classes_by_word(self) -> dict[str, tuple[int, ...]]:
        classes: dict[str, tuple[int, ...]] = defaultdict(tuple)
        for number, words in enumerate(self.members.values()):
            for word in words:
                classes[word] += (number,)
        return classes

    @cached_property
    def _punctuation(self) -> tuple[int, ...]:
        return tuple(n for n, name in enumerate(self.members) if name in PUNCTUATION)

    @cached_property
    def _word_classes(self) -> tuple[int, ...]:
        return tuple(n for n, name in enumerate(self.members) if name not in PUNCTUATION)

    @cached_property
    def _tags_by_class(self) -> Floats:
        classes = np.array([_class_of(tag) for tag in self.inventory.tags])
        return np.asarray(np.array(list(self.members), str)[:, None] == classes, np.float32)


def _class_of(tag: Tag) -> str:
    return tag.upos if tag.upos != EMPTY else tag.word_class
