"""The compiled lexicon: one file with the tries, lexemes, paradigms and rule of spelling.

It is mapped into memory and decoded only as far as it is used, so it opens at once. After a
line that names the format come a checksum, the size of a JSON header, the header, and the
sections that the header locates: marisa tries, and blocks of JSON under zlib.
"""

import mmap
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from sys import intern
from typing import Any

import orjson
from marisa_trie import Trie
from xxhash import xxh3_64_intdigest

from corpora.spelling import Spelling
from lexforge.errors import LexforgeError
from lexforge.lexicon.analyser import Lexicon
from lexforge.lexicon.index import SEPARATOR, Index
from lexforge.lexicon.layers import LexemeLayer
from lexforge.lexicon.model import Entry, Lexeme, Paradigm, Pattern, Row

FORMAT = 2  # saved taggers hold such a file, so a later release must still read this one
_SIGNATURE = b"lexforge lexicon"
_START = struct.Struct("<16sQQQ")  # signature, format, checksum of all the rest, size of the header
_ALIGNMENT = 8  # marisa reads words of this size in place
_LEXEMES_PER_BLOCK = 64
# `Row._make` without its Python frame: a dictionary has some hundred thousand endings.
_row = partial(tuple.__new__, Row)


def load_analyser(path: str | Path) -> Lexicon:
    """The lexicon in a file that `lexforge export analyser` wrote. It needs no store."""
    return CompiledLexicon.open(Path(path)).lexicon()


def from_bytes(content: bytes) -> Lexicon:
    return CompiledLexicon(memoryview(content), "The lexicon").lexicon()


def to_bytes(lexicon: Lexicon, **about: Any) -> bytes:
    """Compile a lexicon. `about` is any JSON that the file should keep."""
    lexemes, names = lexicon.lexemes, list(lexicon.paradigms)
    whole = Lexicon(lexemes, lexicon.paradigms, lexicon.patterns, lexicon.spelling)
    (index,), key = whole.indexes, lexicon.spelling.key
    lemmas = Trie(f"{key(lexeme.lemma)}{SEPARATOR}{n}" for n, lexeme in enumerate(lexemes))
    starts = range(0, len(lexemes), _LEXEMES_PER_BLOCK)
    sections = [
        *(trie.tobytes() for trie in (index.stems, index.endings, lemmas)),
        _packed(whole.multiwords),
        _packed(lexicon.patterns),
        *(_packed(lexicon.paradigms[name].endings) for name in names),
        *(_packed(lexemes[start : start + _LEXEMES_PER_BLOCK]) for start in starts),
    ]
    header = orjson.dumps(
        {
            "about": about,
            "spelling": asdict(lexicon.spelling),
            "paradigms": names,
            "lexemes": len(lexemes),
            "sections": list(map(len, sections)),
        }
    )
    rest = b"".join(each.ljust(_padded(len(each)), b"\0") for each in [header, *sections])
    return _START.pack(_SIGNATURE, FORMAT, xxh3_64_intdigest(rest, len(header)), len(header)) + rest


class CompiledLexicon(LexemeLayer):
    """The content of a file that is as it was written."""

    def __init__(self, content: memoryview, name: str) -> None:
        rest, size = _checked(content, name)
        header = orjson.loads(rest[:size])
        self.about: dict[str, Any] = header["about"]
        starts = accumulate(map(_padded, [size, *header["sections"]]))
        sections = [rest[at : at + n] for at, n in zip(starts, header["sections"], strict=False)]
        stems, endings, lemmas, self._multiwords, self._patterns, *blocks = sections
        names = header["paradigms"]
        self._lemmas = _MappedTrie(lemmas)
        lexemes = _Lexemes(blocks[len(names) :], header["lexemes"])
        paradigms = EncodedParadigms(zip(names, blocks, strict=False), _unpacked)
        super().__init__(lexemes, paradigms, spelling := Spelling(**header["spelling"]))
        self.index = Index(_MappedTrie(stems), _MappedTrie(endings), lexemes, paradigms, spelling)

    @classmethod
    def open(cls, path: Path) -> "CompiledLexicon":
        with path.open("rb") as file:
            is_empty = not path.stat().st_size  # which cannot be mapped
            content = b"" if is_empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return cls(memoryview(content), str(path))

    def lexicon(self) -> Lexicon:
        patterns = [Pattern(regex, _row(ending)) for regex, ending in _unpacked(self._patterns)]
        return Lexicon.of_layers([self], self.paradigms, patterns)

    def lookup(self, key: str) -> list[Lexeme]:
        records = self._lemmas.keys(key + SEPARATOR)
        numbers = sorted(int(record.rpartition(SEPARATOR)[2]) for record in records)
        return [self.lexemes[number] for number in numbers]

    def multiwords(self, is_known: Callable[[str], bool]) -> list[str]:
        return list(_unpacked(self._multiwords))


