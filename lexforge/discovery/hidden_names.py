"""Names that the lexicon knows only as common words: Kovač, Dunja."""

from collections import Counter
from collections.abc import Iterable

import polars as pl

from lexforge.counting import word_contexts, word_counts
from lexforge.discovery.kinds import Kind
from lexforge.discovery.unknown import UnknownWord
from lexforge.lexicon.columns import ColumnAnalyser
from lexforge.project import Project

_FEWEST_CONTEXTS = 2
# Of the word's uses inside a sentence, the share with a capital.
_LEAST_CAPITALISED = 0.2
# Of those, the share that must follow a name, as surnames do and Vlada or Hotel do not...
_LEAST_AFTER_A_NAME = 0.4
# ...unless the capitals outnumber all forms of the common word this many times.
_OUTNUMBERING = 2
_CAPITALISED = r"^\p{Lu}\p{Ll}+$"

_form, _count = pl.col("form"), pl.col("count")


def hidden_names(project: Project, among: Iterable[str] | None = None) -> list[UnknownWord]:
    """Known words whose capitals inside a sentence no reading explains, the commonest first.

    Each has the count of those uses, and as its suggestion the lemma that hides it.
    """
    lexicon, counts = project.lexicon(), word_counts(project)
    analyser, lower = ColumnAnalyser(lexicon), lexicon.spelling.lower_column(_form)
    capitalised = counts.filter(_form.str.contains(_CAPITALISED)).with_columns(key=lower)
    is_common = analyser.lists_exactly(capitalised["key"])
    is_hidden = is_common & ~analyser.lists_exactly(capitalised["form"])
    if among is not None:
        is_hidden &= capitalised["key"].is_in(list(map(lexicon.spelling.lower, among)))
    if not is_hidden.any():
        return []
    small = counts.select(key="form", small="count")
    capitalised = capitalised.join(small, on="key", how="left", maintain_order="left")
    capitalised = capitalised.with_columns(pl.col("small").fill_null(0))
    names = capitalised.filter(~is_common, _count > pl.col("small"))["form"].implode()
    inside = ~pl.col("opening")
    after_a_name = pl.col("left1").is_in(names)
    found = (
        capitalised.filter(is_hidden)
        .join(word_contexts(project), on="form")
        .group_by("form")
        .agg(
            pl.col("spread", "small").first(),
            count=(_count.first() * inside.mean()).round().cast(pl.Int64),
            after_names=after_a_name.sum(),
            inside=inside.sum(),
        )
        .filter(
            pl.col("inside") >= _FEWEST_CONTEXTS,
            _count >= _LEAST_CAPITALISED * (_count + pl.col("small")),
        )
        .sort("count", "form", descending=[True, False])
    )
    uses, words = Counter(dict(counts.select("form", "count").iter_rows())), []
    for row in found.iter_rows(named=True):
        readings = lexicon.analyze(row["form"])
        lexemes = {each.lexeme for each in readings if each.lexeme}
        forms = {each.form for lexeme in lexemes for each in lexicon.inflect(lexeme)}
        is_surname = row["after_names"] >= max(
            _FEWEST_CONTEXTS, _LEAST_AFTER_A_NAME * row["inside"]
        )
        if is_surname or row["count"] > _OUTNUMBERING * (1 + sum(uses[x] for x in forms)):
            lemma = readings[0].lemma
            reason = f"known only as a form of {lemma}, but has a capital inside sentences"
            words.append(
                UnknownWord(row["form"], row["count"], row["spread"], Kind.NAME, lemma, reason)
            )
    return words
