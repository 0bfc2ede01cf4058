"""A few seeded trials of `benchmarks.mishaps`, and other things that happen to a command."""

import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.mishaps import SIGNALS, Mishap, Trials
from lexforge.counting import add_corpus, collection, list_corpora, remove_corpus, word_counts
from lexforge.curation.cards import next_card
from lexforge.curation.rounds import run_round
from lexforge.curation.verdicts import Verdict, decide
from lexforge.project import Project
from lexforge.store import queue, rounds
from lexforge.store.decisions import Action

LEXFORGE = (sys.executable, "-m", "lexforge")


@pytest.fixture(scope="module")
def reviewed(queued_store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mishaps") / "reviewed"
    shutil.copytree(queued_store.parent, folder)
    with Project(folder / "lexforge.db") as project:
        decide(project, "ana", next_card(project, "ana").item, Verdict(Action.REJECT, "typo"))
    return folder


@pytest.mark.parametrize(
    ("name", "signals"),
    [
        ("first-import", [signal.SIGKILL]),
        ("newer-import", [signal.SIGKILL]),
        ("corpus-add", SIGNALS),
        ("round", [signal.SIGKILL]),
        ("copy", SIGNALS),
        ("merge", [signal.SIGKILL]),
        ("decide", [signal.SIGKILL]),
        ("queue", [signal.SIGTERM]),
        ("reldi", [signal.SIGTERM]),
    ],
)
def test_a_command_recovers_from_a_stop_and_from_a_full_disk(reviewed, tmp_path, name, signals):
    trials, chance = Trials(reviewed, name, tmp_path), random.Random(name)
    assert {trials.stop(chance, number) for number in signals} == {"stopped"}
    assert trials.fill_disk(room=3000) == "refused"


def stop(*_):
    raise KeyboardInterrupt


def test_what_a_killed_round_queued_does_not_outlive_its_corpus(queued, item, monkeypatch):
    Path("spam.txt").write_text("je zrakomlat " * 9)
    add_corpus(queued, ["spam.txt"])
    with monkeypatch.context() as killing, pytest.raises(KeyboardInterrupt):
        killing.setattr(queue, "drop_older", stop)
        run_round(queued)
    assert item("zrakomlat")
    remove_corpus(queued, ["spam.txt"])
    run_round(queued)
    assert item("zrakomlat") is None


def test_a_round_that_lost_its_lock_gives_way_to_one_that_finished(queued):
    with queued.store.writing() as db, pytest.raises(rounds.RoundRunningError, match="meanwhile"):
        rounds.add(db, rounds.latest(db))


def test_a_corpus_of_another_label_is_counted_after_a_kill_too(project, monkeypatch):
    Path("srwac.jsonl").write_text('{"text": "zrakomlat", "lang": "sr"}\n')
    with monkeypatch.context() as killing, pytest.raises(KeyboardInterrupt):
        killing.setattr(collection, "_all_of_a_sister", stop)
        add_corpus(project, ["srwac.jsonl"])
    assert 0 in [file.words for file in list_corpora(project)]
    assert add_corpus(project, ["srwac.jsonl"]).ignored_labels
    assert "zrakomlat" in word_counts(project)["form"]


@pytest.mark.parametrize("command", ["analyze kuća", "export expanded -o -"])
def test_a_closed_pipe_ends_a_command_quietly(project, command):
    shutil.rmtree(project.store.build_folder)  # as before the first command
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*LEXFORGE, *command.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (1, b"")


def test_a_store_in_a_read_only_folder_can_be_read_and_copied(project):
    # Root heeds permissions only without this capability.
    heeding = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if heeding and subprocess.run(shlex.join([*heeding, "true"]), shell=True).returncode:
        pytest.skip("needs a user who cannot write everywhere")
    project.store.close()
    (shelf := Path("shelf")).mkdir()
    shutil.copy("lexforge.db", shelf / "hr.db")
    shelf.chmod(0o555)

    def run(*arguments):
        command = [*heeding, *LEXFORGE, "--store", shelf / "hr.db", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    assert "lexemes" in run("copy", "restored.db").stdout
    assert "Make the file and its folder writable" in run("reviewer", "add", "ana").stderr
    assert "is read-only" in run("export", "dix", "-o", shelf / "hr.dix").stderr
    shelf.chmod(0o755)


def test_a_signal_that_arrives_in_a_finaliser_still_stops_the_command():
    script = """
import signal, time, weakref
from lexforge.cli.stopping import stopping_tidily
with stopping_tidily():
    try:
        weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)
        time.sleep(20)
        print("went on")
    finally:
        print("unwound", flush=True)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (-signal.SIGTERM, "unwound\n")
    assert result.stderr.startswith("Stopped.")


def test_a_copy_that_is_stopped_in_its_last_steps_has_its_counts(reviewed, tmp_path):
    trials = Trials(reviewed, "copy", tmp_path)
    last = trials.undisturbed.steps
    for step in range(last - 3, last + 1):
        assert trials.suffer(Mishap(signal.SIGTERM, step=step)) == "stopped"
