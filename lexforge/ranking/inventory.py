"""The lexicon as the ranker sees it: affixes, inflection classes and templates, in columns."""

import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from corpora.spelling import Spelling
from lexforge.learning.arrays import Counts, Hashes, Indices, Mask, Ragged, sums
from lexforge.learning.hashing import HashedStrings, HashIndex
from lexforge.lexicon import Entry, Lexeme
from lexforge.lexicon.templates import Root, Template, shared_prefix
from lexforge.ranking.inflections import Affix
from lexforge.ranking.kinds import FEATURES
from lexforge.ranking.mutations import Mutations
from lexforge.ranking.words import Words
from lexforge.tagsets.attributes import FUNCTION_WORDS

OPTIONAL = -1  # in place of a slot, for a form that its inflection class does not require
UNUSABLE = -1  # in place of a template, for a lexeme that nothing can inflect like
_PLURAL_NAME = re.compile(r"Type=proper\|.*Number=(plural|dual)(\||$)")


@dataclass(frozen=True)
class Affixes:
    listed: list[list[str]]  # the fields of each `Affix`, as JSON holds them

    def spell(self, affix: int, root: str) -> str:
        return Affix(*self.listed[affix]).attach(root)

    def attach(self, affixes: Indices, roots: Words, rows: Indices) -> Hashes:
        """The hashes, in small letters, of the forms that these affixes make of these roots."""
        prefixes, dropped, endings = self._columns
        kept = np.maximum(roots.small.lengths[rows] - dropped.lengths[affixes], 0)
        return endings.join(roots.small.join(prefixes.whole[affixes], rows, kept), affixes)

    @cached_property
    def endings(self) -> HashedStrings:
        return self._columns[2]

    @cached_property
    def by_spelling(self) -> dict[str, dict[str, list[int]]]:
        """The affixes with each prefix and ending."""
        found: dict[str, dict[str, list[int]]] = {}
        for number, (prefix, _, ending) in enumerate(self.listed):
            found.setdefault(prefix, {}).setdefault(ending, []).append(number)
        return found

    @cached_property
    def _columns(self) -> list[HashedStrings]:
        return [HashedStrings([x.lower() for x in each]) for each in zip(*self.listed, strict=True)]


@dataclass(frozen=True)
class Classes:
    """A row for each inflection class. A slot is one of a class's forms."""

    ids: Hashes
    word_classes: list[str]
    categories: list[str]  # the word classes in plain words: "noun", "numeral"
    lemma_slots: Indices
    slot_counts: Counts
    slot_affixes: Indices  # by slot

    @cached_property
    def slots(self) -> Ragged:
        return Ragged(self.slot_counts)

    @cached_property
    def closed(self) -> Mask:
        """The classes of function words, which are seldom new."""
        return np.isin(self.categories, (*FUNCTION_WORDS, "punctuation"))

    @cached_property
    def abbreviations(self) -> Mask:
        return np.isin(self.categories, "abbreviation")

    @cached_property
    def numerals(self) -> Mask:
        return np.isin(self.categories, "numeral")

    @cached_property
    def complete(self) -> Mask:
        """A lexicon may lack a conjunction such as "negoli", but not a pronoun that inflects."""
        return np.asarray(self.closed & (self.slot_counts > 1))

    @cached_property
    def lemma_affixes(self) -> Indices:
        return self.slot_affixes[self.lemma_slots]

    @cached_property
    def word_class_ids(self) -> Hashes:
        return HashedStrings(self.word_classes).whole


@dataclass(frozen=True)
class Templates:
    """A row for each template, in the order of their classes."""

    encoded: list[str]
    root_ends: list[str]
    classes: Indices
    tagging_ids: Hashes
    table_ids: Hashes
    kinds: Indices  # in `Inventory.kinds`
    tag_parts: Hashes  # [template, part]: what the lemma's tags state, filled up with 0
    features: list[list[str]]  # the `FEATURES` that it has
    origins: Indices  # the template that it is a retagging of, or itself
    unused: Mask  # no lexeme has it yet
    # Each entry alone, as a verb's transitive one, is not the whole lexeme but is not wrong.
    entry_counts: Counts
    entry_class_ids: Hashes
    entry_tagging_ids: Hashes
    # A row for each form of each template.
    form_counts: Counts
    form_affixes: Indices
    form_slots: Indices
    form_readings: Indices  # rows of `Inventory.readings`

    @cached_property
    def forms(self) -> Ragged:
        return Ragged(self.form_counts)

    @cached_property
    def by_class(self) -> Ragged:
        return Ragged.of_rows(self.classes)

    @cached_property
    def is_retagged(self) -> Mask:
        return np.asarray(self.origins != np.arange(len(self.origins)))

    def having(self, *features: str) -> Mask:
        """Those that have any of these `FEATURES`."""
        return np.asarray(self._feature_table[:, np.isin(list(FEATURES), features)].any(axis=1))

    @cached_property
    def _feature_table(self) -> Mask:
        return np.array([[name in own for name in FEATURES] for own in self.features], bool)

    @cached_property
    def hashed_root_ends(self) -> HashedStrings:
        return HashedStrings(self.root_ends)

    def lexeme(self, number: int, root: str) -> Lexeme:
        """The lexeme that a template makes of a root."""
        return _decoded(self.encoded[number]).fill(Root(root.removesuffix(self.root_ends[number])))


