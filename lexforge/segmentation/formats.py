"""Files of segmentations: typed, SIGMORPHON, the Slovene five columns, and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from corpora.tables import samples, split
from lexforge import progress
from lexforge.files.opening import as_our_errors, read_lines
from lexforge.languages import find_language
from lexforge.segmentation.model import Morph, Segmentation, spelling
from lexforge.segmentation.notation import (
    ZERO,
    SegmentationError,
    as_record,
    from_record,
    is_marked_up,
    known_type,
    parse_formation,
    parse_morphs,
    parse_simplexes,
    show_morphs,
)
from lexforge.segmentation.options import Notation

SLOVENE_HEADER = (
    "word",
    "part_of_speech",
    "morphological_segments",
    "word_formation_segments",
    "simplex",
)
MAX_HEADING_ROWS = 5

_SAMPLE_LINES = 200
_BETWEEN_CELLS = re.compile(r'[\s;,"]+')
_SLOVENE = find_language("sl")  # the five columns are those of a Slovene data set
# What the commands' listings call the five columns. They print only those that they have.
_LISTING_HEADER = ("form", "word_class", "morphs", "formation", "simplexes", "confidence")
# The last cell of a row that a model made, with its confidence.
_GUESS = re.compile(r"guess=([01]\.\d+)")


@as_our_errors()
def read_segmentations(path: Path, encoding: str = "utf-8") -> list[Segmentation]:
    """Read a file in any of the notations. A title or a header above the words is passed over."""
    lines = read_lines(path, encoding)
    sample = list(islice(lines, _SAMPLE_LINES))
    filled = [line for line in sample if line.strip()]
    rows: Iterable[Any] = chain(sample, lines)
    if not filled:
        raise SegmentationError(
            f"{path} has no segmented words. Give a word and its morphs a line."
        )
    is_json = filled[0].startswith("{")
    delimiter = None
    if not is_json:
        delimiter = next((each for each, _ in samples(sample) if each != " "), None)
        rows = split(rows, delimiter, str(path)) if delimiter else (r.split(None, 1) for r in rows)

    found: list[Segmentation] = []
    headings: list[str] = []
    columns, width = None, len(SLOVENE_HEADER)
    for number, row in enumerate(rows, 1):
        cells = [cell.strip() for cell in ([row] if is_json else row)]
        if not any(cells):
            continue
        if not found and (named := _slovene_columns(cells)):
            columns, width = named, len(cells)
            continue
        marks = [mark for cell in cells[2:] if (mark := _GUESS.fullmatch(cell))]
        cells = ["" if _GUESS.fullmatch(cell) else cell for cell in cells]
        try:
            each = _from_json(row) if is_json else _from_cells(cells, columns)
            found.append(each._replace(confidence=float(marks[0][1])) if marks else each)
        except SegmentationError as error:
            problem = f"{path}:{number}: {error}"
            if found or is_json or _looks_segmented(cells) or len(headings) == MAX_HEADING_ROWS:
                raise SegmentationError(problem) from None
            headings.append(problem)
            continue
        if delimiter != "\t" and found[-1].simplexes and any(cells[width:]):
            raise SegmentationError(
                f"{path}:{number}: {delimiter!r} parts the columns, so it is unclear whether "
                f"{cells[width]!r} is a simplex. Quote the simplexes, or add a header row."
            )
    if not found:
        raise SegmentationError(headings[0] if headings else f"{path} has no rows of words.")
    if headings:
        progress.note(f"{path}: took the first {len(headings)} row(s) for headings.")
    return found


def read_words(path: Path, encoding: str = "utf-8") -> list[Segmentation]:
    """The first word of each row, unsegmented. Counts and further columns are passed over."""
    rows = (_BETWEEN_CELLS.split(line) for line in read_lines(path, encoding))
    words = (next((cell for cell in row if any(map(str.isalpha, cell))), "") for row in rows)
    return [Segmentation((Morph(word),)) for word in words if word]


def fullest_notation(segmentations: Sequence[Segmentation]) -> Notation:
    """The tabular notation that keeps the most of these segmentations."""
    if any(each.formation or each.simplexes for each in segmentations):
        return Notation.SLOVENE
    return Notation.TYPED if all(each.typed for each in segmentations) else Notation.SIGMORPHON


def format_lines(segmentations: Sequence[Segmentation], notation: Notation) -> Iterator[str]:
    """The lines of a file, with their line ends. A model's guesses are marked as such."""
    if notation is Notation.SLOVENE:
        remark = ["remark"] if any(each.is_guess for each in segmentations) else []
        yield "\t".join([*SLOVENE_HEADER, *remark]) + "\n"
    for each in segmentations:
        match notation:
            case Notation.JSONL:
                cells = [json.dumps(as_record(each), ensure_ascii=False)]
            case Notation.TYPED if not each.typed:
                raise SegmentationError(
                    f"The morphs of {each.word!r} have no types. Write sigmorphon or slovene."
                )
            case Notation.TYPED:
                cells = [each.word, show_morphs(each.morphs)]
            case Notation.SIGMORPHON:
                cells = [each.word, " @@".join(morph.text or ZERO for morph in each.morphs)]
            case Notation.SLOVENE:
                layers = [show_morphs(m, types=False) for m in (each.morphs, each.formation)]
                cells = [each.word, each.word_class, *layers, ", ".join(each.simplexes)]
        if each.is_guess and notation is not Notation.JSONL:
            cells.append(f"guess={each.confidence:.4f}")
        yield "\t".join(cells) + "\n"


