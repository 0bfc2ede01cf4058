"""Paradigms with their tags mapped, once for all the stems that use them."""

import string
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple

from lexforge.formats.standard import post_generated_stems, standard_rows
from lexforge.languages import Language
from lexforge.lexicon import Lexicon, Row
from lexforge.tagsets import Tagset
from lexforge.tagsets.attributes import EMPTY
from lexforge.tagsets.tagset import APERTIUM, Target

_PUNCTUATION = string.punctuation + "«»„“”‘’–—…"


class _Run(NamedTuple):
    """Mapped endings that share a lemma: a stretch of `Endings.forms` and `.tags`."""

    start: int
    end: int
    target: Target  # any of them: all derive their lemma alike
    cited_ending: str | None  # of the form that serves as the lemma, where a rule says so


class _Mapped(NamedTuple):
    runs: list[_Run]
    skipped: Counter[str]  # rows, by reason
    lost: Counter[str]  # rows, by feature


class Endings:
    """Paradigms with their tags mapped, laid end to end."""

    def __init__(
        self, lexicon: Lexicon, tagset: Tagset, language: Language, analysis_only: bool
    ) -> None:
        self.forms: list[str] = []
        self.tags: list[str] = []
        self._lexicon, self._tagset, self._analysis_only = lexicon, tagset, analysis_only
        self._language, self._is_dix = language, tagset.source == APERTIUM
        self._post_generated = set() if analysis_only else post_generated_stems(stems_of(lexicon))
        self._tables: dict[Hashable, dict[str, list[Row]]] = {}
        self._mapped: dict[Hashable, _Mapped] = {}
        self._uses: Counter[Hashable] = Counter()

    def runs(self, stem: Row, paradigm: str) -> Iterator[tuple[str, _Run]]:
        """The lemmas that a stem gives, each with its endings."""
        table_key = paradigm, stem.tag, stem.analysable, stem.generable
        if (table := self._tables.get(table_key)) is None:
            table = self._tables[table_key] = defaultdict(list)
            bare = stem._replace(form="", lemma="")
            for row in bare.join(self._lexicon.paradigm(paradigm).endings):
                table[row.lemma].append(row)
        keeps_all = self._analysis_only or (stem, paradigm) in self._post_generated
        for lemma_ending, rows in table.items():
            lemma = stem.lemma + lemma_ending
            key = table_key, lemma_ending, self._tagset.kind_of(lemma), keeps_all
            if key not in self._mapped:
                self._mapped[key] = self._map(lemma, rows, keeps_all)
            self._uses[key] += 1
            for run in self._mapped[key].runs:
                if run.cited_ending is None:
                    yield self._tagset.lemma_of(run.target, lemma, partial(self._rows, lemma)), run
                else:
                    yield stem.form + run.cited_ending, run

    def _rows(self, lemma: str) -> list[Row]:
        """Where else the form that serves as a lemma may be: an edit can give it its own entry."""
        split = (each for each in self._lexicon.lookup(lemma) if each.entries[1:])
        return [row for each in split for row in self._lexicon.inflect(each)]

    def total(self, counts: Callable[[_Mapped], Counter[str]]) -> Counter[str]:
        """Counts of endings, summed over all stems."""
        total: Counter[str] = Counter()
        for key, uses in self._uses.items():
            total.update({name: n * uses for name, n in counts(self._mapped[key]).items()})
        return total

    def _map(self, lemma: str, rows: list[Row], keeps_all: bool) -> _Mapped:
        by_lemma_rule: dict[str, dict[tuple[str, str], Target]] = defaultdict(dict)
        skipped: Counter[str] = Counter()
        lost: Counter[str] = Counter()
        wanted = {*rows} if keeps_all else standard_rows(rows, self._language, is_dix=self._is_dix)
        for row in rows:
            targets, reason, features = self._tagset.outcome(lemma, row.tag)
            if row not in wanted:
                skipped["analysis-only forms (--analysis-only keeps them)"] += 1
            elif not targets:
                skipped[reason] += 1
            else:
                lost.update(features())
                for target in targets:
                    by_lemma_rule[target.lemma][row.form, target.tag] = target
        runs = []
        for cells in by_lemma_rule.values():
            target, start = next(iter(cells.values())), len(self.forms)
            self.forms += (form for form, _ in cells)
            self.tags += (tag or EMPTY for _, tag in cells)
            cited = target.cited_cell and self._tagset.form_of(target.cited_cell, lemma, rows)
            runs.append(_Run(start, len(self.forms), target, cited))
        return _Mapped(runs, skipped, lost)


def stems_of(lexicon: Lexicon) -> Iterator[tuple[Row, str]]:
    """Each stem with its paradigm. Of the open sets of words, only punctuation can be listed."""
    for stem in lexicon.stems():
        yield stem.row, stem.paradigm
    patterns = Lexicon([], {}, lexicon.patterns)
    for mark in _PUNCTUATION:
        for analysis in patterns.analyze(mark):
            yield Row(analysis.form, analysis.lemma, analysis.tag), ""
