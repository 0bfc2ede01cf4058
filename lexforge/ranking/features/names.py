"""What a name may name. A common foreign word, such as Royal or Design, is seldom a person."""

from lexforge.learning.arrays import Indices, Mask, NamedArrays, sums
from lexforge.ranking.inventory import Templates
from lexforge.ranking.proposals import Proposals
from lexforge.ranking.statistics import Knowledge
from lexforge.ranking.words import SMALL, Words


def class_features(knowledge: Knowledge, proposals: Proposals, roots: Words) -> NamedArrays:
    """Whether any template of each proposal's class is of a kind."""
    templates, classes = knowledge.inventory.templates, proposals.inflection_class
    kinds = {name: sums(templates.classes, x)[classes] > 0 for name, x in _kinds(templates).items()}
    return _with_quoted(kinds, knowledge, proposals, roots)


def table_features(
    knowledge: Knowledge, proposals: Proposals, roots: Words, templates: Indices
) -> NamedArrays:
    kinds = {name: x[templates] for name, x in _kinds(knowledge.inventory.templates).items()}
    return _with_quoted(kinds, knowledge, proposals, roots)


def _kinds(templates: Templates) -> dict[str, Mask]:
    people = templates.having("man", "woman", "surname")
    organisations = templates.having("organisation")
    return {
        "person": people,
        "surname": templates.having("surname"),
        "organisation": organisations,
        "thing": organisations | ~(people | templates.having("place")),
    }


def _with_quoted(
    kinds: dict[str, Mask], knowledge: Knowledge, proposals: Proposals, roots: Words
) -> NamedArrays:
    inventory = knowledge.inventory
    affixes = inventory.classes.lemma_affixes[proposals.inflection_class]
    rows = inventory.quoted.find(inventory.affixes.attach(affixes, roots, proposals.root))
    quoted = (rows != len(inventory.quoted)) & (roots.cases[proposals.root] != SMALL)
    return {
        "person": kinds["person"],
        "surname": kinds["surname"],
        "quoted": quoted,
        "quoted_thing": quoted & kinds["thing"],
        "quoted_organisation": quoted & kinds["organisation"],
    }