@dataclass(frozen=True)
class Inventory:
    """Every way in which the lexicon's words inflect, and the words that do."""

    affixes: Affixes
    classes: Classes
    templates: Templates
    mutations: Mutations
    kinds: list[str]
    # A label is a tag without what neighbours cannot tell: "Gender=feminine|Case=dative|...".
    labels: list[str]
    reading_sizes: Counts  # a reading is the set of labels that a form has
    reading_labels: Indices
    paradigms: list[str]
    dotless_i: bool  # see `Spelling`
    quoted: HashIndex  # common words of other languages, in small letters
    checksums: Hashes  # of every lexeme, so that a later state of the lexicon can be compared
    every_template: Indices  # of every lexeme, or UNUSABLE
    lemmas: list[str]  # of the usable lexemes, which are "the lexemes" from here on

    @cached_property
    def spelling(self) -> Spelling:
        """As far as capitals go."""
        return Spelling(dotless_i=self.dotless_i)

    @cached_property
    def readings(self) -> Ragged:
        return Ragged(self.reading_sizes)

    @cached_property
    def hashed_class_root_ends(self) -> HashedStrings:
        """By class, the last letters that all its templates ask of a root: "ki" for Kowalski."""
        ends: list[list[str]] = [[] for _ in self.classes.ids]
        templates = self.templates
        for number, end in zip(templates.classes.tolist(), templates.root_ends, strict=True):
            ends[number].append(end[::-1])
        return HashedStrings([shared_prefix(each)[::-1] for each in ends])

    @cached_property
    def plurals_of_names(self) -> Mask:
        """By form of a template. Paula's genitive plural, "Paul", is nearly always a man."""
        templates, forms = self.templates, self.templates.forms
        is_plural = np.array([bool(_PLURAL_NAME.search(each)) for each in self.labels], bool)
        others = sums(self.readings.rows, ~is_plural[self.reading_labels], len(self.reading_sizes))
        only_plural = (others == 0)[templates.form_readings]
        # A name that has no singular, such as Vinkovci, is an exception.
        is_lemma = templates.form_slots == self.classes.lemma_slots[templates.classes][forms.rows]
        has_plural_lemma = forms.reduce(np.add, 1.0 * (only_plural & is_lemma)) > 0
        return np.asarray(only_plural & ~has_plural_lemma)

    @cached_property
    def lexeme_templates(self) -> Indices:
        return np.asarray(self.every_template[self.every_template != UNUSABLE])

    @cached_property
    def lexeme_classes(self) -> Indices:
        return self.templates.classes[self.lexeme_templates]

    @cached_property
    def lexeme_roots(self) -> Words:
        endings = [self.affixes.listed[each][2] for each in self.classes.lemma_affixes]
        pairs = zip(self.lemmas, self.lexeme_classes.tolist(), strict=True)
        return Words([lemma.removesuffix(endings[number]) for lemma, number in pairs])

    def inflect(
        self, roots: Words, rows: Indices, templates: Indices
    ) -> tuple[Indices, Indices, Hashes]:
        """Every form of some roots: the root's place in `rows`, the form's row, and its hash."""
        owners, forms = self.templates.forms.pairs(templates)
        affixes = self.templates.form_affixes[forms]
        return owners, forms, self.affixes.attach(affixes, roots, rows[owners])

    def lemmas_of(self, roots: Words, rows: Indices, classes: Indices) -> list[str]:
        pairs = zip(self.classes.lemma_affixes[classes].tolist(), rows.tolist(), strict=True)
        return [self.affixes.spell(affix, roots.texts[row]) for affix, row in pairs]

    def lemma_hashes(self, roots: Words, rows: Indices, classes: Indices) -> Hashes:
        affixes = self.classes.lemma_affixes[classes]
        return self.affixes.endings.join(roots.exact.whole[rows], affixes)

    def spell_all(self, template: int, root: str) -> list[str]:
        forms = self.templates.forms.items_of(np.array([template]))
        return [self.affixes.spell(x, root) for x in self.templates.form_affixes[forms].tolist()]


@lru_cache(maxsize=10_000)
def _decoded(text: str) -> Template:
    lemma, word_class, entries = json.loads(text)
    return Template(lemma, word_class, tuple(map(Entry.from_lists, entries)))
