"""The running text of XML or HTML, taken from the parser's events, so that no tree is built."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import polars as pl
from lxml import etree

from corpora.streams import Stream

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_LONGEST_PASSAGE = 1 << 16
_LONGEST_RUN = 1 << 20  # without white space
_FED_BYTES = 1 << 20


class Elements(NamedTuple):
    """What a vocabulary's elements mean for counting. Others are inline, and leave no trace."""

    text: frozenset[str]  # only what is inside one of these is read
    skipped: frozenset[str]  # with all inside them; their tails stay
    breaks: frozenset[str]  # part passages
    spaces: frozenset[str]  # part words
    tokens: frozenset[str] = frozenset()  # a space follows, unless `join` says otherwise


class _Scope(NamedTuple):
    is_text: bool = False
    is_skipped: bool = False
    language: str | None = None
    joins_next: bool = False


class Collector:
    """A parser's target. It gathers passages until they are taken."""

    def __init__(self, elements: Elements) -> None:
        self._elements = elements
        self._scopes = [_Scope()]
        self._pieces: list[str] = []
        self._length = 0
        self._is_glued = False
        self._passages: list[tuple[str, str | None]] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name, outer = tag.rpartition("}")[2], self._scopes[-1]
        if outer.is_skipped:
            self._scopes.append(outer)
            return
        elements, join = self._elements, attributes.get("join")
        language = attributes.get(XML_LANG) or outer.language
        if name in elements.breaks or language != outer.language:
            self.close()
        elif attributes.get("break") == "no" or join in ("left", "both"):
            self._pieces = ["".join(self._pieces).rstrip()]
            self._is_glued = True
        elif name in elements.spaces:
            self.data(" ")
        is_text = outer.is_text or name in elements.text
        joins_next = join in ("right", "both")
        self._scopes.append(_Scope(is_text, name in elements.skipped, language, joins_next))

    def end(self, tag: str) -> None:
        name, scope = tag.rpartition("}")[2], self._scopes[-1]
        if not scope.is_skipped:
            if name in self._elements.breaks or scope.language != self._scopes[-2].language:
                self.close()
            elif scope.joins_next:
                self._is_glued = True
            elif name in self._elements.tokens:
                self.data(" ")
        self._scopes.pop()

    def data(self, text: str) -> None:
        scope = self._scopes[-1]
        if scope.is_skipped or not scope.is_text:
            return
        if self._is_glued:
            text = text.lstrip()
            self._is_glued = not text
        self._length += len(text)
        if self._length > _LONGEST_PASSAGE:
            last, space, text = text.replace("\n", " ").rpartition(" ")
            self._pieces.append(last)
            if space or self._length > _LONGEST_RUN:
                self.close()
        self._pieces.append(text)

    def close(self) -> None:
        """End the passage. The parser calls this too, at the end of the document."""
        if text := " ".join("".join(self._pieces).split()):
            self._passages.append((text, self._scopes[-1].language))
        self._pieces, self._length = [], 0

    def take(self) -> pl.DataFrame:
        passages, self._passages = self._passages, []
        return pl.DataFrame(passages, {"text": pl.String, "language": pl.String}, orient="row")


def parse(
    stream: Stream, pieces: Iterable[bytes], parser: Any, collector: Collector
) -> Iterator[pl.DataFrame]:
    try:
        for piece in pieces:
            # libxml2 refuses to hold more than 10 MB of unparsed input.
            for start in range(0, len(piece), _FED_BYTES):
                parser.feed(piece[start : start + _FED_BYTES])
            yield collector.take()
        parser.close()
        # An entity from a DTD is only logged, and "ku&cacute;a" would count as "kua".
        for fault in parser.feed_error_log.filter_types(etree.ErrorTypes.WAR_UNDECLARED_ENTITY):
            raise stream.error_at(fault.line, f"{fault.message}. Write it out as text.")
    except etree.XMLSyntaxError as error:
        raise stream.error_at(
            error.lineno or 1,
            f"the XML is damaged or cut short ({error.msg}). "
            "Fetch it again, or name its encoding with --encoding.",
        ) from None
    yield collector.take()
