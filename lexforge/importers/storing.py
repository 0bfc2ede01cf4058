"""Putting sources that have been read into a store, which may hold earlier ones."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.formats.inputs import LexiconFormat
from lexforge.importers import versions
from lexforge.languages import Language, language_from_setting, language_setting
from lexforge.lexicon import Lexicon, Row
from lexforge.lexicon.edits import changes_between
from lexforge.lexicon.induction import Induced, reuse_paradigms
from lexforge.lexicon.source import DIX, Source
from lexforge.store import Connection, lexemes, lexicons, merging, paradigms, settings, sources
from lexforge.store.changes import Changes
from lexforge.store.sources import StoredSource


class ImportReport(NamedTuple):
    source: Source
    changes: Changes | None  # None if the store already had exactly this lexicon
    replaced: str | None = None  # the name of the source of which this is a newer version
    forms: Iterable[tuple[str, Row]] = ()  # of a dry run: each row "removed" or "added"


class Wishes(NamedTuple):
    language: Language
    replacing: str | None
    add: bool
    dry_run: bool


def _in_use(db: Connection) -> Lexicon:
    return Lexicon(lexemes.load(db, lexemes.IN_USE), paradigms.load(db))


def store_all(db: Connection, read: Sequence[Source], wishes: Wishes) -> list[ImportReport]:
    stored = settings.read(db)
    notation = stored.get("tagset") or read[0].tagset
    language = wishes.language.in_script_of([each.lemma for each in read[0].lexemes[:1000]])
    before = language_from_setting(stored["language"]) if "language" in stored else language
    if before.alphabet == wishes.language.alphabet:  # A later source does not change the script.
        language = wishes.language
    if "demo" in stored:
        _leave_demo(db, read, wishes)
    if before != language:
        _check_change_of_language(db, before, read, wishes)
    # The files of one command never replace each other.
    candidates = sources.listed(db)
    reports = []
    for source in read:
        if source.declarations:
            lexicons.declare(db, source.declarations)
        listed = sources.listed(db)
        other_view = source.format == DIX and before.dix != language.dix
        same = next((each for each in listed if each.checksum == source.checksum), None)
        if same and not other_view and wishes.replacing in (None, same.name):
            candidates = [each for each in candidates if each != same]
            reports.append(ImportReport(source, None))
            continue
        with progress.task(f"Storing {source.name}"):
            if listed:
                source = _fitted(db, source, notation)
            earlier = _earlier(db, source, listed, candidates, wishes)
            old = _in_use(db) if wishes.dry_run and listed else None
            changes = merging.save(db, source, earlier)
            forms = changes_between(old, _in_use(db)) if old else ()
        candidates = [each for each in candidates if each != earlier]
        reports.append(ImportReport(source, changes, earlier.name if earlier else None, forms))
    if before != language:
        settings.next_revision(db, importing=True)
    if before != language or "language" not in stored:
        settings.write(db, language=language_setting(language), tagset=notation)
    return reports


def _leave_demo(db: Connection, read: Sequence[Source], wishes: Wishes) -> None:
    """The demo's words and corpus must not slip into a real project, nor the demo reset one."""
    sample = sources.listed(db)[0]
    if wishes.replacing or wishes.add:
        settings.remove(db, "demo")
    elif any(source.checksum != sample.checksum for source in read):
        raise LexforgeError(
            "This store holds the demo. Name a new one with --store, or delete this one. "
            f"To keep its corpus and additions, add --replace {sample.name} or --add."
        )


def _fitted(db: Connection, source: Source, notation: str) -> Source:
    """A later source, with the store's kind of tags and as many of its paradigms as possible."""
    from lexforge.importers.notation import in_notation

    source = in_notation(db, source, notation)
    if source.format in (DIX, LexiconFormat.PATTERNS):  # people know their paradigms by name
        return source
    fitted, new = reuse_paradigms(
        Induced(source.lexemes, source.paradigms), paradigms.originals(db)
    )
    return replace(source, lexemes=fitted, paradigms=new)


def _earlier(
    db: Connection,
    source: Source,
    listed: Sequence[StoredSource],
    candidates: Sequence[StoredSource],
    wishes: Wishes,
) -> StoredSource | None:
    if wishes.replacing:
        earlier: StoredSource | None = versions.named_source(wishes.replacing, listed)
    else:
        try:
            earlier = None if wishes.add else versions.earlier_version(db, source, candidates)
        except versions.UnaskedReplacementError as refusal:
            if not wishes.dry_run:
                raise
            source.warnings.append(f"A real import would stop: {refusal}")
            earlier = refusal.replaced
    versions.refuse_second_dix(source, listed, earlier)
    return earlier


def _check_change_of_language(
    db: Connection, before: Language, read: Sequence[Source], wishes: Wishes
) -> None:
    """Allow another variety of the stored dix, and a revised language file."""
    after = wishes.language
    listed = sources.listed(db)
    dix = next((each for each in listed if each.format == DIX), None)
    has_dix = any(source.format == DIX for source in read)
    is_view = bool(dix and has_dix and before.dix and after.dix)
    if before.code != after.code and not (is_view or wishes.replacing):
        raise LexforgeError(
            f"The store's language is {before.code}, not {after.code}. Import into another store, "
            f"with --store. If {before.code} was a mistake, add --replace {listed[0].name}."
        )
    if dix and not has_dix and before.dix != after.dix:
        raise LexforgeError(
            f"This language picks another variety of {dix.name}. Import that file with it."
        )
    read[0].warnings.append(
        f"The store's language was {before.code}, and is now {after.code}."
        if before.code != after.code
        else f"The store now has other settings for the language {after.code}."
    )
