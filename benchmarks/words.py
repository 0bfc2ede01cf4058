"""Unknown words and analysis in several languages, beside lt-proc.

python -m benchmarks.words [unknown] [analyze]
"""

import json
import runpy
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from xml.etree import ElementTree

from xopen import xopen

from benchmarks.timing import LEXFORGE, SHARED, apart, measure
from lexforge import load_analyser

DATA = SHARED / "data"
TEXTS = {
    "fr": ("fra", "fr-hplt2-web"),
    "br": ("bre", "br-keb"),
    "da": ("dan", "da-hplt2-web"),
    "uk": ("ukr", "uk-hplt2-web"),
    "pl": ("pol", "pl-hplt2-web"),
}


def unpacked(path: Path) -> bytes:
    with xopen(path, "rb") as file:
        return file.read()


def lexforge(*arguments: str | Path) -> str:
    return subprocess.check_output([*LEXFORGE, *arguments], text=True, stderr=subprocess.DEVNULL)


def unknown(language: str) -> None:
    """Tokens that only lexforge calls unknown (false), and that only lt-proc does (missed)."""
    name, text = TEXTS[language]
    Path("x.dix").write_bytes(unpacked(DATA / f"lexicons/apertium-{name}.dix.xz"))
    Path("x.txt").write_bytes(unpacked(DATA / f"text/{text}.txt.xz"))
    acx = DATA / f"lexicons/apertium-{name}.acx"
    lexforge("import", "x.dix", "--language", language, "--acx", acx)
    lexforge("corpus", "add", "x.txt")
    listed = map(json.loads, lexforge("oov", "--all", "--format", "jsonl").splitlines())
    judge = runpy.run_path(str(SHARED / "judges/lt_proc.py"))
    print(language, judge["compare"](list(listed), *judge["analyse"]("x.dix", "x.txt", str(acx))))


def analyze(language: str) -> None:
    """Every distinct form of a large sample of the language, one to a line."""
    if language == "hr":
        Path("x.metadix").write_bytes(source := unpacked(DATA / "lexicons/apertium-hbs.metadix.xz"))
        resolve = runpy.run_path(str(SHARED / "judges/paradigms.py"))["resolve_croatian"]
        resolve(root := ElementTree.fromstring(source))
        Path("x.dix").write_bytes(ElementTree.tostring(root, encoding="utf-8"))
        forms = [
            x.split("\t")[0] for x in unpacked(DATA / "evidence/hr.tsv.xz").decode().split("\n")
        ]
    else:
        Path("x.dix").write_bytes(unpacked(DATA / f"lexicons/apertium-{TEXTS[language][0]}.dix.xz"))
        strings = unpacked(DATA / f"text/{language}-eltec.txt.xz").decode().split()
        forms = list(dict.fromkeys(filter(str.isalpha, strings)))
    Path("forms").write_text("\n".join(forms), "utf-8")
    lexforge("import", "x.metadix" if language == "hr" else "x.dix", "--language", language)
    compiling = apart(measure, [*LEXFORGE, "analyze", "a"])
    lexforge("export", "analyser", "-o", "x.analyser")
    started = time.perf_counter()
    load_analyser("x.analyser")
    opening, size = time.perf_counter() - started, Path("x.analyser").stat().st_size
    print(f"{language}: {size / 1e6:.1f} MB, opens in {opening * 1000:.1f} ms, made in {compiling}")

    measure(["lt-comp", "lr", "x.dix", "x.bin"])
    peer = apart(measure, ["sh", "-c", "exec lt-proc x.bin < forms"])
    ours = apart(measure, ["sh", "-c", f"exec {shlex.join(LEXFORGE)} analyze --format tsv < forms"])
    print(
        f"{len(forms):,} forms: lt-proc {peer}; lexforge {ours}, {peer.seconds / ours.seconds:.1f}x"
    )


PARTS = {"unknown": (unknown, list(TEXTS)), "analyze": (analyze, ["hr", "pl"])}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        run, languages = PARTS[part]
        for language in languages:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                run(language)
