"""Which tags a word may take: closed classes, and optionally only what the lexicon lists."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lexforge.files.conllu import EMPTY
from lexforge.learning.arrays import IMPOSSIBLE, Indices, Mask, Scores, indicator, numbered
from lexforge.tagging.lexicon_tags import NOT_ASKED
from lexforge.tagging.passages import WordType
from lexforge.tagging.tags import Tag, TagIndex

CLOSED_UPOS = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
PUNCTUATION = ("PUNCT", "Z")
# A class counts as closed if under this share of its tokens were new to treebank and lexicon.
MAX_NOVELTY = 0.005
LEXICON_BONUS = 4.0


class TagMasks(NamedTuple):
    """Matrices by tags. Words with the same MSDs and closed classes share a row."""

    rows: Indices  # of each word
    listed: Mask  # the lexicon gives the word this tag
    bias: Scores  # to add to a model's

    def at(self, words: Indices | slice) -> Self:
        return self._replace(rows=self.rows[words])


@dataclass
class Constraints:
    tags: TagIndex
    members: Mapping[str, Sequence[str]]  # closed class -> the words that the treebank has in it
    lexicon_bonus: float  # for the lexicon's tags, in a model that was trained without a lexicon
    restrict: bool = False  # a known word takes only its lexicon tags

    def __post_init__(self) -> None:
        classes = np.array([_class_of(tag) for tag in self.tags.tags])
        self._tags_by_class = (np.array([*self.members], str)[:, None] == classes).astype("float32")
        self._punctuation = tuple(n for n, name in enumerate(self.members) if name in PUNCTUATION)
        self._others = tuple(n for n, name in enumerate(self.members) if name not in PUNCTUATION)
        self._classes_by_word: dict[str, tuple[int, ...]] = defaultdict(tuple)
        for number, words in enumerate(self.members.values()):
            for word in words:
                self._classes_by_word[word] += (number,)

    @classmethod
    def learn(
        cls, tags: TagIndex, tokens: Iterable[tuple[WordType, Tag]], closed: Sequence[str]
    ) -> Self:
        """`closed` names classes by the first letter of XPOS, for a treebank without UPOS."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        listed, bonus = set(), LEXICON_BONUS
        for (word, tag), count in Counter(tokens).items():
            counts[_class_of(tag)][word.spelling.lower()] += count
            if tag.msd in word.listed.msds:
                listed.add((_class_of(tag), word.spelling.lower()))
            if word.listed is not NOT_ASKED:
                bonus = 0
        members = {}
        for name, words in counts.items():
            novel = sum(n == 1 and (name, word) not in listed for word, n in words.items())
            is_closed = name in (*CLOSED_UPOS, *closed) and novel < MAX_NOVELTY * words.total()
            if is_closed or name in PUNCTUATION:
                members[name] = sorted(words)
        return cls(tags, members, bonus)

    def masks(self, types: Sequence[WordType]) -> TagMasks:
        kinds, rows = numbered((word.listed.msds, self._closed_classes(word)) for word in types)
        tags = ([n for msd in msds for n in self.tags.by_msd.get(msd, ())] for msds, _ in kinds)
        listed_tags = indicator(tags, len(self.tags))
        listed = listed_tags.astype(bool).toarray()
        in_class = indicator((classes for _, classes in kinds), len(self.members)).toarray()
        in_class += listed_tags @ self._tags_by_class.T
        barred = (in_class == 0).astype(np.float32) @ self._tags_by_class > 0
        if self.restrict:
            barred |= listed.any(axis=1, keepdims=True) & ~listed
        bias = barred * np.float32(IMPOSSIBLE) + listed * np.float32(self.lexicon_bonus)
        return TagMasks(rows, listed, bias)

    def _closed_classes(self, word: WordType) -> tuple[int, ...]:
        classes = self._classes_by_word.get(word.spelling.lower(), ())
        if word.listed is NOT_ASKED and not self.lexicon_bonus:
            # Without its lexicon, the model knows only some of each class's words.
            classes += self._others
        return classes if any(map(str.isalnum, word.form)) else classes + self._punctuation


def _class_of(tag: Tag) -> str:
    return tag.upos if tag.upos != EMPTY else tag.word_class
