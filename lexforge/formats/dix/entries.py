"""Lexemes as the entries of a dix."""

import re
from collections.abc import Mapping
from functools import lru_cache

import apertium_dix
from apertium_dix import Pair, symbols
from lexforge.lexicon import Entry, Lexeme, Paradigm, Row
from lexforge.lexicon.induction import free_name

_APERTIUM_TAGS = re.compile(r"<([^<>]+)>|([^<>]+)")
_MARKS = str.maketrans({"+": symbols.JOIN, "#": symbols.GROUP})
# lt-proc prints tags as they are, so these would break its stream.
_RESERVED_IN_TAGS = re.compile(r"[\s$^/<>{}\[\]\\@]")


class EntryWriter:
    """Turns entries into pairs and paradigms, preferring those that the dictionary defines."""

    def __init__(
        self, stored: Mapping[str, Paradigm], defined: Mapping[str, apertium_dix.Paradigm]
    ) -> None:
        self._stored = stored
        self._paradigms = {name: each for name, each in defined.items() if not each.exclusion}
        self._taken = set(defined)

    def entries(self, lexeme: Lexeme) -> list[apertium_dix.Entry]:
        return [self.entry(entry, lexeme.lemma) for entry in lexeme.entries]

    def entry(self, entry: Entry, label: str) -> apertium_dix.Entry:
        rows = [Row(entry.stem, entry.lemma_stem, "", entry.analysable, entry.generable)]
        pieces: list[Row | apertium_dix.Paradigm] = [*rows]
        for part in (*entry.middle, entry.paradigm):
            if isinstance(part, Row):
                rows.append(part)
                if isinstance(last := pieces[-1], Row):
                    pieces[-1:] = last.join([part])
                else:
                    pieces.append(part)
            elif part:
                pieces.append(self._paradigm(part))
        if len(pieces) > 2 and pieces[0] == Row("", ""):  # it begins with a paradigm of prefixes
            del pieces[0]
        return apertium_dix.Entry(
            tuple(_pair(piece) if isinstance(piece, Row) else piece for piece in pieces),
            label,
            analysable=all(row.analysable for row in rows),
            generable=all(row.generable for row in rows),
        )

    def _paradigm(self, name: str) -> apertium_dix.Paradigm:
        if name not in self._paradigms:
            entries = list(map(ending_entry, self._stored[name].endings))
            # A newer version of the dictionary may have emptied the pardef of this name.
            free = free_name(name, self._taken)
            self._paradigms[name] = apertium_dix.Paradigm(free, entries)
        return self._paradigms[name]


def ending_entry(row: Row) -> apertium_dix.Entry:
    """A line of a pardef."""
    return apertium_dix.Entry((_pair(row),), analysable=row.analysable, generable=row.generable)


def _pair(row: Row) -> Pair:
    # In "Vojska# Srbije" the sign marks the uninflected part; in "C#" it is a letter.
    if "#" in row.lemma and "#" not in row.form:
        lemma = symbols.GROUP.join(map(_words, row.lemma.split("#")))
    else:
        lemma = _words(row.lemma)
    return Pair(_words(row.form), lemma + _tags(row.tag))


def _words(text: str) -> str:
    """Each space is written as <b/>, so each word is a text node of its own."""
    return " ".join(map(symbols.text, text.split(" ")))


@lru_cache(maxsize=100_000)
def _tags(tag: str) -> str:
    """`<n><f>` as it is, `Ncfsn` as `<Ncfsn>`, and `N;NOM;SG` as `<N><NOM><SG>`."""
    if tag.startswith("<"):
        return _APERTIUM_TAGS.sub(
            lambda found: symbols.tag(found[1]) if found[1] else found[2].translate(_MARKS), tag
        )
    return "".join(symbols.tag(_RESERVED_IN_TAGS.sub("_", x)) for x in tag.split(";") if x)
