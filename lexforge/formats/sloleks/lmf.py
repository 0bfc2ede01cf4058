"""Sloleks 1.2 and 2.0 in LMF XML, where every value is a <feat att="..." val="..."/>."""

import re

from lexforge.formats.sloleks.xml_entries import Element, RawEntry, number
from lexforge.lexicon.details import ACCENTS, FREQUENCY, NORM, Facts

ENTRY = "LexicalEntry"

_SPELLING = "zapis_oblike"
_NAMES = {
    "ključ": "key",
    "besedna_vrsta": "category",
    "norma": NORM,
    "pogostnost": FREQUENCY,
    "naglašena_beseda": ACCENTS,
    "writtenForm": _SPELLING,
}
_NUMBERED = re.compile(r"(.+)_\d")


def read_entry(entry: Element) -> RawEntry:
    facts: Facts = {"id": entry.get("id")} | _feats(entry)
    for lemma in entry.iterchildren("Lemma"):
        facts |= _feats(lemma)
    facts["related"] = [
        f"{related.get('lema', '')} ({related.get('idref', '')})"
        for related in map(_feats, entry.iterchildren("RelatedForm"))
    ]
    forms, tags, rows = [], [], []
    for word_form in entry.iterchildren("WordForm"):
        # Its other feats spell out the MSD.
        msd = _feats(word_form).get("msd", "")
        for representation in word_form.findall("FormRepresentation") or [word_form]:
            rows.append(_feats(representation))
            forms.append(rows[-1].pop(_SPELLING, ""))
            tags.append(msd)
    return RawEntry(facts.pop(_SPELLING, ""), facts, forms, tags, rows)


def _feats(parent: Element) -> Facts:
    """The feats directly below an element. IPA_1 and IPA_2 become one list."""
    facts: Facts = {}
    for feat in parent.iterchildren("feat"):
        name, value = feat.get("att", ""), feat.get("val", "")
        if numbered := _NUMBERED.fullmatch(name):
            facts.setdefault(_NAMES.get(numbered[1], numbered[1]), []).append(value)
        elif (name := _NAMES.get(name, name)) == FREQUENCY:
            facts[name] = number(value)
        elif name in (_SPELLING, "msd", NORM) or facts.get(name, value) == value:
            facts[name] = value
        else:
            facts[name] = f"{facts[name]}, {value}"
    return facts
