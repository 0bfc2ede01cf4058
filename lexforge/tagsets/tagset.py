"""A lexicon's tags, and what they are in MULTEXT-East, UD and plain words."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial
from typing import NamedTuple

from lexforge.files.conllu import parse_pairs
from lexforge.lexicon import Analysis, Lexicon, Row
from lexforge.tagsets.attributes import (
    OTHER,
    Attributes,
    Universal,
    apertium_attributes,
    apertium_tag,
    dotted,
    format_features,
    free_attributes,
    lost_features,
    lost_in_universal,
    to_universal,
    unimorph_attributes,
)
from lexforge.tagsets.msd import MsdTable, msd_table
from lexforge.tagsets.rules import CITED_CELL, LEMMA, Rule, Rules, UniversalRule, any_of

APERTIUM = "apertium"
MSD = "msd"
SLOVENE_MSD = "msd-sl"
UNIMORPH = "unimorph"
OTHER_TAGS = "other"


class Reading(NamedTuple):
    lemma: str
    tag: str


class Target(NamedTuple):
    """A tag to write, and how its lemma follows from the lexicon's: "{lemma}", "pre{lemma}"."""

    tag: str
    lemma: str = LEMMA

    @property
    def cited_cell(self) -> str | None:
        """The MSD whose form serves as the lemma, if the rule says so: "{Aspmsnn}"."""
        match = None if self.lemma == LEMMA else CITED_CELL.fullmatch(self.lemma)
        return match and match[1]

    def lemma_for(self, lemma: str) -> str:
        return lemma if self.cited_cell else self.lemma.replace(LEMMA, lemma)


class Outcome(NamedTuple):
    targets: tuple[Target, ...] = ()
    reason: str = ""  # why there are none
    # The features of the lexicon's tag that the targets do not say. Only an export asks.
    lost: Callable[[], tuple[str, ...]] = tuple


