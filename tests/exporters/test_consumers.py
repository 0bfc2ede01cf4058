"""Each export against the contract of the program that loads it."""

import csv
import json
import pickle
import pickletools
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

import marisa_trie
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexforge import Project, add_corpus, export, import_lexicon
from lexforge.exporters import ExportOptions
from lexforge.formats.consumers.trie import MOST_KEYS_AT_ONCE, bytes_trie, trie_key
from lexforge.formats.spool import Spool
from lexforge.tagsets import msd_table

HOMOGRAPHS = """\
kosa	kosa	Ncfsn
kose	kosa	Ncfsg
kosom	kosa	Ncfsi
kos	kos	Ncmsn
kosa	kos	Ncmsg
kosom	kos	Ncmsi
kosovi	kos	Ncmpn
pas	pas	Ncmsn
psi	pas	Ncmpn
psi	ps	Ncmpn
da	dati	Vmr3s
dati	dati	Vmn
da	da	Cs
Kos	Kos	Npmsn
Kosa	Kos	Npmsg
"	"	Z
"""


@pytest.fixture
def homographs():
    Path("table.tsv").write_text(HOMOGRAPHS, "utf-8")
    Path("text.txt").write_text("kose kose kose kosom psi pas pas da dati dati. Kose\n", "utf-8")
    import_lexicon(["table.tsv"], language="hr", store="homographs.db")
    with Project("homographs.db") as project:
        add_corpus(project, [Path("text.txt")])
        yield project


def exported(project, format_, **options):
    export(project, format_, "out", ExportOptions(**options))
    return [line.split("\t") for line in Path("out").read_text("utf-8").split("\n")[:-1]]


def test_triples_of_a_dix_are_distinct_valid_msds(project):
    rows = exported(project, "triples")
    assert ["kućama", "kuća", "Ncfpd"] in rows
    assert ["grad", "grad", "Ncmsan"] in rows
    assert len(rows) == len(set(map(tuple, rows)))
    assert {msd for *_, msd in rows} <= msd_table("hbs").valid


@pytest.mark.parametrize("at_once", [0, MOST_KEYS_AT_ONCE])
def test_the_trie_loads_with_plain_marisa_and_holds_the_triples(project, monkeypatch, at_once):
    monkeypatch.setattr("lexforge.formats.consumers.trie.MOST_KEYS_AT_ONCE", at_once)
    monkeypatch.setattr("lexforge.formats.spool.ROWS_IN_A_PART", 2000)
    export(project, "trie", "lexicon.marisa")
    trie = marisa_trie.BytesTrie().mmap("lexicon.marisa")
    held = [[form, *value.decode().split("\t")] for form, value in trie.items()]
    assert sorted(held) == sorted(exported(project, "triples"))


@given(st.sets(st.text("abč", max_size=9), max_size=300), st.integers(1, 50))
def test_joined_tries_answer_as_one_that_marisa_builds(tmp_path_factory, words, part_size):
    pairs = [(word, f"{word[::-1]}\t{n}") for word in words for n in range(len(word) % 3 + 1)]
    rows = pl.DataFrame(pairs, {"form": pl.String, "value": pl.String}, orient="row")
    with patch("lexforge.formats.spool.ROWS_IN_A_PART", part_size):
        spool = Spool(tmp_path_factory.getbasetemp())
        spool.add(rows.select(trie_key(pl.col("form")), "value"))
        file = bytes_trie(spool.parts(), MOST_KEYS_AT_ONCE + 1)
    ours = marisa_trie.BytesTrie().frombytes(b"".join(file.pieces))
    theirs = marisa_trie.BytesTrie((key, value.encode()) for key, value in pairs)
    assert file.keys == len(ours) == len(theirs)
    for word in (*words, "", "abčx"):
        assert sorted(ours.get(word, ())) == sorted(theirs.get(word, ()))
        assert sorted(ours.items(word)) == sorted(theirs.items(word))
        assert ours.prefixes(word) == theirs.prefixes(word)


