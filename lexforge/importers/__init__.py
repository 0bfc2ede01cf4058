"""Importing lexicons: Apertium dictionaries, Sloleks XML and tables, told apart by content."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files import opening, writing
from lexforge.formats.dix.varieties import in_variety
from lexforge.formats.inputs import LexiconFormat, find_members
from lexforge.importers import versions
from lexforge.languages import Language, find_language, language_from_setting, language_setting
from lexforge.languages.declarations import acx_beside, read_acx
from lexforge.lexicon import Lexicon, Row
from lexforge.lexicon.edits import changes_between
from lexforge.lexicon.induction import Induced, reuse_paradigms
from lexforge.lexicon.source import DIX, Source
from lexforge.project import Project
from lexforge.store import Connection, lexemes, lexicons, merging, paradigms, settings, sources
from lexforge.store.changes import Changes
from lexforge.store.database import MissingStoreError
from lexforge.store.sources import StoredSource


class ImportReport(NamedTuple):
    source: Source
    changes: Changes | None  # None if the store already had exactly this lexicon
    replaced: str | None = None  # the name of the source of which this is a newer version
    forms: Iterable[tuple[str, Row]] = ()  # of a dry run: each row "removed" or "added"


class _Wishes(NamedTuple):
    language: Language
    replacing: str | None
    add: bool
    dry_run: bool


def import_lexicon(
    paths: Sequence[str | Path],
    *,
    language: str | None = None,
    variety: Mapping[str, str] | None = None,
    store: str | Path | None = None,
    encoding: str = "utf-8",
    columns: Sequence[str] = (),
    replacing: str | None = None,
    add: bool = False,
    acx: str | Path | None = None,
    dry_run: bool = False,
) -> list[ImportReport]:
    """Import files, folders or zip archives in one transaction, creating the store if need be.

    Each becomes a newer version of the source that it resembles, or else an additional source.
    `replacing` (the name of a source) and `add` settle that by hand.
    `variety` picks a view of a dix, as in {"alt": "oc@aran"}; the store remembers it.
    `acx` names the dix's file of equivalent characters, if that does not lie beside it.
    A `dry_run` changes nothing, and its reports list the changes form by form.
    """
    if replacing and (add or len(paths) != 1):
        raise LexforgeError("--replace goes with one file, and without --add.")
    try:
        with Project(store) as project:
            is_new = False
            chosen = find_language(language) if language else project.language
            with suppress(LexforgeError):  # An empty store has no language.
                if chosen.code == language == project.language.code:
                    chosen = in_variety(chosen, project.language.dix)
    except MissingStoreError:
        if not language:
            raise LexforgeError("A new store needs its language: add --language hr, say.") from None
        is_new, chosen = True, find_language(language)
    chosen = in_variety(chosen, variety or {})

    seen = sources.digests(map(Path, paths))
    read = [read_source(Path(path), chosen, encoding=encoding, columns=columns) for path in paths]
    _take_acx(read, Path(acx) if acx else None)
    wishes = _Wishes(chosen, replacing, add, dry_run)
    if dry_run:
        return _rehearse(None if is_new else store or "", read, wishes)
    with Project(store, create=True) as project:
        try:
            with project.store.writing() as db:
                reports = _store_all(db, read, wishes)
                sources.mark_seen(db, seen)
        except BaseException:
            if is_new:
                sources.discard_if_empty(project.store)
            raise
        for source in read:
            for name, content in source.build_products.items():
                # The import stands even on a full disk: these are made again when they are needed.
                with (
                    suppress(OSError, LexforgeError),
                    writing.replacing(project.build_path(name)) as file,
                ):
                    file.write(content)
    return reports


def _rehearse(
    store: str | Path | None, read: Sequence[Source], wishes: _Wishes
) -> list[ImportReport]:
    """Import, and roll back. With no store yet, a throwaway one serves."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Project(Path(folder, "new.db") if store is None else store, create=True) as project,
        project.store.writing() as db,
    ):
        trial = db.begin_nested()
        reports = _store_all(db, read, wishes)
        trial.rollback()
    return reports


def _in_use(db: Connection) -> Lexicon:
    return Lexicon(lexemes.load(db, lexemes.IN_USE), paradigms.load(db))


def _take_acx(read: Sequence[Source], named: Path | None) -> None:
    if named and not any(source.declarations for source in read):
        raise LexforgeError("--acx goes with an Apertium dictionary. Name that too.")
    for source in read:
        path = named or (acx_beside(Path(source.path)) if source.path else None)
        if source.declarations and path:
            source.declarations = source.declarations._replace(equivalents=read_acx(path))


def read_source(
    path: Path, language: Language, *, encoding: str = "utf-8", columns: Sequence[str] = ()
) -> Source:
    """Read a lexicon of any format, without storing it."""
    name = "stdin" if path == opening.STANDARD_STREAM else path.absolute().name
    with _rereadable(path, name) as place:
        format_, members, passed_over = find_members(place, str(path))
        if format_ is LexiconFormat.DIX:
            from lexforge.formats.dix import reading

            source = reading.read(place, language)
        else:
            from lexforge.formats import fullform

            source = fullform.read(
                name, format_, members, language, encoding=encoding, columns=columns
            )
    if passed_over:
        source.warnings.append(
            f"{len(passed_over):,} other file(s) of {name} were not read, such as "
            f"{', '.join(passed_over[:5])}. Import one by its own name if it is a lexicon."
        )
    source.path = str(path.resolve()) if place == path else ""
    return source


@contextmanager
def _rereadable(path: Path, name: str) -> Iterator[Path]:
    """The path itself, or a copy of what a pipe holds."""
    if path != opening.STANDARD_STREAM and not path.is_fifo():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, name)
        with opening.open_bytes(path) as stream, copy.open("wb") as target:
            shutil.copyfileobj(stream, target)
        yield copy


def _store_all(db: Connection, read: Sequence[Source], wishes: _Wishes) -> list[ImportReport]:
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


def _leave_demo(db: Connection, read: Sequence[Source], wishes: _Wishes) -> None:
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
    wishes: _Wishes,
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
    db: Connection, before: Language, read: Sequence[Source], wishes: _Wishes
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
