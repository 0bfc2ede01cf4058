"""What an edit does to each variety of the dictionary, tried on a miniature of it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from functools import lru_cache
from unicodedata import normalize

from lxml import etree

import apertium_dix
from apertium_dix import Profile, Splice
from apertium_dix.document import Document, Element
from apertium_dix.rewriting import FOR_ENDINGS, Rewriter, offers_of
from lexforge.formats.dix.placing import splice_edits
from lexforge.formats.dix.reading import Conversion
from lexforge.formats.dix.varieties import profile_of
from lexforge.languages import bundled_languages
from lexforge.lexicon import Lexicon, Row
from lexforge.lexicon.edits import RowChanges, rows_between
from lexforge.project import Project
from lexforge.store import sources
from lexforge.store.sources import DixEdits


class Miniatures:
    """Small dictionaries with a few words of the stored one, which are read in milliseconds."""

    def __init__(self, document: Document, profile: Profile) -> None:
        self._profile, self._offers = profile, offers_of(document)
        self._pardefs: dict[str, list[Element]] = defaultdict(list)
        self._entries: dict[str, list[Element]] = defaultdict(list)
        self._root = root = document.root
        for pardef in root.iter("pardef"):
            self._pardefs[pardef.get("n", "")].append(pardef)
        for entry in (each for section in root.iter("section") for each in section.iter("e")):
            self._entries[normalize("NFC", entry.get("lm", ""))].append(entry)

    def are_alike_everywhere(self, *names: str) -> bool:
        """Whether these are pardefs that every variety has as ours does."""
        if not all(name in self._pardefs for name in names):
            return False
        dictionary = apertium_dix.parse(self._content((), names), self._profile)
        return not Rewriter(dictionary).varies(dictionary.paradigms[name] for name in names)

    def users_of(self, name: str) -> list[str]:
        """The pardefs that contain this one."""
        return list(self._root.xpath("//pardef[.//par/@n = $name]/@n", name=name))

    def other_varieties(self) -> dict[str, Profile]:
        """By language where lexforge knows one for them, else by the dictionary's own names."""
        profiles = {each.code: profile_of(each) for each in bundled_languages() if each.dix}
        profiles = {code: x for code, x in profiles.items() if self._is_offered(x)}
        for key in () if profiles else FOR_ENDINGS:
            profiles |= {x: self._profile._replace(**{key: x}) for x in self._offers[key].values}
        return {name: profile for name, profile in profiles.items() if profile != self._profile}

    def changes(self, before: DixEdits, after: DixEdits) -> dict[str, RowChanges]:
        """How each other variety differs between two states of the same few lexemes."""
        if not (varieties := self.other_varieties()):
            return {}
        lemmas = {x.lemma for each in (before, after) for x in (*each.added, *each.retired)}
        names = {
            name for each in (before, after) for name in (*each.paradigms, *each.bases.values())
        }
        dictionary = apertium_dix.parse(self._content(lemmas, names), self._profile)
        old, new = (splice_edits(Splice(dictionary), each).content() for each in (before, after))
        return {name: rows_between(_rows(old, x), _rows(new, x)) for name, x in varieties.items()}

    def _is_offered(self, profile: Profile) -> bool:
        key = "alt" if self._offers["alt"].values else "lang"
        return getattr(profile, key) in self._offers[key].values

    def _content(self, lemmas: Collection[str], names: Iterable[str]) -> bytes:
        labels = [x if x in self._entries else "" for x in lemmas]
        entries = [
            entry for label in dict.fromkeys(labels) for entry in self._entries.get(label, ())
        ]
        # The name of a paradigm with a parameter is that of its pardef, and then the value.
        names = {stem for name in names for stem in _stems_of(name)}
        waiting = [*entries, *(x for name in names for x in self._pardefs.get(name, ()))]
        wanted = set()
        while waiting:
            if (element := waiting.pop()) not in wanted:
                wanted.add(element)
                used = (par.get("n", "") for par in element.iter("par"))
                waiting += (pardef for name in used for pardef in self._pardefs.get(name, ()))
        root = _pruned(self._root, wanted, {x for each in wanted for x in each.iterancestors()})
        signs = etree.SubElement(root, "section", id="varieties", type="inconditional")
        for key, (values, in_groups) in self._offers.items():
            for value in values:
                etree.SubElement(signs, "group" if in_groups else "e", {key: value, "i": "yes"})
        return etree.tostring(root, encoding="utf-8")


def miniatures_of(project: Project) -> Miniatures | None:
    """None if the store has no dix."""
    with project.store.reading() as db:
        dix = sources.dix(db)
    return dix and _miniatures(project, dix.checksum, profile_of(project.language))


@lru_cache(maxsize=1)
def _miniatures(project: Project, checksum: str, profile: Profile) -> Miniatures:
    with project.store.reading() as db:
        return Miniatures(Document(sources.dix_content(db) or b"", checksum), profile)


def _stems_of(name: str) -> Iterator[str]:
    while name:
        yield name
        name = name.rpartition("__")[0]


def _pruned(element: Element, wanted: set[Element], holders: set[Element]) -> Element:
    if element in wanted:
        return deepcopy(element)
    copy = etree.Element(str(element.tag), dict(element.items()))
    copy.extend(_pruned(x, wanted, holders) for x in element if x in wanted or x in holders)
    return copy


def _rows(content: bytes, profile: Profile) -> list[Row]:
    dictionary = apertium_dix.parse(content, profile)
    conversion = Conversion(dictionary, (x for x in dictionary.entries if not x.exclusion))
    lexicon = Lexicon([], conversion.paradigms)
    return [row for group in conversion.grouper.groups for row in lexicon.inflect(group.lexeme())]