class Tagset:
    """Maps tags from the notation `source` to the notation `output`. Threads may share it."""

    def __init__(
        self, source: str, output: str, msds: MsdTable | None, fallback: MsdTable, rules: Rules
    ) -> None:
        self.source, self.output, self.msds = source, output, msds
        self._fallback = fallback  # for the MSDs that `msds` cannot read
        self._rules = rules
        self._named_lemmas, patterns = rules.lemma_conditions()
        self._any_lemma_pattern = any_of(patterns)
        self._lemma_patterns = [any_of([pattern]) for pattern in patterns]
        self._outcomes: dict[tuple[Hashable, str], Outcome] = {}
        self._rules_for = cache(self._find_rules)
        self._targets = cache(self._find_targets)
        self._lost = cache(self._find_lost)

    @property
    def gives_msds(self) -> bool:
        return self.output in (MSD, SLOVENE_MSD)

    def readings(
        self, lemma: str, tag: str, table: Callable[[], Iterable[Row]] = tuple
    ) -> list[Reading]:
        """What a row's lemma and tag become; nothing if the tag cannot be mapped.

        `table` gives the lexeme's rows, for rules that take the lemma from one of its forms.
        """
        targets = self.outcome(lemma, tag).targets
        return [Reading(self.lemma_of(target, lemma, table), target.tag) for target in targets]

    def lemma_of(self, target: Target, lemma: str, table: Callable[[], Iterable[Row]]) -> str:
        """The lemma to write with a target, for this one of the lexicon's."""
        cell = target.cited_cell
        cited = cell and self.form_of(cell, lemma, (row for row in table() if row.lemma == lemma))
        return cited or target.lemma_for(lemma)

    def readings_of(self, analysis: Analysis, lexicon: Lexicon) -> list[Reading]:
        table = partial(lexicon.inflect, analysis.lexeme) if analysis.lexeme else tuple
        return self.readings(analysis.lemma, analysis.tag, table)

    def attributes(self, tag: str) -> Attributes:
        """What one of the lexicon's own tags says: {"Category": "noun", "Case": "genitive"}."""
        return self._attributes(tag, self.source)

    def reading_attributes(self, reading: Reading) -> Attributes:
        return self._attributes(reading.tag, self.output)

    def universal(self, reading: Reading) -> Universal:
        """The word class and features of a reading in Universal Dependencies."""
        upos, features = to_universal(self.reading_attributes(reading))
        for rule in self._universal_rules(reading.tag):
            if rule.covers(reading.lemma):
                upos = rule.upos or upos
                features |= parse_pairs(rule.feats)
        return Universal(upos, format_features(features))

    def lost_in_universal(self, tag: str) -> list[str]:
        """The features of a written tag that its UD word class and features do not say."""
        attributes = self._attributes(tag, self.output)
        if self._universal_rules(tag):  # they say what becomes of a subclass
            attributes.pop("Type", None)
        return lost_in_universal(attributes)

    def kind_of(self, lemma: str) -> Hashable:
        """Lemmas of one kind are alike to every rule, so a paradigm is mapped once for them all."""
        if lemma in self._named_lemmas:
            return lemma
        if not self._any_lemma_pattern.match(lemma):
            return ()
        return tuple(bool(pattern.match(lemma)) for pattern in self._lemma_patterns)

    def outcome(self, lemma: str, tag: str) -> Outcome:
        key = self.kind_of(lemma), tag
        if key not in self._outcomes:
            self._outcomes[key] = self._decide(lemma, tag)
        return self._outcomes[key]

    def form_of(self, msd: str, lemma: str, rows: Iterable[Row]) -> str | None:
        """The form of the first row that is mapped to this MSD, a generable one if possible."""
        tag = self._written(msd)
        fitting = [
            row
            for row in rows
            if any(target.tag == tag for target in self.outcome(lemma, row.tag).targets)
        ]
        return max(fitting, key=lambda row: row.generable).form if fitting else None

    def _decide(self, lemma: str, tag: str) -> Outcome:
        targets: list[Target] = []
        template, lost = LEMMA, Outcome().lost
        reason = f"no rule for {self._describe(tag)}"
        for rule in self._rules_for(tag):
            if not rule.covers(lemma):
                continue
            if rule.skip:
                return Outcome(tuple(targets), rule.skip)
            if not rule.msd:
                template = rule.lemma if template == LEMMA and rule.lemma else template
                continue
            own = rule.lemma if template == LEMMA and rule.lemma else template
            targets += [Target(msd, own) for msd in self._targets(rule.msd, tag)]
            if not rule.also:
                lost = partial(self._lost, rule, tag)
                reason = f"no valid {' or '.join(rule.msd)} for {self._describe(tag)}"
                break
        else:
            if (kept := self._unruled(tag)) is not None:
                targets.append(Target(kept, template))
            elif self.source != APERTIUM:
                reason = "tags outside version 6, which have no Slovene name"
        return Outcome(tuple(dict.fromkeys(targets)), reason, lost)

    def _unruled(self, tag: str) -> str | None:
        """What a tag becomes when no rule maps it."""
        if self.source == self.output:
            return tag
        if self.source == SLOVENE_MSD:
            return self._english(tag, SLOVENE_MSD) or tag
        return self._written(tag) if self.source == MSD else None

    def _find_rules(self, tag: str) -> list[Rule]:
        text = dotted(tag) if self.source == APERTIUM else tag
        return [rule for rule in self._rules.rules if rule.tag_pattern.match(text)]

    def _find_targets(self, patterns: tuple[str, ...], tag: str) -> list[str]:
        if not (self.msds and self.gives_msds):
            return list(patterns)
        stated = self.attributes(tag)
        found = (msd for pattern in patterns for msd in self.msds.closest(pattern, stated))
        return [written for msd in found if (written := self._written(msd))]

    def _find_lost(self, rule: Rule, tag: str) -> tuple[str, ...]:
        """A rule that names a part of the tag, as vb*.pp.* does, has found a place for it."""
        targets = self._targets(rule.msd, tag)
        if not (self.msds and self.source == APERTIUM != self.output and targets):
            return ()
        named = set(re.findall(r"\w+", " ".join(rule.tags)))
        stated = self.attributes(tag)
        others = stated.get(OTHER, "").split()
        stated[OTHER] = " ".join(x for x in others if named.isdisjoint(re.findall(r"\w+", x)))
        kept = {*self._attributes(targets[0], self.output), *self.msds.sporadic}
        kept.update(name for name, value in stated.items() if apertium_tag(name, value) in named)
        return tuple(lost_features(stated, kept.__contains__))

    def _universal_rules(self, tag: str) -> list[UniversalRule]:
        text = self._english(tag, self.output) or dotted(tag)
        return [rule for rule in self._rules.universal if rule.tag_pattern.match(text)]

    def _describe(self, tag: str) -> str:
        """A tag without its case, so that a report has few lines."""
        return re.sub(r"<(nom|gen|dat|acc|voc|loc|ins)>.*", "...", tag) or "an empty tag"

    def _written(self, msd: str) -> str | None:
        return self.msds.to_slovene(msd) if self.msds and self.output == SLOVENE_MSD else msd

    def _english(self, tag: str, notation: str) -> str | None:
        if notation == SLOVENE_MSD:
            return msd_table("slv").to_english(tag)
        return tag if notation == MSD else None

    def _attributes(self, tag: str, notation: str) -> Attributes:
        if notation == APERTIUM:
            return apertium_attributes(tag)
        if notation == UNIMORPH:
            return unimorph_attributes(tag)
        if notation == OTHER_TAGS:
            return free_attributes(tag)
        msd = self._english(tag, notation) or ""
        if self.msds and (found := self.msds.attributes(msd)):
            return found
        return self._fallback.leading_attributes(msd) if msd else {OTHER: tag}
