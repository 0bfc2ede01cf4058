"""The commonest words of the languages that web pages quote."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lexforge.files.opening import read_toml

_SHORTEST_INFLECTED = 4


@dataclass(frozen=True)
class WordList:
    """A file in `foreign/`."""

    name: str
    codes: list[str]
    words: list[str]
    commonest: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    endings: dict[str, str] = field(default_factory=dict)

    def forms(self) -> list[str]:
        """The words, also with their endings."""
        return self.words + [
            word.removesuffix(replaced) + ending
            for word in self.words
            if len(word) >= _SHORTEST_INFLECTED
            for ending, replaced in self.endings.items()
        ]


@cache
def word_lists() -> list[WordList]:
    files = map(read_toml, sorted(Path(__file__).with_name("foreign").glob("*.toml")))
    return [
        WordList(**each | {key: each.get(key, "").split() for key in ("words", "names")})
        for each in files
    ]
