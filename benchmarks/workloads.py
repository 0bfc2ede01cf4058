"""The inputs of `python -m benchmarks`, in three sizes, and of the usual size in Slovene."""

import lzma
import re
import runpy
import shutil
from collections.abc import Iterator
from copy import deepcopy
from itertools import chain, islice
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.timing import SHARED
from lexforge.files.conllu import read_conllu
from lexforge.files.opening import read_lines
from lexforge.languages import find_language
from lexforge.tagging.tokenising import tokenise

SAMPLE = Path(__file__).parents[1] / "tests/sample"
DATA = SHARED / "data"
# Of the lists of words, the treebank, the segmentations and the text to tag.
SHARES = {"small": 0.01, "usual": 0.1, "large": 1, "slovene": 0.1}
WORDS = 100_000
LISTED = 2000
TOKENS_TO_TAG = 1_000_000
# The large lexicon and corpus have every word ten times: as it is, and after each of these.
SYLLABLES = ("ba", "ce", "di", "fo", "gu", "hle", "kri", "mlo", "tvu")
DICTIONARIES = {"hr": "hbs", "sl": "slv", "pl": "pol", "uk": "ukr", "fr": "fra"}
# The words that features ask about, as environment variables. NEW inflects like LEMMA.
_ROLES = ("CODE", "LEMMA", "FORM", "SLIP", "NEW", "UNKNOWN")
WORDS_OF = {
    words[0]: dict(zip(_ROLES, words, strict=True))
    for words in (
        ("hr", "ulica", "ulicama", "kuca", "plutica", "lajkati"),
        ("sl", "ulica", "ulicami", "hisa", "plutica", "lajkati"),
    )
}
_WORD = re.compile(r"[^\W\d_]+")


def language_of(size: str) -> str:
    return "sl" if size == "slovene" else "hr"


def write_workload(size: str, folder: Path) -> None:
    """Write the files that `features.py` names, unless an earlier run has."""
    if (folder / "segments.tsv").exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    if size == "small":
        shutil.copy(SAMPLE / "hr.dix", folder / "lexicon.dix")
        shutil.copy(SAMPLE / "hr.txt", folder / "corpus.txt")
    elif size == "slovene":
        write_dictionary(folder / "lexicon.dix", "sl")
        lines = chain.from_iterable(map(read_lines, sorted(DATA.glob("text/sl-*.txt.xz"))))
        write(folder / "corpus.txt", (f"{line}\n" for line in islice(lines, 0, None, 6)), 1e9)
    else:
        syllables = SYLLABLES if size == "large" else ()
        write_lexicon(folder / "lexicon.dix", syllables)
        write_corpus(folder / "corpus.txt", syllables)

    share, language = SHARES[size], language_of(size)
    lines = read_lines(folder / "corpus.txt")
    words = dict.fromkeys(chain.from_iterable(map(_WORD.findall, islice(lines, 100_000))))
    write(folder / "words.txt", (f"{word}\n" for word in words), share * WORDS)
    stems = (word.lower() for word in words if len(word) > 4)
    listed = (f"{stem}nica\t{WORDS_OF[language]['LEMMA']}\n" for stem in stems)
    write(folder / "lemmas.tsv", chain(["lemma\tlike\n"], listed), share * LISTED)

    tokens = 0
    with (folder / "text.conllu").open("w", encoding="utf-8") as file:
        for sentence in tokenise(read_lines(folder / "corpus.txt"), find_language(language)):
            file.write(str(sentence))
            if (tokens := tokens + len(sentence.words)) >= share * TOKENS_TO_TAG:
                break

    sentences = list(read_conllu(DATA / f"tagged/{language}-train.conllu.xz"))
    write(folder / "treebank.conllu", map(str, sentences), share * len(sentences))
    rows = list(read_lines(DATA / "segmented/cs-train.tsv.xz"))
    write(folder / "segments.tsv", (f"{row}\n" for row in rows), share * len(rows))


def write(path: Path, pieces: Iterator[str], count: float) -> None:
    path.write_text("".join(islice(pieces, round(count))), "utf-8")


def write_dictionary(path: Path, language: str) -> None:
    if language == "hr":
        write_lexicon(path, ())
        return
    packed = DATA / f"lexicons/apertium-{DICTIONARIES[language]}.dix.xz"
    path.write_bytes(lzma.decompress(packed.read_bytes()))


def write_lexicon(path: Path, syllables: tuple[str, ...]) -> None:
    """The Croatian view of apertium-hbs, as a plain dix that lttoolbox reads too."""
    root = ElementTree.fromstring(
        lzma.decompress((DATA / "lexicons/apertium-hbs.metadix.xz").read_bytes())
    )
    runpy.run_path(str(SHARED / "judges/paradigms.py"))["resolve_croatian"](root)
    for section in root.iter("section"):
        entries = [each for each in section if each.get("lm") and each[0].tag in ("i", "p")]
        for syllable in syllables:
            for entry in map(deepcopy, entries):
                entry.set("lm", prefixed(entry.attrib["lm"], syllable))
                for part in entry[0] if entry[0].tag == "p" else [entry[0]]:
                    part.text = prefixed(part.text or "", syllable)
                section.append(entry)
    ElementTree.ElementTree(root).write(path, encoding="utf-8")


def write_corpus(path: Path, syllables: tuple[str, ...]) -> None:
    lines = chain.from_iterable(map(read_lines, sorted(DATA.glob("text/hr-*.txt.xz"))))
    text = "".join(f"{line}\n" for line in lines)
    marked = _WORD.sub(lambda word: prefixed(word[0], "\0", "\1"), text) if syllables else ""
    with path.open("w", encoding="utf-8") as file:
        file.write(text)
        for syllable in syllables:
            file.write(marked.replace("\0", syllable).replace("\1", syllable.title()))


def prefixed(word: str, small: str, capital: str = "") -> str:
    """Zagreb stays a name: Bazagreb."""
    if word[:1].isupper():
        return (capital or small.title()) + word[0].lower() + word[1:]
    return small + word
