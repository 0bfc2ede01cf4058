"""The ranker: words in, candidate lexemes out, with their reasons."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from lexforge.errors import LexforgeError, did_you_mean
from lexforge.files.typed import is_word
from lexforge.lexicon.analyser import MAX_WORD_LENGTH
from lexforge.lexicon.templates import Root, shared_prefix
from lexforge.ranking.alternations import Alternations
from lexforge.ranking.arrays import Array, Runs
from lexforge.ranking.candidates import Knowledge
from lexforge.ranking.evidence import Evidence, Roots
from lexforge.ranking.inventory import Inventory
from lexforge.ranking.model import Model, Ranking, rank
from lexforge.ranking.queries import WORDS_AT_A_TIME, Queries
from lexforge.ranking.records import Candidate, Hints, Prediction
from lexforge.ranking.statistics import Statistics

NO_HINTS = Hints()
_ATTESTED_SHOWN = 8
_RESEMBLING_SHOWN = 3
# The zero-width non-joiner and joiner print nothing, but Persian and Hindi spell with them.


@dataclass(frozen=True)
class Stamps:
    """The states of the lexicon and of the corpus counts that a ranker describes."""

    imported: str
    lexicon: str
    counts: str


@dataclass(frozen=True)
class Ranker:
    """Get one from `load_ranker`. It never changes, so threads can share it."""

    stamps: Stamps
    inventory: Inventory
    alternations: Alternations
    evidence: Evidence
    statistics: Statistics
    model: Model

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge(self.inventory, self.evidence, self.statistics)

    def predict(
        self, words: Iterable[str], top: int = 5, hints: Hints = NO_HINTS
    ) -> list[Prediction]:
        """The `top` best candidates of each word. The hints hold for all the words."""
        return list(self.predictions(words, top, hints))

    def predictions(
        self, words: Iterable[str], top: int = 5, hints: Hints = NO_HINTS
    ) -> Iterator[Prediction]:
        """As `predict`, for any number of words in constant memory."""
        classes = sorted(set(self.inventory.shapes.word_classes))
        if hints.word_class is not None and hints.word_class not in classes:
            raise LexforgeError(
                f"The lexicon has no word class {hints.word_class!r}."
                f"{did_you_mean(hints.word_class, classes)} It has: {', '.join(classes)}"
            )
        remaining = iter(words)
        while batch := list(islice(remaining, WORDS_AT_A_TIME)):
            yield from self._explain(batch, self._rank(batch, top, hints))

    def likeliest_forms(self, words: Sequence[str]) -> list[list[str]]:
        """The forms of each word's first candidate, if it has one."""
        ranking = self._rank(words, top=1)
        forms: list[list[str]] = [[] for _ in words]
        for word, root, template in zip(ranking.word, ranking.root, ranking.template, strict=True):
            forms[word] = self.inventory.spell_all(template, ranking.roots.texts[root])
        return forms

    def is_unknown(self, words: list[str]) -> Array:
        """Whether no known lexeme accounts for each word's occurrences in the corpus."""
        spelt = Roots(words)
        rows = self.evidence.index.find(spelt.small.hashes)
        unknown: Array = self.statistics.expected[rows, spelt.capital] == 0
        return unknown

    def _rank(self, words: Sequence[str], top: int, hints: Hints = NO_HINTS) -> Ranking:
        asked = [word if self._could_be_a_word(word) else "" for word in words]
        queries = Queries.of(asked, np.ones(len(asked), np.float32), self.is_unknown(asked))
        return rank(self.knowledge, self.model, queries, top, None if hints == NO_HINTS else hints)

    def _could_be_a_word(self, word: str) -> bool:
        return (
            len(word) <= MAX_WORD_LENGTH
            and is_word(word)
            and " " not in word
            and not self._letters.isdisjoint(word.lower())
        )

    def _explain(self, words: Sequence[str], ranking: Ranking) -> Iterator[Prediction]:
        candidates: list[list[Candidate]] = [[] for _ in words]
        holes = self._holes(ranking)
        attested = self._attested(ranking, holes)
        for row, template in enumerate(ranking.template.tolist()):
            spelt_out = self.inventory.templates.decode(template).fill(Root(holes[row]))
            candidates[ranking.word[row]].append(
                Candidate(
                    lexeme=self.alternations.restore(spelt_out),
                    probability=float(ranking.probability[row]),
                    variant=bool(ranking.variant[row]),
                    attested=attested[row],
                    resembles=self._resembling(spelt_out.lemma, template),
                    tags_probability=float(ranking.tags_probability[row]),
                )
            )
        return map(Prediction, words, map(tuple, candidates), ranking.no_fit.tolist())

    def _holes(self, ranking: Ranking) -> list[str]:
        roots, templates = ranking.roots.texts, self.inventory.templates
        pairs = zip(ranking.root.tolist(), ranking.template.tolist(), strict=True)
        return [templates.hole(template, roots[root]) for root, template in pairs]

    def _attested(self, ranking: Ranking, holes: list[str]) -> list[tuple[tuple[str, int], ...]]:
        inventory, roots = self.inventory, ranking.roots
        at, forms, hashes = roots.inflect(inventory, ranking.root, ranking.template)
        affixes = inventory.templates.form_affixes[forms]
        # A common word may begin a sentence, but a name in small letters is another word.
        small, capital = self.evidence.counts_of(hashes).T
        counts = (capital + small * (1 - roots.capital[ranking.root[at]])).astype(np.int64)
        rows = np.flatnonzero(counts)
        rows = rows[Runs(at[rows]).best(np.log(counts[rows]), _ATTESTED_SHOWN)]
        found: list[list[tuple[str, int]]] = [[] for _ in holes]
        shown = zip(at[rows].tolist(), affixes[rows].tolist(), counts[rows].tolist(), strict=True)
        for row, affix, count in shown:
            found[row].append((inventory.spell(affix, holes[row]), count))
        return list(map(tuple, found))

    def _resembling(self, lemma: str, template: int) -> tuple[str, ...]:
        """Known lemmas with this table that end most alike: neighbours, when read backwards."""
        backwards = lemma[::-1]
        others = self._lemmas_backwards(int(self.inventory.templates.tables[template]))
        place = bisect_left(others, backwards)
        near = others[max(place - _RESEMBLING_SHOWN, 0) : place + _RESEMBLING_SHOWN + 1]
        near = [each for each in near if each != backwards]
        near.sort(key=lambda each: (-len(shared_prefix([each, backwards])), len(each)))
        return tuple(each[::-1] for each in near[:_RESEMBLING_SHOWN])

    def _lemmas_backwards(self, table: int) -> list[str]:
        if table not in self._sorted_lemmas:
            inventory = self.inventory
            own = inventory.templates.tables[inventory.lexeme_templates] == table
            lemmas = {inventory.lemmas[lexeme][::-1] for lexeme in np.flatnonzero(own).tolist()}
            self._sorted_lemmas[table] = sorted(lemmas)
        return self._sorted_lemmas[table]

    @cached_property
    def _sorted_lemmas(self) -> dict[int, list[str]]:
        return {}

    @cached_property
    def _letters(self) -> frozenset[str]:
        text = "".join([*self.inventory.lemmas, *self.inventory.endings]).lower()
        return frozenset(filter(str.isalpha, set(text)))
