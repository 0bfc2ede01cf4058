"""Importing Apertium dictionaries: dix and metadix."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from unicodedata import normalize

import re2

import apertium_dix
from apertium_dix import Dictionary, Pair, regex, symbols
from apertium_dix.collector import collector_paused
from apertium_dix.symbols import analysis, surface
from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.opening import open_bytes
from lexforge.formats.dix.grouping import EntryGrouper
from lexforge.formats.dix.products import build_products
from lexforge.formats.dix.varieties import check_variety, parse_dictionary
from lexforge.languages import Language
from lexforge.languages.declarations import declarations_of
from lexforge.lexicon import Entry, Paradigm, Pattern, Row
from lexforge.lexicon.source import DIX, Source

MAX_BYTES = 200_000_000  # apertium-hbs has 11 MB
MAX_PATTERNS = 200_000

_DIRECTIONS = ((True, True), (True, False), (False, True))  # of Paths: analysable, generable
_nfc = partial(normalize, "NFC")


@collector_paused()
def read(path: Path, language: Language) -> Source:
    """Read a dix or metadix, compressed or not, as the variety that the language picks."""
    with progress.task(f"Reading {path.name}"):
        dictionary = parse_dictionary(path.name, read_dix(path), language)
        source = _source(dictionary, language)
        source.build_products |= build_products(dictionary, language)
        return source


def read_dix(path: Path) -> bytes:
    with open_bytes(path) as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise LexforgeError(f"{path}: a dictionary may have at most {MAX_BYTES:,} bytes.")
    return content


@collector_paused()
def parse_source(name: str, content: bytes, language: Language) -> Source:
    """The lexicon that these bytes hold for this language."""
    return _source(parse_dictionary(name, content, language), language)


def _source(dictionary: Dictionary, language: Language) -> Source:
    name, content = dictionary.document.name, dictionary.document.content
    _refuse_bilingual(dictionary)
    warnings = check_variety(dictionary, language)
    warnings += [f"{name}:{fault}" for fault in apertium_dix.compiler_faults(dictionary)]
    converted = Conversion(dictionary, dictionary.entries)
    for paradigm in dictionary.paradigms.values():
        if not paradigm.exclusion:
            converted.take_paradigm(paradigm)
    return Source(
        name=name,
        format=DIX,
        tagset="apertium",
        checksum=hashlib.sha256(content).hexdigest(),
        lexemes=[group.lexeme() for group in converted.grouper.groups],
        paradigms=converted.paradigms,
        patterns=list(dict.fromkeys(converted.patterns)),
        content=content,
        skipped=+converted.skipped,
        warnings=warnings,
        declarations=declarations_of(dictionary),
    )


class Conversion:
    """Entries of a dictionary as lexemes and patterns, with the paradigms that they use."""

    def __init__(self, dictionary: Dictionary, entries: Iterable[apertium_dix.Entry]) -> None:
        self.dictionary = dictionary
        self.paradigms: dict[str, Paradigm] = {}
        self.patterns: list[Pattern] = []
        self.skipped = Counter(
            {f"excluded ({why}), with no paradigm": n for why, n in dictionary.unreadable.items()}
        )
        self.grouper = EntryGrouper(self.paradigms)
        self._names: dict[apertium_dix.Paradigm, str] = {}
        self._with_regex: set[apertium_dix.Paradigm] = set()
        for entry in entries:
            self._add(entry)

    def take_paradigm(self, paradigm: apertium_dix.Paradigm) -> str:
        """The paradigm's name in the lexicon, to which it is added when first met."""
        if name := self._names.get(paradigm):
            return name
        name = f"{paradigm.name} (excluded)" if paradigm.exclusion else paradigm.name
        endings: list[Row] = []
        for pairs, directions in zip(paradigm.paths, _DIRECTIONS, strict=True):
            plain = [pair for pair in pairs if symbols.REGEX_START not in pair.left]
            endings += _rows(plain, *directions)
            if len(plain) < len(pairs):
                self._with_regex.add(paradigm)
        self._names[paradigm] = name
        self.paradigms[name] = Paradigm(name, _distinct(endings))
        return name

    def _add(self, source: apertium_dix.Entry) -> None:
        pieces = source.pieces
        only_regex = has_regex = False
        for piece in pieces:
            if isinstance(piece, Pair):
                only_regex |= symbols.REGEX_START in piece.left
            else:
                self.take_paradigm(piece)
                has_regex |= piece in self._with_regex
        if (has_regex or only_regex) and not source.exclusion:
            self._add_patterns(source)
        if only_regex or not self.grouper.add(self._entry(source), _nfc(source.label), source):
            if source.exclusion:
                self.skipped[f"excluded ({source.exclusion}), with no forms"] += 1
            elif not (has_regex or only_regex):
                self.skipped["entries with no forms"] += 1

    def _entry(self, source: apertium_dix.Entry) -> Entry:
        pieces, form, lemma, tag, paradigm = source.pieces, "", "", "", ""
        if pieces and not isinstance(last := pieces[-1], Pair):
            pieces, paradigm = pieces[:-1], self._names[last]
        if pieces and isinstance(first := pieces[0], Pair):
            pieces, (form, lemma, tag) = pieces[1:], spelling_of(*first)
        middle: tuple[Row | str, ...] = (Row("", "", tag),) if tag else ()
        for piece in pieces:
            middle += (
                Row(*spelling_of(*piece)) if isinstance(piece, Pair) else self._names[piece],
            )
        return Entry(form, lemma, paradigm, middle, source.analysable, source.generable)

    def _add_patterns(self, source: apertium_dix.Entry) -> None:
        for pairs, directions in zip(source.paths(), _DIRECTIONS, strict=True):
            for left, right in pairs:
                head, end, tail = left.rpartition(symbols.REGEX_END)
                if not end:
                    continue
                if (expression := _expression(head + end)) is None:
                    raise self._error(source, "its <re> is malformed. Check its brackets.")
                ending = Row(*spelling_of(tail, right.rpartition(end)[2]), *directions)
                self.patterns.append(Pattern(expression, ending))
        if len(self.patterns) > MAX_PATTERNS:
            raise self._error(source, f"at most {MAX_PATTERNS:,} paths may have an <re>.")

    def _error(self, source: apertium_dix.Entry, message: str) -> LexforgeError:
        place = f"{self.dictionary.document.name}:{self.dictionary.line(source)}"
        return LexforgeError(f"{place}: cannot use this entry: {message}")


