"""How far a few decisions reach into the queue, so that a round can leave the rest as it is."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from lexforge.lexicon import Lexeme, Lexicon
from lexforge.project import Project
from lexforge.store import decisions, lexemes, paradigms, queue
from lexforge.store.queue import Item
from lexforge.store.schema import batches

_FORMS_AT_A_TIME = 200
_SHORTEST_STEM = 3
_SLIPS_PER_LETTER = 0.34


class Reach(NamedTuple):
    items: dict[str, Item]  # by word: those that may now be different, or be gone
    forms: set[str]  # theirs, and those of the changed lexemes


def reach_since(project: Project, revision: int, decision: int) -> Reach | None:
    """What has been touched since this revision of the lexicon, and this decision.

    None if a paradigm was corrected, which may change any item.
    """
    with project.store.reading() as db:
        _, changed = lexemes.changed_since(db, revision)
    lexicon = project.lexicon()  # only now, so that it has the paradigms of them all
    with project.store.reading() as db:
        if (corrected := set(paradigms.changed_since(db, revision))) and any(
            not corrected.isdisjoint(entry.paradigm_names())
            for lexeme in set(lexicon.lexemes).difference(changed)
            for entry in lexeme.entries
        ):
            return None
        forms = {row.form for lexeme in changed for row in lexicon.inflect(lexeme)}
        forms |= {piece for form in forms for piece in re.findall(r"\w+", form)}
        words = {each.word for each in decisions.load(db, decisions.between(decision))} - {""}
        # An undo or a settlement frees the forms of the earlier decisions on its word.
        verdicts = (x for word in words for x in decisions.load(db, decisions.having(word=word)))
        decided = {form for verdict in verdicts for form in verdict.forms}
        words |= queue.put_back(db)
        decided |= _forms_of(queue.by_words(db, words))

        queued = queue.forms_by_word(db)
        near = _near([form for own in queued.values() for form in own], forms, changed, lexicon)
        keys = set(map(str.lower, near | decided))
        words |= {word for word, own in queued.items() if not keys.isdisjoint(map(str.lower, own))}
        items = queue.by_words(db, words | queue.citing(db, forms))
    return Reach({item.word: item for item in items}, forms | decided | _forms_of(items))


def _forms_of(items: Iterable[Item]) -> set[str]:
    return {form for item in items for form, _ in item.forms}


def _near(
    words: Sequence[str], forms: Collection[str], changed: Sequence[Lexeme], lexicon: Lexicon
) -> set[str]:
    """The words that triage may relate to these lexemes: by a stem, or as slips in their forms."""
    key = lexicon.spelling.key
    keys, targets = list(map(key, words)), list(set(map(key, forms)))
    stems = [key(x.row.form) for x in lexicon.stems(changed) if len(x.row.form) >= _SHORTEST_STEM]
    near = set(compress(words, pl.Series(keys).str.contains_any(stems)) if keys and stems else ())
    for some in batches(targets, _FORMS_AT_A_TIME):
        distances = cdist(some, keys, scorer=Levenshtein.normalized_distance)
        near.update(compress(words, distances.min(axis=0) <= _SLIPS_PER_LETTER))
    return near
