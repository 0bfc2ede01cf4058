import csv
import gzip
import io
import itertools
import unicodedata
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.tables import split
from lexforge.errors import LexforgeError
from lexforge.exporters import ExportOptions, export

ROWS = [
    ("ljudje", "človek", "Ncmpn"),
    ("človek", "človek", "Ncmsn"),
    ("človeka", "človek", "Ncmsg"),
    ("hiša", "hiša", "Ncfsn"),
    ("hiše", "hiša", "Ncfsg"),
    ("lema", "lema", "Ncfsn"),
    ("leme", "lema", "Ncfsg"),
    ("pes", "pes", "Ncmsn"),
    ("psa", "pes", "Ncmsg"),
    ("0,5", "0,5", "Mdc"),
]


def tsv(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


HEADER = ("Form", "Lemma", "MSD")
VARIANTS = {
    "clean": tsv(ROWS),
    "bom and crlf": "\ufeff" + tsv(ROWS).replace("\n", "\r\n"),
    "old Mac": tsv(ROWS).replace("\n", "\r"),
    "decomposed": unicodedata.normalize("NFD", tsv(ROWS)),
    "joined files": "\ufeff" + tsv(ROWS[:3]) + "\ufeff" + tsv(ROWS[3:]),
    "pasted from the web": tsv(ROWS).replace("hiše", "hi\xadše").replace("pes", "pes\u200b", 1),
    "commas": saved(ROWS),
    "semicolons": saved([HEADER, *ROWS], delimiter=";"),
    "Excel's hint": "sep=;\n" + saved(ROWS, delimiter=";"),
    "all quoted": saved([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "quoted tabs": saved(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL),
    "spaces": tsv(ROWS).replace("\t", "  "),
    "padded": tsv(ROWS).replace("\t", " \t "),
    "title": saved([("Nouns, 2026", "", ""), ("", "", ""), HEADER, *ROWS], delimiter=";"),
    "title, no header": "My nouns; second draft\n\n" + tsv(ROWS),
    "comment": "# form, lemma, tag\n" + saved(ROWS),
    "empty rows": "\n\n" + tsv([*ROWS[:3], ("", "", ""), (), *ROWS[3:], (" ",)]),
    "empty columns": saved([("", *row, "", "") for row in [HEADER, *ROWS]], delimiter=";"),
    "Slovene header": tsv([("Oblika", "Iztočnica", "Oznaka"), *ROWS]),
    "unknown header": tsv([("Alak", "Szótő", "Kód"), *ROWS]),
    "half known header": tsv([("Zapis", "Lema", "Koda"), *ROWS]),
    "repeated header": tsv([HEADER, *ROWS[:4], HEADER, *ROWS[4:]]),
    "row numbers": tsv([("id", *HEADER), *((str(n), *row) for n, row in enumerate(ROWS))]),
    "equals sign": tsv([(form, "=" if form == lemma else lemma, tag) for form, lemma, tag in ROWS]),
    "tabs, note over two lines": saved(
        [("note", *HEADER), *((('a\n"b" c', "a\tb")[n % 2], *row) for n, row in enumerate(ROWS))],
        delimiter="\t",
    ),
    "note over two lines": saved([(*HEADER, "note"), *((*row, "a\nb") for row in ROWS)]),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_gives_the_same_lexicon_however_it_was_saved(stored, variant):
    stored.put(VARIANTS[variant])
    assert stored.rows() == sorted(ROWS)
    assert stored.lemmas() == ["0,5", "hiša", "lema", "pes", "človek"]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_columns_may_come_in_any_order_without_a_header(stored, order):
    stored.put(tsv([row[n] for n in order] for row in ROWS))
    assert stored.rows() == sorted(ROWS)


@pytest.mark.parametrize("row", ROWS)
def test_a_table_of_one_row(stored, row):
    stored.put(tsv([row]))
    assert stored.rows() == [row]


def test_a_word_is_not_taken_for_a_header(stored):
    rows = [("oblika", "oblika", "Ncfsn"), ("leme", "lema", "Ncfsg"), ("lema", "lema", "Ncfsn")]
    stored.put(tsv(rows))
    assert stored.rows() == sorted(rows)


def test_a_treebank_is_imported_when_its_columns_are_named(stored):
    row = "1\tpsa\tpes\tNOUN\tNcmsg\t_\t_\t_\t_\t_\n"
    stored.put(row, columns=["-", "form", "lemma", "-", "tag"])
    assert stored.rows() == [("psa", "pes", "Ncmsg")]


def test_columns_can_be_named(stored):
    stored.put("x\tgo\twent\tpast\ny\tbe\twas\tpast\n", columns=["-", "lemma", "form", "tag"])
    assert stored.rows() == [("was", "be", "past"), ("went", "go", "past")]


@given(
    st.lists(st.lists(st.text('a,;" \t', min_size=1, max_size=4).map("a{}".format), min_size=2)),
    st.sampled_from(",;"),
)
def test_cells_are_read_as_csv_wrote_them(rows, delimiter):
    lines = saved(rows, delimiter=delimiter).splitlines()
    assert list(split(lines, delimiter, "")) == rows


def test_another_encoding_is_named_not_guessed(stored):
    with pytest.raises(LexforgeError, match=r"words.tsv:1: .*--encoding"):
        stored.put(tsv(ROWS).encode("cp1250"))
    for encoding in ("cp1250", "utf-16"):
        stored.put(tsv(ROWS).encode(encoding), encoding=encoding)
        assert stored.rows() == sorted(ROWS)


def test_unusable_rows_are_counted_by_reason(stored):
    bad = [("hiši", "hiša"), ("", "pes", "Ncmsd"), ("a" * 201, "a", "X"), ("a\0", "a", "X")]
    bad.append(("#NAME?", "pes", "Ncmsl"))
    source = stored.put(tsv([*ROWS, *bad])).source
    assert stored.rows() == sorted(ROWS)
    assert source.skipped == {
        "rows without a tag": 1,
        "rows without a form": 1,
        "rows with a cell of over 200 characters": 1,
        "rows with a control character": 1,
        "rows with a formula's error": 1,
    }
    assert any("words.tsv:11" in warning for warning in source.warnings)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("form\tlemma\ttag\n", "no row"),
        ("hiša\t120\npes\t80\n", "corpus add"),
        ("hiša\npes\n", "cannot find a form"),
        ("To je bil lep dan in vsi so šli domov.\nPes pa je ostal tam.\n", "cannot find a form"),
        ("hiša\thiša\nhiše\thiša\n", "cannot find a form"),
        ('hiša,hiša,Ncfsn\nhiše,hiša,Ncfsg\n"pes,pes,Ncmsn\n', "words.tsv:3: a quoted cell"),
        ('<?xml version="1.0"?><TEI></TEI>', "root <TEI>"),
        ("<doc>\n<s>\n" + tsv(ROWS) + "</s>\n", "a corpus .vertical"),
        ("1\tpsa\tpes\tNOUN\tNcmsg\t_\t_\t_\t_\t_\n", "a corpus .conllu"),
        ('{"text": "hiša, hiše"}\n', "a corpus .jsonl"),
        (b"\xd0\xcf\x11\xe0", "CSV UTF-8"),
        (b"PK\x03\x04broken", "Cannot unpack"),
        (gzip.compress(tsv(ROWS).encode())[:-12], "cut short"),
    ],
)
def test_what_is_no_lexicon_is_refused_and_leaves_no_store(stored, content, message):
    with pytest.raises(LexforgeError, match=message):
        stored.put(content)
    assert not stored.location.exists()


def test_hrlex_1_3(stored):
    stored.put(
        '"\t"\tZ\t_\tPUNCT\t_\t900\t0.9\n'
        "#\t#\tZ\t_\tPUNCT\t_\t7\t0.007\n"
        "voda\tvoda\tNcfsn\tType=common|Case=nominative\tNOUN\tCase=Nom\t40\t0.04\n"
        "voda\tvod\tNcmsg\tType=common|Case=genitive\tNOUN\tCase=Gen\t2\t2e-03\n"
        "voda\tvoda\tNcfpg\tType=common|Case=genitive\tNOUN\tCase=Gen\t0\t0.0\n"
        "vode\tvoda\tNcfsg\tType=common|Case=genitive\tNOUN\tCase=Gen\t30\t0.03\n",
        language="hr",
    )
    assert stored.lemmas() == ['"', "#", "vod", "voda"]
    (voda,) = stored.details("voda")
    assert voda.of_row("voda", "Ncfsn") == {"frequency": 40, "per million": 0.04}
    assert counts_of_voda(stored) == (40, 30)


def counts_of_voda(stored):
    (voda,) = stored.details("voda")
    cells = ("voda", "Ncfsn"), ("vode", "Ncfsg")
    return tuple(voda.of_row(*cell).get("frequency", 0) for cell in cells)


@pytest.mark.parametrize(
    ("written", "counts"),
    [
        (("1.200", "30"), (1200, 30)),
        (("1,200,000", "1\xa0000"), (1_200_000, 1000)),
        (("1,250", "0,5"), (1.25, 0.5)),
        (("12.0", "1e3"), (12, 1000)),
        (("n/a", "30"), (0, 30)),
        (("NaN", "inf"), (0, 0)),
    ],
)
def test_counts_as_spreadsheets_write_them(stored, written, counts):
    text = "form;lemma;tag;Freq.\nvoda;voda;Ncfsn;{}\nvode;voda;Ncfsg;{}\n".format(*written)
    warnings = stored.put(text).source.warnings
    assert counts_of_voda(stored) == counts
    assert bool(warnings) == (0 in counts)


def test_hrlex_1_2(stored):
    stored.put("voda\tvoda\tNcfsn\t40\t0.0004\nvode\tvoda\tNcfsg\t30\t0.0003\n", language="hr")
    assert counts_of_voda(stored) == (40, 30)


@pytest.mark.parametrize("tail", ["", "\tNoun Type=proper\tPROPN Case=Gen"])
def test_a_starred_sloleks_form_is_known_but_not_generated(stored, tail):
    rows = [
        "Pierre\tPierre\tNpmsn\t9\t",
        "Pierra\tPierre\tNpmsg\t5\t",
        "Pierrea\tPierre\tNpmsg\t1\t*",
    ]
    stored.put("".join(f"{row}{tail}\r\n" for row in rows))
    assert stored.rows(generable=False) == [("Pierrea", "Pierre", "Npmsg")]
    assert stored.details("Pierre")[0].of_row("Pierrea", "Npmsg") == {"frequency": 1, "norm": "*"}


def test_a_flag_that_first_occurs_late_in_a_file(stored):
    rows = "".join(f"b{n}\tb{n}\tX\t1\n" for n in range(6000))
    stored.put(rows + "Pierrea\tPierre\tNpmsg\t1\t*\n")
    assert stored.rows(generable=False) == [("Pierrea", "Pierre", "Npmsg")]


def test_ids_of_the_sloleks_3_table_keep_homonyms_apart(stored):
    header = "FORM LEMMA MSD-sl MSD-en UPOS UFEATS RFPM STANDARD STATUS ID"
    rows = [
        "list list Somei Ncmsn NOUN Case=Nom 2.5 standard manual LE_1",
        "lista list Somer Ncmsg NOUN Case=Gen 1.0 standard manual LE_1",
        "list list Somei Ncmsn NOUN Case=Nom 0.5 standard auto LE_2",
        "listu list Somer Ncmsg NOUN Case=Gen 0.0 non-standard auto LE_2",
    ]
    assert stored.put(tsv(map(str.split, [header, *rows]))).source.tagset == "msd-sl"
    first, second = stored.details("list")
    assert (first.lexeme, second.lexeme["id"]) == ({"STATUS": "manual", "id": "LE_1"}, "LE_2")
    assert first.of_row("list", "Somei") == {"per million": 2.5}
    assert stored.rows(generable=False) == [("listu", "list", "Somer")]


def test_tags_keep_homonyms_apart_but_not_the_genders_of_a_numeral(stored):
    words = {
        "klop": "klop:Ncmsn klopa:Ncmsg klop:Ncfsn klopi:Ncfsg",
        "hiša": "hiša:Ncfsn hiše:Ncfsg",
        "pet": "pet:Mlcmpn pet:Mlcfpn petih:Mlcfpg",
        "lep": "lep:Agpmsnn lepa:Agpfsn lepši:Agcmsny lepo:Rgp",
    }
    rows = [(*pair.split(":"), lemma) for lemma, text in words.items() for pair in text.split()]
    stored.put(tsv((form, lemma, tag) for form, tag, lemma in rows))
    assert stored.lemmas() == ["hiša", "klop", "klop", "lep", "lep", "pet"]


def test_tags_outside_the_tagset_are_kept_and_reported(stored):
    source = stored.put(tsv([*ROWS, ("psu", "pes", "Ncmsx")])).source
    assert ("psu", "pes", "Ncmsx") in stored.rows()
    assert "Ncmsx" in source.warnings[0]


def test_unimorph_loses_stress_marks_but_no_letters(stored):
    stored.put(
        "čaša\tčáša\tN;NOM;SG\n\nčaša\tčáše\tN;GEN;SG\nriž\tríža\tN;SG;GEN\ncafé\tcafé\tN;NOM;SG\n"
    )
    assert stored.rows() == [
        ("café", "café", "N;NOM;SG"),
        ("riža", "riž", "N;GEN;SG"),
        ("čaša", "čaša", "N;NOM;SG"),
        ("čaše", "čaša", "N;GEN;SG"),
    ]
    assert stored.details("riž")[0].of_row("riža", "N;GEN;SG") == {"accents": "ríža"}


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("be", "край,кра́й,N;NOM;SG\nкрай,краёў,N;GEN;PL\nкрай,кра́ю,N;GEN;SG", "край краю краёў"),
        ("cs", "žena,žena,N;NOM;SG\nžena,ženy,N;GEN;SG\nžena,ženám,N;DAT;PL", "žena ženy ženám"),
    ],
)
def test_unimorph_of_a_language_with_no_file(stored, language, text, forms):
    stored.put(text, language=language)
    assert [row[0] for row in stored.rows()] == forms.split()


