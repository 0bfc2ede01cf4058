"""Readable attributes, the common ground of Apertium, MULTEXT-East, UniMorph and UD tags."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lexforge.files.conllu import parse_pairs

DATA = Path(__file__).with_name("data")
CATEGORY = "Category"
NAME_TYPE = "NameType"
OTHER = "Other"  # the parts of a tag that state no known attribute
FUNCTION_WORDS = ("adposition", "conjunction", "determiner", "particle", "pronoun")  # categories
EMPTY = "_"

Attributes = dict[str, str]

_PLAIN_WORDS = {
    ("Aspect", "progressive"): "imperfective",
    ("Definiteness", "yes"): "definite",
    ("Definiteness", "no"): "indefinite",
    ("Animate", "yes"): "animate",
    ("Animate", "no"): "inanimate",
    ("Animate", "yes/no"): "",
    ("Human", "yes"): "personal",
    ("Human", "no"): "non-personal",
    ("Negative", "yes"): "negated",
    ("Negative", "no"): "",
    ("Clitic", "yes"): "clitic",
    ("Clitic", "no"): "",
    ("Person", "first"): "1st",
    ("Person", "second"): "2nd",
    ("Person", "third"): "3rd",
    ("Type", "common"): "",
    ("Type", "main"): "",
}


class Universal(NamedTuple):
    """A word class and features of Universal Dependencies, as CoNLL-U writes them."""

    upos: str
    feats: str


class _Value(NamedTuple):
    apertium: tuple[str, ...] = ()
    unimorph: str = ""
    also: tuple[str, ...] = ()
    ud: str = ""
    upos: str = ""
    unmarked: bool = False


_UNLISTED = _Value()


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


def dotted(tag: str) -> str:
    """An Apertium tag as Apertium's own rules write it: `<n><f>+pos<adj>` is n.f+pos.adj."""
    return tag.replace(">", "").replace("<", ".").removeprefix(".")


def apertium_attributes(tag: str) -> Attributes:
    """Of joined words, such as `<part><neg>+biti<vbser><pres>`, the last one inflects.

    An enclitic pronoun does not: donne-le is a verb.
    """
    before, _, last = tag.rpartition("+")
    found = _named_attributes(re.findall(r"<([^>]*)>", last))
    if before and found.get("Clitic") == "yes" and found.get(CATEGORY) == "pronoun":
        host = apertium_attributes(before)
        if host.get(CATEGORY) == "verb":
            return host | {OTHER: f"{host.get(OTHER, '')}+{last.partition('<')[0]}"}
    if before:
        joined = dotted(f"{before}+{last.partition('<')[0]}")
        found[OTHER] = f"{joined} {found.get(OTHER, '')}".strip()
    return found


def words_for(attributes: Mapping[str, str], names: Iterable[str] | None = None) -> list[str]:
    """Attributes as a linguist says them: ["noun", "masculine", "inanimate"]."""
    words = []
    for name in attributes if names is None else filter(attributes.get, names):
        value = _other_in_words(attributes[name]) if name == OTHER else attributes[name]
        words.append(_PLAIN_WORDS.get((name, value), value))
    return list(filter(None, words))


def _other_in_words(other: str) -> str:
    """Of the unread part of a tag, what was joined on: n.f+pos is "possessive"."""
    if "+" not in other:
        return other
    joined = other.rpartition("+")[2]
    return " ".join(_by_name().get(joined, {}).values()) or f"with {joined}"


def free_attributes(tag: str) -> Attributes:
    """Read a linguist's own tag, such as "gen. pl." or "noun, genitive", as far as that goes."""
    return _named_attributes(re.findall(r"\w+", tag.lower()))


def unimorph_attributes(tag: str) -> Attributes:
    rest, found = _flattened(tag), {}
    for features, attribute, value in _unimorph_values():
        if attribute not in found and features.issubset(rest):
            found[attribute] = value
            rest = [feature for feature in rest if feature not in features]
    if CATEGORY not in found and (found.keys() & {"VForm", "Type"}):
        found[CATEGORY] = "verb" if "VForm" in found else "noun"
    return _in_order(found, rest)


def apertium_tag(attribute: str, value: str) -> str:
    """The usual Apertium tag for a value, such as "top" for a place; "" if there is none."""
    return next(iter(_value(attribute, value).apertium), "")


def to_unimorph(attributes: Mapping[str, str]) -> str:
    """UniMorph's features, word class first; "" for a class that it lacks, such as punctuation."""
    if not _value(CATEGORY, attributes.get(CATEGORY, "")).unimorph:
        return ""
    features = (_unimorph_feature(attributes, name) for name in _values() if name in attributes)
    return ";".join(filter(None, features)).replace("N;PROPN", "PROPN")


