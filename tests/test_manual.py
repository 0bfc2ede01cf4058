"""The manual's examples run, page by page, on small stand-ins for the files that they name.

A block is `sh`, `python`, `crontab`, or something to read. One that opens with a second word, as
in "```toml sk.toml", is saved under that name, unless it is a script to run. A new file in an
example needs a line in STAND_INS.
"""

import bz2
import gzip
import lzma
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import chdir
from importlib.util import find_spec
from inspect import signature
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

import lexforge
from lexforge import Project, progress
from lexforge.cli import app
from lexforge.curation.cards import next_card
from lexforge.curation.verdicts import Verdict, decide
from lexforge.files.conllu import Sentence, Word
from lexforge.tagsets import Readings, tagset_of
from tests.conftest import SAMPLE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(set(ROOT.glob("docs/*.md")) - {ROOT / "docs/commands.md"})]

# Commands that are checked by the real command line's parser, and not run.
ONLY_PARSED = {
    r"(^| )review( |$)": "stays up; tests/review/test_browser.py starts it",
    r"://": "needs a server; tests/counting/test_cluster.py and tests/store use real ones",
}
# Other programs that the examples call, and this test does not.
NOT_RUN = {
    "make": "runs these tests",
    "pip": "needs a package index",
    "python": "makes an environment, or runs a benchmark on third-party data",
    "source": "enters that environment",
    "git": "needs the network",
    "dask": "stays up",
    "hunspell": "tests/exporters/test_hunspell.py runs it",
    "udpipe": "tests/exporters/test_consumers.py trains it through its Python binding",
}
# What an example needs besides the `dev` extra, by a word that shows it.
NEEDS = {"segmenter train": "torch"}

# Bash runs the examples, but hands each `lexforge` to this process, which has done its imports.
PRELUDE = """
set -e -o pipefail
exec 3<&0 4>&1 </dev/null >&2
lexforge() {
    cat >"$CALL.in"
    printf '%s\\0' "$PWD" "${LEXFORGE_STORE-}" "$@" >"$CALL.arguments"
    echo >&4
    read -r <&3
    cat "$CALL.out"
}
""" + "".join(f"{program}() {{ :; }}\n" for program in NOT_RUN)


def dictionary(_):
    return (SAMPLE / "hr.dix").read_text("utf-8")


def two_varieties(_):
    one = dictionary(_).replace("<e lm=", '<e alt="oc" lm=', 1)
    return one.replace("<e lm=", '<e alt="oc@aran" lm=', 1)


def text(_):
    return (SAMPLE / "hr.txt").read_text("utf-8")


def words(_):
    return "\n".join(re.findall(r"\w+", text(_))[:60])


def frequencies(_):
    return "".join(f"{word}\t{n}\n" for word, n in Counter(words(_).split()).items())


def vertical(_):
    return f'<text id="1">\n<p>\n<s>\n{words(_)}\n</s>\n</p>\n</text>\n'


def triples(project):
    nouns = ["kuća", "grad", "jezero"]
    readings, lexicon = Readings(project), project.lexicon()
    forms = {
        row.form for each in lexicon.lexemes if each.lemma in nouns for row in lexicon.inflect(each)
    }
    rows = sorted((lemma, form, tag) for form in forms for lemma, tag in readings(form))
    return "".join(f"{form}\t{lemma}\t{tag}\n" for lemma, form, tag in rows)


def spreadsheet(_):
    return "form;lemma;tag\nlipa;lipa;Ncfsn\nlipe;lipa;Ncfsg\n"


def treebank(project):
    """The sample's known words, each with its first reading."""
    readings, tagset = Readings(project), tagset_of(project)

    def word(number, form):
        reading = readings(form)[0]
        upos, features = tagset.universal(reading)
        return Word(str(number), form, reading.lemma, upos, reading.tag, features or "_")

    sentences = (
        filter(readings, re.findall(r"\w+", each)) for each in text(project).split(". ")[:30]
    )
    return "".join(str(Sentence([word(*each) for each in enumerate(s, 1)])) for s in sentences)


def segmentations(_):
    return (ROOT / "tests/segmentation/sl-model-labelled.tsv").read_text("utf-8")


STAND_INS = {
    "apertium-hbs.metadix": dictionary,
    "apertium-hbs.metadix.xz": dictionary,
    "apertium-hbs/apertium-hbs.hbs.metadix": dictionary,
    "apertium-dan/apertium-dan.dan.dix": dictionary,
    "apertium-oci.metadix": two_varieties,
    "Sloleks.3.0.zip": triples,
    "patterns_for_generation.tsv": lambda _: "G1.2.d\tGgdn: ~ti, Ggdspe: ~m\n",
    "my-words.csv": spreadsheet,
    "web-text/page.txt": text,
    "news/page.txt": text,
    "besedila/page.txt": text,
    "dawiki-latest-pages-articles.xml.bz2": text,
    "da_ddt-ud-dev.conllu": lambda _: str(Sentence([Word("1", "lajka", "lajkati", "VERB")])),
    "news.txt": text,
    "dump.gz": text,
    "words.txt": words,
    "terms.csv": lambda _: "lemma,like,gender\nzaslon,prozor,\ntipkovnica,,f\n",
    "frequencies.tsv": frequencies,
    "hrWaC/01.xml.gz": vertical,
    "hrWaC2.1.01.xml.gz": vertical,
    **dict.fromkeys(["train.conllu", "dev.conllu", "test.conllu", "udpipe.conllu"], treebank),
    "hr500k-dev.conllu": treebank,
    **dict.fromkeys(["words.tsv", "test.tsv"], segmentations),
}


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".zip":
        with ZipFile(path, "w") as archive:
            archive.writestr("part.tsv", content)
    else:
        packers = {".bz2": bz2.compress, ".gz": gzip.compress, ".xz": lzma.compress}
        path.write_bytes(packers.get(path.suffix, bytes)(content.encode()))


