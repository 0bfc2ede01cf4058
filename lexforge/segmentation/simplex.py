"""Finding the simplex, the underived word that a word is built on: "pisati" for "pisatelj"."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from lexforge.lexicon.templates import shared_prefix
from lexforge.segmentation.model import MIN_ROOT_LETTERS, Segmentation, lower_case

MAX_CHANGED_LETTERS = 2


class SimplexRules(NamedTuple):
    """A known root keeps its simplex. A new one is rewritten as roots in like company were."""

    known: dict[str, str]  # root -> simplex
    affixes: list[str]
    rewrites: dict[str, dict[str, int]]  # the morph after the root -> "dropped>added" -> count

    @classmethod
    def learn(cls, examples: Sequence[Segmentation]) -> "SimplexRules | None":
        simplexes = defaultdict[str, Counter[str]](Counter)
        rewrites = defaultdict[str, Counter[str]](Counter)
        morph_counts = Counter[str]()
        for example in examples:
            if not example.simplexes:
                continue
            morphs = _texts(example)
            morph_counts.update(morphs)
            for simplex in example.simplexes:
                lower = lower_case(simplex)
                place = max(range(len(morphs)), key=lambda n: _likeness(morphs[n], lower))
                root, shared = morphs[place], len(shared_prefix([morphs[place], lower]))
                simplexes[root][simplex] += 1
                if shared and len(root) - shared <= MAX_CHANGED_LETTERS:
                    for context in _contexts(morphs, place):
                        rewrites[context][f"{root[shared:]}>{lower[shared:]}"] += 1
        if not simplexes:
            return None
        known = {
            root: votes.most_common(1)[0][0]
            for root, votes in simplexes.items()
            if votes.total() * 2 >= morph_counts[root]
        }
        return cls(known, sorted(morph_counts.keys() - known.keys()), dict(rewrites))

    def predict(self, segmentation: Segmentation, lemmas: Container[str]) -> tuple[str, ...]:
        """One simplex for each root. Of a new root's rewrites, a lemma of the lexicon wins."""
        morphs = _texts(segmentation)
        roots = [
            place
            for place, morph in enumerate(morphs)
            if morph in self.known or (len(morph) >= MIN_ROOT_LETTERS and morph not in self.affixes)
        ]
        found = []
        for place in roots or [morphs.index(max(morphs, key=len))]:
            guesses = [*self._guesses(morphs, place), morphs[place]]
            best = next((guess for guess in guesses if guess in lemmas), guesses[0])
            found.append(self.known.get(morphs[place], best))
        return tuple(dict.fromkeys(found))

    def _guesses(self, morphs: list[str], place: int) -> Iterator[str]:
        for context in _contexts(morphs, place):
            for rewrite, _ in Counter(self.rewrites.get(context)).most_common():
                dropped, _, added = rewrite.partition(">")
                if morphs[place].endswith(dropped):
                    yield morphs[place].removesuffix(dropped) + added


def _texts(segmentation: Segmentation) -> list[str]:
    return [lower_case(morph.text) for morph in segmentation.morphs if morph.text]


def _contexts(morphs: list[str], place: int) -> list[str]:
    """All that follows the root, its next morph, and nothing: the most telling first."""
    following = morphs[place + 1 :]
    return ["-".join([*following, "$"]), "".join(following[:1]) + "-", ""]


def _likeness(morph: str, simplex: str) -> tuple[int, int]:
    return len(shared_prefix([morph, simplex])), len(morph)
