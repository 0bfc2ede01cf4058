"""Rules propose: each root and inflection class that makes a word, shortlisted by its ending."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexforge.learning.arrays import (
    Floats,
    Hashes,
    Indices,
    Mask,
    Ragged,
    Scores,
    best_of_each,
    numbered,
    sums,
)
from lexforge.learning.hashing import HashedStrings, combine
from lexforge.ranking.inventory import OPTIONAL, Inventory
from lexforge.ranking.records import Hints
from lexforge.ranking.statistics import LONGEST_END, Knowledge, ending_key
from lexforge.ranking.words import CAPITALISED, CAPITALS, SMALL, Words, readings_of_capitals

_SHORTLIST = 60
_ENDING_LENGTHS = 9
_SMOOTHING = 1.5
_OFTEN_DOTTED = 0.5
_LONGEST_BARE_ABBREVIATION = 4
_RESPELT_SHARE = 0.2  # how often a capital is only the sentence's
_LENT_SHARE = 0.02  # what a common noun counts for, as a model for a name
# A letter that an affix accounts for need not be chance: "-ega" is hardly the end of an adverb.
_ODDS_PER_AFFIX_LETTER = 4


class Proposals(NamedTuple):
    """A row for each root and inflection class that may explain a word, in the words' order."""

    word: Indices
    root: Indices
    inflection_class: Indices
    slot: Indices  # where the word stands in the class, or OPTIONAL
    by_ending: Scores  # [proposal, n]: log probabilities, given the word's last n letters
    lexemes: Floats  # [proposal, n]: how many of the class share the root's last n letters

    def take(self, rows: Indices | Mask) -> "Proposals":
        return Proposals._make(column[rows] for column in self)


def propose(
    knowledge: Knowledge, words: Sequence[str], hints: Hints | None = None
) -> tuple[Proposals, Words]:
    """The shortlist of each word, likeliest first by its ending alone, and their roots."""
    inventory, _, _, statistics = knowledge
    cuts = _cuts(words, inventory)
    texts, roots_of_cuts = numbered(zip(cuts.words.tolist(), cuts.roots, strict=True))
    roots = Words([text for _, text in texts])
    cut, parse = Ragged(statistics.parses.counts).pairs(cuts.affixes)
    root, classes = roots_of_cuts[cut], statistics.parses.classes[parse]

    # Two cuts may give one root the same class. The first stands for both.
    _, kept = np.unique(root * len(inventory.classes.ids) + classes, return_index=True)
    kept = kept[_allowed(knowledge, roots, root[kept], classes[kept], hints)]
    if hints and hints.is_lemma:
        lemmas = inventory.lemma_hashes(roots, root[kept], classes[kept])
        kept = kept[lemmas == HashedStrings(words).whole[cuts.words[cut[kept]]]]
    if inventory.mutations.paradigms:
        asked = [words[word] for word in cuts.words[cut[kept]].tolist()]
        kept = kept[_begin_alike(knowledge, roots, root[kept], classes[kept], asked)]
        forms = inventory.affixes.attach(cuts.affixes[cut[kept]], roots, root[kept])
        kept = kept[_radicals_first(knowledge, Words(list(words)), cuts.words[cut[kept]], forms)]
    cut, root, classes = cut[kept], root[kept], classes[kept]
    word, slot = cuts.words[cut], statistics.parses.slots[parse[kept]]

    shares = statistics.share_of(slot) + 0.003 * (slot != OPTIONAL)
    shares = (shares * np.where(cuts.respelt[cut], _RESPELT_SHARE, 1)).astype(np.float32)
    class_ids = inventory.classes.ids[classes]
    own = lexemes_by_ending(knowledge, roots, root, class_ids, roots.cases[root])
    lent = _lenders_by_ending(knowledge, roots, root, classes)
    affix_lengths = inventory.affixes.endings.lengths[cuts.affixes[cut]]
    by_word = Ragged.of_rows(word)
    by_ending = _by_ending(own + _LENT_SHARE * lent, shares, affix_lengths, by_word)
    proposals = Proposals(word, root, classes, slot, by_ending, own)
    # Long endings are sharp but easily misled, so a shorter one has its say.
    return proposals.take(by_word.best(by_ending[:, 2] + by_ending[:, -1], _SHORTLIST)), roots


def table_options(
    knowledge: Knowledge, proposals: Proposals, roots: Words, words: Words, hints: Hints | None
) -> tuple[Indices, Indices]:
    """One template for each table that a proposal can have: pairs of a proposal and a template."""
    inventory, templates = knowledge.inventory, knowledge.inventory.templates
    owners, found = _templates(knowledge, roots, proposals.root, proposals.inflection_class, hints)
    # Only some tables of a class have a given optional form.
    doubtful = np.flatnonzero(proposals.slot[owners] == OPTIONAL)
    asked, fits = proposals.take(owners[doubtful]), np.ones(len(owners), bool)
    fits[doubtful] = _generates(inventory, roots, asked.root, found[doubtful], words, asked.word)
    owners, found = owners[fits], found[fits]
    # A paradigm that spells out the root's last letter is meant for roots like this one.
    aptness = np.log(knowledge.statistics.template_uses[found] + 0.01)
    aptness += np.minimum(templates.hashed_root_ends.lengths[found], 2)
    kept = np.sort(best_of_each(combine(owners, templates.table_ids[found]), aptness))
    return owners[kept], found[kept]


