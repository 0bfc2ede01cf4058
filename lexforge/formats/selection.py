"""Which lexemes an export holds: a variety of the dictionary, or only recent additions."""

from dataclasses import replace
from datetime import UTC, datetime

from lexforge.errors import LexforgeError
from lexforge.formats.options import ExportOptions
from lexforge.languages import Language, find_language
from lexforge.lexicon import Lexicon
from lexforge.project import Project, lexicon_of
from lexforge.store import lexemes, rounds, sources


def end_of_round(project: Project, number: int) -> datetime:
    """The time to give as `since`, for what reviewers have added from this round's queue on."""
    with project.store.reading() as db:
        times = {each.number: each.finished_at for each in rounds.listed(db)}
    if number not in times:
        known = f"The last is {max(times)}." if times else "Run the first with: lexforge round"
        raise LexforgeError(f"There is no round {number}. {known}")
    return times[number]


def chosen_language(project: Project, options: ExportOptions) -> Language:
    language = find_language(options.language) if options.language else project.language
    return replace(language, dix={**language.dix, "alt": options.alt}) if options.alt else language


def chosen_lexicon(project: Project, options: ExportOptions) -> Lexicon:
    """The project's lexicon, as `options.language` sees it and `options.since` narrows it."""
    language = chosen_language(project, options)
    variety = None if language == project.language else _variety(project, language)
    if (since := options.since) is None:
        return variety or project.lexicon()
    if since.tzinfo:
        since = since.astimezone(UTC).replace(tzinfo=None)
    with project.store.reading() as db:
        added = lexicon_of(db, lexemes.added_since(db, since))
    # Entries name their paradigms, so the variety's paradigms give the variety's forms.
    return Lexicon(added.lexemes, {**added.paradigms, **variety.paradigms}) if variety else added


def variety_dix(project: Project, language: Language) -> tuple[str, bytes]:
    """The name and present content of the dix, if it has this language as a variety."""
    from lexforge.formats.dix.writing import dix_bytes

    with project.store.reading() as db:
        dix = sources.dix(db)
    own = project.language
    if dix is None and language.code == own.code:
        raise LexforgeError("Only a dix has varieties, and this store has none. Leave out --alt.")
    if dix is None or not language.dix or language.multext_east != own.multext_east:
        raise LexforgeError(
            f"This {own.code} lexicon has no variety {language.code!r}. "
            f"Leave out --language, or import a {language.code} lexicon into another store."
        )
    return dix.name, dix_bytes(project)


def _variety(project: Project, language: Language) -> Lexicon:
    from lexforge.formats.dix.reading import parse_source

    source = parse_source(*variety_dix(project, language), language)
    in_use = (lexeme for lexeme in source.lexemes if not lexeme.exclusion)
    return Lexicon(in_use, source.paradigms, source.patterns)
