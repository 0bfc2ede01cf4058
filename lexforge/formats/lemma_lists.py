"""Lists of lemmas, with whatever is known of each: a table, a workbook or a UniMorph file."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from corpora.tables import Sample, folded, header_row, headings_of, role_of, samples, split
from lexforge.errors import LexforgeError
from lexforge.files.opening import as_our_errors, read_tables, read_toml
from lexforge.files.typed import is_word, split_variants
from lexforge.formats.records import Remarks
from lexforge.formats.tables.unimorph import unstressed
from lexforge.languages import Language
from lexforge.lexicon.templates import shared_prefix
from lexforge.tagsets.attributes import (
    CATEGORY,
    OTHER,
    Attributes,
    apertium_attributes,
    free_attributes,
    unimorph_attributes,
)

_SAMPLED_LINES = 200
_UNIMORPH_TAG = re.compile(r"[A-Z][A-Z.]*;\S*")
_UNIMORPH_COLUMNS = ["lemma", "form", "tag"]
_ROLES = ("lemma", "like", "paradigm", "word class", "lexical feature", "form", "tag")


@dataclass
class ListedLemma:
    lemma: str
    place: str  # the file and line of its first row
    like: str = ""
    paradigm: str = ""
    word_class: str = ""  # in the lexicon's notation; any other is a Category among `attributes`
    attributes: Attributes = field(default_factory=dict)  # gender, aspect, the kind of name
    forms: list[tuple[str, Attributes]] = field(default_factory=list)  # with what their tags say


class _Columns(NamedTuple):
    delimiter: str
    first_row: int  # of lemmas; 0 if there is no header
    header: list[str]


def read_lemma_list(
    path: Path, language: Language, classes: Collection[str], remarks: Remarks, encoding: str
) -> list[ListedLemma]:
    """Rows that say the same of one lemma are joined. `classes` are the lexicon's word classes."""
    listed: dict[tuple[object, ...], ListedLemma] = {}
    for place, cells in _rows(path, remarks, encoding):
        lemma = language.spell(" ".join("".join(cells["lemma"][:1]).split()))
        if not is_word(lemma, "0123456789") or lemma.isdigit():
            remarks.skip("rows whose lemma is no word", place)
            continue
        like, paradigm, class_, tag = (
            "".join(cells[role][:1]) for role in ("like", "paradigm", "word class", "tag")
        )
        own_class = class_ if class_ in classes else ""
        stated = [_attributes_in(cell) for cell in cells["lexical feature"]]
        stated += [_attributes_in(class_, is_class=True)] if class_ != own_class else []
        if any(OTHER in each for each in stated):
            remarks.skip("rows with an unknown class, gender or aspect", place)
            continue
        attributes = {name: value for each in stated for name, value in each.items()}
        said = _read_tag(tag)
        if not cells["form"]:
            attributes = {name: value for name, value in said.items() if name != OTHER} | attributes
        elif CATEGORY in said and not class_:
            attributes[CATEGORY] = said[CATEGORY]
        entry = listed.setdefault(
            (lemma, like, paradigm, own_class, *attributes.items()),
            ListedLemma(lemma, place, like, paradigm, own_class, attributes),
        )
        letters = set(language.alphabet or lemma)
        for form in (x for cell in cells["form"] for x in split_variants(cell, lemma)):
            # "bio sam čitao" is two other words with a form that has its own row.
            if form.count(" ") > lemma.count(" "):
                remarks.skip("forms of more words than their lemma", place)
            else:
                form = language.spell(form)
                entry.forms.append(
                    (unstressed(form, lemma, letters) if language.alphabet else form, said)
                )
    return list(listed.values())


def _rows(
    path: Path, remarks: Remarks, encoding: str
) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """Each row's place, and its filled cells by role."""
    tables = [(name, lines, _columns(lines)) for name, lines in read_tables(path, encoding)]
    if not any(columns for *_, columns in tables):
        raise LexforgeError(
            f"{path} is no list of lemmas. Give one lemma a line, or a header row with `lemma` and "
            "any of: like, paradigm, class, gender, aspect, forms."
        )
    has_header = any(columns and columns.first_row for *_, columns in tables)
    for name, lines, columns in tables:
        # A sheet of notes would pass for a list, where the others have a header.
        if not columns or (has_header and not columns.first_row):
            remarks.skip("sheets without a header", name)
            continue
        delimiter, first_row, header = columns
        with as_our_errors():
            rows = [[cell.strip() for cell in row] for row in split(lines, delimiter, name)]
        roles = _roles(header, rows[first_row:])
        if unused := [x for x, role in zip(header, roles, strict=True) if x and not role]:
            remarks.warnings.append(f"{name}: did not use the columns {', '.join(unused)}.")
        for number, row in enumerate(rows[first_row:], first_row + 1):
            if any(row) and row != header:
                filled = [pair for pair in zip(roles, row, strict=False) if pair[1]]
                yield f"{name}:{number}", {x: [c for its, c in filled if its == x] for x in _ROLES}


