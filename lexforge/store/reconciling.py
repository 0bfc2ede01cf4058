"""The three-way merge of each word that was decided on here: the old source, the new one, and us.

If only one side has changed the word, or both alike, that stands. Otherwise it is a conflict.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import sqlalchemy as sa

from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.source import DIX, Source
from lexforge.store import conflicts, decisions, lexemes, lineages
from lexforge.store.conflicts import Conflict, Side
from lexforge.store.holdings import Held, Use, uses
from lexforge.store.lexemes import State


@dataclass
class _Word:
    """A lineage, as it was before the import, and what the source had and has of it."""

    members: list[Held]
    before: list[Lexeme] = field(default_factory=list)
    after: list[Lexeme] = field(default_factory=list)

    @property
    def in_use(self) -> list[Lexeme]:
        return [
            x.lexeme for x in self.members if x.state != State.RETIRED and not x.lexeme.exclusion
        ]

    @property
    def ours(self) -> list[Lexeme]:
        """Those made here and not retired, though they may be set aside for a twin."""
        return [x.lexeme for x in self.members if x.is_ours and x.lexeme in self.in_use]


@dataclass
class Reconciler:
    """It runs when the source's lexemes are stored: `fresh` ones active, `matched` as they were."""

    db: sa.Connection
    source: Source
    source_id: int
    lexicon: Lexicon
    is_other_view: bool
    disputed: set[int]  # the lexemes of the conflicts that were waiting before

    def reconcile(
        self,
        decided: Iterable[Held],
        matched: dict[int, Lexeme],
        fresh: Iterable[Lexeme],
        dropped: Iterable[Lexeme],
    ) -> None:
        """`decided` are whole lineages. `dropped` are the other lexemes that were withdrawn."""
        by_lineage = defaultdict(list)
        for each in decided:
            by_lineage[each.lineage or each.id].append(each)
        words = [self._word(members, matched) for members in by_lineage.values()]
        self._assign(words, fresh, dropped)
        for word in words:
            if _ids(word.after) != _ids(word.before):
                self._merge(word, was_disputed=any(x.id in self.disputed for x in word.members))
            elif self.is_other_view and not word.in_use and any(x.variety for x in word.members):
                self._report(word, "retired for another variety", [], Side.OURS)
            self._hand_down_details(word)

    @cached_property
    def _retired_on_purpose(self) -> set[int]:
        return decisions.retired_by(self.db, decisions.STANDING)

    @cached_property
    def _retired_by_undo(self) -> set[int]:
        return decisions.retired_by(self.db, decisions.having(action=decisions.Action.UNDO))

    def _word(self, members: list[Held], matched: dict[int, Lexeme]) -> _Word:
        before = [x.lexeme for x in members if x.source_id == self.source_id]
        after = [matched[x.id] for x in members if x.id in matched]
        return _Word(members, *([x for x in each if not x.exclusion] for each in (before, after)))

    def _assign(
        self, words: list[_Word], fresh: Iterable[Lexeme], dropped: Iterable[Lexeme]
    ) -> None:
        """Find each word's successors among the lexemes that the source has newly."""
        rivals, arrivals = defaultdict(list), defaultdict(list)
        for word in words:
            for lemma in {each.lexeme.lemma for each in word.members}:
                rivals[lemma].append(word)
        for lexeme in dropped:
            if lexeme.lemma in rivals and not lexeme.exclusion:
                rivals[lexeme.lemma].insert(0, _Word([], [lexeme]))
        for lexeme in fresh:
            if lexeme.lemma in rivals and not lexeme.exclusion:
                arrivals[lexeme.lemma].append(lexeme)
        for lemma, new in arrivals.items():
            for word in rivals[lemma]:
                # A dix does not mark lexemes, so one of ours may come back as two.
                if word.ours and self._uses(word.ours) == self._uses([*word.after, *new]):
                    word.after += new
                    new.clear()
            pairs = [(self._likeness(x, y), x, y) for x in rivals[lemma] for y in new]
            for likeness, word, lexeme in sorted(pairs, key=lambda pair: -pair[0]):
                if likeness and lexeme in new and len(word.after) < max(len(word.before), 1):
                    word.after.append(lexeme)
                    new.remove(lexeme)

    def _likeness(self, word: _Word, new: Lexeme) -> float:
        """0 for a mere homonym. What the source has just dropped is a likelier forerunner."""
        its = self._uses([new])
        tables = [self._uses([x]) for x in (*word.before, *(x.lexeme for x in word.members))]
        share = max(len(its & each) / len(its | each) for each in tables)
        has_tags = not {use[2] for use in its}.isdisjoint(use[2] for x in tables for use in x)
        has_class = any(each.word_class == new.word_class for each in word.before)
        if not word.before:
            return has_tags * (1 + share + 4 * (share == 1))
        return 1 + share + 4 * (share == 1) + has_tags + has_class

    def _merge(self, word: _Word, *, was_disputed: bool) -> None:
        members, ours, in_use = word.members, word.ours, word.in_use
        lineages.join(self.db, members[0].id, _ids(word.after))
        conflicts.forget(self.db, {x.lexeme.lemma for x in members}, {x.id for x in members})
        theirs, wanted = self._uses(word.after), self._uses(in_use)
        active = {x.id for x in members if x.state == State.ACTIVE and not x.lexeme.exclusion}
        # Untouched: the lexicon had the word just as the old source did.
        is_untouched = bool(word.before) and active <= _ids(word.before) <= _ids(in_use)
        # A lexeme that was retired here is in the source again.
        has_returned = any(x.state == State.RETIRED and x.id in _ids(word.after) for x in members)

        if theirs == wanted or (is_untouched and self._uses(ours) <= theirs):
            self._set(word.after, State.ACTIVE)
        elif is_untouched and word.after and not has_returned:
            self._set(ours, State.RETIRED)
            self._report(word, "taken from here, then changed there", ours, Side.THEIRS)
        elif not word.before and self._is_compatible(word, wanted, theirs):
            self._set(word.after, State.ACTIVE)
            if not in_use and any(x.id in self._retired_by_undo for x in members):
                self._report(word, "added here and undone, added there", [], Side.THEIRS)
        else:  # local work stands, and the source's lexemes wait out of use
            held_back = [each for each in word.after if each.id not in active]
            self._set(held_back, State.RETIRED)
            variety = next((each.variety for each in reversed(members) if each.variety), "")
            lexemes.update(self.db, _ids(held_back), variety=variety)
            staying = [x for x in in_use if x in ours or x.id in _ids(word.after)]
            self._set(staying, State.ACTIVE)
            if was_disputed or is_untouched or theirs != self._uses(word.before):
                self._report(word, _reason(word, is_untouched), staying, Side.OURS)

    def _is_compatible(self, word: _Word, wanted: set[Use], theirs: set[Use]) -> bool:
        """Whether a source that newly has the word contradicts nothing that was decided here."""
        if not wanted:
            return not any(
                x.was_struck_out or x.id in self._retired_on_purpose for x in word.members
            )
        if any(
            x.was_struck_out and theirs & (self._uses([x.lexeme]) - wanted) for x in word.members
        ):
            return False
        # A table may give a part of a word; a dix is written back, so its entry would stand twice.
        return not word.ours or wanted <= theirs or (theirs <= wanted and self.source.format != DIX)

    def _hand_down_details(self, word: _Word) -> None:
        if self.source.details and word.after and (heirs := _ids(word.ours) - _ids(word.after)):
            lineages.hand_down_details(self.db, word.after[0].id, heirs)

    def _report(self, word: _Word, reason: str, ours: Sequence[Lexeme], prevailing: Side) -> None:
        lemma = (*ours, *word.after, word.members[0].lexeme)[0].lemma
        here, there = (tuple(each.id for each in side) for side in (ours, word.after))
        conflicts.add(self.db, Conflict(lemma, reason, self.source.name, here, there, prevailing))

    def _set(self, some: Collection[Lexeme], state: State) -> None:
        lexemes.update(self.db, _ids(some), state=state.value)

    def _uses(self, some: Iterable[Lexeme]) -> set[Use]:
        return uses(self.lexicon, some)


def _reason(word: _Word, is_untouched: bool) -> str:
    there = "added" if not word.before else "changed" if word.after else "dropped"
    if is_untouched:
        return f"taken from here, then {there} there"
    is_edit = any(not each.is_ours or each.source_id for each in word.members)
    return (
        f"{'retired' if not word.in_use else 'changed' if is_edit else 'added'} here, {there} there"
    )


def _ids(some: Iterable[Lexeme]) -> set[int]:
    return {each.id for each in some}
