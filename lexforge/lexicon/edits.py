"""An edit is a difference: it takes rows from a lexeme, gives it others, and leaves the rest."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lexforge.lexicon.analyser import Lexicon
from lexforge.lexicon.induction import free_name, induce_lexeme
from lexforge.lexicon.model import Entry, Lexeme, Paradigm, Row
from lexforge.lexicon.retagging import Retagging

# More new rows than this are worth a paradigm of their own.
_FEW_ROWS = 8


class RowChanges(NamedTuple):
    removed: tuple[Row, ...] = ()
    added: tuple[Row, ...] = ()

    def listed(self) -> list[tuple[str, Row]]:
        """Each row as "removed" or "added", with those of one cell together."""
        cells = defaultdict(list)
        for change, rows in zip(self._fields, self, strict=True):
            for row in rows:
                cells[row.lemma, row.tag].append((change, row))
        return [each for cell in cells.values() for each in cell]


class Edited(NamedTuple):
    """A lexeme that is not stored yet, with the new paradigms that it needs."""

    lexeme: Lexeme
    paradigms: dict[str, Paradigm]
    bases: dict[str, str]  # for a new paradigm that is an edited copy, the name of the original


def row_change(change: str, row: Row) -> dict[str, str]:
    """A line of a listing of changes."""
    use = "" if row.analysable and row.generable else "generation" if row.generable else "analysis"
    return {
        "change": change,
        "form": row.form,
        "lemma": row.lemma,
        "tag": row.tag,
        "use": use and f"{use} only",
    }


def changed_rows(
    rows: Iterable[Row], removed: Collection[Row], added: Collection[Row]
) -> tuple[Row, ...]:
    """The rows after a change. A new one takes the place of an old one with its lemma and tag."""
    result: list[Row] = []
    for row in rows:
        result += [new for new in added if new[1:3] == row[1:3]] if row in removed else [row]
    return tuple(dict.fromkeys([*result, *added]))


def rows_between(before: Sequence[Row], after: Sequence[Row]) -> RowChanges:
    """What a table has lost and gained. A row that works both ways hides its one-way copies."""
    old, new = _merged(before), _merged(after)
    return RowChanges(tuple(x for x in old if x not in new), tuple(x for x in new if x not in old))


def changes_between(before: Lexicon, after: Lexicon) -> Iterator[tuple[str, Row]]:
    """Each row that is "removed" or "added", by lemma. Only lexemes that differ are inflected."""
    shared = before.paradigms.keys() & after.paradigms.keys()
    revised = {name for name in shared if before.paradigms[name] != after.paradigms[name]}
    old, new = ({(x.lemma, x.entries) for x in each.lexemes} for each in (before, after))
    lemmas = {lemma for lemma, _ in old ^ new}
    lemmas.update(x.lemma for x in after.lexemes if revised.intersection(paradigm_names(x)))
    for lemma in sorted(lemmas):
        tables = (
            [x for each in side.lookup(lemma) for x in side.inflect(each)]
            for side in (before, after)
        )
        yield from rows_between(*tables).listed()


def edit_rows(
    lexeme: Lexeme, lexicon: Lexicon, changes: RowChanges, may_share: Callable[[str, str], bool]
) -> Edited:
    """The lexeme after these changes. An entry that loses no row stays as it is.

    One that does gets a paradigm that differs from its own in just those endings. That is a known
    one if there is any that `may_share(own, known)` allows. Other new rows get entries.
    """
    known = ChainMap[str, Paradigm]({}, lexicon.paradigms)  # type: ignore[arg-type]
    view, removed = Lexicon([], known), {row[:3] for row in changes.removed}
    bases: dict[str, str] = {}
    entries = []
    for entry in lexeme.entries:
        rows = view.inflect(lexeme._replace(entries=(entry,)))
        lost = [row for row in rows if row[:3] in removed]
        if not lost:
            entries.append(entry)
        elif parts := _around_paradigm(entry, view):
            if not (endings := _edited_endings(parts, lost, changes.added)):
                continue
            base = parts.paradigm.name
            alike = (x.name for x in known.values() if _has_exactly(x, endings))
            name = next((x for x in alike if bases.get(x) == base or may_share(base, x)), None)
            if name is None:
                name = free_name(_named_after(parts), known)
                known[name], bases[name] = Paradigm(name, endings), base
            entries.append(with_last_paradigm(entry, name))

    # An ending serves all stems, so mlekom went with mlijekom. It was not named, and comes back.
    kept = [row for row in lexicon.inflect(lexeme) if row[:3] not in removed]
    present = set(_merged(view.inflect(lexeme._replace(entries=tuple(entries)))))
    missing = [row for row in _merged([*changes.added, *kept]) if row not in present]
    if len(missing) > _FEW_ROWS:
        rest, new = induce_lexeme(lexeme.lemma, missing, known)
        known.update((each.name, each) for each in new)
        entries += rest.entries
    else:
        entries += (Entry(*row[:2], "", (Row("", "", row.tag),), *row[3:]) for row in missing)
    return Edited(lexeme._replace(entries=tuple(entries)), dict(known.maps[0]), bases)


def with_alternation(new: Lexeme, old: Lexeme, lexicon: Lexicon) -> Lexeme:
    """Another inflection of a word, with the yat that the word had: ml-ije-k-o like "selo"."""
    model = old.entries[0]
    # An alternation is a paradigm straight after the stem, with one spelling here and no tag.
    if not (model.paradigm and model.middle and isinstance(model.middle[0], str)):
        return new
    stems = lexicon.entry_stems(model._replace(middle=model.middle[:1], generable=True))
    written = [stem for stem in stems if stem.generable and not stem.tag]
    if len(written) != 1:
        return new
    form, lemma = written[0][:2]

    def alternating(entry: Entry) -> Entry:
        start = entry.stem.removesuffix(entry.lemma_stem)  # naj-
        rest = entry.lemma_stem[len(lemma) :]
        if entry.middle or (entry.stem, entry.lemma_stem) != (start + form + rest, lemma + rest):
            return entry
        middle = (model.middle[0], *([Row(rest, rest)] if rest else []))
        return entry._replace(stem=start + model.stem, lemma_stem=model.lemma_stem, middle=middle)

    return new._replace(entries=tuple(map(alternating, new.entries)))


def paradigm_names(lexeme: Lexeme) -> list[str]:
    return list(dict.fromkeys(name for entry in lexeme.entries for name in entry.paradigm_names()))


def renamed_paradigms(lexeme: Lexeme, names: Mapping[str, str]) -> Lexeme:
    entries = (
        entry._replace(
            paradigm=names.get(entry.paradigm, entry.paradigm),
            middle=tuple(names.get(x, x) if isinstance(x, str) else x for x in entry.middle),
        )
        for entry in lexeme.entries
    )
    return lexeme._replace(entries=tuple(entries))


class _Parts(NamedTuple):
    """An entry around its last paradigm. In "look up", words follow that."""

    stems: list[Row]
    paradigm: Paradigm
    tail: list[Row]

    def rows(self, ending: Row) -> list[Row]:
        return [
            row for stem in self.stems for x in stem.join([ending]) for row in x.join(self.tail)
        ]


def _around_paradigm(entry: Entry, lexicon: Lexicon) -> _Parts | None:
    if not (names := entry.paradigm_names()):
        return None
    at = _place_of_paradigm(entry)
    stems = lexicon.entry_stems(entry._replace(middle=entry.middle[:at]))
    tail = lexicon.entry_stems(Entry("", "", "", entry.middle[at + 1 :]))
    return _Parts(stems, lexicon.paradigm(names[-1]), tail)


def _place_of_paradigm(entry: Entry) -> int:
    parts = (*entry.middle, entry.paradigm)
    return max(n for n, part in enumerate(parts) if part and isinstance(part, str))


def with_last_paradigm(entry: Entry, name: str) -> Entry:
    if entry.paradigm:
        return entry._replace(paradigm=name)
    at = _place_of_paradigm(entry)
    return entry._replace(middle=(*entry.middle[:at], name, *entry.middle[at + 1 :]))


def _edited_endings(parts: _Parts, lost: list[Row], added: Sequence[Row]) -> tuple[Row, ...]:
    """The endings without those of the lost rows, and with the new forms that fit the stem."""
    gone = {
        ending: rows
        for ending in parts.paradigm.endings
        if not set(rows := parts.rows(ending)).isdisjoint(lost)
    }
    new = []
    if len(parts.stems) == 1:
        head, tail = parts.stems[0].form, parts.tail[0].form
        for ending, (old,) in gone.items():
            for row in added:
                form = row.form.removeprefix(head).removesuffix(tail)
                if row[1:] == old[1:] and head + form + tail == row.form:
                    new.append(ending._replace(form=form))
    return changed_rows(parts.paradigm.endings, gone, new)


def _has_exactly(paradigm: Paradigm, endings: Sequence[Row]) -> bool:
    return len(paradigm.endings) == len(endings) and set(paradigm.endings) == set(endings)


def _named_after(parts: _Parts) -> str:
    """As a dix would name it: profesor__n for what was Škot__n."""
    base = parts.paradigm
    word = f"{parts.stems[0].lemma}/{base.endings[0].lemma}".removesuffix("/")
    _, mark, kind = base.name.partition("__")
    if retagging := Retagging.named(base.name):  # a copy is no retagging, and must not seem one
        kind = retagging.new
    return "_".join((word + mark + kind).split()) or base.name


def _merged(rows: Iterable[Row]) -> dict[Row, None]:
    by_triple: dict[tuple[str, ...], Row] = {}
    for row in rows:
        other = by_triple.setdefault(row[:3], row)
        if other[3:] != row[3:]:
            by_triple[row[:3]] = Row(*row[:3])
    return dict.fromkeys(by_triple.values())
