"""The ways in which a lexicon's words inflect, and the endings that they have."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.templates import ROOT, TAIL, Root, Template, template_of

LONGEST_ENDING = 4
_COMMON_ENDINGS = 60
_LARGE_CLASSES = 100


@dataclass(eq=False)
class InflectionClass:
    """The lexemes that share a template, each with its root."""

    template: Template
    lexicon: Lexicon
    members: list[tuple[Lexeme, Root]] = field(default_factory=list)

    @cached_property
    def tags(self) -> dict[str, list[str]]:
        """The tags of each one-word form that is analysed. The forms have a hole for the root."""
        tags = defaultdict(list)
        for row in self.template.rows(self.lexicon):
            if row.analysable and " " not in row.form:
                tags[row.form].append(row.tag)
        return dict(tags)

    def forms(self, root: Root) -> dict[str, str]:
        """The forms that this root has, each with the template's form that gave it."""
        return {root.fill(form): form for form in self.tags}


class Inflections:
    """A lexicon's inflection classes, the largest first."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        classes: dict[Template, InflectionClass] = {}
        self._by_lemma = defaultdict(list)
        for lexeme in lexicon.lexemes:
            if " " not in lexeme.lemma:
                template, root = template_of(lexeme, lexicon)
                if (found := classes.get(template)) is None:
                    found = classes[template] = InflectionClass(template, lexicon)
                found.members.append((lexeme, root))
                self._by_lemma[lexeme.lemma].append((lexeme, found, root))
        self.classes = sorted(classes.values(), key=lambda each: -len(each.members))

    def named(self, lemma: str) -> list[tuple[Lexeme, InflectionClass, Root]]:
        """The lexemes with this lemma, each with its class and root."""
        return self._by_lemma.get(lemma, [])

    def fitting(self, lexeme: Lexeme) -> Iterator[tuple[InflectionClass, Root]]:
        """The classes that could inflect this lemma in its word class, each with its root."""
        for cut in range(1, len(lexeme.lemma) + 1):
            for each in self._by_lemma_ending.get((lexeme.lemma[cut:], lexeme.word_class), ()):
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
    def shared(self) -> list[InflectionClass]:
        """The classes that another word may join: with several members, and a plain root."""
        return [
            each
            for each in self.classes
            if each.members[1:]
            and each.template.lemma[0] == ROOT
            and TAIL not in each.template.lemma
        ]

    @cached_property
    def _by_lemma_ending(self) -> dict[tuple[str, str], list[InflectionClass]]:
        index = defaultdict(list)
        for each in self.shared:
            index[each.template.lemma[1:], each.template.word_class].append(each)
        return dict(index)
