"""Finding lexemes by their lemma, paradigm, word class or origin."""

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import NamedTuple

from lexforge.errors import LexforgeError, did_you_mean
from lexforge.lexicon import Lexeme
from lexforge.lexicon.edits import paradigm_names
from lexforge.project import Project
from lexforge.store import lexemes, paradigms
from lexforge.store.lexemes import Origin


class FoundLexeme(NamedTuple):
    lexeme: Lexeme
    paradigms: list[str]
    origin: Origin


def find(
    project: Project,
    pattern: str = "",
    *,
    paradigm: str | None = None,
    word_class: str | None = None,
    origin: str | None = None,
    script: Callable[[str], str] = str,
) -> list[FoundLexeme]:
    """The lexemes in use that meet all conditions, by lemma. `pattern` may match any part of it.

    It may also match the lemma as `script` writes it.
    """
    try:
        regex = re.compile(unicodedata.normalize("NFC", pattern))
    except (re.error, OverflowError, RecursionError) as error:
        raise LexforgeError(
            f"{pattern!r} is not a regular expression: {error}. For lemmas in -ica, write: 'ica$'"
        ) from None
    paradigm = paradigm and unicodedata.normalize("NFC", paradigm)
    check_among("origin", origin, list(Origin))
    with project.store.reading() as db:
        check_among("paradigm", paradigm, paradigms.names(db))
        check_among("word class", word_class, lexemes.word_classes(db))
        origins = {
            id_: Origin(its)
            for id_, lemma, its_class, its in lexemes.headings(db)
            if word_class in (None, its_class) and origin in (None, its)
            if regex.search(lemma) or regex.search(script(lemma))
        }
        matches = lexemes.by_ids(db, origins)
    found = []
    for lexeme in sorted(matches, key=lambda each: each.lemma):
        names = paradigm_names(lexeme)
        if paradigm in (None, *names):
            found.append(FoundLexeme(lexeme, names, origins[lexeme.id]))
    return found


def check_among(what: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        few = f" There are: {', '.join(sorted(choices))}" if len(choices) < 50 else ""
        raise LexforgeError(f"There is no {what} {value!r}.{did_you_mean(value, choices)}{few}")
