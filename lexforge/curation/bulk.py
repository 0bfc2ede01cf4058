"""Many items at once: lists for a reviewer to tick, and automatic acceptance."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from lexforge.curation.verdicts import Batch, Verdict, candidates_of, decide_many
from lexforge.discovery.kinds import Kind
from lexforge.errors import LexforgeError
from lexforge.project import Project
from lexforge.ranking import load_ranker, threshold_for
from lexforge.store import decisions, lexemes, queue, rounds
from lexforge.store.decisions import Manner
from lexforge.store.queue import Item

# The precision is estimated on common words, so it says nothing of names.
_AUTOMATIC_KINDS = (Kind.NEW,)


class Confident(NamedTuple):
    """The items that can be accepted unseen at some precision."""

    items: list[Item]
    least_probability: float
    precision: float  # as estimated on held-out lexemes


def waiting_items(
    project: Project,
    kinds: Collection[str],
    limit: int | None = None,
    least_probability: float = 0,
) -> list[Item]:
    """Queued items whose word is still unknown, those that cover most tokens first."""
    lexicon = project.lexicon()
    while True:
        with project.store.reading() as db:
            items = queue.listed(db, queue.ItemState.OPEN, kinds, least_probability, limit)
        unknown = [item for item in items if item.word not in lexicon]
        if len(unknown) == len(items):
            return unknown
        with project.store.writing() as db:
            queue.mark_known(db, {item.word for item in items} - {item.word for item in unknown})


def likely_items(
    project: Project, kinds: Collection[str], least_probability: float, avoiding: Iterable[str] = ()
) -> Iterator[Item]:
    """Waiting items whose best candidate is this likely to be right, its tags included.

    Some only a reviewer who sees the card can judge: a lemma that the lexicon or a commoner item
    has too, and a table with a form that was rejected or flagged, or is one of `avoiding`.
    """
    lexicon, lemmas = project.lexicon(), set[str]()
    with project.store.reading() as db:
        unwanted = decisions.closed_forms(db).refused.union(avoiding)
    for item in waiting_items(project, kinds, least_probability=least_probability):
        best = next(iter(candidates_of(item)), None)
        if best is None or best.exact_probability < least_probability:
            continue
        lemma = best.lexeme.lemma
        forms = {row.form.lower() for row in lexicon.inflect(best.lexeme)}
        still_fits = item.word.lower() in forms  # an import may have changed its paradigm
        if still_fits and not (forms & unwanted or lemma in lemmas or lexicon.lookup(lemma)):
            yield item
        lemmas.add(lemma)


def confident_items(project: Project, precision: float) -> Confident:
    """The new common words whose best candidate has the right forms and tags this often.

    Never noise, and never a word that someone has skipped, or whose decision was undone.
    """
    check_precision(precision)
    with project.store.reading() as db:
        last, passed_over = rounds.latest(db), decisions.passed_over_forms(db)
        unchecked = {lexeme.lemma for lexeme in lexemes.load(db, lexemes.AUTOMATIC)}
    if not (last and project.version().import_stamp in last.inputs):
        raise LexforgeError("No round has ranked words since the last import. Run: lexforge round")
    threshold = threshold_for(load_ranker(project), precision, unchecked)
    if threshold is None:
        raise LexforgeError(
            f"On this lexicon's held-out lexemes, forms and tags are not right {precision:.1%} of "
            "the time at any probability, so nothing was accepted. Name a lower precision."
        )
    items = likely_items(project, _AUTOMATIC_KINDS, threshold.probability, passed_over)
    return Confident(list(items), threshold.probability, threshold.precision)


def accept_automatically(project: Project, reviewer: str, precision: float) -> Batch:
    """Accept `confident_items` as one batch. Their lexemes have the origin "automatic"."""
    items = confident_items(project, precision).items
    verdicts = ((item, best_of(item, f" at precision {precision:g}")) for item in items)
    return decide_many(project, reviewer, verdicts, Manner.AUTOMATIC)


def best_of(item: Item, remark: str = "") -> Verdict:
    verdict = Verdict.accept(candidates_of(item)[0].lexeme)
    return verdict._replace(detail=verdict.detail + remark)


def check_precision(precision: float) -> None:
    if not 0.5 <= precision < 1:
        raise LexforgeError(
            f"{precision:g} is not a usable precision. Give one from 0.5 to below 1, such as 0.98."
        )
