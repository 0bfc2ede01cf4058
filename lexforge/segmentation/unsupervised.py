"""A start without training data: endings from the paradigms, and Morfessor on the stems."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.models import SavedModel
from lexforge.learning.arrays import IMPOSSIBLE, Scores
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.segmentation.base import Segmenter, is_plain_word, plain_words
from lexforge.segmentation.inflected import lemma_ending, segment_forms
from lexforge.segmentation.labels import Label
from lexforge.segmentation.lattice import Lattice, best_morphs
from lexforge.segmentation.model import (
    ENDING,
    PREFIX,
    ROOT,
    SUFFIX,
    Morph,
    Segmentation,
    fold_case,
    with_guessed_types,
)
from lexforge.segmentation.options import Kind
from lexforge.segmentation.spans import all_spans

MAX_STEMS = 20_000  # Morfessor learns from a sample: affixes are frequent
MORFESSOR_PASSES = 3
MIN_AFFIX_SHARE, MIN_AFFIX_STEMS, MIN_ROOT_LETTERS = 0.002, 3, 3
MIN_ENDING_SHARE = 0.01
NEW_ROOT_LETTER_COST = 3.0
LETTERS_AT_ONCE = 4000

_TYPES = (PREFIX, ROOT, SUFFIX, ENDING)
_LABELS = [Label(each) for each in _TYPES]
_NO = IMPOSSIBLE
# To a prefix, a root, a suffix, an ending and the end of the word.
_TRANSITIONS = (
    (-2.0, 0.0, _NO, _NO, _NO),  # from a prefix
    (_NO, -5.0, -0.5, 0.0, 0.0),  # from a root
    (_NO, -6.0, -1.0, 0.0, 0.0),  # from a suffix
    (_NO, _NO, _NO, _NO, 0.0),  # from an ending
    (-1.0, 0.0, _NO, _NO, _NO),  # from the start of the word
)


@dataclass
class Unsupervised(Segmenter):
    counts: dict[str, dict[str, int]]  # type -> morph -> how often
    kind = Kind.UNSUPERVISED
    typed = True

    @classmethod
    def train(cls, words: Sequence[str], lexicon: Lexicon | None, seed: int) -> Self:
        """Learn from a lexicon's stems, or else from whole words."""
        stems, endings = plain_words(words), Counter[str]()
        if lexicon:
            lexemes = [each for each in lexicon.lexemes if is_plain_word(each.lemma)]
            # Names would teach it the pieces of other languages.
            common = [each for each in lexemes if each.lemma.islower()] or lexemes
            if stems and common:
                progress.note(
                    f"Learning from the store's stems. For the {len(stems):,} given words "
                    "instead, add --no-lexicon."
                )
            stems = plain_words(_split_lemma(each, lexicon)[0] for each in common) or stems
            endings = _count_endings(common, lexicon)
        if not stems:
            raise LexforgeError("There are no words to learn from. Give a word list or a store.")

        guessed = with_guessed_types(_morfessor(stems, seed))
        found = Counter(morph for each in guessed for morph in each.morphs)
        counts: dict[str, dict[str, int]] = {each: {} for each in _TYPES} | {ENDING: dict(endings)}
        least = max(MIN_AFFIX_STEMS, MIN_AFFIX_SHARE * len(guessed))
        for (text, kind), count in found.items():
            if len(text) >= MIN_ROOT_LETTERS if kind == ROOT else count >= least:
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
        unknown = [word for word in words if word not in found]
        found |= self._decode(unknown, with_endings=True)
        return [found[word] for word in words]

    def _through_paradigms(self, words: list[str], lexicon: Lexicon) -> dict[str, Segmentation]:
        owners = {word: lexeme for word in words if (lexeme := _owner(word, lexicon))}
        parts = {lexeme: _split_lemma(lexeme, lexicon) for lexeme in owners.values()}
        stems = self._decode({stem for stem, _ in parts.values()}, with_endings=False)
        found = {}
        for word, lexeme in owners.items():
            stem, ending = parts[lexeme]
            morphs = stems[stem].morphs + ((Morph(ending, ENDING),) if ending else ())
            if word != lexeme.lemma:
                forms = segment_forms(lexeme, lexicon, Segmentation(morphs))
                same = (each for each, _ in forms if fold_case(each.word) == fold_case(word))
                if not (form := next(same, None)):
                    continue
                morphs = form.respelt(word).morphs
            found[word] = stems[stem]._replace(morphs=morphs)
        return found

    def _decode(self, words: Iterable[str], *, with_endings: bool) -> dict[str, Segmentation]:
        listed = list(words)
        transitions = np.array(_TRANSITIONS)
        if not with_endings:
            transitions[:, _TYPES.index(ENDING)] = IMPOSSIBLE
        rows, table = self._scores

        def scorer(batch: list[str]) -> Lattice:
            starts, ends = all_spans(len(batch[0]))
            spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
            known = table[np.array([[rows.get(w[i:j], -1) for i, j in spans] for w in batch])]
            lengths = ends - starts
            new_root = -math.log(len(rows) + 1) - NEW_ROOT_LETTER_COST * lengths
            new_root[lengths < min(MIN_ROOT_LETTERS, len(batch[0]))] = IMPOSSIBLE
            known[..., _TYPES.index(ROOT)] = known[..., _TYPES.index(ROOT)].clip(min=new_root)
            return Lattice(known, transitions)

        return dict(zip(listed, best_morphs(listed, scorer, _LABELS, LETTERS_AT_ONCE), strict=True))

    @cached_property
    def _scores(self) -> tuple[Mapping[str, int], Scores]:
        """The row of each morph, and its log probability as each type. The last row is empty."""
        texts = sorted({text for counts in self.counts.values() for text in counts})
        counts = np.array(
            [[self.counts[kind].get(text, 0) for kind in _TYPES] for text in texts] + [[0] * 4]
        )
        table = np.where(counts, np.log(counts.clip(min=1) / counts.sum(0).clip(min=1)), IMPOSSIBLE)
        return {text: row for row, text in enumerate(texts)}, table


