"""One positional scheme for the tags of any tagger (after Benko et al. 2024)."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from lexforge.files.conllu import EMPTY, Word, parse_pairs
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
# The traditional classes, which every one of the tagsets can tell apart.
_MERGED = {
    "PROPN": "NOUN",
    "AUX": "VERB",
    "DET": "PRON",
    "CCONJ": "CONJ",
    "SCONJ": "CONJ",
    "SYM": "X",
}


def _codes(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


_CASES = _codes("1=Nom 2=Gen 3=Dat 4=Acc 5=Voc 6=Loc 7=Ins")
_PDT = re.compile(r"[NAPCVDRJTIZXBFQS].[-A-Z]{2}[-1-7X][-A-Z]{2}[-123X][-A-Z][-123][-AN][-AP].{3}")
_PDT_CLASSES = _codes("N=NOUN A=ADJ P=PRON C=NUM V=VERB D=ADV R=ADP J=CONJ T=PART I=INTJ Z=PUNCT")
_PDT_MIXED_GENDERS = _codes("H=Fem,Neut Q=Fem,Neut T=Fem,Masc Z=Masc,Neut")
_PDT_POSITIONS = {
    "Gender": (2, _codes("M=Masc I=Masc Y=Masc F=Fem N=Neut") | _PDT_MIXED_GENDERS),
    "Number": (3, _codes("S=Sing P=Plur D=Dual W=Plur,Sing")),
    "Case": (4, _CASES),
    "Person": (7, _codes("1=1 2=2 3=3")),
    "Tense": (8, _codes("P=Pres R=Past F=Fut")),
    "Degree": (9, _codes("1=Pos 2=Cmp 3=Sup")),
    "Polarity": (10, _codes("A=Pos N=Neg")),
    "Voice": (11, _codes("A=Act P=Pass")),
}
_SNK = re.compile(
    r"(?:(?:[SAPN][SAFUDNX]|G(?P<Voice>[kt]))"
    r"(?:(?P<Gender>[mifnho])(?P<Number>[spo])(?P<Case>[1-7o]))?(?P<Degree>[xyz])?g?"
    r"|V(?P<Tense>[IKMHLB])[dej](?:(?P<Number2>[sp])(?P<Person>[abc])(?P<Gender2>[mifnho])?)?"
    r"(?P<Polarity>[-+])"
    r"|D(?P<Degree2>[xyz])|E[uv](?P<Case2>[1-7])|[OT]Y?|ZIP|[RYJWZQ#%0])(?::[rq])*"
)
_SNK_CLASSES = _codes(
    "S=NOUN A=ADJ G=ADJ P=PRON R=PRON N=NUM 0=NUM V=VERB Y=VERB D=ADV E=ADP O=CONJ T=PART J=INTJ "
    "Z=PUNCT"
)
_SNK_VALUES = {
    "Gender": _codes("m=Masc i=Masc f=Fem n=Neut"),
    "Number": _codes("s=Sing p=Plur"),
    "Case": _CASES,
    "Person": _codes("a=1 b=2 c=3"),
    "Tense": _codes("K=Pres L=Past B=Fut"),
    "Degree": _codes("x=Pos y=Cmp z=Sup"),
    "Polarity": _codes("+=Pos -=Neg"),
    "Voice": _codes("k=Act t=Pass"),
}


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


def from_prague(tag: Tag) -> Positional:
    codes = tag.xpos.ljust(15, "-")
    features = {name: values.get(codes[n], "") for name, (n, values) in _PDT_POSITIONS.items()}
    return _positional(_PDT_CLASSES.get(codes[0], "X"), features)


def from_slovak(tag: Tag) -> Positional:
    match = _SNK.fullmatch(tag.xpos)
    codes = (
        {name.rstrip("2"): code for name, code in match.groupdict().items() if code}
        if match
        else {}
    )
    features = {name: _SNK_VALUES[name].get(code, "") for name, code in codes.items()}
    if features.get("Tense") == "Past":
        features["Person"] = ""  # it belongs to the auxiliary, and no other tagset marks it here
    return _positional(_SNK_CLASSES.get(tag.xpos[0], "X"), features)


def from_multext_east(tagset: Tagset, tag: Tag) -> Positional:
    upos, feats = tagset.universal(Reading("", tag.xpos))
    # UD counts ordinals as adjectives, but here they stay with their MSD's class.
    return _positional("NUM" if tag.xpos[0] == "M" else upos, parse_pairs(feats))


def _positional(upos: str, features: Mapping[str, str]) -> Positional:
    # Some tagsets mark the affirmative, and others only negation.
    values = {**features, "Polarity": "Neg" if features.get("Polarity") == "Neg" else ""}
    return Positional(_MERGED.get(upos, upos), *(values.get(name, "") for name in _FEATURES))


def _xpos_decoder(words: Sequence[Word]) -> Decoder | None:
    """The decoder of the tagset that fits the most words, if it fits four in five."""
    counts = Counter(word.xpos for word in words)
    tests: dict[Decoder, Callable[[str], object]] = {
        from_prague: _PDT.fullmatch,
        from_slovak: _SNK.fullmatch,
    }
    for notation, table in (("msd", "hbs"), ("msd", "slv"), ("msd-sl", "slv")):
        tagset = find_tagset(notation, Language(table, multext_east=table), output="source")
        tests[partial(from_multext_east, tagset)] = partial(_is_msd, tagset)
    fits = {
        decoder: sum(count for xpos, count in counts.items() if test(xpos))
        for decoder, test in tests.items()
    }
    best = max(fits, key=fits.__getitem__)
    return cache(best) if fits[best] >= 0.8 * len(words) else None


def _is_msd(tagset: Tagset, xpos: str) -> bool:
    attributes = tagset.attributes(xpos)
    return "Category" in attributes and not attributes.get("Other")
