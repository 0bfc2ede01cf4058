"""A project's counts are always those of its files, each once."""

import gzip
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from random import Random

import pytest

from corpora import counting as batching
from corpora import streams, strings, tally
from lexforge.counting import (
    Options,
    add_corpus,
    concordances,
    counts_stamp,
    list_corpora,
    parts,
    remove_corpus,
    word_counts,
)
from lexforge.curation.adding import add_lexeme
from lexforge.errors import LexforgeError
from lexforge.exporters import export
from lexforge.importers import import_lexicon
from lexforge.project import Project
from tests.conftest import SAMPLE


def counts(project):
    return dict(word_counts(project)["form", "count"].iter_rows())


def pages(*labelled):
    return "".join(json.dumps({"lang": code, "text": text}) + "\n" for code, text in labelled)


def pipe(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))


def test_add_change_and_remove(open_new, store_location, write):
    project = open_new(store_location)
    assert word_counts(project).is_empty()
    empty = counts_stamp(project)
    first, second = write("web/a.txt", "pas i mačka"), write("web/b.txt", "pas")
    assert len(add_corpus(project, ["web", first]).counted) == 2
    assert counts(project) == {"pas": 2, "i": 1, "mačka": 1}
    stamp = counts_stamp(project)

    again = add_corpus(project, ["web"])
    assert (len(again.unchanged), again.counted, counts_stamp(project)) == (2, [], stamp)

    write("web/a.txt", "miš")
    assert "changed" in list_corpora(project)[0].state
    assert counts_stamp(project) != stamp
    assert counts(project) == {"pas": 1, "miš": 1}

    with pytest.raises(LexforgeError, match="not among the corpora"):
        remove_corpus(project, [second, "we"])
    remove_corpus(project, [second])
    assert counts(project) == {"miš": 1}
    remove_corpus(project, ["web"])
    assert (counts(project), counts_stamp(project)) == ({}, empty)


def test_a_change_that_keeps_size_and_time_is_noticed(project, write):
    path = write("a.txt", "pas")
    add_corpus(project, [path])
    modified = path.stat().st_mtime_ns
    os.utime(write("a.txt", "kos"), ns=(modified, modified))
    assert counts(project) == {"kos": 1}


def test_copies_count_once_until_the_last_is_removed(project, write):
    add_corpus(project, [write("a.txt", "pas")])
    added = add_corpus(project, [write("a.gz", gzip.compress(b"pas"))])
    assert (len(added.copies), counts(project)) == (1, {"pas": 1})
    assert sum(file.words for file in list_corpora(project)) == 1
    remove_corpus(project, ["a.txt"])
    assert counts(project) == {"pas": 1}


def test_a_moved_file_keeps_its_counts_and_is_not_counted_twice(project, write):
    old = write("a.txt", "pas")
    add_corpus(project, [old, write("b.txt", "kos")])
    new = old.rename(old.with_name("c.txt"))
    remove_corpus(project, ["b.txt"])
    assert len(add_corpus(project, [old]).failed) == 1
    assert (counts(project), concordances(project, ["pas"])) == ({"pas": 1}, {"pas": []})

    shutil.rmtree(project.store.build_folder)
    with pytest.raises(LexforgeError, match=r"corpus remove .*a\.txt"):
        word_counts(project)
    add_corpus(project, [new])
    assert counts(project) == {"pas": 1}
    assert [file.path for file in list_corpora(project)] == [str(new)]


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b.replace(b"pas", b"kos")]
)
def test_damaged_counts_are_rebuilt_with_the_same_options(project, write, damage):
    add_corpus(project, [write("a.txt", "pas čaša".encode("cp1250"))], Options(encoding="cp1250"))
    for path in project.store.build_folder.glob("counts/*"):
        path.write_bytes(damage(path.read_bytes()))
    assert counts(project) == {"pas": 1, "čaša": 1}
    assert add_corpus(project, ["a.txt"]).unchanged


def test_standard_input_survives_the_build_folder(open_new, store_location, monkeypatch):
    project = open_new(store_location)
    for _ in range(2):
        pipe(monkeypatch, gzip.compress(b"pas pas"))
        added = add_corpus(project, ["-"])
    assert added.copies
    shutil.rmtree(project.store.build_folder)
    assert counts(project) == {"pas": 2}
    remove_corpus(project, [list_corpora(project)[0].path])
    assert counts(project) == {}


