"""Which of each lexeme's forms the corpus has, and how often a class's forms are usually used."""

from collections import Counter, defaultdict
from functools import cache
from math import sqrt

from lexforge.discovery.inflections import ClassMember, InflectionClass, Inflections
from lexforge.discovery.vocabulary import Vocabulary

_TYPICAL_USES = 10  # A rarer lexeme says little about the shares of its forms.
_LEXEMES_PER_TAG_GUESS = 3
_RAREST_SHARE = 1e-4


class Attestation:
    def __init__(self, vocabulary: Vocabulary, inflections: Inflections) -> None:
        self.counts = counts = vocabulary.form_counts
        self._lower = vocabulary.lexicon.spelling.lower
        # The attested members, each with the counts of its attested forms.
        self.members: list[tuple[ClassMember, dict[str, int]]] = []
        self.owners: dict[str, list[ClassMember]] = defaultdict(list)
        self._variety: Counter[int] = Counter()
        self.shares = cache(self._shares)
        self._observed: dict[InflectionClass, dict[str, float]] = {}
        for inflection in inflections.classes:
            observed: dict[str, float] = defaultdict(float)
            typical = 0
            for member in inflection.members:
                forms = member.forms()
                if used := {form: counts[form] for form in forms if form in counts}:
                    self.members.append((member, used))
                    self._variety[member.lexeme.id] = len(used)
                total = sum(used.values())
                typical += total >= _TYPICAL_USES
                for form, count in used.items():
                    self.owners[form].append(member)
                    observed[forms[form]] += sqrt(count / total) * (total >= _TYPICAL_USES)
            # Roots are averaged, so that a form which few members use, a vocative say, is rare.
            scale = typical / (sum(x**2 for x in observed.values()) or 1)
            self._observed[inflection] = {form: scale * x**2 for form, x in observed.items()}
        self._tag_shares = self._by_tag()

    def is_ambiguous(self, form: str, lemma: str) -> bool:
        """Whether the form's uses may be another word's: another lemma's, or Nada's as nada."""
        small = self._lower(form)
        return (small != form and small in self.counts) or any(
            each.lexeme.lemma != lemma for each in self.owners.get(form, ())
        )

    def model_word(self, inflection: InflectionClass, besides: str) -> str:
        """A lemma by which to know the class: the one with most attested forms."""
        lexemes = (each.lexeme for each in inflection.members)
        return max(lexemes, key=lambda x: (x.lemma != besides, self._variety[x.id])).lemma

    def _shares(self, inflection: InflectionClass) -> dict[str, float]:
        """Each form's usual share of a lexeme's uses. A small class goes by its tags."""
        forms_with = Counter(tag for tags in inflection.tags.values() for tag in tags)
        guesses = {
            form: sum(self._tag_shares.get(x, 0) / forms_with[x] for x in tags) + _RAREST_SHARE
            for form, tags in inflection.tags.items()
        }
        scale = _LEXEMES_PER_TAG_GUESS / sum(guesses.values())
        observed = self._observed[inflection]
        weights = {form: observed.get(form, 0) + scale * x for form, x in guesses.items()}
        total = sum(weights.values())
        return {form: weight / total for form, weight in weights.items()}

    def _by_tag(self) -> dict[str, float]:
        uses: dict[str, float] = defaultdict(float)
        lexemes: dict[str, float] = defaultdict(float)
        for inflection, observed in self._observed.items():
            if size := sum(observed.values()):
                for form, share in observed.items():
                    for tag in (tags := inflection.tags[form]):
                        uses[tag] += share / len(tags)
                for tag in inflection.all_tags:
                    lexemes[tag] += size
        return {tag: uses[tag] / lexemes[tag] for tag in uses}
