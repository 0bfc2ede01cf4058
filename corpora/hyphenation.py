"""Words that are divided at a line end, as in books and PDFs. They become one string again."""

import re
from collections.abc import Container

import numpy as np

from corpora.spelling import LINE_BREAK

_HYPHEN = rb"(?:-|\xc2\xad|\xe2\x80\x90)"  # plain, soft or typographic
_DIVISION = re.compile(_HYPHEN + rb"\r?\n[ \t]{0,40}")
_LAST_STRING = re.compile(rb"\S{1,100}" + _HYPHEN + rb"\r?\n\Z")
_MAY_END_HYPHEN = np.isin(np.arange(256), list(b"-\xad\x90"))  # by byte
_LONGEST_HYPHEN, _LONGEST_LETTER = 3, 4


def undivided(text: bytes, passage_starts: Container[int] = ()) -> bytes:
    """Overwrite each division with as many LINE_BREAKs, so that no offset changes."""
    content = np.frombuffer(text, np.uint8)
    last = np.flatnonzero(content[1:] == ord("\n"))
    last -= (content[last] == ord("\r")) & (last > 0)
    mended = None
    for at in last[_MAY_END_HYPHEN[content[last]]].tolist():
        division = _DIVISION.search(text, max(at + 1 - _LONGEST_HYPHEN, 0), at + 50)
        if not division or division.end() in passage_starts:
            continue
        start, end = division.span()
        before = text[max(start - _LONGEST_LETTER, 0) : start].decode(errors="ignore")[-1:]
        after = text[end : end + _LONGEST_LETTER].decode(errors="ignore")[:1]
        if before.isalpha() and after.isalpha():
            # Where the case changes, the hyphen is the word's own: Saint-Denis, HDZ-a.
            own = b"-" if before.isupper() != after.isupper() else b""
            mended = mended or bytearray(text)
            mended[start:end] = own.ljust(end - start, LINE_BREAK.encode())
    return bytes(mended) if mended else text


def unfinished_word(block: bytes) -> bytes:
    """The end of a block, if that is a word which goes on in the next line."""
    found = _LAST_STRING.search(block, max(len(block) - 110, 0))
    is_whole = found and not block[max(found.start() - 1, 0) : found.start()].strip()
    return found[0] if found and is_whole else b""