def test_a_file_damaged_late_adds_nothing_and_spares_the_others(project, write):
    write("web/bad.gz", gzip.compress(b"smece " * 3_000_000)[:-20])
    write("web/good.txt", "pas")
    added = add_corpus(project, ["web", "absent.txt"])
    assert [len(added.counted), len(added.failed), counts(project)] == [1, 2, {"pas": 1}]
    assert len(list_corpora(project)) == 1


def test_a_file_that_becomes_damaged_is_left_out_until_repaired(project, write):
    add_corpus(project, [write("a.txt", "pas")])
    write("a.txt", b"pas \xff")
    assert counts(project) == {}
    assert "0xff" in list_corpora(project)[0].state
    write("a.txt", "kos")
    assert counts(project) == {"kos": 1}


def test_text_labelled_as_another_language_is_left_out(project, write):
    path = write("a.jsonl", pages(("hrv_Latn", "tjedan"), ("sr", "nedelja"), (None, "dan")))
    assert add_corpus(project, [path]).counted[0].skipped == {"passages labelled sr": 1}
    assert set(counts(project)) == {"tjedan", "dan"}
    add_corpus(project, [path], Options(languages=["any"]))
    assert set(counts(project)) == {"tjedan", "nedelja", "dan"}


def test_labels_give_way_only_to_a_corpus_that_is_all_in_a_sister_variety(project, write, run):
    write("english", pages(("en", "dog")))
    for _ in range(2):
        assert "--language CODE" in run("corpus", "add", "english", fails=True).stderr
    assert add_corpus(project, [write("srwac", pages(("sr", "nedelja")))]).ignored_labels
    assert counts(project) == {"nedelja": 1}


def test_scripts_lists_and_text_merge(open_new, write):
    project = open_new(language="sr")
    add_corpus(project, [write("a.txt", "Љубав и пас"), write("b.tsv", "pas\t10\nkos\t3\n")])
    assert word_counts(project).rows() == [
        ("pas", 11, None, 0),
        ("kos", 3, None, 0),
        ("Ljubav", 1, 1, 0),
        ("i", 1, 1, 0),
    ]
    found = concordances(project, ["ljubav", "kos"])
    assert ([line.word for line in found["ljubav"]], found["kos"]) == (["Љубав"], [])


@pytest.mark.parametrize("seed", range(3))
def test_files_counted_together_come_apart_without_their_text(open_new, write, monkeypatch, seed):
    for module, name in ((tally, "_TEXT_BYTES"), (tally, "_USES"), (strings, "_MOST_STRINGS")):
        monkeypatch.setattr(module, name, 20 * 3**seed)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 97)
    random = Random(seed)
    words = [f"{a}{b}{mark}" for a in "pkL" for b in ("as", "os") for mark in ("", ".", ",pas.")]
    texts = [write(f"{n}.txt", " ".join(random.choices(words, k=5 * n))) for n in range(1, 11)]
    paths = [write("list.tsv", "pas\t10\nmiš\t3\n"), *texts]
    together, apart = open_new("together.db"), open_new("apart.db")
    add_corpus(together, paths)
    for path in paths[seed::2]:
        add_corpus(apart, [path])
    for path in paths:
        path.unlink()

    remove_corpus(together, set(paths) - set(paths[seed::2]))

    assert word_counts(together).rows() == word_counts(apart).rows()
    assert list_corpora(together) == list_corpora(apart)


def test_lost_uses_are_counted_again_and_unused_ones_go(project, write, monkeypatch):
    add_corpus(project, [write(f"{word}.txt", word) for word in ("pas", "kos", "miš")])
    (uses,) = project.store.build_folder.glob("counts/uses-*")
    uses.write_bytes(b"damaged")
    remove_corpus(project, ["pas.txt"])
    assert counts(project) == {"kos": 1, "miš": 1}
    monkeypatch.setattr(parts, "_SECONDS_TO_KEEP_UNCLAIMED", -1)
    remove_corpus(project, ["kos.txt"])
    assert counts(project) == {"miš": 1}
    remove_corpus(project, ["miš.txt"])
    assert counts(project) == {}
    assert not list(project.store.build_folder.glob("counts/uses-*"))


