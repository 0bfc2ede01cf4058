"""Merging a colleague's store: their decisions are made again here, under their names."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from lexforge.curation.edits import replace_lexeme
from lexforge.curation.reverting import is_reversible, reverse
from lexforge.curation.verdicts import in_force, update_state, verdicts_on
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme
from lexforge.project import Project, lexicon_of
from lexforge.store import Connection, conflicts, decisions, lexemes, lineages, paradigms, queue
from lexforge.store.conflicts import Conflict
from lexforge.store.counterparts import Counterparts
from lexforge.store.decisions import Action, Decision, Manner, Stage
from lexforge.store.holdings import Use, held, uses
from lexforge.store.lexemes import Origin, State
from lexforge.store.records import Choice
from lexforge.store.succession import store_rival

# Not the other side of a conflict, which is stored and was never in use.
_WAS_USED = lexemes.NOT_REMOVED | decisions.DECIDED_ON


@dataclass
class MergeReport:
    taken: list[Decision] = field(default_factory=list)  # as they are logged here
    agreed: list[Decision] = field(default_factory=list)  # the same had been decided here
    conflicts: list[Conflict] = field(default_factory=list)
    paradigms: list[str] = field(default_factory=list)  # those that came with the decisions
    passed_over: Counter[str] = field(default_factory=Counter)  # by reason
    batch: int = 0  # by which `undo` takes all of it back


def merge(project: Project, store: str | Path) -> MergeReport:
    """Take another store's decisions that this one lacks. Where the two disagree, ours stay."""
    with Project(store) as other:
        ours, theirs = (f"{each.language.code} ({each.tagset} tags)" for each in (project, other))
        if ours != theirs or project.language.dix != other.language.dix:
            raise LexforgeError(
                f"{other.store.name} is a lexicon of {theirs}, and this one of {ours}. "
                "Only stores of one language and variety can be merged."
            )
        with other.store.reading() as there, project.store.writing() as db:
            return _Merger(db, there, other.store.name).run()


