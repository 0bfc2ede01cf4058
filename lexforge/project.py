"""A project: a store with its language and lexicon. Every job takes one."""

import os
import threading
from collections.abc import Collection
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Self

from lexforge.errors import LexforgeError
from lexforge.languages import Language, language_from_setting
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.store import Connection, Store, lexemes, lexicons, paradigms, settings
from lexforge.store.damage import check_whole

DEFAULT_STORE = Path("lexforge.db")
# The command line ends with a RuntimeError of its own.
_EXPECTED = (LexforgeError, OSError, RuntimeError, MemoryError)


class Project:
    """One lexicon project, in a SQLite file or a PostgreSQL database. Threads may share it.

    `location` defaults to $LEXFORGE_STORE, else ./lexforge.db. `import_lexicon` creates one.
    """

    def __init__(self, location: str | Path | None = None, *, create: bool = False) -> None:
        self.store = Store(
            location or os.environ.get("LEXFORGE_STORE") or DEFAULT_STORE, create=create
        )
        self._loaded: lexicons.Loaded | None = None
        self._loading = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        with closing(self.store):
            # A damaged file can make any code fail, in any way: then that is the thing to say.
            if isinstance(error, Exception) and not isinstance(error, _EXPECTED):
                check_whole(self.store)

    @cached_property
    def language(self) -> Language:
        language = language_from_setting(self._setting("language"))
        return language.spelt_as(lambda: self.lexicon().spelling)

    @cached_property
    def tagset(self) -> str:
        """The notation of the lexicon's tags: see `Source.tagset`."""
        return self._setting("tagset")

    def version(self) -> settings.Version:
        """The lexicon's present state. Build products record its stamp."""
        with self.store.reading() as db:
            return settings.version(db)

    def build_path(self, name: str) -> Path:
        """Where the build product of this name belongs."""
        self.store.build_folder.mkdir(parents=True, exist_ok=True)
        return self.store.build_folder / name

    def lexicon(self) -> Lexicon:
        """The lexemes in use, as they are now: the compiled lexicon, and what has changed since."""
        try:
            with self._loading, self.store.reading() as db:
                self._loaded = lexicons.current(db, self._loaded, self.store.build_folder)
                return self._loaded.lexicon
        except (ValueError, KeyError, TypeError):
            check_whole(self.store)
            raise

    def excluded_lexicon(self) -> Lexicon:
        """The lexemes that the source has and this variety leaves out."""
        with self.store.reading() as db:
            some = lexicon_of(db, lexemes.load(db, lexemes.EXCLUDED))
        return Lexicon(some.lexemes, some.paradigms, spelling=self.lexicon().spelling)

    def _setting(self, name: str) -> str:
        with self.store.reading() as db:
            value = settings.read(db).get(name)
        if value is None:
            raise LexforgeError(
                f"{self.store.name} has no lexicon yet. Run: lexforge import FILE --language CODE"
            )
        return value


def lexicon_of(db: Connection, some: Collection[Lexeme]) -> Lexicon:
    """A small lexicon of these lexemes, with the stored paradigms that they use."""
    used = {name for each in some for entry in each.entries for name in entry.paradigm_names()}
    return Lexicon(some, paradigms.by_names(db, used))
