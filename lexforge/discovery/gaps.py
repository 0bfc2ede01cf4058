"""Unknown words whose lexeme the source already has: but excluded or broken."""

from collections.abc import Iterator, Sequence

from lexforge.discovery.kinds import Diagnoses, Diagnosis, Kind
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.faults import find_broken, repaired


def excluded(words: Sequence[str], left_out: Lexicon) -> Diagnoses:
    return {
        word: Diagnosis(
            Kind.EXCLUDED,
            f"the source has {lexeme.lemma}, but this variety leaves it out: {lexeme.exclusion}",
            lexeme.lemma,
        )
        for word, lexeme in _owners(words, left_out)
    }


class BrokenEntries:
    """The lexemes that miss their own lemma, as they would be with the right stem."""

    def __init__(self, lexicon: Lexicon, yat: Sequence[Sequence[str]]) -> None:
        faults = list(find_broken(lexicon, yat))
        self._details = {fault.lexeme.lemma: fault.detail for fault in faults}
        mended = (repaired(fault.lexeme, lexicon) for fault in faults)
        self._mended = Lexicon(filter(None, mended), lexicon.paradigms)

    def diagnoses(self, words: Sequence[str]) -> Diagnoses:
        lemmas = {word: lexeme.lemma for word, lexeme in _owners(words, self._mended)}
        lemmas |= {word: word for word in words if word in self._details}
        return {
            word: Diagnosis(
                Kind.BROKEN_ENTRY, f"the entry for {lemma} {self._details[lemma]}", lemma
            )
            for word, lemma in lemmas.items()
        }


def _owners(words: Sequence[str], lexicon: Lexicon) -> Iterator[tuple[str, Lexeme]]:
    for word in words if lexicon.lexemes else ():
        analysis = next(iter(lexicon.analyze(word)), None)
        if analysis and analysis.lexeme:
            yield word, analysis.lexeme
