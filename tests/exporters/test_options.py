"""What goes into an export, and where it may be written."""

import gzip
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from lexforge import LexforgeError, Project, add_corpus, add_lexeme, export, import_lexicon
from lexforge.exporters import FORMATS, ExportOptions
from lexforge.store import rounds, schema
from lexforge.tagsets import Readings, tagset_of

OF_WORDS = [name for name in FORMATS if "script" in FORMATS[name].options]
TAGS = "n nt sg pl nom gen ins pr dat sent odd"
DIX = f"""<dictionary><sdefs>{"".join(f'<sdef n="{tag}"/>' for tag in TAGS.split())}</sdefs>
<pardefs>
<pardef n="yat">
  <group var="ijek"><e><i>ije</i></e></group>
  <group var="ek"><e><i>e</i></e></group>
</pardef>
<pardef n="sel/o__n">
  <e><p><l>o</l><r>o<s n="n"/><s n="nt"/><s n="sg"/><s n="nom"/></r></p></e>
  <e><p><l>a</l><r>o<s n="n"/><s n="nt"/><s n="pl"/><s n="gen"/></r></p></e>
  <e r="LR"><p><l>â</l><r>o<s n="n"/><s n="nt"/><s n="pl"/><s n="gen"/></r></p></e>
</pardef>
<pardef n="k__pr">
  <e r="LR"><p><l/><r><s n="pr"/><s n="dat"/></r></p></e>
  <e r="LR"><p><l>a</l><r><s n="pr"/><s n="dat"/></r></p></e>
  <e r="RL"><p><l><a/></l><r><s n="pr"/><s n="dat"/></r></p></e>
</pardef>
</pardefs>
<section id="main" type="standard">
<e lm="selo"><i>sel</i><par n="sel/o__n"/></e>
<e lm="selo"><i>sel</i><par n="sel/o__n"/></e>
<e lm="mlijeko"><i>ml</i><par n="yat"/><i>k</i><par n="sel/o__n"/></e>
<e lm="ostrvo" lang="sr"><i>ostrv</i><par n="sel/o__n"/></e>
<e lm="Novo Selo"><i>Novo<b/>Sel</i><par n="sel/o__n"/></e>
<e lm="k"><i>k</i><par n="k__pr"/></e>
<e lm="hm"><p><l>hm</l><r>hm<s n="odd"/></r></p></e>
<e><re>[.?]</re><p><l/><r><s n="sent"/></r></p></e>
</section></dictionary>
"""


def imported(content, language="hr", name="lexicon.dix", store="lexforge.db"):
    Path(name).write_text(content, "utf-8")
    import_lexicon([name], language=language, store=store)
    return Project(store)


def lines(project, format_="triples", **options):
    export(project, format_, "out", ExportOptions(**options))
    return Path("out").read_text("utf-8").replace("\t", " ").splitlines()


def test_rows_are_mapped_once_each_and_the_rest_is_counted(store_location):
    with imported(DIX, store=store_location) as project:
        assert lines(project) == [
            ". . Z",
            "? ? Z",
            "k k Sd",
            "ka k Sd",
            "mlijeko mlijeko Ncnsn",
            "mlijeka mlijeko Ncnpg",
            "mlijekâ mlijeko Ncnpg",
            "selo selo Ncnsn",
            "sela selo Ncnpg",
            "selâ selo Ncnpg",
        ]
        assert export(project, "triples", "out").skipped == {
            "forms of several words, which have no one MSD": 3,
            "no rule for <odd>": 1,
        }


def test_another_variety_includes_what_was_added_here():
    project = imported(DIX)
    add_lexeme(project, "pero", like="selo")
    serbian = lines(project, "wordlist", language="sr")
    assert {"mleko", "ostrvo", "pero"} <= set(serbian)
    assert "mlijeko" not in serbian
    with pytest.raises(LexforgeError, match="no variety 'sl'"):
        lines(project, language="sl")


def test_analysis_only_forms_reach_taggers_but_not_spell_checkers():
    project = imported(DIX)
    assert lines(project, "wordlist") == ["hm", "k", "ka", "mlijeka", "mlijeko", "sela", "selo"]
    assert "selâ" in lines(project, "wordlist", analysis_only=True)
    assert "selâ selo Ncnpg" not in lines(project, analysis_only=False)


