"""The ways in which a lexicon's words inflect, and the endings that they have."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.templates import ROOT, TAIL, Root, Template, template_of

LONGEST_ENDING = 4
_COMMON_ENDINGS = 60
_LARGE_CLASSES = 100
_SHORTEST_ROOT = 2
_MOST_PER_ROOT = 50  # what more lexemes than this share is a prefix, and no word's root


@dataclass(eq=False)
class InflectionClass:
    """The lexemes that share a template."""

    template: Template
    lexicon: Lexicon
    members: list["ClassMember"] = field(default_factory=list, repr=False)

    @cached_property
    def tags(self) -> dict[str, list[str]]:
        """The tags of each one-word form that is analysed. The forms have a hole for the root."""
        tags = defaultdict(list)
        for row in self.template.rows(self.lexicon):
            if row.analysable and " " not in row.form:
                tags[row.form].append(row.tag)
        return dict(tags)

    @cached_property
    def endings(self) -> list[str]:
        """Of the forms that have no prefix."""
        return [form[1:] for form in self.tags if form[0] == ROOT]

    @cached_property
    def standard(self) -> set[str]:
        """The forms that are generated too."""
        return {row.form for row in self.template.rows(self.lexicon) if row.generable}

    @cached_property
    def gives_its_lemma(self) -> bool:
        """Broken entries form classes too."""
        rows = self.template.rows(self.lexicon)
        return any(row.form == row.lemma == self.template.lemma for row in rows)

    @cached_property
    def all_tags(self) -> set[str]:
        return {tag for tags in self.tags.values() for tag in tags}

    def forms(self, root: Root) -> dict[str, str]:
        """The forms that this root has, each with the template's form that gave it."""
        return {root.fill(form): form for form in self.tags}

    def root_of(self, lemma: str) -> Root:
        """For one of the open classes, and a lemma with its ending."""
        return Root(lemma.removesuffix(self.template.lemma[1:]))


class ClassMember(NamedTuple):
    lexeme: Lexeme
    inflection: InflectionClass
    root: Root

    def forms(self) -> dict[str, str]:
        return self.inflection.forms(self.root)


class Inflections:
    """A lexicon's inflection classes, the largest first."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        classes: dict[Template, InflectionClass] = {}
        self._by_root: dict[str, list[ClassMember]] = defaultdict(list)
        for lexeme in lexicon.lexemes:
            if " " not in lexeme.lemma:
                template, root = template_of(lexeme, lexicon)
                if (found := classes.get(template)) is None:
                    found = classes[template] = InflectionClass(template, lexicon)
                found.members.append(ClassMember(lexeme, found, root))
                self._by_root[root.head].append(found.members[-1])
        self.classes = sorted(classes.values(), key=lambda each: -len(each.members))

    def rooted_in(self, word: str) -> Iterator[ClassMember]:
        """The lexemes whose root begins this word, the longest root first."""
        for cut in range(len(word), _SHORTEST_ROOT - 1, -1):
            if len(members := self._by_root.get(word[:cut], [])) <= _MOST_PER_ROOT:
                yield from members

    def ending_in(self, lemma_ending: str, word_class: str) -> list[InflectionClass]:
        """The classes whose lemmas are a root and this ending."""
        return self._by_lemma_ending.get((lemma_ending, word_class), [])

    def fitting(self, lexeme: Lexeme) -> Iterator[tuple[InflectionClass, Root]]:
        """The classes that could inflect this lemma in its word class, each with its root."""
        for cut in range(1, len(lexeme.lemma) + 1):
            for each in self.ending_in(lexeme.lemma[cut:], lexeme.word_class):
                yield each, Root(lexeme.lemma[:cut])

    @cached_property
    def common_endings(self) -> list[str]:
        """The short endings that most lexemes have, and the empty one."""
        uses: Counter[str] = Counter()
        for each in self.classes[:_LARGE_CLASSES]:
            endings = dict.fromkeys(
                form.rpartition(TAIL)[2].rpartition(ROOT)[2] for form in each.tags
            )
            uses.update(
                {end: len(each.members) for end in endings if 0 < len(end) <= LONGEST_ENDING}
            )
        return ["", *(ending for ending, _ in uses.most_common(_COMMON_ENDINGS))]

    @cached_property
    def open_classes(self) -> list[InflectionClass]:
        """The classes that another word may join: with a root that begins the lemma."""
        return [
            each
            for each in self.classes
            if each.template.lemma[0] == ROOT
            and TAIL not in each.template.lemma
            and any(member.root.head for member in each.members)
        ]

    @cached_property
    def _by_lemma_ending(self) -> dict[tuple[str, str], list[InflectionClass]]:
        index = defaultdict(list)
        for each in self.open_classes:
            index[each.template.lemma[1:], each.template.word_class].append(each)
        return dict(index)
