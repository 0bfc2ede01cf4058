"""What a word is, as far as can be told without a lexicon. Each distinct string is cut up once."""

import html
import re

import polars as pl

from corpora.spelling import BREAKS, Spelling

MAX_WORD_LENGTH = 100

_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,9});"
# Nearly all strings are only these letters, which are in NFC wherever they stand, and punctuation.
_SIMPLE_LETTERS = "[A-Za-zÀ-ÖØ-öø-žЀ-џ]+"
_PUNCTUATION = ',;:!?()"„“”«»'
_ADDRESS = r"(?i:[a-z]+://|www\.|mailto:)\S*|[\w.+-]+@[\w-]+\.\S+|[\w.-]+\.[a-z]{2,6}/\S*"
_BARE_TAG = r"</?\w+/?>"  # such as <unk> in a frequency list
# "kraj.Novi" and "2010.godine" lack a space; "Fashion.hr" and "d.o.o." do not.
_LOST_SPACE = r"(\w\.)(\p{Lu}\p{Ll})|(\d\.)(\p{L}{4})"


def split_words(strings: pl.DataFrame, spelling: Spelling) -> pl.DataFrame:
    """Replace the column `string` by `form` and `is_dotted`, with a row for each word in it.

    A form keeps what only a lexicon can judge: a mark at either end, as in l' and 'ovo', and
    invisible breaks. The rows of one string stay in order.
    """
    string, run = pl.col("string"), pl.col("run")
    mark = f"['{re.escape('-' + spelling.marks)}]"
    # All that hangs together, so that "20-ak", "@ana" and "a_b" are refused whole.
    part = rf"[\w\x{{FFFD}}][\w\x{{FFFD}}{BREAKS}]*"
    any_run = rf"(?:[@#&]|{mark})?{part}(?:(?:%-|[.@=]|{mark})[{BREAKS}]*{part})*(?:{mark}|\.*)"
    letters = rf"\p{{L}}[\p{{L}}\p{{M}}{BREAKS}]*"
    word = rf"^{mark}?{letters}(?:{mark}[{BREAKS}]*{letters})*{mark}?\.*$"

    around = "".join(each for each in _PUNCTUATION if each not in spelling.marks) + " "
    is_simple = string.str.contains(rf"^[{around}]*{_SIMPLE_LETTERS}\.?[{around}]*$")
    marked = strings.with_columns(simple=is_simple)
    simple = marked.lazy().filter("simple").with_columns(run=string.str.strip_chars(around))
    rest = marked.filter(~pl.col("simple"))
    runs = (
        Spelling(marks=spelling.marks)
        .spell_column(string, keeping=BREAKS)
        .str.replace_all(f"{_ADDRESS}|{_BARE_TAG}", " ")
        .str.replace_all(_LOST_SPACE, "$1$3 $2$4")
        .str.extract_all(any_run)
    )
    others = (
        rest.with_columns(_unescaped(_unescaped(rest["string"])))  # crawls escape twice
        .lazy()
        .with_columns(run=runs)
        .explode("run")
        .filter(run.str.contains(word))
    )
    form = run.str.strip_chars_end("." + BREAKS)
    return (
        pl.concat([simple, others])
        .with_columns(
            form=spelling.spell_column(form, BREAKS) if spelling.transliteration else form,
            is_dotted=run.str.ends_with(".") & ~run.str.ends_with(".."),
        )
        .filter(pl.col("form").str.len_chars() <= MAX_WORD_LENGTH)
        .drop("string", "simple", "run")
        .collect(engine="streaming")
    )


def plain_words(words: pl.DataFrame) -> pl.DataFrame:
    """With no lexicon to ask, a `form` loses its breaks and the marks at its ends."""
    unbroken = pl.col("form").str.replace_all(f"[{BREAKS}]", "")
    return words.with_columns(unbroken.str.strip_chars("'-"))


def _unescaped(strings: pl.Series) -> pl.Series:
    escaped = strings.filter(strings.str.contains("&", literal=True))
    if escaped.is_empty():
        return strings
    found = escaped.str.extract_all(_ENTITY).explode().drop_nulls().unique().to_list()
    return strings.str.replace_many(found, list(map(html.unescape, found))) if found else strings
