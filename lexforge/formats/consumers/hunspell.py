"""A Hunspell dictionary, as LibreOffice and Firefox load it: words in .dic, endings in .aff."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import category

from corpora.spelling import APOSTROPHES, Spelling
from lexforge.errors import LexforgeError
from lexforge.files.opening import STANDARD_STREAM
from lexforge.formats.options import HUNSPELL_SUFFIXES, ExportOptions, ExportReport, files_of
from lexforge.formats.output import write_together
from lexforge.formats.rows import Rows
from lexforge.languages import Language
from lexforge.lexicon.templates import shared_prefix
from lexforge.project import Project
from lexforge.tagsets import SOURCE

_MOST_FLAGS = 65_000  # Hunspell keeps the numbers above 65,509 for itself
_LONGEST_WORD = 250  # in bytes: Hunspell keeps a word's length in one
_BARE = frozenset([""])
_NO_WORD = re.compile(r"[\s\\]|^[\W\d_]*$")
_NO_AFFIX = re.compile(r"[/#]|^0$")  # these mean something in an .aff


class _Inflection(NamedTuple):
    """What a flag stands for: the listed word loses `listed`, and gains any of `others`."""

    listed: str
    others: tuple[str, ...]


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """Write PATH.aff and PATH.dic, or, into a folder that exists, CODE.aff and CODE.dic."""
    if path == STANDARD_STREAM:
        raise LexforgeError("This export is two files. Give their name without .aff and .dic.")
    rows = Rows(project, options, tags=SOURCE, analysis_only=False)
    tables = dict.fromkeys(_tables(rows))
    words, inflections = _flagged(tables)
    texts = [*words, *(ending for each in inflections for ending in each.others)]
    letters, spelling = Counter("".join(texts)), project.lexicon().spelling
    marks = sorted({"-", spelling.apostrophe}.union(x for x in letters if not x.isalpha()))
    aff = [*_settings(letters, marks, spelling, rows.language), *_suffix_rules(inflections)]
    count = len(words)
    for mark in filter(_is_parting, marks):  # or a dash between spaces would be a misspelling
        words.setdefault(mark, set())
    dic = [str(len(words)), *(_line(word, words[word]) for word in sorted(words))]
    files = files_of(path, rows.language.code, HUNSPELL_SUFFIXES)
    contents = [(f"{line}\n".encode() for line in lines) for lines in (aff, dic)]
    write_together(files[0].parent, {x.name: y for x, y in zip(files, contents, strict=True)})
    return rows.report(count, "words with endings")


def _tables(rows: Rows) -> Iterator[tuple[str, frozenset[str]]]:
    """Stems with their endings. A checker sees one word at a time, so "parce que" is two."""
    parted = cache(_parted)
    for stem, spaced in rows.tables():
        *before, stem = stem.split(" ")
        endings, after, are_plain = parted(spaced)
        for start, ends in ((stem, endings), *((word, _BARE) for word in (*before, *after))):
            if not (are_plain and start.isalpha() and len(start) < _LONGEST_WORD // 8):
                usable = frozenset(each for each in ends if _is_word(start + each))
                rows.dropped["numbers and punctuation"] += len(ends) - len(usable)
                ends = usable
            if ends:
                yield start, ends


def _parted(endings: Iterable[str]) -> tuple[frozenset[str], set[str], bool]:
    """The endings up to their first space, the words after that, and whether all can be written."""
    pieces = [ending.split(" ") for ending in endings]
    firsts = frozenset(first for first, *_ in pieces)
    later = {word for _, *words in pieces for word in words}
    return firsts, later, all(_is_word(f"a{each}") for each in firsts)


def _is_word(form: str) -> bool:
    return not _NO_WORD.search(form) and len(form.encode()) <= _LONGEST_WORD


def _flagged(
    tables: Collection[tuple[str, frozenset[str]]],
) -> tuple[dict[str, set[int]], list[_Inflection]]:
    """Each word with its flags, and what the flags stand for, from 1 on: the commonest first."""
    inflection_of = cache(_inflection)
    uses = Counter(inflection_of(endings)[1] for _, endings in tables)
    # The forms of a word that inflects like no other take less room than its rules.
    shared = [each for each, count in uses.most_common() if count > 1 and _is_writable(each)]
    flags = {each: flag for flag, each in enumerate(shared[:_MOST_FLAGS], 1)}
    words: dict[str, set[int]] = defaultdict(set)
    for stem, endings in tables:
        lead, inflection = inflection_of(endings)
        if inflection in flags and stem + lead:  # an ending cannot be the whole word
            words[stem + lead + inflection.listed].add(flags[inflection])
        else:
            for ending in endings:
                words.setdefault(stem + ending, set())
    return words, list(flags)


def _inflection(endings: frozenset[str]) -> tuple[str, _Inflection]:
    lead = shared_prefix(list(endings))
    listed, *others = sorted((each[len(lead) :] for each in endings), key=lambda x: (len(x), x))
    return lead, _Inflection(listed, tuple(others))


def _is_writable(inflection: _Inflection) -> bool:
    listed, others = inflection
    return bool(others) and not any(map(_NO_AFFIX.search, (listed, *others)))


def _settings(
    letters: Counter[str], marks: list[str], spelling: Spelling, language: Language
) -> Iterator[str]:
    yield from ("SET UTF-8", "FLAG num")
    commonest = sorted(letters, key=lambda letter: (-letters[letter], letter))
    yield f"TRY {''.join(filter(str.isalpha, commonest))}"
    own = spelling.apostrophe
    typed = [each for each in APOSTROPHES if each != own and each not in letters]
    yield f"WORDCHARS {''.join(marks + typed)}"
    yield from _table("ICONV", [f"{each} {own}" for each in typed])
    # What is left of a-b, Yahoo! or l'enfant is checked as a word of its own.
    parting = list(filter(_is_parting, marks))
    breaks = [mark for mark in parting if mark not in APOSTROPHES + spelling.marks]
    for case in (str.lower, str.capitalize, str.upper):
        breaks += [f"^{case(each)}" for each in (*parting, *spelling.proclitics)]
        breaks += [f"{case(each)}$" for each in (*parting, *spelling.enclitics)]
    yield from _table("BREAK", dict.fromkeys(breaks))
    bare = [(letter, x) for letter, spellings in language.diacritics.items() for x in spellings]
    yield from _table("REP", [f"{x} {letter}" for letter, x in bare if letter in letters])


def _is_parting(mark: str) -> bool:
    return category(mark)[0] in "PS" and mark not in ".^$"


def _table(keyword: str, lines: Collection[str]) -> list[str]:
    return [f"{keyword} {line}" for line in (len(lines), *lines)] if lines else []


def _suffix_rules(inflections: Iterable[_Inflection]) -> Iterator[str]:
    for flag, (listed, others) in enumerate(inflections, 1):
        yield f"SFX {flag} N {len(others)}"
        yield from (f"SFX {flag} {listed or 0} {ending} ." for ending in others)


def _line(word: str, flags: Collection[int]) -> str:
    escaped = word.replace("/", r"\/")
    return f"{escaped}/{','.join(map(str, sorted(flags)))}" if flags else escaped
