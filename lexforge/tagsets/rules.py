"""Mapping rules, as the bundled files and a user's own file state them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from fnmatch import translate
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lexforge.errors import LexforgeError, did_you_mean
from lexforge.files.opening import has_type, read_toml
from lexforge.tagsets.attributes import dotted, read_data
from lexforge.tagsets.msd import BUNDLED, MsdTable, msd_table
from lexforge.tagsets.own_tables import PLACE

LEMMA = "{lemma}"
CITED_CELL = re.compile(r"\{([A-Z][a-z0-9-]*)\}")
_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_FEATURES = re.compile(r"([^\s=|]+=[^\s=|]*(\||$))*")
_WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True)
class _Rule:
    lemmas: tuple[str, ...] = ()  # none: any lemma

    def covers(self, lemma: str) -> bool:
        return not self.lemmas or bool(self._lemmas.match(lemma))

    @cached_property
    def _lemmas(self) -> re.Pattern[str]:
        return any_of(self.lemmas)


@dataclass(frozen=True)
class Rule(_Rule):
    """What becomes of a lexicon's tag, perhaps only for some lemmas."""

    tags: tuple[str, ...] = ("*",)
    msd: tuple[str, ...] = ()  # patterns, completed from the tag's attributes
    lemma: str = ""  # the lemma to write; a rule with no `msd` changes that alone
    also: bool = False  # the rule adds its MSDs, and later rules still apply
    skip: str = ""  # why such rows are left out

    @cached_property
    def tag_pattern(self) -> re.Pattern[str]:
        return any_of(map(dotted, self.tags))

    def fault(self, msds: MsdTable | None) -> str | None:
        cited = CITED_CELL.fullmatch(self.lemma)
        if not cited and "{" in self.lemma.replace(LEMMA, ""):
            return f"{self.lemma!r} has neither {LEMMA} nor an MSD alone in its braces."
        for pattern in (*self.msd, *(cited.groups() if cited else ())):
            if msds and not msds.matching(pattern):
                return f"no valid MSD matches {pattern!r}. Rules use the English names."
        return None


@dataclass(frozen=True)
class UniversalRule(_Rule):
    """A change to the UD word class or features of an MSD. `Name=` removes a feature."""

    msd: tuple[str, ...] = ("*",)
    upos: str = ""
    feats: str = ""

    @cached_property
    def tag_pattern(self) -> re.Pattern[str]:
        return any_of(self.msd)

    def fault(self, _: MsdTable | None) -> str | None:
        if self.upos and self.upos not in _UPOS.split():
            return f"{self.upos!r} is no UPOS.{did_you_mean(self.upos.upper(), _UPOS.split())}"
        if not _FEATURES.fullmatch(self.feats):
            return f"feats must be written Name=Value|Name=Value, not {self.feats!r}."
        return None


AnyRule = TypeVar("AnyRule", Rule, UniversalRule)


class Rules(NamedTuple):
    rules: tuple[Rule, ...] = ()
    universal: tuple[UniversalRule, ...] = ()

    def overriding(self, other: "Rules") -> "Rules":
        """The first of `rules` decides, and the last of `universal`."""
        return Rules(self.rules + other.rules, other.universal + self.universal)

    def lemma_conditions(self) -> tuple[set[str], list[str]]:
        """The lemmas that rules name, and the patterns of lemmas."""
        named = {lemma for rule in (*self.rules, *self.universal) for lemma in rule.lemmas}
        patterns = sorted(filter(_WILDCARD.search, named))
        return named.difference(patterns), patterns


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """What matches any of these patterns, in which * and ? are wildcards."""
    return re.compile("|".join(map(translate, patterns)) or "(?!)")


@cache
def table_rules(name: str) -> Rules:
    """What goes with a MULTEXT-East table: rules from Apertium's tags to its MSDs, and on to UD."""
    table = msd_table(name)
    if name in BUNDLED:
        return _rules({**table.data, **read_data(f"apertium-{name}")}, name)
    return _checked_rules(table.data, PLACE, table)


def read_rules(path: Path, msds: MsdTable | None) -> Rules:
    """A user's mapping file, checked against the MSDs that it is to produce."""
    data = read_toml(path)
    for key in data.keys() - Rules._fields:
        raise LexforgeError(f"{path}: unknown key {key!r}. A mapping has `rules` and `universal`.")
    return _checked_rules(data, str(path), msds)


def _checked_rules(data: Mapping[str, Any], path: str, msds: MsdTable | None) -> Rules:
    found = _rules(data, path)
    for key, rules in found._asdict().items():
        for number, rule in enumerate(rules, 1):
            if fault := rule.fault(msds):
                raise LexforgeError(f"{path}: {key}, no. {number}: {fault}")
    return found


def _rules(data: Mapping[str, Any], path: str) -> Rules:
    return Rules(
        _listed(Rule, data.get("rules", []), f"{path}: rules"),
        _listed(UniversalRule, data.get("universal", []), f"{path}: universal"),
    )


def _listed(kind: type[AnyRule], tables: Any, place: str) -> tuple[AnyRule, ...]:
    if not has_type(tables, list[dict[str, object]]):
        raise LexforgeError(f'{place} must be a list of tables, such as [{{ msd = "Qo" }}].')
    defaults = {each.name: each.default for each in fields(kind)}
    return tuple(
        kind(**{key: _checked(key, table[key], defaults, f"{place}, no. {n}") for key in table})
        for n, table in enumerate(tables, 1)
    )


def _checked(key: str, value: Any, defaults: Mapping[str, Any], place: str) -> Any:
    if key not in defaults:
        hint = did_you_mean(key, defaults) or f" The keys are: {', '.join(defaults)}."
        raise LexforgeError(f"{place}: unknown key {key!r}.{hint}")
    if isinstance(defaults[key], bool):
        if not isinstance(value, bool):
            raise LexforgeError(f"{place}: {key} must be true or false, not {value!r}.")
        return value
    takes_several = isinstance(defaults[key], tuple)
    texts = value if takes_several and isinstance(value, list) else [value]
    if not (texts and all(isinstance(text, str) and text.isprintable() for text in texts)):
        expected = "a text or a list of texts" if takes_several else "a text"
        raise LexforgeError(f"{place}: {key} must be {expected}, not {value!r}.")
    return tuple(texts) if takes_several else value