def test_many_parts_merge_in_stages(project, write, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_FILES", 2)
    add_corpus(project, [write(f"web/{n}.txt", f"pas {'a' * (n + 1)}") for n in range(41)])
    remove_corpus(project, ["web/0.txt"])
    assert counts(project) == {"pas": 40} | {"a" * n: 1 for n in range(2, 42)}


def test_the_store_and_a_name_that_is_not_utf8_are_not_counted(project, write, tmp_path):
    (tmp_path / "lexicon.tsv").unlink()
    write("a.txt", "pas")
    write(os.fsdecode(b"\xe8.txt"), "kos")
    for _ in range(2):
        (failed,) = add_corpus(project, ["."]).failed
        assert "Rename" in failed.problem
    assert counts(project) == {"pas": 1}


@pytest.mark.skipif(os.cpu_count() == 1, reason="the pipe would hold up the only worker")
def test_a_killed_run_resumes(project, write, tmp_path):
    write("a.txt", "pas")
    os.mkfifo(tmp_path / "never")
    process = subprocess.Popen(
        [sys.executable, "-m", "lexforge", "corpus", "add", "a.txt", "never"]
    )
    while process.poll() is None and not list_corpora(project):
        time.sleep(0.05)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert add_corpus(project, ["a.txt"]).unchanged
    assert counts(project) == {"pas": 1}


def test_commands(project, write, run):
    write("a.txt", "Moj pas laje.")
    write("b.txt", b"\xe8a\x9aa")
    result = run("corpus", "add", "a.txt", "b.txt", "-", stdin="kos", fails=True)
    assert "Counted 4 words in 2 files" in result.stdout
    assert "b.txt:1: byte 0xe8" in result.stderr
    line = json.loads(run("corpus", "examples", "pas", "--format", "jsonl").stdout)
    assert line["left"] + line["word"] + line["right"] == "Moj pas laje."
    run("corpus", "remove", "a.txt")
    (listed,) = run("corpus", "list", "--format", "jsonl").stdout.splitlines()
    assert json.loads(listed)["path"].startswith("stdin:")


def test_a_file_can_be_set_back_to_utf8(project, write, run):
    add_corpus(project, [write("a.txt", "čaša".encode("cp1250"))], Options(encoding="cp1250"))
    write("a.txt", "čaša")
    run("corpus", "add", "a.txt", "--encoding", "utf-8")
    assert counts(project) == {"čaša": 1}


def test_an_encoding_for_one_file_leaves_the_others_alone(project, write, run):
    write("web/a.txt", "Naša")
    bad = write("web/b.txt", "čaša".encode("cp1250"))
    assert f"corpus add {bad} --encoding" in run("corpus", "add", "web", fails=True).stderr
    for options in (Options(encoding="cp1250"), Options(languages=["any"])):
        assert not add_corpus(project, ["web"], options).failed
        assert counts(project) == {"Naša": 1, "čaša": 1}


def test_the_projects_own_folder_gives_only_its_texts(write):
    import_lexicon([SAMPLE / "hr.dix"], language="hr")
    with Project() as project:
        add_lexeme(project, "romobil", like="prozor")
        written = ["dix", "diff", "expanded", "triples", "hrlex", "unimorph", "wordlist", "trie"]
        for format_ in written:
            export(project, format_, f"out-{format_}")
        for name in ("a.txt", "a.txt~", "web/a.txt.bak"):
            write(name, f"Moj pas laje{'.' * len(name)}")
        assert len(add_corpus(project, ["."]).passed_over) == len(written) + 2
        assert counts(project) == {"Moj": 1, "pas": 1, "laje": 1}
        assert add_corpus(project, [".", "out-wordlist"]).counted


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_texts_follow_their_project_to_another_folder(open_new, write, move):
    write("old/a.txt", "pas laje")
    project = open_new("old/lexforge.db")
    add_corpus(project, ["old/a.txt"])
    project.store.close()
    move("old", "new")
    write("new/a.txt", "pas laje\nkos")
    with Project("new/lexforge.db") as moved:
        add_corpus(moved, ["new/a.txt"])
        assert counts(moved) == {"pas": 1, "laje": 1, "kos": 1}
        assert concordances(moved, ["kos"])["kos"]


def test_a_command_leaves_the_whole_store_in_one_file(project, write, run):
    write("a.txt", "pas")
    project.store.close()
    run("corpus", "add", "a.txt")
    assert not project.store.path.with_suffix(".db-wal").exists()
