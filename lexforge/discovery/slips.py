"""Whether a spelling is a slip in a known word, or a word of its own."""

from collections.abc import Mapping

import numpy as np

from lexforge.discovery.letters import LetterModel
from lexforge.discovery.vocabulary import Vocabulary

_ORDER = 5
_FORMS, _LEMMAS = 150_000, 50_000
_ODDS_AGAINST_A_SLIP = 0.22
# A diagnosis of a word that the corpus lacks hides nothing from reviewers, so it may be bolder.
_ODDS_IF_ABSENT = 0.003
# That a small corpus lacks a name says nothing, so it is judged as a larger one would.
_TOKENS_FOR_NAMES = 3000


class SlipJudge:
    """Weighs how often a slip would give a spelling against how often a new word would."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        lemmas = list(map(str.lower, vocabulary.some_lemmas(_LEMMAS)))
        self._letters = LetterModel(vocabulary.words["key"].head(_FORMS).to_list() + lemmas, _ORDER)

    def slips_among(self, expected: Mapping[str, float]) -> list[str]:
        """Those that are slips, given how often each is expected as one."""
        keys = list(map(self._vocabulary.lexicon.spelling.lower, expected))
        attested = self._vocabulary.counts_of(keys)
        is_name = np.array([word != key for word, key in zip(expected, keys, strict=True)], bool)
        is_absent = np.array([key not in attested for key in keys], bool)
        tokens, known_tokens = self._vocabulary.coverage
        unknown = np.maximum(tokens - known_tokens, _TOKENS_FOR_NAMES * (is_name & is_absent))
        # The root, because letter n-grams are far too sure that an odd spelling is no word.
        as_new = np.sqrt(unknown * np.exp(self._letters.log_probabilities(keys)))
        least = as_new * np.where(is_absent & ~is_name, _ODDS_IF_ABSENT, _ODDS_AGAINST_A_SLIP)
        return [word for word, bar in zip(expected, least, strict=True) if expected[word] > bar]
