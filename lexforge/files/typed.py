"""Words and forms as people type them into a cell, an editor or a command line."""

import re
import unicodedata

from lexforge.errors import LexforgeError

# A cell that does not match this is one form, so a large table need not ask `split_variants`.
MAY_NOT_BE_ONE_FORM = r"[/,;|~(\n\u2028]|^(?:[-–—_?∅Ø]*|NA|NULL)$"
_NO_FORM = re.compile(r"[-–—_?∅Ø]*|#?[Nn]/[AaV]|NA|NULL")
_UNIT = re.compile(r"\w+/\w")  # km/h
_SEPARATORS = "/,;|\n\N{LINE SEPARATOR}"
_OPTIONAL_LETTERS = re.compile(r"(?<=\w)\((\w+)\)|^\((\w+)\)(?=\w)")
_INSIDE_WORDS = "-‐‑'’ʼ`´·:. \xad\u200b\u200c\u200d"


def split_variants(cell: str, lemma: str = "") -> list[str]:
    """The forms in a cell: two in "ruku / ruka" and "dobrog(a)", none in "-" and "n/a".

    A sign that the lemma has too is spelling, as in "i/ili" and "0,5".
    """
    cell = cell.strip()
    is_symbol = bool(lemma) and not any(map(str.isalpha, lemma))
    if cell and (is_symbol or cell.casefold() == lemma.casefold()):
        return [cell]
    if _NO_FORM.fullmatch(cell):
        return []
    if _UNIT.fullmatch(cell):
        return [cell]
    separators = "".join(sign for sign in _SEPARATORS if sign not in lemma)
    pieces = [piece.strip() for piece in re.split(f"[{separators}]| ~ ", cell)]
    if "(" not in lemma:
        pieces = [_OPTIONAL_LETTERS.sub(kept, x) for x in pieces for kept in ("", r"\1\2")]
    return list(dict.fromkeys(piece for piece in pieces if not _NO_FORM.fullmatch(piece)))


def is_word(text: str, lemma: str = "") -> bool:
    """Whether this is a word or a phrase: "HDZ-a" and "d.o.o.", but not "123ović" or "a.txt".

    A form may have digits and other signs if its `lemma` has them.
    """
    signs = {each for each in text if unicodedata.category(each)[0] not in "LM"} - set(lemma)
    has_letters = any(map(str.isalpha, text)) or (bool(text) and not signs)
    is_dotted_name = "." in signs and re.search(r"\.\w+$", text)
    return has_letters and signs <= set(_INSIDE_WORDS) and not is_dotted_name


def checked_word(text: str, lemma: str = "") -> str:
    """One typed word, or form of `lemma`, in NFC and without needless spaces."""
    word = unicodedata.normalize("NFC", " ".join(text.split()))
    if not is_word(word, lemma):
        several = len(split_variants(word, lemma)) > 1
        advice = "Give one at a time." if several else "Give it without digits or punctuation."
        raise LexforgeError(f"{word[:40]!r} is not a word. {advice}")
    return word
