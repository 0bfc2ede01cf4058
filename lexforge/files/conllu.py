"""CoNLL-U, a sentence at a time. What is read and not changed is written back as it was."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lexforge.errors import LexforgeError
from lexforge.files.opening import read_lines

EMPTY = "_"
COLUMNS = 10
MAX_SENTENCE_LINES = 100_000
_RANGE = re.compile(r"\d+-")
_RANGE_OR_EMPTY_NODE = re.compile(r"\d{1,9}[-.]\d{1,9}")


@dataclass(slots=True)
class Word:
    """The ten columns of a word's line, as text."""

    id: str
    form: str
    lemma: str = EMPTY
    upos: str = EMPTY
    xpos: str = EMPTY
    feats: str = EMPTY
    head: str = EMPTY
    deprel: str = EMPTY
    deps: str = EMPTY
    misc: str = EMPTY

    def __str__(self) -> str:
        return (
            f"{self.id}\t{self.form}\t{self.lemma}\t{self.upos}\t{self.xpos}\t{self.feats}\t"
            f"{self.head}\t{self.deprel}\t{self.deps}\t{self.misc}"
        )

    def get_misc(self, key: str) -> str | None:
        return parse_pairs(self.misc).get(key) if key in self.misc else None

    def set_misc(self, key: str, value: str | None) -> None:
        """Set one key of MISC, or remove it with None. Other items keep their order."""
        if value is None and key not in self.misc:
            return
        items = self.misc.split("|") if self.misc != EMPTY else []
        items = [item for item in items if item.partition("=")[0] != key]
        self.misc = "|".join(items if value is None else [*items, f"{key}={value}"]) or EMPTY


class Token(NamedTuple):
    """What stands in the text: one word, or several, as French "du" is "de" and "le"."""

    form: str
    words: list[Word]
    has_space_after: bool


@dataclass(slots=True)
class Sentence:
    """`lines` is every line in order; comments, multiword tokens and empty nodes stay text."""

    lines: list[Word | str]
    place: str = ""  # file:line, for messages
    words: list[Word] = field(init=False)

    def __post_init__(self) -> None:
        self.words = [line for line in self.lines if isinstance(line, Word)]

    def __str__(self) -> str:
        return "\n".join(map(str, self.lines)) + "\n\n"

    def tokens(self) -> Iterator[Token]:
        done = 0
        for line in self.lines:
            if isinstance(line, str) and not _RANGE.match(line):
                continue
            written = line if isinstance(line, Word) else Word(*line.split("\t"))
            if words := self.words[done : int(written.id.rpartition("-")[2])]:
                done += len(words)
                yield Token(written.form, words, written.get_misc("SpaceAfter") != "No")

    def comment(self, key: str) -> str | None:
        """The value of `# key = value`, if there is one."""
        for line in self.lines:
            if isinstance(line, str) and line.startswith("#"):
                name, _, value = line[1:].partition("=")
                if name.strip() == key:
                    return value.strip()
        return None


def parse_pairs(column: str) -> dict[str, str]:
    """FEATS or MISC as a dictionary: `Case=Nom|Number=Sing`. `_` gives an empty one."""
    pairs = (item.partition("=") for item in column.split("|"))
    return {key: value for key, equals, value in pairs if equals}


def read_conllu(path: Path, encoding: str = "utf-8") -> Iterator[Sentence]:
    """Yield the sentences of a file, which may be compressed; `-` is standard input."""
    return parse_conllu(read_lines(path, encoding), str(path))


def parse_conllu(lines: Iterable[str], name: str = "<text>") -> Iterator[Sentence]:
    """Yield the sentences in these lines. Comments with no words join the next sentence."""
    block: list[Word | str] = []
    start = words = 0
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            if words:
                yield Sentence(block, f"{name}:{start}")
                block, words = [], 0
            continue
        if not block:
            start = number
        elif len(block) == MAX_SENTENCE_LINES:
            raise LexforgeError(
                f"{name}:{start}: a sentence may have at most {MAX_SENTENCE_LINES:,} lines. "
                "Put an empty line after each sentence."
            )
        if line[0] == "#":
            block.append(line)
            continue
        columns = line.rstrip().split("\t")
        if len(columns) != COLUMNS:
            raise LexforgeError(
                f"{name}:{number}: CoNLL-U has {COLUMNS} columns with tabs between them, and "
                f"{line[:60]!r} has {len(columns)}. Write _ in a column that has no value."
            )
        if "" in columns:
            columns = [column or EMPTY for column in columns]
        if columns[0] == str(words + 1):
            block.append(Word(*columns))
            words += 1
        elif _RANGE_OR_EMPTY_NODE.fullmatch(columns[0]):
            block.append("\t".join(columns))
        else:
            raise LexforgeError(
                f"{name}:{number}: expected word number {words + 1}, found {columns[0][:20]!r}. "
                "Number each sentence's words from 1, and put an empty line after it."
            )
    if block:
        yield Sentence(block, f"{name}:{start}")
