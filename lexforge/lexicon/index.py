"""Stems and endings in two tries, by the keys of their spellings. It finds the forms of a word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, Self, TypeAlias

from marisa_trie import Trie

from corpora.spelling import Spelling
from lexforge.lexicon.model import NO_PARADIGM, Lexeme, Paradigm, Row, entry_stems
from lexforge.lexicon.retagging import paradigm_named

# Apertium's tags for the parts of a compound. The hunde- of hundehus is no word on its own.
ONLY_FIRST, MAY_BE_LAST = "<compound-only-L>", "<compound-R>"

# A record in a trie is its fields, joined by SEPARATOR. SAME stands for the field before it.
SEPARATOR, SAME = "\x1f", "\x1e"
STEM_FIELDS = ("key", "rest", "lexeme", "form", "lemma", "tag", "generable", "paradigm")
# A "plain" ending has no capitals and can end a word, so `index_tables` need look only at the stem.
ENDING_FIELDS = ("reversed_key", "plain", "paradigm")
_HAS_COMPOUNDS = SAME  # a record of its own among the stems
_REMEMBERED = 200_000

# One way to spell a form: a stem, and all the endings that complete it. A pattern has no lexeme.
Match: TypeAlias = tuple[Row, tuple[Row, ...], Lexeme | None]


class IndexedStem(NamedTuple):
    lexeme: int  # its place among the index's lexemes
    row: Row
    paradigm: str
    rest: Row | None  # the words that follow the ending: " up" in "looked up"


class Index:
    """Only what can be analysed is in it. It never changes, so threads can share it."""

    def __init__(
        self,
        stems: Trie,
        endings: Trie,
        lexemes: Sequence[Lexeme],
        paradigms: Mapping[str, Paradigm],
        spelling: Spelling,
    ) -> None:
        self.stems, self.endings = stems, endings
        self.has_compounds = _HAS_COMPOUNDS in stems
        self.lexemes, self.paradigms, self.spelling = lexemes, paradigms, spelling
        self.endings_of = cache(self._endings_of)
        self._stems_at = lru_cache(_REMEMBERED)(self._read_stems)
        self._paradigms_with = cache(self._read_paradigms)

    @classmethod
    def of(
        cls, lexemes: Sequence[Lexeme], paradigms: Mapping[str, Paradigm], spelling: Spelling
    ) -> Self:
        stems = list(indexed_stems(lexemes, paradigms))
        key_of = cache(spelling.key)
        endings, tags = [], {stem.row.tag for stem in stems}
        for name in {stem.paradigm for stem in stems}:
            for form, rows in paradigm_named(name, paradigms).by_form.items():
                tags.update(own := [row.tag for row in rows])
                is_plain = form == form.lower() and any(ONLY_FIRST not in tag for tag in own)
                key = key_of(form)[::-1]
                # The bare key is for `_find`, which asks the trie which endings a word has.
                endings += [key, SEPARATOR.join([key, "1" * is_plain, name])]
        records = [_record(stem, spelling) for stem in stems]
        if any(ONLY_FIRST in tag for tag in tags):
            records.append(_HAS_COMPOUNDS)
        return cls(Trie(records), Trie(endings), lexemes, paradigms, spelling)

    def find(self, key: str) -> list[Match]:
        """The forms with this key, whatever their capitals. Short stems come first."""
        found: list[Match] = [
            (stem.row, endings, self.lexemes[stem.lexeme]) for stem, endings in self._find(key, "")
        ]
        if " " in key:
            for at in (at for at, letter in enumerate(key) if letter == " "):
                for stem, endings in self._find(key[:at], key[at:]):
                    rows = (row.join([stem.rest or Row("", "")]) for row in stem.row.join(endings))
                    lexeme = self.lexemes[stem.lexeme]
                    found += [(row, NO_PARADIGM.endings, lexeme) for (row,) in rows]
        return found

    def endings_spelt(self, key: str) -> Iterator[Row]:
        """The endings of all paradigms that have this key."""
        for name in self._paradigms_with(key) if key[::-1] in self.endings else ():
            for rows in self.endings_of(name)[key]:
                yield from rows

    def _find(self, key: str, rest: str) -> list[tuple[IndexedStem, tuple[Row, ...]]]:
        found = []
        for reversed_ending in reversed(self.endings.prefixes(key[::-1])):
            cut = len(key) - len(reversed_ending)
            if stems := self._stems_at(f"{key[:cut]}{SEPARATOR}{rest}{SEPARATOR}"):
                ending = key[cut:]
                names = self._paradigms_with(ending).intersection(stems)
                for stem in sorted(stem for name in names for stem in stems[name]):
                    found += [(stem, rows) for rows in self.endings_of(stem.paradigm)[ending]]
        return found

    def _read_stems(self, start: str) -> dict[str, list[IndexedStem]]:
        by_paradigm: dict[str, list[IndexedStem]] = {}
        for stem in map(_stem, self.stems.keys(start)):
            by_paradigm.setdefault(stem.paradigm, []).append(stem)
        return by_paradigm

    def _read_paradigms(self, ending: str) -> frozenset[str]:
        records = self.endings.keys(ending[::-1] + SEPARATOR)
        return frozenset(record.rpartition(SEPARATOR)[2] for record in records)

    def _endings_of(self, name: str) -> dict[str, list[tuple[Row, ...]]]:
        """By their key, and then by their spelling."""
        by_key = defaultdict(list)
        for form, rows in paradigm_named(name, self.paradigms).by_form.items():
            by_key[self.spelling.key(form)].append(rows)
        return dict(by_key)


def indexed_stems(
    lexemes: Iterable[Lexeme], paradigms: Mapping[str, Paradigm]
) -> Iterator[IndexedStem]:
    for number, lexeme in enumerate(lexemes):
        for entry in lexeme.entries:
            rest = None
            match entry.middle:
                # Else each of the fifty forms of "avoir besoin" would be a stem.
                case (*before, str(name), Row(form=words, analysable=True) as last) if (
                    words.startswith(" ") and not entry.paradigm
                ):
                    entry, rest = entry._replace(middle=tuple(before), paradigm=name), last
            for row in entry_stems(entry, paradigms):
                if row.analysable:
                    yield IndexedStem(number, row, entry.paradigm, rest)


def _record(stem: IndexedStem, spelling: Spelling) -> str:
    form, lemma, tag, _, generable = stem.row
    key, rest = spelling.key(form), stem.rest
    fields = [
        key,
        spelling.key(rest.form) if rest else "",
        str(stem.lexeme),
        SAME if form == key else form,
        SAME if lemma == form else lemma,
        tag,
        "1" * generable,
        stem.paradigm,
    ]
    return SEPARATOR.join([*fields, *rest[:3], "1" * rest.generable] if rest else fields)


def _stem(record: str) -> IndexedStem:
    key, _, lexeme, form, lemma, tag, generable, paradigm, *more = record.split(SEPARATOR)
    form = key if form == SAME else form
    row = Row(form, form if lemma == SAME else lemma, tag, True, bool(generable))
    rest = Row(more[0], more[1], more[2], True, bool(more[3])) if more else None
    return IndexedStem(int(lexeme), row, paradigm, rest)
