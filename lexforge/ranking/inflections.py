"""What a template's table says, in terms that let templates which inflect alike be recognised.

Three things can be alike, each implying those before it:

    inflection class   the word class, the lemma's ending and the set of forms
    tagging            and the tags of those forms: a verb's aspect, a name's kind
    table              and the optional forms: an adjective's degrees, a name's possessive
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from lexforge.lexicon import Lexicon
from lexforge.lexicon.induction import MSD_SHAPE, tag_parts
from lexforge.lexicon.tables import generates_its_lemma, is_optional, table_of, variants_of
from lexforge.lexicon.templates import ROOT, TAIL, Root, Template, shared_prefix


class Affix(NamedTuple):
    """How a form is made from a root: Affix("naj", "sok", "ši") makes "najviši" of "visok"."""

    prefix: str
    dropped: str
    ending: str

    def attach(self, root: str) -> str:
        return self.prefix + root.removesuffix(self.dropped) + self.ending


class Inflection(NamedTuple):
    """A template's forms, counted from the root: all that its obligatory forms share."""

    root_end: str  # letters of the root that the paradigm spells: "k" for "pridjevs/ki"
    lemma: Affix
    obligatory: dict[Affix, list[str]]  # with the tags of each form
    optional: dict[Affix, list[str]]
    class_id: int
    tagging_id: int
    table_id: int

    @property
    def lemma_tags(self) -> list[str]:
        return self.obligatory[self.lemma]


def inflection_of(template: Template, lexicon: Lexicon) -> Inflection | None:
    """None if the template would not generate its own lemma."""
    lexeme = template.fill(Root(ROOT, TAIL))
    cells = table_of(lexeme, lexicon)
    forms = {form for form, tag in cells if not is_optional(tag)}
    if (
        template.lemma not in forms
        or not template.lemma.startswith(ROOT)
        or any(form.count(ROOT) != 1 for form, _ in cells)
        or not generates_its_lemma(lexeme, lexicon)
    ):
        return None
    root_end = shared_prefix([form.partition(ROOT)[2] for form in forms])
    obligatory: dict[Affix, list[str]] = defaultdict(list)
    optional: dict[Affix, list[str]] = defaultdict(list)
    for form, tag in cells:
        (optional if is_optional(tag) else obligatory)[_affix(form, root_end)].append(tag)
    lemma = _affix(template.lemma, root_end)
    class_id = fingerprint([template.word_class, lemma], obligatory)
    tagging_id = fingerprint([class_id], _cells(obligatory))
    table_id = fingerprint([tagging_id], _cells(optional))
    # Ukrainian verbs only analyse their forms in -сь, but those are theirs all the same.
    for form, tag in variants_of(lexeme, lexicon):
        if form.count(ROOT) == 1 and (affix := _affix(form, root_end)) not in optional:
            optional[affix].append(tag)
    only_optional = {affix: tags for affix, tags in optional.items() if affix not in obligatory}
    return Inflection(root_end, lemma, obligatory, only_optional, class_id, tagging_id, table_id)


def stated_by(tags: Iterable[str]) -> list[str]:
    """All that these tags state: "n", "f", "sg". An MSD's letters differ by their places."""
    return sorted(
        {
            f"{place}{part}" if MSD_SHAPE.fullmatch(tag) else part
            for tag in tags
            for place, part in enumerate(tag_parts(tag))
        }
    )


def fingerprint(ordered: Iterable[object], unordered: Iterable[object] = ()) -> int:
    """A number that is the same in every process."""
    return xxh3_64_intdigest(repr([*ordered, *sorted(map(repr, unordered))]).encode())


def _affix(form: str, root_end: str) -> Affix:
    prefix, ending = form.split(ROOT)
    kept = len(shared_prefix([ending, root_end])) if root_end else 0
    return Affix(prefix, root_end[kept:], ending[kept:])


def _cells(forms: dict[Affix, list[str]]) -> list[tuple[str, ...]]:
    return [(*affix, tag) for affix, tags in forms.items() for tag in tags]
