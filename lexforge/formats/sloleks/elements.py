"""Making and changing the <entry> elements of Sloleks 3."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from unicodedata import combining, normalize

from lxml import etree

from lexforge.formats.sloleks.xml_entries import Element
from lexforge.lexicon import Row
from lexforge.lexicon.details import ACCENTS, FREQUENCY, NORM, Facts, listed
from lexforge.tagsets import msd_table
from lexforge.tagsets.attributes import CATEGORY, Attributes

NON_STANDARD = "non-standard"
PATTERN = "pattern"
# The facts that have a place in the XML, besides those that the MSDs spell out.
HEAD_FACTS = {"status", "id", "key", NORM, "components", "pronunciation", FREQUENCY, "counted in"}
HEAD_FACTS |= {"related", "labels", "comment", "category"}
ROW_FACTS = {PATTERN, NORM, FREQUENCY, ACCENTS, "tonemic accents", "IPA", "SAMPA", "hyphenation"}

_PATTERNS = "morphologyPatterns"
_CATEGORY_NAMES = {"adposition": "preposition", "punctuation": None}


def new_entry(lemma: str, msd: str, facts: Facts) -> Element:
    """An entry without word forms. `msd` is that of any of them."""
    entry = etree.Element("entry")
    head = _add(entry, "head")
    _add_each(head, "status", facts.get("status"))
    _add(_add(head, "headword"), "lemma", lemma, norm=facts.get(NORM))
    words = facts.get("components") or lemma.split()
    kind = "MWE" if words[1:] else "single"
    unit = _add(head, "lexicalUnit", sloleksId=facts["id"], sloleksKey=facts["key"], type=kind)
    for word in words:
        _add(_add(unit, "component") if words[1:] else unit, "lexeme", word)
    grammar, lexical = _add(head, "grammar"), dict(split_features(msd)[0])
    category = lexical.pop(CATEGORY)
    _add_each(grammar, "category", _CATEGORY_NAMES.get(category, category))
    _add_each(grammar, "subcategory", facts.get("pronunciation"), type="pronunciation")
    _add_features(grammar, lexical)
    _add_frequency(head, facts.get(FREQUENCY), facts.get("counted in"))
    related = _add(head, "relatedEntryList")
    for text in facts.get("related", ()):
        other, _, origin = text.removesuffix(")").partition(" (")
        _add(related, "relatedEntry", other, origin=origin)
    if labels := facts.get("labels"):
        _add_each(_add(head, "labelList"), "label", labels)
    _add_each(head, "comment", facts.get("comment"))
    _add(_add(entry, "body"), "wordFormList")
    return entry


def add_rows(entry: Element, rows: Mapping[Row, Facts], corpus: str | None) -> None:
    """Add each row to the word form of its MSD. `corpus` is where frequencies were counted."""
    word_forms = {_msd_of(each): each for each in entry.iter("wordForm")}
    by_msd = defaultdict(list)
    for row in rows:
        by_msd[row.tag].append(row)
    for msd, spellings in by_msd.items():
        if msd not in word_forms:
            word_forms[msd] = _add_word_form(entry, msd, [rows[row] for row in spellings])
        for row in spellings:
            facts = rows[row]
            norm = facts.get(NORM) if row.generable else NON_STANDARD
            parent = next(word_forms[msd].iter("orthographyList"))
            attributes = {_PATTERNS: facts.get(PATTERN), NORM: norm and listed(norm)[0]}
            orthography = _add(parent, "orthography", None, **attributes)
            _add(orthography, "form", row.form)
            if FREQUENCY in facts:
                _add_frequency(orthography, facts[FREQUENCY], corpus)


def spellings_of(entry: Element) -> dict[tuple[str, str], list[Element]]:
    """The <orthography> elements by form and MSD, without those that an import skips."""
    found = defaultdict(list)
    for word_form in entry.iter("wordForm"):
        msd = _msd_of(word_form)
        for orthography in word_form.iter("orthography"):
            if msd and (form := _text(orthography, "form")):
                found[form, msd].append(orthography)
    return found


def remove_spelling(orthography: Element) -> None:
    """Its accents go with it. So does the pronunciation, which is tied to no one spelling."""
    word_form = next(orthography.iterancestors("wordForm"))
    _remove(orthography)
    left = {_unaccented(_text(each, "form")) for each in word_form.iter("orthography")}
    accents = list(word_form.iter("accentuation"))
    stale = [each for each in accents if _unaccented(_text(each, "form")) not in left]
    if stale or not accents:
        stale += word_form.iter("pronunciationList", "hyphenationList")
    for element in stale if left else [word_form]:
        _remove(element)
    for emptied in word_form.findall(".//accentuationList"):
        if stale and not len(emptied):
            _remove(emptied)


def set_lemma(entry: Element, lemma: str) -> None:
    before = _text(entry, "head/headword/lemma")
    for element in entry.iter("lemma", "lexeme") if lemma != before else ():
        if normalize("NFC", (element.text or "").strip()) == before:
            element.text = lemma


def set_pattern(orthographies: Iterable[Element], code: str) -> None:
    for orthography in orthographies:
        if orthography.get(NORM) != NON_STANDARD:
            orthography.set(_PATTERNS, code)


def set_grammar(entry: Element, msd: str) -> None:
    """After an edit that changes what kind of word it is, such as a noun's gender."""
    grammar, model = next(entry.iter("grammar")), new_entry("_", msd, {"id": "", "key": ""})
    new = list(next(model.iter("grammar")))
    grammar[:] = [*new[:1], *grammar.iter("subcategory"), *new[1:]]


