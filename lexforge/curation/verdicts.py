"""Deciding on items. Each decision is one short transaction, and a repeated one is refused."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from lexforge.curation.adding import AlreadyExistsError, describe, store_lexemes
from lexforge.curation.turns import in_turns
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.project import Project, lexicon_of
from lexforge.ranking.records import Candidate, Prediction
from lexforge.store import Connection, decisions, lexemes, queue, settings
from lexforge.store.decisions import Action, Decision, Manner, Stage
from lexforge.store.lexemes import Origin, State
from lexforge.store.queue import Item

NO_PARADIGM_FITS = "no paradigm fits"
OTHER_WORD_CLASS = "other word class"
FORM_OF_A_KNOWN_WORD = "form of a known word"
NOT_NOISE = "not noise"

# Few enough that a reviewer's key press never waits long for a batch.
_ITEMS_PER_TRANSACTION = 20


class AlreadyDecidedError(LexforgeError):
    """The item was decided before this decision arrived."""


class UnseenNamesakeError(LexforgeError):
    """The lexicon has a lexeme with this lemma, and the reviewer has not seen the two together."""


class Verdict(NamedTuple):
    """What to do with an item: `Verdict.accept(lexeme)`, `Verdict(Action.REJECT, "typo")`."""

    action: Action
    detail: str = ""
    lexeme: Lexeme | None = None

    @classmethod
    def accept(cls, lexeme: Lexeme) -> "Verdict":
        return cls(Action.ACCEPT, describe(lexeme), lexeme)

    @classmethod
    def of(cls, decision: Decision) -> "Verdict":
        return cls(decision.action, decision.detail, decision.choice.lexeme)


class Batch(NamedTuple):
    """Decisions that were made together, and are undone together."""

    number: int  # 0 if nothing was decided
    decided: int
    passed_over: int  # already decided, with a known word or lemma, or on someone's screen


def candidates_of(item: Item) -> tuple[Candidate, ...]:
    return Prediction.from_json(item.prediction).candidates if item.prediction else ()


def decide(
    project: Project,
    reviewer: str,
    item: Item,
    verdict: Verdict,
    *,
    beside: Collection[Lexeme] | None = None,
    is_second: bool = False,
) -> Decision:
    """Save the decision on a card.

    If it `is_second`, or another reviewer has decided first, it is an opinion and changes nothing.
    With `beside`, a lexeme is refused if it would have other namesakes than those.
    """
    with deciding(project) as (db, lexicon):
        earlier = verdicts_on(db, item.word)
        stage = Stage.SECOND if is_second or in_force(earlier) else Stage.FIRST
        for each in reversed(earlier):
            if each.reviewer == reviewer or each.stage in (stage, Stage.FINAL):
                raise already_decided(each)
        if verdict.lexeme and stage is Stage.FIRST:
            if item.is_known_to(lexicon):
                raise AlreadyExistsError(
                    f"{item.word} has entered the lexicon meanwhile, so nothing was saved."
                )
            check_namesakes(db, verdict.lexeme, beside)
        return record(db, Decision(reviewer, verdict.action, Manner.CARD, stage), verdict, item)


def check_namesakes(db: Connection, lexeme: Lexeme, seen: Collection[Lexeme] | None) -> None:
    if seen is None:
        return
    namesakes = lexemes.by_lemmas(db, [lexeme.lemma], lexemes.IN_USE)
    if {each.id for each in namesakes} - {each.id for each in seen}:
        raise UnseenNamesakeError(
            f"Not saved yet: the lexicon has {lexeme.lemma} already. Compare the two."
        )


def decide_many(
    project: Project,
    reviewer: str,
    verdicts: Iterable[tuple[Item, Verdict]],
    manner: Manner = Manner.BULK,
) -> Batch:
    """Decide on many items as one batch, while other reviewers keep working.

    A skip is logged, so that its word is not ticked or accepted unseen again, but is not counted.
    """
    number = decided = offered = 0
    for some in in_turns(verdicts, _ITEMS_PER_TRANSACTION):
        offered += sum(verdict.action is not Action.SKIP for _, verdict in some)
        accepted: list[Lexeme] = []
        with deciding(project) as (db, lexicon):
            holders = queue.holders(db).items()
            held = {word for word, by in holders if by != reviewer or manner is Manner.AUTOMATIC}
            for item, verdict in some:
                lemmas = [verdict.lexeme.lemma] if verdict.lexeme else []
                if (
                    item.word in held
                    or item.is_known_to(lexicon)
                    or item.word in Lexicon(accepted, lexicon.paradigms)
                    or lexemes.by_lemmas(db, lemmas, lexemes.IN_USE)
                    or verdicts_on(db, item.word)
                ):
                    continue
                decision = Decision(reviewer, verdict.action, manner, batch=number)
                number = record(db, decision, verdict, item).batch
                decided += verdict.action is not Action.SKIP
                accepted += filter(None, [verdict.lexeme])
    return Batch(number, decided, offered - decided)


def record(
    db: Connection,
    decision: Decision,
    verdict: Verdict,
    item: Item | None,
    retiring: Sequence[int] = (),
    changed: Sequence[tuple[int, State]] = (),
) -> Decision:
    """Carry out a verdict and log it. `decision` says who made it, and how.

    An edit has stored its lexeme itself, and lists what it has `changed`.
    """
    if retiring:
        lexemes.set_state(db, retiring, State.RETIRED)
        queue.reopen_known(db)
    if verdict.lexeme and not changed and decision.stage is not Stage.SECOND:
        origin = Origin.AUTOMATIC if decision.manner is Manner.AUTOMATIC else Origin.REVIEWED
        changed = [(store_lexemes(db, [verdict.lexeme], origin)[0].id, State.ACTIVE)]
    changed = [*((id_, State.RETIRED) for id_ in retiring), *changed]
    choice = decision.choice._replace(lexeme=verdict.lexeme)
    decision = decision._replace(detail=verdict.detail, choice=choice)
    if item is None:
        return decisions.append(db, decision, changed)

    decision = decisions.append(db, _about(db, item, verdict, decision), changed)
    queue.ensure(db, item)
    queue.release(db, decision.reviewer, item.word)
    update_state(db, item.word)
    return decision


def verdicts_on(db: Connection, word: str) -> list[Decision]:
    """The decisions that stand on an item, oldest first. Skips are none."""
    return decisions.load(db, decisions.having(word=word), decisions.VERDICT)


def in_force(standing: Sequence[Decision]) -> Decision | None:
    """The last of an item's verdicts that is more than an opinion."""
    return next((each for each in reversed(standing) if each.stage is not Stage.SECOND), None)


