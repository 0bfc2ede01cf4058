"""The scripts of letters, and words that mix them."""

import re
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path

_PART = re.compile("[^- ]+")  # IT-компанія is two parts, each in one script.


@cache
def script_of(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def mixed_scripts(word: str) -> list[str]:
    """The scripts of a word that has Latin letters among others, the commonest first."""
    for part in () if word.isascii() else _PART.findall(word):
        scripts = Counter(script_of(letter) for letter in part if letter.lower() != letter.upper())
        if {"LATIN"} < scripts.keys():
            return [script for script, _ in scripts.most_common()]
    return []


def in_one_script(word: str) -> str:
    """The word with a look-alike for each stray letter. Without one it stays: μm."""

    def mend(part: re.Match[str]) -> str:
        spellings = (part[0].translate(_lookalikes(each)) for each in mixed_scripts(part[0]))
        return next((each for each in spellings if not mixed_scripts(each)), part[0])

    return word if word.isascii() else _PART.sub(mend, word)


@cache
def _lookalikes(script: str) -> dict[int, str]:
    groups = Path(__file__).with_name("lookalikes.txt").read_text("utf-8").splitlines()[1:]
    return {
        ord(other): ours
        for group in " ".join(groups).split()
        for ours in group
        if script_of(ours) == script
        for other in group
    }
