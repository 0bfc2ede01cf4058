"""Merging a source's lexemes with the stored ones, so that no local work is lost or doubled."""

from collections import defaultdict
from collections.abc import Iterable

import sqlalchemy as sa

from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.source import Source
from lexforge.store import conflicts, lexemes, lineages, paradigms, schema, settings, sources
from lexforge.store.changes import Changes
from lexforge.store.holdings import ANALYSE, Held, Use, held, namesakes, uses
from lexforge.store.lexemes import NOT_WITHDRAWN, Origin, State
from lexforge.store.reconciling import Reconciler
from lexforge.store.sources import StoredSource
from lexforge.store.succession import save_paradigms

_lexeme = schema.lexemes.c
_DECIDED_HERE = NOT_WITHDRAWN & (
    (_lexeme.origin != Origin.IMPORTED.value)
    | (_lexeme.state == State.RETIRED.value)
    | _lexeme.lineage.is_not(None)
)


def save(db: sa.Connection, source: Source, replacing: StoredSource | None) -> Changes:
    """Store a source, perhaps as the newer version of another."""
    revision = settings.next_revision(db, importing=True)
    source_id = sources.save_file(db, source, replacing)
    same_file = replacing is not None and replacing.checksum == source.checksum
    earlier = set(conflicts.waiting(db))
    changes = save_paradigms(db, source, source_id, same_file=same_file)
    disputed = {id_ for each in conflicts.waiting(db) for id_ in each.ours + each.theirs}

    own, decided = held(db, _lexeme.source_id == source_id, NOT_WITHDRAWN), held(db, _DECIDED_HERE)
    local = [each for each in decided if each.source_id is None]
    matches, unmatched = _match(source.lexemes, [*own, *local])
    matched = _keep(db, source, source_id, matches)
    dropped = _drop(db, [each for each in unmatched if each.source_id is not None])
    fresh = [lexeme for lexeme, match in zip(source.lexemes, matches, strict=True) if not match]
    new_ids = lexemes.insert(db, fresh, Origin.IMPORTED, revision, source_id)
    _save_details(db, source, matches, new_ids, changes)
    if new_ids.start == 1:  # the first import has nothing to be compared with
        changes.added = [lexeme for lexeme in fresh if not lexeme.exclusion]
        return changes

    lexicon = Lexicon([], paradigms.load(db))
    fresh = [lexeme._replace(id=id_) for id_, lexeme in zip(new_ids, fresh, strict=True)]
    undecided = set(dropped).difference(each.lexeme for each in decided)
    reconciler = Reconciler(db, source, source_id, lexicon, same_file, disputed)
    reconciler.reconcile(decided, matched, fresh, [each for each in dropped if each in undecided])
    covered = _set_repeats_aside(db, lexicon, {each.lemma for each in (*source.lexemes, *dropped)})

    changes.conflicts = [each for each in conflicts.waiting(db) if each not in earlier]
    changes.taken_upstream = [each.lexeme for each in covered if each.source_id is None]
    changes.already_known = [each.lexeme for each in covered if each.source_id == source_id]
    before = {each.id: each for each in (*own, *local)}
    _sum_up(db, [*matched.values(), *fresh], before, changes)
    return changes


def _match(new: list[Lexeme], stored: list[Held]) -> tuple[list[Held | None], list[Held]]:
    """For each new lexeme, the stored one with the same entries; then the stored ones left over."""
    waiting = defaultdict(list)
    # Of a line that stood twice and was retired once, the one that is left is the one in use.
    for each in sorted(stored, key=lambda each: each.state == State.RETIRED):
        waiting[each.lexeme.lemma, each.lexeme.entries].append(each)
    matches: list[Held | None] = [None] * len(new)
    for is_exact in (True, False) if stored else ():
        for position, lexeme in enumerate(new):
            same = [] if matches[position] else waiting.get((lexeme.lemma, lexeme.entries), [])
            for each in same:
                # A word made here stays in use although the source keeps it for another variety.
                is_loose = not (lexeme.exclusion and each.is_ours and each.state != State.RETIRED)
                if lexeme.exclusion == each.lexeme.exclusion if is_exact else is_loose:
                    matches[position] = each
                    same.remove(each)
                    break
    return matches, [each for rest in waiting.values() for each in rest]


def _keep(
    db: sa.Connection, source: Source, source_id: int, matches: list[Held | None]
) -> dict[int, Lexeme]:
    """Note that the source lists these lexemes, and return them as it has them, by id."""
    kept, adopted = {}, []
    by_exclusion = defaultdict(list)
    for lexeme, match in zip(source.lexemes, matches, strict=True):
        if match:
            kept[match.id] = lexeme._replace(id=match.id)
            if lexeme.exclusion != match.lexeme.exclusion:
                by_exclusion[lexeme.exclusion].append(match.id)
            if match.source_id is None:
                adopted.append(match.id)
    lexemes.update(db, adopted, source_id=source_id)
    for exclusion, ids in by_exclusion.items():
        lexemes.update(db, ids, exclusion=exclusion)
    return kept


