"""A lexicon: it inflects lexemes and analyses words, from stems and endings."""

import math
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from corpora.spelling import Spelling, has_capitals_of
from lexforge.lexicon.compounds import split_compound
from lexforge.lexicon.index import MAY_BE_LAST, ONLY_FIRST, Index, Match
from lexforge.lexicon.layers import LexemeLayer, stacked
from lexforge.lexicon.model import (
    Analysis,
    Entry,
    Lexeme,
    Paradigm,
    Pattern,
    Row,
    entry_stems,
)
from lexforge.lexicon.patterns import PatternMatcher
from lexforge.lexicon.pieces import Piece, Splitter
from lexforge.lexicon.retagging import paradigm_named

MAX_WORD_LENGTH = 200
_REMEMBERED = 100_000
_PLAIN = Spelling()


class Stem(NamedTuple):
    """All of an entry that stands before its last paradigm."""

    row: Row
    paradigm: str
    lexeme: Lexeme


class Lexicon:
    """Lexemes with their paradigms. It never changes, so threads can share it."""

    def __init__(
        self,
        lexemes: Iterable[Lexeme],
        paradigms: Mapping[str, Paradigm],
        patterns: Sequence[Pattern] = (),
        spelling: Spelling = _PLAIN,
    ) -> None:
        self.paradigms, self.patterns, self.spelling = paradigms, patterns, spelling
        self.layers = [LexemeLayer(list(lexemes), paradigms, spelling)]
        self.retired: dict[int, Lexeme] = {}  # by id; the first layer still holds them

    @classmethod
    def of_layers(
        cls,
        layers: list[LexemeLayer],
        paradigms: Mapping[str, Paradigm],
        patterns: Sequence[Pattern],
    ) -> "Lexicon":
        lexicon = cls((), paradigms, patterns, layers[0].spelling)
        lexicon.layers = layers
        return lexicon

    @cached_property
    def lexemes(self) -> Sequence[Lexeme]:
        return self._in_use([layer.lexemes for layer in self.layers])

    def lookup(self, lemma: str) -> list[Lexeme]:
        """The lexemes with exactly this lemma."""
        return [each for each in self.lookup_any_case(lemma) if each.lemma == lemma]

    def lookup_typed(self, word: str) -> list[Lexeme]:
        """The lexemes whose lemma this word can be: kuća for KUĆA, but not Zagreb for zagreb."""
        return [each for each in self.lookup_any_case(word) if self.spelling.fits(word, each.lemma)]

    def lookup_any_case(self, word: str) -> list[Lexeme]:
        key = self.spelling.key(word)
        return self._in_use([layer.lookup(key) for layer in self.layers])

    def paradigm(self, name: str) -> Paradigm:
        return paradigm_named(name, self.paradigms)

    def entry_stems(self, entry: Entry) -> list[Row]:
        return entry_stems(entry, self.paradigms)

    def stems(self, lexemes: Iterable[Lexeme] | None = None) -> Iterator[Stem]:
        """The stems of these lexemes, or of the whole lexicon."""
        for lexeme in self.lexemes if lexemes is None else lexemes:
            for entry in lexeme.entries:
                for row in entry_stems(entry, self.paradigms):
                    yield Stem(row, entry.paradigm, lexeme)

    def inflect(self, lexeme: Lexeme) -> list[Row]:
        """The distinct rows of a lexeme, one-way ones too. It need not be in this lexicon."""
        rows = (
            row
            for stem in self.stems([lexeme])
            for row in stem.row.join(self.paradigm(stem.paradigm).endings)
        )
        return list(dict.fromkeys(rows))

    def __contains__(self, word: str) -> bool:
        """Whether the word is known: it is listed, or is a compound, or known pieces cover it."""
        return all(piece.is_known for piece in self.pieces(word))

    def lists(self, word: str) -> bool:
        """Whether an entry or a pattern gives the word as a whole."""
        return bool(self._listed(word))

    def knows_whole(self, word: str) -> bool:
        """Whether the word is listed, or is a compound."""
        return bool(self._listed(word) or self._compound(word))

    def pieces(self, word: str) -> list[Piece]:
        """The words in a string, as the lexicon spells them: l' and enfant in "L’enfant,"."""
        return self.splitter.split(word)

    def compound(self, word: str) -> list[str]:
        """The parts of a word that the lexicon has only as a compound. Else none."""
        return [] if self.lists(word) else [text for text, _ in self._compound(word)]

    def analyze(self, word: str, *, exact_case: bool = False) -> list[Analysis]:
        """Every reading of a word, or else of each of its pieces; none if it is unknown."""
        listed = self._listed(word, exact_case=exact_case)
        parts = [listed] if listed or exact_case else [found for _, found in self._parts(word)]
        found: dict[object, Analysis] = {}
        for stem, endings, lexeme in (match for matches in parts for match in matches):
            for form, lemma, tag, _, generable in stem.join(endings):
                tag = tag.replace(MAY_BE_LAST, "").replace(ONLY_FIRST, "")
                key = form, lemma, tag, lexeme and lexeme.id
                if generable or key not in found:
                    found[key] = Analysis(form, lemma, tag, lexeme, generable, None, len(parts) > 1)
        return list(found.values())

    def matches(self, word: str, *, exact_case: bool = False) -> list[Match]:
        """A word's analyses before their stems and endings are joined, which is the slow part.

        A word of several pieces inflects as its last piece does.
        """
        listed = self._listed(word, exact_case=exact_case)
        if listed or exact_case or not (parts := self._parts(word)):
            return listed
        last, matches = parts[-1]
        start = self.spelling.spell(word).rpartition(last)[0] if parts[1:] else ""
        return [
            (stem._replace(form=start + stem.form, lemma=start + stem.lemma), endings, lexeme)
            for stem, endings, lexeme in matches
        ]

    def only(self, lexemes: Iterable[Lexeme]) -> "Lexicon":
        """A lexicon of these lexemes alone, with the same paradigms and spelling."""
        return Lexicon(lexemes, self.paradigms, spelling=self.spelling)

    def changed(
        self,
        added: Sequence[Lexeme] = (),
        removed: Sequence[Lexeme] = (),
        paradigms: Iterable[Paradigm] = (),
    ) -> "Lexicon":
        """A copy with a few changes, which shares this lexicon's indexes."""
        new = {paradigm.name: paradigm for paradigm in paradigms}
        known = self.paradigms.maps if isinstance(self.paradigms, ChainMap) else [self.paradigms]
        together = ChainMap(new, *known) if new else self.paradigms
        gone = {lexeme.id: lexeme for lexeme in removed}
        if any(self.paradigms.get(name, each) != each for name, each in new.items()):
            kept = (each for each in self.lexemes if each.id not in gone)
            return Lexicon([*kept, *added], together, self.patterns, self.spelling)
        later = stacked(self.layers[1:], LexemeLayer(added, together, self.spelling), gone)
        copy = Lexicon.of_layers([self.layers[0], *later], together, self.patterns)
        copy.retired = self.retired | gone
        return copy

    @cached_property
    def indexes(self) -> list[Index]:
        return [layer.index for layer in self.layers]

    @cached_property
    def has_compounds(self) -> bool:
        return any(index.has_compounds for index in self.indexes)

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(self.spelling, lru_cache(_REMEMBERED)(self.knows_whole), self.indexes)

    @cached_property
    def pattern_matcher(self) -> PatternMatcher:
        return PatternMatcher(self.patterns)

    @cached_property
    def multiwords(self) -> list[str]:
        """The forms of several words, one of which is not known alone: "parce que"."""
        return sorted({x for layer in self.layers for x in layer.multiwords(self.__contains__)})

    def _listed(self, word: str, *, exact_case: bool = False) -> list[Match]:
        spelt = self.spelling.spell(word)
        found = self._spelt_so(spelt, exact_case=exact_case)
        if found and self.has_compounds:
            found = _having(found, ONLY_FIRST, wanted=False)
        if self.patterns and len(spelt) <= MAX_WORD_LENGTH:
            for form in dict.fromkeys([spelt, spelt if exact_case else self.spelling.lower(spelt)]):
                found += self.pattern_matcher.matches(form)
        return found

    def _spelt_so(self, spelt: str, *, exact_case: bool = False) -> list[Match]:
        """What the entries give for a word, the first parts of compounds too."""
        if len(spelt) > MAX_WORD_LENGTH:
            return []
        key, (base, *later) = self.spelling.fold(spelt), self.indexes
        found = base.find(key)
        if self.retired:
            found = [each for each in found if each[2] and each[2].id not in self.retired]
        for index in later:
            found += index.find(key)
        same: list[Match] = []
        other_case: list[Match] = []
        for match in found:
            form = match[0].form + match[1][0].form
            if form == spelt:
                same.append(match)
            elif form == key or has_capitals_of(spelt, form := self.spelling.spell(form)):
                (same if has_capitals_of(form, spelt) else other_case).append(match)
        return same if exact_case else same + other_case

    def _parts(self, word: str) -> list[tuple[str, list[Match]]]:
        """The pieces and compound parts that cover an unlisted word, with matches. Else none."""
        is_plain = word.isalpha() and self.spelling.spell(word) == word
        if is_plain and not self.splitter.bare_proclitics:
            return self._compound(word)  # most unknown words, which need no second look-up
        parts = []
        for text, is_known in self.pieces(word):
            if not is_known:
                return []
            parts += [(text, listed)] if (listed := self._listed(text)) else self._compound(text)
        return parts

    def _compound(self, word: str) -> list[tuple[str, list[Match]]]:
        spelt = self.spelling.spell(word) if self.has_compounds else ""
        return (
            split_compound(spelt, self.as_compound_part)
            if 0 < len(spelt) <= MAX_WORD_LENGTH
            else []
        )

    @cached_property
    def as_compound_part(self) -> Callable[[str, str], list[Match]]:
        """For a text and one of the tags of compounds, the matches that have that tag."""
        return lru_cache(_REMEMBERED)(lambda text, tag: _having(self._spelt_so(text), tag))

    def _in_use(self, by_layer: Sequence[Sequence[Lexeme]]) -> list[Lexeme]:
        """Those that are not retired, in the order of the store."""
        base, *later = by_layer
        kept = (
            [each for each in base if each.id not in self.retired] if self.retired else list(base)
        )
        return sorted(chain(kept, *later), key=lambda x: x.id or math.inf) if later else kept


def _having(matches: Iterable[Match], tag: str, *, wanted: bool = True) -> list[Match]:
    """The matches with only those of their endings that give this tag, or that do not."""
    narrowed = (
        (stem, tuple([x for x in endings if (tag in x.tag or tag in stem.tag) == wanted]), lexeme)
        for stem, endings, lexeme in matches
    )
    return [match for match in narrowed if match[1]]
