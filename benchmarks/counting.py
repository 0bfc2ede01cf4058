"""Counting corpora and listing unknown words, as whole processes, beside DuckDB and lt-proc.

python -m benchmarks.counting [--folder SCRATCH] [prepare duckdb lt-proc formats vocabulary]
"""

import argparse
import json
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice, product
from pathlib import Path

from xopen import xopen

from benchmarks.timing import LEXFORGE, SHARED, Cost, measure

HRWAC_TOKENS = 2_000_000_000
DISTINCT_WORDS = 10_000_000
SMALL_FILES = 10_000
LT_PROC_SHARE = 20  # lt-proc reads every twentieth line, and its time is scaled up
PARAGRAPHS_PER_PAGE = 20
DUCKDB = r"""
import sys, duckdb
duckdb.execute('''
    SELECT word, count(*) AS n FROM (
        SELECT unnest(regexp_extract_all(line, '\p{L}+')) AS word
        FROM read_csv(?, columns={'line': 'VARCHAR'}, delim=chr(1), quote='', escape='',
                      header=false, auto_detect=false)
    ) GROUP BY word ORDER BY n DESC LIMIT 1000''', [sys.argv[1]]).fetchall()
"""


def prepare(folder: Path) -> None:
    """Write the inputs, about 9 GB, unless an earlier run has."""
    if (folder / "empty.db").exists():
        return
    lines = []
    for path in sorted(SHARED.glob("data/text/sl-*.txt.xz")):
        with xopen(path, encoding="utf-8") as file:
            lines += file
    text = "".join(lines)
    write(folder / "102MB.txt", [text])
    write(folder / "204MB.txt", [text] * 2)
    write(folder / "1GB.txt", [text] * 10)
    (folder / "ten").mkdir(exist_ok=True)
    for number in range(10):  # each starts elsewhere, or they would be copies of one file
        write(folder / "ten" / f"{number}.txt", [*lines[number:], *lines[:number]])
    write(folder / "sample.txt", lines[::LT_PROC_SHARE])
    pages = [
        lines[at : at + PARAGRAPHS_PER_PAGE] for at in range(0, len(lines), PARAGRAPHS_PER_PAGE)
    ]
    write(folder / "same.jsonl", ["".join(as_json_lines(pages))] * 10)
    vertical = "".join(as_vertical(pages))
    write(folder / "same.vert", [vertical] * 10)
    write(folder / "same.vert.gz", [vertical] * 10)
    write(folder / "vocabulary.txt", with_rare_words(lines))
    (folder / "files").mkdir(exist_ok=True)
    size = len(lines) // SMALL_FILES
    for number in range(SMALL_FILES):
        write(folder / "files" / f"{number}.txt", lines[number * size : (number + 1) * size])
    with xopen(SHARED / "data/lexicons/apertium-slv.dix.xz", encoding="utf-8") as file:
        write(folder / "slv.dix", file)
    measure(["lt-comp", "lr", folder / "slv.dix", folder / "slv.bin"])
    measure(
        [
            *LEXFORGE,
            "--store",
            folder / "empty.db",
            "import",
            folder / "slv.dix",
            "--language",
            "sl",
        ]
    )


def write(path: Path, pieces: Iterable[str]) -> None:
    with xopen(path, "wt", threads=0, encoding="utf-8") as file:
        file.writelines(pieces)


def as_json_lines(pages: list[list[str]]) -> Iterator[str]:
    for number, page in enumerate(pages):
        record = {"url": f"https://site{number % 5000}.si/{number}", "lang": "sl"}
        yield json.dumps(record | {"text": "".join(page)}, ensure_ascii=False) + "\n"


def as_vertical(pages: list[list[str]]) -> Iterator[str]:
    """In the layout of hrWaC: four columns, and a domain and a language on each paragraph."""

    @cache
    def token_lines(string: str) -> str:
        tokens = re.findall(r"\w+|\W", string)
        return "<g/>\n".join(f"{each}\t{each}\t{each.lower()}\tNcmsn\n" for each in tokens)

    for number, page in enumerate(pages):
        domain = f"site{number % 5000}.si"
        for paragraph in page:
            yield f'<p urldomain="{domain}" url="http://{domain}/{number}" lang="sl">\n<s>\n'
            yield "".join(map(token_lines, paragraph.split())) + "</s>\n</p>\n"


