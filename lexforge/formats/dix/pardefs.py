"""Paradigms that were edited here, as pardefs that keep all that other varieties have in them."""

from collections.abc import Collection, Sequence

import apertium_dix
from apertium_dix import Pair, Splice
from apertium_dix.changes import Change, apply_changes
from apertium_dix.document import Element
from apertium_dix.markup import Style, entry_markup
from apertium_dix.rewriting import (
    FOR_ENDINGS,
    Rewriter,
    paradigms_of,
    with_attributes,
    with_paradigm,
)
from lexforge.formats.dix.entries import ending_entry
from lexforge.formats.dix.reading import Conversion, spelling_of
from lexforge.lexicon import Paradigm, Row
from lexforge.lexicon.edits import RowChanges, rows_between
from lexforge.lexicon.induction import free_name

_NOTHING = Pair("", "")


class PardefWriter:
    """Writes a paradigm as its difference from a pardef of the dictionary."""

    def __init__(self, splice: Splice) -> None:
        self._splice = splice
        self._dictionary = splice.dictionary
        self._rewriter = Rewriter(splice.dictionary, FOR_ENDINGS)
        self._taken = set(splice.dictionary.paradigms)

    def extend(self, paradigm: Paradigm) -> None:
        """Add to the pardef of this name the endings that it lacks."""
        base = self._dictionary.paradigms[paradigm.name]
        if added := self._changes(base, paradigm).added:
            self._splice.extend(self._pardefs(base.entries)[-1], list(map(ending_entry, added)))

    def derive(self, paradigm: Paradigm, base_name: str) -> apertium_dix.Paradigm:
        """Add a copy of a pardef, changed in the lines in which the paradigm differs."""
        base = self._dictionary.paradigms[base_name]
        removed, added = self._changes(base, paradigm)
        return self._copy(base, paradigm.name, _NOTHING, {row[:3] for row in removed}, list(added))

    def _changes(self, base: apertium_dix.Paradigm, paradigm: Paradigm) -> RowChanges:
        conversion = Conversion(self._dictionary, ())
        before = conversion.paradigms[conversion.take_paradigm(base)]
        return rows_between(before.endings, paradigm.endings)

    def _copy(
        self,
        base: apertium_dix.Paradigm,
        name: str,
        head: Pair,
        removed: Collection[tuple[str, ...]],
        added: list[Row],
    ) -> apertium_dix.Paradigm:
        """`head` is what stands before `base` in the paradigm whose rows are `removed`."""
        self._taken.add(name := free_name(name, self._taken))
        rewriter, entries, changes = self._rewriter, [], []
        for entry in base.entries:
            paths = {path: spelling_of(*_after(head, path)) for path in _paths(entry)}
            lost = {row[1:] for row in paths.values() if row in removed}
            if not lost:
                entries.append(entry)
                continue
            new = [ending_entry(row) for row in added if row[1:3] in lost]
            added = [row for row in added if row[1:3] not in lost]
            kept = [path for path, row in paths.items() if row not in removed]
            if (
                kept
                and paradigms_of(entry) == [entry.pieces[-1]]
                and not rewriter.stem_varies(entry)
            ):
                (inner,), start = paradigms_of(entry), entry._replace(pieces=entry.pieces[:-1])
                before = _after(head, _paths(start)[0])
                inner = self._copy(inner, f"{name}__{inner.name}", before, removed, [])
                lines = [with_paradigm(rewriter.markup(entry), inner), *self._lines(new, entry)]
                entries += [entry._replace(pieces=(*start.pieces, inner)), *new]
            else:
                lines = self._lines([*new, *kept], entry)
                entries += [*new, *kept]
                if rewriter.stem_varies(entry) or rewriter.varies(paradigms_of(entry)):
                    lines = [
                        *rewriter.for_others(entry),
                        *(rewriter.for_us(x, entry) for x in lines),
                    ]
            changes.append(self._splice.replacement(entry, lines))

        rest = list(map(ending_entry, added))
        copy = apertium_dix.Paradigm(name, [*entries, *rest], base.reference | {"n": name})
        pardefs = [self._changed(x, changes, name) for x in self._pardefs(base.definition)]
        if rest:
            inside, _, end = pardefs[-1].rpartition("</")
            more = "".join(entry_markup(each, Style()) for each in rest)
            pardefs[-1] = f"{inside}{more}</{end}"
        self._splice.define(copy, pardefs)
        return copy

    def _lines(
        self, entries: Sequence[apertium_dix.Entry], replaced: apertium_dix.Entry
    ) -> list[str]:
        return [entry_markup(x, Style(), **self._rewriter.heritage(replaced)) for x in entries]

    def _pardefs(self, entries: Sequence[apertium_dix.Entry]) -> list[Element]:
        """The elements that hold these entries: a name may be defined again."""
        elements = map(self._rewriter.element, entries)
        return list(dict.fromkeys(next(each.iterancestors("pardef")) for each in elements))

    def _changed(self, pardef: Element, changes: Sequence[Change], name: str) -> str:
        document = self._dictionary.document
        start, _, _, end = document.span(pardef)
        own = [change for change in changes if start <= change.start < end]
        return with_attributes(apply_changes(document.text, own, start, end), n=name)


def _paths(entry: apertium_dix.Entry) -> list[apertium_dix.Entry]:
    """Each of an entry's paths, as an entry of its own."""
    both, analysed, generated = entry.paths()
    return [
        *(apertium_dix.Entry((pair,)) for pair in both),
        *(apertium_dix.Entry((pair,), generable=False) for pair in analysed),
        *(apertium_dix.Entry((pair,), analysable=False) for pair in generated),
    ]


def _after(head: Pair, path: apertium_dix.Entry) -> Pair:
    (pair,) = path.pieces
    assert isinstance(pair, Pair)
    return Pair(head.left + pair.left, head.right + pair.right)
