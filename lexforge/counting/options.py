"""What counting takes from the lexicon. A file that was counted otherwise is counted again."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from xxhash import xxh3_64_hexdigest

import corpora
from lexforge.counting.reading import counts_folder
from lexforge.files.writing import replacing
from lexforge.project import Project


def for_lexicon(project: Project) -> Callable[[corpora.Options], corpora.Options]:
    """A function that gives options the lexicon's script, marks and multiwords."""
    lexicon = project.lexicon()
    spelling = lexicon.spelling
    table, marks = spelling.transliteration, spelling.marks + spelling.punctuation
    listed = _multiword_file(set(lexicon.multiwords), counts_folder(project))
    return lambda options: replace(options, transliteration=table, marks=marks, multiwords=listed)


def _multiword_file(needed: set[str], folder: Path) -> str:
    """The name of a file in the folder that lists at least these.

    The lexicon stops listing "parce que" once "parce" is known alone. The file keeps it, since
    another name would have the corpus read again.
    """
    contents = {path.name: path.read_bytes() for path in folder.glob("multiwords-*.txt")}
    undamaged = [content for name, content in contents.items() if name == _name_of(content)]
    longest = max(undamaged, key=len, default=b"")
    if not needed <= (listed := set(filter(None, longest.decode().split("\n")))):
        longest = "\n".join(sorted(needed | listed)).encode()
        with replacing(folder / _name_of(longest)) as file:
            file.write(longest)
    return _name_of(longest) if longest else ""


def _name_of(content: bytes) -> str:
    return f"multiwords-{xxh3_64_hexdigest(content)}.txt"