class _MappedTrie(Trie):  # type: ignore[misc]
    def __init__(self, content: memoryview) -> None:
        super().__init__()
        self._content = content  # marisa does not keep it alive
        self.map(content)


class _Lexemes(Sequence[Lexeme]):
    def __init__(self, blocks: list[memoryview], length: int) -> None:
        self._length = length
        self._block = cache(lambda number: _unpacked(blocks[number]))

    def __getitem__(self, number: Any) -> Any:
        """A text needs a few lexemes of every block, so the others stay lists."""
        block, at = self._block(number // _LEXEMES_PER_BLOCK), number % _LEXEMES_PER_BLOCK
        if isinstance(found := block[at], list):
            found = block[at] = _lexeme(found)
        return found

    def __iter__(self) -> Iterator[Lexeme]:
        from apertium_dix.collector import collector_paused  # not for a look-up of one word

        with collector_paused():
            return iter([self[number] for number in range(self._length)])

    def __len__(self) -> int:
        return self._length


class EncodedParadigms(Mapping[str, Paradigm]):
    """Paradigms by name. `decode` gives one's endings, as lists, when it is first needed."""

    def __init__(self, encoded: Iterable[Any], decode: Callable[[Any], Any] = orjson.loads) -> None:
        self._encoded = texts = dict(encoded)
        self._paradigm = cache(lambda name: Paradigm(name, tuple(map(_row, decode(texts[name])))))

    def __getitem__(self, name: str) -> Paradigm:
        return self._paradigm(name)

    def __contains__(self, name: object) -> bool:
        return name in self._encoded

    def __iter__(self) -> Iterator[str]:
        return iter(self._encoded)

    def __len__(self) -> int:
        return len(self._encoded)


def _checked(content: memoryview, name: str) -> tuple[memoryview, int]:
    """All after the start, and the size of the header. marisa itself would not notice damage."""
    advice = "Write it again with: lexforge export analyser"
    if len(content) < _START.size or content[: len(_SIGNATURE)] != _SIGNATURE:
        raise LexforgeError(f"{name} is not a compiled lexicon. {advice}")
    _, format_, checksum, size = _START.unpack_from(content)
    if format_ != FORMAT:
        raise LexforgeError(
            f"{name} has format {format_}, and this lexforge reads {FORMAT}. {advice}"
        )
    rest = content[_START.size :]
    if xxh3_64_intdigest(rest, seed=size) != checksum:
        raise LexforgeError(f"{name} is damaged or cut short. {advice}")
    return rest, size


def _lexeme(stored: list[Any]) -> Lexeme:
    lemma, word_class, entries, *rest = stored
    return Lexeme(lemma, intern(word_class), tuple(map(Entry.from_lists, entries)), *rest)


def _packed(items: Iterable[object]) -> bytes:
    return zlib.compress(orjson.dumps(list(items), default=tuple), level=3)


def _unpacked(block: memoryview) -> Any:
    return orjson.loads(zlib.decompress(block))


def _padded(size: int) -> int:
    return size + -size % _ALIGNMENT
