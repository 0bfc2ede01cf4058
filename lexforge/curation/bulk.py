"""The lists of items that can be decided many at once."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from lexforge.curation.verdicts import Verdict, candidates_of
from lexforge.project import Project
from lexforge.store import decisions, queue
from lexforge.store.decisions import Action, Manner
from lexforge.store.queue import Item

_PAGE = 500


def waiting_items(project: Project, kinds: Collection[str], limit: int | None = None) -> list[Item]:
    """Queued items whose word is still unknown, those that cover most tokens first."""
    return list(islice(each_waiting(project, kinds), limit))


def each_waiting(
    project: Project, kinds: Collection[str], least_probability: float = 0
) -> Iterator[Item]:
    """The same, read only as far as it is used: a screen shows twelve of 20,000."""
    lexicon, last = project.lexicon(), None
    while True:
        with project.store.reading() as db:
            page = queue.listed(db, queue.ItemState.OPEN, kinds, least_probability, _PAGE, last)
        if not page:
            return
        if known := {item.word for item in page if item.is_known_to(lexicon)}:
            with project.store.writing() as db:
                queue.mark_known(db, known)
        yield from (item for item in page if item.word not in known)
        last = page[-1]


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
    for item in each_waiting(project, kinds, least_probability):
        best = next(iter(candidates_of(item)), None)
        if best is None or best.exact_probability < least_probability:
            continue
        lemma = best.lexeme.lemma
        forms = {row.form.lower() for row in lexicon.inflect(best.lexeme)}
        still_fits = item.word.lower() in forms  # an import may have changed its paradigm
        if still_fits and not (forms & unwanted or lemma in lemmas or lexicon.lookup(lemma)):
            yield item
        lemmas.add(lemma)


def best_of(item: Item, remark: str = "") -> Verdict:
    verdict = Verdict.accept(candidates_of(item)[0].lexeme)
    return verdict._replace(detail=verdict.detail + remark)


def passed_over(project: Project) -> set[str]:
    """In lower case, the forms that were skipped or unticked, or whose decision was undone."""
    with project.store.reading() as db:
        return decisions.passed_over_forms(db)


def set_aside(project: Project) -> set[str]:
    """The words that reviewers have unticked in a list, and should not have to untick again."""
    unticked = decisions.having(action=Action.SKIP, manner=Manner.BULK)
    with project.store.reading() as db:
        return {each.word for each in decisions.load(db, unticked, decisions.STANDING)}
