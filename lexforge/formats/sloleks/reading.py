"""Sloleks 3.x XML."""

from typing import Any

from lexforge.formats.sloleks.xml_entries import Element, RawEntry, number
from lexforge.lexicon.details import ACCENTS, FREQUENCY, Facts

ENTRY = "entry"

_ATTRIBUTE_NAMES = {"sloleksId": "id", "sloleksKey": "key", "morphologyPatterns": "pattern"}
_LISTS: dict[Any, str] = {
    "accentuationList": ACCENTS,
    "pronunciationList": "pronunciation",
    "hyphenationList": "hyphenation",
}


def read_entry(entry: Element) -> RawEntry:
    head, body = entry.find("head"), entry.find("body")
    if head is None or body is None:
        return RawEntry("", {})
    return RawEntry(head.findtext("headword/lemma", ""), _head_facts(head), *_spellings(body))


def _head_facts(head: Element) -> Facts:
    facts: Facts = {}
    for element in head.iter():
        text = element.text
        match element.tag:
            case "lemma":
                facts |= _attributes(element)
            case "lexicalUnit":
                facts |= _attributes(element)
                if facts.pop("type", "single") != "single":
                    facts["components"] = [each.text or "" for each in element.iter("lexeme")]
            case "grammarFeature":
                facts[element.get("name", "feature")] = text
            case "subcategory":
                facts[element.get("type", "subcategory")] = text
            case "measure":
                _add_measure(facts, element)
                facts.setdefault("counted in", element.get("source"))
            case "relatedEntry":
                origin = element.get("origin")
                facts.setdefault("related", []).append(f"{text} ({origin})" if origin else text)
            case "label":
                facts.setdefault("labels", []).append(text)
            case "status" | "category" | "comment" | "homonymy" as name:
                facts[name] = " ".join(element.itertext())
    return facts


def _spellings(body: Element) -> tuple[list[str], list[str], list[Facts]]:
    """Walk the body once: a search per word form would take longer than parsing it.

    Accents and pronunciations belong to the word form, and the XML does not say to which of its
    spellings. So each spelling gets all of them.
    """
    forms: list[str] = []
    tags: list[str] = []
    rows: list[Facts] = []
    shared_by_row: list[Facts] = []
    shared: Facts = {}
    msd = inside = ""
    for element in body.iter("form", "wordForm", "msd", "orthography", "measure", *_LISTS):
        name = element.tag
        if name == "form":
            if inside == "orthography":
                forms[-1] = element.text or ""
            elif text := element.text:
                shared.setdefault(element.get("script", inside), []).append(text)
        elif name == "wordForm":
            msd, shared = "", {}
        elif name == "msd":
            if not msd or element.get("language") == "sl":
                msd = element.text or ""
        elif name == "orthography":
            inside = name
            forms.append("")
            tags.append(msd)
            rows.append(_attributes(element))
            shared_by_row.append(shared)
        elif name == "measure":
            if inside == "orthography":
                _add_measure(rows[-1], element)
        elif name == "accentuationList" and element.get("type") == "tonemic":
            inside = "tonemic accents"
        else:
            inside = _LISTS[name]
    for row, shared in zip(rows, shared_by_row, strict=True):
        row |= shared
    return forms, tags, rows


def _attributes(element: Element) -> Facts:
    return {_ATTRIBUTE_NAMES.get(name, name): value for name, value in element.items()}


def _add_measure(facts: Facts, measure: Element) -> None:
    name = measure.get("type", FREQUENCY)
    if name in facts:
        name = f"{name} in {measure.get('source')}"
    facts[name] = number(measure.text or "")
