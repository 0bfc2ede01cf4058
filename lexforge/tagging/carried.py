"""The lexicon that a tagger's file carries, so that the file is all that a user needs."""

from collections.abc import Hashable
from dataclasses import asdict
from functools import cached_property
from typing import Protocol

import numpy as np

from lexforge.files.models import SavedModel
from lexforge.languages import Language
from lexforge.lexicon import Lexicon
from lexforge.lexicon.compiled import from_bytes, to_bytes
from lexforge.tagsets import TaggedLexicon


class LexiconSource(TaggedLexicon, Protocol):
    """What a tagger needs of a project."""

    def version(self) -> Hashable: ...

    def excluded_lexicon(self) -> Lexicon: ...


class CarriedLexicon:
    """A project's lexicon as it was when the tagger was saved."""

    def __init__(self, saved: SavedModel) -> None:
        self._arrays = saved.arrays
        self.tagset: str = saved.settings["tagset"]
        self.language = Language(**saved.settings["language"]).spelt_as(
            lambda: self.lexicon().spelling
        )

    @staticmethod
    def pack(source: LexiconSource) -> SavedModel:
        lexicons = {"in_use": source.lexicon(), "excluded": source.excluded_lexicon()}
        arrays = {name: np.frombuffer(to_bytes(each), np.uint8) for name, each in lexicons.items()}
        return SavedModel({"tagset": source.tagset, "language": asdict(source.language)}, arrays)

    def version(self) -> None:
        """It never changes."""

    def lexicon(self) -> Lexicon:
        return self._in_use

    def excluded_lexicon(self) -> Lexicon:
        return from_bytes(self._arrays["excluded"].tobytes())

    @cached_property
    def _in_use(self) -> Lexicon:
        return from_bytes(self._arrays["in_use"].tobytes())
