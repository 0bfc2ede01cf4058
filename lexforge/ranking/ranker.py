"""The ranker: words in, candidate lexemes out, with their reasons."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, groupby, islice, repeat
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from lexforge.errors import LexforgeError, did_you_mean
from lexforge.files.typed import is_word
from lexforge.learning.arrays import Ragged, blocks
from lexforge.lexicon.analyser import MAX_WORD_LENGTH
from lexforge.lexicon.templates import shared_prefix
from lexforge.ranking.alternations import Alternations
from lexforge.ranking.contexts import Contexts
from lexforge.ranking.corpus import Corpus
from lexforge.ranking.inventory import Inventory
from lexforge.ranking.kinds import FEATURES
from lexforge.ranking.model import Model, Ranking, rank
from lexforge.ranking.queries import Queries
from lexforge.ranking.records import Candidate, Hints, Prediction
from lexforge.ranking.statistics import Knowledge, Statistics
from lexforge.ranking.words import CASES

NO_HINTS = Hints()
Answer = TypeVar("Answer")
_THREADS, _WORDS_PER_THREAD, _WORDS_PER_ANSWER = 2, 250, 2000
_ATTESTED_SHOWN = 8
_RESEMBLING_SHOWN = 3


@dataclass(frozen=True)
class Stamps:
    """The states of the lexicon and of the corpus counts that a ranker describes."""

    imported: str
    lexicon: str
    counts: str
    # The lexicon's stamp and revision when its lexemes were last counted.
    counted: str
    revision: int

    def describe_the_same(self, other: "Stamps") -> bool:
        return (self.lexicon, self.counts) == (other.lexicon, other.counts)


@dataclass(frozen=True)
class Ranker:
    """Get one from `load_ranker`. It never changes, so threads can share it."""

    stamps: Stamps
    inventory: Inventory
    corpus: Corpus
    contexts: Contexts
    statistics: Statistics
    alternations: Alternations
    model: Model

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge(self.inventory, self.corpus, self.contexts, self.statistics)

    def predict(
        self, words: Iterable[str], top: int = 5, hints: Hints | Iterable[Hints] = NO_HINTS
    ) -> list[Prediction]:
        """The `top` best candidates of each word. Hints are for all the words, or one for each."""
        return list(self.predictions(words, top, hints))

    def predictions(
        self, words: Iterable[str], top: int = 5, hints: Hints | Iterable[Hints] = NO_HINTS
    ) -> Iterator[Prediction]:
        """As `predict`, for any number of words in constant memory."""
        for_all = isinstance(hints, Hints)
        pairs = zip(words, repeat(hints) if isinstance(hints, Hints) else hints, strict=not for_all)
        for shared, alike in groupby(pairs, key=lambda pair: pair[1]):
            self._check(shared)
            while batch := [word for word, _ in islice(alike, _WORDS_PER_ANSWER)]:
                yield from self._answers(self._explain, batch, top, shared)

    def as_abbreviations(self, words: Sequence[str], top: int = 5) -> list[Prediction]:
        """For words that stand before a full stop: abbreviations first, then other candidates."""
        inventory, hints = self.inventory, Hints(features=frozenset({"abbreviation"}))
        abbreviates = inventory.templates.having("abbreviation")
        known = list(compress(inventory.lemmas, abbreviates[inventory.lexeme_templates]))
        # The lemma gets a full stop if most of the lexicon's abbreviations have one.
        stop = "." * (2 * sum(lemma.endswith(".") for lemma in known) > len(known))
        found = self.predictions((word.removesuffix(".") + stop for word in words), 1, hints)
        return [
            _led_by(first.candidates, rest, top)
            for first, rest in zip(found, self.predictions(words, top), strict=True)
        ]

    def likeliest_forms(self, words: Sequence[str]) -> list[list[str]]:
        """The forms of each word's first candidate, if it has one."""
        return self._answers(self._first_forms, words, top=1)

    def _answers(
        self,
        answer: Callable[[Sequence[str], Ranking], Iterable[Answer]],
        words: Sequence[str],
        top: int,
        hints: Hints = NO_HINTS,
    ) -> list[Answer]:
        """Ranking is mostly NumPy's work, so it goes on in threads while Python answers."""
        if len(words) <= _WORDS_PER_THREAD:
            return list(answer(words, self._rank(words, top, hints)))
        parts = [words[block] for block in blocks(len(words), _WORDS_PER_THREAD)]
        with threadpool_limits(1), ThreadPoolExecutor(_THREADS) as threads:
            rankings = threads.map(lambda part: self._rank(part, top, hints), parts)
            return list(chain.from_iterable(map(answer, parts, rankings)))

    def _first_forms(self, words: Sequence[str], ranking: Ranking) -> list[list[str]]:
        inventory = self.inventory
        forms: list[list[str]] = [[] for _ in words]
        for word, root, template in zip(ranking.word, ranking.root, ranking.template, strict=True):
            text = ranking.roots.texts[root]
            forms[word] = inventory.spell_all(template, text)
            if inventory.mutations.paradigms:
                lexeme = inventory.templates.lexeme(template, text)
                forms[word] += inventory.mutations.mutated(lexeme, forms[word])
        return forms

    def _check(self, hints: Hints) -> None:
        if hints.word_class not in (None, *self._word_classes):
            raise LexforgeError(
                f"The lexicon has no word class {hints.word_class!r}."
                f"{did_you_mean(hints.word_class or '', self._word_classes)} "
                f"It has: {', '.join(self._word_classes)}"
            )
        for feature in set(hints.features).difference(FEATURES):
            raise LexforgeError(
                f"{feature!r} is no kind of word.{did_you_mean(feature, FEATURES)} "
                f"Give any of: {', '.join(FEATURES)}"
            )

    def _rank(self, words: Sequence[str], top: int, hints: Hints = NO_HINTS) -> Ranking:
        asked = [word if self._could_be_a_word(word) else "" for word in words]
        queries = Queries.of(self.knowledge, asked)
        return rank(self.knowledge, self.model, queries, top, None if hints == NO_HINTS else hints)

    def _could_be_a_word(self, word: str) -> bool:
        return (
            len(word) <= MAX_WORD_LENGTH
            and is_word(word)
            and " " not in word
            and not self._letters.isdisjoint(word.lower())
        )

    def _explain(self, words: Sequence[str], ranking: Ranking) -> Iterator[Prediction]:
        inventory, attested = self.inventory, self._attested(ranking)
        candidates: list[list[Candidate]] = [[] for _ in words]
        for row, template in enumerate(ranking.template.tolist()):
            spelt_out = inventory.templates.lexeme(template, ranking.roots.texts[ranking.root[row]])
            lexeme = inventory.mutations.restore(spelt_out)
            candidates[ranking.word[row]].append(
                Candidate(
                    lexeme=self.alternations.restore(lexeme),
                    probability=float(ranking.probability[row]),
                    variant=bool(ranking.variant[row]),
                    attested=attested[row],
                    resembles=self._resembling(lexeme.lemma, template),
                    tags_probability=float(ranking.tags_probability[row]),
                )
            )
        return map(Prediction, words, map(tuple, candidates), ranking.no_fit.tolist())

    def _attested(self, ranking: Ranking) -> list[tuple[tuple[str, int], ...]]:
        inventory, roots = self.inventory, ranking.roots
        owners, forms, hashes = inventory.inflect(roots, ranking.root, ranking.template)
        # A common word may open a sentence, but a name in small letters is another word.
        possible = np.array(CASES) >= roots.cases[ranking.root[owners], None]
        counts = (self.corpus.counts[self.corpus.index.find(hashes)] * possible).sum(axis=1)
        rows = np.flatnonzero(counts)
        rows = rows[Ragged.of_rows(owners[rows]).best(np.log(counts[rows]), _ATTESTED_SHOWN)]
        found: list[list[tuple[str, int]]] = [[] for _ in ranking.root]
        shown = owners[rows], inventory.templates.form_affixes[forms[rows]], counts[rows]
        for owner, affix, count in zip(*(each.tolist() for each in shown), strict=True):
            form = inventory.affixes.spell(affix, roots.texts[ranking.root[owner]])
            found[owner].append((form, int(count)))
        return list(map(tuple, found))

    def _resembling(self, lemma: str, template: int) -> tuple[str, ...]:
        """Known lemmas with this table that end most alike: neighbours, when read backwards."""
        templates, backwards = self.inventory.templates, lemma[::-1]
        others = self._lemmas_backwards(int(templates.table_ids[templates.origins[template]]))
        place = bisect_left(others, backwards)
        near = others[max(place - _RESEMBLING_SHOWN, 0) : place + _RESEMBLING_SHOWN + 1]
        near = [each for each in near if each != backwards]
        near.sort(key=lambda each: (-len(shared_prefix([each, backwards])), len(each)))
        return tuple(each[::-1] for each in near[:_RESEMBLING_SHOWN])

    def _lemmas_backwards(self, table: int) -> list[str]:
        if table not in self._sorted_lemmas:
            inventory = self.inventory
            own = inventory.templates.table_ids[inventory.lexeme_templates] == table
            lemmas = {inventory.lemmas[lexeme][::-1] for lexeme in np.flatnonzero(own).tolist()}
            self._sorted_lemmas[table] = sorted(lemmas)
        return self._sorted_lemmas[table]

    @cached_property
    def _sorted_lemmas(self) -> dict[int, list[str]]:
        return {}

    @cached_property
    def _word_classes(self) -> list[str]:
        return sorted(set(self.inventory.classes.word_classes))

    @cached_property
    def _letters(self) -> frozenset[str]:
        endings = (ending for *_, ending in self.inventory.affixes.listed)
        return frozenset(
            filter(str.isalpha, set("".join([*self.inventory.lemmas, *endings]).lower()))
        )


def _led_by(leaders: tuple[Candidate, ...], rest: Prediction, top: int) -> Prediction:
    """Triage's word against the ranker's: each has half of the probability."""
    if not leaders or leaders[0].lexeme in [each.lexeme for each in rest.candidates[:1]]:
        return rest
    others = (each for each in rest.candidates if each.lexeme != leaders[0].lexeme)
    halved = (each._replace(probability=each.probability / 2) for each in others)
    candidates = (leaders[0]._replace(probability=0.5), *halved)[:top]
    return rest._replace(candidates=candidates, no_fit=rest.no_fit / 2)
