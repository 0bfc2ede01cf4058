"""Editing a dictionary by splicing lines into its bytes, so that all else stays as it was."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from unicodedata import is_normalized, normalize

from apertium_dix import symbols
from apertium_dix.changes import Change, apply_changes, diff_header, diff_hunks
from apertium_dix.document import Element, Span
from apertium_dix.errors import DixError
from apertium_dix.markup import Style, attributes, entry_markup
from apertium_dix.model import Entry, Pair, Paradigm
from apertium_dix.reader import Dictionary

_REST_OF_LINE = re.compile(r"[ \t]*+(?:(?><!--.*?-->)[ \t]*+)*+(?:\r\n?|\n)", re.DOTALL)
_LINE_END = re.compile(r"[ \t]*(?:\r\n?|\n)")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_INDENT = 200
_AFTER_SDEFS = ("pardefs", "section", "group")
# lt-comp writes an empty transducer, and succeeds, if the last pardef is empty in a direction.
_CLOSING_PARADIGM = Paradigm("keep_last", [Entry((Pair("a", "a"),))])


class Splice:
    """Additions to and removals from a dictionary. New tags and paradigms are declared.

    New entries go to the section with the id `section`, and have `author` as their `a`.
    """

    def __init__(self, dictionary: Dictionary, section: str = "", author: str = "") -> None:
        self.dictionary = dictionary
        self._document = dictionary.document
        self._sections = self._open_sections(section)
        self._author = author
        self._text = self._document.text
        line_end = re.search(r"\r\n?|\n", self._text)
        self._newline = line_end[0] if line_end else "\n"
        self._after: dict[int, list[Entry]] = {}
        self._at_end: list[Entry] = []
        self._removed: set[int] = set()
        self._rewritten: list[Change] = []
        self._paradigms: dict[str, Paradigm] = {}
        self._verbatim: dict[str, Sequence[str]] = {}
        self._tags: dict[str, None] = {}

    @cached_property
    def open_places(self) -> set[int]:
        """The numbers of the entries that new ones may follow: those that every variety has."""
        elements = {each for section in self._sections for each in section.iterchildren("e")}
        return {n for n, each in enumerate(self._document.root.iter("e")) if each in elements}

    def add(self, entries: Sequence[Entry], after: Entry | None = None) -> None:
        """Add entries below the line of `after`, or else at the end of the main section."""
        self.declare(entries)
        if after is not None and after.number in self.open_places:
            self._after.setdefault(after.number, []).extend(entries)
        else:
            self._at_end += entries

    def remove(self, entry: Entry) -> None:
        self._removed.add(entry.number)

    def rewrite(self, entry: Entry, lines: Sequence[str]) -> None:
        """Put this markup in an entry's place. `declare` what it needs."""
        self._rewritten.append(self.replacement(entry, lines))

    def replacement(self, entry: Entry, lines: Sequence[str]) -> Change:
        """The change that puts these lines, or none, in an entry's place."""
        span = self._document.spans("e")[entry.number]
        if not lines:
            return self._removal(span)
        indent = self._indent(span)
        if lines[1:] and lines[0] == self._text[span.start : span.end]:
            return self._below(span.end, indent, list(lines[1:]))
        block = self._block(indent, list(lines))
        return Change(span.start, span.end, block[len(indent) : -len(self._newline)])

    def define(self, paradigm: Paradigm, pardefs: Sequence[str]) -> None:
        """Add a paradigm whose markup is given."""
        self.declare(paradigm.entries)
        self._paradigms[paradigm.name], self._verbatim[paradigm.name] = paradigm, pardefs

    def extend(self, pardef: Element, entries: Sequence[Entry]) -> None:
        self.declare(entries)
        self._rewritten.append(self._append(pardef, [entry_markup(x, Style()) for x in entries]))

    def content(self) -> bytes:
        """The edited file, in its own encoding."""
        text = apply_changes(self._text, self._changes())
        return text.encode(self._document.encoding, "xmlcharrefreplace")

    def diff(self, name: str) -> str:
        """The edits as a unified diff; "" if there are none."""
        hunks = diff_hunks(self._text, self._changes())
        return hunks and diff_header(name) + hunks

    def patch(self, name: str) -> bytes:
        """The diff in the file's own encoding, as `patch` and `git apply` need it."""
        if obstacle := self.obstacle_to_patching(name):
            raise DixError(obstacle)
        hunks = diff_hunks(self._text, self._changes())
        encoded = hunks.encode(self._document.encoding, "xmlcharrefreplace")
        return encoded and os.fsencode(diff_header(name)) + encoded

    def obstacle_to_patching(self, name: str) -> str:
        """Why `patch` would refuse; "" if it would not."""
        if "\n".encode(encoding := self._document.encoding) == b"\n":
            return ""
        return f"{name} is in {encoding}, which patch cannot edit. Send the whole file."

    def declare(self, entries: Iterable[Entry]) -> None:
        """Add the tags and paradigms of these entries that the dictionary lacks."""
        for piece in (piece for entry in entries for piece in entry.pieces):
            if isinstance(piece, Pair):
                self._tags |= dict.fromkeys(symbols.TAG.findall(piece.left + piece.right))
            elif piece.name not in self.dictionary.paradigms and piece.name not in self._paradigms:
                self.declare(piece.entries)
                self._paradigms[piece.name] = piece

    def _open_sections(self, chosen: str) -> list[Element]:
        """The chosen section, or those for ordinary words: the main one first, else the largest."""
        sections = self._document.root.findall("section")
        if not chosen:
            found = self._document.root.xpath("section[@type='standard'][not(@alt or @lang)]")
        elif not (found := [each for each in sections if each.get("id") == chosen]):
            ids = ", ".join(dict.fromkeys(each.get("id", "") for each in sections))
            raise DixError(f"{self._document.name} has no section {chosen!r}. It has: {ids}.")

        def rank(section: Element) -> tuple[bool, int]:
            span = self._document.span(section)
            return section.get("id") != "main", span.start - span.end

        return sorted(found, key=rank)

    def _changes(self) -> list[Change]:
        root, spans = self._document.root, self._document.spans("e")
        changes = [self._removal(spans[number]) for number in self._removed]
        changes += self._rewritten
        missing_parts = []
        for part, lines in (("sdefs", self._new_tags()), ("pardefs", self._new_paradigms())):
            if not lines:
                continue
            if (container := root.find(part)) is not None:
                changes.append(self._append(container, lines))
            elif (following := next(root.iterchildren(*_AFTER_SDEFS), None)) is not None:
                span = self._document.span(following)
                changes.append(self._above(span.start, self._indent(span), _wrap(part, lines)))
            else:
                missing_parts += _wrap(part, lines)

        for number, entries in self._after.items():
            lines = self._entry_lines(entries, self._style(spans[number]))
            changes.append(self._below(spans[number].end, self._indent(spans[number]), lines))
        if self._at_end and self._sections:
            style = self._style(spans[max(self.open_places)]) if self.open_places else Style()
            changes.append(self._append(self._sections[0], self._entry_lines(self._at_end, style)))
        elif self._at_end:
            lines = self._entry_lines(self._at_end, Style())
            missing_parts += _wrap("section", lines, id="main", type="standard")
        if missing_parts:
            changes.append(self._append(root, missing_parts))
        if _is_decomposed(self._text):
            changes = [each._replace(text=normalize("NFD", each.text)) for each in changes]
        return sorted(changes, key=lambda change: (change.start, change.end))

    def _new_tags(self) -> list[str]:
        declared = {sdef.get("n") for sdef in self._document.root.iter("sdef")}
        return [f"<sdef{attributes(n=tag)}/>" for tag in self._tags if tag not in declared]

    def _new_paradigms(self) -> list[str]:
        new = list(self._paradigms.values())
        if new and not all(new[-1].paths.directions()):
            new.append(_CLOSING_PARADIGM)
        return [
            line
            for paradigm in new
            for line in self._verbatim.get(paradigm.name)
            or _wrap(
                "pardef", [entry_markup(x, Style()) for x in paradigm.entries], n=paradigm.name
            )
        ]

    def _append(self, parent: Element, lines: list[str]) -> Change:
        span = self._document.span(parent)
        last = next(parent.iterchildren("*", reversed=True), None)
        indent = (
            self._indent(span) + "  " if last is None else self._indent(self._document.span(last))
        )
        if span.content_end < span.end:
            return self._above(span.content_end, indent, lines)
        content = self._newline + self._block(indent, lines) + self._indent(span)
        return Change(span.end - len("/>"), span.end, f">{content}</{parent.tag!s}>")

    def _above(self, position: int, indent: str, lines: list[str]) -> Change:
        start = self._line_start(position)
        if start is None:
            return Change(position, position, self._newline + self._block(indent, lines))
        return Change(start, start, self._block(indent, lines))

    def _below(self, position: int, indent: str, lines: list[str]) -> Change:
        if rest := _REST_OF_LINE.match(self._text, position):
            return Change(rest.end(), rest.end(), self._block(indent, lines))
        return Change(position, position, self._newline + self._block(indent, lines))

    def _removal(self, span: Span) -> Change:
        start, rest = self._line_start(span.start), _LINE_END.match(self._text, span.end)
        if start is not None and rest:
            return Change(start, rest.end(), "")
        return Change(span.start, span.end, "")

    def _line_start(self, position: int) -> int | None:
        """Where this line starts, if nothing but indentation stands before the position."""
        before = self._text[max(position - _LONGEST_INDENT, 0) : position]
        bare = before.rstrip(" \t")
        return position - len(before) + len(bare) if bare.endswith(("\n", "\r")) else None

    def _indent(self, span: Span) -> str:
        return self._text[self._line_start(span.start) or span.start : span.start]

    def _style(self, span: Span) -> Style:
        start, content_start, content_end, _ = span
        return Style.of(self._text[start:content_start], self._text[content_start:content_end])

    def _entry_lines(self, entries: Iterable[Entry], style: Style) -> list[str]:
        return [entry_markup(x, style, alt=self._alt(x), a=self._author) for x in entries]

    def _alt(self, entry: Entry) -> str:
        """An entry belongs to this variety if its paradigm does, or the others would not build."""
        used = (piece.reference["n"] for piece in entry.pieces if isinstance(piece, Paradigm))
        return "" if self._of_one_variety.isdisjoint(used) else self.dictionary.profile.alt

    @cached_property
    def _of_one_variety(self) -> set[str]:
        return set(self._document.root.xpath("pardefs/pardef[@alt]/@n"))

    def _block(self, indent: str, lines: list[str]) -> str:
        if faulty := next(filter(_NOT_XML.search, lines), None):
            raise DixError(f"XML cannot hold the control character in {faulty!r}. Remove it.")
        return "".join(indent + line + self._newline for line in lines)


def _is_decomposed(text: str) -> bool:
    """Whether its entries write ć as c and an accent. lt-proc would not match the other form."""
    if is_normalized("NFC", text):
        return False
    return is_normalized("NFD", re.sub(r"(?s)<!--.*?-->|<alphabet>.*?</alphabet>", "", text))


def _wrap(element: str, lines: list[str], **values: str) -> list[str]:
    return [f"<{element}{attributes(**values)}>", *(f"  {x}" for x in lines), f"</{element}>"]
