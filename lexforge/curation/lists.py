"""Adding a list of lemmas: what the list determines is added, and the rest become cards."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lexforge import progress
from lexforge.counting import word_counts
from lexforge.curation.adding import AlreadyExistsError
from lexforge.curation.cards import RANKED
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.fitting import Fit, Fitter
from lexforge.curation.rounds import with_examples
from lexforge.curation.turns import in_turns
from lexforge.curation.verdicts import Verdict, deciding, record, verdicts_on
from lexforge.discovery.kinds import Kind
from lexforge.errors import LexforgeError
from lexforge.formats.dix.bilingual import read_bilingual
from lexforge.formats.inputs import is_dix
from lexforge.formats.lemma_lists import ListedLemma, read_lemma_list
from lexforge.formats.records import Remarks
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.project import Project
from lexforge.ranking.records import Candidate, Prediction
from lexforge.store import decisions, queue
from lexforge.store.decisions import Action, Decision, Manner
from lexforge.store.queue import Item
from lexforge.tagsets.attributes import apertium_attributes

_LEMMAS_PER_TRANSACTION = 50
_FEWEST_FOR_A_HABIT = 2


class ListReport(NamedTuple):
    batch: int  # for `undo`; 0 if nothing changed
    added: list[Lexeme]
    queued: list[Item]
    known: list[str]  # lemmas that the lexicon has already
    skipped: Counter[str]  # by reason
    warnings: list[str]


def add_from(
    project: Project,
    path: str | Path,
    *,
    queue_all: bool = False,
    reviewer: str = "script",
    encoding: str = "utf-8",
) -> ListReport:
    """Take the lemmas of a table, a UniMorph file or a bilingual dix, as one batch.

    A lemma is added if its row names a model word or a paradigm, or has forms that leave one
    inflection. With `queue_all`, and for a dix, all become cards.
    """
    path, remarks, fitter = Path(path), Remarks(), Fitter(project)
    if is_dix(path):
        listed = read_bilingual(path, project.language, project.lexicon(), fitter.classes, remarks)
    else:
        listed = read_lemma_list(path, project.language, fitter.classes, remarks, encoding)
    _undo_capitals(project, listed, remarks)
    report = ListReport(0, [], [], [], remarks.skipped, remarks.warnings)
    new: list[ListedLemma] = []
    for each in listed:
        if not (tags := fitter.known_tags(each)):
            new.append(each)
            continue
        report.known.append(each.lemma)
        if not fitter.agrees(each, tags):
            remarks.warnings.append(
                f"{each.place}: the lexicon has {each.lemma} only as {tags[0]}. "
                "If this is another word, add it with --like."
            )
    fits = {n: fit for n, x in enumerate(new) if (fit := _by_model(project, fitter, x, remarks))}
    rest = [n for n in range(len(new)) if n not in fits]
    ranked = progress.track(fitter.fit_all([new[n] for n in rest]), "Ranking lemmas", len(rest))
    fits |= {rest[index]: fit for index, fit in ranked}
    lexemes, undetermined = [], []
    for n, fit in sorted(fits.items()):
        if fit.is_determined and not queue_all:
            lexemes.append(fit.candidates[0].lexeme)
        else:
            undetermined.append((new[n], fit))
    cards = _cards(project, undetermined, remarks) if undetermined else []
    return _queue(project, reviewer, cards, _add(project, reviewer, lexemes, report))


def _undo_capitals(project: Project, listed: Sequence[ListedLemma], remarks: Remarks) -> None:
    """Lower the common words of a list in which all have a capital, as word processors make it.

    A list of names, or of German nouns, stays: few of its words are commoner without one.
    """
    if not all(each.lemma[0].isupper() for each in listed):
        return
    lexicon, counts = project.lexicon(), _counts(project)

    def is_common(each: ListedLemma) -> bool | None:
        """None if nothing tells."""
        word, small = each.lemma.capitalize(), each.lemma.lower()
        names = [x for x in (word, each.like) if x[:1].isupper() and lexicon.lookup(x)]
        said = each.attributes | apertium_attributes(f"<{each.word_class}>")
        if names or "proper" in said.values():
            return False
        if counts.get(word) or counts.get(small):
            return counts.get(small, 0) >= counts.get(word, 0)
        return bool(lexicon.lookup(small)) or None

    verdicts = list(map(is_common, listed))
    if verdicts.count(True) >= max(2 * verdicts.count(False), _FEWEST_FOR_A_HABIT):
        remarks.warnings.append("Every lemma has a capital, so common words were read without it.")
        for each, verdict in zip(listed, verdicts, strict=True):
            if verdict is not False:
                each.lemma = each.lemma.lower()
                each.forms = [(form.lower(), said) for form, said in each.forms]


def _counts(project: Project) -> dict[str, int]:
    return dict(word_counts(project).select("form", "count").iter_rows())


def _by_model(
    project: Project, fitter: Fitter, listed: ListedLemma, remarks: Remarks
) -> Fit | None:
    """None if the row names no model word or paradigm, or one that does not fit it."""
    if not (listed.like or listed.paradigm):
        return None
    like, paradigm = listed.like or None, listed.paradigm or None
    try:
        lexeme = draft_lexeme(project, listed.lemma, like=like, paradigm=paradigm)
        problem = fitter.objection(listed, lexeme)
    except LexforgeError as error:
        problem = str(error)
    if problem:
        remarks.warnings.append(f"{listed.place}: {listed.lemma} is left to a card. {problem}")
        return None
    return Fit((Candidate(lexeme, 1, resembles=(like,) if like else ()),), is_determined=True)


def _cards(
    project: Project, fits: Sequence[tuple[ListedLemma, Fit]], remarks: Remarks
) -> list[Item]:
    lexicon, counts = project.lexicon(), _counts(project)
    cards: dict[str, Item] = {}
    for listed, fit in fits:
        # A card is known by an unknown word, and "zahvala" may be a form of something else.
        tables = [_forms(each.lexeme, lexicon) for each in fit.candidates[:RANKED]]
        unknown = [x for x in (tables or [[listed.lemma]])[0] if not lexicon.lists(x)]
        free = [form for form in unknown if form not in cards]
        if not free:
            remarks.skip(
                "lemmas whose forms are all known under other lemmas",
                f"{listed.place} ({listed.lemma})",
            )
            continue
        word = max(free, key=lambda form: sum(form in table for table in tables))
        candidates = tuple(x for x, its in zip(fit.candidates, tables, strict=False) if word in its)
        forms = [(x, counts.get(x, 0)) for x in unknown if x == word or x in counts]
        forms.sort(key=lambda pair: (pair[0] != word, -pair[1]))
        cards[word] = Item(
            word,
            Kind.NAME if listed.lemma[0].isupper() else Kind.NEW,
            sum(count for _, count in forms),
            tuple(forms),
            reason=f"{listed.lemma} is listed in {Path(listed.place).name}. {fit.doubt}".strip(),
            suggestion=" + ".join(_known_parts(word, lexicon)),
            probability=candidates[0].probability if candidates else 0,
            prediction=Prediction(word, candidates, fit.no_fit).to_json(),
        )
    return list(with_examples(project, list(cards.values())))


def _known_parts(word: str, lexicon: Lexicon) -> list[str]:
    """Those of a compound or a phrase that the lexicon covers but does not list."""
    parts = lexicon.compound(word) or [piece.text for piece in lexicon.pieces(word)]
    return parts if word in lexicon else []


def _forms(lexeme: Lexeme, lexicon: Lexicon) -> list[str]:
    forms = (row.form for row in lexicon.inflect(lexeme) if row.analysable)
    return list(dict.fromkeys([lexeme.lemma, *forms]))


def _add(project: Project, reviewer: str, lexemes: list[Lexeme], report: ListReport) -> ListReport:
    for some in in_turns(lexemes, _LEMMAS_PER_TRANSACTION):
        with deciding(project) as (db, _):
            for lexeme in some:
                decision = Decision(reviewer, Action.ACCEPT, Manner.EDIT, batch=report.batch)
                try:
                    logged = record(db, decision, Verdict.accept(lexeme), None)
                except AlreadyExistsError:
                    report.known.append(lexeme.lemma)
                    continue
                report = report._replace(batch=logged.batch)
                report.added.append(lexeme)
    return report


def _queue(project: Project, reviewer: str, cards: list[Item], report: ListReport) -> ListReport:
    for some in in_turns(cards, _LEMMAS_PER_TRANSACTION):
        with project.store.writing() as db:
            for item in some:
                if verdicts_on(db, item.word):
                    report.skipped["lemmas that a reviewer has rejected or flagged"] += 1
                elif not queue.request(db, item):
                    report.skipped["lemmas whose card from a list is already waiting"] += 1
                else:
                    decision = Decision(
                        reviewer, Action.QUEUE, Manner.EDIT, word=item.word, batch=report.batch
                    )
                    report = report._replace(batch=decisions.append(db, decision).batch)
                    report.queued.append(item)
    return report