def test_hrlex_has_eight_columns_with_corpus_counts(homographs):
    rows = exported(homographs, "hrlex")
    attributes = "Type=common|Gender=feminine|Number=singular|Case=genitive"
    feats = "Case=Gen|Gender=Fem|Number=Sing"
    assert ["kose", "kosa", "Ncfsg", attributes, "NOUN", feats, "4", "363636.363636"] in rows
    assert ["dati", "dati", "Vmn"] in [row[:3] for row in rows]
    assert {tuple(row[6:]) for row in rows if row[0] == "Kos"} == {("0", "0.000000")}


def test_hrlex_gives_imported_frequencies_back_for_each_reading():
    table = "voda\tvoda\tNcfsn\t30\nvoda\tvoda\tNcfpg\t10\nvode\tvoda\tNcfsg\t0\n"
    Path("hrlex.tsv").write_text(table, "utf-8")
    import_lexicon(["hrlex.tsv"], language="hr")
    with Project() as project:
        rows = exported(project, "hrlex")
    assert sorted([row[2], *row[6:]] for row in rows) == [
        ["Ncfpg", "10", "250000.000000"],
        ["Ncfsg", "0", "0.000000"],
        ["Ncfsn", "30", "750000.000000"],
    ]


@pytest.mark.parametrize("format_", ["triples", "hrlex", "classla", "classla-lemmatizer"])
def test_an_export_can_be_imported_again(project, format_):
    export(project, format_, "table.tsv.gz")
    import_lexicon(["table.tsv.gz"], language="hr", store="again.db")
    with Project("again.db") as again:
        back = exported(again, "triples")
    words = [row for row in exported(project, "triples") if row[0] != '"']
    assert sorted(row for row in back if row[0] != '"') == sorted(words)


def test_reldi_files_answer_its_look_ups(homographs):
    assert export(homographs, "reldi", "reldi").skipped.total() == 1  # psi is no form of ps
    files = [Path("reldi", name).read_bytes() for name in ("hr.marisa", "hr.lexicon")]
    # Python 2 reads no later protocol.
    assert max(op.proto for content in files for op, *_ in pickletools.genops(content)) <= 2
    msds, lemmas = map(pickle.loads, files)
    assert sorted(msds["_kosa"[::-1]]) == [b"Ncfsn", b"Ncmsg", b"Npmsg"]
    assert {value for _, value in msds.items("mos")} == {b"Ncfsi", b"Ncmsi"}
    assert lemmas["kosa_Npmsg"] == [b"Kos"]
    assert lemmas["psi_Ncmpn"] == [b"pas"]