def _columns(lines: Sequence[str]) -> _Columns | None:
    sample = lines[:_SAMPLED_LINES]
    found = [*samples(sample), Sample("\t", [[line.strip()] for line in sample])]
    for delimiter, rows in found:
        at = header_row(rows, ["lemma"])
        if at is not None and len({*map(role_of, rows[at])} - {""}) > 1:
            return _Columns(delimiter, at + 1, rows[at])
    delimiter, rows = next(each for each in found if each.delimiter != " ")
    for at in (header_row(rows, [role]) for role in ("lemma", "form")):
        if at is None or any(map(_UNIMORPH_TAG.fullmatch, rows[at])):
            continue
        # A column headed "word" may hold lemmas, but one headed "forms" does not.
        if "lemma" not in map(role_of, rows[at]) and {"form", "forms"} & {*map(folded, rows[at])}:
            return None
        # Below other words, and not a title, "lema" is a word of the list.
        if not any(row[0].islower() and " " not in row[0] for row in rows[:at] if row):
            return _Columns(delimiter, at + 1, rows[at])
    filled = [row for row in rows if any(row)]
    if filled and all(sum(map(bool, row)) == 1 and row[0] for row in filled):
        return _Columns(delimiter, 0, ["lemma"])
    tagged = [row for row in filled if row[2:] and _UNIMORPH_TAG.fullmatch(row[2])]
    return _Columns(delimiter, 0, _UNIMORPH_COLUMNS) if 2 * len(tagged) > len(filled) else None


def _roles(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Under any other heading, such as `genitive`, are forms if they begin as the lemma does."""
    roles = [role if role in _ROLES else "" for role in map(role_of, header)]
    if "lemma" not in roles:
        roles[roles.index("form")] = "lemma"
    lemma = roles.index("lemma")
    for n in (n for n, role in enumerate(roles) if not role):
        pairs = [(row[lemma], row[n]) for row in rows if row[max(n, lemma) :] and row[n]]
        alike = sum(2 * len(shared_prefix(pair)) >= len(pair[0]) > 0 for pair in pairs)
        if pairs and alike >= 0.8 * len(pairs):
            roles[n] = "form"
    return roles


@cache
def _read_tag(tag: str) -> Attributes:
    if tag.startswith("<"):
        return apertium_attributes(tag)
    return unimorph_attributes(tag) if tag.isupper() else free_attributes(tag)


@cache
def _attributes_in(cell: str, *, is_class: bool = False) -> Attributes:
    """What "ž", "masc. anim." or "NOUN" says. "n" may be a class or a gender."""
    found: Attributes = {}
    for n, word in enumerate(re.findall(r"\w+", cell)):
        # After its class, a cell may give a gender or an aspect: "verb (pf)".
        names_a_class = is_class and CATEGORY not in found
        meanings = [
            x for x in _synonyms().get(folded(word), []) if (CATEGORY in x) == names_a_class
        ]
        meanings += [free_attributes(word), unimorph_attributes(word.upper())]
        is_filler = n and any(x.startswith(folded(word)) for x in headings_of("lexical feature"))
        meanings += [{} if is_filler else {OTHER: word}]  # "ženski rod", "ž. r."
        for name, value in next((x for x in meanings if OTHER not in x), meanings[-1]).items():
            found[name] = f"{found[name]}/{value}" if found.get(name, value) != value else value
    return found


@cache
def _synonyms() -> dict[str, list[Attributes]]:
    found: dict[str, list[Attributes]] = {}
    for attribute, values in read_toml(Path(__file__).with_suffix(".toml")).items():
        for value, words in values.items():
            for word in [value, *words.split()]:
                found.setdefault(word, []).append({attribute: value})
    return found
