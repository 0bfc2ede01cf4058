"""Templates: a lexeme with its root taken out, so that another word can inflect like it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexforge.lexicon.analyser import Lexicon
from lexforge.lexicon.initials import join_initial, split_initial
from lexforge.lexicon.model import Entry, Lexeme, Paradigm, Row

# The holes of a template. A root that alternates has two: ml-ije-k-o is ROOT-ije-TAIL-o.
# What stands before the root is fixed: k-ador-où is k-ROOT-où, and g-ROOT-où when it mutates.
ROOT = "\x01"
TAIL = "\x02"
# The paradigm naj~P3.2.p has those forms of P3.2.p that take the prefix naj.
PREFIXED = "~"


class Root(NamedTuple):
    """What fills the holes of a template."""

    head: str
    tail: str = ""

    def fill(self, text: str) -> str:
        return text.replace(ROOT, self.head).replace(TAIL, self.tail)


class Template(NamedTuple):
    """Entries with holes. Lexemes that inflect alike have equal templates."""

    lemma: str
    word_class: str
    entries: tuple[Entry, ...]

    def rows(self, lexicon: Lexicon) -> list[Row]:
        """The table, with the holes still in its forms and lemmas."""
        return lexicon.inflect(self.fill(Root(ROOT, TAIL)))

    def fill(self, root: Root) -> Lexeme:
        entries = tuple(entry.respelt(root.fill) for entry in self.entries)
        return Lexeme(root.fill(self.lemma), self.word_class, entries)

    def lexeme_for(self, lemma: str) -> Lexeme | None:
        """The lexeme with this lemma; None if the lemma lacks the template's ending."""
        root = root_in(lemma, self.lemma)
        return None if root is None else self.fill(root)


def root_in(word: str, text_with_holes: str) -> Root | None:
    """The root that turns a template's lemma or form into `word`, if there is one."""
    match = _hole_matcher(text_with_holes).fullmatch(word)
    return Root(*match.groups()) if match and match.groups() else None


def shared_prefix(words: Sequence[str]) -> str:
    first, last = min(words), max(words)
    return next((first[:n] for n, letter in enumerate(first) if letter != last[n]), first)


def template_of(lexeme: Lexeme, lexicon: Lexicon) -> tuple[Template, Root]:
    """Take a lexeme apart, so that `template.fill(root)` gives its entries back."""
    initial, rest = split_initial(lexeme, lexicon)
    if initial:
        template, root = template_of(rest, lexicon)
        return Template(*join_initial(initial, Lexeme(*template))[:3]), root
    head = shared_prefix([lexeme.lemma, *(entry.lemma_stem for entry in lexeme.entries)])
    while not all(head in entry.stem for entry in lexeme.entries):
        head = head[:-1]
    template, root = _cut(lexeme, head, lexicon)
    if root.tail and (not head or ROOT + TAIL in template.lemma):
        # No lemma shows where auf-(ge)-hören parts, so only words in auf- can inflect like it.
        return Template(*template.fill(Root(head, ROOT))[:3]), Root(root.tail)
    return template, root


def without_alternation(lexeme: Lexeme, lexicon: Lexicon) -> Lexeme:
    """The lexeme with each middle spelt out, so that "selo" can inflect like "ml-ije-ko"."""
    entries = []
    for entry in lexeme.entries:
        stems = [stem for stem in lexicon.entry_stems(entry) if stem.generable and not stem.tag]
        if entry.middle and stems:
            entry = entry._replace(stem=stems[0].form, lemma_stem=stems[0].lemma, middle=())
        entries.append(entry)
    return lexeme._replace(entries=tuple(entries))


def prefixed_parts(name: str, names: Iterable[str]) -> list[str]:
    return [each for each in names if each.endswith(PREFIXED + name)]


def paradigm_templates(paradigm: Paradigm, parts: Sequence[str] = ()) -> list[Template]:
    """Templates of a paradigm with its prefixed parts, one for each lemma ending that it has."""
    prefixed = (Entry(name.partition(PREFIXED)[0] + ROOT, ROOT, name) for name in parts)
    entries = (Entry(ROOT, ROOT, paradigm.name), *prefixed)
    lemma_endings = dict.fromkeys(ending.lemma for ending in paradigm.endings)
    return [Template(ROOT + ending, paradigm.word_class, entries) for ending in lemma_endings]


def _cut(lexeme: Lexeme, head: str, lexicon: Lexicon) -> tuple[Template, Root]:
    entries = tuple(_without_head(entry, head) for entry in lexeme.entries)
    lemma = ROOT + lexeme.lemma[len(head) :]
    if tail := shared_prefix([_text_after_alternation(entry) for entry in entries]):
        tailless = tuple(_without_tail(entry, tail) for entry in entries)
        for stem in lexicon.entry_stems(tailless[0]):
            before = stem.lemma.partition(TAIL)[0]
            if lemma.startswith(before + tail):
                lemma = before + TAIL + lemma[len(before + tail) :]
                return Template(lemma, lexeme.word_class, tailless), Root(head, tail)
    return Template(lemma, lexeme.word_class, entries), Root(head)


def _without_head(entry: Entry, head: str) -> Entry:
    if entry.stem.endswith(entry.lemma_stem):  # naj-brz, also with an empty stem
        start = len(entry.stem) - len(entry.lemma_stem)
    else:
        start = entry.stem.index(head)
    return entry._replace(
        stem=entry.stem[:start] + ROOT + entry.stem[start + len(head) :],
        lemma_stem=ROOT + entry.lemma_stem[len(head) :],
    )


def _text_after_alternation(entry: Entry) -> str:
    match entry.middle:
        case (*_, str(), Row(form, lemma, "")):
            return shared_prefix([form, lemma])
    return ""


def _without_tail(entry: Entry, tail: str) -> Entry:
    *before, last = entry.middle
    assert isinstance(last, Row)
    last = last._replace(form=TAIL + last.form[len(tail) :], lemma=TAIL + last.lemma[len(tail) :])
    return entry._replace(middle=(*before, last))


@lru_cache(maxsize=100_000)
def _hole_matcher(text: str) -> re.Pattern[str]:
    return re.compile(re.escape(text).replace(ROOT, "(.*)").replace(TAIL, "(.+)"))
