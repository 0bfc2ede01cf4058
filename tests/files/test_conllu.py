import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexforge.errors import LexforgeError
from lexforge.files.conllu import Sentence, Word, parse_conllu, read_conllu

TEXT = """\
# sent_id = 1
# text = Naň = a
1-2\tNaň\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\tNa\tna\tADP\tEu4\tCase=Acc\t2\tcase\t2:case\t_
2\tň\ton\tPRON\t_\t_\t0\troot\t0:root\tOdd|NER=O
2.1\tje\t_\t_\t_\t_\t_\t_\t2:cop\t_

"""


def test_everything_is_written_back():
    [sentence] = parse_conllu(TEXT.splitlines())
    assert [word.form for word in sentence.words] == ["Na", "ň"]
    assert sentence.comment("text") == "Naň = a"
    assert str(sentence) == TEXT


def test_a_file_from_windows_reads_the_same(tmp_path):
    path = tmp_path / "a.conllu"
    path.write_bytes(("\ufeff\n" + TEXT + " \n" + TEXT.strip()).replace("\n", "\r\n").encode())
    assert [str(sentence) for sentence in read_conllu(path)] == [TEXT, TEXT]


def test_misc_keeps_its_other_items():
    word = Word("1", "a", misc="Odd|NER=O|SpaceAfter=No")
    word.set_misc("NER", "B-per")
    word.set_misc("Space", None)
    assert word.misc == "Odd|SpaceAfter=No|NER=B-per"
    assert (word.get_misc("NER"), word.get_misc("Space")) == ("B-per", None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# a\n1 Na na", "x:2: CoNLL-U has 10 columns"),
        (TEXT.replace("\n2\t", "\n3\t"), "x:5: expected word number 2"),
        (TEXT.strip() + "\n" + TEXT, "x:10: expected word number 3"),
    ],
)
def test_a_bad_line_is_named(text, message):
    with pytest.raises(LexforgeError, match=message):
        list(parse_conllu(text.splitlines(), "x"))


@given(st.lists(st.lists(st.text("#_1- a|=", min_size=1), min_size=1, max_size=4), max_size=3))
def test_what_is_written_is_read(forms):
    sentences = [Sentence([Word(str(n), f) for n, f in enumerate(each, 1)]) for each in forms]
    read = parse_conllu("".join(map(str, sentences)).split("\n"))
    assert [each.words for each in read] == [each.words for each in sentences]
