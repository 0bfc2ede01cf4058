"""The linguist's nouns: rows, paradigms, entries and lexemes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

# `<n><f><sg>` in Apertium, `N;NOM;SG` in UniMorph, `Ncfsn` in MULTEXT-East.
# People's own tags are `noun.sg`, `Adv+Comp`, `subst:sg`, or one word: `ADV`, `adverb`.
_WORD_CLASS = re.compile(
    r"<([^>]*)>|([^;. ]+)(?=[;. ])|([A-Za-z]+)(?=[+_|/]\w)|([A-Z]{3,}$|[a-z\x80-\U0010ffff]+|.?)"
)


class Row(NamedTuple):
    """A line of an inflection table, or a piece of one: a stem or an ending.

    The stem Row("kuć", "kuć") and the ending Row("ama", "a", "Ncfpd") join into
    Row("kućama", "kuća", "Ncfpd"). A tag is written in the lexicon's own notation.
    """

    form: str
    lemma: str
    tag: str = ""
    analysable: bool = True
    generable: bool = True

    def headword(self) -> str:
        """The lemma as people cite it: "look up" for Apertium's `look<vblex># up`."""
        uninflected = self.tag.partition(">#")[2]
        return self.lemma + uninflected if uninflected else self.lemma.replace("# ", " ")

    def join(self, endings: Iterable["Row"]) -> list["Row"]:
        """Append each ending, leaving out results that work in neither direction."""
        form, lemma, tag, analysable, generable = self
        return [
            Row(
                form + ending.form,
                # After the first tag, text is part of the tag: `ne<part>+biti<vbser>`.
                lemma if tag else lemma + ending.lemma,
                tag + ending.lemma + ending.tag if tag else ending.tag,
                analysable and ending.analysable,
                generable and ending.generable,
            )
            for ending in endings
            if (analysable and ending.analysable) or (generable and ending.generable)
        ]


@dataclass(frozen=True)
class Paradigm:
    """A named set of endings."""

    name: str
    endings: tuple[Row, ...]

    @cached_property
    def by_form(self) -> dict[str, tuple[Row, ...]]:
        """The analysable endings, by their spelling."""
        found = defaultdict(list)
        for ending in self.endings:
            if ending.analysable:
                found[ending.form].append(ending)
        return {form: tuple(endings) for form, endings in found.items()}

    @cached_property
    def word_class(self) -> str:
        return commonest_word_class([ending.tag for ending in self.endings])


NO_PARADIGM = Paradigm("", (Row("", ""),))


class Entry(NamedTuple):
    """One rule of a lexeme: a stem, perhaps a middle, and the paradigm that follows.

    The superlative of "brz" is Entry("najbr", "br", "br/z__sup__adj"). The middle holds any
    further pieces, as rows or paradigm names: "mlijeko" is
    Entry("ml", "ml", "koljen/o__n", ("e_ije__yat", Row("k", "k"))).
    An entry that ends in no paradigm has the paradigm "".
    """

    stem: str
    lemma_stem: str
    paradigm: str
    middle: tuple[Row | str, ...] = ()
    analysable: bool = True
    generable: bool = True

    def paradigm_names(self) -> list[str]:
        return [part for part in (*self.middle, self.paradigm) if part and isinstance(part, str)]

    def respelt(self, spell: Callable[[str], str]) -> "Entry":
        """The entry with its stems and its middle spelt anew. Tags and paradigms stay."""
        middle = tuple(
            x if isinstance(x, str) else Row(spell(x.form), spell(x.lemma), *x[2:])
            for x in self.middle
        )
        return Entry(spell(self.stem), spell(self.lemma_stem), self.paradigm, middle, *self[4:])

    @classmethod
    def from_lists(cls, stored: Sequence[Any]) -> Self:
        """An entry back from the lists that JSON made of it."""
        stem, lemma_stem, paradigm, middle, *directions = stored
        parts = tuple(part if isinstance(part, str) else Row(*part) for part in middle)
        return cls(stem, lemma_stem, paradigm, parts, *directions)


class Lexeme(NamedTuple):
    """A word with all its forms. An adjective may be four entries, one for each degree."""

    lemma: str
    word_class: str
    entries: tuple[Entry, ...]
    id: int = 0  # 0 until it is stored
    exclusion: str = ""  # why the chosen variety leaves it out, such as 'lang="sr"'


class Pattern(NamedTuple):
    """An open set of words, such as numbers: whatever matches `regex`, followed by an ending."""

    regex: str
    ending: Row


class Analysis(NamedTuple):
    """One reading of a word. `form` is spelt as the lexicon spells it."""

    form: str
    lemma: str
    tag: str
    lexeme: Lexeme | None  # None if a pattern matched
    generable: bool = True
    guess: float | None = None  # if the lexeme is only a guess, its probability
    is_piece: bool = False  # `form` is only a piece of the word: dit, in dit-il


def entry_stems(entry: Entry, paradigms: Mapping[str, Paradigm]) -> list[Row]:
    """The stems of an entry: one, unless its middle alternates (mlijek-, mlek-)."""
    form, lemma, _, middle, analysable, generable = entry
    stems = [Row(form, lemma, "", analysable, generable)]
    for part in middle:
        pieces = paradigms[part].endings if isinstance(part, str) else (part,)
        stems = list(dict.fromkeys(row for stem in stems for row in stem.join(pieces)))
    return stems


def word_class_of(tag: str) -> str:
    """The first part of a tag, in the tag's own notation: "n", "vblex", "N"."""
    match = _WORD_CLASS.match(tag)
    return match[match.lastindex] if match and match.lastindex else ""


def commonest_word_class(tags: Sequence[str]) -> str:
    """The class of most tags: an adjective's paradigm may also hold its adverb."""
    votes = Counter(map(word_class_of, tags))
    return max(votes, key=votes.__getitem__, default="")
