"""Entries that should not be there as they are: in mixed scripts, or only a form of another."""

from collections.abc import Iterator
from typing import NamedTuple

from lexforge.discovery.attestation import Attestation
from lexforge.discovery.inflections import ClassMember, Inflections
from lexforge.languages.lookalikes import in_one_script, mixed_scripts

_FEWEST_FORMS = 4  # An adverb that is also an adjective's neuter is a word of its own.


class Contained(NamedTuple):
    member: ClassMember
    within: ClassMember
    tag: str  # of the member's lemma in the other's table


def find_contained(attestation: Attestation) -> Iterator[Contained]:
    """Lexemes whose every form is a form of one larger lexeme: a participle as an adjective."""
    for member, used in attestation.members:
        lemma = member.lexeme.lemma
        if len(member.inflection.tags) < _FEWEST_FORMS:
            continue
        for other in attestation.owners[next(iter(used))]:
            if other.lexeme.lemma != lemma and len(other.inflection.tags) > len(
                member.inflection.tags
            ):
                forms = other.forms()
                if lemma in forms and member.forms().keys() <= forms.keys():
                    yield Contained(member, other, other.inflection.tags[forms[lemma]][0])
                    break


def with_stray_endings(inflections: Inflections) -> Iterator[tuple[ClassMember, dict[str, str]]]:
    """The lexemes whose endings mix scripts, each with those forms and their right spellings."""
    for inflection in inflections.classes:
        if any(map(mixed_scripts, inflection.members[0].forms())):
            for member in inflection.members:
                clean = {x: right for x in member.forms() if (right := in_one_script(x)) != x}
                if clean and not mixed_scripts(member.lexeme.lemma):
                    yield member, clean