def lexemes_by_ending(
    knowledge: Knowledge, roots: Words, root: Indices, groups: Hashes, cases: Indices
) -> Floats:
    """[root, n]: how many lexemes of its class, tagging or table have its last n letters."""
    counts = np.zeros((len(root), LONGEST_END + 1), np.float32)
    endings = roots.small.suffix(np.arange(len(roots))[:, None], np.arange(LONGEST_END + 1))
    alive = np.arange(len(root))  # where no lexeme has an ending, none has a longer one
    for letters in range(LONGEST_END + 1):
        keys = ending_key(groups[alive], cases[alive], endings[root[alive], letters])
        counts[alive, letters] = found = knowledge.lexeme_counts(keys)
        alive = alive[(found > 0) & (roots.small.lengths[root[alive]] > letters)]
    return counts


class _Cuts(NamedTuple):
    """A row for each way to cut a word into a root and an affix."""

    words: Indices
    roots: list[str]
    affixes: Indices
    respelt: Mask  # whether its capitals were taken for a sentence's, or its start for a mutation


def _cuts(words: Sequence[str], inventory: Inventory) -> _Cuts:
    by_spelling, listed = inventory.affixes.by_spelling, inventory.affixes.listed
    found = [
        (position, text[start:end] + listed[affix][1], affix, text != word)
        for position, word in enumerate(words)
        for spelling in readings_of_capitals(word, inventory.spelling)
        for text in (spelling, *inventory.mutations.radicals(spelling))
        for start in range(len(text))
        if (endings := by_spelling.get(text[:start]))
        for end in range(start + 1, len(text) + 1)
        for affix in endings.get(text[end:], ())
    ]
    positions, roots, affixes, respelt = zip(*found, strict=True) if found else [()] * 4
    return _Cuts(
        np.array(positions, int), list(roots), np.array(affixes, int), np.array(respelt, bool)
    )


def _allowed(
    knowledge: Knowledge, roots: Words, root: Indices, classes: Indices, hints: Hints | None
) -> Mask:
    """Whether each root may have its class."""
    inventory, statistics = knowledge.inventory, knowledge.statistics
    # A class that only retagging gives is for names.
    is_lent = inventory.templates.is_retagged[statistics.retagged]
    is_for_names = is_lent & (statistics.class_uses == 0)
    allowed = ~is_for_names[classes] | (roots.cases[root] != SMALL)
    allowed &= _ends_in(roots, root, inventory.hashed_class_root_ends, classes)
    if not (hints and (hints.word_class or hints.features)):
        allowed &= ~_implausible(knowledge, roots, root, classes)
    if hints and hints.word_class is not None:
        allowed &= (np.array(inventory.classes.word_classes) == hints.word_class)[classes]
    if hints and hints.lemma is not None:
        lemmas = inventory.lemmas_of(roots, root, classes)
        allowed &= np.array([lemma == hints.lemma for lemma in lemmas], bool)
    if hints:
        owners, _ = _templates(knowledge, roots, root, classes, hints)
        allowed &= np.bincount(owners, minlength=len(root)) > 0
    return np.asarray(allowed)


def _implausible(knowledge: Knowledge, roots: Words, root: Indices, classes: Indices) -> Mask:
    """What only a hint brings: a pronoun, "CD" as a Roman numeral, "retro" as an abbreviation."""
    every, corpus, cases = knowledge.inventory.classes, knowledge.corpus, roots.cases[root]
    dotted = corpus.dotted[corpus.index.find(roots.small.whole)] >= _OFTEN_DOTTED
    spelt_out = (roots.small.lengths > _LONGEST_BARE_ABBREVIATION) & ~dotted
    return np.asarray(
        every.complete[classes]
        | every.numerals[classes] & (cases != SMALL)
        | every.abbreviations[classes] & spelt_out[root] & (cases != CAPITALS)
    )


def _begin_alike(
    knowledge: Knowledge, roots: Words, root: Indices, classes: Indices, words: list[str]
) -> Mask:
    """Rule out the radicals that would not get the mutation which gives their word."""
    inventory, templates = knowledge.inventory, knowledge.statistics.usual_templates[classes]
    texts = (roots.texts[row] for row in root.tolist())
    alike = (
        text[:2].lower() in word.lower()
        or inventory.mutations.can_begin(inventory.templates.lexeme(template, text), word)
        for text, template, word in zip(texts, templates.tolist(), words, strict=True)
    )
    return np.fromiter(alike, bool)


