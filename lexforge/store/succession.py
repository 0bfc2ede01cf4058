"""What becomes of stored paradigms, and of the lexemes that use them, when a source brings its own.

Lexemes follow a paradigm that is renamed or corrected. Where its name has come to mean another
table, those that the source does not list keep theirs, under a spare name.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from lexforge.lexicon import Lexeme, Paradigm
from lexforge.lexicon.edits import paradigm_names, renamed_paradigms, rows_between
from lexforge.lexicon.induction import free_name
from lexforge.lexicon.retagging import Retagging
from lexforge.lexicon.source import DIX, Source
from lexforge.store import conflicts, lexemes, lineages, paradigms, schema, settings
from lexforge.store.changes import Changes
from lexforge.store.conflicts import Conflict, Side
from lexforge.store.holdings import Held, held
from lexforge.store.lexemes import NOT_WITHDRAWN, Origin, State
from lexforge.store.records import Derivation

_table, _lexeme = schema.paradigms, schema.lexemes.c
_IMPORTED = _lexeme.origin == Origin.IMPORTED.value


def save_paradigms(db: sa.Connection, source: Source, source_id: int, same_file: bool) -> Changes:
    """Store the source's paradigms over those of the same name.

    With `same_file`, they differ only because another variety was chosen.
    """
    new, old, derivations = source.paradigms, paradigms.originals(db), paradigms.derivations(db)
    own = set(db.scalars(sa.select(_table.c.name).where(_table.c.source_id == source_id)))
    changed = [name for name in old if name in new and differ(old[name], new[name])]
    # The paradigms of a table are induced anew, so only a dix can be said to drop one.
    dropped = sorted(own - new.keys()) if source.format == DIX else []
    retagged = _retagged(old, {*changed, *dropped}, new)
    users = _users(
        db, {*changed, *dropped, *retagged, *(derivations if changed or dropped else ())}
    )
    moves = _moves(source, source_id, users)
    heirs = {x: y for x in (*changed, *dropped) if (y := _heir(old[x], source, moves[x], old))}
    corrected = [name for name in changed if name in own]
    report = Changes(changed_paradigms=corrected, renamed_paradigms=dict(heirs))

    # Retagged paradigms fare as their bases do, as if the source had them too.
    remade: dict[str, Paradigm] = {}
    for name, retagging in retagged.items():
        for base in {retagging.base, heirs.get(retagging.base, "")} & new.keys():
            if (table := retagging._replace(base=base).applied(new[base])).endings:
                remade[table.name] = table
                if base != retagging.base:
                    heirs[name] = table.name
    remade = {name: table for name, table in remade.items() if name not in new}
    new = {**new, **remade}

    # Lexemes follow a new table if it corrects the old one, and most of the source's kept to it.
    taken, spares, followed = {*old, *new}, {}, {}
    for name in (*changed, *dropped, *retagged):
        heir = new.get(heirs.get(name, name))
        if heir and differ(old[name], heir):
            taken.add(spare := free_name(name, taken))
            spares[name] = Paradigm(spare, paradigms.by_names(db, [name])[name].endings)
            stayed = name in heirs or 2 * moves[name][name] >= moves[name].total()
            followed[name] = name in own and (same_file or (stayed and corrects(heir, old[name])))
            if name in retagged:
                followed[name] = followed.get(retagged[name].base, False)
    succession = _Succession(db, source.name, new, heirs, spares, followed, same_file, report)
    for each in users:
        succession.carry_over(each, is_listed=each.source_id == source_id)

    for batch in schema.batches(name for name in old if name in new):
        db.execute(sa.delete(_table).where(_table.c.name.in_(batch)))
    # Those that the source has dropped stay, as our own: lexemes added here may use them.
    db.execute(sa.update(_table).where(_table.c.source_id == source_id).values(source_id=None))
    paradigms.insert(db, source.paradigms.values(), settings.version(db).revision, source_id)
    paradigms.insert(db, remade.values(), settings.version(db).revision, None)
    paradigms.replace_patterns(db, source_id, source.patterns)
    # What was edited here is applied again to the new tables.
    for name, derivation in derivations.items():
        if name == derivation.base:
            succession.extend_again(derivation, was_dropped=name in dropped)
        elif name not in new:
            succession.derive_again(name, derivation, old[derivation.base], users)
    paradigms.follow_bases(db)
    return report


@dataclass
class _Succession:
    db: sa.Connection
    source_name: str
    new: Mapping[str, Paradigm]
    heirs: dict[str, str]  # new names
    spares: dict[str, Paradigm]  # for each paradigm whose table changes, the old table
    followed: dict[str, bool]  # and whether that is a correction
    same_file: bool
    changes: Changes

    def carry_over(self, each: Held, *, is_listed: bool) -> None:
        """Give a lexeme the new names, and report it if it is ours and a table of it changes."""
        lexeme = renamed_paradigms(each.lexeme, self.heirs)
        touched = [] if is_listed else [x for x in paradigm_names(each.lexeme) if x in self.spares]
        kept = [name for name in touched if not self.followed[name]]
        if (chosen := self._with_old_tables(each.lexeme, kept)) != each.lexeme:
            lexemes.rewrite_entries(self.db, chosen)
        if not (touched and each.is_ours and each.state == State.ACTIVE) or self.same_file:
            return
        pairs = [(self.spares[x], self.new[self.heirs.get(x, x)]) for x in touched]
        if not kept:
            self.changes.followers.append(chosen)
            if lineages.ids(self.db, lineages.relatives(each.id), _IMPORTED):
                return  # an edit of the source's word says nothing of the cells that it left alone
        # Forms that are only gained are nobody's loss, and another cut of the stem is no rival.
        if any(rows_between(old.endings, new.endings).removed for old, new in pairs) and all(
            _same_cut(new, old) for old, new in pairs
        ):
            rival = lexeme if kept else self._with_old_tables(each.lexeme, touched)
            mine, other = (each.id,), (store_rival(self.db, rival, each.id),)
            reason = f"uses {touched[0]}, which has other endings there"
            sides = (mine, other, Side.OURS) if kept else (other, mine, Side.THEIRS)
            self._report(each, reason, *sides)

    def extend_again(self, extension: Derivation, *, was_dropped: bool) -> None:
        name = self.heirs.get(extension.base, extension.base)
        if name != extension.base and extension.base not in self.new:
            paradigms.update(self.db, paradigms.originals(self.db)[extension.base], None)
        if (base := self.new.get(name)) and self.followed.get(extension.base, True):
            added = rows_between(base.endings, [*base.endings, *extension.added]).added
            former = sorted({*extension.former_names, extension.base} - {name})
            derivation = Derivation(name, (), added, tuple(former))
            grown = Paradigm(name, derivation.applied(base))
            paradigms.update(self.db, grown, derivation if added else None)
        elif base or was_dropped:
            self.changes.abandoned_paradigms.append(extension.base)

    def derive_again(
        self, name: str, derivation: Derivation, old: Paradigm, users: Collection[Held]
    ) -> None:
        """Make an edited copy follow its base, except in the cells that were edited."""
        copy = paradigms.by_names(self.db, [name])[name]
        if not self.followed.get(old.name, True):
            paradigms.update(self.db, copy, None)
            return
        base = self.new.get(self.heirs.get(old.name, old.name), old)
        cells, struck = {x[1:3] for x in derivation.removed}, {x[:3] for x in derivation.removed}
        known = {row[:3] for row in (*old.endings, *derivation.added)}
        rivals = {row[:3] for row in base.endings if row[1:3] in cells} - known
        also = (row for row in base.endings if row[:3] in struck or row[:3] in rivals)
        removed = (row for row in (*derivation.removed, *also) if row not in copy.endings)
        derivation = Derivation(base.name, tuple(dict.fromkeys(removed)), derivation.added)
        paradigms.update(self.db, copy, derivation)
        if self.same_file or (set(derivation.applied(base)) == set(copy.endings) and not rivals):
            return
        for each in users:
            if each.state == State.ACTIVE and name in paradigm_names(each.lexeme):
                self.changes.followers.append(each.lexeme)
                if rivals:
                    rival = renamed_paradigms(each.lexeme, {**self.heirs, name: base.name})
                    theirs = (store_rival(self.db, rival, each.id),)
                    reason = "a form corrected here is corrected otherwise there"
                    self._report(each, reason, (each.id,), theirs, Side.OURS)

    def _with_old_tables(self, lexeme: Lexeme, names: Collection[str]) -> Lexeme:
        for spare in (self.spares[name] for name in names):
            if spare.name not in paradigms.by_names(self.db, [spare.name]):
                paradigms.insert(self.db, [spare], settings.version(self.db).revision, None)
        return renamed_paradigms(lexeme, self.heirs | {x: self.spares[x].name for x in names})

    def _report(
        self, each: Held, reason: str, ours: tuple[int, ...], theirs: tuple[int, ...], side: Side
    ) -> None:
        lemma = each.lexeme.lemma
        conflicts.add(self.db, Conflict(lemma, reason, self.source_name, ours, theirs, side))


def store_rival(db: sa.Connection, rival: Lexeme, relative: int | None) -> int:
    """Store, out of use, the side of a conflict that does not prevail."""
    (stored,) = lexemes.add(db, [rival], Origin.REVIEWED)
    lexemes.update(db, [stored.id], state=State.RETIRED.value)
    if relative:
        lineages.join(db, relative, [stored.id])
        lineages.hand_down_details(db, relative, [stored.id])
    return stored.id


def _retagged(
    stored: Mapping[str, Paradigm], bases: Collection[str], listed: Collection[str]
) -> dict[str, Retagging]:
    """The paradigms that were made here by retagging these, and that the source has not taken."""
    named = ((name, Retagging.named(name)) for name in stored if name not in listed)
    return {name: each for name, each in named if each and each.base in bases}


def _users(db: sa.Connection, names: set[str]) -> list[Held]:
    everyone = held(db, NOT_WITHDRAWN) if names else []
    return [each for each in everyone if names.intersection(paradigm_names(each.lexeme))]


def _moves(source: Source, source_id: int, users: Collection[Held]) -> dict[str, Counter[str]]:
    """For each paradigm, what the source's own lexemes now have in its place."""
    now = {
        (lexeme.lemma, entry.stem): entry
        for lexeme in (source.lexemes if users else ())
        for entry in lexeme.entries
    }
    twice = Counter((x.lemma, entry.stem) for x in source.lexemes if users for entry in x.entries)
    moves: dict[str, Counter[str]] = defaultdict(Counter)
    for lexeme in (each.lexeme for each in users if each.source_id == source_id):
        for entry in lexeme.entries:
            if twice[key := (lexeme.lemma, entry.stem)] == 1:
                names = entry.paradigm_names(), now[key].paradigm_names()
                for before, after in zip(*map(reversed, names), strict=False):
                    moves[before][after] += 1
    return moves


def _heir(old: Paradigm, source: Source, moves: Counter[str], known: Mapping[str, Paradigm]) -> str:
    """The paradigm's new name; "" if it has none."""
    new = source.paradigms
    favourite = max(moves, key=moves.__getitem__, default="")
    if favourite == old.name:
        return ""
    if favourite in new and not differ(old, new[favourite]):
        return favourite
    # A paradigm that stays may be corrected into the twin of another, which is no renaming.
    others = (x for x in new.values() if x.name not in known or old.name not in new)
    if twin := next((x.name for x in others if not differ(old, x)), ""):
        return twin
    is_new = favourite in new and favourite not in known and old.name not in new
    return favourite if is_new and corrects(new[favourite], old) else ""


def differ(one: Paradigm, other: Paradigm) -> bool:
    return set(one.endings) != set(other.endings) and any(rows_between(one.endings, other.endings))


def _same_cut(new: Paradigm, old: Paradigm) -> bool:
    return {row.lemma for row in old.endings} <= {row.lemma for row in new.endings}


def corrects(new: Paradigm, old: Paradigm) -> bool:
    return _same_cut(new, old) and 2 * len({*old.endings} & {*new.endings}) >= len(old.endings)