class _Merger:
    def __init__(self, db: Connection, there: Connection, name: str) -> None:
        self.db, self.there, self.name = db, there, name
        self.report = MergeReport()
        self._paradigms = Counterparts(db, there)
        self._agreeing: dict[str, bool] = {}
        self._our_log, self._their_log = _history(db), _history(there)

    def run(self) -> MergeReport:
        known = {_identity(each): each for each in self._our_log.values()}
        earlier, log = set(conflicts.waiting(self.db)), self._their_log
        standing = {each.id for each in decisions.load(self.there, decisions.VERDICT)}
        for decision in log.values():
            if _identity(decision) in known:
                continue
            if decision.undoes and (undone := known.get(_identity(log[decision.undoes]))):
                self._undo(decision, undone)
            elif decision.id in standing and decision.stage is Stage.SECOND:
                self.report.passed_over["second opinions"] += 1
            elif decision.id in standing:
                self._take(decision)
        queue.reopen_known(self.db)
        self.report.paradigms = self._paradigms.brought
        self.report.conflicts = [x for x in conflicts.waiting(self.db) if x not in earlier]
        return self.report

    def _undo(self, undoing: Decision, ours: Decision) -> None:
        """They have taken back a decision that both stores have."""
        this = decisions.having(id=ours.id)
        if decisions.load(self.db, this, decisions.UNDOABLE) and is_reversible(self.db, ours):
            self.report.taken.append(
                self._log(undoing._replace(undoes=ours.id), reverse(self.db, ours))
            )
        elif decisions.load(self.db, this, decisions.STANDING):
            self.report.passed_over["undos of decisions that were built on here"] += 1

    def _take(self, decision: Decision) -> None:
        if decision.action is Action.FLAG and verdicts_on(self.db, decision.word):
            self.report.passed_over["flags on words that are decided here"] += 1
            return
        if decision.choice.paradigm:
            self._extend(decision)
            return
        effects = decisions.effects_of(self.there, decision)
        gone, come = lexemes.retired_and_added(self.there, effects)
        lemmas = {each.lemma for each in (*gone, *come)}
        here = lexemes.by_lemmas(self.db, lemmas, lexemes.NOT_REMOVED)
        old, present = (self._twins(side, here) for side in (gone, come))
        binding = in_force(verdicts_on(self.db, decision.word)) if decision.word else None
        if binding and (binding.action is Action.FLAG or self._was_seen(binding, decision)):
            binding = None
        others = [x for x in here if x not in (*old, *present) and not x.exclusion]
        rivals = self._rivals(gone, come, binding, others)
        is_there = len(present) == len(come)

        is_done = not old and is_there and (come or not rivals) and (effects or binding)
        if self._outcomes_agree(lemmas, bool(gone or here)) or is_done:
            self.report.agreed.append(self._note(decision))
        elif len(old) < len(gone) or rivals or binding or (not gone and self._were_retired(come)):
            self._dispute(decision, gone, come, [*old, *rivals])
        else:
            new = [] if is_there else list(map(self._paradigms.brought_over, come))
            changed = self._carry_out(decision, gone, old, new)
            choice = decision.choice._replace(lexeme=new[0] if new else decision.choice.lexeme)
            self.report.taken.append(self._log(decision._replace(choice=choice), changed))

    def _outcomes_agree(self, lemmas: set[str], is_known: bool) -> bool:
        """Whether we had these words, before the merge, just as all their decisions leave them.

        So it is when a newer source has their work. Their first tries must not be made again.
        Where neither side has a lemma, that counts only if it `is_known`: one side once had it.
        """
        for lemma in lemmas - self._agreeing.keys():
            ours, theirs = (
                lexemes.by_lemmas(db, [lemma], lexemes.IN_USE) for db in (self.db, self.there)
            )
            is_same = len(ours) == len(theirs) == len(self._twins(theirs, ours))
            self._agreeing[lemma] = is_known and is_same
        return bool(lemmas) and all(self._agreeing[lemma] for lemma in lemmas)

    def _carry_out(
        self, decision: Decision, gone: list[Lexeme], old: list[Lexeme], new: list[Lexeme]
    ) -> list[tuple[int, State]]:
        variety = held(self.there, lineages.relatives(gone[0].id))[-1].variety if gone else ""
        origin = Origin.AUTOMATIC if decision.manner is Manner.AUTOMATIC else Origin.REVIEWED
        return [
            effect
            for pair in zip_longest(old, new)
            for effect in replace_lexeme(self.db, *pair, variety, origin)
        ]

    def _extend(self, decision: Decision) -> None:
        theirs = paradigms.extended_with(
            self.there, decision.choice.paradigm, decision.choice.added
        )
        if not theirs:
            self.report.passed_over["endings that their source has since taken or dropped"] += 1
            return
        name = self._paradigms.name_here(theirs)
        present = paradigms.by_names(self.db, [name])[name].endings
        if added := tuple(row for row in decision.choice.added if row not in present):
            paradigms.extend(self.db, name, added)
            choice = Choice(added=added, paradigm=name)
            self.report.taken.append(self._log(decision._replace(choice=choice)))
        else:
            self.report.agreed.append(self._note(decision))

    def _twins(self, theirs: list[Lexeme], here: list[Lexeme]) -> list[Lexeme]:
        """Those of our lexemes that are the same as theirs, however either store names them."""
        found: list[Lexeme] = []
        for lexeme in theirs:
            table, renamed = _table(self.there, lexeme), self._paradigms.renamed(lexeme)
            alike = (
                x for x in here if (renamed and x[:3] == renamed[:3]) or _table(self.db, x) == table
            )
            same = [x for x in alike if x.exclusion == lexeme.exclusion and x not in found]
            found += sorted(same, key=lambda each: each.id != lexeme.id)[:1]
        return found

    def _rivals(
        self, gone: list[Lexeme], come: list[Lexeme], binding: Decision | None, others: list[Lexeme]
    ) -> list[Lexeme]:
        """What was made here for the same card, or for the same cells of the same lemma."""
        made = decisions.effects_of(self.db, binding).items() if binding else []
        latest = (lineages.latest(self.db, id_) for id_, state in made if state is State.ACTIVE)
        rivals = lexemes.by_ids(self.db, lexemes.active_among(self.db, latest))
        tags = {use[2] for each in (*gone, *come) for use in _table(self.there, each)}
        # A homonym that they have, or went on to change, is one that they knew of.
        theirs = lexemes.by_lemmas(self.there, {x.lemma for x in others}, _WAS_USED)
        seen = self._twins([each for each in theirs if each not in come], others)
        rivals += (
            x for x in others if x not in seen and tags & {use[2] for use in _table(self.db, x)}
        )
        return list(dict.fromkeys(rivals))

    def _was_seen(self, ours: Decision, theirs: Decision) -> bool:
        """Whether they knew of our decision when they made theirs, as in settling a dispute."""
        before = decisions.load(
            self.there, decisions.having(word=ours.word), decisions.between(0, theirs.id)
        )
        return _identity(ours) in map(_identity, before)

    def _were_retired(self, come: list[Lexeme]) -> bool:
        """Whether they add a word that was retired here, and do not know of that."""
        namesakes = lexemes.by_lemmas(self.db, {x.lemma for x in come}, lexemes.NOT_WITHDRAWN)
        if not (twins := self._twins(come, namesakes)):
            return False
        seen = set(map(_identity, self._their_log.values()))
        ours = decisions.load(
            self.db, decisions.on_lexeme(*(x.id for x in twins)), decisions.STANDING
        )
        unseen = (decisions.effects_of(self.db, x) for x in ours if _identity(x) not in seen)
        return any(effects.get(x.id) is State.RETIRED for effects in unseen for x in twins)

    def _dispute(
        self, decision: Decision, gone: list[Lexeme], come: list[Lexeme], ours: list[Lexeme]
    ) -> None:
        lemmas = [each.lemma for each in (*come, *gone, *ours)]
        namesakes = lexemes.by_lemmas(self.db, set(lemmas), lexemes.NOT_WITHDRAWN)
        forerunners = self._twins(gone, namesakes)
        conflicts.forget(self.db, lemmas, {each.id for each in (*ours, *forerunners)})
        relative = next((each.id for each in (*ours, *forerunners)), None)
        brought = map(self._paradigms.brought_over, come)
        theirs = tuple(store_rival(self.db, each, relative) for each in brought)
        here = "rejected or retired" if not ours else "changed" if gone else "added"
        there = (
            "changed" if gone and come else "added" if come else "retired" if gone else "rejected"
        )
        reason = f"{here} here, {there} there by {decision.reviewer}"
        ids = tuple(each.id for each in ours)
        conflict = conflicts.add(self.db, Conflict(lemmas[0], reason, self.name, ids, theirs))
        self._note(decision, conflict.id)

    def _note(self, decision: Decision, conflict: int = 0) -> Decision:
        """Log a decision that changes nothing here, so that it is not merged again."""
        choice = Choice(conflict=conflict)
        return self._log(decision._replace(word="", forms=(), choice=choice, stage=Stage.FIRST))

    def _log(self, decision: Decision, changed: Iterable[tuple[int, State]] = ()) -> Decision:
        choice = decision.choice._replace(merged_from=self.name)
        decision = decision._replace(batch=self.report.batch, choice=choice)
        logged = decisions.append(self.db, decision, changed)
        self.report.batch = logged.batch
        if decision.word and (item := queue.find(self.there, decision.word)):
            queue.ensure(self.db, item)
        if decision.word:
            update_state(self.db, decision.word)
        return logged


def _history(db: Connection) -> dict[int, Decision]:
    """The log by id, without merges that were undone: those say nothing against the decisions."""
    log = {each.id: each for each in decisions.load(db)}
    for each in list(log.values()):
        if each.undoes and log[each.undoes].choice.merged_from and not each.choice.merged_from:
            del log[each.id], log[each.undoes]
    return log


def _identity(decision: Decision) -> tuple[object, ...]:
    """What makes a decision the same one in any store that it has reached."""
    return decision.made_at, decision.reviewer, decision.action, decision.detail


def _table(db: Connection, lexeme: Lexeme) -> set[Use]:
    return uses(lexicon_of(db, [lexeme]), [lexeme])
