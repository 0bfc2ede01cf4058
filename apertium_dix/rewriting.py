"""Rewriting an entry's own markup: its attributes, its paradigm, and the varieties that have it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from apertium_dix.document import Document, Element
from apertium_dix.markup import attributes
from apertium_dix.model import Entry, Paradigm
from apertium_dix.reader import Dictionary

# The attributes that name varieties, by preference. hbs keeps `lang` for whole words.
FOR_WORDS = ("lang", "alt", "v")
FOR_ENDINGS = ("alt", "v", "lang")

_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_START_TAG = re.compile(rf"<[\w:]+(?:{_ATTRIBUTE.pattern})*")
_SELECTORS = frozenset([*FOR_WORDS, "vl", "vr"])


class Offer(NamedTuple):
    """The varieties that one attribute names in a dictionary."""

    values: tuple[str, ...]
    in_groups: bool  # whether the attribute stands on a <group>, and not on the entry


def offers_of(document: Document) -> dict[str, Offer]:
    found = {}
    for key in FOR_WORDS:
        grouped = document.root.xpath(f"//group/@{key}")
        values = {
            x for each in (*grouped, *document.root.xpath(f"//e/@{key}")) for x in each.split()
        }
        found[key] = Offer(tuple(sorted(values)), bool(grouped))
    return found


def with_attributes(markup: str, **values: str) -> str:
    """The element with these attributes set in its start tag. An empty value removes one."""
    start = _START_TAG.match(markup)
    assert start

    def replaced(found: re.Match[str]) -> str:
        return attributes(**{found[1]: values.pop(found[1])}) if found[1] in values else found[0]

    return _ATTRIBUTE.sub(replaced, start[0]) + attributes(**values) + markup[start.end() :]


def with_paradigm(markup: str, paradigm: Paradigm) -> str:
    """The entry with this paradigm in the place of its last one."""
    before, par, after = markup.rpartition("<par")
    return before + with_attributes(par + after, **{"prm": "", "sa": ""} | paradigm.reference)


class Rewriter:
    """Reads entries' markup, and limits it to the dictionary's own variety or to the others."""

    def __init__(self, dictionary: Dictionary, keys: Sequence[str] = FOR_WORDS) -> None:
        self._dictionary, self._document = dictionary, dictionary.document
        self._keys = keys

    def markup(self, entry: Entry) -> str:
        span = self._document.spans("e")[entry.number]
        return self._document.text[span.start : span.end]

    def element(self, entry: Entry) -> Element:
        return self._elements[entry.number]

    def heritage(self, entry: Entry) -> dict[str, str]:
        """The attributes that a line which takes this one's place must keep, such as its author."""
        return {name: x for name, x in self.element(entry).items() if name not in ("lm", "r")}

    def varies(self, paradigms: Iterable[Paradigm]) -> bool:
        """Whether another variety may have other paths through any of these."""
        return any(
            each.exclusion or self._has_groups(each) or _SELECTORS.intersection(self.heritage(each))
            for each in _inside(paradigms)
        )

    def stem_varies(self, entry: Entry) -> bool:
        """Whether another variety spells what is before the last paradigm otherwise."""
        return self._has_groups(entry) or self.varies(paradigms_of(entry)[:-1])

    def lemma_varies(self, entry: Entry) -> bool:
        """Whether it is another word to another variety, as svijet is svet."""
        return self.stem_varies(entry) or any(map(self._has_groups, _inside(paradigms_of(entry))))

    def for_others(self, entry: Entry) -> list[str]:
        """The line for each other variety that has it. Builds compare one value, never a list."""
        if not self._key:
            return []
        others = [value for value in self._varieties_of(entry) if value != self._own]
        return [self._limited(self.markup(entry), value) for value in others]

    def for_us(self, markup: str, beside: Entry | None = None) -> str:
        """A line for our variety alone, perhaps to stand in the place of `beside`."""
        is_named = self._key and (self._key == "lang" or self._own in self._offer.values)
        if not is_named or (beside and self._varieties_of(beside) == [self._own]):
            return markup
        return self._limited(markup, self._own)

    def admission(self, entry: Entry) -> dict[str, str] | None:
        """The attributes that let an excluded line into our variety, and into no further one.

        None if the cause is not in the line's own start tag.
        """
        element, profile = self.element(entry), self._dictionary.profile
        around = (profile.exclusion(str(x.tag), dict(x.items())) for x in element.iterancestors())
        if any(around) or any(each.exclusion for each in paradigms_of(entry)):
            return None
        own = dict(element.items())
        changes = {key: "" for key, value in (("c", "sub"), ("i", "yes")) if own.get(key) == value}
        is_in_none = bool(changes)
        for key, offer in self._offers.items():
            if (chosen := getattr(profile, key)) and key in own:
                having = {chosen} if is_in_none else {*own[key].split(), chosen}
                is_all = having >= set(offer.values) and not is_in_none
                changes[key] = "" if is_all else " ".join(sorted(having))
        if is_in_none and self._key and not self._offer.in_groups:
            changes[self._key] = self._own
        return None if profile.exclusion("e", own | changes) else changes

    @cached_property
    def _elements(self) -> list[Element]:
        return list(self._document.root.iter("e"))

    @cached_property
    def _offers(self) -> dict[str, Offer]:
        return offers_of(self._document)

    @cached_property
    def _key(self) -> str:
        """The attribute that parts our variety from others; "" if there are none."""
        chosen = {key: getattr(self._dictionary.profile, key) for key in self._keys}
        return next((k for k, x in chosen.items() if x and set(self._offers[k].values) - {x}), "")

    @property
    def _own(self) -> str:
        return str(getattr(self._dictionary.profile, self._key))

    @property
    def _offer(self) -> Offer:
        return self._offers[self._key]

    def _varieties_of(self, entry: Entry) -> list[str]:
        element = self.element(entry)
        limits = [
            x.split() for each in (element, *element.iterancestors()) if (x := each.get(self._key))
        ]
        everyone = sorted({*self._offer.values, self._own})
        return [value for value in everyone if all(value in limit for limit in limits)]

    def _limited(self, markup: str, value: str) -> str:
        if self._offer.in_groups:
            return f"<group{attributes(**{self._key: value})}>{markup}</group>"
        return with_attributes(markup, **{self._key: value})

    def _has_groups(self, entry: Entry) -> bool:
        return any(
            each.tag == "group" or _SELECTORS.intersection(each.keys())
            for each in self.element(entry).iterdescendants("*")
        )


def paradigms_of(entry: Entry) -> list[Paradigm]:
    return [piece for piece in entry.pieces if isinstance(piece, Paradigm)]


def _inside(paradigms: Iterable[Paradigm]) -> Iterator[Entry]:
    """The entries of these paradigms and of all that they use, excluded ones too."""
    waiting, seen = list(paradigms), set()
    while waiting:
        if (paradigm := waiting.pop()) not in seen:
            seen.add(paradigm)
            for entry in paradigm.definition:
                waiting += paradigms_of(entry)
                yield entry
