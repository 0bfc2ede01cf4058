"""Streaming the entries of a large XML lexicon, and checking what they hold."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, compress, pairwise
from typing import NamedTuple
from unicodedata import normalize

from lxml import etree

from apertium_dix.document import xml_fault
from lexforge.errors import LexforgeError
from lexforge.formats.inputs import Member
from lexforge.formats.records import Record, Remarks, make_record
from lexforge.lexicon.analyser import MAX_WORD_LENGTH
from lexforge.lexicon.details import Facts

Element = etree._Element

MAX_ENTRY_BYTES = 10_000_000  # an adjective of Sloleks has about 200,000
_FED_BYTES = 1 << 15
_END = etree.Element("end")
_CONTROL = re.compile(r"[\x00-\x1f]")


class RawEntry(NamedTuple):
    """An entry as the XML has it. The lists have an item for each spelling."""

    lemma: str
    facts: Facts
    forms: Sequence[str] = ()
    tags: Sequence[str] = ()
    rows: Sequence[Facts] = ()


def elements(member: Member, tag: str) -> Iterator[Element]:
    """Each element of this name, at any depth. Those before it are freed."""
    # An entry is whole once the next starts. Hearing of ends too would cost a fifth more.
    for element, _ in pairwise(chain(_started(member, tag), [_END])):
        yield element
        if (parent := element.getparent()) is not None:
            del parent[: parent.index(element)]


def _started(member: Member, tag: str) -> Iterator[Element]:
    parser = etree.XMLPullParser(
        ["start"],
        tag=tag,
        remove_blank_text=True,
        remove_comments=True,
        resolve_entities="internal",
    )
    held, line = 0, 1
    try:
        with member.open() as stream:
            for piece in chain(iter(partial(stream.read, _FED_BYTES), b""), [b""]):
                if piece:
                    parser.feed(piece)
                else:
                    parser.close()
                held += len(piece)
                for _, element in parser.read_events():
                    held, line = 0, element.sourceline or line
                    yield element
                if held > MAX_ENTRY_BYTES:
                    raise LexforgeError(
                        f"{member.name}:{line}: no new <{tag}> starts within "
                        f"{MAX_ENTRY_BYTES:,} bytes of here. Give each lexeme one of its own."
                    )
    except etree.XMLSyntaxError as error:
        raise LexforgeError(xml_fault(member.name, error)) from None


def sound_record(entry: RawEntry, place: str, remarks: Remarks) -> Record | None:
    """The entry without its unusable spellings, which are counted; None if nothing is left."""
    lemma, *forms = (normalize("NFC", text.strip()) for text in (entry.lemma, *entry.forms))
    tags, rows = [tag.strip() for tag in entry.tags], entry.rows
    if not (forms and _are_words([lemma, *forms, *tags])):
        usable = [_are_words(pair) for pair in zip(forms, tags, strict=True)]
        if not (any(usable) and _are_words([lemma])):
            remarks.skip("entries without a lemma or without word forms", place)
            return None
        remarks.skip("word forms without a usable spelling or MSD", place, usable.count(False))
        forms, tags = list(compress(forms, usable)), list(compress(tags, usable))
        rows = list(compress(rows, usable))
    names = dict.fromkeys(chain.from_iterable(rows))
    columns = {name: [row.get(name) for row in rows] for name in names}
    return make_record(lemma, forms, tags, entry.facts, columns)


def _are_words(texts: Sequence[str]) -> bool:
    fit = all(texts) and max(map(len, texts)) <= MAX_WORD_LENGTH
    return fit and not _CONTROL.search("".join(texts))


def number(text: str) -> float | str:
    """A count as a number; anything else stays as it was written."""
    if text.isdecimal() and len(text) < 19:
        return int(text)
    return float(text) if re.fullmatch(r"\s*\d{1,18}(\.\d+)?\s*", text) else text