def _radicals_first(knowledge: Knowledge, words: Words, word: Indices, forms: Hashes) -> Mask:
    """Where the corpus has the unknown "kambrig", "gambrig" is its mutation and no other word."""
    rows = knowledge.corpus.index.find(forms)
    is_new = (rows != knowledge.corpus.absent) & (knowledge.statistics.expected[rows, SMALL] == 0)
    is_radical = is_new & (forms != words.small.whole[word])
    return np.asarray(is_radical | (sums(word, is_radical)[word] == 0))


def _templates(
    knowledge: Knowledge, roots: Words, root: Indices, classes: Indices, hints: Hints | None
) -> tuple[Indices, Indices]:
    """Pairs of a position in `root` and a template of its class that fits it and the hints."""
    inventory, templates = knowledge.inventory, knowledge.inventory.templates
    owners, found = templates.by_class.pairs(classes)
    root = root[owners]
    fits = _ends_in(roots, root, templates.hashed_root_ends, found)
    fits &= knowledge.statistics.available[found]
    fits &= ~templates.is_retagged[found] | (roots.cases[root] != SMALL)
    if hints:
        fits &= np.array([hints.features.issubset(each) for each in templates.features])[found]

        def has(*spellings: str) -> Mask:
            forms, every = Words(list(spellings)), np.ones(len(root), int)
            rows = (
                _generates(inventory, roots, root, found, forms, n * every)
                for n in range(len(forms))
            )
            return np.asarray(np.any(list(rows), axis=0))

        for form in hints.present:
            fits &= has(form, *inventory.mutations.radicals(form))
        for form in hints.absent:
            fits &= ~has(form)
    return owners[fits], found[fits]


def _ends_in(roots: Words, root: Indices, ends: HashedStrings, end: Indices) -> Mask:
    return np.asarray(roots.exact.suffix(root, ends.lengths[end]) == ends.whole[end])


def _generates(
    inventory: Inventory,
    roots: Words,
    root: Indices,
    templates: Indices,
    words: Words,
    word: Indices,
) -> Mask:
    """Whether each root, in its template, has its word as a form."""
    owners, _, forms = inventory.inflect(roots, root, templates)
    return np.bincount(owners[forms == words.small.whole[word[owners]]], minlength=len(root)) > 0


def _lenders_by_ending(
    knowledge: Knowledge, roots: Words, root: Indices, classes: Indices
) -> Floats:
    """`lexemes_by_ending` for a name, among the common words from which its class is retagged."""
    templates, retagged = knowledge.inventory.templates, knowledge.statistics.retagged[classes]
    ends = templates.hashed_root_ends
    is_lent = templates.is_retagged[retagged] & _ends_in(roots, root, ends, retagged)
    names = np.flatnonzero((roots.cases[root] == CAPITALISED) & is_lent)
    origins = templates.origins[retagged[names]]
    # Kowalska's forms share "Kowalsk", but those of the whole adjective only "kowals".
    surplus = (ends.lengths[retagged[names]] - ends.lengths[origins]).clip(0)
    pairs, rows = numbered(zip(root[names].tolist(), surplus.tolist(), strict=True))
    stems = Words([roots.texts[row][: -cut or None] for row, cut in pairs])
    lenders = knowledge.inventory.classes.ids[templates.classes[origins]]
    by_stem = lexemes_by_ending(knowledge, stems, rows, lenders, np.full(len(names), SMALL))
    # The root's last n letters are the stem's last n - surplus.
    letters = (np.arange(LONGEST_END + 1) - surplus[:, None]).clip(0)
    counts = np.zeros((len(root), LONGEST_END + 1), np.float32)
    counts[names] = np.take_along_axis(by_stem, letters, axis=1)
    return counts


def _by_ending(counts: Floats, shares: Floats, affix_lengths: Indices, by_word: Ragged) -> Scores:
    """Interpolate from the shortest ending of the word to the longest, as Witten and Bell do."""
    rows = np.arange(len(counts))
    odds = np.float32(_ODDS_PER_AFFIX_LETTER) ** np.minimum(affix_lengths, 5).astype(np.float32)
    chances = (counts[:, 0] + np.float32(0.05)) * shares * odds
    chances /= by_word.reduce(np.add, chances)
    found = np.empty((len(counts), _ENDING_LENGTHS), np.float32)
    found[:, 0] = chances
    for length in range(1, _ENDING_LENGTHS):
        # The affix is the first part of the word's ending, and the root's end is the rest.
        votes = counts[rows, np.clip(length - affix_lengths, 0, LONGEST_END)] * shares
        reserve = _SMOOTHING * by_word.reduce(np.add, np.minimum(votes, shares)) + 0.05
        chances = (votes + reserve * chances) / (by_word.reduce(np.add, votes) + reserve)
        found[:, length] = chances
    return np.asarray(np.log(found + np.float32(1e-30)))
