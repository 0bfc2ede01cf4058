"""Build products and the store's own file, damaged, deleted, moved and swapped."""

import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.mishaps import tables_of
from lexforge.counting import Options, add_corpus, word_counts
from lexforge.curation.activity import read_log
from lexforge.curation.adding import add_lexeme
from lexforge.curation.cards import next_card
from lexforge.curation.rounds import run_round
from lexforge.errors import LexforgeError
from lexforge.exporters import export
from lexforge.formats.dix.writing import dix_bytes
from lexforge.importers import import_lexicon
from lexforge.project import Project
from lexforge.ranking import last_ranker
from lexforge.store import rounds
from lexforge.store.copying import copy_store
from lexforge.store.database import StoreError

BUILD = Path("lexforge.db.build")
OTHER_DIX = """<dictionary><sdefs><sdef n="ij"/></sdefs><section id="main" type="standard">
<e lm="hm"><p><l>hm</l><r>hm<s n="ij"/></r></p></e></section></dictionary>"""


def flipped(content, seed=0):
    chance, changed = random.Random(seed), bytearray(content)
    for place in chance.sample([n for n, byte in enumerate(content) if byte], 3):
        changed[place] ^= 1 << chance.randrange(8)
    return changed


def results():
    with Project() as project:
        export(project, "expanded", "out.txt")
        return Path("out.txt").read_bytes(), word_counts(project).rows()


def test_counts_and_the_listing_come_back_after_any_damage(project):
    Path("other.dix").write_text(OTHER_DIX)
    import_lexicon(["other.dix"], language="hr", store="other.db")
    with Project("other.db") as other:
        add_corpus(other, ["other.dix"], Options(format="text"))
    wanted = results()

    def products(folder):
        patterns = ("listing*", "counts/words-*", "counts/part-*")
        return [path for pattern in patterns for path in folder.glob(pattern)]

    damages = [
        lambda path, _: path.unlink(),
        lambda path, _: path.write_bytes(path.read_bytes()[:-9]),
        lambda path, _: path.write_bytes(flipped(path.read_bytes())),
        lambda path, others: shutil.copy(others, path),
    ]
    for damage in damages:
        for path, others in zip(products(BUILD), products(other.store.build_folder), strict=False):
            damage(path, others)
        assert results() == wanted
    shutil.rmtree(BUILD)
    assert results() == wanted


def test_a_round_with_nothing_new_mends_the_ranker_and_its_own_lock(queued_store):
    shutil.copytree(queued_store.parent, ".", dirs_exist_ok=True)
    (ranker := BUILD / "ranker.npz").write_bytes(flipped(ranker.read_bytes())[:-1])
    (BUILD / rounds.LOCK_FILE).write_text("not a lock" * 99)
    with Project() as project:
        assert not run_round(project).changed
        assert last_ranker(project).predict(["romobilom"])[0].candidates


def test_counts_outlive_their_text_until_both_are_gone(project):
    Path("a b.txt").write_text("zrakomlat")
    add_corpus(project, ["a b.txt"])
    wanted = word_counts(project)
    Path("a b.txt").unlink()
    next(BUILD.glob("counts/words-*")).unlink()
    assert word_counts(project).equals(wanted)

    shutil.rmtree(BUILD)
    with pytest.raises(LexforgeError, match=r"are lost.*corpus remove '.*a b.txt'"):
        word_counts(project)
    Path("moved.txt").write_text("zrakomlat")
    add_corpus(project, ["moved.txt"])
    assert word_counts(project).equals(wanted)


def test_the_file_alone_has_every_commit_and_its_log_has_none(project):
    shutil.copy("lexforge.db", "old.db")
    add_lexeme(project, "romobil", like="prozor")
    shutil.copy("lexforge.db", "new.db")
    shutil.copy("lexforge.db-wal", "old.db-wal")  # as when a backup is put back after a crash
    with Project("new.db") as new, Project("old.db") as old:
        assert "romobil" in new.lexicon() and "romobil" not in old.lexicon()
        assert word_counts(new).equals(word_counts(project))


def test_a_link_to_a_store_shares_its_round_lock(project):
    Path("link.db").symlink_to("lexforge.db")
    with (
        rounds.exclusive(project.store),
        Project("link.db") as linked,
        pytest.raises(rounds.RoundRunningError),
    ):
        run_round(linked)


def test_a_damaged_store_works_or_says_so(queued_store):
    content, refusals = queued_store.read_bytes(), 0
    for seed in range(16):
        path = Path(f"{seed}.db")
        path.write_bytes(flipped(content, seed) if seed else content[:-20_000])
        try:
            with Project(path) as project:
                lexicon = project.lexicon()
                assert sum(len(lexicon.inflect(each)) for each in lexicon.lexemes)
                dix_bytes(project), read_log(project), next_card(project, "ana")
        except StoreError as refusal:
            refusals += "backup" in str(refusal)
    assert refusals > 4


def test_a_command_and_a_round_name_damage(project, run):
    with closing(sqlite3.connect("lexforge.db")) as db, db:
        db.execute("UPDATE paradigms SET endings = '[[' WHERE name = 'žen/a__n'")
    shutil.rmtree(BUILD)  # the compiled lexicon would still answer rightly
    assert "lexforge.db is damaged" in run("inflect", "žena", fails=True).stderr
    with pytest.raises(StoreError, match="is damaged"):
        run_round(project)


def test_a_copy_mends_a_damaged_index(project):
    wanted = tables_of("lexforge.db")
    project.store.close()
    with closing(sqlite3.connect("lexforge.db")) as db:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'ix_lexemes_lemma'"
        (page,), (size,) = db.execute(query).fetchone(), db.execute("PRAGMA page_size").fetchone()
    with Path("lexforge.db").open("rb+") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    with pytest.raises(StoreError, match="backup"):
        tables_of("lexforge.db")
    copy_store(project.store, "mended.db")
    assert tables_of("mended.db") == wanted