@pytest.mark.parametrize("gap", ["-", "n/a", "#N/A", "?"])
def test_a_wide_table_has_a_lexeme_in_each_row(stored, gap):
    stored.put(
        "Finnish nouns;;;;;\n"
        "Lemma;POS;nom.sg;gen.sg;gen.pl;Meaning\n"
        "talo;noun;talo;talon;talojen;house\n"
        "omena;noun;omena;omenan;omenien / omenoiden;apple\n"
        f"kuusi;noun;kuusi;kuusen;{gap};spruce\n"
        "kuusi;noun;kuusi;kuuden;;six\n",
        language="fi",
    )
    assert stored.lemmas() == ["kuusi", "kuusi", "omena", "talo"]
    assert [row for row in stored.rows() if row[1] == "omena"] == [
        ("omena", "omena", "noun;nom.sg"),
        ("omenan", "omena", "noun;gen.sg"),
        ("omenien", "omena", "noun;gen.pl"),
        ("omenoiden", "omena", "noun;gen.pl"),
    ]
    assert len(stored.rows()) == 11
    assert [each.lexeme for each in stored.details("kuusi")] == [
        {"Meaning": "spruce"},
        {"Meaning": "six"},
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Ncfsn,Ncfsg,Ncfsd\nhiša,hiše,hiši\nriba,ribe,ribi\n",
        "lema,Ncfsn,Ncfsg,Ncfsd\nhiša,hiša,hiše,hiši\nriba,riba,ribe,ribi\n",
    ],
)
def test_a_wide_table_may_have_msds_for_headers(stored, text):
    stored.put(text)
    assert stored.lemmas() == ["hiša", "riba"]
    assert stored.rows()[:3] == [
        ("hiša", "hiša", "Ncfsn"),
        ("hiše", "hiša", "Ncfsg"),
        ("hiši", "hiša", "Ncfsd"),
    ]


