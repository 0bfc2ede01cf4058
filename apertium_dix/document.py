"""The file as XML and as text: safe parsing, and where in the text each element lies."""

import codecs
import re
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from apertium_dix.errors import DixError

Element = etree._Element

MAX_XML_TAGS = 10_000_000  # apertium-hbs has under a million

_INSIDE_TAG = r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*"""
NOT_AN_ELEMENT = (
    r"""!--.*?-->|!\[CDATA\[.*?\]\]>|\?.*?\?>|![A-Z](?:[^>"'\[]++|"[^"]*+"|'[^']*+')*+"""
)
_UTF_16_STARTS = {
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}


class Span(NamedTuple):
    """An element's offsets in the text. Its content is empty if it closes itself."""

    start: int
    content_start: int
    content_end: int
    end: int


def xml_fault(name: str, error: etree.XMLSyntaxError) -> str:
    """The parser's complaint, with its place and a next step, and without its own options."""
    reason = re.sub(r",? (use|try|see) (XML_|xml).*|, line \d+, column \d+$", "", error.msg)
    advice = "Repair it there, or fetch the file again if it was cut short."
    if "encoding" in reason.lower() or "UTF-8" in reason:
        advice = (
            "Save it as UTF-8, or state its encoding in its first line, as in "
            '<?xml version="1.0" encoding="windows-1250"?>'
        )
    return f"{name}:{max(error.lineno or 1, 1)}: cannot read the XML: {reason.strip()}. {advice}"


class Document:
    """Well-formed XML. No entity is expanded in text, and nothing outside the file is read."""

    def __init__(self, content: bytes, name: str) -> None:
        self.content = content
        self.name = name
        self._spans: dict[str, list[Span]] = {}
        if content.count(b"<") > MAX_XML_TAGS:
            raise DixError(f"{name}: a dictionary may have at most {MAX_XML_TAGS:,} XML tags.")
        parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
        try:
            self.root = etree.fromstring(content, parser)
        except etree.XMLSyntaxError as error:
            raise DixError(xml_fault(name, error)) from None

    @cached_property
    def encoding(self) -> str:
        """A codec that gives the same bytes back, a BOM included."""
        if self.content.startswith(codecs.BOM_UTF8):
            return "utf-8"
        declared = self.root.getroottree().docinfo.encoding or "utf-8"
        return _UTF_16_STARTS.get(self.content[:2], declared)

    @cached_property
    def text(self) -> str:
        try:
            return self.content.decode(self.encoding)
        except (LookupError, UnicodeDecodeError):
            raise DixError(f"{self.name}: convert it from {self.encoding} to UTF-8.") from None

    def spans(self, tag: str) -> list[Span]:
        """Where the elements of this name lie, in document order."""
        if tag not in self._spans:
            self._spans[tag] = self._find_spans(tag)
        return self._spans[tag]

    def span(self, element: Element) -> Span:
        namesakes = self.root.iter(str(element.tag))
        number = next(n for n, each in enumerate(namesakes) if each is element)
        prefix = f"{element.prefix}:" if element.prefix else ""
        return self.spans(prefix + etree.QName(element).localname)[number]

    def line(self, span: Span) -> int:
        """The true line. libxml2's own is a guess past line 65,535."""
        return bisect_left(self._line_ends, span.start) + 1

    def error(self, element: Element, message: str) -> DixError:
        return DixError(f"{self.name}:{self.line(self.span(element))}: {message}")

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer(r"\r\n?|\n", self.text)]

    def _find_spans(self, tag: str) -> list[Span]:
        return find_spans(self.text, tag)


def find_spans(text: str, tag: str) -> list[Span]:
    """Where the elements of this name lie in well-formed XML."""
    markup = rf"<(?:(/?){re.escape(tag)}(?=[\s/>]){_INSIDE_TAG}>|{NOT_AN_ELEMENT})"
    spans: list[Span] = []
    unclosed: list[int] = []
    for found in re.finditer(markup, text, re.DOTALL):
        if found[1]:
            number = unclosed.pop()
            opened = spans[number]
            spans[number] = Span(opened.start, opened.content_start, *found.span())
        elif found[1] is not None:
            if not found[0].endswith("/>"):
                unclosed.append(len(spans))
            start, end = found.span()
            spans.append(Span(start, end, end, end))
    return spans
