"""Forms that a paradigm lacks for all its lexemes: poljubiv and dignuv, beside poljubivši."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from lexforge.discovery.families import Families
from lexforge.discovery.inflections import InflectionClass, Inflections
from lexforge.discovery.vocabulary import Vocabulary
from lexforge.lexicon.templates import shared_prefix

_WORDS_SEARCHED = 20_000
_LONGEST_TAIL = 7
_FEWEST_WORDS = 8
# Of the known forms that have the old ending, the share that is also attested with the new one.
_LEAST_SHARE = 0.15
_ANOTHER_END = 0.3


class Series(NamedTuple):
    """In this word class, a cell that ends in `old` is also written with `new`."""

    word_class: str
    old: str
    new: str

    def known_form(self, word: str) -> str:
        return word.removesuffix(self.new) + self.old

    def variant(self, form: str) -> str:
        return form.removesuffix(self.old) + self.new


def find_series(
    vocabulary: Vocabulary, inflections: Inflections, families: Families
) -> list[Series]:
    """The series that the corpus shows, the best attested first."""
    words = vocabulary.unknown_spellings["form"].head(_WORDS_SEARCHED).to_list()
    words = [word for word in words if word == word.lower()]
    relatives = families.relatives(words)
    changes = cache(_changes)
    examples: dict[Series, set[str]] = defaultdict(set)
    # A word that inflects is a lexeme of its own, however regular its derivation: čitanje.
    for word in (word for word in words if len(relatives.get(word, ())) < 2):
        for _, inflection, root in inflections.rooted_in(word):
            if len(tail := word[len(root.head) :]) <= _LONGEST_TAIL and not root.tail:
                for series in changes(inflection, tail):
                    examples[series].add(word)

    candidates = [series for series, found in examples.items() if len(found) >= _FEWEST_WORDS]
    fits = dict(_fits(candidates, vocabulary))
    chosen, explained = [], set[str]()
    for series in sorted(fits, key=lambda each: (-fits[each], each)):
        if len(examples[series] - explained) >= max(_FEWEST_WORDS, len(examples[series]) / 2):
            chosen.append(series)
            explained |= examples[series]
    return chosen


def _changes(inflection: InflectionClass, tail: str) -> list[Series]:
    """What would turn the class's most similar endings into this one."""
    changes, endings = [], inflection.endings
    for ending, _, _ in extract(tail, endings, scorer=Indel.distance, score_cutoff=2, limit=None):
        start = max(len(shared_prefix([ending, tail])) - 1, 0)
        changes.append(Series(inflection.template.word_class, ending[start:], tail[start:]))
    return [series for series in changes if series.old and series.new]


def _fits(candidates: Sequence[Series], vocabulary: Vocabulary) -> Iterator[tuple[Series, float]]:
    """How closely the variant goes with the known form. Variants that are known count against."""
    words, counts = vocabulary.words, vocabulary.form_counts
    known = words["form"].filter(words["known"])
    is_known, common = set(known), known.head(2 * _WORDS_SEARCHED)
    for series in candidates:
        forms = common.filter(common.str.ends_with(series.old))
        variants = counts.keys() & (forms.str.strip_suffix(series.old) + series.new).to_list()
        hits = len(variants) - 2 * len(variants & is_known)
        if hits >= max(_FEWEST_WORDS, _LEAST_SHARE * len(forms)):
            # Another last letter more often marks another cell: całem is całym, not całej.
            keeps_end = series.old[-1] == series.new[-1] or series.old.startswith(series.new)
            yield series, hits**2 / len(forms) * (1 if keeps_end else _ANOTHER_END)
