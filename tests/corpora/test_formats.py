"""The same two pages, in every format."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
from collections import Counter
from xml.sax.saxutils import escape

import polars as pl
import pytest
from xopen import xopen

from corpora import CorpusError, Options, count_files, count_words, find_files, streams
from corpora.formats import vertical as vertical_reader

PAGES = [("a.hr", "hr", "Dr. Kos iz HDZ-a čita."), ("b.rs", "sr", "Kos češće čita")]
CROATIAN = Counter(["Dr", "Kos", "iz", "HDZ-a", "čita"])
BOTH = CROATIAN + Counter(["Kos", "češće", "čita"])

VERTICAL = """<corpus id="x" lang="hr">
<p urldomain="a.hr" url="http://a.hr/?x&y" lang="hr">
<s>
Dr\tdr\tY
<g/>
.\t.\tZ
<name type="per">
Kos\tkos\tNp
</name>
iz\tiz\tS
<name type="org">
HDZ\thdz\tNp
<g/>
</name>
-\t-\tZ
<g/>
a\ta\tX
<\t<\tZ
čita\tčitati\tV
<g/>
.\t.\tZ
</s>
</p>
<p urldomain="b.rs" lang="sr" title="tab\there">
<s>
Kos\tkos\tNp
češće\tčesto\tR
čita\tčitati\tV
</s>
</p>
</corpus>"""
PREVERTICAL = """<corpus id="unclosed>
<doc title="Naslov" lang_distr="[('hr', 0.9), ('en', 0.1)]" url="http://a.hr/">
<p quality="short">
Dr. Kos iz HDZ-a čita.
</p>
</doc>
<doc lang_distr="[('hr', 1.0)]" domain="b.rs">
<p lang="sr">
Kos češće čita
</p>
</doc>
"""
TEI = """<?xml version="1.0"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:lang="hr">
<teiHeader><p>Zaglavlje</p></teiHeader>
<text><body><sp><speaker>Govornik</speaker>
<p>Dr. <hi>K</hi>os<note>bilješka <p>urednika</p></note> iz
   HDZ-a či<lb break="no"/>
   ta.</p></sp>
<u xml:lang="sr"><s><w lemma="kos">Kos</w><w>češće</w>
<w join="right">čita</w>
<pc>!</pc></s></u>
</body></text></TEI>"""
HTML = """<!DOCTYPE html>
<html><head><title>Naslov</title><style>p { color: red }</style></head>
<body><p>Dr. <b>K</b>os iz<br>HDZ-a &#269;ita.<script>var x</script><div>Kos češće čita"""


def conllu_line(number, form, misc="_"):
    return "\t".join([number, form, "lema", *"______", misc]) + "\n"


CONLLU = "".join(
    [
        "# newdoc id = prvi\n# text = nije tekst\n",
        conllu_line("1", "Dr", "SpaceAfter=No"),
        *map(conllu_line, ["2", "3", "4", "4.1"], [".", "Kos", "iz", "prazno"]),
        *map(conllu_line, ["5-6", "5", "6", "7"], ["HDZ-a", "HDZ", "a", "čita"]),
        "\n# newdoc id = drugi\n",
        *map(conllu_line, "123", ["Kos", "češće", "čita"]),
    ]
)


def json_lines(record):
    return "".join(json.dumps(record(*page)) + "\n" for page in PAGES)


def warc(kind, body, headers=""):
    size = len(body.encode())
    return f"WARC/1.0\r\nWARC-Type: {kind}\r\n{headers}Content-Length: {size}\r\n\r\n{body}\r\n\r\n"


def parquet():
    buffer = io.BytesIO()
    pl.DataFrame(PAGES, ["url", "language", "text"], orient="row").write_parquet(buffer)
    return buffer.getvalue()


