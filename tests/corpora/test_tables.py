"""Frequency lists and tables of texts are read by their right columns, or refused."""

import io
import zipfile

import openpyxl
import pytest

from corpora import CorpusError, Options, count_files

COUNTS = {"je": 12345, "kuće": 30}


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def open_document(*rows):
    """A sheet as LibreOffice saves it, with a million empty rows at its end."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, x))}</table:table-row>" for x in rows
    )
    empty = (
        '<table:table-row table:number-rows-repeated="999999"><table:table-cell/></table:table-row>'
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{body}{empty}</table:table>')
    return content.getvalue()


@pytest.fixture
def report(tmp_path):
    def report(content):
        (path := tmp_path / "list").write_text(content, "utf-8")
        return count_files([path], Options())[0][0]

    return report


@pytest.mark.parametrize(
    "content",
    [
        "lemma,word,count\nbiti,je,12345\nkuća,kuće,30\n",
        "lemma word count\nbiti je 12345\nkuća kuće 30\n",
        "POS;Word;Freq.\nV;je;12345\nN;kuće;30\n",
        "lemma,szóalak,count\nje,je,12345\nkuća,kuće,30\n",
        "word,Document Frequency,Term Frequency\nje,7,12345\nkuće,2,30\n",
        "word,docs,tokens\nje,7,12345\nkuće,2,30\n",
        "rank\tword\tdocs\tn\n1\tje\t7\t12345\n2\tkuće\t2\t30\n",
        "count,word\n12345,je\n30,kuće\n",
        "je\t12345\t7\nkuće\t30\t2\n",
        "je 12 345\nkuće 30\n",
        "12 345 je\n30 kuće\n",
        "je,12,345\nkuće,30\n",
        "word,count\nje,12,345\nkuće,0,030\n",
        'word,count\n",9\nje,12345\nkuće,30\n',
        workbook(about=[["Exported in May"], ["by Ana"]], a=[["je", 12345], ["kuće", 30]]),
        open_document(["word", "count"], ["je", 12345], ["kuće", 30]),
        workbook(a=[["Counts"], [], ["Word", "Count"], ["je", 12345.0]], b=[["kuće", 30]]),
    ],
)
def test_a_list_is_read_by_its_header_and_with_its_thousands(count, content):
    assert count(content) == COUNTS


def test_without_a_header_word_classes_are_not_taken_for_the_words(count):
    assert count("".join(f"N\t{'a' * n}\t9\n" for n in range(1, 6))).keys() >= {"a", "aaaaa"}


def test_without_a_header_lemmas_are_not_taken_for_the_words(count):
    forms = {"kuće": 30, "kući": 9, "ruci": 4}
    assert count("kuća,kuće,30\nkuća,kući,9\nruka,ruci,4\n") == forms
    assert count("kuće,kuća,30\nkući,kuća,9\nruci,ruka,4\n") == forms


def test_without_a_header_lemmas_that_never_repeat_are_ambiguous(count):
    content = "kuća,kuće,30\nruka,ruci,4\n"
    with pytest.raises(CorpusError, match=r"unclear which word.*--column"):
        count(content)
    assert count(content, column=2) == {"kuće": 30, "ruci": 4}
    assert count("Kuće,kuće,30\nruci,ruci,4\n") == {"Kuće": 30, "ruci": 4}


@pytest.mark.parametrize(
    "row", ["Ana Kos, Sutra pada {}", "ana ,dom ,sutra pada {}", "Sutra pada {}, ana, dom"]
)
def test_a_few_rows_with_spaces_beside_their_commas_are_a_table(count, row):
    weather = ["kiša", "snijeg", "tuča", "rosa", "inje"]
    found = count("".join(row.format(each) + "\n" for each in weather))
    assert {word.lower() for word in found} == {"sutra", "pada", *weather}


def test_names_before_a_comma_and_a_space_are_no_text(count):
    assert count("".join(f"ana, u {n} pada kiša\n" for n in range(10))).keys() == {
        "u",
        "pada",
        "kiša",
    }


@pytest.mark.parametrize("content", ["je 12 345\n", "je,912,345\n", "je\t7\t345\nkuće\t2\t30\n"])
def test_two_numbers_that_may_be_the_count_are_refused(count, content):
    with pytest.raises(CorpusError, match=r"unclear which number.*--count-column"):
        count(content)
    assert count(content, count_column=3)["je"] == 345


def test_the_report_names_the_columns_and_counts_every_row_that_is_left_out(report):
    headed = report("lemma,word,count\nbiti,je,n/a\nkuća,kuće,30\npas,psa,3\n")
    assert headed.remark == "words from column 2 (word), counts from column 3 (count)"
    bare = report("je,n/a\nkuće,30\npsa,3\n")
    assert headed.skipped == bare.skipped == {"lines without a word and a count": 1}


@pytest.mark.parametrize(
    "content",
    [
        '7,ana,sport,"Da, opet je tu"\n8,ivo,vrijeme,sutra pada kiša\n',
        "sep=;\nExport\n7;ana;Da, opet je tu\n8;ivo;sutra pada kiša\n",
        '7,ana,"Da,\topet je tu"\n8,ivo,sutra pada kiša\n9,mara,\n',
        '7, ana, "Da, opet je tu"\n8, ivo, sutra pada kiša\n',
        "2024-01-01 10:00; ana; Da, opet je tu\n2024-01-02 11:30; ivo; sutra pada kiša\n",
        "ana;5;Da, opet je tu\nivo;12;sutra pada kiša\n",
        "a1\tana\t2024-01-01\tDa, opet je tu\na2\tivo\t2024-01-02\tsutra pada kiša\n",
        "br|autor|objava\n1|Ana Kos|Da, opet je tu\n2|Ivo Ivić|sutra pada kiša\n",
        workbook(a=[["user", "Text"], ["ana", "Da, opet\nje tu"], ["ivo", "sutra pada kiša"]]),
    ],
)
def test_only_the_texts_of_a_table_are_counted(count, content):
    assert count(content) == dict.fromkeys(["Da", "opet", "je", "tu", "sutra", "pada", "kiša"], 1)


@pytest.mark.parametrize(
    "content",
    [
        "kuća,house\npas,dog\n" * 2,
        "kuća, house\npas, dog\n" * 3,
        "kuća je tu\tit is here\npas je tu\tthe dog too\n" * 2,
    ],
)
def test_a_table_with_no_obvious_column_of_texts_is_refused(count, content):
    with pytest.raises(CorpusError, match=r"unclear which .* --column"):
        count(content)
    assert count(content, column=1).keys() <= {"kuća", "pas", "je", "tu"}


@pytest.mark.parametrize(
    "text",
    [
        "Da,znam to dobro\nNe,nisam to znao\n",
        "Da, znam to, rekla je\nNe, nisam to znao, rekao je\n",
        "Da, znam to dobro\n" * 20,
        "Svi su bili tu, i mladi i stari, cijeli dan\nImali su po 41, 42, a neki i 49 godina\n",
        "Jama je bila duboka 0,7 metara i vrlo uska\n" * 3,
    ],
)
def test_prose_with_as_many_commas_in_each_line_is_no_table(report, text):
    assert report(text).format == "text"


def test_a_workbook_needs_no_encoding_and_utf8_is_never_read_as_another(count):
    assert count(workbook(a=[["kuće", 30]]), encoding="cp1250") == {"kuće": 30}
    with pytest.raises(CorpusError, match="is UTF-8, not cp1250"):
        count("Naša", encoding="cp1250")
