"""Looking into a project's lexicon: words, lemmas, faults and sizes."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lexforge.errors import LexforgeError
from lexforge.lexicon import Analysis, Lexeme, Row
from lexforge.lexicon.details import Details
from lexforge.lexicon.faults import Fault, find_faults
from lexforge.project import Project
from lexforge.store import lexemes, paradigms, sources

if TYPE_CHECKING:
    import polars as pl


class InflectedLexeme(NamedTuple):
    lexeme: Lexeme
    rows: list[Row]
    details: Details  # what the source says besides: frequencies, accents, norm
    provenance: lexemes.Provenance


def analyze(
    project: Project, words: Sequence[str], *, guess: bool = False
) -> dict[str, list[Analysis]]:
    """Every reading of each word. An unknown one has none, or with `guess` the ranker's best."""
    lexicon = project.lexicon()
    found = {word: lexicon.analyze(word) for word in dict.fromkeys(words)}
    if guess and (unknown := [word for word in found if not found[word]]):
        pieces = [next(x.text for x in lexicon.pieces(word) if not x.is_known) for word in unknown]
        found |= zip(unknown, _guesses(project, pieces), strict=True)
    return found


def analysis_table(project: Project, words: Sequence[str]) -> "pl.DataFrame":
    """`analyze` for many words: a row of `form`, `lemma`, `tag` and `source` for each reading."""
    import polars as pl

    from lexforge.lexicon.columns import ColumnAnalyser
    from lexforge.lexicon.readings import readings

    forms = pl.Series("form", words, pl.String)
    found = readings(ColumnAnalyser(project.lexicon()), forms)
    is_piece = pl.col("is_piece")
    source = pl.when(is_piece).then(pl.lit("piece")).when(~is_piece).then(pl.lit("lexicon"))
    return (
        forms.to_frame()
        .with_row_index("row")
        .join(found, on="row", how="left", maintain_order="left_right")
        .select("form", "lemma", "tag", source=source.otherwise(pl.lit("unknown")))
    )


def inflect(project: Project, lemma: str) -> list[InflectedLexeme]:
    """The table of each lexeme with this lemma."""
    lexicon, lemma = project.lexicon(), lemma.strip()
    found = lexicon.lookup(lemma) or lexicon.lookup_typed(lemma)
    with project.store.reading() as db:
        said = {x: (lexemes.details_of(db, x.id), lexemes.provenance(db, x.id)) for x in found}
    if found:
        return [InflectedLexeme(x, lexicon.inflect(x), *said[x]) for x in found]
    if lemmas := dict.fromkeys(each.lemma for each in lexicon.analyze(lemma)):
        raise LexforgeError(f"{lemma!r} is not a lemma. It is a form of: {', '.join(lemmas)}")
    raise LexforgeError(f"The lexicon has no lemma {lemma!r}. To see why: lexforge explain {lemma}")


def check(project: Project) -> list[Fault]:
    """The entries that never produce their own lemma, then those that repeat another."""
    return list(find_faults(project.lexicon(), project.language.yat))


def sizes(project: Project) -> dict[str, int | list[str]]:
    """The names of the sources, and how many lexemes, entries and paradigms there are."""
    with project.store.reading() as db:
        by_origin = lexemes.count_by_origin(db)
        return {
            "sources": [source.name for source in sources.listed(db)],
            "lexemes": sum(by_origin.values()),
            **by_origin,
            "excluded": sum(lexemes.count_by_origin(db, lexemes.EXCLUDED).values()),
            "entries": lexemes.count_entries(db),
            "paradigms": len(paradigms.names(db)),
        }


def _guesses(project: Project, words: Sequence[str]) -> Iterator[list[Analysis]]:
    from lexforge.ranking import load_ranker

    predictions = load_ranker(project).predict(words, top=1)
    lexicon = project.lexicon()
    for prediction in predictions:
        yield [
            analysis._replace(guess=best.probability)
            for best in prediction.candidates
            for analysis in lexicon.only([best.lexeme]).analyze(prediction.form)
        ]
