"""The Hunspell files, as Hunspell itself reads them."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexforge import Project, export, import_lexicon
from lexforge.exporters import ExportOptions

pytestmark = pytest.mark.skipif(not shutil.which("hunspell"), reason="needs hunspell")

FRENCH = """<dictionary><sdefs><sdef n="n"/><sdef n="det"/><sdef n="cnjsub"/></sdefs>
<pardefs><pardef n="au"><e><p><l>au</l><r>au<s n="n"/></r></p></e>
<e r="LR"><p><l>l</l><r>au<s n="n"/></r></p></e></pardef></pardefs>
<section id="main" type="standard">
<e r="RL"><p><l><a/>nouve</l><r>nouve</r></p><par n="au"/></e>
<e r="LR"><i>nouve</i><par n="au"/></e>
<e><i>bate</i><par n="au"/></e>
<e><p><l>enfant</l><r>enfant<s n="n"/></r></p></e>
<e r="LR"><p><l>enfan</l><r>enfant<s n="n"/></r></p></e>
<e><p><l>km/h</l><r>km/h<s n="n"/></r></p></e>
<e><p><l>aujourd'hui</l><r>aujourd'hui<s n="n"/></r></p></e>
<e><p><l>parce<b/>que</l><r>parce<b/>que<s n="cnjsub"/></r></p></e>
<e r="LR"><p><l>cet</l><r>ce<s n="det"/></r></p></e></section>
<section id="elided" type="postblank">
<e r="LR"><p><l>l'</l><r>le<s n="det"/></r></p></e></section></dictionary>"""


def rejected(lines, name="speller"):
    result = subprocess.run(
        ["hunspell", "-i", "utf-8", "-d", f"./{name}", "-L"],
        input="".join(f"{line}\n" for line in lines),
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert not result.stderr
    return set(result.stdout.splitlines())


def assert_checks_exactly(project, sample=3000, **options):
    export(project, "hunspell", "speller", ExportOptions(**options))
    export(project, "wordlist", "words.txt", ExportOptions(**options))
    words = Path("words.txt").read_text("utf-8").split()
    assert not rejected(words)
    chance, letters = random.Random(1), sorted(set(filter(str.islower, "".join(words))))
    mutants = {
        word[: (cut := chance.randint(1, len(word)))] + chance.choice(letters) + word[cut + 1 :]
        for word in chance.choices([word for word in words if word.isalpha()], k=sample)
    }
    listed = Path("speller.dic").read_text("utf-8").lower().split()  # with multiwords' words
    known = {*listed, *map(str.lower, words)}
    mutants = {word for word in mutants if word.lower() not in known}
    assert rejected(mutants) == mutants


def test_it_accepts_the_standard_forms_and_no_others(project):
    assert_checks_exactly(project)
    assert Path("speller.dic").stat().st_size < Path("words.txt").stat().st_size / 4


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    stems=st.sets(st.text("ač", max_size=2), min_size=2, max_size=4),
    endings=st.sets(st.text("ač0/#", min_size=1, max_size=2), max_size=4),
)
def test_any_endings_can_be_written(tmp_path_factory, stems, endings):
    lines = [f"{stem}č{end}\t{stem}č\tNcmsn\n" for stem in stems for end in ("", *endings)]
    Path("table.tsv").write_text("".join(lines), "utf-8")
    store = tmp_path_factory.mktemp("speller") / "lexforge.db"
    import_lexicon(["table.tsv"], language="hr", store=store, columns=["form", "lemma", "tag"])
    with Project(store) as project:
        assert_checks_exactly(project, sample=30)


def test_running_text_passes_with_its_elisions_and_multiwords():
    Path("fr.dix").write_text(FRENCH, "utf-8")
    import_lexicon(["fr.dix"], language="fr")
    with Project() as project:
        export(project, "hunspell", "speller.dic")
    right = ["L’enfant - parce que cet enfant, aujourd’hui.", "km/h", "nouveau nouvel bateau"]
    wrong = {"enfan", "l'enfan", "batel"}
    assert rejected([*right, *wrong]) == wrong


def test_a_folder_gets_files_named_by_the_language(project):
    Path("folder").mkdir()
    export(project, "hunspell", "folder")
    assert rejected(["kućama", "kućima"], "folder/hr") == {"kućima"}


def test_a_real_dictionary(shared):
    import_lexicon([shared / "data/lexicons/apertium-ukr.dix.xz"], language="uk")
    with Project() as project:
        assert_checks_exactly(project)
    assert not rejected(["в", "із"])  # which the dix only analyses