@pytest.mark.parametrize("tags", [("nom.sg", "gen.sg", "ine.sg"), ("Nom", "Acc", "Ine")])
def test_own_tags_without_a_word_class_do_not_split_a_lexeme(stored, tags):
    rows = [
        (w + end, w, tag)
        for w in ("talo", "kala")
        for end, tag in zip(("", "n", "ssa"), tags, strict=True)
    ]
    stored.put(tsv(rows), language="fi")
    assert (stored.lemmas(), stored.rows()) == (["kala", "talo"], sorted(rows))
    assert len(stored.lexicon().paradigms) == 1


def test_a_tag_may_be_spread_over_columns(stored):
    stored.put("Word,Headword,POS,Case,Number\ntalon,talo,noun,gen,sg\ntalo,talo,noun,nom,sg\n")
    assert stored.rows() == [("talo", "talo", "noun;nom;sg"), ("talon", "talo", "noun;gen;sg")]


def test_the_tables_of_a_zip_are_one_source(stored, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("all/README.txt", "Nouns.")
        archive.writestr("all/1.tsv.gz", gzip.compress(tsv(ROWS[:4]).encode()))
        archive.writestr("all/2.csv", saved([HEADER, *ROWS[4:]]))
        archive.writestr("__MACOSX/all/._2.csv", b"\xff")
        archive.writestr("all/verbs.pdf", b"PK")
    (report,) = stored.take(tmp_path / "all.zip")
    assert "1 other file(s) of all.zip were not read, such as all/verbs.pdf" in str(
        report.source.warnings
    )
    assert (stored.rows(), len(stored.lemmas())) == (sorted(ROWS), 5)


@pytest.mark.parametrize("format_", ["triples", "hrlex", "unimorph"])
def test_our_own_tables_are_recognised(project, stored, tmp_path, format_):
    count = export(project, format_, tmp_path / "out", ExportOptions()).count
    stored.location = tmp_path / "second.db"
    (report,) = stored.take(tmp_path / "out", language="hr")
    assert (len(stored.rows()), report.source.skipped) == (count, {})
    assert {each.lemma for each in stored.lexicon().analyze("ženama")} == {"žena"}
    if format_ == "hrlex":
        (details,) = stored.details("godina")
        assert details.lexeme == {}
        assert {*details.of_row("godine", "Ncfsg")} == {"frequency", "per million"}


def test_the_command_reads_a_pipe_and_a_new_language_works_at_once(run):
    text = "talo\ttalo\tn.nom\ntalon\ttalo\tn.gen\n"
    assert "--language" in run("import", "-", stdin=text, fails=True).stderr
    assert "1 added: talo" in run("import", "-", "--language", "fi", stdin=text).stdout
    run("add", "kala", "--like", "talo")
    assert "n.gen" in run("analyze", "kalan").stdout


def test_a_word_class_typed_another_way_does_not_part_a_lexeme(stored):
    stored.put("form,lemma,pos,case\npes,pes,Noun.,nom\npsa,pes,noun,gen\npsu,pes,noun,dat\n")
    assert stored.lemmas() == ["pes"]
    assert ("pes", "pes", "noun;nom") in stored.rows()


def test_a_table_with_tabs_is_never_cut_at_its_spaces(stored):
    with pytest.raises(LexforgeError, match="cannot find a form, a lemma and a tag"):
        stored.put("hiša\tNcfsn\nhiše\tNcfsg\npes\tNcmsn\npsa\tNcmsg\nNovo mesto\tNpnsn\n")


def test_repeated_rows_are_counted(stored):
    report = stored.put("pes\t=\tNcmsn\npes\tpes\tNcmsn\npsa\tpes\tNcmsg\n")
    assert report.source.warnings[0].endswith("merged: 1.")
    assert stored.rows() == [("pes", "pes", "Ncmsn"), ("psa", "pes", "Ncmsg")]


def test_variants_in_a_cell_of_a_long_table_are_forms_of_their_own(stored):
    cells = [("roko / roka", "Ncfsa"), ("roci, roki", "Ncfsd"), ("-", "Ncfsl"), ("roka", "Ncfsn")]
    source = stored.put(tsv([HEADER, *((form, "roka", tag) for form, tag in cells)])).source
    assert [row[0] for row in stored.rows()] == ["roci", "roka", "roka", "roki", "roko"]
    assert source.skipped == {"rows without a form": 1}


def test_the_sheets_of_a_workbook_are_one_source(stored, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Nouns that we have checked"])
    for title, rows in (("first", ROWS[:5]), ("second", ROWS[5:])):
        sheet = book.create_sheet(title)
        for row in [HEADER, *rows]:
            sheet.append(row)
    book["first"].merge_cells("B2:B4")
    book.save(tmp_path / "words.xlsx")
    (report,) = stored.take(tmp_path / "words.xlsx", encoding="cp1250")
    assert stored.rows() == sorted(ROWS)
    assert report.source.skipped == {"sheets without a lexicon": 1}


def test_variants_on_the_lines_of_one_cell_are_parted_and_a_note_is_no_form(stored):
    book = openpyxl.Workbook()
    for row in [HEADER, ("ruka", "ruka", "Ncfsn"), ("ruci\nruki", "ruka", "Ncfsd")]:
        book.active.append(row)
    book.active.append(("ruko (rijetko)", "ruka", "Ncfsv"))
    book.save(content := io.BytesIO())
    assert stored.put(content.getvalue(), "a.xlsx").source.skipped.total() == 1
    assert [form for form, *_ in stored.rows()] == ["ruci", "ruka", "ruki"]