def with_rare_words(lines: list[str]) -> Iterator[str]:
    """The real text, with made-up words between its lines, each of which occurs once."""
    syllables = ["".join(each) for each in product("bcčdgjklmnprsštvzž", "aeiou")]
    words = islice(map("".join, product(syllables, repeat=4)), DISTINCT_WORDS)
    for line in lines:
        yield line + " ".join(islice(words, DISTINCT_WORDS // len(lines) + 1)) + "\n"


def add(folder: Path, name: str) -> Cost:
    """Count a corpus into a store that has only the lexicon, compiled."""
    shutil.rmtree(folder / "run", ignore_errors=True)
    (folder / "run").mkdir()
    shutil.copy(folder / "empty.db", folder / "run/store.db")
    lexforge(folder, "analyze", "a")
    return lexforge(folder, "corpus", "add", folder / name)


def lexforge(folder: Path, *arguments: str | Path) -> Cost:
    return measure([*LEXFORGE, "--store", folder / "run/store.db", *arguments], folder / "run/out")


def words_counted(folder: Path) -> int:
    lexforge(folder, "corpus", "list", "--format", "jsonl")
    return sum(json.loads(line)["words"] for line in (folder / "run/out").read_text().splitlines())


def add_and_list(folder: Path, name: str) -> float:
    adding, listing = add(folder, name), lexforge(folder, "oov", "--top", "1000")
    print(f"{name}: corpus add {adding}; oov --top 1000 {listing}")
    return adding.seconds + listing.seconds


def against_duckdb(folder: Path) -> None:
    for name in ("102MB.txt", "204MB.txt", "1GB.txt", "ten", "files"):
        files = folder / name if name.endswith(".txt") else folder / name / "*.txt"
        peer = measure([sys.executable, "-c", DUCKDB, files])
        print(f"DuckDB: {peer}; lexforge is {peer.seconds / add_and_list(folder, name):.2f}x")


def against_lt_proc(folder: Path) -> None:
    sample, analyser = (shlex.quote(str(folder / name)) for name in ("sample.txt", "slv.bin"))
    pipeline = (
        f"apertium-destxt < {sample} | lt-proc {analyser} | grep -o '/[*][^$]*' "
        "| sort | uniq -c | sort -rn"
    )
    peer = measure(["bash", "-o", "pipefail", "-c", pipeline]).seconds * LT_PROC_SHARE
    ratio = peer / add_and_list(folder, "102MB.txt")
    print(f"lt-proc: {peer:.0f} s, scaled from 1/{LT_PROC_SHARE}; lexforge is {ratio:.0f}x")


def formats(folder: Path) -> None:
    per_word = {}
    for name in ("1GB.txt", "same.jsonl", "same.vert", "same.vert.gz"):
        cost = add(folder, name)
        per_word[name] = cost.seconds / words_counted(folder)
        ratio = per_word[name] / per_word["1GB.txt"]
        print(f"{name}: {cost}; {per_word[name] * 1e9:.0f} ns a word, {ratio:.2f}x plain text")
    print(f"hrWaC, projected: {per_word['same.vert.gz'] * HRWAC_TOKENS / 60:.1f} minutes")


PARTS: dict[str, Callable[[Path], object]] = {
    "prepare": prepare,
    "duckdb": against_duckdb,
    "lt-proc": against_lt_proc,
    "formats": formats,
    "vocabulary": lambda folder: add_and_list(folder, "vocabulary.txt"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}; default: all")
    parser.add_argument("--folder", type=Path, help="where to keep the inputs between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        for part in ["prepare", *(arguments.parts or PARTS)]:
            PARTS[part](folder)


if __name__ == "__main__":
    main()
