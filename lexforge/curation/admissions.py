"""Words of the corpus that the dictionary has, but leaves out of this variety."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from lexforge.curation.adding import describe
from lexforge.curation.edits import StaleEditError, admission, save_edit
from lexforge.curation.verdicts import AlreadyDecidedError, Batch
from lexforge.discovery.kinds import Kind
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.project import Project, lexicon_of
from lexforge.store import lexemes
from lexforge.store.decisions import Manner
from lexforge.store.queue import Item


def grouped_by_lexeme(project: Project, items: Sequence[Item]) -> list[Item]:
    """The items, with the excluded forms of each lexeme as one. Most tokens come first."""
    singles = {item.word: item for item in items if item.kind == Kind.EXCLUDED}
    left_out = project.excluded_lexicon() if singles else Lexicon([], {})
    forms: dict[Lexeme, list[Item]] = defaultdict(list)
    for word, item in singles.items():
        for lexeme in dict.fromkeys(each.lexeme for each in left_out.analyze(word) if each.lexeme):
            forms[lexeme].append(item)
    groups = []
    for lexeme in sorted(forms, key=lambda each: -sum(item.tokens for item in forms[each])):
        if own := [singles.pop(item.word) for item in forms[lexeme] if item.word in singles]:
            group = max(own, key=lambda item: item.tokens)._replace(
                tokens=sum(item.tokens for item in own),
                forms=tuple(pair for item in own for pair in item.forms),
                reason=f"{describe(lexeme)} is left out by {lexeme.exclusion}",
                suggestion=lexeme.lemma,
            )
            groups.append(group)
    rest = (item for item in items if item.kind != Kind.EXCLUDED or item.word in singles)
    return sorted([*rest, *groups], key=lambda item: -item.tokens)


def excluded_lexeme(project: Project, item: Item) -> Lexeme:
    """The lexeme that has an excluded item's word, and most of its other forms."""
    with project.store.reading() as db:
        namesakes = lexicon_of(db, lexemes.by_lemmas(db, [item.suggestion], lexemes.EXCLUDED))
    readings = {form: {x.lexeme for x in namesakes.analyze(form)} for form, _ in item.forms}
    if not (owners := [each for each in namesakes.lexemes if each in readings[item.word]]):
        raise StaleEditError(f"{item.word} is no longer left out of this variety.")
    return max(owners, key=lambda each: sum(each in found for found in readings.values()))


def admit_items(project: Project, reviewer: str, items: Iterable[Item]) -> Batch:
    """Admit each item's lexeme, as one batch. Those that someone has dealt with are passed over."""
    number = admitted = offered = 0
    for item in items:
        offered += 1
        with suppress(AlreadyDecidedError, StaleEditError):
            edit = admission(excluded_lexeme(project, item))
            number = save_edit(project, reviewer, edit, item, Manner.BULK, number).batch
            admitted += 1
    return Batch(number, admitted, offered - admitted)
