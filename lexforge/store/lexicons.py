"""The store's lexicon: a compiled file in the build folder, and what has changed since."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import sqlalchemy as sa

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.files.writing import replacing
from lexforge.languages import Language, language_from_setting
from lexforge.lexicon import Lexicon
from lexforge.lexicon.compiled import CompiledLexicon, from_bytes, to_bytes
from lexforge.store import lexemes, paradigms, settings, sources

if TYPE_CHECKING:
    from lexforge.languages.declarations import Declarations

COMPILED_FILE = "lexicon.analyser"
# Past this many changes, indexing them at each start costs more than compiling once.
_MOST_CHANGES = 3000


class Loaded(NamedTuple):
    version: settings.Version
    lexicon: Lexicon


def current(db: sa.Connection, loaded: Loaded | None, folder: Path) -> Loaded:
    """The lexicon as it is now. It is compiled again only if it cannot be had by a few changes."""
    version = settings.version(db)
    if loaded and loaded.version == version:
        return loaded
    if not (loaded and settings.descends_from(db, loaded.version)):
        loaded = _opened(folder / COMPILED_FILE)
    if loaded and settings.descends_from(db, loaded.version):
        in_use, changed = lexemes.changed_since(db, loaded.version.revision)
        if len(changed) <= _MOST_CHANGES:
            new_paradigms = paradigms.changed_since(db, loaded.version.revision).values()
            return Loaded(version, loaded.lexicon.changed(in_use, changed, new_paradigms))
    return Loaded(version, _compile(db, folder))


def _compile(db: sa.Connection, folder: Path) -> Lexicon:
    from apertium_dix.collector import collector_paused

    # Any command may be the first, and what it prints should not depend on that.
    with progress.task("Compiling the lexicon", logged=False), collector_paused():
        content = to_bytes(_whole_lexicon(db), version=list(settings.version(db)))
    # With a folder that is read-only or full, it is compiled for each run.
    with suppress(OSError, LexforgeError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / COMPILED_FILE) as file:
            file.write(content)
    return from_bytes(content)


def declare(db: sa.Connection, declared: "Declarations") -> None:
    """Keep what a dix says about words. If it comes without an ACX file, the earlier one stays."""
    earlier = json.loads(settings.read(db).get("declarations", "{}"))
    values = declared._asdict()
    values["equivalents"] = declared.equivalents or earlier.get("equivalents", [])
    if values != earlier:
        settings.write(db, declarations=json.dumps(values, ensure_ascii=False))
        settings.next_revision(db, importing=True)


def _opened(path: Path) -> Loaded | None:
    with suppress(OSError, LexforgeError, KeyError):
        compiled = CompiledLexicon.open(path)
        return Loaded(settings.Version(*compiled.about["version"]), compiled.lexicon())
    return None


def _whole_lexicon(db: sa.Connection) -> Lexicon:
    from lexforge.languages.spelling import learn_spelling

    in_use, stored = lexemes.load(db, lexemes.IN_USE), paradigms.load(db)
    pieces = [entry.stem for lexeme in in_use for entry in lexeme.entries]
    pieces += [form for paradigm in stored.values() for form in paradigm.by_form]
    language = language_from_setting(settings.read(db).get("language", "und"))
    spelling = learn_spelling(pieces, language, _declarations(db, language))
    return Lexicon(in_use, stored, paradigms.load_patterns(db), spelling)


def _declarations(db: sa.Connection, language: Language) -> "Declarations":
    from apertium_dix import Profile, parse
    from lexforge.languages.declarations import Declarations, acx_beside, declarations_of, read_acx

    if stored := settings.read(db).get("declarations"):
        return Declarations(**json.loads(stored))
    if not ((dix := sources.dix(db)) and (content := sources.dix_content(db))):
        return Declarations()
    # Release 0.1.0 kept only the dictionary itself.
    declared = declarations_of(parse(content, Profile(**language.dix), dix.name))
    acx = acx_beside(Path(dix.path)) if dix.path else None
    return declared._replace(equivalents=read_acx(acx) if acx else ())
