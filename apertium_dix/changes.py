"""Changes to a text, applied or shown as a diff."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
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
    hunks: list[list[Change]] = []
    for change in _whole_lines(text, changes):
        if not hunks or _lines_back(text, change.start, 2 * _CONTEXT) > hunks[-1][-1].end:
            hunks.append([])
        hunks[-1].append(change)

    output = []
    line, counted, shift = 1, 0, 0
    for hunk in hunks:
        start = _lines_back(text, hunk[0].start, _CONTEXT)
        line, counted = line + text.count("\n", counted, start), start
        body = []
        for change in hunk:
            body += _marked(" ", text[start : change.start])
            body += _marked("-", text[change.start : change.end]) + _marked("+", change.text)
            start = change.end
        following = islice(_LINE.finditer(text, start), _CONTEXT)
        body += _marked(" ", "".join(each[0] for each in following))
        old, new = (sum(each[0] != other for each in body) for other in "+-")
        output += [f"@@ -{line},{old} +{line + shift},{new} @@\n", *body]
        shift += new - old
    return "".join(output)


def _lines_back(text: str, start: int, count: int) -> int:
    """The start of the line that lies so many lines above the one that starts here."""
    for _ in range(count):
        start = text.rfind("\n", 0, max(start - 1, 0)) + 1
    return start


def _whole_lines(text: str, changes: Sequence[Change]) -> Iterator[Change]:
    """Widen changes to whole lines, merging those that share one."""
    merged: list[tuple[int, int, list[Change]]] = []
    for change in changes:
        start, end = text.rfind("\n", 0, change.start) + 1, change.end
        if start < change.start or text[end - 1 : end] not in "\n":
            end = text.find("\n", end) + 1 or len(text)
        if merged and start < merged[-1][1]:
            start, earlier_end, members = merged.pop()
            merged.append((start, max(end, earlier_end), [*members, change]))
        else:
            merged.append((start, end, [change]))
    for start, end, members in merged:
        yield Change(start, end, apply_changes(text, members, start, end))


def _marked(sign: str, text: str) -> list[str]:
    unended = "\n\\ No newline at end of file\n"
    return [sign + line + ("" if line[-1] == "\n" else unended) for line in _LINE.findall(text)]
