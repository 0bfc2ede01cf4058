"""Known words in another spelling: without diacritics, in the other yat reflex, or miscased."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import takewhile

from lexforge.discovery.kinds import Diagnoses, Diagnosis, Kind
from lexforge.discovery.slips import SlipJudge
from lexforge.discovery.vocabulary import Vocabulary
from lexforge.languages import Language
from lexforge.languages.diacritics import Diacritics
from lexforge.languages.yat import other_reflexes

_MOST_SPELLINGS = 512
_SHORT_WORD = 4  # Short words often differ in just one mark: seme, šeme.
# A spelling that only the corpus has must be this many times as frequent as the word.
_CORPUS_ONLY_RATIO = 4
# The share of a word's uses that are respelt, until the corpus shows better.
_USUAL_RATE, _USUAL_RATE_TOKENS, _LEAST_RATE = 0.05, 100, 0.004
_SAMPLE = 5000
_OPENING_SHARE = 0.1  # of a common word's uses
# A respelt name, or last letter, may be this many times as frequent as expected.
_NAME_SLACK, _ENDING_SLACK = 5, 50

Spellings = Callable[[str], Iterable[str]]


class Respellings:
    def __init__(self, vocabulary: Vocabulary, judge: SlipJudge, language: Language) -> None:
        self._vocabulary, self._judge, self._language = vocabulary, judge, language
        self._diacritics = Diacritics(language)

    def missing_diacritics(self, words: Sequence[str]) -> Diagnoses:
        """zasto for zašto. The word is kept if it is the commoner of the two: kosa, koša."""
        spellings = partial(self._diacritics.restorations, limit=_MOST_SPELLINGS, confusions=True)
        pairs = dict(self._commonest(words, spellings, known_ratio=0.5))
        return {
            word: Diagnosis(Kind.DIACRITICS, f"{better} with missing or wrong diacritics", better)
            for word, better in self._slips(pairs, self._stripping_rate).items()
        }

    def other_yat(self, words: Sequence[str]) -> Diagnoses:
        """mleko for mlijeko, and the other way round; also riješenje for rješenje."""
        spellings = partial(other_reflexes, language=self._language)
        pairs = dict(self._commonest(words, spellings, known_ratio=1.5))
        return {
            word: Diagnosis(Kind.YAT, f"{better} with another reflex of yat", better)
            for word, better in self._slips(pairs, _USUAL_RATE).items()
        }

    def wrong_case(self, words: Sequence[str]) -> Diagnoses:
        """zagreb for Zagreb, where the capital is far commoner. slavuj beside Slavuj is a word."""
        pairs = self._vocabulary.with_capitals(words)
        counts = Counter(self._vocabulary.counts_of([*pairs, *pairs.values()], column="form"))
        return {
            word: Diagnosis(Kind.TYPO, f"{better} without its capitals", better)
            for word, better in pairs.items()
            if counts[better] >= max(1, _CORPUS_ONLY_RATIO * counts[word])
        }

    def run_together(self, words: Sequence[str]) -> Diagnoses:
        """komentarjevOpis, where a page's markup was stripped. iPhone and easyJet are names."""
        mixed = (word for word in words if word[0].islower() and not word.islower())
        heads = {word: "".join(takewhile(str.islower, word)) for word in mixed}
        known = self._vocabulary.known_among(x for x in heads.values() if len(x) > _SHORT_WORD)
        return {
            word: Diagnosis(Kind.DEBRIS, f"{head} and the next word, without the space")
            for word, head in heads.items()
            if head in known and word[len(head)].isupper()
        }

    @cached_property
    def _stripping_rate(self) -> float:
        """How often this corpus leaves diacritics out: seldom in novels, often in forums."""
        words = self._vocabulary.words
        common = words["key"].filter(words["known"]).head(_SAMPLE)
        stripped = {key: self._diacritics.strip(key) for key in common}
        known = self._vocabulary.known_among(stripped.values())
        marked = {key: plain for key, plain in stripped.items() if key != plain not in known}
        with_marks = sum(self._vocabulary.counts_of(marked).values())
        without = sum(self._vocabulary.counts_of(marked.values()).values())
        rate = (without + _USUAL_RATE * _USUAL_RATE_TOKENS) / (with_marks + _USUAL_RATE_TOKENS)
        return max(rate, _LEAST_RATE)

    def _commonest(
        self, words: Sequence[str], spellings: Spellings, known_ratio: float
    ) -> Iterator[tuple[str, str]]:
        """Pair words with their commonest other spelling, where that is common enough."""
        vocabulary, lower = self._vocabulary, self._language.spelling.lower
        options = {word: found for word in words if (found := list(spellings(lower(word))))}
        keys = {key for found in options.values() for key in found}
        counts = vocabulary.counts_of(keys.union(map(lower, options)))
        known = vocabulary.known_among(keys)
        names = (key for word, found in options.items() if word[0].isupper() for key in found)
        known_names = vocabulary.known_among(map(str.capitalize, names))
        for word, found in options.items():
            own = counts.get(lower(word), 0)
            scored = []
            for key in found:
                count = counts.get(key, 0)
                if key in known or (word[0].isupper() and key.capitalize() in known_names):
                    if count + 2 >= known_ratio * own * (1 if len(key) > _SHORT_WORD else 3):
                        scored.append((2 * count + 1, key))
                elif key[:-1] == word[:-1] and word[-1] in self._language.vowels:
                    continue  # Only the ending differs: znikoma, znikomą.
                elif count >= _CORPUS_ONLY_RATIO * max(own, 0.25):
                    scored.append((count, key))
            if scored:
                # Of equally common ones, the plainest: marked letters come later in Unicode.
                _, best = min(scored, key=lambda each: (-each[0], each[1]))
                yield word, _in_case_of(word, best)

    def _slips(self, pairs: dict[str, str], rate: float) -> dict[str, str]:
        """The pairs in which the better spelling is common enough to explain the other."""
        counts = Counter(self._vocabulary.counts_of(map(str.lower, pairs.values())))
        written = Counter(self._vocabulary.counts_of([*pairs, *pairs.values()], column="form"))
        expected = {}
        for word, better in pairs.items():
            uses = counts[better.lower()] + 1.0
            if word.istitle():  # Few uses of lađa have a capital, so they hardly explain Lada.
                uses = written[better] + _OPENING_SHARE * uses
                if written[word] > 1 + _NAME_SLACK * rate * uses:
                    continue
            elif word[:-1] == better[:-1] and written[word] > 2 + _ENDING_SLACK * rate * uses:
                continue  # Too common for a slip, it is another inflected form: ciągnąc, ciągnąć.
            expected[word] = rate * uses
        return {word: pairs[word] for word in self._judge.slips_among(expected)}


def _in_case_of(word: str, spelling: str) -> str:
    if word.isupper():
        return spelling.upper()
    return spelling.capitalize() if word[0].isupper() else spelling