@lru_cache
def _expression(left: str) -> str | None:
    """What matches a left side that has <re> in it; None if that is malformed."""
    expression, options = _nfc(regex.matcher(left)), re2.Options()
    options.log_errors = False
    try:
        re2.compile(expression, options)
    except re2.error:
        return None
    return expression


def spelling_of(left: str, right: str) -> tuple[str, str, str]:
    """The form, lemma and tag of a pair."""
    if left == right and left.isprintable():  # most stems
        return (stem := _nfc(left)), stem, ""
    lemma, start, tags = right.partition(symbols.TAG_START)
    return _nfc(surface(left)), _nfc(analysis(lemma)), _nfc(analysis(start + tags))


def _rows(pairs: list[Pair], analysable: bool, generable: bool) -> Iterator[Row]:
    """`spelling_of` for a whole paradigm, whose sides are spelt as one text, for speed."""
    cut = [right.partition(symbols.TAG_START) for _, right in pairs]
    forms = surface("\0".join([left for left, _ in pairs]))
    lemmas = analysis("\0".join([lemma for lemma, _, _ in cut]))
    tags = analysis("\0".join([start + tags for _, start, tags in cut]))
    columns = (_nfc(text).split("\0") for text in (forms, lemmas, tags))
    return map(Row, *columns, [analysable] * len(pairs), [generable] * len(pairs))


def _distinct(endings: list[Row]) -> tuple[Row, ...]:
    """Each ending once. apertium-hbs has "dio" both ways, and again for analysis only."""
    unique = dict.fromkeys(endings)
    return tuple(
        row
        for row in unique
        if (row.analysable and row.generable) or (*row[:3], True, True) not in unique
    )


def _refuse_bilingual(dictionary: Dictionary) -> None:
    sample = dictionary.entries[:1000]
    tagged = sum(
        any(isinstance(piece, Pair) and symbols.TAG_START in piece.left for piece in entry.pieces)
        for entry in sample
    )
    if 2 * tagged > len(sample):
        raise LexforgeError(
            f"{dictionary.document.name} has tags on the left, so it is a bilingual dictionary. "
            "Import the language's monolingual one."
        )
