"""The nightly round: count, triage, train, rank, and refill the queue."""

import json
import time
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, Self

from lexforge.counting import concordances, counts_stamp
from lexforge.curation.admissions import grouped_by_lexeme
from lexforge.curation.cards import CARD_KINDS, RANKED
from lexforge.curation.reach import Reach, reach_since
from lexforge.curation.turns import in_turns
from lexforge.discovery import NOISE, Kind, UnknownWord, unknown_words
from lexforge.discovery.hidden_names import hidden_names
from lexforge.discovery.vocabulary import Coverage
from lexforge.project import Project
from lexforge.ranking import Group, Hints, group_forms, load_ranker
from lexforge.store import decisions, queue, rounds, schema
from lexforge.store.damage import check_whole
from lexforge.store.queue import ExampleLine, Item
from lexforge.store.rounds import Round

DEFAULT_SIZE = 10_000
EXAMPLES = 10
_FORMS_WITH_EXAMPLES = 3
# A queue is made from this many unknown forms for each item: some are noise, some share a lexeme.
_FORMS_PER_ITEM = 4
_FEWEST_FORMS = 20_000  # so that a short queue also has its lexemes' rare forms
_NAME = Hints(features=frozenset({"name"}))
_ITEMS_PER_TRANSACTION = 500
# Each decision moves all probabilities a little, so after this many the whole queue is ranked.
_DECISIONS_PER_CARD = 0.01


class _Inputs(NamedTuple):
    """What a round's queue was made from."""

    stamp: str  # of the lexicon
    basis: str  # the import, the counts and the size; "" if the next round must be whole
    revision: int
    whole_at: int  # the last decision before the whole queue was last ranked

    @classmethod
    def of(cls, finished: Round) -> Self | None:
        """None for a round of release 0.1.0."""
        return cls(*json.loads(finished.inputs)) if finished.inputs.startswith("[") else None


class RoundReport(NamedTuple):
    number: int
    changed: bool  # False if nothing was new, so that the last round's queue stands
    tokens: int
    coverage: float
    previous_coverage: float | None
    new_items: int
    waiting: dict[str, int]  # by kind
    flagged: int
    decided: dict[str, int]  # since the round before, by action
    seconds: float

    def text(self) -> str:
        title = f"Round {self.number}" if self.changed else f"Nothing new since round {self.number}"
        coverage = f"{self.coverage:.2%} of {self.tokens:,} tokens"
        if self.previous_coverage is not None:
            coverage += f" ({100 * (self.coverage - self.previous_coverage):+.2f} points)"
        cards = sum(count for kind, count in self.waiting.items() if kind in CARD_KINDS)
        noise = sum(count for kind, count in self.waiting.items() if kind in NOISE)
        compounds = self.waiting.get(Kind.COMPOUND, 0)
        gaps = sum(self.waiting.values()) - cards - noise - compounds
        decided = ", ".join(f"{action} {count:,}" for action, count in self.decided.items())
        return (
            f"{title} ({self.seconds:.1f} s)\n"
            f"Coverage:  {coverage}\n"
            f"Decided:   {decided or 'nothing'}\n"
            f"New items: {self.new_items:,}\n"
            f"Waiting:   {cards:,} to review, {gaps:,} gaps in known lexemes, "
            + f"{compounds:,} compounds, " * bool(compounds)
            + f"{noise:,} noise, {self.flagged:,} flagged"
        )


def run_round(project: Project, size: int = DEFAULT_SIZE) -> RoundReport:
    """Refill the queue with the `size` lexemes that cover most tokens, and as many other items.

    After only a few decisions, it renews just the items that they can have changed.
    Reviewers can keep working. A round that is killed leaves a usable queue, and no lock.
    """
    started = time.monotonic()
    with rounds.exclusive(project.store):
        version = project.version()
        basis = f"{version.import_stamp} {counts_stamp(project)} {size}"
        with project.store.writing() as db:
            last, last_decision = rounds.latest(db), decisions.last_id(db)
            number = last.number + 1 if last else 1
            was_killed = queue.disown(db, number)
            waiting = queue.count_by_kind(db, queue.ItemState.OPEN)
        cards = sum(waiting.get(kind, 0) for kind in CARD_KINDS)
        inputs, reach = _Inputs(version.stamp, basis, version.revision, last_decision), None
        before = _Inputs.of(last) if last and not was_killed else None
        if last and before and (before[:2], last.last_decision) == (inputs[:2], last_decision):
            this = last
            if cards:
                load_ranker(project)  # the workbench needs it, and it may have been lost
        else:
            if last and before and before.basis == basis:
                if last_decision - before.whole_at <= cards * _DECISIONS_PER_CARD:
                    reach = reach_since(project, before.revision, last.last_decision)
                inputs = inputs._replace(whole_at=before.whole_at) if reach else inputs
            if not reach:
                check_whole(project.store)
            coverage, is_complete = _refill(project, number, size, reach)
            inputs = inputs if is_complete else inputs._replace(basis="")
            this = Round(number, schema.now(), *coverage, last_decision, json.dumps(inputs))
            with project.store.writing() as db:
                queue.drop_older(db, number, reach.items if reach else None)
                rounds.add(db, this)

    since = decisions.between(last.last_decision if last else 0, this.last_decision)
    with project.store.reading() as db:
        return RoundReport(
            number=this.number,
            changed=this is not last,
            tokens=this.tokens,
            coverage=this.coverage,
            previous_coverage=last.coverage if last else None,
            new_items=0 if this is last else queue.count_new(db, this.number),
            waiting=queue.count_by_kind(db, queue.ItemState.OPEN),
            flagged=sum(queue.count_by_kind(db, queue.ItemState.FLAGGED).values()),
            decided=decisions.count_by_action(db, since, decisions.IN_FORCE),
            seconds=round(time.monotonic() - started, 2),
        )