def test_a_spell_checker_gets_correct_variants_and_no_others():
    def row(form, direction=""):
        return f'<e r="{direction}"><p><l>{form}</l><r>koji<s n="n"/><s n="pl"/></r></p></e>'

    rows = [row("kojim"), row("kojima", "LR"), row("kojimâ", "LR")]
    rows += [row("kojim", "LR"), row("kojim", "RL")]  # repeats, and no call to the post-generator
    text = DIX.replace("</pardefs>", f'<pardef n="koji">{"".join(rows)}</pardef></pardefs>')
    project = imported(text.replace("</section>", '<e lm="koji"><par n="koji"/></e></section>'))
    assert [word for word in lines(project, "wordlist") if "koj" in word] == ["kojim", "kojima"]
    assert [each.generable for each in project.lexicon().analyze("kojim")] == [True]


@pytest.mark.parametrize("language", [None, "sr"])
def test_since_keeps_only_later_additions(language):
    project = imported(DIX)
    before = datetime.now(UTC) - timedelta(minutes=1)
    add_lexeme(project, "pero", like="selo")
    assert lines(project, "wordlist", since=before, language=language) == ["pera", "pero"]


@pytest.mark.parametrize("format_", OF_WORDS)
def test_every_format_can_be_empty_and_repeats_itself_exactly(project, format_):
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    assert export(project, format_, "empty", ExportOptions(since=tomorrow)).count == 0
    contents = []
    for path in map(Path, "ab"):
        if FORMATS[format_].suffixes:
            path.mkdir()
        export(project, format_, path)
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        contents.append([file.read_bytes() for file in files])
    assert contents[0] == contents[1]
    assert all(contents[0])


def test_a_dix_in_another_language_keeps_its_tags():
    project = imported(re.sub("</?group.*?>", "", DIX), language="cs")
    assert {"hm hm <odd>", "Novo Selo Novo Selo <n><nt><sg><nom>"} <= set(lines(project))
    udpipe = "selo selo NOUN <n><nt><sg><nom> Case=Nom|Gender=Neut|Number=Sing"
    assert udpipe in lines(project, "udpipe")
    with pytest.raises(LexforgeError, match="one of: source"):
        lines(project, tags="msd")


def test_slovene_tags_come_back_as_imported_unless_asked_otherwise():
    table = "miza\tmiza\tSozei\nmize\tmiza\tSozer\nmizi\tmiza\tSozed\nmizo\tmiza\tSo?\n"
    project = imported(table, "sl", "table.tsv")
    assert sorted(lines(project)) == table.replace("\t", " ").splitlines()
    assert {"mize miza Ncfsg", "mizo miza So?"} <= set(lines(project, tags="msd"))
    assert "miza Ncfsg mize" in lines(project, "morphodita")
    assert "mize miza NOUN Sozer Case=Gen|Gender=Fem|Number=Sing" in lines(
        project, "udpipe", tags="msd-sl"
    )


def test_a_users_mapping_overrides_single_lemmas():
    Path("mine.toml").write_text(
        """rules = [
          { lemmas = ["selo"], lemma = "Selo", msd = "Np*" },
          { lemmas = ["mlijeko"], tags = "*.pl.*", skip = "no plural" },
          { tags = "<odd>", msd = "I" },
        ]"""
    )
    found = set(lines(imported(DIX), mapping=Path("mine.toml")))
    assert {"sela Selo Npnpg", "mlijeko mlijeko Ncnsn", "hm hm I"} <= found
    assert not {"sela selo Ncnpg", "mlijeka mlijeko Ncnpg"} & found


def test_a_lemma_can_be_one_of_the_forms_in_exports_and_look_ups_alike():
    Path("mine.toml").write_text('rules = [{ tags = "n.*", lemma = "{Ncnpg}" }]')
    project = imported(DIX)
    assert "mlijeko mlijeka Ncnsn" in lines(project, mapping=Path("mine.toml"))
    look_up = Readings(project, tagset_of(project, Path("mine.toml")))
    assert look_up("Mlijeko") == (("mlijeka", "Ncnsn"),)


