"""Importing lexicons: Apertium dictionaries, Sloleks XML and tables, told apart by content."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from lexforge.errors import LexforgeError
from lexforge.files import opening, writing
from lexforge.formats.dix.varieties import in_variety
from lexforge.formats.inputs import LexiconFormat, find_members
from lexforge.importers.storing import ImportReport, Wishes, store_all
from lexforge.languages import Language, find_language
from lexforge.languages.declarations import acx_beside, read_acx
from lexforge.lexicon.source import Source
from lexforge.project import Project
from lexforge.store import sources
from lexforge.store.database import MissingStoreError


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
    wishes = Wishes(chosen, replacing, add, dry_run)
    if dry_run:
        return _rehearse(None if is_new else store or "", read, wishes)
    with Project(store, create=True) as project:
        try:
            with project.store.writing() as db:
                reports = store_all(db, read, wishes)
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
    store: str | Path | None, read: Sequence[Source], wishes: Wishes
) -> list[ImportReport]:
    """Import, and roll back. With no store yet, a throwaway one serves."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Project(Path(folder, "new.db") if store is None else store, create=True) as project,
        project.store.writing() as db,
    ):
        trial = db.begin_nested()
        reports = store_all(db, read, wishes)
        trial.rollback()
    return reports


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
