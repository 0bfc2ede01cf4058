"""Counting corpora and listing unknown words, as whole processes, beside DuckDB and lt-proc.

python -m benchmarks.counting [PART...] [--language sl] [--folder SCRATCH]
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
from itertools import cycle, islice, product
from pathlib import Path

from xopen import xopen

from benchmarks.timing import LEXFORGE, SHARED, Cost, apart, measure
from benchmarks.workloads import DICTIONARIES, write_dictionary
from lexforge.files.opening import read_lines
from lexforge.store.schema import batches

HRWAC_TOKENS = 2_000_000_000
DISTINCT_WORDS = 10_000_000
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


class Inputs:
    """The texts of one language, each written when it is first needed: 9 GB in all."""

    def __init__(self, folder: Path, language: str) -> None:
        self.folder, self.language = folder / language, language
        self.folder.mkdir(parents=True, exist_ok=True)

    def __getitem__(self, name: str) -> Path:
        if not (path := self.folder / name).exists():
            apart(self._write, unfinished := self.folder / "unfinished" / name)
            unfinished.rename(path)
        return path

    def _write(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        if path.name == "lexicon.dix":
            write_dictionary(path, self.language)
            return
        sources = sorted(SHARED.glob(f"data/text/{self.language}-*.txt.xz"))
        lines = [f"{line}\n" for source in sources for line in read_lines(source)]
        lines *= round(100e6 / len("".join(lines).encode()))
        pages = batches(lines, PARAGRAPHS_PER_PAGE)
        match path.name:
            case "100MB.txt" | "200MB.txt" | "1000MB.txt":
                write(path, ["".join(lines)] * int(path.stem.removesuffix("00MB")))
            case "10-files" | "10000-files":
                path.mkdir(exist_ok=True)
                size = 10 * len(lines) // (files := int(path.name.removesuffix("-files")))
                everything = cycle(lines)
                for number in range(files):  # its number keeps a file from being a copy
                    write(path / f"{number}.txt", [*islice(everything, size), f"{number}\n"])
            case "sample.txt":
                write(path, lines[::LT_PROC_SHARE])
            case "same.jsonl":
                write(path, ["".join(as_json_lines(pages, self.language))] * 10)
            case "same.vert" | "same.vert.gz":
                write(path, ["".join(as_vertical(pages, self.language))] * 10)
            case "vocabulary.txt":
                write(path, with_rare_words(lines))


def write(path: Path, pieces: Iterable[str]) -> None:
    with xopen(path, "wt", threads=0, encoding="utf-8") as file:
        file.writelines(pieces)


def as_json_lines(pages: Iterable[list[str]], language: str) -> Iterator[str]:
    for number, page in enumerate(pages):
        record = {"url": f"https://site{number % 5000}.si/{number}", "lang": language}
        yield json.dumps(record | {"text": "".join(page)}, ensure_ascii=False) + "\n"


def as_vertical(pages: Iterable[list[str]], language: str) -> Iterator[str]:
    """In the layout of hrWaC: four columns, and a domain and a language on each paragraph."""

    @cache
    def token_lines(string: str) -> str:
        tokens = re.findall(r"\w+|\W", string)
        return "<g/>\n".join(f"{each}\t{each}\t{each.lower()}\tNcmsn\n" for each in tokens)

    for number, page in enumerate(pages):
        domain = f"site{number % 5000}.si"
        for paragraph in page:
            yield f'<p urldomain="{domain}" url="http://{domain}/{number}" lang="{language}">\n'
            yield "<s>\n" + "".join(map(token_lines, paragraph.split())) + "</s>\n</p>\n"


def with_rare_words(lines: list[str]) -> Iterator[str]:
    """The real text, with made-up words between its lines, each of which occurs once."""
    syllables = ["".join(each) for each in product("bcčdgjklmnprsštvzž", "aeiou")]
    words = islice(map("".join, product(syllables, repeat=4)), DISTINCT_WORDS)
    for line in lines:
        yield line + " ".join(islice(words, DISTINCT_WORDS // len(lines) + 1)) + "\n"


def add(inputs: Inputs, name: str) -> Cost:
    """Count a corpus into a store that has only the lexicon, compiled."""
    shutil.rmtree(inputs.folder / "run", ignore_errors=True)
    (inputs.folder / "run").mkdir()
    lexforge(inputs, "import", inputs["lexicon.dix"], "--language", inputs.language)
    lexforge(inputs, "analyze", "a")
    return lexforge(inputs, "corpus", "add", inputs[name])


def lexforge(inputs: Inputs, *arguments: str | Path) -> Cost:
    run = inputs.folder / "run"
    return measure([*LEXFORGE, "--store", run / "store.db", *arguments], run / "out")


def words_counted(inputs: Inputs) -> int:
    lexforge(inputs, "corpus", "list", "--format", "jsonl")
    return sum(json.loads(line)["words"] for line in read_lines(inputs.folder / "run/out"))


def add_and_list(inputs: Inputs, name: str) -> float:
    adding, listing = add(inputs, name), lexforge(inputs, "oov", "--top", "1000")
    print(f"{name}: corpus add {adding}; oov --top 1000 {listing}")
    return adding.seconds + listing.seconds


def against_duckdb(inputs: Inputs) -> None:
    for name in ("100MB.txt", "200MB.txt", "1000MB.txt", "10-files", "10000-files"):
        files = inputs[name] / "*.txt" if inputs[name].is_dir() else inputs[name]
        peer = measure([sys.executable, "-c", DUCKDB, files])
        print(f"DuckDB: {peer}; lexforge is {peer.seconds / add_and_list(inputs, name):.2f}x")


def against_lt_proc(inputs: Inputs) -> None:
    measure(["lt-comp", "lr", inputs["lexicon.dix"], compiled := inputs.folder / "lexicon.bin"])
    sample, analyser = (shlex.quote(str(path)) for path in (inputs["sample.txt"], compiled))
    pipeline = (
        f"apertium-destxt < {sample} | lt-proc {analyser} | grep -o '/[*][^$]*' "
        "| sort | uniq -c | sort -rn"
    )
    peer = measure(["bash", "-o", "pipefail", "-c", pipeline]).seconds * LT_PROC_SHARE
    ratio = peer / add_and_list(inputs, "100MB.txt")
    print(f"lt-proc: {peer:.0f} s, scaled from 1/{LT_PROC_SHARE}; lexforge is {ratio:.0f}x")


def formats(inputs: Inputs, *names: str) -> None:
    per_word = {}
    for name in ("1000MB.txt", *names):
        cost = add(inputs, name)
        per_word[name] = cost.seconds / words_counted(inputs)
        ratio = per_word[name] / per_word["1000MB.txt"]
        print(f"{name}: {cost}; {per_word[name] * 1e9:.0f} ns a word, {ratio:.2f}x plain text")
    print(f"hrWaC at the last rate: {per_word[names[-1]] * HRWAC_TOKENS / 60:.1f} minutes")


PARTS: dict[str, Callable[[Inputs], object]] = {
    "duckdb": against_duckdb,
    "lt-proc": against_lt_proc,
    "vertical": lambda inputs: formats(inputs, "same.vert"),
    "formats": lambda inputs: formats(inputs, "same.jsonl", "same.vert.gz"),
    "vocabulary": lambda inputs: add_and_list(inputs, "vocabulary.txt"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}; default: all")
    parser.add_argument("--language", default="sl", choices=DICTIONARIES)
    parser.add_argument("--folder", type=Path, help="where to keep the inputs between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(arguments.folder or Path(scratch), arguments.language)
        for part in arguments.parts or PARTS:
            PARTS[part](inputs)


if __name__ == "__main__":
    main()