def _from_json(line: str) -> Segmentation:
    try:
        record = json.loads(line)
        found = from_record(record)
        texts = (spelling(found.formation), *found.simplexes, found.word_class)
        if found.word and found.word == record["form"] and all(type(t) is str for t in texts):
            morphs = tuple(Morph(text, name and known_type(name)) for text, name in found.morphs)
            return found._replace(morphs=morphs, confidence=_confidence(found.confidence))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise SegmentationError(
        f"{line[:60]!r} is not a JSON object with a form and a list of morphs that spell it."
    )


def _from_cells(cells: list[str], columns: list[int | None] | None) -> Segmentation:
    by_column: dict[int | None, str] = dict(enumerate(cells))
    word, second, morphs, formation, simplexes, confidence = (
        by_column.get(column, "") for column in columns or [*range(len(SLOVENE_HEADER)), None]
    )
    if not columns:
        # Further columns of the two-column notations hold a category or remarks.
        try:
            return Segmentation(parse_morphs(word, second))
        except SegmentationError:
            if not morphs or is_marked_up(second):
                raise
    return Segmentation(
        parse_morphs(word, morphs),
        parse_formation(word, formation),
        parse_simplexes(simplexes, _SLOVENE.reflexives),
        second,
        _confidence(confidence),
    )


def _confidence(value: object) -> float | None:
    try:
        # A spreadsheet may have saved it with a decimal comma.
        return None if value in (None, "") else float(str(value).replace(",", "."))
    except ValueError:
        raise SegmentationError(
            f"{str(value)[:20]!r} is no confidence. Give a number, or nothing for a checked word."
        ) from None


def _slovene_columns(cells: list[str]) -> list[int | None] | None:
    """Where the five columns and a listing's confidence are, if this row names them."""
    names = [cell.lower().replace(" ", "_").replace("-", "_") for cell in cells]
    if names[0] == "form" and "morphs" in names:
        return [names.index(name) if name in names else None for name in _LISTING_HEADER]
    return [*map(names.index, SLOVENE_HEADER), None] if set(SLOVENE_HEADER) <= set(names) else None


def _looks_segmented(cells: list[str]) -> bool:
    """Whether a faulty first row is a word with a mistake in it, and so no heading."""
    return any(map(is_marked_up, cells)) or any("-" in cell for cell in cells[1:3])
