"""Looking into a project's lexicon: words, lemmas, faults and sizes."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexforge.errors import LexforgeError
from lexforge.lexicon import Analysis, Lexeme, Lexicon, Row, case_variants
from lexforge.lexicon.details import Details, decode_details
from lexforge.lexicon.faults import Fault, find_faults
from lexforge.project import Project, lexicon_of
from lexforge.store import lexemes, paradigms, sources


class Inflection(NamedTuple):
    lexeme: Lexeme
    rows: list[Row]
    details: Details  # what the source says besides: frequencies, accents, norm
    provenance: lexemes.Provenance


class Sizes(NamedTuple):
    sources: list[str]
    lexemes_by_origin: dict[str, int]
    excluded_lexemes: int
    entries: int
    paradigms: int


def analyze(
    project: Project, words: Sequence[str], *, guess: bool = False
) -> dict[str, list[Analysis]]:
    """Every reading of each word. An unknown one has none, or with `guess` the ranker's best."""
    lexicon = project.lexicon()
    found = {word: lexicon.analyze(word) for word in dict.fromkeys(words)}
    if guess and (unknown := [word for word in found if not found[word]]):
        spelt = list(map(lexicon.spelling.spell, unknown))
        found |= zip(unknown, _guesses(project, spelt), strict=True)
    return found


def inflect(project: Project, lemma: str) -> list[Inflection]:
    """The table of each lexeme with this lemma."""
    lemma = unicodedata.normalize("NFC", lemma.strip())
    with project.store.reading() as db:
        found = lexemes.by_lemmas(db, [lemma], lexemes.IN_USE) or lexemes.by_lemmas(
            db, case_variants(project.language.spell(lemma)), lexemes.IN_USE
        )
        lexicon = lexicon_of(db, found)
        details = dict(lexemes.details(db, [lexeme.id for lexeme in found]))
        tables = [
            Inflection(
                lexeme,
                lexicon.inflect(lexeme),
                decode_details(details.get(lexeme.id)),
                lexemes.provenance(db, lexeme.id),
            )
            for lexeme in found
        ]
    if tables:
        return tables
    if lemmas := dict.fromkeys(each.lemma for each in analyze(project, [lemma])[lemma]):
        raise LexforgeError(f"{lemma!r} is not a lemma. It is a form of: {', '.join(lemmas)}")
    raise LexforgeError(f"The lexicon has no lemma {lemma!r}. To see why: lexforge explain {lemma}")


def check(project: Project) -> list[Fault]:
    """The entries that never produce their own lemma, then those that repeat another."""
    return list(find_faults(project.lexicon(), project.language.yat))


def sizes(project: Project) -> Sizes:
    with project.store.reading() as db:
        return Sizes(
            sources=[source.name for source in sources.listed(db)],
            lexemes_by_origin=lexemes.count_by_origin(db),
            excluded_lexemes=sum(lexemes.count_by_origin(db, lexemes.EXCLUDED).values()),
            entries=lexemes.count_entries(db),
            paradigms=len(paradigms.names(db)),
        )


def _guesses(project: Project, words: Sequence[str]) -> Iterator[list[Analysis]]:
    from lexforge.ranking import load_ranker

    predictions = load_ranker(project).predict(words, top=1)
    known_paradigms = project.lexicon().paradigms
    for prediction in predictions:
        yield [
            analysis._replace(guess=best.probability)
            for best in prediction.candidates
            for analysis in Lexicon([best.lexeme], known_paradigms).analyze(prediction.form)
        ]
