"""Compiling a lexicon into an inventory."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

from lexforge.languages.quoted import word_lists
from lexforge.learning.arrays import Hashes, Indices, Ragged, numbered
from lexforge.learning.hashing import HashIndex
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.edits import paradigm_names
from lexforge.lexicon.faults import find_broken
from lexforge.lexicon.templates import Template, paradigm_templates, prefixed_parts
from lexforge.ranking.alternations import spelt_out_template
from lexforge.ranking.inflections import Inflection, fingerprint, inflection_of, stated_by
from lexforge.ranking.inventory import OPTIONAL, UNUSABLE, Affixes, Classes, Inventory, Templates
from lexforge.ranking.kinds import WordKind, kind_of, name_kinds, retagged
from lexforge.ranking.mutations import Mutations
from lexforge.ranking.words import Words
from lexforge.tagsets import Tagset
from lexforge.tagsets.attributes import CATEGORY, NAME_TYPE, OTHER, Attributes

_MOST_TAG_PARTS = 9
_LABELLED = (
    *(CATEGORY, "Type", NAME_TYPE, "Abbreviation", "Gender", "Animate", "Aspect", "Transitivity"),
    *("Case", "Number", "Person", "VForm"),
)

AttributesOf = Callable[[str], Attributes]


def compile_inventory(lexicon: Lexicon, tagset: Tagset, earlier: Inventory | None) -> Inventory:
    """An earlier inventory of the same import spares most of the work."""
    lexemes = {fingerprint(each[:3]): each for each in lexicon.lexemes}
    if earlier and (updated := _updated(earlier, lexemes, lexicon)):
        return updated

    attributes_of = cache(tagset.attributes)
    used = _templates(list(lexemes.values()), lexicon)
    uses = Counter(filter(None, used))
    named = {name for each in lexicon.lexemes for name in paradigm_names(each)}
    spare = (  # a paradigm that no lexeme has yet can be proposed too
        paradigm_templates(lexicon.paradigms[name], prefixed_parts(name, lexicon.paradigms))
        for name in lexicon.paradigms
        if name not in named
    )
    inflections = _inflections(chain(uses, *spare), lexicon)
    origins = _retaggings(inflections, uses, lexicon, attributes_of)
    taggings = {each.tagging_id for each in inflections.values()}
    for template, inflection in _inflections(origins, lexicon).items():
        if inflection.tagging_id not in taggings:
            inflections[template] = inflection
    inflections = dict(sorted(inflections.items(), key=lambda pair: pair[1].class_id))
    numbers: dict[Template | None, int] = {each: n for n, each in enumerate(inflections)}
    empty = _tabulate(inflections, uses, origins, lexicon, attributes_of)
    return _with_lexemes(empty, lexemes, [numbers.get(each, UNUSABLE) for each in used])


def _updated(earlier: Inventory, lexemes: dict[int, Lexeme], lexicon: Lexicon) -> Inventory | None:
    """The earlier inventory with these lexemes; None if it lacks a paradigm or a template."""
    if earlier.paradigms != sorted(lexicon.paradigms):
        return None
    numbers = dict(zip(earlier.checksums.tolist(), earlier.every_template.tolist(), strict=True))
    listed = {text: number for number, text in enumerate(earlier.templates.encoded)}
    new = {checksum: each for checksum, each in lexemes.items() if checksum not in numbers}
    for checksum, template in zip(new, _templates(list(new.values()), lexicon), strict=True):
        if (number := listed.get(_encoded(template)) if template else UNUSABLE) is None:
            return None
        numbers[checksum] = number
    return _with_lexemes(earlier, lexemes, [numbers[checksum] for checksum in lexemes])


def _templates(lexemes: Sequence[Lexeme], lexicon: Lexicon) -> list[Template | None]:
    """Each lexeme's template, without its broken or repeated entries."""
    faults = find_broken(Lexicon(lexemes, lexicon.paradigms))
    broken = {(fault.lexeme.lemma, fault.entry) for fault in faults}

    def template(lexeme: Lexeme) -> Template | None:
        entries = (each for each in lexeme.entries if (lexeme.lemma, each) not in broken)
        sound = lexeme._replace(entries=tuple(dict.fromkeys(entries)))
        if not sound.entries or " " in lexeme.lemma:
            return None
        return spelt_out_template(sound, lexicon)

    return list(map(template, lexemes))


