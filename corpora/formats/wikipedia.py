"""Wikipedia's `pages-articles.xml`: the prose of its articles, without templates and tables."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import polars as pl
from lxml import etree

from corpora.formats.markup import XML_LANG, parse
from corpora.formats.records import paragraphs
from corpora.streams import Stream

_ARTICLES = "0"  # the namespace
_NO_PROSE = "ref references table gallery math chem ce code pre source syntaxhighlight score "
_NO_PROSE += "timeline imagemap graph mapframe maplink templatedata hiero sup sub"
# [[Slika:a.jpg|...]], [[Kategorija:Gradovi]] and [[en:City]], but not [[Alien: Covenant]].
_OTHER_NAMESPACE = re.compile(r"[^:]+:(?:\S|.*\.\w{3,4}$)")
_SWITCH_OR_EMPHASIS = re.compile(r"__\w+__|(?:'{5}|'''|'')(?!')")
# The parser takes a table for text if it is indented, or if a template opens it.
_TABLE_LINE = re.compile(r"[: ]*(?:\{\||[|!])")
_GAP = "\0"  # where something was taken out: the "om" of "{{jezik|en|Windows}}om" is no word


class _Pages:
    """A parser's target. It gathers the last revision of each page until they are taken."""

    def __init__(self) -> None:
        self._language: str | None = None
        self._namespaces = {"category", "file", "image"}  # the English names work in every wiki
        self._pieces: list[str] = []
        self._page: dict[str, str] = {}
        self._pages: list[dict[str, str]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._language = attributes.get(XML_LANG, self._language)
        self._pieces = []

    def data(self, text: str) -> None:
        self._pieces.append(text)

    def end(self, tag: str) -> None:
        self._page[name := tag.rpartition("}")[2]] = "".join(self._pieces)
        if name == "namespace":
            self._namespaces.add(self._page[name].lower())
        elif name == "page":
            self._pages.append(self._page)
            self._page = {}

    def close(self) -> None:
        pass

    def take(self) -> pl.DataFrame:
        pages, self._pages = self._pages, []
        texts = [
            prose(page.get("text", ""), self._namespaces) for page in pages if _is_article(page)
        ]
        records = pl.DataFrame({"text": texts}, {"text": pl.String})
        return paragraphs(records.with_columns(language=pl.lit(self._language, pl.String)))


def recognises(stream: Stream) -> bool:
    return any(re.match(r"\s*(<\?.*\?>)?<mediawiki[\s>]", line) for line in stream.head_lines[:2])


def read(stream: Stream) -> Iterator[pl.DataFrame]:
    pages: Any = _Pages()
    parser = etree.XMLParser(target=pages, encoding="utf-8", resolve_entities="internal")
    return parse(stream, stream.utf8(), parser, pages)


def prose(wikitext: str, namespaces: Collection[str]) -> str:
    """What a reader sees of the running text: "[[grad]]ovima" is "gradovima"."""
    import mwparserfromhell

    # Unbalanced quotes would make the parser give up on the template or table around them.
    text = "".join(_visible(mwparserfromhell.parse(wikitext, skip_style_tags=True), namespaces))
    lines = re.sub(rf"{_GAP}[\w-]*", " ", text).split("\n")
    kept = (_without_emphasis(line).split() for line in lines if not _TABLE_LINE.match(line))
    return "\n".join(" ".join(words) for words in kept if words)


def _is_article(page: dict[str, str]) -> bool:
    return page.get("ns", _ARTICLES) == _ARTICLES and "redirect" not in page


def _visible(code: Any, namespaces: Collection[str]) -> Iterator[str]:
    from mwparserfromhell import nodes

    for node in code.nodes:
        match node:
            case nodes.Text():
                yield node.value
            case nodes.HTMLEntity():
                yield node.normalize().encode(errors="replace").decode()
            case nodes.Wikilink() if not _is_embedded(str(node.title), namespaces):
                yield from _visible(node.text or node.title, namespaces)
            case nodes.Tag() if str(node.tag).lower() not in _NO_PROSE.split():
                yield from (
                    _visible(node.contents, namespaces)
                    if node.contents
                    else " " * (node.tag != "nowiki")
                )
            case nodes.Template():
                yield _GAP
            case nodes.Comment():
                pass
            case _:
                yield " "


def _is_embedded(title: str, namespaces: Collection[str]) -> bool:
    """A dump lists its namespaces, but not their other names or the other wikis."""
    prefix, colon, _ = title.partition(":")
    is_listed = colon and prefix and prefix.strip().lower() in namespaces
    return bool(is_listed or _OTHER_NAMESPACE.match(title))


def _without_emphasis(line: str) -> str:
    # In "L'''Humanité''", bold would never end, so MediaWiki reads an apostrophe and italics.
    runs = [len(run) for run in re.findall("''+", line)]
    if runs.count(3) % 2 and runs.count(2) % 2:
        line = re.sub(r"(?<=\w)'''(?=\w)", "'", line, count=1)
    return _SWITCH_OR_EMPHASIS.sub("", line)
