"""Entries that are broken or written twice."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from lexforge.languages.scripts import longest_of
from lexforge.lexicon.analyser import Lexicon
from lexforge.lexicon.model import Entry, Lexeme
from lexforge.lexicon.templates import template_of, without_alternation

BROKEN = "broken"
DUPLICATE = "duplicate"

Yat = Sequence[Sequence[str]]


class Fault(NamedTuple):
    problem: str  # BROKEN or DUPLICATE
    lexeme: Lexeme
    entry: Entry
    detail: str


def find_faults(lexicon: Lexicon, yat: Yat = ()) -> Iterator[Fault]:
    return chain(find_broken(lexicon, yat), find_duplicates(lexicon))


def find_broken(lexicon: Lexicon, yat: Yat = ()) -> Iterator[Fault]:
    """One-word entries that never produce their own lemma: pros + čajni/k for prosjek.

    A lemma may be labelled in another yat reflex than the variety produces: mleko, mlijeko.
    """
    any_reflex = re.compile(longest_of(chain.from_iterable(yat)))

    @cache
    def lemma_endings(name: str) -> dict[str, None]:
        return dict.fromkeys(ending.lemma for ending in lexicon.paradigm(name).endings)

    for lexeme in lexicon.lexemes:
        lemma = lexeme.lemma
        for entry in lexeme.entries:
            endings = lemma_endings(entry.paradigm)
            if (
                not entry.middle
                and lemma.startswith(entry.lemma_stem)
                and lemma[len(entry.lemma_stem) :] in endings
            ):
                continue
            stems = lexicon.entry_stems(entry)
            produced = [
                stem.lemma if stem.tag else stem.lemma + end for stem in stems for end in endings
            ]
            alternants = [stem.form + end for stem in stems for end in endings if len(stems) > 1]
            if lemma in produced or lemma in alternants or " " in lemma or not lemma:
                continue
            if any_reflex.sub("ě", lemma) not in (any_reflex.sub("ě", each) for each in produced):
                detail = f"produces the lemma {produced[0]}" if produced else "produces nothing"
                yield Fault(BROKEN, lexeme, entry, detail)


def find_duplicates(lexicon: Lexicon) -> Iterator[Fault]:
    """Entries that repeat an earlier one."""
    seen: dict[Entry, Lexeme] = {}
    for lexeme in lexicon.lexemes:
        for entry in lexeme.entries:
            if entry in seen:
                yield Fault(DUPLICATE, lexeme, entry, f"repeats an entry of {seen[entry].lemma}")
            seen.setdefault(entry, lexeme)


def repaired(lexeme: Lexeme, lexicon: Lexicon) -> Lexeme | None:
    """A broken lexeme with stems cut from its lemma; None if its paradigms do not fit that."""
    entries = []
    for entry in lexeme.entries:
        plain = without_alternation(lexeme._replace(entries=(entry,)), lexicon)
        produced = [row.lemma for row in lexicon.inflect(plain)]
        if lexeme.lemma not in produced:
            if not produced or plain.entries[0].middle:
                return None
            template, _ = template_of(plain._replace(lemma=produced[0]), lexicon)
            if (mended := template.lexeme_for(lexeme.lemma)) is None:
                return None
            entry = mended.entries[0]
        entries.append(entry)
    return Lexeme(lexeme.lemma, lexeme.word_class, tuple(entries))