def tar(**members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(f"hrv_news_10K/hrv_news_10K-{name}.txt")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


TEXT = "\n".join(text for *_, text in PAGES)
TABLE = "Export 2026\n\nid;Lang;URL;Text\n" + "".join(
    f'{number};{code};http://{url}/;"{text}"\n' for number, (url, code, text) in enumerate(PAGES)
)
SENTENCES = "".join(f"{number}\t{page[2]}\n" for number, page in enumerate(PAGES))
WET = warc("warcinfo", "robots: checked") + "".join(
    warc(
        "conversion",
        text,
        f"WARC-Target-URI: http://{url}/\r\nWARC-Identified-Content-Language: {code},eng\r\n",
    )
    for url, code, text in PAGES
)
CLASSLA = json_lines(
    lambda url, code, text: {"title": "Ne", "url": url, "lang": code, "text": text}
)
HPLT = json_lines(lambda url, code, text: {"u": url, "lang": [f"{code}_Latn", "en"], "text": text})
OSCAR = json_lines(
    lambda url, code, text: {
        "content": text,
        "warc_headers": {"warc-target-uri": url},
        "metadata": {"identification": {"label": code, "prob": 0.9}},
    }
)
LABELLED = [
    ("vertical", VERTICAL),
    ("prevertical", PREVERTICAL),
    ("tei", TEI),
    ("jsonl", CLASSLA),
    ("jsonl", HPLT),
    ("jsonl", OSCAR),
    ("table", TABLE),
    ("wet", WET),
    ("parquet", parquet()),
]
SAMPLES = [
    *LABELLED,
    ("text", TEXT),
    ("conllu", CONLLU),
    ("html", HTML),
    ("sentences", SENTENCES),
    ("tar", tar(words="101\tKos\t2\n", sentences=SENTENCES, sources="1\tizvor a\n")),
]


def each(samples):
    return pytest.mark.parametrize(("name", "content"), samples, ids=[name for name, _ in samples])


@each(SAMPLES)
def test_formats_are_recognised_and_give_only_the_text(table, tmp_path, name, content):
    words = table(content)
    assert dict(words["form", "count"].iter_rows()) == BOTH
    assert words.filter(form="Dr")["dotted"].item() == 1
    (file,), _ = count_files([tmp_path / "corpus"], Options())
    assert (file.format, file.words) == (name, BOTH.total())


@each(LABELLED)
def test_a_corpus_own_language_labels_filter_it(count, name, content):
    assert count(content, languages=["hr"]) == CROATIAN


@pytest.mark.parametrize(
    ("wanted", "kept", "foreign"),
    [
        (["mk"], "mk mkd mkd_Cyrl mac MK-mk und", "bg bul_Cyrl"),
        (["mkd"], "mk", "xx"),
        (["et"], "est ekk_Latn", "fi"),
        (["nb"], "nob no", "nn nno_Latn"),
        (["hr", "hbs"], "hrv sh hbs_Latn", "sr srp_Latn bos"),
        (["sr"], "srp sh", "hr"),
    ],
)
def test_a_language_is_known_by_any_of_its_codes(count, wanted, kept, foreign):
    texts = dict.fromkeys(kept.split(), "da") | dict.fromkeys(foreign.split(), "ne")
    lines = "".join(json.dumps({"lang": code, "text": texts[code]}) + "\n" for code in texts)
    assert count(lines, languages=wanted) == {"da": len(kept.split())}


@pytest.mark.parametrize("write", [pl.DataFrame.write_ndjson, pl.DataFrame.write_parquet])
def test_hplt_labels_each_paragraph(count, write):
    pages = {
        "text": ["dobar dan\nread more", "hello\nbok", "da\nne"],
        "lang": [["hrv_Latn"], ["eng_Latn"], ["hrv_Latn"]],
        "seg_langs": [["hrv_Latn", "eng_Latn"], ["eng_Latn", "hrv_Latn"], ["eng_Latn"]],
    }
    write(pl.DataFrame(pages), content := io.BytesIO())
    assert count(content.getvalue(), languages=["hr"]).keys() == {
        *["dobar", "dan", "bok", "da", "ne"]
    }


def test_a_wikipedia_dump_gives_the_prose_of_its_articles(count):
    def page(text, namespace=0, redirect=""):
        editor = "<contributor><username>Urednik</username></contributor><comment>ne</comment>"
        revision = f"<revision>{editor}<text>{escape(text)}</text></revision>"
        return f"<page><title>Naslov</title><ns>{namespace}</ns>{redirect}{revision}</page>\n"

    article = """{{Infookvir|ime=''ne|slika={{ne}}}} __NOTOC__
'''U''' [[grad]]ovima<ref>ne</ref> i&nbsp;[[Selo (naselje)|selima]] {{jezik|en|ne}}-om
== Ne ==
[[Slika:a.jpg|mini|ne [[ne]]]] [http://a.hr ne] <!-- ne --> L'''été''
{| class="wikitable"
| ne || ne
|}
:{| class="wikitable"
! ne
|}
{{početak tablice}}
| align="ne" | ne
|} [[Category: Ne]]
[[Category: Ne]]
* <small>ima</small><br>ljudi [[Kategorija: Ne]] [[en:Ne]]"""
    pages = page(article) + page("ne", 2) + page("#REDIRECT [[ne]]", 0, "<redirect/>")
    root = 'mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="hr"'
    dump = bz2.compress(f"<{root}>\n<namespace>Kategorija</namespace>{pages}</mediawiki>".encode())
    words = "U gradovima i selima L'été ima ljudi"
    assert count(dump, languages=["hr"]) == Counter(words.split())
    assert count(dump, languages=["sl"]) == {}


@each([sample for sample in SAMPLES if sample[0] not in ("wet", "parquet", "tar")])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1250"])
def test_files_as_windows_saves_them(count, name, content, encoding):
    saved = content.replace("\n", "\r\n").encode(encoding)
    assert count(saved, encoding=encoding.removesuffix("-sig")) == BOTH


@each([sample for sample in LABELLED if sample[0] != "vertical"])
def test_attributes_hold_across_blocks(count, small_blocks, name, content):
    assert count(content, languages=["hr"]) == CROATIAN


@each(LABELLED[:2])
def test_an_xml_prologue_does_not_hide_the_format(count, name, content):
    prologue = '<?xml version="1.0"?>\n<!DOCTYPE corpus>\n<!-- made in 2016 -->\n'
    assert count(prologue + content, languages=["hr"]) == CROATIAN


@pytest.mark.parametrize("padding", [" ", "\t\t"])
def test_tags_that_an_editor_or_a_spreadsheet_has_padded(count, padding):
    assert count(VERTICAL.replace(">\n", f">{padding}\n"), languages=["hr"]) == CROATIAN


def test_a_table_counts_its_uneven_rows_and_keeps_a_texts_own_quotes(tmp_path):
    (path := tmp_path / "posts.tsv").write_text('user\ttext\nana\t"Da, da\nivo\tNe ne\nmara\n')
    (file,), words = count_files([path], Options())
    assert sorted(words["form"]) == ["Da", "Ne", "da", "ne"]
    assert file.skipped == {"rows with more or fewer cells than the header": 1}


def test_a_word_is_not_taken_for_a_tables_header(count):
    assert count("tekst\t9\nto je\t5\nje\t4\n") == {"tekst": 9, "je": 4}
    assert count("<s>\ntekst\ttekst\n" + "je\tbiti\n" * 10 + "1 000\t1000\n") == {
        "tekst": 1,
        "je": 10,
    }


def test_a_vertical_file_is_read_in_pieces(count, monkeypatch):
    monkeypatch.setattr(vertical_reader, "_PIECE_BYTES", 10)
    assert count(f"{VERTICAL}\n" * 3, languages=["hr"]) == CROATIAN + CROATIAN + CROATIAN


def test_a_vertical_document_holds_across_blocks(table, small_blocks):
    sentences = "<p>\n<s>\nkuća\tN\n</s>\n</p>\n" * 30
    text = '<text url="http://{}/" lang="{}">\n' + sentences + "</text>\n"
    vertical = (
        text.format("a.hr/1", "hr") + text.format("b.rs", "sr") + text.format("www.a.hr", "hr")
    )
    assert table(vertical, languages=["hr"]).rows() == [("kuća", 60, 1, 0)]


def test_spread_counts_domains_and_else_documents(table):
    def pages(url):
        return "".join(json.dumps({"text": "a\na", **url(n)}) + "\n" for n in range(20))

    assert table(pages(lambda n: {"url": f"https://spam.hr/{n}"}))["spread"].item() == 1
    assert 14 <= table(pages(lambda n: {"url": f"https://{n}.hr/"}))["spread"].item() <= 26
    assert 14 <= table(pages(lambda n: {}))["spread"].item() <= 26


def test_column_field_and_format_can_be_chosen(count):
    assert count(VERTICAL, column=2)["čitati"] == 2
    assert count("kuće\tkuća\tN\n\nPsi\tpas\tN\n") == {"kuće": 1, "Psi": 1}
    assert count(CLASSLA, text_field="title") == {"Ne": 2}
    assert count("soba 101\nsoba 102\n", format="text") == {"soba": 2}


def test_numbered_tokens_are_no_frequency_list(count):
    tokens = "".join(f"kuća\tkuća-n\tNcfsn\tNOUN\t_\t{n}\n" for n in range(1, 61))
    assert count(f'<text id="a">\n<s>\n{tokens}</s>\n</text>\n') == {"kuća": 60}


def test_json_as_crawls_have_it(count):
    lines = '{"text": "a \\ud83d b\u2028c"}\n\n{"text": null}\n{"id": 1, "text": "d"}'
    assert count(lines) == dict.fromkeys("abcd", 1)


@pytest.mark.parametrize(
    "content",
    [
        "je\t1200\nkuća\t30\n",
        "je 1200\nkuća 30",
        "".join(f"   7 {n}\n" for n in range(300)) + "1200 je\n30 kuća",
        "   1200 je\n     30 kuća\n",
        "<unk>\t7\nje\t1.2e+03\nkuća\t30\nUkupno\t1237\n",
        "1200\tje\n30\tkuća\n",
        "1\t,\t9\n101\tje\t1200\n102\tkuća\t30\n103\tto je\t5\n",
        "Form\tFrequency\n\n# License: x\n# Size: 7\n\nje\t1200\nkuća\t30\n",
        "Popis riječi 2024\n\nriječ;broj\nje;1.200\n;\nkuća;30\n",
        'word,count\n"je","1,200"\nkuća,30.0\n',
        "text,n\nje,1200\nkuća,30\n",
        "".join(f"je\t{rank}\t200\n" for rank in range(1, 7)) + "kuća\t7\t30\n",
        "word\tdocs\tfreq\nje\t7\t1 200\nkuća\t2\t30\n",
        "je\tV\t1000\t0.5\nje\tP\t200\t0.1\nkuća\tN\t30\t0.01\nnikad\tR\t0\t0\n",
    ],
    ids=lambda content: content[:20],
)
def test_frequency_lists(table, content):
    assert table(content).rows() == [("je", 1200, None, 0), ("kuća", 30, None, 0)]


@pytest.mark.parametrize(
    "text",
    [
        "Bilo je to 1999\nStranica 12\n",
        "kuća\npas\n",
        "Ana ima 3\nIvo ima 4\n",
        "".join(f"{number}\tkuća\n" for number in range(1, 9)),
        "1. Uvod\n2. Kraj\n",
        "Da , rekla je\nNe , rekao je\n",
        "\tDa\n\tNe znam\n",
        "<p>\n\tBio jednom jedan kralj\n</p>\n",
    ],
)
def test_text_with_numbers_or_tabs_is_still_text(count, text):
    assert count(text) == Counter(filter(str.isalpha, text.split()))


def zstd(data):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", format="zst", threads=0) as file:
        file.write(data)
    return buffer.getvalue()


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_compression_is_told_from_content_and_checked(count, compress):
    packed = compress(TEXT.encode())
    assert count(packed) == BOTH
    with pytest.raises(CorpusError, match="damaged"):
        count(packed[:-5])
    with pytest.raises(CorpusError, match="damaged"):
        count(packed[:6] + bytes(byte ^ 85 for byte in packed[6:]))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"a\nb\n" + "čaša".encode("cp1250"), {}, r"corpus:3: byte 0xe8 .* --encoding"),
        (b"a b\n" * 100 + b"\xff", {}, r"corpus:101: byte 0xff"),
        (HTML.encode("cp1250"), {}, "--encoding"),
        (TEXT.encode("utf-16"), {}, "--encoding utf-16"),
        (b"PK\3\4\0\0", {}, "zip archive"),
        (r"{\rtf1\ansi tekst}", {}, "RTF document"),
        (TEI[:-20], {}, r"corpus:\d+: the XML is damaged"),
        (CLASSLA[:-20], {}, "corpus:2: .* is not a whole JSON object"),
        ("# exported\n" + CLASSLA, {}, "corpus:1: '# exported'"),
        ('[{"text": "a"}]', {}, "jq"),
        ('{"opis": "a"}', {}, "--field: opis"),
        (WET[:-20], {}, "record 3 is damaged"),
        (warc("response", "<html>"), {}, "raw crawl"),
        (tar(sentences=SENTENCES)[:-30], {}, "damaged"),
        (gzip.decompress(tar(sentences=SENTENCES))[:530], {}, "damaged"),
        (parquet()[:-20], {}, "damaged"),
        (CONLLU.replace("Kos\t", "Kos ", 1).replace("\t_\t_\t_", "", 1), {}, "ten columns"),
        (TABLE + '3;hr;c.hr;"ne završava', {}, "corpus:6: a quoted cell"),
        ('<?xml version="1.0"?>\n<!-- GPL -->\n<dictionary><i>kuć</i>', {}, "lexforge import"),
        ("<lexicon><entry><lemma>kuća</lemma></entry></lexicon>", {}, "lexforge import"),
        (CONLLU + "4\tpola\t_\t_\t_\t_\t2\t_", {}, "ten columns"),
        (VERTICAL, {"column": 9}, "no column 9"),
        ("je\t12.5\nkuća\t3.25\n", {}, "corpus:1: the count '12.5'"),
        ("a" * 1000, {}, "a line has over"),
        (TEXT, {"format": "vert"}, "Choose from: .*vertical"),
        (TEXT, {"encoding": "rot13"}, "Unknown encoding"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_is_named(count, small_blocks, monkeypatch, content, options, message):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 500)
    with pytest.raises(CorpusError, match=message):
        count(content, **options)