def _drop(db: sa.Connection, gone: list[Held]) -> list[Lexeme]:
    """Withdraw what the source no longer lists. What was added or retired here stays so."""
    ours = {each.id for each in gone if each.is_ours or each.state == State.RETIRED}
    dropped = [each.lexeme for each in gone if each.id not in ours]
    lexemes.update(db, ours, source_id=None)
    lexemes.update(db, (lexeme.id for lexeme in dropped), state=State.WITHDRAWN.value)
    return dropped


def _save_details(
    db: sa.Connection, source: Source, matches: list[Held | None], new_ids: range, changes: Changes
) -> None:
    if not source.details:
        return
    fresh = iter(new_ids)
    ids = (match.lexeme.id if match else next(fresh) for match in matches)
    given = (row for row in zip(ids, source.details, strict=True) if row[1])
    for batch in schema.batches(given):
        kept = [id_ for id_, _ in batch if id_ not in new_ids]
        stored = dict(lexemes.details(db, kept))
        rows = [(id_, content) for id_, content in batch if stored.get(id_) != content]
        revised = [id_ for id_, _ in rows if id_ not in new_ids]
        changes.changed_details += len(revised)
        db.execute(sa.delete(schema.details).where(schema.details.c.lexeme_id.in_(revised)))
        schema.insert_many(db, schema.details, rows)


def _set_repeats_aside(db: sa.Connection, lexicon: Lexicon, lemmas: set[str]) -> list[Held]:
    """Of lexemes with the same forms from several sources, leave the best in use.

    Return those newly set aside. One comes back when what covered it is dropped.
    """
    owners = sa.func.count(sa.func.coalesce(_lexeme.source_id, 0).distinct())
    set_aside = sa.func.count().filter(_lexeme.state == State.COVERED.value)
    contested = sa.select(_lexeme.lemma).where(NOT_WITHDRAWN).group_by(_lexeme.lemma)
    lemmas = lemmas & set(db.scalars(contested.having((owners > 1) | (set_aside > 0))))
    dix_id = dix.id if (dix := sources.dix(db)) else 0
    covered, woken = [], []
    for rivals in namesakes(db, lemmas).values():
        for each, is_covered in _coverage(rivals, lexicon, dix_id):
            if is_covered and each.state == State.ACTIVE:
                covered.append(each)
            elif not is_covered and each.state == State.COVERED:
                woken.append(each.lexeme.id)
    lexemes.update(db, (each.lexeme.id for each in covered), state=State.COVERED.value)
    lexemes.update(db, woken, state=State.ACTIVE.value)
    return covered


def _coverage(rivals: list[Held], lexicon: Lexicon, dix_id: int) -> Iterable[tuple[Held, bool]]:
    tables = [(each, uses(lexicon, [each.lexeme])) for each in rivals if not each.lexeme.exclusion]
    struck_out = {use for each, its in tables if each.was_struck_out for use in its}
    # The dix comes first, because it is written back whole. Additions made here come last.
    tables.sort(
        key=lambda pair: (
            pair[0].source_id != dix_id,
            pair[0].source_id is None,
            not pair[0].has_details,
            -len(pair[1]),
        )
    )
    in_use: dict[int | None, set[Use]] = defaultdict(set)
    for each, its in tables:
        if each.state == State.RETIRED:
            continue
        # A table of bare triples cannot say that a spelling is non-standard.
        needed = its if each.source_id is None else {use for use in its if use[-1] == ANALYSE}
        lacking = needed.difference(*(in_use[owner] for owner in in_use.keys() - {each.source_id}))
        is_covered = lacking <= struck_out if each.state == State.COVERED else not lacking
        is_covered &= each.source_id != dix_id
        if not is_covered:
            in_use[each.source_id] |= its
        yield each, is_covered


def _sum_up(
    db: sa.Connection, listed: list[Lexeme], before: dict[int, Held], changes: Changes
) -> None:
    """Say what came and went. Two such lexemes are one change, if lemma and word class agree."""
    query = sa.select(*_lexeme["id", "state"]).where(~lexemes.IN_USE)
    unused: dict[int, str] = dict(db.execute(query).all())
    used = {id_ for id_, x in before.items() if x.state == State.ACTIVE and not x.lexeme.exclusion}
    known = {each.id for each in changes.taken_upstream}
    lineage = lineages.of(db)
    living = {lineage[id_] for id_ in lineage.keys() - unused.keys()}
    went = defaultdict(list)
    for id_ in sorted(used & unused.keys() - known):
        went[before[id_].lexeme[:2]].append(before[id_].lexeme)
    for lexeme in listed:
        if lexeme.id in unused:
            is_replaced = lineage.get(lexeme.id) in living
            if unused[lexeme.id] == State.RETIRED and not (lexeme.exclusion or is_replaced):
                changes.still_retired.append(lexeme)
        elif lexeme.id in used:
            if before[lexeme.id].source_id is None:
                changes.taken_upstream.append(lexeme)
        elif earlier := went.get(lexeme[:2]):
            earlier.pop()
            changes.changed.append(lexeme)
        else:
            changes.added.append(lexeme)
    changes.removed = [lexeme for rest in went.values() for lexeme in rest]