def _refill(project: Project, number: int, size: int, reach: Reach | None) -> tuple[Coverage, bool]:
    """The coverage, and whether every undecided form that was ranked is now in the queue."""
    with project.store.reading() as db:
        seen = decisions.last_id(db)
        closed = decisions.closed_forms(db)
    wanted = max(_FORMS_PER_ITEM * size, _FEWEST_FORMS) + len(closed.refused)
    among = reach.forms if reach else None
    unknown = unknown_words(project, wanted, noise=True, among=among)
    words = [x for x in (*unknown.words, *hidden_names(project, among)) if x.form not in closed]

    for_cards = [word for word in words if word.kind in CARD_KINDS]
    lexemes = _ranked_items(project, for_cards, size) if for_cards else []
    singles = [_item(word) for word in words if word.kind not in CARD_KINDS]
    others = grouped_by_lexeme(project, singles)[:size]
    # The same forms have the same examples, and the corpus need not be read for them.
    earlier = {item.forms: item.examples for item in reach.items.values()} if reach else {}
    ready = [item._replace(examples=earlier.get(item.forms, ())) for item in (*lexemes, *others)]
    items, is_complete = with_examples(project, ready), True
    for some in in_turns(items, _ITEMS_PER_TRANSACTION):
        with project.store.writing() as db:
            # Reviewers have gone on deciding, perhaps on forms that now head another item.
            closed = decisions.closed_forms(db, decisions.between(seen))
            queue.refill(db, [item for item in some if item.word not in closed], number)
        left_out = (form for item in some if item.word in closed for form, _ in item.forms)
        is_complete &= all(form in closed for form in left_out)
    return Coverage(unknown.tokens, unknown.known_tokens), is_complete


def _ranked_items(project: Project, words: Sequence[UnknownWord], size: int) -> list[Item]:
    ranker = load_ranker(project)
    by_form = {word.form: word for word in words}
    short = [word for word in words if word.kind is Kind.ABBREVIATION]
    counts = {word.form: word.count for word in words if word.kind is not Kind.ABBREVIATION}
    predictions = ranker.as_abbreviations([word.form for word in short], RANKED)
    groups = group_forms(ranker, counts, size, RANKED)
    groups += [
        Group(x, ((y.form, y.count),), y.count) for x, y in zip(predictions, short, strict=True)
    ]
    groups = sorted(groups, key=lambda group: -group.tokens)[:size]
    # A name that a common word hides would otherwise lead with that word.
    hidden = [word.form for word in words if word.kind is Kind.NAME and word.suggestion]
    as_names = dict(zip(hidden, ranker.predictions(hidden, RANKED, _NAME), strict=True))
    groups = [x._replace(prediction=as_names.get(x.prediction.form, x.prediction)) for x in groups]
    return [_ranked_item(by_form[group.prediction.form], group) for group in groups]


def _ranked_item(word: UnknownWord, group: Group) -> Item:
    """The ranker has read the sentences, so it has the last word on what a capital means."""
    prediction, forms, tokens = group
    first = prediction.candidates[0] if prediction.candidates else None
    if word.kind is Kind.NAME and first and first.lexeme.lemma.islower():
        word = word._replace(kind=Kind.NEW, reason="its capital is likely only the sentence's")
    return _item(word)._replace(
        tokens=tokens,
        forms=forms,
        probability=first.probability if first else 0,
        prediction=prediction.to_json(),
    )


def _item(word: UnknownWord) -> Item:
    return Item(
        word.form,
        word.kind.value,
        word.count,
        forms=((word.form, word.count),),
        reason=word.reason,
        suggestion=word.suggestion or "",
    )


def with_examples(project: Project, items: Sequence[Item]) -> Iterator[Item]:
    """Examples are found now, because that means reading the corpus. They vary in form."""
    lacking = (item for item in items if not item.examples)
    wanted = [form for item in lacking for form, _ in item.forms[:_FORMS_WITH_EXAMPLES]]
    found = concordances(project, wanted, EXAMPLES) if wanted else {}
    for item in items:
        by_turns = chain(*zip_longest(*(found.get(form, []) for form, _ in item.forms)))
        lines = [ExampleLine(line.left, line.word, line.right) for line in by_turns if line]
        yield item._replace(examples=item.examples or tuple(lines[:EXAMPLES]))
