"""What kind of word a lexeme is, apart from how it inflects: a place, a woman, a perfective."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from lexforge.lexicon import Lexicon
from lexforge.lexicon.model import word_class_of
from lexforge.lexicon.retagging import Retagging
from lexforge.lexicon.templates import Template
from lexforge.tagsets.attributes import CATEGORY, NAME_TYPE, Attributes

# The words of `Hints.features`, each with the attributes that it asks for.
FEATURES: dict[str, Attributes] = {
    "name": {"Type": "proper"},
    "man": {NAME_TYPE: "given name", "Gender": "masculine"},
    "woman": {NAME_TYPE: "given name", "Gender": "feminine"},
    "surname": {NAME_TYPE: "surname"},
    "place": {NAME_TYPE: "place"},
    "organisation": {NAME_TYPE: "organisation"},
    "masculine": {"Gender": "masculine"},
    "feminine": {"Gender": "feminine"},
    "neuter": {"Gender": "neuter"},
    "animate": {"Animate": "yes"},
    "inanimate": {"Animate": "no"},
    "perfective": {"Aspect": "perfective"},
    "imperfective": {"Aspect": "progressive"},
    "abbreviation": {CATEGORY: "abbreviation"},
}
_ANIMACY_OF_NAMES = {"given name": "yes", "surname": "yes", "place": "no", "organisation": "no"}
_INFLECTIONAL = {"Case", "Number", "VForm", "Person", "Definiteness", "Tense", "Transitivity"}
_TAG_PIECE = re.compile(r"<[^>]*>|[^;]+;|.")


class WordKind(NamedTuple):
    """The start of a lemma's tag, up to where it says which form this is: `<np><top><mi>`."""

    tags: str
    attributes: Attributes

    @property
    def is_name(self) -> bool:
        return self.attributes.get("Type") == "proper"

    @property
    def last_tag(self) -> str:
        return str(_TAG_PIECE.findall(self.tags)[-1])

    def features(self, names_are_typed: bool) -> Iterator[str]:
        """Its `FEATURES`. Where tags never say what a name names, as in MSDs, it may be any."""
        if self.attributes.get(CATEGORY) != "adjective":  # which has no gender of its own
            yield from features_of(self.attributes)
        for name_type, animacy in _ANIMACY_OF_NAMES.items():
            if (
                self.is_name
                and not names_are_typed
                and self.attributes.get("Animate", animacy) == animacy
            ):
                yield from features_of({**self.attributes, NAME_TYPE: name_type})

    def inflects_like(self, other: "WordKind") -> bool:
        """Whether gender and animacy agree, since both change which form stands in which case."""
        return all(
            not (mine and theirs) or not set(mine.split("/")).isdisjoint(theirs.split("/"))
            for name in ("Gender", "Animate")
            for mine, theirs in [(self.attributes.get(name), other.attributes.get(name))]
        )


def kind_of(lemma_tag: str, attributes_of: Callable[[str], Attributes]) -> WordKind:
    tags = ""
    for piece in _TAG_PIECE.findall(lemma_tag):
        if tags and not _INFLECTIONAL.isdisjoint(attributes_of(tags + piece)):
            break
        tags += piece
    return WordKind(tags, with_animacy(attributes_of(tags)))


def with_animacy(attributes: Attributes) -> Attributes:
    """A surname is animate and a place is not, whether or not the tags say so."""
    implied = _ANIMACY_OF_NAMES.get(attributes.get(NAME_TYPE, ""))
    return {"Animate": implied} | attributes if implied else attributes


def features_of(attributes: Attributes) -> Iterator[str]:
    """The `FEATURES` that a word with these attributes has."""
    stated = with_animacy(attributes)
    for feature, wanted in FEATURES.items():
        if all(value in stated.get(name, "").split("/") for name, value in wanted.items()):
            yield feature


def name_kinds(kind: WordKind, among: Collection[WordKind], *, inflects: bool) -> list[WordKind]:
    """The kinds of name that can borrow the inflection of a word of this kind."""
    category, gender = kind.attributes.get(CATEGORY), kind.attributes.get("Gender")
    return [
        other
        for other in among
        if other.is_name
        and other.tags != kind.tags
        and (other.inflects_like(kind) or (kind.is_name and not inflects))
        # Kowalski and Zelenski are adjectives in all but their tags.
        if category == "noun"
        or (category == "adjective" and gender and other.attributes.get(NAME_TYPE) == "surname")
    ]


def retagged(template: Template, old: WordKind, new: WordKind, lexicon: Lexicon) -> Template:
    """The inflection of a template's first entry, for a word of another kind."""
    entry = template.entries[0]
    entry = entry._replace(paradigm=Retagging(entry.paradigm, old.tags, new.tags).name)
    template = Template(template.lemma, word_class_of(new.tags), (entry,))
    lemmas = [row.lemma for row in template.rows(lexicon)] or [template.lemma]
    return template if template.lemma in lemmas else template._replace(lemma=lemmas[0])
