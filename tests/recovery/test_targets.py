"""No result is written over a store or an input, by whatever name."""

import shutil
from pathlib import Path

import pytest

from lexforge.counting import add_corpus
from lexforge.errors import LexforgeError
from lexforge.exporters import ExportOptions, export
from lexforge.files.models import check_target
from lexforge.store.copying import copy_store

WRITERS = {
    "export": lambda project, name: export(project, "dix", name, force=True),
    "folder": lambda project, name: export(project, "reldi", name, force=True),
    "model": lambda _, name: check_target(Path(name)),
    "copy": lambda project, name: copy_store(project.store, name),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=list(WRITERS))
def test_no_part_of_any_store_is_a_target(project, sample_store, write):
    shutil.copy(sample_store, "other.db")
    Path("soft").symlink_to("lexforge.db")
    Path("hard").hardlink_to("lexforge.db")
    Path("folder").symlink_to("lexforge.db.build")
    names = ["lexforge.db", "soft", "hard", "lexforge.db.build/counts/../../lexforge.db"]
    names += ["lexforge.db-wal", "lexforge.db-shm", "other.db", "other.db-journal"]
    names += ["lexforge.db.build", "folder/listing.json.gz", "folder/counts/new"]
    for name in names:
        with pytest.raises(LexforgeError, match=r"the store|already exists"):
            write(project, name)


def test_an_export_spares_its_mapping_and_a_corpus_in_its_folder(project):
    Path("mine.toml").write_text("rules = []")
    Path("same.toml").hardlink_to("mine.toml")
    with pytest.raises(LexforgeError, match="an input"):
        export(project, "triples", "same.toml", ExportOptions(mapping=Path("mine.toml")))

    Path("out").mkdir()
    Path("out/hr.lexicon").write_text("selo i sela")
    add_corpus(project, ["out"])
    with pytest.raises(LexforgeError, match="--force"):
        export(project, "reldi", "out")
    assert [path.read_text() for path in Path("out").iterdir()] == ["selo i sela"]


def test_a_plot_and_a_report_are_refused_before_the_work(project, run):
    Path("gold.conllu").touch()
    Path("plot.png").symlink_to("gold.conllu")
    arguments = ("gold.conllu", "a.conllu", "b.conllu", "--plot", "plot.png")
    assert "an input" in run("tagger", "compare", *arguments, fails=True).stderr
    assert "no folder" in run("round", "--report", "none/round.json", fails=True).stderr
    assert not project.build_path("ranker.npz").exists()


def test_a_copy_is_not_put_beside_the_log_of_an_earlier_store(project):
    Path("restored.db-wal").write_text("of a crashed store that was moved away")
    with pytest.raises(LexforgeError, match="earlier store"):
        copy_store(project.store, "restored.db")
    assert list(Path().glob("restored*")) == [Path("restored.db-wal")]
