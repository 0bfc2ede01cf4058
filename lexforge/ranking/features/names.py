"""What a name may name. A common foreign word, such as Royal or Design, is seldom a person."""

from lexforge.learning.arrays import Indices, Mask, NamedArrays, sums
from lexforge.ranking.inventory import Templates
from lexforge.ranking.proposals import Proposals
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import SMALL, Words


def class_features(knowledge: Knowledge, proposals: Proposals, roots: Words) -> NamedArrays:
    """Whether any template of each proposal's class is of a kind."""
    templates, classes = knowledge.inventory.templates, proposals.inflection_class
    kinds = (sums(templates.classes, each)[classes] > 0 for each in _kinds(templates))
    return _features(_is_quoted(knowledge, proposals, roots), *kinds)


def table_features(
    knowledge: Knowledge, proposals: Proposals, roots: Words, templates: Indices
) -> NamedArrays:
    kinds = (each[templates] for each in _kinds(knowledge.inventory.templates))
    return _features(_is_quoted(knowledge, proposals, roots), *kinds)


def _kinds(templates: Templates) -> tuple[Mask, Mask, Mask]:
    """People, organisations, and all things that are no places."""
    people, organisations = (
        templates.having("man", "woman", "surname"),
        templates.having("organisation"),
    )
    return people, organisations, organisations | ~(people | templates.having("place"))


def _features(quoted: Mask, person: Mask, organisation: Mask, thing: Mask) -> NamedArrays:
    return {
        "person": person,
        "quoted": quoted,
        "quoted_thing": quoted & thing,
        "quoted_organisation": quoted & organisation,
    }


def _is_quoted(knowledge: Knowledge, proposals: Proposals, roots: Words) -> Mask:
    inventory = knowledge.inventory
    affixes = inventory.classes.lemma_affixes[proposals.inflection_class]
    rows = inventory.quoted.find(inventory.affixes.attach(affixes, roots, proposals.root))
    is_quoted: Mask = (rows != len(inventory.quoted)) & (roots.cases[proposals.root] != SMALL)
    return is_quoted
