"""A template's table, described so that templates which inflect alike can be recognised.

Three things can be alike, each implying those before it:

    shape     the word class, the lemma's ending and the set of forms, optional rows aside
    tagging   and the tags of those forms (a verb's aspect, a noun's animacy)
    table     and the optional rows (an adjective's degrees)
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from lexforge.lexicon import Lexicon
from lexforge.lexicon.tables import generates_its_lemma, is_optional, table_of
from lexforge.lexicon.templates import ROOT, TAIL, Root, Template, shared_prefix

_TAG_PARTS = re.compile(r"[^<>;.,+| ]+")


class Affix(NamedTuple):
    """What a form adds to a root: Affix("naj", "iji")."""

    prefix: str
    ending: str


class Layout(NamedTuple):
    """A root is all that a shape's forms share: the template's hole, and then its `link`.

    The paradigm "pridjevs/ki" has the link "k", so it fits only roots in -k.
    """

    link: str
    lemma_ending: str
    core: dict[Affix, list[str]]  # the tags of each form, with affixes counted from the root
    affixes: list[Affix]  # all forms, optional ones too, counted from the hole
    shape: int
    tagging: int
    table: int
    traits: list[int]  # what the lemma's tags say: perfective, transitive


def layout_of(template: Template, lexicon: Lexicon) -> Layout | None:
    """None if the template would not generate its own lemma."""
    lexeme = template.fill(Root(ROOT, TAIL))
    if not generates_its_lemma(lexeme, lexicon):
        return None
    tags: dict[str, list[str]] = defaultdict(list)
    for form, tag in table_of(lexeme, lexicon):
        tags[form].append(tag)
    if any(form.count(ROOT) != 1 for form in tags):
        return None
    core = {
        form: needed
        for form, found in tags.items()
        if (needed := [tag for tag in found if not is_optional(tag)])
    }
    if template.lemma not in core:
        return None

    link = shared_prefix([form.partition(ROOT)[2] for form in core])
    lemma_ending = template.lemma[1 + len(link) :]
    shape = fingerprint([template.word_class, lemma_ending], _rows(dict.fromkeys(core, ()), link))
    common = shared_prefix([form.partition(ROOT)[2] for form in tags])
    parts = {part for tag in core[template.lemma] for part in _parts(tag)}
    return Layout(
        link,
        lemma_ending,
        {_affix(form.replace(ROOT + link, ROOT)): found for form, found in core.items()},
        list(map(_affix, tags)),
        shape,
        fingerprint([str(shape)], _rows(core, link)),
        fingerprint([str(shape)], _rows(tags, common)),
        [fingerprint([template.word_class, part]) for part in sorted(parts)],
    )


def fingerprint(names: list[str], rows: Iterable[str] = ()) -> int:
    """A number that is the same in every process, for rows in any order."""
    text = "\n".join([*names, *sorted(rows)])
    return int.from_bytes(blake2b(text.encode(), digest_size=7).digest())


def _rows(tags: dict[str, list[str]] | dict[str, tuple[()]], link: str) -> list[str]:
    return [
        " ".join([form.replace(ROOT + link, ROOT), *sorted(set(found))])
        for form, found in tags.items()
    ]


def _affix(form: str) -> Affix:
    return Affix(*form.split(ROOT))


def _parts(tag: str) -> list[str]:
    parts = _TAG_PARTS.findall(tag)
    # A MULTEXT-East tag has no separators: each position is an attribute.
    return [f"{place}{letter}" for place, letter in enumerate(tag)] if parts == [tag] else parts
