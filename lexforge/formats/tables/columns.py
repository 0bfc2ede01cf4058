"""Which column of a table is which, from its header or else from what the columns hold."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from corpora.tables import MAX_TITLE_ROWS, header_row, kinship, related, role_of
from lexforge.lexicon import details
from lexforge.lexicon.induction import MSD_SHAPE

FORM, LEMMA, TAG, ID, WORD_CLASS = "form", "lemma", "tag", "id", "word class"
FEATURE = "feature"  # a part of the tag that has its own column, such as the case
IGNORED = "-"
SAME_AS_FORM = "="

_NAMED_ROLES = (FORM, LEMMA, TAG, WORD_CLASS, FEATURE, ID)
_NAMED_DETAILS = (details.FREQUENCY, details.PER_MILLION, details.NORM)
_WHOLE_TAG = re.compile(r"<.+>|(N|V|ADJ)[;.].+|[NS][cpol][mfnzs][spdem][a-z-]+")
_NUMBER = re.compile(r"[\d.,]+([eE][-+]?\d+)?")
# What the further columns of the published tables hold, since most have no header.
_CONTENTS = {
    details.FREQUENCY: re.compile(r"\d+"),
    details.PER_MILLION: _NUMBER,
    details.NORM: re.compile(r"\*|(non-|ne)?standard(no)?|variant(no)?"),
    ID: re.compile(r"LE_\w+"),
    "status": re.compile(r"(?i)manual|auto(matic)?"),
}
_SPELT_OUT_TAG = re.compile(r"([A-Za-z]+|_)( \S+=\S+)*|\S+=\S+")

Rows = Sequence[Sequence[str]]


class ColumnRoles(NamedTuple):
    """A role for each column. A role that is none of the above names a detail to keep."""

    roles: list[str]
    first_row: int  # the rows above it are titles and the header
    header: Sequence[str] = ()
    wide: bool = False  # a row for each lexeme; the header of each FORM column is its tag


def find_roles(sample: Rows, names: Sequence[str] = ()) -> ColumnRoles | None:
    """The roles in a table that begins with these rows; None if it is no lexicon.

    `names` stand in for the header.
    """
    start = _first_table_row(sample)
    rows = [_spelt_out(row) for row in sample[start:] if any(row)]
    if not rows:
        return None
    # One to spare: the star of a non-standard form may be the first cell of its column.
    width = max(*map(len, rows), len(names)) + 1
    rows = [row + [""] * (width - len(row)) for row in rows]
    columns = [list(column) for column in zip(*rows, strict=True)]
    has_header = _is_header(rows[0]) or _is_odd_one_out(columns)
    if has_header:
        columns = [column[1:] for column in columns]
    own_header = rows[0] if has_header else [""] * width
    header = [*names, *[IGNORED] * (width - len(names))] if names else own_header
    roles = [_role_named(name) for name in header]
    first_row = start + has_header

    if wide_roles := _wide_roles(header, roles, columns):
        return ColumnRoles(wide_roles, first_row, header, wide=True)
    if not (_find_words(roles, columns) and _find_tag(roles, columns)):
        return None
    for index, column in enumerate(columns):
        role = roles[index] or header[index] or _role_held(index, column, roles)
        # An id that no two rows share numbers the rows, and not the lexemes.
        if role == ID and len(set(column)) == len(column) > len(set(columns[roles.index(LEMMA)])):
            role = "row"
        repeated = role in roles[:index] and role not in (FEATURE, IGNORED)
        if repeated:  # Sloleks gives each MSD in two languages
            role = (
                IGNORED
                if _share(MSD_SHAPE, column) == 1
                else f"{header[index] or role} {index + 1}"
            )
        roles[index] = role
    return ColumnRoles(roles, first_row, own_header)


def is_whole_tag(text: str) -> bool:
    """Whether this is a tag with its word class, and not just "Gen" or "nom.sg"."""
    return bool(_WHOLE_TAG.fullmatch(text))


def _spelt_out(row: Sequence[str]) -> list[str]:
    cells = [" ".join(cell.split()) for cell in row]
    return [cells[0] if cell == SAME_AS_FORM else cell for cell in cells]


def _first_table_row(sample: Rows) -> int:
    """Skip titles: rows above a known header, comments, and rows with too few cells."""
    top = sample[:MAX_TITLE_ROWS]
    filled = [sum(bool(cell.strip()) for cell in row) for row in top]
    usual = sorted(filled)[len(filled) * 3 // 4]
    if (named := header_row(top, (FORM, LEMMA))) is not None:
        return named
    needed = 3 if usual > 2 else 2
    full = (n for n, row in enumerate(top) if filled[n] >= needed and row[0][:2] != "# ")
    return next(full, 0)


def _is_header(row: Sequence[str]) -> bool:
    """Whether the row names columns. "leme, lema, Ncfsg" is a word of the lexicon."""
    cells = [cell for cell in row if cell]
    roles = set(map(_role_named, cells)) - {""}
    if {FORM, LEMMA} <= roles or (len(roles) > 1 and TAG in roles):
        return True
    words = [cell for cell in cells if not is_whole_tag(cell)]
    if len(words) < 2 and len(cells) - len(words) > 1:
        return True
    lemmas = (cell for cell in words if _role_named(cell) == LEMMA)
    return any(sum(related(cell, other, 3) for other in words) == 1 for cell in lemmas)


def _is_odd_one_out(columns: Rows) -> bool:
    """Whether the first row is a header in words that we do not know."""
    pair = _word_columns([column[1:] for column in columns])
    if not pair or related(columns[pair[0]][0], columns[pair[1]][0], letters=3):
        return False
    if any(column[0] and column[0] in column[1:] for column in columns):
        return False
    # "ljudje, človek, Ncmpn" is no header: its tag is like those below it.
    return not any(
        is_whole_tag(first) or (_looks(first) and _looks(first) in map(_looks, rest))
        for index, (first, *rest) in enumerate(columns)
        if index not in pair
    )


def _looks(tag: str) -> str:
    """What tags of one notation share: the word class of an MSD, or else the punctuation."""
    return tag[0] if MSD_SHAPE.fullmatch(tag) else re.sub(r"[\w ]", "", tag)


def _wide_roles(header: Sequence[str], roles: Sequence[str], columns: Rows) -> list[str] | None:
    if not any(header) or {FORM, TAG} <= set(roles) or {FORM, LEMMA} <= set(roles):
        return None
    pair = _word_columns(columns)
    if LEMMA not in roles and not pair:
        return None
    lemma = roles.index(LEMMA) if LEMMA in roles else min(pair or ())
    forms = [
        n
        for n, each in enumerate(columns)
        if header[n] and (kinship(each, columns[lemma]) >= 0.4 or is_whole_tag(header[n]))
    ]
    # A long table has two columns of words, of which one repeats itself, and a column of tags.
    has_tags = TAG in roles or any(_share(_WHOLE_TAG, each) > 0.5 for each in columns)
    repeats = any(len(set(columns[n])) < 0.7 * len(columns[n]) for n in pair or (lemma,))
    if len(forms) < 2 or (len(forms) == 2 and (has_tags or repeats)) or (has_tags and repeats):
        return None
    wide = [FORM if n in forms else role or header[n] or IGNORED for n, role in enumerate(roles)]
    if roles[lemma] in (LEMMA, FORM):  # else the first form is the lemma: singular, plural
        wide[lemma] = LEMMA
    return wide


def _find_words(roles: list[str], columns: Rows) -> bool:
    """Fill in the roles of form and lemma: columns that begin alike, the lemmas repeating more."""
    known = {role: roles.index(role) for role in (FORM, LEMMA) if role in roles}
    if len(known) == 2:
        return True
    free = [each if not roles[n] or n in known.values() else [] for n, each in enumerate(columns)]
    pair = _word_columns(free)
    if not (pair or known) and len(columns) > 2 and _share(_WHOLE_TAG, columns[2]) == 1:
        pair = (0, 1)  # a few suppletive forms: ljudje, človek
    if not pair or not set(known.values()) <= set(pair):
        return False
    first, second = (len({*columns[n]}) for n in pair)
    unimorph = len(columns) > 2 and _share(re.compile(r"[A-Z.]+;.*"), columns[2]) > 0.5
    lemma_first = first < second or (first == second and unimorph)
    if known:
        lemma_first = pair[0] == known.get(LEMMA) or pair[1] == known.get(FORM)
    roles[pair[0]], roles[pair[1]] = (LEMMA, FORM) if lemma_first else (FORM, LEMMA)
    return True


def _find_tag(roles: list[str], columns: Rows) -> bool:
    if TAG in roles or FEATURE in roles:
        return True
    texts = [n for n, each in enumerate(columns) if any(each) and _share(_NUMBER, each) < 0.5]
    lemmas = columns[roles.index(LEMMA)]
    free = [n for n in texts if not roles[n] and kinship(columns[n], lemmas) < 0.5]
    if free:
        # A gloss is the same throughout a lexeme; a tag is not.
        varied = [n for n in free if len({*zip(lemmas, columns[n], strict=True)}) > len({*lemmas})]
        msds = [n for n in varied or free if _share(MSD_SHAPE, columns[n]) > 0.9]
        roles[(msds or varied or free)[0]] = TAG
    return bool(free) or WORD_CLASS in roles


def _role_held(index: int, column: Sequence[str], roles: Sequence[str]) -> str:
    after_tag = TAG in roles[:index]
    if not any(column):
        follows_count = index > 0 and roles[index - 1] == details.FREQUENCY
        return details.NORM if follows_count else f"column {index + 1}"
    for role, pattern in _CONTENTS.items():
        if after_tag and role not in roles and _share(pattern, column) > 0.98:
            return role
    # hrLex and Sloleks repeat each MSD as features and as a UD tag; the tagset gives those again.
    tags = roles.index(TAG) if after_tag else None
    if tags is not None and len(roles) > 7 and _share(_SPELT_OUT_TAG, column) > 0.98:
        return IGNORED
    return f"column {index + 1}"


def _word_columns(columns: Rows) -> tuple[int, int] | None:
    """The first two columns whose cells begin alike."""
    texts = [n for n, each in enumerate(columns) if any(each)]
    pairs = [(a, b) for a in texts[:12] for b in texts[:12] if a < b]
    words = [pair for pair in pairs if _share(_NUMBER, columns[pair[0]]) < 1] or pairs
    return next(((a, b) for a, b in words if kinship(columns[a], columns[b]) >= 0.5), None)


def _share(pattern: re.Pattern[str], column: Sequence[str]) -> float:
    cells = [cell for cell in column[:: len(column) // 1000 + 1] if cell] or [*filter(None, column)]
    return sum(bool(pattern.fullmatch(cell)) for cell in cells) / max(len(cells), 1)


def _role_named(name: str) -> str:
    if name == IGNORED:
        return name
    role = role_of(name).removeprefix("lexical ")
    return role if role in (*_NAMED_ROLES, *_NAMED_DETAILS) else ""
