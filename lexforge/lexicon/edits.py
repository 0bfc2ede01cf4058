"""An edit is a difference: it takes rows from a lexeme, gives it others, and leaves the rest."""

from collections.abc import Collection, Iterable

from lexforge.lexicon.model import Row


def changed_rows(
    rows: Iterable[Row], removed: Collection[Row], added: Collection[Row]
) -> tuple[Row, ...]:
    """The rows after a change. A new one takes the place of an old one with its lemma and tag."""
    result: list[Row] = []
    for row in rows:
        result += [new for new in added if new[1:3] == row[1:3]] if row in removed else [row]
    return tuple(dict.fromkeys([*result, *added]))
