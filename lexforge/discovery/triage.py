"""Triage: the tests that say why a word is unknown, in the order in which they are trusted."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from lexforge.discovery import abbreviations, capitals, gaps
from lexforge.discovery.debris import debris, repetitions_in
from lexforge.discovery.families import Families
from lexforge.discovery.foreign import ForeignWords
from lexforge.discovery.inflections import Inflections
from lexforge.discovery.kinds import NOISE, Diagnoses, Diagnosis, Kind
from lexforge.discovery.missing_forms import MissingForms
from lexforge.discovery.respellings import Respellings
from lexforge.discovery.slips import SlipJudge
from lexforge.discovery.typos import typos
from lexforge.discovery.vocabulary import Vocabulary
from lexforge.languages import Language
from lexforge.languages.inference import with_inferred_letters
from lexforge.lexicon import Lexicon

Test = Callable[[Sequence[str]], Diagnoses]

_SAMPLED_FORMS, _SAMPLED_LEMMAS = 40_000, 20_000


class Usage(NamedTuple):
    """How the corpus uses a word."""

    count: int = 0  # type: ignore[assignment]
    spread: int | None = None
    dotted: int = 0


class Triage:
    def __init__(self, vocabulary: Vocabulary, left_out: Lexicon, language: Language) -> None:
        ours = _known_sample(vocabulary)
        self._vocabulary = vocabulary
        self._left_out = left_out
        self._language = with_inferred_letters(language, ours)
        self._repetitions = repetitions_in(ours)
        self.inflections = inflections = Inflections(vocabulary.lexicon)
        self.families = Families(vocabulary, inflections.common_endings)
        self._slips = SlipJudge(vocabulary)
        self._respellings = Respellings(vocabulary, self._slips, self._language)
        self._foreign = ForeignWords(vocabulary, self.families, self._language, ours)
        self._broken = gaps.BrokenEntries(vocabulary.lexicon, language.yat)
        self.missing_forms = MissingForms(vocabulary, inflections, self.families)

    def diagnoses(self, words: Mapping[str, Usage]) -> dict[str, tuple[str, Diagnosis]]:
        """For each of these unknown words, its spelling in a dictionary, and its diagnosis."""
        lower = self._language.spelling.lower
        small = capitals.capitalised_by_chance(words, self._vocabulary, self.families)
        spellings = {word: lower(word) if word in small else word for word in words}
        usages = {spellings[word]: usage for word, usage in words.items()}
        found = self._judge(usages)
        # A slip must not take a name that is spelt like it into the noise.
        noise = (word for word, diagnosis in found.items() if diagnosis.kind in NOISE)
        names = capitals.names_among(noise, self._vocabulary)
        found |= self._judge({name: usages[word] for word, name in names.items()})
        names = {word: name for word, name in names.items() if found[name].kind not in NOISE}
        spellings = {word: names.get(spelling, spelling) for word, spelling in spellings.items()}
        return {word: (spelling, found[spelling]) for word, spelling in spellings.items()}

    def _judge(self, words: Mapping[str, Usage]) -> Diagnoses:
        vocabulary, language = self._vocabulary, self._language

        def no_word(word: str) -> Diagnosis | None:
            if word in language.alphabet and words[word].count > self._foreign.everyday_count:
                return None
            return debris(word, language, self._repetitions)

        def abbreviation(word: str) -> Diagnosis | None:
            return abbreviations.abbreviation(word, words[word].count, words[word].dotted, language)

        tests: list[Test] = [
            _each(no_word),
            self._broken.diagnoses,
            self._foreign.listed,
            lambda rest: gaps.excluded(rest, self._left_out),
            _each(lambda word: abbreviations.acronym(word, abbreviations.SHORT_ACRONYM)),
            _each(abbreviation),
            self._respellings.missing_diacritics,
            self._respellings.other_yat,
            _each(abbreviations.acronym),
            self._respellings.wrong_case,
            self._respellings.run_together,
            lambda rest: typos(rest, vocabulary, self.families, self._slips, language),
            self.missing_forms.diagnoses,
            self._foreign.strangely_spelt,
            _each(_name_or_new),
        ]
        found: Diagnoses = {}
        for test in tests:
            if rest := [word for word in words if word not in found]:
                found |= test(rest)
        return found


def _known_sample(vocabulary: Vocabulary) -> list[str]:
    """The commonest known forms and some of the lemmas. Names keep their capitals."""
    words, lemmas = vocabulary.words, vocabulary.some_lemmas(_SAMPLED_LEMMAS)
    return words["form"].filter(words["known"]).head(_SAMPLED_FORMS).to_list() + lemmas


def _each(judge: Callable[[str], Diagnosis | None]) -> Test:
    return lambda words: {word: diagnosis for word in words if (diagnosis := judge(word))}


def _name_or_new(word: str) -> Diagnosis:
    if word == word.lower():
        return Diagnosis(Kind.NEW, "no entry gives it, and it is no known word misspelt")
    return Diagnosis(Kind.NAME, "has a capital, and is seldom or never seen without one")