@cache
def split_features(msd: str) -> tuple[Attributes, Attributes]:
    """What an MSD says of the whole lexeme, and of the form. Both are empty if it is no MSD."""
    table = msd_table("slv")
    english = table.to_english(msd) or ""
    attributes, names = table.attributes(english), table.lexical(english)
    lexical = {name: attributes.pop(name) for name in names if name in attributes}
    return lexical, attributes


def _add_word_form(entry: Element, msd: str, spellings: Collection[Facts]) -> Element:
    word_form = _add(next(entry.iter("wordFormList")), "wordForm")
    _add(word_form, "msd", msd, language="sl", system="JOS")
    _add_features(_add(word_form, "grammarFeatureList"), split_features(msd)[1])
    parent = _add(word_form, "formRepresentations")
    _add(parent, "orthographyList")
    if any(spellings):
        _add_sounds(parent, spellings)
    return word_form


def _add_sounds(parent: Element, spellings: Collection[Facts]) -> None:
    """Sloleks gives all spellings of a word form the same lists, and LMF each its own."""

    def said(name: str) -> list[str]:
        lists = dict.fromkeys(tuple(listed(facts.get(name, []))) for facts in spellings)
        return [text for texts in lists for text in texts]

    for kind, name in (("dynamic", ACCENTS), ("tonemic", "tonemic accents")):
        _add_forms(parent, "accentuation", said(name), type=kind)
    if sounds := {script: said(script) for script in ("IPA", "SAMPA") if said(script)}:
        pronunciations = _add(parent, "pronunciationList")
        for number in range(max(map(len, sounds.values()))):
            pronunciation = _add(pronunciations, "pronunciation")
            for script, texts in sounds.items():
                _add_each(pronunciation, "form", texts[number : number + 1], script=script)
    _add_forms(parent, "hyphenation", said("hyphenation"))


def _add_forms(parent: Element, name: str, texts: Collection[str], **attributes: str) -> None:
    if texts:
        group = _add(parent, f"{name}List", None, **attributes)
        for text in texts:
            _add(_add(group, name), "form", text)


def _add_features(parent: Element, attributes: Attributes) -> None:
    for name, value in attributes.items():
        _add(parent, "grammarFeature", value, name=name.lower())


def _add_frequency(parent: Element, count: object, corpus: str | None) -> None:
    measures = _add(parent, "measureList")
    if isinstance(count, int | float):
        text = f"{count:f}" if isinstance(count, float) else str(count)
        _add(measures, "measure", text, type=FREQUENCY, source=corpus)


def _add_each(parent: Element, tag: str, texts: object, /, **attributes: str) -> None:
    for text in listed(texts or []):
        _add(parent, tag, str(text), **attributes)


def _add(parent: Element, tag: str, text: str | None = None, /, **said: str | None) -> Element:
    element = etree.SubElement(parent, tag, {name: value for name, value in said.items() if value})
    element.text = text
    return element


def _remove(element: Element) -> None:
    parent = element.getparent()
    assert parent is not None
    parent.remove(element)


def _msd_of(word_form: Element) -> str:
    """By its Slovene name, though the file may have only the English one."""
    if slovene := _text(word_form, "msd[@language='sl']"):
        return slovene
    table, msd = msd_table("slv"), _text(word_form, "msd")
    return (msd in table.valid and table.to_slovene(msd)) or msd


def _text(element: Element, path: str) -> str:
    return normalize("NFC", element.findtext(path, "").strip())


def _unaccented(form: str) -> str:
    return "".join(letter for letter in normalize("NFD", form) if not combining(letter))
