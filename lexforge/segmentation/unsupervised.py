"""A start without training data: endings from the paradigms, and affixes from derivational pairs.

These give the first counts of a hidden Markov model over whole morphs, which then improves itself.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.models import SavedModel
from lexforge.learning.arrays import IMPOSSIBLE, Scores
from lexforge.learning.hashing import HashedStrings, HashIndex
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.segmentation.base import Segmenter, is_plain_word, plain_words
from lexforge.segmentation.contexts import hash_spans
from lexforge.segmentation.derivation import derive
from lexforge.segmentation.inflected import LemmaParts, segment_forms, split_lemma
from lexforge.segmentation.labels import Label
from lexforge.segmentation.lattice import Lattice, best_morphs
from lexforge.segmentation.model import (
    ENDING,
    MIN_ROOT_LETTERS,
    POSTFIX,
    PREFIX,
    ROOT,
    SUFFIX,
    Morph,
    Segmentation,
    lower_case,
)
from lexforge.segmentation.options import SegmenterKind
from lexforge.segmentation.spans import all_spans
from lexforge.segmentation.unfamiliar import between_hyphens

MIN_AFFIX_SHARE, MIN_AFFIX_STEMS = 0.001, 3
MIN_ENDING_SHARE = 0.01
NEW_ROOT_LETTER_COST = 3.0
LETTERS_AT_ONCE = 8000

_TYPES = (PREFIX, ROOT, SUFFIX, ENDING, POSTFIX)
_LABELS = [Label(each) for each in _TYPES]
_NO = IMPOSSIBLE
# To a prefix, a root, a suffix, an ending, a postfix and the end of the word.
_TRANSITIONS = (
    (-2.0, 0.0, _NO, _NO, _NO, _NO),  # from a prefix
    (_NO, -5.0, -0.5, 0.0, _NO, 0.0),  # from a root
    (_NO, -6.0, -1.0, 0.0, _NO, 0.0),  # from a suffix
    (_NO, _NO, _NO, _NO, -2.0, 0.0),  # from an ending
    (_NO, _NO, _NO, _NO, _NO, 0.0),  # from a postfix
    (-1.0, 0.0, _NO, _NO, _NO, _NO),  # from the start of the word
)


@dataclass
class Unsupervised(Segmenter):
    counts: dict[str, dict[str, int]]  # type -> morph -> how often
    kind = SegmenterKind.UNSUPERVISED
    typed = True

    @classmethod
    def train(cls, words: Mapping[str, int], lexicon: Lexicon | None) -> Self:
        """Learn from a lexicon's stems and from further words, each with its count."""
        lexemes = [each for each in lexicon.lexemes if is_plain_word(each.lemma)] if lexicon else []
        # Names would teach it the pieces of other languages.
        common = [each for each in lexemes if each.lemma.islower()] or lexemes
        stems, endings = set(), Counter[Morph]()
        if lexicon:
            stems = plain_words(split_lemma(each, lexicon).stem for each in common)
            endings = _count_endings(common, lexicon)
        attested = _guessed_stems(words, endings)
        if not (stems := stems or set(attested)):
            raise LexforgeError("There are no words to learn from. Give a word list or a store.")
        with progress.task("Pairing stems"):
            derived = derive(dict.fromkeys(stems, 0) | attested)
        model = cls._counting([derived[stem] for stem in stems], endings)
        improved = model._decode(stems, with_endings=False).values()
        return cls._counting([each.morphs for each in improved], endings)

    @classmethod
    def _counting(cls, stems: Collection[Sequence[Morph]], endings: Counter[Morph]) -> Self:
        counts: dict[str, dict[str, int]] = {each: {} for each in _TYPES}
        least = max(MIN_AFFIX_STEMS, MIN_AFFIX_SHARE * len(stems))
        found = Counter(morph for morphs in stems for morph in morphs if morph.type in _TYPES)
        for (text, kind), count in sorted((found + endings).items()):
            # A root of one stem is left out, or that stem could never be cut in a better way.
            if count >= (2 if kind == ROOT else least):
                counts[kind][text] = count
        return cls(counts)

    @classmethod
    def unpack(cls, saved: SavedModel) -> Self:
        return cls(saved.settings["counts"])

    def pack(self) -> SavedModel:
        return SavedModel({"counts": self.counts}, {})

    def _segment(
        self, words: list[str], lexicon: Lexicon | None, relatives: Collection[str]
    ) -> list[Segmentation]:
        found = self._through_paradigms(words, lexicon) if lexicon else {}
        found |= self._decode([word for word in words if word not in found], with_endings=True)
        return [found[word] for word in words]

    def _through_paradigms(self, words: list[str], lexicon: Lexicon) -> dict[str, Segmentation]:
        owners = {word: lexeme for word in words if (lexeme := _owner(word, lexicon))}
        parts = {word: split_lemma(lexeme, lexicon) for word, lexeme in owners.items()}
        stems = self._decode({each.stem for each in parts.values()}, with_endings=False)
        found = {}
        for word, lexeme in owners.items():
            stem = stems[parts[word].stem]
            morphs = stem.morphs + _inflection(parts[word])
            if word != lexeme.lemma:
                forms = segment_forms(lexeme, lexicon, Segmentation(morphs))
                same = (each for each, _ in forms if lower_case(each.word) == lower_case(word))
                if not (form := next(same, None)):
                    continue
                morphs = form.morphs
            found[word] = stem._replace(morphs=morphs).respelt(word)
        return found

    def _decode(self, words: Collection[str], *, with_endings: bool) -> dict[str, Segmentation]:
        transitions = np.array(_TRANSITIONS, np.float32)
        if not with_endings:
            transitions[:, _TYPES.index(ENDING)] = IMPOSSIBLE
        index, table = self._scores

        def lattice(batch: list[str]) -> Lattice:
            scores = table[index.find(hash_spans(batch, contexts=1)[..., 0])]
            starts, ends = all_spans(len(batch[0]))
            new_root = -math.log(len(table)) - NEW_ROOT_LETTER_COST * (ends - starts)
            new_root[ends - starts < min(MIN_ROOT_LETTERS, len(batch[0]))] = IMPOSSIBLE
            roots = scores[..., _TYPES.index(ROOT)]
            np.maximum(roots, new_root, out=roots)
            return Lattice(scores, transitions)

        cut = partial(
            best_morphs, lattice_of=lattice, labels=_LABELS, letters_at_once=LETTERS_AT_ONCE
        )
        return dict(zip(words, between_hyphens(cut, words), strict=True))

    @cached_property
    def _scores(self) -> tuple[HashIndex, Scores]:
        """The morphs, and their log probability as each type. The last row is for other strings."""
        texts = list({text for counts in self.counts.values() for text in counts})
        keys, order = np.unique(HashedStrings(texts).whole, return_index=True)
        rows = [[self.counts.get(kind, {}).get(texts[n], 0) for kind in _TYPES] for n in order]
        counts = np.array([*rows, [0] * len(_TYPES)], np.float32)
        shares = counts.clip(min=1) / counts.sum(axis=0).clip(min=1)
        return HashIndex(keys), np.where(counts, np.log(shares), IMPOSSIBLE)