def _inflections(templates: Iterable[Template], lexicon: Lexicon) -> dict[Template, Inflection]:
    return {each: found for each in templates if (found := inflection_of(each, lexicon))}


def _retaggings(
    inflections: dict[Template, Inflection],
    uses: Counter[Template],
    lexicon: Lexicon,
    attributes_of: AttributesOf,
) -> dict[Template, Template]:
    """Templates for the kinds of name that an inflection lacks, each with its origin."""
    kind = cache(lambda tag: kind_of(tag, attributes_of))
    models = {x: inflections[x] for x, _ in uses.most_common() if x in inflections}
    kinds: Counter[str] = Counter()
    for template, inflection in models.items():
        kinds[kind(inflection.lemma_tags[0]).tags] += uses[template]
    # Where two tags say the same of a name, the rarer one is an oddity that must not spread.
    names: dict[object, WordKind] = {}
    for tags, _ in kinds.most_common():
        if (name := kind(tags)).is_name:
            names.setdefault(tuple(name.features(names_are_typed=True)), name)
    found: dict[tuple[int, str], tuple[Template, Template]] = {}
    for template, inflection in models.items():
        own = {kind(tag).tags for tags in inflection.obligatory.values() for tag in tags}
        for old in map(kind, sorted(own) if template.entries[0].paradigm else ()):
            for new in name_kinds(old, names.values(), inflects=len(inflection.obligatory) > 1):
                # Of an adjective's masculines, only the personal one has the plural "Kowalscy".
                is_twin = old.tags.endswith(new.last_tag)
                earlier = found.get(key := (inflection.class_id, new.tags))
                if not earlier or (earlier[1] == template and is_twin):
                    found[key] = retagged(template, old, new, lexicon), template
    return dict(found.values())


def _with_lexemes(base: Inventory, lexemes: dict[int, Lexeme], numbers: list[int]) -> Inventory:
    pairs = zip(lexemes.values(), numbers, strict=True)
    return replace(
        base,
        checksums=_hashes(lexemes),
        every_template=_integers(numbers),
        lemmas=[lexeme.lemma for lexeme, number in pairs if number != UNUSABLE],
    )


