"""Finding another store's paradigms in this one, which may hold another version of the source."""

import sqlalchemy as sa

from lexforge.lexicon import Lexeme, Paradigm
from lexforge.lexicon.edits import paradigm_names, renamed_paradigms
from lexforge.lexicon.induction import free_name
from lexforge.store import paradigms
from lexforge.store.records import Derivation
from lexforge.store.succession import corrects, differ


class Counterparts:
    """Names alone prove nothing: a newer dix may have renamed a paradigm, or reused its name."""

    def __init__(self, db: sa.Connection, there: sa.Connection) -> None:
        self._db = db
        self._ours, self._theirs = paradigms.originals(db), paradigms.originals(there)
        self._our_pardefs, self._their_pardefs = map(paradigms.from_sources, (db, there))
        self._derivations = paradigms.derivations(there)
        self._found: dict[str, str] = {}
        self.brought: list[str] = []

    def renamed(self, lexeme: Lexeme) -> Lexeme | None:
        """Their lexeme with our names; None if one of its paradigms is not here."""
        names = {name: self._find(name) for name in paradigm_names(lexeme)}
        return renamed_paradigms(lexeme, names) if all(names.values()) else None

    def brought_over(self, lexeme: Lexeme) -> Lexeme:
        """The same, after storing the paradigms that are not here."""
        names = {name: self.name_here(name) for name in paradigm_names(lexeme)}
        return renamed_paradigms(lexeme, names)._replace(id=0)

    def name_here(self, name: str) -> str:
        if not self._find(name):
            table, derivation = self._as_wanted_here(name)
            self._found[name] = free_name(name, set(paradigms.names(self._db)))
            paradigms.add(self._db, Paradigm(self._found[name], table.endings), derivation)
            self.brought.append(self._found[name])
        return self._found[name]

    def _find(self, name: str) -> str:
        if name not in self._found:
            is_pardef = name in self._their_pardefs
            self._found[name] = (is_pardef and self._pardef(name)) or self._made_here(name)
        return self._found[name]

    def _pardef(self, name: str) -> str:
        theirs, has_name = self._theirs[name], name in self._our_pardefs
        if has_name and not differ(theirs, self._ours[name]):
            return name
        # One with a new name is likelier to be its heir than one that both stores have.
        for other in sorted(self._our_pardefs, key=lambda x: (x in self._their_pardefs, x)):
            if not differ(theirs, self._ours[other]):
                return other
        return name if has_name and corrects(self._ours[name], theirs) else ""

    def _made_here(self, name: str) -> str:
        table, derivation = self._as_wanted_here(name)
        derived = paradigms.derivations(self._db).items()
        names = [name, *(x for x, each in derived if derivation and each.base == derivation.base)]
        known = paradigms.by_names(self._db, names)
        # One that has gained endings here since is still the same paradigm.
        versions = (each[x] for x in names for each in (known, self._ours) if x in each)
        return next((each.name for each in versions if not differ(table, each)), "")

    def _as_wanted_here(self, name: str) -> tuple[Paradigm, Derivation | None]:
        """An edited copy is made anew from our version of its base, if that has the old endings."""
        edit = self._derivations.get(name)
        if edit and edit.base != name and (found := self._find(edit.base)):
            base = paradigms.by_names(self._db, [found])[found]
            if set(edit.removed) <= set(base.endings):
                return Paradigm(name, edit.applied(base)), edit._replace(base=found)
        return self._theirs[name], None