def test_xml_reads_no_other_file(count, tmp_path):
    (tmp_path / "secret").write_text("tajna")
    entity = f'<!DOCTYPE TEI [<!ENTITY e SYSTEM "{tmp_path}/secret">]>'
    with pytest.raises(CorpusError, match="Entity 'e' not defined"):
        count(f"{entity}\n<TEI><p>a &e; b</p></TEI>")


def test_an_entity_is_never_dropped_from_its_word(count):
    text = "<TEI><p>ku&cacute;a</p></TEI>"
    assert count(f'<!DOCTYPE TEI [<!ENTITY cacute "ć">]>{text}') == {"kuća": 1}
    with pytest.raises(CorpusError, match="cacute"):
        count(f'<!DOCTYPE TEI SYSTEM "tei2.dtd">{text}')


@pytest.mark.parametrize("content", ["", "\n\n", "\ufeff", "123 !"])
def test_a_file_may_have_no_words(count, content):
    assert count(content) == {}


def test_folders_give_each_file_once(tmp_path):
    (tmp_path / "a/.git").mkdir(parents=True)
    for name in ("a/x.txt", "a/.git/HEAD", "a/hrv_web_1M-words.txt"):
        (tmp_path / name).write_text("a")
    (tmp_path / "a/circle").symlink_to(tmp_path / "a")
    (tmp_path / "a/link.txt").symlink_to("x.txt")
    assert find_files([tmp_path / "a", tmp_path / "a/../a/x.txt"]) == [tmp_path / "a/x.txt"]


def test_one_session_of_siparl_agrees_in_its_three_formats(shared):
    plain, annotated, vertical = (
        Counter(dict(count_words([shared / "data/formats/corpora" / name])["form", "count"].rows()))
        for name in ("siparl-plain.xml", "siparl-ana.xml", "siparl-same-session-as-tei.vert")
    )
    assert plain.total() == 863
    assert plain == annotated
    # The vertical file itself lacks one sentence of one word.
    assert plain == vertical + Counter(["Gospod"])


def test_real_samples_are_recognised(shared):
    files, _ = count_files(find_files([shared / "data/formats/corpora"]), Options())
    assert [file.path.name for file in files if not file.words] == ["parlamint-hr-truncated.xml.xz"]
    assert Counter(file.format for file in files if file.words) == {
        "vertical": 7,
        "tei": 2,
        "frequencies": 2,
        "jsonl": 1,
        "prevertical": 1,
        "sentences": 1,
        "wet": 1,
    }