def _owner(word: str, lexicon: Lexicon) -> Lexeme | None:
    lexemes = lexicon.lookup(word) or [each.lexeme for each in lexicon.analyze(word) if each.lexeme]
    return next((each for each in lexemes if is_plain_word(each.lemma)), None)


def _split_lemma(lexeme: Lexeme, lexicon: Lexicon) -> tuple[str, str]:
    ending = lemma_ending(lexeme, lexicon)
    return lexeme.lemma.removesuffix(ending), ending


def _count_endings(lexemes: Sequence[Lexeme], lexicon: Lexicon) -> Counter[str]:
    """How many lexemes have each ending, judged by one lexeme of each paradigm."""
    alike = defaultdict(list)
    for lexeme in lexemes:
        alike[lexeme.entries[0].paradigm].append(lexeme)
    endings = Counter[str]()
    for group in alike.values():
        stem, ending = _split_lemma(group[0], lexicon)
        lemma = Segmentation((Morph(stem, ROOT), Morph(ending, ENDING)))
        last = {form.morphs[-1] for form, _ in segment_forms(group[0], lexicon, lemma)}
        endings.update(
            {text: len(group) for text, kind in last if text.isalpha() and kind == ENDING}
        )
    least = MIN_ENDING_SHARE * len(lexemes)
    return Counter({text: count for text, count in endings.items() if count >= least})


def _morfessor(stems: set[str], seed: int) -> list[Segmentation]:
    import morfessor

    morfessor.utils.show_progress_bar = False
    state = random.getstate()
    random.seed(seed)  # Morfessor shuffles with the global generator
    try:
        model = morfessor.BaselineModel(forcesplit_list=["-"])
        model.load_data((1, s) for s in random.sample(sorted(stems), min(len(stems), MAX_STEMS)))
        for _ in progress.track(range(MORFESSOR_PASSES), "Morfessor", MORFESSOR_PASSES):
            model.train_batch(max_epochs=1)
    finally:
        random.setstate(state)
    return [Segmentation(tuple(map(Morph, morphs))) for *_, morphs in model.get_segmentations()]
