"""Reading a table, long or wide, into rows of form, lemma, tag and details."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import polars as pl

from corpora.formats import running_text_format
from corpora.tables import samples, split
from lexforge.errors import LexforgeError
from lexforge.files.typed import MAY_NOT_BE_ONE_FORM, split_variants
from lexforge.formats.records import Remarks
from lexforge.formats.tables.columns import (
    FEATURE,
    FORM,
    IGNORED,
    LEMMA,
    SAME_AS_FORM,
    TAG,
    WORD_CLASS,
    ColumnRoles,
    find_roles,
    is_whole_tag,
)
from lexforge.lexicon.analyser import MAX_WORD_LENGTH

MAX_COLUMNS = 1000
ROW_NUMBER = "\x00row"  # tells the lexemes of a wide table apart
_SAMPLE_LINES = 5000
_OPENING_LINES = 100
_CELLS_IN_A_BATCH = 500_000
# Soft hyphens, zero-width spaces and direction marks come along with words that are pasted.
_INVISIBLE = "[\xad\u200b\u200e\u200f\u2060\ufeff]"
_FORMULA_ERROR = r"^#(?:N/[AV]|[A-Z/0]{3,}[!?])$"  # #N/A, #NAME?, #DIV/0!


class NoLexiconError(LexforgeError):
    """A table has no columns of forms, lemmas and tags."""


def read_rows(
    lines: Iterable[str], name: str, names: Sequence[str], remarks: Remarks
) -> pl.DataFrame:
    """The sound rows of a table, as text: form, lemma, tag, and a column for each detail."""
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE_LINES))
    delimiter, columns = _recognise(sample, name, names)
    rows = split(chain(sample, lines), delimiter, name)
    above = [row for row in islice(rows, columns.first_row) if any(row)]
    if titles := len(above) - any(columns.header):
        remarks.skipped["title rows"] += titles

    width = len(columns.roles)
    frames = []
    spellings: dict[str, str] = {}
    first = columns.first_row + 1
    while batch := list(islice(rows, _CELLS_IN_A_BATCH // width)):
        frame = _frame(batch, width, remarks).with_row_index(ROW_NUMBER, first)
        frame = frame.filter(pl.any_horizontal(pl.exclude(ROW_NUMBER).is_not_null()))
        frame = _with_classes_alike(frame, columns, spellings)
        frame = _from_wide(frame, columns) if columns.wide else _from_long(frame, columns)
        frames.append(
            _sound(_one_form_a_row(frame, name, remarks, columns), name, remarks, columns)
        )
        first += len(batch)
    if not sum(map(len, frames)):
        raise LexforgeError(f"{name} has no row with a form, a lemma and a tag.")
    return pl.concat(frames)


def _recognise(sample: Sequence[str], name: str, names: Sequence[str]) -> tuple[str, ColumnRoles]:
    filled = [line for line in sample if line.strip()]
    if not filled:
        raise LexforgeError(f"{name} is empty.")
    if not names and (format_ := running_text_format("\n".join(filled[:_OPENING_LINES]))):
        raise LexforgeError(
            f"{name} is a corpus ({format_}), not a lexicon. Use: lexforge corpus add. "
            "To import its tokens even so, name its columns with --columns."
        )
    for delimiter, rows in samples(sample):
        if max(map(len, rows)) > MAX_COLUMNS:
            raise LexforgeError(f"{name}: a table may have at most {MAX_COLUMNS} columns.")
        columns = find_roles(rows, names)
        # Running text also falls apart at its spaces.
        if columns and (delimiter != " " or len(columns.roles) <= 5 or names):
            return delimiter, columns
    raise NoLexiconError(
        f"{name}:{sample.index(filled[0]) + 1}: cannot find a form, a lemma and a tag in rows like "
        f"{filled[0][:80]!r}. Name the columns in a header row, or with --columns form,lemma,tag. "
        "For running text or a frequency list, use: lexforge corpus add"
    )


def _frame(rows: list[list[str]], width: int, remarks: Remarks) -> pl.DataFrame:
    """Cells by column number, trimmed, with null for an empty one."""
    if set(map(len, rows)) != {width}:
        if overlong := sum(any(row[width:]) for row in rows):
            remarks.skipped["cells to the right of the last column"] += overlong
        padding = [""] * width
        rows = [(row + padding)[:width] for row in rows]
    flat = pl.Series(list(chain.from_iterable(rows)), dtype=pl.String)
    flat = flat.str.replace_all(_INVISIBLE, "").str.strip_chars()
    frame = pl.DataFrame({str(n): flat.gather_every(width, n) for n in range(width)})
    return frame.select(pl.all().replace("", None))


def _with_classes_alike(
    frame: pl.DataFrame, columns: ColumnRoles, spellings: dict[str, str]
) -> pl.DataFrame:
    """Write "Noun" and "noun." as the commoner "noun", or they would part a lexeme."""
    for column in _with_role(columns, WORD_CLASS):
        typed = Counter(frame.select(column).to_series().drop_nulls()).most_common()
        alike = {x: spellings.setdefault(x.casefold().rstrip("."), x) for x, _ in typed}
        frame = frame.with_columns(column.replace(alike))
    return frame


def _with_role(columns: ColumnRoles, *roles: str) -> list[pl.Expr]:
    return [pl.col(str(n)) for role in roles for n, its in enumerate(columns.roles) if its == role]


def _kept(columns: ColumnRoles, used: Sequence[str]) -> dict[str, pl.Expr]:
    roles = enumerate(columns.roles)
    return {role: pl.col(str(n)) for n, role in roles if role not in (IGNORED, *used)}


def _from_long(frame: pl.DataFrame, columns: ColumnRoles) -> pl.DataFrame:
    (form,), (lemma,) = _with_role(columns, FORM), _with_role(columns, LEMMA)
    tag = _joined(_with_role(columns, WORD_CLASS, FEATURE, TAG))
    if TAG in columns.roles:
        (whole,) = _with_role(columns, TAG)
        # Ncfsn and N;NOM;SG need no column for the word class, but "nom.sg" does.
        tag = pl.when(whole.str.contains("^[A-Z<]") | whole.is_null()).then(whole).otherwise(tag)
    if any(columns.header):  # files that were joined repeat it
        frame = frame.filter(
            form.ne_missing(columns.header[columns.roles.index(FORM)])
            | lemma.ne_missing(columns.header[columns.roles.index(LEMMA)])
        )
    return frame.select(
        ROW_NUMBER,
        form=form,
        lemma=pl.when(lemma == SAME_AS_FORM).then(form).otherwise(lemma),
        tag=tag,
        **_kept(columns, [FORM, LEMMA, TAG, WORD_CLASS, FEATURE]),
    )


def _from_wide(frame: pl.DataFrame, columns: ColumnRoles) -> pl.DataFrame:
    lemma = _with_role(columns, LEMMA, FORM)[0]
    lexical = _with_role(columns, WORD_CLASS, TAG, FEATURE)
    parts = [
        frame.select(
            ROW_NUMBER,
            form=pl.col(str(n)),
            lemma=lemma,
            tag=pl.lit(tag) if is_whole_tag(tag) else _joined([*lexical, pl.lit(tag)]),
            **_kept(columns, [FORM, LEMMA, TAG, WORD_CLASS, FEATURE]),
        ).drop_nulls(FORM)
        for n, (tag, role) in enumerate(zip(columns.header, columns.roles, strict=True))
        if role == FORM
    ]
    return pl.concat(parts).sort(ROW_NUMBER, maintain_order=True)


def _one_form_a_row(
    frame: pl.DataFrame, name: str, remarks: Remarks, columns: ColumnRoles
) -> pl.DataFrame:
    """Part "ruku / ruka". A dash or "n/a" says that the lexeme has no such form."""
    is_odd = pl.col(FORM).str.contains(MAY_NOT_BE_ONE_FORM) & pl.col(LEMMA).is_not_null()
    odd = frame.with_row_index("at").filter(is_odd)
    if odd.is_empty():
        return frame
    variants = [split_variants(form, lemma) for form, lemma in odd[FORM, LEMMA].iter_rows()]
    if not columns.wide and [] in variants:
        first = odd[ROW_NUMBER][variants.index([])]
        remarks.skip("rows without a form", f"{name}:{first}", variants.count([]))
    parted = odd.with_columns(pl.Series(FORM, variants, pl.List(pl.String)))
    rows = [
        frame.with_row_index("at").filter(~is_odd.fill_null(False)),
        parted.explode(FORM, empty_as_null=False, keep_nulls=False),
    ]
    return pl.concat(rows).sort("at", maintain_order=True).drop("at")


def _joined(parts: Sequence[pl.Expr]) -> pl.Expr:
    return pl.concat_str(parts, separator=";", ignore_nulls=True).replace("", None)


def _sound(frame: pl.DataFrame, name: str, remarks: Remarks, columns: ColumnRoles) -> pl.DataFrame:
    """Leave out the rows that cannot be used, counting them by reason."""
    words = pl.col(FORM, LEMMA, TAG)
    faults = {f"rows without a {role}": pl.col(role).is_null() for role in (FORM, LEMMA, TAG)} | {
        f"rows with a cell of over {MAX_WORD_LENGTH} characters": pl.any_horizontal(
            words.str.len_chars() > MAX_WORD_LENGTH
        ),
        "rows with a control character": pl.any_horizontal(
            words.str.contains(r"[\x00-\x1f\u2028]")
        ),
        "rows with a note in brackets beside the form": pl.col(FORM).str.contains(r"\w \(|\) \w")
        & ~pl.col(LEMMA).str.contains(r"\("),
        "rows with a formula's error": pl.any_horizontal(words.str.contains(_FORMULA_ERROR)),
    }
    for reason, is_faulty in faults.items():
        if len(faulty := frame.filter(is_faulty)):
            remarks.skip(reason, f"{name}:{faulty[ROW_NUMBER][0]}", len(faulty))
            frame = frame.filter(~is_faulty)
    return frame if columns.wide else frame.drop(ROW_NUMBER)
