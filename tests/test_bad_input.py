"""Files that are damaged, of another kind or far too large, given to every reader."""

import bz2
import gzip
import io
import lzma
import zipfile

import polars as pl
import pytest
from xopen import xopen

from apertium_dix import DixError
from corpora import CorpusError, Options, count_words, unpacking
from lexforge.curation.adding import add_lexeme
from lexforge.errors import LexforgeError
from lexforge.files.conllu import read_conllu
from lexforge.files.opening import read_lines
from lexforge.formats.sloleks import xml_entries
from lexforge.importers import read_source
from lexforge.languages import Language
from lexforge.segmentation.formats import read_segmentations

READERS = {
    "lines": lambda path, encoding: list(read_lines(path, encoding)),
    "conllu": lambda path, encoding: list(read_conllu(path, encoding)),
    "segmentations": read_segmentations,
    "lexicon": lambda path, encoding: read_source(path, Language("xx"), encoding=encoding),
    "corpus": lambda path, encoding: count_words([path], Options(encoding=encoding)),
}
ROWS = "kuća\tkuća\tNcfsn\nkuće\tkuća\tNcfsg\n".encode()


def zstd(data):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", format="zst", threads=0) as file:
        file.write(data)
    return buffer.getvalue()


def zipped(data, name="words.tsv"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


COMPRESSIONS = [gzip.compress, bz2.compress, lzma.compress, zstd]


@pytest.fixture
def read(tmp_path):
    def read(reader, content, encoding="utf-8"):
        (path := tmp_path / "given.gz").write_bytes(content)
        return READERS[reader](path, encoding)

    return read


@pytest.fixture(params=READERS)
def refusal(request, read):
    """Each reader's message about this content, which must be its package's own kind of error."""

    def refusal(content, encoding="utf-8"):
        with pytest.raises(CorpusError if request.param == "corpus" else LexforgeError) as caught:
            read(request.param, content, encoding)
        return str(caught.value)

    return refusal


def test_what_is_no_text_is_named(refusal):
    assert "office document" in refusal(zipped("<Types/>", "[Content_Types].xml"))
    assert "PDF" in refusal(b"%PDF-1.7\n1 0 obj\n")
    assert "--store" in refusal(b"SQLite format 3\0")


def test_other_encodings_are_named(refusal):
    text = ROWS.decode()
    assert "given.gz:1: byte 0xe6 is not utf-8" in refusal(text.encode("cp1250"))
    assert "--encoding utf-16" in refusal(text.encode("utf-16"))
    assert "--encoding utf-16" in refusal("voda\n".encode("utf-16-le"))
    assert "--encoding utf-16-le" in refusal(text.encode("utf-16-le"), "utf-16")
    assert "Unknown encoding" in refusal(ROWS, "rot13")


@pytest.mark.parametrize("compress", COMPRESSIONS)
def test_damage_is_named(refusal, compress):
    packed = compress(ROWS)
    assert "given.gz is damaged" in refusal(packed[:20])
    assert "given.gz is damaged" in refusal(packed[:6] + bytes(byte ^ 85 for byte in packed[6:]))


@pytest.mark.parametrize("compress", COMPRESSIONS)
@pytest.mark.parametrize("reader", ["lines", "corpus"])
def test_a_decompression_bomb_is_refused(read, monkeypatch, reader, compress):
    monkeypatch.setattr(unpacking, "_SIP_BYTES", 256)
    with pytest.raises((CorpusError, LexforgeError), match="over 250 times its size"):
        read(reader, compress(b"a " * 200_000))


@pytest.mark.parametrize("content", [b"a " * 200_000, gzip.compress(b"a " * 200_000)], ids=len)
def test_a_bomb_in_a_zip_is_refused(read, monkeypatch, content):
    monkeypatch.setattr(unpacking, "_SIP_BYTES", 256)
    with pytest.raises(LexforgeError, match="over 250 times its size"):
        read("lexicon", zipped(content))


def test_a_bomb_in_parquet_is_refused(read):
    pl.select(text=pl.repeat("a " * 10_000, 1000)).write_parquet(buffer := io.BytesIO())
    with pytest.raises(CorpusError, match="over 250 times its size"):
        read("corpus", buffer.getvalue())


def test_a_large_file_at_an_ordinary_ratio_passes(read, monkeypatch):
    monkeypatch.setattr(unpacking, "_SIP_BYTES", 256)
    lines = [f"{'a' * 80}{number}" for number in range(5000)]
    assert read("lines", lzma.compress("\n".join(lines).encode())) == lines


def test_a_name_does_not_decide_the_compression(read):
    assert read("lines", ROWS) == read("lines", zstd(ROWS)) == ROWS.decode().splitlines()


def test_an_xml_entry_is_bounded_and_the_file_is_not(read, monkeypatch):
    monkeypatch.setattr(xml_entries, "MAX_ENTRY_BYTES", 50_000)
    padding = b"<a/>" * 10_000
    with pytest.raises(LexforgeError, match="has no entry with a lemma"):
        read("lexicon", b"<lexicon>%s</lexicon>" % (b"<entry>%s</entry>" % padding * 5))
    with pytest.raises(LexforgeError, match="no new <entry> starts within 50,000 bytes"):
        read("lexicon", b"<lexicon><entry>%s</entry></lexicon>" % (padding * 5))


@pytest.mark.parametrize("root", ["lexicon", "dictionary"])
def test_xml_in_an_undeclared_encoding_is_told_to_declare_it(read, root):
    with pytest.raises((DixError, LexforgeError), match="state its encoding"):
        read("lexicon", f"<{root}><!-- kuća --></{root}>".encode("cp1250"))


def test_words_in_other_encodings(project, run):
    assert "is not UTF-8" in run("inflect", "ku\udce6a", fails=True).stderr
    saved = "voda\r\n".encode("utf-16-le").decode()
    assert "<sg><nom>" in run("analyze", "--encoding", "utf-16-le", stdin=saved).stdout


def test_a_paradigm_may_be_named_with_decomposed_accents(project):
    assert (
        add_lexeme(project, "vrećica", paradigm="z\u030cen/a__n").entries[0].paradigm == "žen/a__n"
    )
