"""Reading a dictionary, top to bottom, as lt-comp does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches

from apertium_dix.collector import collector_paused
from apertium_dix.document import Document, Element
from apertium_dix.errors import DixError
from apertium_dix.model import Entry, Paradigm, Size, instantiate
from apertium_dix.pieces import REMARKS, PieceReader, unexpected
from apertium_dix.profile import Profile

# apertium-hbs has 130,000 entries and 9 million paths.
MAX_ENTRIES = 1_500_000
MAX_PATHS = 500_000_000
MAX_PATHS_OF_ONE = 1_000_000
MAX_PATH_LENGTH = 10_000
MAX_DEPTH = 100
# Paradigms are held expanded, and so is all that stands before an entry's last paradigm.
MAX_HELD_PATHS = 5_000_000
MAX_HELD_CHARACTERS = 1_000_000_000

_PARTS = ("alphabet", "sdefs", "pardefs", "section")
_LABEL_ATTRIBUTES = frozenset(["lm", "a"])


@dataclass
class Dictionary:
    """A dictionary under one profile."""

    document: Document
    profile: Profile
    entries: list[Entry] = field(default_factory=list)  # of all sections, excluded ones too
    paradigms: dict[str, Paradigm] = field(default_factory=dict)  # as they stand at the end
    tags: set[str] = field(default_factory=set)  # those that entries use
    unreadable: Counter[str] = field(default_factory=Counter)  # broken excluded entries, by reason
    # Each attribute and value that entries choose a variety by, with the number of the first.
    varieties: dict[tuple[str, str], int] = field(default_factory=dict)

    def line(self, entry: Entry) -> int:
        return self.document.line(self.document.spans("e")[entry.number])


def parse(content: bytes, profile: Profile | None = None, name: str = "dictionary") -> Dictionary:
    """Read a dix or metadix. `name` stands for the file in messages."""
    return read(Document(content, name), profile or Profile())


@collector_paused()
def read(document: Document, profile: Profile, wanted: Iterable[str] | None = None) -> Dictionary:
    """`parse`, for a caller that has the XML already.

    Given the `wanted` paradigms, it may take others for empty if no entry of a section uses them.
    """
    dictionary = Dictionary(document, profile)
    _Reader(dictionary, set() if wanted is None else _needless(document.root, wanted)).read()
    return dictionary


def _needless(root: Element, wanted: Iterable[str]) -> set[str]:
    """The pardefs that neither these nor the sections lead to."""
    if next(root.iter("prm", "sa"), None) is not None:
        return set()  # any pardef may be the one that fills a parameter in
    pardefs = defaultdict(list)
    for pardef in root.iter("pardef"):
        pardefs[pardef.get("n", "")].append(pardef)
    waiting = [*root.iter("section"), *(x for name in wanted for x in pardefs.pop(name, ()))]
    while waiting:
        waiting += [
            x for par in waiting.pop().iter("par") for x in pardefs.pop(par.get("n", ""), ())
        ]
    return set(pardefs)


class _UnresolvedError(Exception):
    """A <par> names no paradigm. That is harmless in an entry that is left out."""

    def __init__(self, par: Element) -> None:
        self.par = par


class _Reader:
    def __init__(self, dictionary: Dictionary, needless: set[str]) -> None:
        self.dictionary, self.needless = dictionary, needless
        self.document = dictionary.document
        self.profile = dictionary.profile
        self.pieces = PieceReader(self.document, self.profile)
        self.numbers = dict(zip(self.document.root.iter("e"), range(MAX_ENTRIES + 1), strict=False))
        self.definitions: dict[str, list[Entry]] = defaultdict(list)
        self.names = {pardef.get("n") for pardef in self.document.root.iter("pardef")}
        self.instance_names: set[str] = set()
        self.with_parameters: set[str] = set()
        self.instances: dict[str, dict[tuple[str, str], Paradigm]] = {}
        self.being_defined: str | None = None
        self.paths = self.held_paths = self.held_characters = 0

    def read(self) -> None:
        root = self.document.root
        if root.tag != "dictionary":
            raise self.document.error(root, f"a dix starts with <dictionary>, not <{root.tag!s}>.")
        if len(self.numbers) > MAX_ENTRIES:
            raise DixError(f"{self.document.name}: it may have at most {MAX_ENTRIES:,} entries.")
        for part, _, exclusion in self._members(root, "", *_PARTS):
            if part.tag == "pardefs":
                for pardef, _, reason in self._members(part, exclusion, "pardef"):
                    self._define(pardef, reason)
            elif part.tag == "section":
                self._read_section(part, exclusion)
        self.dictionary.tags = self.pieces.tags

    def _members(
        self, parent: Element, exclusion: str, *allowed: str
    ) -> Iterator[tuple[Element, dict[str, str], str]]:
        """The children, with groups unwrapped, their attributes, and why each is left out."""
        for child in parent:
            name = child.tag
            if name not in allowed and name != "group":
                if isinstance(child, REMARKS):
                    continue
                raise unexpected(self.document, child)
            attributes, reason = dict(child.items()), exclusion
            if not (reason or _LABEL_ATTRIBUTES.issuperset(attributes)):
                reason = self.profile.exclusion(str(name), attributes)
            if name == "group":
                yield from self._members(child, reason, *allowed)
            else:
                yield child, attributes, reason

    def _entries(self, parent: Element, exclusion: str) -> Iterator[tuple[Element, Entry]]:
        read_pieces, resolve = self.pieces.read, self._resolve
        for element, attributes, reason in self._members(parent, exclusion, "e"):
            number = self.numbers[element]
            try:
                pieces = read_pieces(element, resolve)
            except _UnresolvedError as error:
                if not reason:
                    raise self._undefined(error.par) from None
                self.dictionary.unreadable[reason] += self.being_defined is None
                continue
            for piece in pieces:
                if not reason and isinstance(piece, Paradigm):
                    reason = piece.exclusion
            analysable = generable = True
            if not _LABEL_ATTRIBUTES.issuperset(attributes):
                directions = self.profile.directions(attributes)
                analysable, generable = directions if any(directions) else (True, True)
                for key in attributes.keys() & Profile._fields:
                    self.dictionary.varieties.setdefault((key, attributes[key]), number)
            label, comment = attributes.get("lm", ""), attributes.get("c", "")
            yield element, Entry(pieces, label, number, analysable, generable, reason, comment)

    def _read_section(self, section: Element, exclusion: str) -> None:
        for element, entry in self._entries(section, exclusion):
            if self.pieces.has_parameters:
                raise self.document.error(element, "<prm/> and <sa/> belong in a <pardef>.")
            size = entry.size()
            last = entry.pieces[-1] if entry.pieces else None
            endings = last.size.paths if isinstance(last, Paradigm) else 1
            self.paths += size.paths
            self._admit(element, size, size.paths // (endings or 1))
            self.dictionary.entries.append(entry)

    def _define(self, pardef: Element, exclusion: str) -> None:
        name = self.being_defined = pardef.get("n", "")
        if not name:
            raise self.document.error(pardef, 'a <pardef> needs a name, as in n="ulic/a__n".')
        if self.dictionary.entries and name in self.instances:
            raise self.document.error(
                pardef, f"{name!r} is extended after a section. Move this up."
            )
        if name not in self.needless:
            self.definitions[name] += [entry for _, entry in self._entries(pardef, exclusion)]
        if self.pieces.has_parameters:
            self.with_parameters.add(name)
        self.pieces.has_parameters = False
        self.being_defined = None
        self.instances[name] = {}
        self._instance(pardef, name, "", "")

    def _resolve(self, par: Element) -> Paradigm:
        name, prm, sa = par.get("n", ""), par.get("prm", ""), par.get("sa", "")
        if name not in self.names:  # apertium-fra also names P with prm="x" as its stylesheet does
            base, _, prm = name.rpartition("__")
            name = base if base in self.with_parameters or not prm else name
        if name == self.being_defined or name not in self.instances:
            raise _UnresolvedError(par)
        if name not in self.with_parameters:
            return self.instances[name]["", ""]
        return self.instances[name].get((prm, sa)) or self._instance(par, name, prm, sa)

    def _instance(self, element: Element, name: str, prm: str, sa: str) -> Paradigm:
        if name in self.with_parameters:
            paradigm = instantiate(name, self.definitions[name], prm, sa)
            while (prm or sa) and (
                paradigm.name in self.names or paradigm.name in self.instance_names
            ):
                paradigm.name += "_"
            self.instance_names.add(paradigm.name)
        else:
            paradigm = Paradigm(name, self.definitions[name])
        self._admit(element, paradigm.size, held=paradigm.size.paths + len(self.definitions[name]))
        self.instances[name][prm, sa] = self.dictionary.paradigms[paradigm.name] = paradigm
        return paradigm

    def _admit(self, element: Element, size: Size, held: int) -> None:
        self.held_paths += held
        self.held_characters += held * size.longest
        if size.paths > MAX_PATHS_OF_ONE:
            excess = f"this <{element.tag!s}> has more than {MAX_PATHS_OF_ONE:,} paths"
        elif size.longest > MAX_PATH_LENGTH:
            excess = f"a path has more than {MAX_PATH_LENGTH:,} characters"
        elif size.depth > MAX_DEPTH:
            excess = f"paradigms nest more than {MAX_DEPTH} deep"
        elif self.held_paths > MAX_HELD_PATHS:
            excess = f"paradigms and stems pass {MAX_HELD_PATHS:,} paths here"
        elif self.held_characters > MAX_HELD_CHARACTERS:
            excess = f"paradigms and stems pass {MAX_HELD_CHARACTERS:,} characters here"
        elif self.paths > MAX_PATHS:
            excess = f"the dictionary passes {MAX_PATHS:,} paths here"
        else:
            return
        raise self.document.error(
            element, f"too large to expand: {excess}. Chain or nest fewer paradigms."
        )

    def _undefined(self, par: Element) -> DixError:
        name = par.get("n", "")
        if name == self.being_defined:
            message = f"the paradigm {name!r} refers to itself. Remove this <par>."
        elif name in self.names:
            message = f"the paradigm {name!r} is used before its definition. Move its <pardef> up."
        else:
            closest = get_close_matches(name, self.instances, n=1)
            advice = f"Did you mean {closest[0]!r}?" if closest else "Define it in <pardefs>."
            message = f"undefined paradigm {name!r}. {advice}"
        return self.document.error(par, message)
