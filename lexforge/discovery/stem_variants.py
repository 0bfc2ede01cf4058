"""Forms of a known lexeme with another stem: oca and ocu, where the entry has otca and otcu."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import polars as pl
from rapidfuzz.distance import LCSseq

from lexforge.discovery.families import Families
from lexforge.discovery.inflections import ClassMember, InflectionClass, Inflections
from lexforge.discovery.vocabulary import Vocabulary
from lexforge.lexicon.templates import ROOT, shared_prefix

_FEWEST_FORMS, _FEWEST_TOKENS = 3, 5
_SHORTEST_STEM = 2
_EXPLAINED_SHARE = 0.8  # of the tokens of all unknown words with the stem
_TOKENS_PER_LEMMA = 3  # Commoner words than that are a lexeme of their own.


class StemVariant(NamedTuple):
    member: ClassMember
    known_form: str


class _Stem(NamedTuple):
    """A stem that some of a lexeme's forms have, and its lemma has not: otc-, dobijen-."""

    text: str
    endings: set[str]
    member: ClassMember


class StemVariants:
    def __init__(
        self, vocabulary: Vocabulary, inflections: Inflections, families: Families
    ) -> None:
        self._vocabulary, self._inflections, self._families = vocabulary, inflections, families
        self._counts = vocabulary.form_counts
        self._stems = _index_of_stems(inflections, self._counts)

    def near(self, words: Sequence[str]) -> dict[str, StemVariant]:
        """All forms of these words' families that are part of a known lexeme on another stem."""
        found: dict[str, StemVariant] = {}
        for stem, endings in self._unknown_stems(words):
            similar = self._similar(stem, endings)
            if best := max(
                similar, key=lambda x: self._counts[x.member.lexeme.lemma], default=None
            ):
                for form in best.member.forms():
                    if form.startswith(best.text):
                        variant = stem + form.removeprefix(best.text)
                        found.setdefault(variant, StemVariant(best.member, form))
        return found

    def _unknown_stems(self, words: Sequence[str]) -> Iterator[tuple[str, dict[str, int]]]:
        """These words' stems that other unknown words share, each with its endings' counts."""
        starts = {word[:cut] for word in words for cut in range(_SHORTEST_STEM, len(word) + 1)}
        unknown = self._vocabulary.unknown_spellings.lazy().select("count", key="form")
        stems = (
            self._families.stems(unknown, _SHORTEST_STEM)
            .filter(pl.col("stem").is_in(pl.Series(list(starts), dtype=pl.String).implode()))
            .group_by("stem")
            .agg("key", "count", tokens=pl.col("count").sum())
            .filter(pl.col("key").list.len() >= _FEWEST_FORMS, pl.col("tokens") >= _FEWEST_TOKENS)
            .sort("tokens", "stem", descending=True)
        )
        for stem, forms, counts, _ in stems.collect().iter_rows():
            yield stem, {form[len(stem) :]: n for form, n in zip(forms, counts, strict=True)}

    def _similar(self, stem: str, endings: Mapping[str, int]) -> Iterator[_Stem]:
        tokens = sum(endings.values())
        for cut in range(1, len(stem)):
            for known in self._stems.get((stem[:cut], stem[-1]), ()):
                if (
                    len(shared := known.endings & endings.keys()) >= _FEWEST_FORMS
                    and _is_variant(stem, known.text)
                    and tokens <= _TOKENS_PER_LEMMA * self._counts[known.member.lexeme.lemma]
                    and sum(endings[each] for each in shared) >= _EXPLAINED_SHARE * tokens
                    and self._is_credible(stem, known)
                ):
                    yield known

    def _is_credible(self, stem: str, known: _Stem) -> bool:
        """The corpus prefers this stem and some class gives it, or an irregular word has it all."""
        counts = self._counts
        forms = [stem + ending for ending in known.endings]
        if not known.member.root.head:
            is_whole = sum(form in counts for form in forms) >= _EXPLAINED_SHARE * len(forms)
            return is_whole and len(stem) > len(known.text)  # били is not були, but another verb
        is_preferred = sum(counts[stem + x] - counts[known.text + x] for x in known.endings) > 0
        return is_preferred and any(
            sum(form.replace(root.head, ROOT, 1) in other.tags for form in forms) >= _FEWEST_FORMS
            for other, root in self._inflections.fitting(known.member.lexeme)
        )


def _is_variant(stem: str, known: str) -> bool:
    """One letter is lost or changed, or up to two are put in: oc-, dobiven-, nijes-."""
    kept = LCSseq.similarity(stem, known)
    return (len(known) - kept, len(stem) - kept) in {(1, 0), (1, 1), (0, 1), (0, 2)}


def _index_of_stems(
    inflections: Inflections, counts: Mapping[str, int]
) -> dict[tuple[str, str], list[_Stem]]:
    """By what a variant must keep: the last letter, and nearly all that the lemma shares."""
    index = defaultdict(list)
    for inflection in inflections.classes:
        members = [each for each in inflection.members if counts[each.lexeme.lemma] > 1]
        stems = _further_stems(inflection, inflections.common_endings) if members else {}
        for stem, endings in stems.items():
            kept = shared_prefix([stem, inflection.template.lemma])
            for member in members:
                text, start = member.root.fill(stem), member.root.fill(kept)
                # The last shared letter may be lost to the next one: otc-, oc-.
                start = start[:-1] if len(text) == len(start) + 1 else start
                index[start or text[:1], text[-1:]].append(_Stem(text, endings, member))
    return index


def _further_stems(inflection: InflectionClass, endings: Sequence[str]) -> dict[str, set[str]]:
    stems = defaultdict(set)
    lemma, common = inflection.template.lemma, set(endings)
    for form in inflection.tags:
        for cut in range(1, len(form) + 1):
            if form[cut:] in common and not lemma.startswith(form[:cut]):
                stems[form[:cut]].add(form[cut:])
    return {stem: found for stem, found in stems.items() if len(found) >= _FEWEST_FORMS}
