"""The yes/no question that tells candidates apart. Needs no model."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lexforge.lexicon import Lexicon
from lexforge.lexicon.tables import is_optional, table_of
from lexforge.ranking.records import Candidate


class Question(NamedTuple):
    """Does this form exist? `yes` and `no` are the positions of the candidates that say so."""

    form: str
    tag: str
    yes: tuple[int, ...]
    no: tuple[int, ...]


def best_question(candidates: Sequence[Candidate], lexicon: Lexicon) -> Question | None:
    """The form that splits the candidates' probability most evenly; None if all forms agree."""
    owners: dict[str, dict[int, str]] = defaultdict(dict)
    for position, candidate in enumerate(candidates):
        for form, tag in table_of(candidate.lexeme, lexicon):
            owners[form].setdefault(position, tag)
    weights = [0 if each.variant else each.probability for each in candidates]
    lemmas = {each.lexeme.lemma for each in candidates}

    def drawbacks(form: str) -> tuple[float, bool, bool]:
        yes = sum(weights[position] for position in owners[form])
        optional = all(map(is_optional, owners[form].values()))
        return round(abs(2 * yes - sum(weights)), 6), optional, form not in lemmas

    disputed = [form for form, having in owners.items() if len(having) < len(candidates)]
    if not disputed:
        return None
    form = min(disputed, key=drawbacks)
    no = tuple(position for position in range(len(candidates)) if position not in owners[form])
    return Question(form, next(iter(owners[form].values())), tuple(owners[form]), no)
