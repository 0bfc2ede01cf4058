"""The lines of a retired or edited lexeme. They keep their place, author and other varieties."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import apertium_dix
from apertium_dix import Splice
from apertium_dix.markup import Style, entry_markup
from apertium_dix.rewriting import Rewriter, paradigms_of, with_attributes, with_paradigm
from lexforge.formats.dix.entries import EntryWriter
from lexforge.lexicon import Entry, Lexeme
from lexforge.lexicon.edits import with_last_paradigm


class Line(NamedTuple):
    """An entry as the lexicon has it, and as the file has it or will."""

    entry: Entry
    source: apertium_dix.Entry


class Replacer:
    """`bases` names the paradigm from which each edited one derives."""

    def __init__(self, splice: Splice, writer: EntryWriter, bases: Mapping[str, str]) -> None:
        self._splice, self._writer, self._bases = splice, writer, bases
        self._rewriter = Rewriter(splice.dictionary)

    def leave_out(self, lines: Sequence[Line]) -> None:
        """Take a lexeme from our variety alone."""
        for line in lines:
            self._splice.rewrite(line.source, self._rewriter.for_others(line.source))

    def admit(self, lines: Sequence[Line], new: Lexeme) -> None:
        """Let an excluded lexeme into our variety, as `new` has it."""
        rewriter, waiting = self._rewriter, list(new.entries)
        rewritten: dict[apertium_dix.Entry, list[str]] = {}
        for entry, source in lines:
            if entry in waiting and (changes := rewriter.admission(source)) is not None:
                waiting.remove(entry)
                rewritten[source] = [with_attributes(rewriter.markup(source), **changes)]
        last = lines[-1].source
        if last.number not in self._splice.open_places:  # a group or a section leaves it out
            self._splice.add([self._writer.entry(x, new.lemma) for x in waiting])
        else:  # what was edited since is ours alone: the others keep their line
            for entry in waiting:
                markups = rewritten.setdefault(last, [rewriter.markup(last)])
                markups.append(rewriter.for_us(self._markup(entry, new.lemma)))
        for source, markups in rewritten.items():
            self._splice.rewrite(source, markups)

    def replace(self, lines: Sequence[Line], new: Lexeme, *, is_renamed: bool) -> None:
        """Turn a lexeme's lines into those of its successor, touching as few as will do."""
        rewriter, waiting = self._rewriter, list(new.entries)
        rewritten: dict[apertium_dix.Entry, list[str]] = {}
        for line in sorted(lines, key=lambda line: line.entry not in new.entries):
            alike = (x for x in waiting if _around(x) == _around(line.entry) and not is_renamed)
            successor = (
                line.entry if line.entry in waiting and not is_renamed else next(alike, None)
            )
            if successor is not None:
                waiting.remove(successor)
            if successor != line.entry:
                rewritten[line.source] = self._succeeding(line, successor)

        last = lines[-1].source
        is_ours = any(rewriter.lemma_varies(line.source) for line in lines)
        for entry in waiting:
            markup = with_attributes(self._markup(entry, new.lemma), **rewriter.heritage(last))
            markups = rewritten.setdefault(last, [rewriter.markup(last)])
            markups.append(rewriter.for_us(markup, last) if is_ours else markup)
        for source, markups in rewritten.items():
            self._splice.rewrite(source, markups)

    def _markup(self, entry: Entry, lemma: str) -> str:
        written = self._writer.entry(entry, lemma)
        self._splice.declare([written])
        return entry_markup(written, Style())

    def _succeeding(self, line: Line, successor: Entry | None) -> list[str]:
        """What takes the place of a line that goes, or that gets another paradigm."""
        rewriter, source = self._rewriter, line.source
        markups, varies = [], rewriter.lemma_varies(source)
        if successor is not None:
            written = self._writer.entry(successor, "")
            self._splice.declare([written])
            markups.append(with_paradigm(rewriter.markup(source), paradigms_of(written)[-1]))
            if self._bases.get(successor.paradigm_names()[-1]) == line.entry.paradigm_names()[-1]:
                varies = rewriter.stem_varies(source)  # the copied pardef sees to the rest
        if not varies:
            return markups
        return [*rewriter.for_others(source), *(rewriter.for_us(x, source) for x in markups)]


def _around(entry: Entry) -> Entry:
    """All of an entry but its last paradigm."""
    return with_last_paradigm(entry, "?") if entry.paradigm_names() else entry
