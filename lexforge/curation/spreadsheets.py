"""Cards in a spreadsheet, for a reviewer who will install nothing, and their way back."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from corpora.tables import MAX_TITLE_ROWS, folded, samples, split
from lexforge.curation.accounts import reviewer_name
from lexforge.curation.adding import AlreadyExistsError, describe
from lexforge.curation.bulk import waiting_items
from lexforge.curation.cards import CARD_KINDS, SHOWN
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.finding import check_among
from lexforge.curation.turns import in_turns
from lexforge.curation.verdicts import (
    NO_PARADIGM_FITS,
    OTHER_WORD_CLASS,
    Verdict,
    candidates_of,
    deciding,
    record,
    verdicts_on,
)
from lexforge.discovery.kinds import Kind
from lexforge.errors import LexforgeError, did_you_mean
from lexforge.files.opening import as_our_errors, read_tables
from lexforge.files.sheets import Column, unguarded, write_table
from lexforge.formats.output import protect_sources
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.tables import is_optional, table_of
from lexforge.project import Project
from lexforge.store import Connection, lexemes, queue, rounds, settings
from lexforge.store.decisions import Action, Decision, Manner
from lexforge.store.queue import Item
from lexforge.tagsets import Tagset, tagset_of
from lexforge.tagsets.attributes import words_for

NUMBERS = [str(number) for number in range(1, SHOWN + 1)]
VERDICTS = {
    **{word: Verdict(Action.REJECT, word) for word in ("typo", "foreign", "junk", "boilerplate")},
    "none": Verdict(Action.FLAG, NO_PARADIGM_FITS),
    "other class": Verdict(Action.FLAG, OTHER_WORD_CLASS),
}
_CHOICES = [*NUMBERS, *VERDICTS]
_CANDIDATES = [f"candidate {number}" for number in NUMBERS]
_HEADER = ["form", "verdict", *_CANDIDATES, "examples", "seen as", "tokens", "kind"]
_TIP = "The number of the right candidate; none if no candidate is right; or why it is no word. "
_TIP += "You can also write: like WORD, or LEMMA like WORD. Leave it empty to skip the card."
_LOOKS = {
    "form": Column(20),
    "verdict": Column(14, _CHOICES, _TIP),
    **dict.fromkeys(_CANDIDATES, Column(40)),
    "examples": Column(80),
    "seen as": Column(24),
    "tokens": Column(9),
}
_LIKE = re.compile(r"(?:(.+) )?like (.+)", re.IGNORECASE)
_SHOWN_LINES = 3
_SHOWN_CELLS = 4
_ROWS_PER_TRANSACTION = 20


class SheetReport(NamedTuple):
    batch: int  # for `undo`; 0 if nothing was decided
    decided: list[Decision]
    blank: int  # rows without a verdict
    stale: list[str]  # a message for each row whose card has gone or changed
    unreadable: list[str]


class _Row(NamedTuple):
    place: str
    form: str
    verdict: str
    shown: dict[str, str]  # the cells of the candidates, by number, if their columns were kept


class _NoSheetError(LexforgeError):
    """A file can be read, and holds no cards."""


class _StaleError(LexforgeError):
    """A row was right for the card as it was when the sheet was written."""


def queued_items(
    project: Project, top: int | None = None, kinds: Collection[str] = ()
) -> list[Item]:
    """The waiting cards in the order of review: those from lists, then by their tokens."""
    for kind in kinds:
        check_among("kind", kind, list(Kind))
    lexicon, kinds = project.lexicon(), kinds or CARD_KINDS
    with project.store.reading() as db:
        first = [item for item in queue.requested(db, kinds) if not item.is_known_to(lexicon)]
    items = {item.word: item for item in (*first, *waiting_items(project, kinds, top))}
    return list(items.values())[:top]


def write_sheet(project: Project, items: Sequence[Item], path: str | Path) -> None:
    """Write cards as .xlsx, .csv or .tsv, with an empty column `verdict`."""
    path, lexicon, tagset = Path(path), project.lexicon(), tagset_of(project)
    protect_sources(project, path)
    if path.is_file() and _has_open_verdicts(project, path):
        raise LexforgeError(
            f"{path} has verdicts that are not in the store. Name another file, or first run: "
            f"lexforge decide {path}"
        )
    gap = "\n" if path.suffix.lower() == ".xlsx" else " | "
    write_table(path, _HEADER, (_cells(item, lexicon, tagset, gap) for item in items), _LOOKS)
    with project.store.writing() as db:
        settings.write(db, sheet_round=_last_round(db))


def decide_sheet(
    project: Project, path: str | Path, reviewer: str, encoding: str = "utf-8"
) -> SheetReport:
    """Take a sheet back, as one batch. Rows are known by their form, so their order is free."""
    reviewer = reviewer_name(reviewer)
    rows = list(_read_rows(Path(path), encoding))
    filled = [row for row in rows if row.verdict]
    report = SheetReport(0, [], len(rows) - len(filled), [], [])
    given = defaultdict(set)
    for row in filled:
        given[row.form].add(folded(row.verdict))
    for some in in_turns(filled, _ROWS_PER_TRANSACTION):
        with deciding(project) as (db, lexicon):
            for row in some:
                try:
                    if len(given[row.form]) > 1:
                        raise LexforgeError("another row gives it another verdict.")
                    item = _open_item(db, row, lexicon)
                    verdict = _verdict(project, db, row, item)
                    _check_acceptable(db, verdict.lexeme, item, lexicon)
                    decision = Decision(reviewer, verdict.action, Manner.BULK, batch=report.batch)
                    report.decided.append(record(db, decision, verdict, item))
                    report = report._replace(batch=report.decided[-1].batch)
                except LexforgeError as error:
                    is_stale = isinstance(error, _StaleError | AlreadyExistsError)
                    faults = report.stale if is_stale else report.unreadable
                    faults.append(f"{row.place}: {row.form}: {error}")
    return report


def _cells(item: Item, lexicon: Lexicon, tagset: Tagset, gap: str) -> list[object]:
    shown = [each.lexeme for each in candidates_of(item)[:SHOWN]]
    tables = [_in_words(lexeme, lexicon, tagset) for lexeme in shown]
    cells = []
    for lexeme, (kind, table) in zip(shown, tables, strict=True):
        # Syncretic cells repeat one contrast, so each is shown under its first name.
        contrasts: dict[tuple[str, ...], str] = {}
        for name, forms in table.items():
            rivals = tuple(other.get(name, forms) for _, other in tables)
            contrasts.setdefault(rivals, f"{name}: {forms}")
        telling = sorted(contrasts, key=lambda rivals: -len(set(rivals)))[:_SHOWN_CELLS]
        lines = [line for rivals, line in contrasts.items() if rivals in telling]
        cells.append(gap.join(filter(None, [describe(lexeme), kind, *lines * (len(table) > 1)])))
    examples = [f"{left}[{word}]{right}" for left, word, right in item.examples[:_SHOWN_LINES]]
    seen = ", ".join(f"{form} {count}" for form, count in item.forms[:8] if count)
    blanks = [""] * (SHOWN - len(cells))
    return [item.word, "", *cells, *blanks, gap.join(examples), seen, item.tokens, item.kind]


def _in_words(lexeme: Lexeme, lexicon: Lexicon, tagset: Tagset) -> tuple[str, dict[str, str]]:
    """What all its tags say ("noun feminine"), and its forms by the rest ("genitive plural")."""
    cells = table_of(lexeme, lexicon)
    cells = [cell for cell in cells if not is_optional(cell.tag)] or cells
    words = [words_for(tagset.attributes(cell.tag)) for cell in cells]
    kind = [word for word in chain(*words[:1]) if all(word in each for each in words)]
    table: dict[str, dict[str, None]] = defaultdict(dict)
    for cell, own in zip(cells, words, strict=True):
        table[" ".join(word for word in own if word not in kind).lower()][cell.form] = None
    return " ".join(kind).lower(), {name: " / ".join(forms) for name, forms in table.items()}


def _read_rows(path: Path, encoding: str) -> Iterator[_Row]:
    has_header = False
    for name, lines in read_tables(path, encoding):
        for delimiter, top in samples(lines[: 2 * MAX_TITLE_ROWS]):
            headers = [list(map(folded, row)) for row in top]
            at = next((n for n, row in enumerate(headers) if {"form", "verdict"} <= {*row}), None)
            if at is None:
                continue
            has_header = True
            with as_our_errors():
                rows = list(split(lines, delimiter, name))
            for number, row in enumerate(rows[at + 1 :], at + 2):
                texts = (unguarded(" ".join(cell.split())) for cell in row)
                cells = dict(zip(headers[at], texts, strict=False))
                form, verdict = cells.get("form", ""), cells.get("verdict", "")
                shown = {n: cells[key] for n in NUMBERS if (key := f"candidate{n}") in cells}
                if form or verdict:
                    yield _Row(f"{name}:{number}", form, verdict, shown)
            break
    if not has_header:
        raise _NoSheetError(
            f"{path} has no header row with `form` and `verdict`. "
            "Write a sheet with: lexforge queue -o cards.xlsx"
        )


def _has_open_verdicts(project: Project, path: Path) -> bool:
    try:
        forms = [row.form for row in _read_rows(path, "utf-8") if row.verdict]
    except _NoSheetError:
        return False
    except LexforgeError:  # as Excel saves a CSV, in the code page of its machine
        raise LexforgeError(
            f"{path} cannot be read, and may hold verdicts. Name another file, or remove it."
        ) from None
    with project.store.reading() as db:
        return any(queue.find(db, form) and not verdicts_on(db, form) for form in forms)


def _open_item(db: Connection, row: _Row, lexicon: Lexicon) -> Item:
    if earlier := verdicts_on(db, row.form):
        last = earlier[-1]
        raise _StaleError(f"{last.reviewer} has already decided: {last.action} {last.detail}.")
    item = queue.find(db, row.form)
    if item.is_known_to(lexicon) if item else row.form in lexicon:
        raise _StaleError("it has entered the lexicon meanwhile.")
    if item is None:
        raise _StaleError("there is no such card any more.")
    return item


def _verdict(project: Project, db: Connection, row: _Row, item: Item) -> Verdict:
    typed = re.sub(r"[.,]0*$", "", row.verdict)
    for name, verdict in VERDICTS.items():
        if typed.lower() in (name, verdict.detail):
            return verdict
    candidates = [each.lexeme for each in candidates_of(item)]
    if like := _LIKE.fullmatch(typed):
        lemma = like[1] or (candidates[0].lemma if candidates else item.word)
        return Verdict.accept(draft_lexeme(project, lemma, like=like[2]))
    if typed not in NUMBERS:
        hint = did_you_mean(typed.lower(), VERDICTS) or f" Write one of: {', '.join(_CHOICES)}."
        raise LexforgeError(f"{row.verdict[:40]!r} is no verdict.{hint}")
    numbered = candidates[int(typed) - 1 : int(typed)]
    if shown := row.shown.get(typed):
        # A round may have ranked the card again, so the candidate is found by its name.
        same = [each for each in numbered + candidates if shown.startswith(describe(each))]
        if not same:
            raise _StaleError(f"candidate {typed} is no longer offered.")
        return Verdict.accept(same[0])
    if not numbered or typed in row.shown:
        raise LexforgeError(f"the card has no candidate {typed}.")
    if settings.read(db).get("sheet_round") not in (None, _last_round(db)):
        raise _StaleError("a round has ranked it again, and the sheet has lost its candidates.")
    return Verdict.accept(numbered[0])


def _check_acceptable(db: Connection, lexeme: Lexeme | None, item: Item, lexicon: Lexicon) -> None:
    if lexeme is None:
        return
    if not lexicon.only([lexeme]).lists(item.word):
        raise LexforgeError(f"{describe(lexeme)} has no such form. Write: LEMMA like WORD")
    for other in lexemes.by_lemmas(db, [lexeme.lemma], lexemes.IN_USE):
        if other.word_class == lexeme.word_class:
            raise _StaleError(f"the lexicon has {describe(other)}. See both in: lexforge review")


def _last_round(db: Connection) -> str:
    return str(last.number if (last := rounds.latest(db)) else 0)