def test_the_store_and_the_source_are_not_overwritten():
    project = imported(DIX)
    Path("link.dix").symlink_to("lexicon.dix")
    Path("text.txt").write_text("selo i sela")
    add_corpus(project, [Path("text.txt")])
    for name in ("lexicon.dix", "link.dix", "text.txt"):
        with pytest.raises(LexforgeError, match="--force"):
            export(project, "triples", name)
    with pytest.raises(LexforgeError, match="the store itself"):
        export(project, "triples", "lexforge.db", force=True)
    assert Path("lexicon.dix").read_text("utf-8") == DIX
    export(project, "wordlist", "lexicon.dix", force=True)
    assert Path("lexicon.dix").read_text("utf-8").startswith("hm\n")


@pytest.mark.parametrize("format_", ["triples", "wordlist"])
def test_force_spares_a_table_that_has_changed_since_its_import(format_):
    table = Path("words.tsv")
    table.write_text("lipa\tlipa\tNcfsn\nlipe\tlipa\tNcfsg\n")
    import_lexicon([table], language="hr")
    with Project() as project:
        export(project, "triples", table, force=True)
        table.write_text(newer := table.read_text() + "lipi\tlipa\tNcfsd\n")
        with pytest.raises(LexforgeError, match="changed since it was imported"):
            export(project, format_, table, force=True)
        assert table.read_text() == newer
        import_lexicon([table])
        for _ in range(2):
            export(project, format_, table, force=True)
        assert "lipi" in table.read_text()


def test_a_failure_leaves_the_earlier_files(monkeypatch):
    project = imported(DIX)
    export(project, "reldi", "reldi")
    before = {file: file.read_bytes() for file in Path("reldi").iterdir()}
    add_lexeme(project, "pero", like="selo")

    def full_disk(*_, **__):
        raise OSError("No space left on device")

    monkeypatch.setattr("lexforge.formats.consumers.reldi.likeliest", full_disk)
    for folder in ("reldi", "new"):
        with pytest.raises(OSError, match="No space"):
            export(project, "reldi", folder)
    assert {file: file.read_bytes() for file in Path("reldi").iterdir()} == before
    assert not Path("new").exists()


def test_the_command_streams_compresses_and_explains(run):
    imported(DIX)
    piped = run("export", "triples", "-o", "-")
    assert "no rule for <odd>" in piped.stderr
    run("export", "triples", "-o", "triples.gz")
    assert gzip.decompress(Path("triples.gz").read_bytes()).decode() == piped.stdout
    run("export", "triples", "-o", "again.gz")
    assert Path("again.gz").read_bytes() == Path("triples.gz").read_bytes()
    assert "'triples'?" in run("export", "tripels", "-o", "x", fails=True).stderr
    assert "no round 3" in run("export", "trie", "-o", "x", "--since-round", 3, fails=True).stderr
    assert "not take --tags" in run("export", "dix", "-o", "x", "--tags", "msd", fails=True).stderr
    assert not Path("x").exists()


def test_the_command_exports_what_was_added_since_a_round_or_a_date(project, run):
    add_lexeme(project, "vlog", like="grad")
    with project.store.writing() as db:
        rounds.add(db, rounds.Round(1, schema.now(), 0, 0, 0, ""))
    add_lexeme(project, "blog", like="grad")
    since_round = run("export", "wordlist", "-o", "-", "--since-round", 1).stdout.split()
    since_date = run("export", "wordlist", "-o", "-", "--since", "2001-01-01").stdout.split()
    assert {word[:4] for word in since_round} == {"blog"}
    assert {word[:4] for word in since_date} == {"blog", "vlog"}


def test_own_word_classes_without_a_upos_are_named_until_they_are_mapped():
    Path("el.tsv").write_text("form\tlemma\ttag\nφως\tφως\tουσ.εν\nφώτα\tφως\tουσ.πλ\n", "utf-8")
    Path("el.toml").write_text('universal = [{ msd = "ουσ*", upos = "NOUN" }]', "utf-8")
    import_lexicon(["el.tsv"], language="el", store="el.db")
    with Project("el.db") as project:
        assert "UPOS X: ουσ." in export(project, "udpipe", "out").warnings[0]
        assert not export(project, "udpipe", "out", ExportOptions(mapping=Path("el.toml"))).warnings
    assert Path("out").read_text("utf-8").count("\tNOUN\t") == 2