def lost_in_unimorph(attributes: Mapping[str, str]) -> list[str]:
    return lost_features(attributes, partial(_unimorph_feature, attributes))


def lost_in_universal(attributes: Mapping[str, str]) -> list[str]:
    def is_kept(name: str) -> bool:
        value = _value(name, attributes[name])
        return bool(value.ud or value.upos)

    return lost_features(attributes, is_kept)


def lost_features(attributes: Mapping[str, str], is_kept: Callable[[str], object]) -> list[str]:
    """What a notation that keeps only some attributes fails to say: ["Aspect=perfective"]."""
    stated = [
        f"{name}={value}"
        for name, value in attributes.items()
        if not (name == OTHER or "/" in value or _value(name, value).unmarked or is_kept(name))
    ]
    return stated + attributes.get(OTHER, "").split()


def to_universal(attributes: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    upos = "X"
    features: dict[str, str] = {}
    for name in _values():
        value = _value(name, attributes.get(name, ""))
        upos = value.upos or upos
        features |= parse_pairs(value.ud)
    return upos, features


def format_features(features: Mapping[str, str]) -> str:
    """Sorted as UD requires, without those that are empty."""
    names = sorted(filter(features.get, features), key=str.lower)
    return "|".join(f"{name}={features[name]}" for name in names) or EMPTY


def _unimorph_feature(attributes: Mapping[str, str], name: str) -> str:
    # UniMorph's tables hold what a word inflects for, and a noun's gender is not that.
    is_inherent = name == "Gender" and attributes.get(CATEGORY) == "noun"
    return "" if is_inherent else _value(name, attributes[name]).unimorph


def _named_attributes(names: list[str]) -> Attributes:
    found: Attributes = {}
    rest = []
    for before, name in pairwise(["", *names]):
        stated = _by_name().get(f"{before}.{name}") or _by_name().get(name, {})
        # In <prn><ind>, "ind" is the kind of pronoun and no definiteness.
        misplaced = "Definiteness" in stated and found.get(CATEGORY) == "pronoun"
        if misplaced or not stated or stated.keys() & found.keys():
            rest.append(name)
        else:
            found |= stated
    return _in_order(found, rest)


def _flattened(tag: str) -> list[str]:
    """UniMorph 4 nests features: N;NOM(PL) is N;NOM;PL, and V;NOM(3;SG) is V;3;SG.

    What is said of a possessor or an object stays in one piece, as in PSS(1;SG).
    """
    features = _outermost(tag)
    is_verb = "V" in features
    flat = []
    for feature in features:
        head, _, inside = feature.removesuffix(")").partition("(")
        if inside and is_verb and head == "NOM":
            flat += _outermost(inside)
        elif inside and not is_verb and "Case" in unimorph_attributes(head):
            flat += [head, *_outermost(inside)]
        else:
            flat.append(feature)
    return flat


def _outermost(text: str) -> list[str]:
    """Split at the separators that are in no brackets."""
    features, depth = [""], 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        if letter in ";," and not depth:
            features.append("")
        else:
            features[-1] += letter
    return list(filter(None, features))


def _in_order(found: Attributes, rest: list[str]) -> Attributes:
    ordered = {name: found[name] for name in _values() if name in found}
    return ordered | {OTHER: " ".join(rest)} if rest else ordered


def _value(attribute: str, value: str) -> _Value:
    return _values().get(attribute, {}).get(value, _UNLISTED)


@cache
def _values() -> dict[str, dict[str, _Value]]:
    return {
        attribute: {name: _Value(**fields) for name, fields in values.items()}
        for attribute, values in read_data("attributes").items()
    }


@cache
def _by_name() -> dict[str, Attributes]:
    """What each Apertium tag states, and each value spelt out."""
    by_tag: dict[str, Attributes] = defaultdict(dict)
    spelt_out: dict[str, Attributes] = {}
    for attribute, values in _values().items():
        for name, value in values.items():
            if name not in ("yes", "no"):
                spelt_out.setdefault(name, {attribute: name})
            for tag in value.apertium:
                by_tag[tag][attribute] = name
    return spelt_out | by_tag


@cache
def _unimorph_values() -> list[tuple[frozenset[str], str, str]]:
    """The longest bundles first, so that IND;PST;IPFV is not taken for an aspect."""
    bundles = [
        (frozenset(spelling.split(";")), attribute, name)
        for attribute, values in _values().items()
        for name, value in values.items()
        for spelling in (value.unimorph, *value.also)
        if spelling
    ]
    # PST alone is a tense, which may be that of a participle.
    return sorted(bundles, key=lambda bundle: (-len(bundle[0]), bundle[1] != "Tense"))
