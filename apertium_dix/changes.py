"""Changes to a text, applied or shown as a diff."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

_CONTEXT = 3
_TO_ESCAPE = re.compile(r'["\\\x00-\x1f]')
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Change(NamedTuple):
    """Put `text` in place of what lies between two offsets. Lists of changes are in order."""

    start: int
    end: int
    text: str


def apply_changes(text: str, changes: Sequence[Change], start: int = 0, end: int = -1) -> str:
    """The text, or the stretch of it that holds the changes, once they are made."""
    parts = []
    for change in changes:
        parts += [text[start : change.start], change.text]
        start = change.end
    return "".join([*parts, text[start : len(text) if end < 0 else end]])


def diff_header(path: str) -> str:
    """The two lines that name the file, as git writes them."""
    escaped = _TO_ESCAPE.sub(lambda found: f"\\{ord(found[0]):03o}", path)
    quote = '"' if escaped != path else ""
    end = "\t" if " " in path else ""  # or patch ends the name at its first space
    return f"--- {quote}a/{escaped}{quote}{end}\n+++ {quote}b/{escaped}{quote}{end}\n"


def diff_hunks(text: str, changes: Sequence[Change]) -> str:
    """What `diff -u` would say below its header, without its search through 140,000 lines."""
    lines = _LINE.findall(text)
    starts = [0, *accumulate(map(len, lines))]
    hunks: list[list[_LineChange]] = []
    for change in _line_changes(text, starts, changes):
        if not hunks or change.first - hunks[-1][-1].stop > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(change)

    output: list[str] = []
    shift = 0
    for hunk in hunks:
        first = done = max(hunk[0].first - _CONTEXT, 0)
        stop = min(hunk[-1].stop + _CONTEXT, len(lines))
        growth = sum(len(change.lines) - (change.stop - change.first) for change in hunk)
        size = stop - first
        output.append(f"@@ -{first + 1},{size} +{first + shift + 1},{size + growth} @@\n")
        for change in hunk:
            output += _marked(" ", lines[done : change.first])
            output += _marked("-", lines[change.first : change.stop]) + _marked("+", change.lines)
            done = change.stop
        output += _marked(" ", lines[done:stop])
        shift += growth
    return "".join(output)


class _LineChange(NamedTuple):
    first: int
    stop: int
    lines: list[str]


def _line_changes(text: str, starts: list[int], changes: Sequence[Change]) -> Iterator[_LineChange]:
    """Widen changes to whole lines, merging those that share one."""
    merged: list[tuple[int, int, list[Change]]] = []
    for change in changes:
        first, last = (bisect_right(starts, offset) - 1 for offset in change[:2])
        stop = last if starts[last] == change.end and starts[first] == change.start else last + 1
        if merged and first < merged[-1][1]:
            first, earlier_stop, members = merged.pop()
            merged.append((first, max(stop, earlier_stop), [*members, change]))
        else:
            merged.append((first, stop, [change]))
    for first, stop, members in merged:
        new = apply_changes(text, members, starts[first], starts[stop])
        yield _LineChange(first, stop, _LINE.findall(new))


def _marked(sign: str, lines: list[str]) -> list[str]:
    return [sign + x + ("" if x[-1] == "\n" else "\n\\ No newline at end of file\n") for x in lines]
