"""One positional scheme for the tags of any tagger (after Benko et al. 2024)."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from string import digits
from typing import NamedTuple

from lexforge.files.conllu import EMPTY, Word, parse_pairs
from lexforge.files.opening import read_toml
from lexforge.languages import Language
from lexforge.tagging.tags import Tag
from lexforge.tagsets import Reading, Tagset, find_tagset


class Positional(NamedTuple):
    """Values are those of Universal Dependencies; "" is a position that does not apply."""

    word_class: str
    gender: str = ""
    number: str = ""
    case: str = ""
    person: str = ""
    tense: str = ""
    degree: str = ""
    negation: str = ""
    voice: str = ""


Decoder = Callable[[Tag], Positional]

_FEATURES = ("Gender", "Number", "Case", "Person", "Tense", "Degree", "Polarity", "Voice")
_DATA = read_toml(Path(__file__).with_suffix(".toml"))
UNIVERSAL_FEATURES = frozenset(_DATA["universal_features"])


def positional_tags(files: Sequence[Sequence[Word]]) -> list[Decoder | None]:
    """For each file's words, how to read their tags; None if that is not known.

    Tagsets differ in more than notation, so all files go the same way where they can: through UD
    features if each has them and UPOS, else through XPOS.
    """
    has_upos = [any(word.upos != EMPTY for word in words) for words in files]
    if all(has_upos) and all(any(word.feats != EMPTY for word in words) for words in files):
        return [from_universal] * len(files)
    return [
        _xpos_decoder(words) or (from_universal if universal else None)
        for words, universal in zip(files, has_upos, strict=True)
    ]


@cache
def from_universal(tag: Tag) -> Positional:
    return _positional(tag.upos, parse_pairs(tag.feats))


def _from_scheme(
    pattern: re.Pattern[str], codes: dict[str, dict[str, str]], tag: Tag
) -> Positional:
    match = pattern.fullmatch(tag.xpos)
    groups = match.groupdict().items() if match else ()
    found = {name.rstrip(digits): code for name, code in groups if code}
    features = {name: codes[name].get(code, "") for name, code in found.items()}
    return _positional(codes["Class"].get(tag.xpos[0], "X"), features)


def _from_multext_east(tagset: Tagset, tag: Tag) -> Positional:
    upos, feats = tagset.universal(Reading("", tag.xpos))
    # UD counts ordinals as adjectives, but here they stay with their MSD's class.
    return _positional("NUM" if tag.xpos[0] == "M" else upos, parse_pairs(feats))


def _positional(upos: str, features: Mapping[str, str]) -> Positional:
    # Some tagsets mark the affirmative, and others only negation.
    values = {**features, "Polarity": "Neg" if features.get("Polarity") == "Neg" else ""}
    word_class = _DATA["merged_classes"].get(upos, upos)
    return Positional(word_class, *(values.get(name, "") for name in _FEATURES))


def _xpos_decoder(words: Sequence[Word]) -> Decoder | None:
    """The decoder of the tagset that fits the most words, if it fits four in five."""
    counts = Counter(word.xpos for word in words)
    fits: dict[Decoder, int] = {}
    for scheme in _DATA["schemes"].values():
        pattern = re.compile(scheme["pattern"], re.VERBOSE)
        fitting = filter(pattern.fullmatch, counts)
        fits[partial(_from_scheme, pattern, scheme["codes"])] = sum(counts[tag] for tag in fitting)
    for table, notation in _DATA["multext_east"]:
        tagset = find_tagset(notation, Language(table, multext_east=table), output="source")
        fitting = filter(partial(_is_msd, tagset), counts)
        fits[partial(_from_multext_east, tagset)] = sum(counts[tag] for tag in fitting)
    best = max(fits, key=fits.__getitem__)
    return cache(best) if fits[best] >= 0.8 * len(words) else None


def _is_msd(tagset: Tagset, xpos: str) -> bool:
    attributes = tagset.attributes(xpos)
    return "Category" in attributes and not attributes.get("Other")