def update_state(db: Connection, word: str) -> None:
    """An item's state follows from the log, so deciding and undoing cannot disagree about it."""
    standing = verdicts_on(db, word)
    if (binding := in_force(standing)) is None:
        queue.set_state(db, word, queue.ItemState.OPEN)
        return
    state = queue.ItemState.FLAGGED if binding.action is Action.FLAG else queue.ItemState.DONE
    is_sampled = zlib.crc32(word.encode()) < twice_share(db) * 2**32
    wants_second = is_sampled and len(standing) == 1 and binding.manner is Manner.CARD
    queue.set_state(db, word, state, binding.reviewer if wants_second else None)


def twice_share(db: Connection) -> float:
    """The share of cards that go to a second reviewer."""
    return float(settings.read(db).get("twice_share", 0))


def already_decided(decision: Decision) -> AlreadyDecidedError:
    return AlreadyDecidedError(
        f"{decision.reviewer} has already decided on {decision.word}: "
        f"{decision.action} {decision.detail}."
    )


@contextmanager
def deciding(project: Project) -> Iterator[tuple[Connection, Lexicon]]:
    """A writing transaction, and the lexicon as nobody else can now change it."""
    project.lexicon()  # a first load is slow, and must not keep other writers waiting
    with project.store.writing() as db:
        yield db, project.lexicon()


def _about(db: Connection, item: Item, verdict: Verdict, decision: Decision) -> Decision:
    """Fill in which forms the verdict closes. Those that a lexeme leaves out will come again."""
    forms = tuple(form for form, _ in item.forms)
    if (lexeme := verdict.lexeme) is None:
        return decision._replace(word=item.word, forms=forms)
    lexicon = lexicon_of(db, [lexeme])
    if item.word not in lexicon:
        raise LexforgeError(f"{describe(lexeme)} has no form {item.word!r}, the word under review.")
    ranked = [candidate.lexeme for candidate in candidates_of(item)]
    return decision._replace(
        word=item.word,
        forms=tuple(form for form in forms if form in lexicon),
        rank=ranked.index(lexeme) + 1 if lexeme in ranked else None,
    )
