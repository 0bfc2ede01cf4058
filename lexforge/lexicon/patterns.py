"""Matching words against a lexicon's patterns, such as those for numbers."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import re2

from lexforge.lexicon.index import Match
from lexforge.lexicon.model import Pattern, Row


class PatternMatcher:
    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._by_ending: dict[str, dict[str, list[Row]]] = {}
        endings: dict[str, dict[str, None]] = {}
        for regex, ending in patterns:
            if ending.analysable:
                self._by_ending.setdefault(ending.form, {}).setdefault(regex, []).append(ending)
                endings.setdefault(regex, {})[ending.form] = None
        choices = (f"(?:{x})(?:{'|'.join(map(_escaped, forms))})" for x, forms in endings.items())
        self.regex = "|".join(choices)  # matches what any pattern does; empty if there is none

    def matches(self, form: str) -> Iterator[Match]:
        # Most words match no pattern, and one try shows that.
        if self.regex and _matcher(self.regex)(form.encode(errors="replace")):
            for cut in range(len(form) + 1):
                head = form[:cut]
                for regex, endings in self._by_ending.get(form[cut:], {}).items():
                    if _matcher(regex)(head.encode(errors="replace")):
                        yield Row(head, head), tuple(endings), None


def _escaped(text: str) -> str:
    """In the syntax that RE2 and Polars share."""
    return "".join(each if each.isalnum() else f"\\x{{{ord(each):x}}}" for each in text)


@lru_cache(maxsize=10_000)
def _matcher(regex: str) -> Callable[[bytes], object]:
    # RE2 takes linear time. Python's `re` may never finish on a dictionary's `([a-z]+)*x`.
    return re2.compile(regex.encode()).fullmatch  # type: ignore[no-any-return]
