"""The lemmas and MSDs that a lexicon gives a word."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from lexforge.lexicon import Lexicon, Row
from lexforge.tagsets import Tagset
from lexforge.tagsets.attributes import CATEGORY, NAME_TYPE, OTHER, apertium_tag
from lexforge.tagsets.tagset import Target

_SUBCLASSES = (NAME_TYPE, "Abbreviation")
_CACHED = 100_000


@dataclass(eq=False, slots=True)
class LexiconTags:
    """An unknown word has no lemmas, but may have another variety's MSDs."""

    lemmas: Mapping[str, frozenset[str]]  # each with its MSDs
    msds: tuple[str, ...]
    classes: tuple[str, ...]  # as the lexicon has them, which may be finer: "noun proper top"


NOT_ASKED = LexiconTags({}, (), ())  # there is no lexicon, so its silence says nothing


@dataclass(eq=False, slots=True)
class _MappedTags:
    msds: dict[Target, frozenset[str]]  # by the way in which their lemma is made
    classes: set[str]


class TagMapper:
    """Ženama and kućama end alike, so the tags of their ending are mapped to MSDs once."""

    def __init__(self, tagset: Tagset) -> None:
        self.tagset = tagset
        self._mapped: dict[object, _MappedTags] = {}

    def tags_of(self, spellings: Iterable[str], lexicon: Lexicon) -> LexiconTags:
        """Those of a word that may have any of these spellings."""
        lemmas: dict[str, frozenset[str]] = {}
        found = []
        # A token such as "B." or "16:12" is not the pieces that the lexicon may see in it.
        for spelling in (each for each in spellings if each.isalpha() or lexicon.lists(each)):
            for stem, endings, lexeme in lexicon.matches(spelling):
                table = partial(lexicon.inflect, lexeme) if lexeme else tuple
                for lemma_ending, tags in _by_lemma_ending(stem.tag, endings):
                    own = stem.lemma + lemma_ending
                    found.append(mapped := self._map(own, tags))
                    for target, msds in mapped.msds.items():
                        lemma = self.tagset.lemma_of(target, own, table)
                        lemmas[lemma] = lemmas[lemma] | msds if lemma in lemmas else msds
        return LexiconTags(lemmas, *_msds_and_classes(*found))

    def _map(self, lemma: str, tags: tuple[str, ...]) -> _MappedTags:
        if (key := (self.tagset.kind_of(lemma), tags)) not in self._mapped:
            msds: dict[Target, frozenset[str]] = defaultdict(frozenset)
            for tag in tags:
                for target in self.tagset.outcome(lemma, tag).targets:
                    msds[Target("", target.lemma)] |= {target.tag}
            self._mapped[key] = _MappedTags(msds, {_class_of(tag, self.tagset) for tag in tags})
        return self._mapped[key]


@lru_cache(_CACHED)
def _by_lemma_ending(stem_tag: str, endings: tuple[Row, ...]) -> list[tuple[str, tuple[str, ...]]]:
    tags: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for row in Row("", "", stem_tag).join(endings):
        tags[row.lemma] += (row.tag,)
    return list(tags.items())


@lru_cache(_CACHED)
def _msds_and_classes(*found: _MappedTags) -> tuple[tuple[str, ...], tuple[str, ...]]:
    msds = {msd for mapped in found for each in mapped.msds.values() for msd in each}
    return tuple(sorted(msds)), tuple(sorted({name for each in found for name in each.classes}))


@cache
def _class_of(tag: str, tagset: Tagset) -> str:
    """Saved taggers have weights for these texts."""
    said = defaultdict(str, tagset.attributes(tag))
    finer = filter(None, [*(apertium_tag(name, said[name]) for name in _SUBCLASSES), said[OTHER]])
    return f"{said[CATEGORY]} {said['Type']} {' '.join(finer)}"
