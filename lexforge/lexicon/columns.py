"""Asking a lexicon about many words at once, in columns.

Joins settle the words that are plainly listed or plainly not. The few that are left, such as
dit-il and iPhone, are put to the lexicon one by one, so there is no second set of rules.
"""

from collections import defaultdict
from collections.abc import Callable
from enum import IntEnum
from itertools import count
from weakref import WeakKeyDictionary

import polars as pl
from marisa_trie import Trie

from lexforge.lexicon.analyser import MAX_WORD_LENGTH, Lexicon
from lexforge.lexicon.index import ENDING_FIELDS, ONLY_FIRST, SAME, SEPARATOR, STEM_FIELDS, Index

# Bounds the memory of the joins, whatever the size of the vocabulary.
_WORDS_AT_ONCE = 1_000_000
_LETTERS = r"^[\p{L}\p{M}--ʼ]+$"
_word, _key, _case = pl.col("word"), pl.col("key"), pl.col("case")


class Case(IntEnum):
    SMALL = 0
    TITLE = 1
    OTHER = 2  # of a form also: whatever else the lexicon itself must judge


class ColumnAnalyser:
    """Cuts words wherever a known ending starts, and joins the rest with the stems."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def recognises(self, words: pl.Series, listed: pl.Series | None = None) -> pl.Series:
        """For each word, what `word in lexicon` says. `listed` spares asking `lists` again."""
        open_ = ~(known := self.lists(words) if listed is None else listed.clone())
        if not any(index.has_compounds for index in self.lexicon.indexes):
            open_ &= self.may_be_cut(words)
        return _asking(self.lexicon.__contains__, words, known, open_)

    def may_be_cut(self, words: pl.Series) -> pl.Series:
        """False for each word that is surely one piece as it stands."""
        found = ~words.str.contains(_LETTERS)
        if proclitics := self.lexicon.splitter.bare_proclitics:
            found |= self._keyed(words)["key"].str.contains_any(list(proclitics))
        return found

    def lists(self, words: pl.Series) -> pl.Series:
        """For each word, what `lexicon.lists` says."""
        table = self._keyed(words)
        fits = (_case == Case.SMALL) | ((_case == Case.TITLE) & pl.col("has_capital"))
        known, doubtful = self._settled(table, fits, _case == Case.OTHER)
        if regex := self.lexicon.pattern_matcher.regex:
            lower = self.lexicon.spelling.lower_column(_word)
            rest = table.filter(~known, _word.str.len_chars() <= MAX_WORD_LENGTH)
            matched = rest.filter(
                _word.str.contains(regex := f"^(?:{regex})$") | lower.str.contains(regex)
            )
            known.scatter(matched["row"], True)
        return _asking(self.lexicon.lists, words, known, doubtful & ~known)

    def knows(self, words: pl.Series) -> pl.Series:
        """For each word, whether some lexeme has a form with just these capitals."""

        def is_form(word: str) -> bool:
            return any(lexeme for _, _, lexeme in self.lexicon.matches(word, exact_case=True))

        own = pl.col("word_case")
        fits = (_case == own) & (own != Case.OTHER)
        known, doubtful = self._settled(self._keyed(words), fits, _case == Case.OTHER)
        return _asking(is_form, words, known, doubtful & ~known)

    def _keyed(self, words: pl.Series) -> pl.DataFrame:
        spelling = self.lexicon.spelling
        table = words.cast(pl.String).to_frame("word").with_row_index("row")
        # Nearly all words are spelt already, and normalising them again would double the time.
        odd = table.filter(_word.str.contains(rf"{spelling.respelt}|[^\x00-\x{{2FF}}Ѐ-џ]"))
        spelt = (
            table["word"]
            .clone()
            .scatter(odd["row"], odd.select(spelling.spell_column(_word))["word"])
        )
        return table.with_columns(spelt).with_columns(
            key=spelling.fold_column(_word),
            word_case=_case_of(_word),
            has_capital=_word.str.contains(r"^\p{Lu}"),
        )

    def _settled(
        self, words: pl.DataFrame, fits: pl.Expr, is_doubtful: pl.Expr
    ) -> tuple[pl.Series, pl.Series]:
        """Which words are surely listed, and which may be."""
        known = pl.repeat(False, words.height, eager=True)
        doubtful = words["key"].str.contains(" ", literal=True)
        for chunk in words.filter(_key.str.len_chars() <= MAX_WORD_LENGTH).iter_slices(
            _WORDS_AT_ONCE
        ):
            for found in self.forms_of(chunk.select("row", "key")):
                found = found.select("row", "case").hstack(
                    words.select("word_case", "has_capital")[found["row"]]
                )
                known.scatter(found.filter(fits)["row"].unique(), True)
                doubtful.scatter(found.filter(is_doubtful)["row"].unique(), True)
        return known, doubtful

    def forms_of(self, words: pl.DataFrame) -> list[pl.DataFrame]:
        """For each index, the stems and endings that make the `key` of each `row`."""
        spelling = self.lexicon.spelling
        retired = [
            spelling.key(x.row.form) for x in self.lexicon.stems(self.lexicon.retired.values())
        ]
        is_retired = pl.col("stem_hash").is_in(pl.Series(retired, dtype=pl.String).hash().implode())
        case = pl.when(is_retired).then(Case.OTHER.value).otherwise(_case).alias("case")
        return [
            tables_of(index).forms_of(words).with_columns(case)
            for index in self.lexicon.indexes
            if len(index.stems)
        ]


class Tables:
    """An index's stems and endings as columns. Hashes join several times as fast as text."""

    def __init__(self, index: Index) -> None:
        form, paradigm = pl.col("form"), pl.col("paradigm").hash()
        stems = _records(index.stems, STEM_FIELDS).filter(pl.col("rest") == "")
        self.stems = stems.with_columns(form=pl.when(form == SAME).then(_key).otherwise(form))
        is_word = ~pl.col("tag").str.contains(ONLY_FIRST, literal=True)
        case = pl.when(is_word).then(_case_of(index.spelling.spell_column(form)))
        self._stems = self.stems.select(
            stem=pl.int_range(pl.len(), dtype=pl.UInt32),
            stem_hash=_key.hash(),
            paradigm=paradigm,
            case=case.fill_null(Case.OTHER.value),
        )
        # Reversed in Python, as in the index: Polars would keep an accent after its letter.
        endings = _records(index.endings, ENDING_FIELDS).drop_nulls()
        spellings = {each: each[::-1] for each in endings["reversed_key"].unique()}
        key = pl.col("reversed_key").replace_strict(spellings, return_dtype=pl.String)
        self.endings = endings.select(key=key, paradigm="paradigm", is_plain=pl.col("plain") != "")
        self._endings = self.endings.select(
            "is_plain",
            ending=pl.int_range(pl.len(), dtype=pl.UInt32),
            pair=_key.hash() + paradigm * 3,
        )
        self._ends_by_length = defaultdict(list)
        for end in {each[cut:] for each in spellings.values() for cut in range(len(each))}:
            self._ends_by_length[len(end)].append(end)

    def forms_of(self, words: pl.DataFrame) -> pl.DataFrame:
        """The `row`, `stem`, `ending` and `case` of each form that has the `key` of a row."""
        case = pl.when("is_plain").then(_case).otherwise(Case.OTHER.value)
        return (
            self._cuts(words)
            .lazy()
            .join(self._stems.lazy(), on="stem_hash")
            .with_columns(pair=pl.col("ending_hash") + pl.col("paradigm") * 3)
            .join(self._endings.lazy(), on="pair")
            .select("row", "stem", "ending", "stem_hash", case=case)
            .collect(engine="streaming")
        )

    def _cuts(self, words: pl.DataFrame) -> pl.DataFrame:
        ending = pl.col("ending")
        cuts = [words.select("row", stem_hash=_key.hash(), ending_hash=pl.lit("").hash())]
        for length in count(1):
            # A word drops out once its end is the end of no ending, which for most is soon.
            words = words.with_columns(ending=_key.str.tail(length)).filter(
                ending.is_in(self._ends_by_length[length])
            )
            if words.is_empty():
                break
            stem = _key.str.head(-length)
            cuts.append(words.select("row", stem_hash=stem.hash(), ending_hash=ending.hash()))
        return pl.concat(cuts)


_tables: WeakKeyDictionary[Index, Tables] = WeakKeyDictionary()


def tables_of(index: Index) -> Tables:
    if index not in _tables:
        _tables[index] = Tables(index)
    return _tables[index]


def _records(trie: Trie, fields: tuple[str, ...]) -> pl.DataFrame:
    cut = pl.Series(trie.keys(), dtype=pl.String).str.split_exact(SEPARATOR, len(fields) - 1)
    return cut.struct.rename_fields(fields).struct.unnest()


def _case_of(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.contains(r"(?s).\p{Uppercase}"))
        .then(Case.OTHER.value)
        .otherwise(text.str.contains(r"^\p{Uppercase}").cast(pl.Int8))
    )


def _asking(
    question: Callable[[str], bool], words: pl.Series, answers: pl.Series, open_: pl.Series
) -> pl.Series:
    """The answers, with those that are still open put to the lexicon."""
    rows = open_.arg_true()
    return answers.scatter(rows, pl.Series(map(question, words.gather(rows)), dtype=pl.Boolean))