def test_classla_reads_every_row_with_csv_quoting_on(homographs):
    report = export(homographs, "classla", "classla.tsv")
    with Path("classla.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.reader(stream, delimiter="\t"))
    assert len(rows) == report.count == HOMOGRAPHS.count("\n") - 1
    assert report.skipped.total() == 1
    assert all(len(row) == 7 and "." in row[6] for row in rows)
    assert ["da", "da", "Cs", "Cs", "SCONJ", "_", "90909.090909"] in rows


def test_classlas_lemmatiser_meets_the_commoner_lemma_first(homographs):
    rows = exported(homographs, "classla-lemmatizer")
    assert sorted(rows) == sorted(line.split("\t") for line in HOMOGRAPHS.splitlines())
    assert [lemma for form, lemma, _ in rows if form == "kosom"] == ["kosa", "kos"]


def test_classlas_lemmatiser_meets_the_commoner_row_first():
    table = "vrata\tvrata\tNcnpg\t2\nvratima\tvrata\tNcnpd\t900\nvrata\tvrato\tNcnpg\t7\n"
    Path("hrlex.tsv").write_text(table, "utf-8")
    import_lexicon(["hrlex.tsv"], language="hr")
    with Project() as project:
        rows = exported(project, "classla-lemmatizer")
    assert [lemma for form, lemma, _ in rows if form == "vrata"] == ["vrato", "vrata"]


@pytest.mark.parametrize(
    ("line", "feats", "lost"),
    [
        ("ženy\tžena\tNcfsg", "Case=Gen|Gender=Fem|Number=Sing", {}),
        ("ženy\tžena\tNcfs9", "Gender=Fem|Number=Sing", {"9": 1}),
        ("žena\tženy\tN;NOM(PL)", "Case=Nom|Number=Plur", {}),
        ("žena\tženou\tN;INST;SG;LGSPEC1", "Case=Ins|Number=Sing", {"LGSPEC1": 1}),
    ],
)
def test_a_feature_is_written_or_counted(line, feats, lost):
    Path("czech.tsv").write_text(f"{line}\n", "utf-8")
    import_lexicon(["czech.tsv"], language="cs")
    with Project() as project:
        assert export(project, "udpipe", "out").lost == lost
    assert Path("out").read_text("utf-8").split()[-1] == feats


def test_what_msds_and_unimorph_cannot_say_is_counted(project):
    lost = export(project, "triples", "out").lost
    assert {"Aspect=perfective", "NameType=place"} <= lost.keys()
    assert not any(feature.startswith(("Case", "Gender", "VForm")) for feature in lost)
    assert not export(project, "triples", "out", ExportOptions(tags="source")).lost
    assert export(project, "unimorph", "out").lost["Gender=feminine"]


def test_morphodita_gets_each_lemma_in_one_piece(project, monkeypatch):
    monkeypatch.setattr("lexforge.formats.rows.ROWS_IN_A_BATCH", 500)
    rows = exported(project, "morphodita")
    lemmas = [lemma.encode() for lemma, _ in groupby(row[0] for row in rows)]
    assert lemmas == sorted(set(lemmas))
    assert ["kuća", "Ncfpd", "kućama"] in rows
    assert len(rows) == len(set(map(tuple, rows)))


def test_the_spacy_table_chooses_one_lemma_and_has_capitalised_keys(homographs, monkeypatch):
    monkeypatch.setattr("lexforge.formats.spool.ROWS_IN_A_PART", 4)
    assert export(homographs, "spacy", "table.json").skipped.total() == 4
    table = json.loads(Path("table.json").read_bytes())
    assert (table["kosom"], table["Kosom"], table["Kosa"]) == ("kosa", "kosa", "Kos")
    assert table["da"] == "da"


def test_spacy_lemmatises_with_the_table(project):
    import spacy

    export(project, "spacy", "table.json")
    lookups = spacy.lookups.Lookups()
    lookups.add_table("lemma_lookup", json.loads(Path("table.json").read_bytes()))
    nlp = spacy.blank("hr")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"}).initialize(lookups=lookups)
    assert [token.lemma_ for token in nlp("Kuće su u gradu")] == ["kuća", "biti", "u", "grad"]


def test_udpipe_tags_unseen_words_only_with_the_dictionary(project, capsys):
    from benchmarks import udpipe_peer

    rows = exported(project, "udpipe")
    assert ["gradom", "grad", "NOUN", "Ncmsi", "Case=Ins|Gender=Masc|Number=Sing"] in rows
    seen = ["\t".join(["1", *row, "_\t_\t_\t_\n\n"]) for row in rows if row[1] == "kuća"]
    Path("train.conllu").write_text("".join(seen), "utf-8")
    Path("test.conllu").write_text("1\tgradom" + "\t_" * 8 + "\n\n", "utf-8")
    tagged = []
    for options in ("1", "1;dictionary_file=out"):
        udpipe_peer.train("train.conllu", "model", options, "0")
        udpipe_peer.annotate("model", "test.conllu", "none")
        tagged.append("\tgrad\tNOUN\tNcmsi\t" in capsys.readouterr().out)
    assert tagged == [False, True]


def test_unimorph_puts_the_lemma_first_and_comes_back_unchanged(project):
    rows = exported(project, "unimorph")
    assert ["kuća", "kućama", "N;ESS;PL"] in rows
    assert ["biti", "smo", "V;IND;PRS;1;PL"] in rows
    import_lexicon(["out"], language="hr", store="again.db")
    Path("out").rename("imported")
    with Project("again.db") as again:
        assert sorted(exported(again, "unimorph")) == sorted(rows)


def test_the_word_list_is_sorted_words_only(homographs):
    words = [word for (word,) in exported(homographs, "wordlist")]
    assert words == sorted({line.split("\t")[0] for line in HOMOGRAPHS.splitlines()} - {'"'})
