"""Saying of any word whether it is known and, if not, why."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import polars as pl

from lexforge.counting import word_counts
from lexforge.discovery.kinds import Diagnosis, Kind
from lexforge.discovery.triage import Triage, Usage
from lexforge.discovery.unknown import (
    UnknownWord,
    as_compound,
    diagnosed,
    in_any_case,
    triage_of,
    usages_in,
)
from lexforge.discovery.vocabulary import Vocabulary, merge_cases
from lexforge.files.batches import growing_batches
from lexforge.lexicon import Lexicon
from lexforge.lexicon.pieces import Piece
from lexforge.project import Project

_UNCOUNTED = "", Usage()


def explain(project: Project, words: Iterable[str]) -> list[UnknownWord]:
    """Say of each word whether it is known and, if not, why. It need not be in the corpus."""
    return list(explanations(project, words))


def explanations(project: Project, words: Iterable[str]) -> Iterator[UnknownWord]:
    """`explain`, in batches that grow, so that the first of a long list come soon."""
    explainer = _Explainer(project)
    for batch in growing_batches(words):
        yield from explainer.explain(batch)


class _Explainer:
    def __init__(self, project: Project) -> None:
        self._project, self._lexicon = project, project.lexicon()
        self._lower = self._lexicon.spelling.lower
        self._counts = word_counts(project)

    def explain(self, words: Sequence[str]) -> Iterator[UnknownWord]:
        cut = [self._lexicon.pieces(word.encode(errors="replace").decode()) for word in words]
        chosen = list(map(_telling_piece, words, cut))
        known = self._counted(self._counts, [text for text, is_known in chosen if is_known])
        unknown = self._judged([text for text, is_known in chosen if not is_known])
        for word, pieces, (text, is_known) in zip(words, cut, chosen, strict=True):
            if is_known:
                usage = Usage() if pieces[1:] else known.get(self._lower(text), _UNCOUNTED)[1]
                diagnosis = _known(word, pieces, self._lexicon)
            else:
                usage, diagnosis = unknown[text]
                if pieces[1:]:
                    diagnosis = diagnosis._replace(
                        reason=f"of its pieces, {text}: {diagnosis.reason}"
                    )
            yield diagnosed(word, usage, diagnosis)

    def _judged(self, forms: Sequence[str]) -> dict[str, tuple[Usage, Diagnosis]]:
        if not forms:
            return {}
        counted = self._counted(self._vocabulary.all_unknown(), forms)
        judged_as, usages = {}, {}
        for form in forms:
            usual, usage = counted.get(self._lower(form), _UNCOUNTED)
            # Capitals may come from a sentence or a headline.
            judged_as[form] = form if form.islower() else usual or form
            usages[judged_as[form]] = usage
        diagnoses = self._triage.diagnoses(usages)
        return {form: (usages[each], diagnoses[each][1]) for form, each in judged_as.items()}

    def _counted(self, counts: pl.DataFrame, forms: Sequence[str]) -> dict[str, tuple[str, Usage]]:
        """By lower case, the usual spelling of these words and their use in any case."""
        usages = usages_in(merge_cases(in_any_case(counts, forms, self._lexicon)))
        return {self._lower(form): (form, usage) for form, usage in usages.items()}

    # Only unknown words need these, which read the whole lexicon.
    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._counts, self._lexicon)

    @cached_property
    def _triage(self) -> Triage:
        return triage_of(self._project, self._vocabulary)


def _telling_piece(word: str, pieces: Sequence[Piece]) -> Piece:
    """The first that is unknown, with its full stop if it has one: that tells an abbreviation."""
    text, is_known = min(pieces, key=lambda piece: piece.is_known)
    return Piece(text + "." * (not is_known and f"{text}." in word), is_known)


def _known(word: str, pieces: Sequence[Piece], lexicon: Lexicon) -> Diagnosis:
    if pieces[1:]:
        return Diagnosis(Kind.KNOWN, f"known words: {' + '.join(text for text, _ in pieces)}")
    if diagnosis := as_compound(pieces[0].text, lexicon):
        return diagnosis
    lemmas = ", ".join(dict.fromkeys(analysis.lemma for analysis in lexicon.analyze(word)))
    return Diagnosis(Kind.KNOWN, f"a form of {lemmas}")
