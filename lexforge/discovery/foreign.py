"""Words of other languages. One that takes our endings is a loanword, and is left alone."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from statistics import median

from lexforge.discovery.families import Families
from lexforge.discovery.kinds import Diagnoses, Diagnosis, Kind
from lexforge.discovery.letters import LetterModel
from lexforge.discovery.vocabulary import Vocabulary
from lexforge.languages import Language
from lexforge.languages.inference import ENOUGH_WORDS
from lexforge.languages.lookalikes import script_of
from lexforge.languages.quoted import WordList, word_lists

# A word is foreign if the listed words explain its letters this much better, as a natural log.
_FOREIGN_ODDS = 5.0
_ORDER = 4
_END = 2
_RELATIVES_OF_A_LOANWORD = 2
_SHORT_WORD = 3
_EVERYDAY_SHARE, _EVERYDAY_COUNT = 1 / 2000, 20
# A list is of the corpus's own language if half its words each have this share of the tokens.
_OWN_SHARE = 1 / 20_000


class ForeignWords:
    """`ours` is a sample of known words. A language with no alphabet has no foreign words."""

    def __init__(
        self, vocabulary: Vocabulary, families: Families, language: Language, ours: Sequence[str]
    ) -> None:
        self._vocabulary, self._families, self._language = vocabulary, families, language
        self._lower = language.spelling.lower
        self._ours = [self._lower(word) for word in ours]
        self._lists = [
            each for each in word_lists() if language.alphabet and not self._is_own(each)
        ]
        self._commonest = {word for each in self._lists for word in each.commonest}
        self._sources = {form: each.name for each in self._lists[::-1] for form in each.forms()}

    @cached_property
    def everyday_count(self) -> float:
        """A word that is commoner is the language's own: Slovene `in`, `so` and `v`.

        No foreign word occurs more often than `the`.
        """
        commonest = self._vocabulary.counts_of(self._commonest)
        share = self._vocabulary.coverage.tokens * _EVERYDAY_SHARE
        return max(_EVERYDAY_COUNT, share, *commonest.values())

    def listed(self, words: Sequence[str]) -> Diagnoses:
        """Common words of other languages. With a capital they are names: White, New York, IT."""
        sources = {word: self._sources.get(word.lower()) for word in words}
        capitalised = (x for x in words if x.istitle() and x.lower() not in self._commonest)
        names = self._vocabulary.counts_of(filter(sources.get, capitalised), "form")
        return self._unless_ours(
            {
                word: f"a common {source} word"
                for word, source in sources.items()
                if source and word not in names and (len(word) > _SHORT_WORD or not word.isupper())
            }
        )

    def strangely_spelt(self, words: Sequence[str]) -> Diagnoses:
        """Words with letters, or runs of letters, that the language does not use."""
        if not (alphabet := self._language.alphabet):
            return {}
        keys = list(map(self._lower, words))
        as_ours, as_foreign = (each.log_probabilities(keys).tolist() for each in self._models)
        scripts = set(map(script_of, alphabet))
        diagnoses, reasons = {}, {}
        for word, key, ours, foreign in zip(words, keys, as_ours, as_foreign, strict=True):
            if (script := script_of(next(filter(str.isalpha, key)))) not in scripts:
                diagnoses[word] = Diagnosis(Kind.FOREIGN, f"written in the {script.title()} script")
            elif word != key:
                continue  # Jessica is a name.
            elif key[-_END:] in self._our_ends:
                continue  # sprayami is a loanword.
            elif strange := sorted(filter(str.islower, set(key).difference(alphabet))):
                reasons[word] = f"has letters that are not in the alphabet: {' '.join(strange)}"
            elif (
                len(self._ours) >= ENOUGH_WORDS  # To a smaller lexicon, most words look strange.
                and len(key) > _SHORT_WORD
                and self._language.diacritics.keys().isdisjoint(key)
                and foreign - ours > _FOREIGN_ODDS
            ):
                reasons[word] = "its letters follow each other unlike those of known words"
        return diagnoses | self._unless_ours(reasons)

    @cached_property
    def _models(self) -> tuple[LetterModel, LetterModel]:
        foreign = [word for each in self._lists for word in each.words]
        return LetterModel(self._ours, _ORDER), LetterModel(foreign, _ORDER)

    @cached_property
    def _our_ends(self) -> set[str]:
        """The last letters that are commoner in our words than in the listed ones."""
        ours = Counter(word[-_END:] for word in self._ours)
        theirs = Counter(form[-_END:] for form in self._sources)
        scale = ours.total() / max(theirs.total(), 1)
        return {end for end, count in ours.items() if count > scale * (theirs[end] + 0.5)}

    def _is_own(self, listed: WordList) -> bool:
        counts = self._vocabulary.counts_of(listed.words)
        usual = median(counts.get(word, 0) for word in listed.words)
        return (
            self._language.code in listed.codes
            or usual > self._vocabulary.coverage.tokens * _OWN_SHARE
            or len(self._vocabulary.known_among(listed.words)) > len(listed.words) / 2
        )

    def _unless_ours(self, reasons: Mapping[str, str]) -> Diagnoses:
        keys = [word.lower() for word in reasons]
        counts = self._vocabulary.counts_of(keys)
        ours = {key for key, count in counts.items() if count > self.everyday_count}
        ours |= {
            key
            for key, family in self._families.relatives(keys).items()
            # Short words find relatives by chance: the, thea, theo.
            if (len(key) > _SHORT_WORD or key not in self._sources)
            and sum(each not in self._sources for each in family) >= _RELATIVES_OF_A_LOANWORD
        }
        return {
            word: Diagnosis(Kind.FOREIGN, reason)
            for word, reason in reasons.items()
            if word.lower() not in ours
        }
