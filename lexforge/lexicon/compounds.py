"""Compounds as `lt-proc -e` finds them: forms that only begin one, then a form that may end one."""

from collections.abc import Callable

from lexforge.lexicon.index import MAY_BE_LAST, ONLY_FIRST, Match

MAX_PARTS = 5


def split_compound(
    word: str, matches_with: Callable[[str, str], list[Match]]
) -> list[tuple[str, list[Match]]]:
    """The fewest parts that make the word, each with its matches; none if it is no compound.

    `matches_with` gives those matches of a text that have a certain tag.
    """
    beginnings: dict[int, list[tuple[str, list[Match]]]] = {0: []}  # by where they end
    newest = [0]
    for _ in range(MAX_PARTS - 1):
        starts, newest = newest, []
        for start in starts:
            for end in range(start + 1, len(word)):
                if end in beginnings or not (first := matches_with(word[start:end], ONLY_FIRST)):
                    continue
                beginnings[end] = [*beginnings[start], (word[start:end], first)]
                if last := matches_with(word[end:], MAY_BE_LAST):
                    return [*beginnings[end], (word[end:], last)]
                newest.append(end)
    return []
