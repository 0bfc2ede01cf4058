"""What one lexicon says about a word. Words with the same endings share most of the work."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from lexforge.lexicon import Lexicon, Row
from lexforge.tagsets import Tagset
from lexforge.tagsets.attributes import CATEGORY, NAME_TYPE, OTHER, apertium_tag
from lexforge.tagsets.tagset import Target

_SUBCLASSES = (NAME_TYPE, "Abbreviation")


@dataclass(eq=False, slots=True)
class Listing:
    """A word's entry. An unknown word has no lemmas, but may have another variety's MSDs."""

    lemmas: Mapping[str, frozenset[str]]  # each with its MSDs
    msds: tuple[str, ...]
    classes: tuple[str, ...]  # as the lexicon has them, which may be finer: "noun toponym"


UNLISTED = Listing({}, (), ())


class _Meaning(NamedTuple):
    """What some tags of the lexicon become, for one kind of lemma."""

    msds: tuple[tuple[Target, frozenset[str]], ...]  # by the way in which their lemma is made
    classes: frozenset[str]


class Lister:
    """Ženama and kućama end alike, so their tags are mapped to MSDs once."""

    def __init__(self, tagset: Tagset) -> None:
        self.tagset = tagset
        self._tags: dict[object, list[tuple[str, tuple[str, ...]]]] = {}
        self._meanings: dict[object, _Meaning] = {}
        self._unions: dict[object, tuple[tuple[str, ...], tuple[str, ...]]] = {}

    def listing(self, spellings: Iterable[str], lexicon: Lexicon) -> Listing:
        """The entry of a word that may have any of these spellings."""
        lemmas: dict[str, frozenset[str]] = {}
        meanings = []
        for spelling in spellings:
            for stem, endings, lexeme in lexicon.matches(spelling):
                table = partial(lexicon.inflect, lexeme) if lexeme else tuple
                for lemma_ending, tags in self._tags_by_lemma_ending(stem.tag, endings):
                    own = stem.lemma + lemma_ending
                    meanings.append(meaning := self._meaning(own, tags))
                    for target, msds in meaning.msds:
                        lemma = self.tagset.lemma_of(target, own, table)
                        lemmas[lemma] = lemmas[lemma] | msds if lemma in lemmas else msds
        return Listing(lemmas, *self._union(tuple(meanings))) if meanings else UNLISTED

    def _tags_by_lemma_ending(
        self, stem_tag: str, endings: tuple[Row, ...]
    ) -> list[tuple[str, tuple[str, ...]]]:
        if (found := self._tags.get(key := (stem_tag, endings))) is None:
            tags = defaultdict(list)
            for row in Row("", "", stem_tag).join(endings):
                tags[row.lemma].append(row.tag)
            found = self._tags[key] = [(ending, tuple(each)) for ending, each in tags.items()]
        return found

    def _meaning(self, lemma: str, tags: tuple[str, ...]) -> _Meaning:
        if (found := self._meanings.get(key := (self.tagset.kind_of(lemma), tags))) is None:
            msds = defaultdict(set)
            for tag in tags:
                for target in self.tagset.outcome(lemma, tag).targets:
                    msds[Target("", target.lemma)].add(target.tag)
            found = self._meanings[key] = _Meaning(
                tuple((target, frozenset(each)) for target, each in msds.items()),
                frozenset(_class_of(tag, self.tagset) for tag in tags),
            )
        return found

    def _union(self, meanings: tuple[_Meaning, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        if (found := self._unions.get(meanings)) is None:
            msds = {msd for meaning in meanings for _, each in meaning.msds for msd in each}
            classes = {name for meaning in meanings for name in meaning.classes}
            found = self._unions[meanings] = tuple(sorted(msds)), tuple(sorted(classes))
        return found


@cache
def _class_of(tag: str, tagset: Tagset) -> str:
    """Saved taggers have weights for these texts, such as "noun proper top"."""
    said = defaultdict(str, tagset.attributes(tag))
    finer = filter(None, [*(apertium_tag(name, said[name]) for name in _SUBCLASSES), said[OTHER]])
    return f"{said[CATEGORY]} {said['Type']} {' '.join(finer)}"