def blocks(page):
    return [
        token
        for token in MarkdownIt().parse(page.read_text("utf-8"))
        if token.type in ("fence", "code_block")
    ]


def parse_only(arguments):
    def disarm(command):
        command.callback = None
        for child in getattr(command, "commands", {}).values():
            disarm(child)

    disarm(command := get_command(app))
    command.main(arguments, "lexforge", standalone_mode=False)


def serve(call):
    """Run the lexforge command that PRELUDE has written down in the files `call.*`."""
    folder, store, *arguments = call.with_suffix(".arguments").read_text("utf-8").split("\0")[:-1]
    arguments = ["--store", store, *arguments] if store else arguments
    line = shlex.join(arguments)
    print("$ lexforge", line)
    with (
        call.with_suffix(".in").open(encoding="utf-8") as stdin,
        call.with_suffix(".out").open("w", encoding="utf-8") as stdout,
        patch.multiple(sys, stdin=stdin, stdout=stdout),
        patch.object(progress, "_shown"),  # A command turns it on for the whole process.
        chdir(folder),
    ):
        if any(re.search(pattern, line) for pattern in ONLY_PARSED):
            parse_only(arguments)
        else:
            briefly = ["--passes", "1"] if re.search("(tagger|segmenter) train", line) else []
            assert not app([*arguments, *briefly], standalone_mode=False), line


def run_shell(script, call):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    environment = os.environ | {"CALL": str(call)}
    with subprocess.Popen(["bash", "-c", PRELUDE + script], env=environment, **pipes) as shell:
        for _ in shell.stdout:
            serve(call)
            shell.stdin.write(b"\n")
    assert shell.returncode == 0, script


@pytest.fixture(scope="module")
def reviewed_store(queued_store, tmp_path_factory):
    """The sample after a round and one decision."""
    folder = tmp_path_factory.mktemp("reviewed")
    shutil.copytree(queued_store.parent, folder, dirs_exist_ok=True)
    with Project(folder / "lexforge.db") as project:
        card = next_card(project, "me")
        decide(project, "me", card.item, Verdict.accept(card.candidates[0].lexeme))
    return folder / "lexforge.db"


@pytest.mark.parametrize(
    "page", [each for each in PAGES if blocks(each)], ids=lambda page: page.name
)
def test_the_examples_run(page, reviewed_store, tmp_path_factory):
    code = "".join(block.content for block in blocks(page))
    with Project(reviewed_store) as project:
        for name, content in STAND_INS.items():
            if name.partition("/")[0] in code:
                save(Path(name), content(project))
    for clone in re.findall(r"git clone \S+/(\S+)", code):
        Path(clone, ".git").mkdir(parents=True)  # A diff's paths begin at the repository.
    if not re.search(r"(?m)^lexforge import |import_lexicon\(", code):
        for name in ("lexforge.db", "hr.db"):
            shutil.copy(reviewed_store, name)
            shutil.copytree(f"{reviewed_store}.build", f"{name}.build")

    names, missing = {}, []
    for block in blocks(page):
        place = f"{page.name}:{block.map[0] + 1}"
        assert block.info, f"{place}: fence this block and name its language: sh, python, text..."
        language, _, file_name = block.info.partition(" ")
        if lacking := [
            m for word, m in NEEDS.items() if word in block.content and not find_spec(m)
        ]:
            missing += lacking
        elif file_name and language != "sh":
            save(Path(file_name), block.content)
        elif language == "sh":
            run_shell(block.content, tmp_path_factory.mktemp("shell") / "call")
        elif language == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), names)
        elif language == "crontab":
            parse_only(shlex.split(re.search(r"/lexforge ([^>\n]*)", block.content)[1]))
    if missing:
        pytest.skip(f"all ran but the examples that need {', '.join(missing)}")


@pytest.mark.parametrize(
    "script", ["lexforge status --sizes", "lexforge review --port none", "lexforge status", "false"]
)
def test_a_wrong_example_fails(script, tmp_path):
    with pytest.raises(Exception, match=r"--sizes|integer|no store|false"):
        run_shell(f"{script}\ntrue", tmp_path / "call")


def test_the_python_page_has_every_public_name_with_its_real_parameters():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in lexforge.__all__ if name not in page] == []
    for name, parameters in re.findall(r"`(\w+)\((.*?)\)`", page):
        keywords = set(re.findall(r"(\w+)=", parameters))
        assert keywords <= set(signature(getattr(lexforge, name)).parameters), name
