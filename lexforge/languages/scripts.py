"""Writing a lexicon's words in the other script of its language: Serbian in Cyrillic."""

import re
from collections.abc import Collection, Iterable, Mapping

SPLIT = "|"  # in nad|živ, between two letters that are no digraph
_ROMAN_NUMERAL = re.compile(r"M*(C[MD]|D?C{0,3})(X[CL]|L?X{0,3})(I[XV]|V?I{0,3})\.?")
# So many letters after a digraph tell nadživeti from nadžak, and are the same in all its forms.
_TELLING_LETTERS = 2


class Transliterator:
    """Reverses a language's `transliteration`. A word with a foreign letter stays as it is."""

    def __init__(self, table: Mapping[str, str], splits: Collection[str] = ()) -> None:
        """Each of `splits` is a piece of a word, such as in|jek; a ^ ties it to the start."""
        self.untouched: set[str] = set()
        self._letters = {ours: other for other, ours in table.items() if ours}
        self._digraph = re.compile(longest_of(x for x in self._letters if x[1:]), re.IGNORECASE)
        singles = {ours: other for ours, other in self._letters.items() if not ours[1:]}
        self._singles = str.maketrans(singles | {x.upper(): y.upper() for x, y in singles.items()})
        known = re.escape("".join([*table, *self._letters]))
        self._foreign = re.compile(rf"[^\W\d_{known}]", re.IGNORECASE)
        self._starts = {each[1:] for each in splits if each.startswith("^")}
        self._inside = [each.split(SPLIT, 1) for each in splits if not each.startswith("^")]

    def __call__(self, word: str) -> str:
        if self._foreign.search(word) or (word[1:] and _ROMAN_NUMERAL.fullmatch(word)):
            self.untouched.add(word)
            return word
        return self._digraph.sub(self._joined, word).translate(self._singles)

    def _joined(self, digraph: re.Match[str]) -> str:
        word, at = digraph.string.lower(), digraph.start() + 1
        before, after = word[:at], word[at:]
        marked = before + SPLIT + after
        if any(marked[:end] in self._starts for end in range(at + 2, len(marked) + 1)) or any(
            before.endswith(left) and after.startswith(right) for left, right in self._inside
        ):
            return digraph[0]
        letter = self._letters[digraph[0].lower()]
        return letter.upper() if digraph[0][0].isupper() else letter


def attested_splits(table: Mapping[str, str], counts: Iterable[tuple[str, int]]) -> list[str]:
    """The word beginnings in which a corpus in the other script mostly has no digraph."""
    digraphs = {ours for ours in table.values() if ours[1:]}
    lead: dict[str, int] = {}  # of the spellings with two letters over those with one
    for word, count in counts:
        letters = [table.get(letter, "") for letter in word.lower()]
        for at, letter in enumerate(letters if all(letters) else ()):
            is_split = "".join(letters[at : at + 2]) in digraphs and letter not in digraphs
            if is_split or letter in digraphs:
                before, rest = "".join(letters[:at]), "".join(letters[at:])
                if len(rest) >= 2 + _TELLING_LETTERS:
                    start = f"^{before}{rest[0]}{SPLIT}{rest[1 : 2 + _TELLING_LETTERS]}"
                    lead[start] = lead.get(start, 0) + (count if is_split else -count)
    return sorted(start for start, votes in lead.items() if votes > 0)


def longest_of(texts: Iterable[str]) -> str:
    """A pattern for the longest of these texts that fits: dž, not d. With none, nothing fits."""
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