def _owner(word: str, lexicon: Lexicon) -> Lexeme | None:
    lexemes = lexicon.lookup(word) or [each.lexeme for each in lexicon.analyze(word) if each.lexeme]
    return next((each for each in lexemes if is_plain_word(each.lemma)), None)


def _inflection(parts: LemmaParts) -> tuple[Morph, ...]:
    morphs = Morph(parts.ending, ENDING), Morph(parts.postfix, POSTFIX)
    return tuple(morph for morph in morphs if morph.text)


def _count_endings(lexemes: Sequence[Lexeme], lexicon: Lexicon) -> Counter[Morph]:
    """How many lexemes have each ending and postfix, judged by one lexeme of each paradigm."""
    sizes = Counter(lexeme.entries[0].paradigm for lexeme in lexemes)
    endings = Counter[Morph]()
    for paradigm, lexeme in {each.entries[0].paradigm: each for each in lexemes}.items():
        parts = split_lemma(lexeme, lexicon)
        lemma = Segmentation((Morph(parts.stem, ROOT), *_inflection(parts)))
        morphs = {m for form, _ in segment_forms(lexeme, lexicon, lemma) for m in form.morphs}
        own = (each for each in morphs if each.text.isalpha() and each.type in (ENDING, POSTFIX))
        endings.update(dict.fromkeys(own, sizes[paradigm]))
    least = MIN_ENDING_SHARE * len(lexemes)

    def has_suffix(ending: Morph) -> bool:
        """The -овать of one class of verbs is -ова- and the commoner -ть."""
        shorter = (Morph(ending.text[n:], ENDING) for n in range(1, len(ending.text) - 1))
        return any(endings[each] > endings[ending] for each in shorter)

    return Counter(
        {e: count for e, count in endings.items() if count >= least and not has_suffix(e)}
    )


def _guessed_stems(words: Mapping[str, int], endings: Counter[Morph]) -> Counter[str]:
    """Each word's count goes to that of its possible stems which the most words share."""
    texts = {"", *(ending.text for ending in endings)}

    def stems_of(word: str) -> list[str]:
        return [
            lower_case(word[:n])
            for n in range(len(word), MIN_ROOT_LETTERS - 1, -1)
            if word[n:] in texts
        ]

    plain = [word for word in words if is_plain_word(word) and len(word) >= MIN_ROOT_LETTERS]
    sizes = Counter(stem for word in plain for stem in stems_of(word))
    counts = Counter[str]()
    for word in plain:
        counts[max(stems_of(word), key=sizes.__getitem__)] += words[word]
    return counts