def _tabulate(
    inflections: dict[Template, Inflection],
    uses: Counter[Template],
    origins: dict[Template, Template],
    lexicon: Lexicon,
    attributes_of: AttributesOf,
) -> Inventory:
    """The inventory of these templates, as yet without lexemes."""
    rows = list(inflections.values())
    by_class = {each.class_id: (template, each) for template, each in inflections.items()}
    slots = [(key, affix) for key, (_, each) in by_class.items() for affix in each.obligatory]
    slot_of = {slot: number for number, slot in enumerate(slots)}
    forms = [(x.class_id, *form) for x in rows for form in (x.obligatory | x.optional).items()]
    affixes, form_affixes = numbered(affix for _, affix, _ in forms)
    affix_of = {affix: number for number, affix in enumerate(affixes)}
    label_of = cache(lambda tag: _label(attributes_of(tag)))
    readings, form_readings = numbered(tuple(sorted({*map(label_of, x)})) for *_, x in forms)
    labels, reading_labels = numbered(chain.from_iterable(readings))
    own_kinds = [[kind_of(tag, attributes_of) for tag in each.lemma_tags] for each in rows]
    kinds, template_kinds = numbered(" ".join(sorted({x.tags for x in own})) for own in own_kinds)
    entries = [[each, *_entries_alone(template, lexicon)] for template, each in inflections.items()]
    numbers = {template: number for number, template in enumerate(inflections)}
    classes = Classes(
        ids=_hashes(by_class),
        word_classes=[template.word_class for template, _ in by_class.values()],
        categories=[attributes_of(x.lemma_tags[0]).get(CATEGORY, "") for _, x in by_class.values()],
        lemma_slots=_integers(slot_of[key, each.lemma] for key, (_, each) in by_class.items()),
        slot_counts=_integers(len(each.obligatory) for _, each in by_class.values()),
        slot_affixes=_integers(affix_of[affix] for _, affix in slots),
    )
    templates = Templates(
        encoded=list(map(_encoded, inflections)),
        root_ends=[each.root_end for each in rows],
        classes=np.searchsorted(classes.ids, _hashes(each.class_id for each in rows)),
        tagging_ids=_hashes(each.tagging_id for each in rows),
        table_ids=_hashes(each.table_id for each in rows),
        kinds=template_kinds,
        tag_parts=_tag_parts(inflections),
        features=_features(own_kinds),
        origins=_integers(numbers[origins.get(each, each)] for each in inflections),
        unused=np.array([each not in uses for each in inflections], bool),
        entry_counts=_integers(map(len, entries)),
        entry_class_ids=_hashes(entry.class_id for each in entries for entry in each),
        entry_tagging_ids=_hashes(entry.tagging_id for each in entries for entry in each),
        form_counts=_integers(len(each.obligatory) + len(each.optional) for each in rows),
        form_affixes=form_affixes.astype(np.int32),
        form_slots=_integers(slot_of.get((key, affix), OPTIONAL) for key, affix, _ in forms),
        form_readings=form_readings.astype(np.int32),
    )
    return Inventory(
        affixes=Affixes(list(map(list, affixes))),
        classes=classes,
        templates=templates,
        mutations=Mutations.of(lexicon),
        kinds=kinds,
        labels=labels,
        reading_sizes=_integers(map(len, readings)),
        reading_labels=reading_labels,
        paradigms=sorted(lexicon.paradigms),
        dotless_i=lexicon.spelling.dotless_i,
        quoted=_quoted(lexicon),
        checksums=_hashes([]),
        every_template=_integers([]),
        lemmas=[],
    )


def _quoted(lexicon: Lexicon) -> HashIndex:
    words = {x for each in word_lists() for x in set(each.forms()).difference(each.names)}
    words.difference_update(each.lemma for each in lexicon.lexemes)
    return HashIndex(np.unique(Words(list(words)).small.whole))


def _label(attributes: Attributes) -> str:
    """A lexicon's own tags, which state no known attribute, are labels as they are."""
    # A participle agrees like an adjective, and its verb's traits would only multiply the labels.
    ignored = ("Aspect", "Transitivity") if "Case" in attributes else ()
    stated = [f"{x}={attributes[x]}" for x in _LABELLED if x in attributes and x not in ignored]
    return "|".join(stated if len(stated) > 1 else [*stated, *attributes.get(OTHER, "").split()])


def _features(own_kinds: list[list[WordKind]]) -> list[list[str]]:
    names_are_typed = any(NAME_TYPE in kind.attributes for own in own_kinds for kind in own)
    return [
        sorted({x for kind in own for x in kind.features(names_are_typed)}) for own in own_kinds
    ]


def _entries_alone(template: Template, lexicon: Lexicon) -> Iterable[Inflection]:
    alone = [template._replace(entries=(entry,)) for entry in template.entries]
    return _inflections(alone if len(alone) > 1 else [], lexicon).values()


def _tag_parts(inflections: dict[Template, Inflection]) -> Hashes:
    stated = [
        [fingerprint([template.word_class, part]) for part in stated_by(each.lemma_tags)]
        for template, each in inflections.items()
    ]
    parts = [each[:_MOST_TAG_PARTS] for each in stated]
    places = Ragged(_integers(map(len, parts)))
    table = np.zeros((len(parts), _MOST_TAG_PARTS), np.uint64)
    table[places.rows, places.positions] = _hashes(chain.from_iterable(parts))
    return table


def _encoded(template: Template) -> str:
    return json.dumps(template, ensure_ascii=False)


def _integers(values: Iterable[int]) -> Indices:
    return np.fromiter(values, np.int32)


def _hashes(values: Iterable[int]) -> Hashes:
    return np.fromiter(values, np.uint64)
