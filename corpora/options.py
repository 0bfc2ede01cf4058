"""How a corpus is to be read."""

import codecs
from dataclasses import dataclass, field

from corpora.errors import CorpusError
from corpora.spelling import Spelling
from corpora.unpacking import check_encoding


@dataclass(frozen=True)
class Options:
    """The defaults read any UTF-8 corpus whose format can be told from its content."""

    format: str | None = None
    encoding: str = "utf-8"
    column: int | None = None  # of the word or text in a vertical file, list or table, from 1
    text_field: str | None = None  # in JSON Lines, Parquet or CSV; "a.b" is b inside a
    languages: list[str] = field(default_factory=list)  # leave out text labelled otherwise
    transliteration: dict[str, str] = field(default_factory=dict)  # in lower case: љ to lj
    count_column: int | None = None  # in a frequency list, from 1
    marks: str = ""  # what belongs in a word besides letters, hyphens and apostrophes
    multiwords: str = ""  # a file of multiwords, one to a line, which are counted as well

    def __post_init__(self) -> None:
        check_encoding(self.encoding)
        for column in (self.column, self.count_column):
            if column is not None and column < 1:
                raise CorpusError(f"There is no column {column}: the first column is 1.")

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.transliteration, self.marks)

    @property
    def is_utf8(self) -> bool:
        return codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")
