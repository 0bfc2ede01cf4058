"""The lemmas on one side of a bilingual dictionary."""

import re
from collections.abc import Collection
from pathlib import Path

from apertium_dix import Pair, Profile, parse
from apertium_dix.symbols import REGEX, analysis
from corpora.labels import is_foreign
from lexforge.errors import LexforgeError
from lexforge.files.typed import is_word
from lexforge.formats.dix.reading import read_dix
from lexforge.formats.dix.varieties import profile_of
from lexforge.formats.lemma_lists import ListedLemma
from lexforge.formats.records import Remarks
from lexforge.languages import Language
from lexforge.lexicon import Lexicon
from lexforge.tagsets.attributes import CATEGORY, OTHER, apertium_attributes

_ANALYSIS = re.compile(r"([^<]+)(<([^>]+)>[^#+]*)(?:#(.*))?")
_PAIR_NAME = re.compile(r"\b([a-z]{2,3})-([a-z]{2,3})\.(?:meta)?dix")


def read_bilingual(
    path: Path, language: Language, lexicon: Lexicon, classes: Collection[str], remarks: Remarks
) -> list[ListedLemma]:
    """The side that is in this language, with its tags. An entry counts whatever its direction."""
    alt = profile_of(language).alt
    dictionary = parse(read_dix(path), Profile(alt=alt), str(path))
    # If it does not know our variety, its `alt`s are those of the other language.
    has_ours = any(key == "alt" and alt in values.split() for key, values in dictionary.varieties)
    pairs: list[Pair] = []
    for entry in dictionary.entries:
        if entry.exclusion and (has_ours or not entry.exclusion.startswith("alt")):
            remarks.skipped["entries that are ignored, or of another variety"] += 1
        else:  # A bilingual paradigm adds tags to one lemma, so its first path says enough.
            pairs += [pair for paths in entry.paths() for pair in paths][:1]
    if 2 * sum("<" in analysis(pair.left) for pair in pairs) <= len(pairs):
        raise LexforgeError(f"{path} is not a bilingual dictionary. Use: lexforge import")
    side = _our_side(path, pairs, language.code, lexicon)
    listed: dict[tuple[str, str], ListedLemma] = {}
    for text in (pair[side] for pair in pairs if not REGEX.search(pair[side])):
        match = _ANALYSIS.fullmatch(analysis(text))
        lemma = match[1].replace("#", "") + (match[4] or "") if match else ""
        if not (match and (is_word(lemma) or lexicon.lookup(lemma))):
            remarks.skipped["entries whose lemma is no word"] += 1
            continue
        attributes = apertium_attributes(match[2])
        attributes.pop(OTHER, None)
        if (own_class := match[3] if match[3] in classes else "") or CATEGORY in attributes:
            new = ListedLemma(lemma, str(path), word_class=own_class, attributes=attributes)
            # Homonyms share a card, so only what their entries agree on narrows it.
            said = listed.setdefault((lemma, match[3]), new).attributes
            for name in [x for x in said if attributes.get(x, said[x]) != said[x]]:
                del said[name]
        else:
            remarks.skipped["entries of a class that the lexicon lacks"] += 1
    return list(listed.values())


def _our_side(path: Path, pairs: list[Pair], language: str, lexicon: Lexicon) -> int:
    """By the file's name, as in swe-dan.dix, or else by the lemmas that the lexicon has."""
    named = _PAIR_NAME.search(path.name)
    scores = [int(not is_foreign(code, [language])) for code in named.groups()] if named else []
    if sum(scores) != 1:
        sample = pairs[:: len(pairs) // 1000 + 1]
        lemmas = ([analysis(pair[side]).partition("<")[0] for pair in sample] for side in (0, 1))
        scores = [sum(bool(lexicon.lookup(lemma)) for lemma in each) for each in lemmas]
    if max(scores) <= 1.2 * min(scores):
        raise LexforgeError(
            f"It is unclear which side of {path} is in {language}. Name the file after its "
            f"languages, left and right: {language}-eng.dix or eng-{language}.dix."
        )
    return scores.index(max(scores))
