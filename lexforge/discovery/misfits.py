"""Lexemes that another inflection class fits much better: otac, whose entry gives otca."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import log, log1p
from typing import NamedTuple

from lexforge.discovery.attestation import Attestation
from lexforge.discovery.inflections import ClassMember, InflectionClass, Inflections
from lexforge.lexicon.templates import ROOT, Root

_CLASSES_TRIED = 25
_LONGEST_TAIL = 8
# A form may be this many times commoner or rarer than its usual share before that tells anything.
_SLACK = 4
_TOO_COMMON = 30  # Past this, it is more likely another word's.
_SUSPECT_SHORTFALL = 1.0
_LEAST_SCORE = 0.05
_LEAST_BASIS = 0.02
_FEW_WORDS = 4

# The weight of each kind of evidence, where that of an unknown word which the class explains is 1.
_KNOWN_ELSEWHERE = 0.35  # a word that it explains, but so does another lexeme
_UNUSED = 0.35  # a form that it would take away, and that is unattested though expected
_SHARED = 0.3  # a form of both classes that would be rarer than expected
_LOSS = 2.0  # an attested form that it would take away
_STRANGER = 1.0  # an unknown word's relative that it leaves unexplained
_SIZE = 0.4  # the log of how many lexemes it has
_OTHER_TAGS = 1.5  # a change of gender, aspect or kind of name


class Misfit(NamedTuple):
    member: ClassMember
    better: InflectionClass
    root: Root  # in the better class
    score: float
    gained: dict[str, int]  # attested forms that only the better class gives, with their counts
    lost: dict[str, int]  # standard forms that only the present class gives, the usual ones first


class Misfits:
    """`unknown` has the counts of the words that may be a known lexeme's forms."""

    def __init__(
        self,
        inflections: Inflections,
        attestation: Attestation,
        unknown: Mapping[str, int],
        relatives: Mapping[str, Sequence[str]],
    ) -> None:
        self._inflections, self._attestation = inflections, attestation
        self._unknown, self._relatives = unknown, relatives
        self._attested = {member for member, _ in attestation.members}
        self._givers = cache(self._givers_of)
        self._endings: dict[str, dict[str, str]] = defaultdict(dict)
        for word in (*unknown, *attestation.owners):
            for cut in _cuts(word):
                self._endings[word[:cut]][ROOT + word[cut:]] = word

    def __iter__(self) -> Iterator[Misfit]:
        for member in (x for each in self._inflections.classes if each.tags for x in each.members):
            own_size = len(member.inflection.members)
            misfits = [
                self._compare(member, other)
                for other in self._promising(member)
                if other is not member.inflection
            ]
            # A large class is a better repair, but no evidence that one is needed.
            best = max(misfits, key=lambda each: each.score, default=None)
            if best:
                bonus = _SIZE * max(log(len(best.better.members) / own_size), 0)
                if best.score - bonus >= _LEAST_SCORE:
                    yield best._replace(score=(best.score - bonus) * self._breadth(best))

    def _breadth(self, misfit: Misfit) -> float:
        """One or two words may be a missing lexeme's: muke is not of muk, but of muka."""
        words = sum(form in self._unknown for form in misfit.gained) + 1
        return words / (words + _FEW_WORDS)

    def _promising(self, member: ClassMember) -> list[InflectionClass]:
        """The classes that would explain most unknown words.

        If many of the member's own forms are unattested, other lexemes' words count too, and
        so does the bare lemma.
        """
        lemma, counts = member.lexeme.lemma, self._attestation.counts
        own = self._shares(member.inflection, member.root) if member in self._attested else {}
        uses = self._uses(own, own, lemma)
        shortfall = sum(_shortfall(uses * share, counts[form]) for form, share in own.items())
        is_suspect = shortfall > _SUSPECT_SHORTFALL
        promise: Counter[InflectionClass] = Counter()
        for cut in _cuts(lemma):
            givers = self._givers(lemma[cut:], member.lexeme.word_class)
            words = self._endings.get(lemma[:cut], {})
            for form in givers.keys() & words.keys():
                word = words[form]
                if word in self._unknown or (is_suspect and (word not in own or word == lemma)):
                    promise.update(dict.fromkeys(givers[form], counts[word].bit_length()))
        best = sorted(promise, key=lambda x: (-promise[x], -len(x.members), x.template.lemma))
        largest = sorted(best, key=lambda each: -len(each.members))
        return list(dict.fromkeys(best[:_CLASSES_TRIED] + largest[: _CLASSES_TRIED // 5]))

    def _compare(self, member: ClassMember, other: InflectionClass) -> Misfit:
        """Only the forms in which the two classes differ count, each by the log of its uses."""
        lemma, own, counts = member.lexeme.lemma, member.inflection, self._attestation.counts
        root = other.root_of(lemma)
        old, new = self._shares(own, member.root), self._shares(other, root)
        uses = self._uses(new, old, lemma)
        added = [form for form in new if form not in old]
        gained = {x: counts[x] for x in added if x in self._unknown or self._is_anothers(x, lemma)}
        standard = {member.root.fill(form) for form in own.standard}
        lost = sorted(old.keys() - new.keys(), key=lambda form: (-old[form], form))

        explained = {form: _support(uses * new[form], count) for form, count in gained.items()}
        support = sum(each for form, each in explained.items() if form in self._unknown)
        borrowed = sum(
            max(each, 0) for form, each in explained.items() if form not in self._unknown
        )
        unused = sum(_shortfall(uses * old[x], counts[x]) for x in lost if x in standard)
        support += min(_KNOWN_ELSEWHERE * borrowed, unused)
        # That the entry's forms are unattested counts fully only as far as the others are attested.
        score = support + min(unused, max(support, 0)) + _UNUSED * unused
        score -= sum(_shortfall(uses * new[form], counts[form]) for form in added)
        # Unknown words that would leave the shared forms oddly rare are another lexeme's.
        before = self._uses(old, old, lemma)
        for form in old.keys() & new.keys():
            was = _shortfall(before * old[form], counts[form])
            score -= _SHARED * max(_shortfall(uses * new[form], counts[form]) - was, 0)
        for form in lost:
            is_needed = not self._attestation.is_ambiguous(form, lemma)
            score -= (_LOSS if is_needed else _KNOWN_ELSEWHERE) * log1p(counts[form])
        strangers = {x for form in gained for x in self._relatives.get(form, ()) if x not in new}
        score -= _STRANGER * sum(log(counts[word] or 1) for word in strangers)
        score += _SIZE * log(len(other.members) / len(own.members))
        score -= _OTHER_TAGS * len(own.all_tags - other.all_tags) / len(own.all_tags)
        shown = {form: counts[form] for form in lost if form in standard}
        return Misfit(member, other, root, score, gained, shown)

    def _is_anothers(self, form: str, lemma: str) -> bool:
        """A namesake's forms say nothing: pas and psa, beside pas and pasa."""
        owners = self._attestation.owners.get(form)
        return bool(owners and all(each.lexeme.lemma != lemma for each in owners))

    def _uses(self, shares: Mapping[str, float], present: Mapping[str, float], lemma: str) -> float:
        """How often the lexeme would be used, judged by the forms that no other word has."""
        counts, is_ambiguous = self._attestation.counts, self._attestation.is_ambiguous
        ours = [form for form in shares if form in present or form in self._unknown]
        clear = [form for form in ours if not is_ambiguous(form, lemma)]
        basis = max(sum(shares[form] for form in clear), _LEAST_BASIS)
        by_clear = (1 + sum(counts[form] for form in clear)) / basis
        return min(by_clear, _SLACK * sum(counts[form] for form in ours))

    def _shares(self, inflection: InflectionClass, root: Root) -> dict[str, float]:
        return {root.fill(x): share for x, share in self._attestation.shares(inflection).items()}

    def _givers_of(self, lemma_ending: str, word_class: str) -> dict[str, list[InflectionClass]]:
        """Among the classes of such lemmas, those that have each form."""
        index = defaultdict(list)
        for each in self._inflections.ending_in(lemma_ending, word_class):
            for form in each.tags if each.gives_its_lemma else ():
                index[form].append(each)
        return index


def _cuts(word: str) -> range:
    return range(max(len(word) - _LONGEST_TAIL, 1), len(word) + 1)


def _support(expected: float, count: int) -> float:
    excess = max(log(count / (1 + _TOO_COMMON * expected)), 0)
    return log1p(min(count, _SLACK * expected)) - excess


def _shortfall(expected: float, count: int) -> float:
    return max(log1p(expected / _SLACK) - log1p(count), 0)
