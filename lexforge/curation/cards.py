"""The card that a reviewer sees: one item, with candidates that hints can narrow."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from lexforge.curation.verdicts import candidates_of, verdicts_on
from lexforge.discovery.kinds import Kind
from lexforge.lexicon import Lexicon
from lexforge.lexicon.tables import Cell, table_of, variants_of
from lexforge.project import Project
from lexforge.ranking.questions import Question, best_question
from lexforge.ranking.records import Candidate, Hints, Prediction
from lexforge.store import Connection, decisions, lexemes, queue, schema
from lexforge.store.decisions import Decision
from lexforge.store.queue import Item


class Pool(StrEnum):
    """Cards that are alike enough to be reviewed in a row, and sampled together."""

    COMMON = "common words"
    NAMES = "names"
    ABBREVIATIONS = "abbreviations"

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind, pool in _POOLS.items() if pool is self]


_POOLS = {
    Kind.NEW: Pool.COMMON,
    Kind.NAME: Pool.NAMES,
    Kind.ACRONYM: Pool.ABBREVIATIONS,
    Kind.ABBREVIATION: Pool.ABBREVIATIONS,
}
CARD_KINDS = frozenset(_POOLS)
LEASE = timedelta(minutes=15)
SHOWN = 3
RANKED = 2 * SHOWN


class Option(NamedTuple):
    """A candidate, with what accepting it would do to the lexicon as it is now."""

    candidate: Candidate
    table: list[Cell]
    attested: dict[str, int]
    gain: int  # tokens that would become known
    ambiguous: dict[str, list[str]]  # forms that other lexemes have too, with their lemmas


@dataclass(frozen=True)
class Card:
    item: Item
    lexicon: Lexicon  # for a second opinion, without what the first reviewer added
    candidates: tuple[Candidate, ...]
    hints: Hints = Hints()  # noqa: RUF009
    like: str = ""  # the model word that the reviewer has named
    start: int = 0  # the position of the first candidate shown
    is_second: bool = False

    @cached_property
    def options(self) -> list[Option]:
        return [self._option(each) for each in self.candidates[self.start : self.start + SHOWN]]

    @cached_property
    def question(self) -> Question | None:
        return best_question(self.candidates, self.lexicon)

    @property
    def is_doubtful(self) -> bool:
        """Whether the ranker thinks that no paradigm fits."""
        stored = self.item.prediction
        return bool(stored) and not (self.is_corrected or Prediction.from_json(stored).fits)

    @property
    def is_corrected(self) -> bool:
        """Whether the candidates are no longer those of the round."""
        return self.candidates != candidates_of(self.item)

    @property
    def narrowed_by(self) -> list[str]:
        """What the reviewer has said of the word, and what limits the candidates."""
        hints = self.hints
        said = {"lemma": hints.lemma, "like": self.like, "class": hints.word_class}
        return [
            *(f"{what} {text}" for what, text in said.items() if text),
            *sorted(hints.features),
            *(f"has {form}" for form in sorted(hints.present)),
            *(f"lacks {form}" for form in sorted(hints.absent)),
        ]

    def turned(self) -> "Card":
        """The next few candidates, or the first again."""
        start = self.start + SHOWN
        return replace(self, start=start if start < len(self.candidates) else 0)

    def answered(self, exists: bool) -> "Card":
        """Only the candidates that agree with the answer to the card's question."""
        if (question := self.question) is None:
            return self
        kept = [self.candidates[n] for n in (question.yes if exists else question.no)]
        ruled_out = (each for each in self.candidates if each not in kept and not each.variant)
        remaining = max(1 - sum(each.probability for each in ruled_out), 1e-9)
        scaled = (each._replace(probability=min(each.probability / remaining, 1)) for each in kept)
        if exists:
            hints = self.hints._replace(present=self.hints.present | {question.form})
        else:
            hints = self.hints._replace(absent=self.hints.absent | {question.form})
        return replace(self, candidates=tuple(scaled), hints=hints, start=0)

    def restarted(self) -> "Card":
        return replace(self, candidates=candidates_of(self.item), hints=Hints(), like="", start=0)

    def namesakes(self, lemma: str) -> list[Option]:
        """The known lexemes with this lemma, to be shown beside a candidate."""
        known = (self._option(Candidate(each, 0)) for each in self.lexicon.lookup(lemma))
        return [each._replace(gain=0, ambiguous={}) for each in known]

    def _option(self, candidate: Candidate) -> Option:
        table = table_of(candidate.lexeme, self.lexicon)
        counts = {form: count for each in self.candidates for form, count in each.attested}
        attested, ambiguous = {}, {}
        unknown = {form.lower(): count for form, count in self.item.forms}
        variants = (
            x for x in variants_of(candidate.lexeme, self.lexicon) if x.form.lower() in unknown
        )
        for form in dict.fromkeys(cell.form for cell in (*table, *variants)):
            if count := unknown.get(form.lower()) or counts.get(form):
                attested[form] = count
            if readings := self.lexicon.analyze(form):
                ambiguous[form] = list(dict.fromkeys(reading.lemma for reading in readings))
        gain = sum(count for form, count in attested.items() if form not in ambiguous)
        return Option(candidate, table, attested, gain, ambiguous)


def next_card(project: Project, reviewer: str, kinds: Collection[str] = CARD_KINDS) -> Card | None:
    """Lease the reviewer an item: the one they hold, else the one that covers most tokens."""
    lexicon = project.lexicon()
    with project.store.writing() as db:
        while found := queue.next_free(db, reviewer, kinds):
            item, is_second = found
            if is_second:
                lexicon = before(db, verdicts_on(db, item.word)[0], lexicon)
            elif item.is_known_to(lexicon):
                queue.mark_known(db, [item.word])
                continue
            hold(db, reviewer, item.word)
            return replace(card_for(item, lexicon), is_second=is_second)
    return None


def card_for(item: Item, lexicon: Lexicon) -> Card:
    """The card of any item, without the forms that have become known since its round."""
    forms = tuple(x for x in item.forms if x[0] == item.word or not item.is_known_to(lexicon, x[0]))
    return Card(item._replace(forms=forms), lexicon, candidates_of(item))


def before(db: Connection, decision: Decision, lexicon: Lexicon) -> Lexicon:
    """The lexicon without what a card's decision has added."""
    return lexicon.changed(removed=lexemes.by_ids(db, dict(decisions.effects_of(db, decision))))


def put_down(project: Project, reviewer: str) -> None:
    """Leave the card that the reviewer holds to the others."""
    with project.store.writing() as db:
        queue.release(db, reviewer)


def hold(db: Connection, reviewer: str, word: str) -> None:
    queue.lease(db, reviewer, word, schema.now() + LEASE)


def skipped_batches(project: Project, reviewer: str) -> list[int]:
    """The skips that still hide items from this reviewer. The next round ends them."""
    with project.store.reading() as db:
        skips = decisions.load(db, decisions.skips_of(reviewer), decisions.UNDOABLE)
    return [skip.batch for skip in skips]
