"""Tables: Sloleks, hrLex, MULTEXT-East, UniMorph and spreadsheets. Rows become lexemes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from corpora.formats.frequencies import THOUSANDS
from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.opening import as_our_errors, decode_lines
from lexforge.formats.inputs import Member
from lexforge.formats.records import Record, Remarks, make_record
from lexforge.formats.tables import unimorph
from lexforge.formats.tables.columns import FORM, ID, LEMMA, TAG
from lexforge.formats.tables.delimited import ROW_NUMBER, NoLexiconError, read_rows
from lexforge.languages import Language
from lexforge.lexicon.details import ACCENTS, FREQUENCY, NORM, PER_MILLION
from lexforge.lexicon.induction import tag_parts
from lexforge.lexicon.model import word_class_of
from lexforge.tagsets import detect_notation
from lexforge.tagsets.tagset import OTHER_TAGS, UNIMORPH

# Word class, type, and gender or aspect: Ncm, Vme, <np><ant><f>.
_LEXICAL_ATTRIBUTES = 3
_CLASS = "\x00class"
_LEXEMES_IN_A_BATCH = 5000
_ROWS_FOR_STATISTICS = 500_000
_LARGEST_COUNT = 2**53
_ROW_FACTS = (FREQUENCY, PER_MILLION, NORM, ACCENTS)

Kind = tuple[str, ...]
Columns = dict[str, list[Any]]


def read_tables(
    members: Sequence[Member],
    language: Language,
    remarks: Remarks,
    *,
    encoding: str,
    columns: Sequence[str],
) -> Iterator[Record]:
    """The lexemes of these tables. The rows of one need not be adjacent, or in one file."""
    frames, notations, refusals = [], {}, []
    for member in members:
        with progress.task(f"Reading {member.name}"), member.open() as stream, as_our_errors():
            lines = decode_lines(stream, member.name, "utf-8" if member.is_sheet else encoding)
            try:
                frames.append(read_rows(lines, member.name, columns, remarks))
            except NoLexiconError as error:
                if not member.is_sheet:
                    raise
                refusals.append(error)
                remarks.skip("sheets without a lexicon", member.name)
                continue
        notations[detect_notation(frames[-1][TAG].unique(), language)] = member.name
    if not frames:
        raise refusals[0]
    if len(notations) > 1:
        kinds = " and ".join(f"{name} has {tags} tags" for tags, name in notations.items())
        raise LexforgeError(f"{kinds}. Import the files that you want, one by one.")
    (notation,) = notations
    rows = _typed(pl.concat(frames, how="diagonal"), remarks)
    if notation == UNIMORPH:
        rows = unimorph.as_written(rows, language.alphabet)
    identity = (name for name in (FORM, LEMMA, TAG, ID, ROW_NUMBER) if name in rows.columns)
    if repeats := len(rows) - rows.select(identity).hash_rows().n_unique():
        remarks.warnings.append(f"Rows that repeat another, and were merged: {repeats:,}.")
    return _gather(rows, notation)


def _typed(rows: pl.DataFrame, remarks: Remarks) -> pl.DataFrame:
    """Turn the counts into numbers. A cell that is no number is kept as a note."""
    for name in (each for each in (FREQUENCY, PER_MILLION) if each in rows.columns):
        numbers = _numbers(rows[name], whole=name == FREQUENCY)
        if numbers.null_count() > rows[name].null_count():
            notes = rows[name].set(numbers.is_not_null(), None)
            rows = rows.with_columns(notes.alias(f"{name} note"))
            remarks.warnings.append(
                f"{notes.count():,} cells of the column {name!r} are not numbers, and are kept "
                f"as notes. The first is {notes.drop_nulls()[0][:40]!r}."
            )
        rows = rows.with_columns(numbers)
    if NORM in rows.columns:
        rows = rows.with_columns(pl.col(NORM).replace("standard", None))
    return rows


def _numbers(cells: pl.Series, *, whole: bool) -> pl.Series:
    """Read 0,25 as a fraction, and in a column of counts, 1.200 and 1 200 as thousands."""
    fractions = cells.filter(~cells.str.contains(THOUSANDS)).str.contains(r"^\d*[.,]\d+$")
    if whole and not fractions.any():
        cells = cells.zip_with(
            ~cells.str.contains(THOUSANDS).fill_null(False), cells.str.replace_all(r"\D", "")
        )
    numbers = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    numbers = numbers.set(~numbers.is_between(0, _LARGEST_COUNT).fill_null(False), None)
    return numbers.cast(pl.Int64) if whole and (numbers % 1 == 0).all() else numbers


def _gather(rows: pl.DataFrame, notation: str) -> Iterator[Record]:
    """One record for each lemma and word class, or more where ids or tags tell homonyms apart."""
    tags = rows[TAG].unique().to_list()
    every_nth = rows[LEMMA].unique(maintain_order=True)[:: len(rows) // _ROWS_FOR_STATISTICS + 1]
    sample = rows.select(FORM, LEMMA, TAG).filter(pl.col(LEMMA).is_in(every_nth.implode()))
    classes = {tag: word_class_of(tag) for tag in tags}
    if not _are_word_classes(classes, sample, notation):
        classes = dict.fromkeys(tags, "")
    kinds = _lexical_kinds(classes, sample)

    keys = [LEMMA, *(name for name in (ID, ROW_NUMBER) if name in rows.columns)]
    groups = (
        rows.select(*keys, pl.col(TAG).replace_strict(classes).alias(_CLASS))
        .with_row_index("positions")
        .group_by(*keys, _CLASS, maintain_order=True)
        .all()
    )
    rows = rows.drop(LEMMA, ROW_NUMBER, strict=False)
    with progress.task("Inducing paradigms", len(groups)) as advance:
        for batch in groups.iter_slices(_LEXEMES_IN_A_BATCH):
            columns = rows[batch["positions"].explode(empty_as_null=False)].to_dict(as_series=False)
            start = 0
            for lemma, size in zip(batch[LEMMA], batch["positions"].list.len(), strict=True):
                group = {name: values[start : start + size] for name, values in columns.items()}
                start += size
                for homonym in _homonyms(lemma, group, kinds):
                    yield _record(lemma, homonym)
            advance(len(batch))


def _are_word_classes(classes: Mapping[str, str], sample: pl.DataFrame, notation: str) -> bool:
    """Whether tags begin with the word class. "nom.sg" and "Gen" do not: a lemma has many."""
    per_lemma = _variety(sample, classes, dict.fromkeys(classes, ""))[TAG]
    return per_lemma.sum() <= len(per_lemma) * (1.5 if notation == OTHER_TAGS else 2.5)


def _lexical_kinds(classes: Mapping[str, str], sample: pl.DataFrame) -> dict[str, Kind]:
    """For each tag, its leading attributes that belong to the lexeme and not to the form.

    They are those that stay the same throughout most inflected lemmas of the word class: the
    gender of a noun, but not that of a numeral.
    """
    kinds: dict[str, Kind] = dict.fromkeys(classes, ())
    for depth in range(1, _LEXICAL_ATTRIBUTES + 1):
        leading = {tag: tuple(tag_parts(tag)[:depth]) for tag in classes}
        variety = _variety(sample, {tag: " ".join(leading[tag]) for tag in classes}, classes)
        steady = dict(variety.group_by(_CLASS).agg((pl.col(TAG) == 1).mean() >= 0.5).iter_rows())
        kinds |= {tag: leading[tag] for tag in classes if steady.get(classes[tag])}
    return kinds


def _variety(
    rows: pl.DataFrame, values: Mapping[str, str], classes: Mapping[str, str]
) -> pl.DataFrame:
    """For each lemma and class that has several forms, how many values its tags take."""
    return (
        rows.group_by(LEMMA, pl.col(TAG).replace_strict(classes).alias(_CLASS))
        .agg(pl.col(FORM).n_unique(), pl.col(TAG).replace_strict(values).n_unique())
        .filter(pl.col(FORM) > 1)
    )


def _homonyms(lemma: str, group: Columns, kinds: Mapping[str, Kind]) -> Iterator[Columns]:
    """Split the rows by kind. A kind that lacks the lemma, as a comparative does, is no lexeme."""
    rows = zip(group[FORM], group[TAG], strict=True)
    heads = dict.fromkeys([kinds[tag] for form, tag in rows if form == lemma])
    if len(heads) < 2:
        yield group
        return
    members = defaultdict(list)
    for position, tag in enumerate(group[TAG]):
        kind = kinds[tag]
        closest = max(heads, key=lambda head: (head == kind, head[:-1] == kind[:-1]))
        members[closest].append(position)
    for positions in members.values():
        yield {name: [values[n] for n in positions] for name, values in group.items()}


def _record(lemma: str, columns: Columns) -> Record:
    forms, tags = columns.pop(FORM), columns.pop(TAG)
    throughout = [name for name in columns if name not in _ROW_FACTS and len({*columns[name]}) == 1]
    facts = {name: columns.pop(name)[0] for name in throughout}
    return make_record(lemma, forms, tags, facts, columns)
