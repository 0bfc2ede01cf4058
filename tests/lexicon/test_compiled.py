"""The compiled lexicon: as a build product, and as a file for other programs."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lexforge import add_lexeme, export
from lexforge.errors import LexforgeError
from lexforge.lexicon.compiled import from_bytes, load_analyser, to_bytes
from lexforge.project import Project
from lexforge.store import lexicons, settings

COMPILED = Path("lexforge.db.build", lexicons.COMPILED_FILE)


def knows(word):
    with Project() as project:
        return word in project.lexicon()


def test_an_exported_analyser_needs_no_store_and_no_sql(project):
    add_lexeme(project, "influencerica", like="ulica")
    export(project, "analyser", "hr.analyser")
    script = """if True:
        import sys
        from lexforge import load_analyser
        lexicon = load_analyser("hr.analyser")
        (reading, *_) = lexicon.analyze("INFLUENCERICOM")
        (lexeme,) = lexicon.lookup(reading.lemma)
        print(lexicon.inflect(lexeme)[0].form, {"sqlalchemy", "polars"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [
        "influencerica",
        "set()",
    ]


def test_a_lexicon_comes_back_whole(project):
    lexicon = project.lexicon()
    again = from_bytes(to_bytes(lexicon))
    assert again.lexemes == lexicon.lexemes
    assert dict(again.paradigms) == dict(lexicon.paradigms)
    assert (again.patterns, again.spelling) == (lexicon.patterns, lexicon.spelling)


def test_any_damage_is_noticed(project):
    content = to_bytes(project.lexicon())
    for at in [*range(48), *range(48, len(content), len(content) // 40)]:
        flipped = content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]
        for damaged in (flipped, content[:at]):
            Path("file").write_bytes(damaged)
            with pytest.raises(LexforgeError, match="export analyser"):
                load_analyser("file")


def test_new_words_are_known_without_compiling_again(project):
    compiled = COMPILED.read_bytes()
    add_lexeme(project, "influencerica", like="ulica")
    assert knows("influencericom")
    assert COMPILED.read_bytes() == compiled


def test_a_file_that_lags_far_behind_or_is_damaged_is_compiled_again(project, monkeypatch):
    monkeypatch.setattr(settings, "_STAMPS_KEPT", 1)
    add_lexeme(project, "influencerica", like="ulica")
    add_lexeme(project, "youtuberica", like="ulica")
    assert knows("influencericom")
    assert "youtubericom" in load_analyser(COMPILED)
    COMPILED.write_bytes(b"")
    assert knows("influencericom")


def test_a_restored_backup_does_not_answer_from_the_file_of_its_future(project):
    project.store.close()
    shutil.copy("lexforge.db", "backup")
    COMPILED.unlink()
    with Project() as later:
        add_lexeme(later, "influencerica", like="ulica")
    COMPILED.unlink()
    assert knows("influencericom")
    future = COMPILED.read_bytes()

    shutil.copy("backup", "lexforge.db")
    with Project() as restored:
        add_lexeme(restored, "youtuberica", like="ulica")  # the same revision, by another road
    COMPILED.unlink()
    COMPILED.write_bytes(future)
    assert (knows("youtubericom"), knows("influencericom")) == (True, False)
