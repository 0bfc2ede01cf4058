"""Where added lexemes go in a dix, and which lines retired ones take with them."""

from bisect import bisect
from collections import defaultdict
from itertools import count
from typing import NamedTuple
from unicodedata import normalize

import apertium_dix
from apertium_dix import Splice
from lexforge.formats.dix.entries import EntryWriter
from lexforge.formats.dix.grouping import LEXEME_MARK, EntryGroup, EntryGrouper
from lexforge.formats.dix.pardefs import PardefWriter
from lexforge.formats.dix.reading import Conversion
from lexforge.formats.dix.replacing import Line, Replacer
from lexforge.lexicon import Lexeme
from lexforge.store.sources import DixEdits


class Place(NamedTuple):
    label: str
    position: int  # among the dictionary's entries


def splice_edits(splice: Splice, edits: DixEdits) -> Splice:
    """Make the splice's dictionary hold these changes."""
    editor = _Editor(splice, edits)
    heirs = {edits.lineages[x.id]: x for x in edits.added if x.id in edits.lineages}
    placed = set()
    for old in edits.retired:
        if not (lines := editor.take_lines(old)):
            continue
        if new := heirs.pop(edits.lineages.get(old.id, 0), None):
            placed.add(new.id)
            if old.exclusion:
                editor.replacer.admit(lines, new)
            else:
                editor.replacer.replace(lines, new, is_renamed=new.lemma != old.lemma)
        elif old.exclusion:
            continue  # the line is another variety's
        elif old.id in edits.left_out:
            editor.replacer.leave_out(lines)
        else:
            editor.retired[old.lemma] += lines
    for lexeme in sorted(edits.added, key=lambda lexeme: lexeme.lemma.casefold()):
        if lexeme.id not in placed:
            editor.add(lexeme)
    for lexeme_lines in editor.retired.values():
        for line in lexeme_lines:
            splice.remove(line.source)
    return splice


class _Editor:
    def __init__(self, splice: Splice, edits: DixEdits) -> None:
        dictionary, paradigms = splice.dictionary, edits.paradigms
        self.entries = dictionary.entries
        self.splice = splice
        self.writer = EntryWriter(paradigms, dictionary.paradigms | _write_pardefs(splice, edits))
        self.replacer = Replacer(splice, self.writer, edits.bases)
        self.retired: dict[str, list[Line]] = defaultdict(list)
        self.added: dict[str, list[list[Line]]] = defaultdict(list)

        labels = {"", *(lexeme.lemma for lexeme in (*edits.added, *edits.retired))}
        concerned = (entry for entry in self.entries if normalize("NFC", entry.label) in labels)
        conversion = Conversion(dictionary, concerned)
        self.paradigms = {**paradigms, **conversion.paradigms}
        self.namesakes: dict[str, list[EntryGroup]] = defaultdict(list)
        for group in conversion.grouper.groups:
            self.namesakes[group.lemma].append(group)

        # Multiwords often have a section of their own, so they are neighbours only to each other.
        self.neighbours: dict[tuple[str, bool], list[Place]] = defaultdict(list)
        for position, entry in enumerate(self.entries):
            last = entry.pieces[-1] if entry.pieces else None
            if not entry.exclusion and entry.number in self.splice.open_places:
                name = last.name if isinstance(last, apertium_dix.Paradigm) else ""
                place = Place(entry.label.casefold(), position)
                self.neighbours[name, " " in entry.label].append(place)
        for places in self.neighbours.values():
            places.sort()

    def take_lines(self, lexeme: Lexeme) -> list[Line]:
        namesakes = self.namesakes[lexeme.lemma]
        wanted = (lexeme.entries, lexeme.exclusion)
        # Of two equal lexemes the later one goes, as it is the repeat.
        for group in reversed(namesakes):
            if (tuple(group.entries), group.exclusion) == wanted:
                namesakes.remove(group)
                return _lines(group)
        return []

    def add(self, lexeme: Lexeme) -> None:
        """Write a lexeme so that an import finds it again, and as one lexeme."""
        lemma = lexeme.lemma
        others = [_lines(group) for group in self.namesakes[lemma] if not group.exclusion]
        others += self.added[lemma]
        # A lexeme may be retired and most of it added again: those lines stay as they are.
        reusable = {x.entry: x for x in self.retired[lemma] if not x.source.exclusion}
        kept = [reusable.pop(entry) for entry in lexeme.entries if entry in reusable]
        new = self._new_lines(lexeme, kept, comment=_mark_of(kept))
        if not self._reads_back(lemma, others, kept + new):
            taken = {line.source.comment for lines in others for line in lines}
            mark = next(x for n in count(1) if (x := f"{LEXEME_MARK}{n}") not in taken)
            kept, new = [], self._new_lines(lexeme, [], comment=mark)
        self.retired[lemma] = [line for line in self.retired[lemma] if line not in kept]
        self.added[lemma].append(kept + new)

        related = [*kept, *self.retired[lemma], *(line for lines in others for line in lines)]
        in_file = [x.source for x in related if x.source.number in self.splice.open_places]
        after = max(in_file, key=lambda source: source.number) if in_file else None
        self.splice.add([line.source for line in new], after or self._neighbour(lexeme))

    def _new_lines(self, lexeme: Lexeme, kept: list[Line], comment: str) -> list[Line]:
        written = {line.entry for line in kept}
        return [
            Line(entry, self.writer.entry(entry, lexeme.lemma)._replace(comment=comment))
            for entry in lexeme.entries
            if entry not in written
        ]

    def _reads_back(self, lemma: str, others: list[list[Line]], ours: list[Line]) -> bool:
        if not others and len(ours) == 1:
            return True
        lines = [line for lines in (*others, ours) for line in lines]
        grouper = EntryGrouper(self.paradigms)
        for line in sorted(lines, key=lambda x: (x.source.number < 0, x.source.number)):
            grouper.add(line.entry, lemma, line.source)
        expected = [[line.entry for line in lines] for lines in (*others, ours)]
        found = [group.entries for group in grouper.groups]
        return len(found) == len(expected) and all(entries in found for entries in expected)

    def _neighbour(self, lexeme: Lexeme) -> apertium_dix.Entry | None:
        """The last line of the word with the same paradigm that comes before it in the alphabet."""
        places = self.neighbours[lexeme.entries[0].paradigm, " " in lexeme.lemma]
        if not places:
            return None
        position = places[max(bisect(places, Place(lexeme.lemma.casefold(), 0)) - 1, 0)].position
        neighbour = self.entries[position]
        while neighbour.label and (position := position + 1) < len(self.entries):
            following = self.entries[position]
            if (
                following.label != neighbour.label
                or following.number not in self.splice.open_places
            ):
                break
            neighbour = following
        return neighbour


def _write_pardefs(splice: Splice, edits: DixEdits) -> dict[str, apertium_dix.Paradigm]:
    """Write the paradigms that are edited pardefs of the dictionary, and return the new ones."""
    writer, defined, copies = PardefWriter(splice), splice.dictionary.paradigms, {}
    for name, base in edits.bases.items():
        if base not in defined or defined[base].exclusion:
            continue
        if name == base:
            writer.extend(edits.paradigms[name])
        else:
            copies[name] = writer.derive(edits.paradigms[name], base)
    return copies


def _lines(group: EntryGroup) -> list[Line]:
    return list(map(Line, group.entries, group.sources))


def _mark_of(lines: list[Line]) -> str:
    return next((x.source.comment for x in lines if x.source.comment.startswith(LEXEME_MARK)), "")
