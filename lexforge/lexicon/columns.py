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
_MAY_NOT_BE_NFC = r"[^\x00-\x{2FF}Ѐ-џ]"
_word, _key, _case = pl.col("word"), pl.col("key"), pl.col("case")


class Case(IntEnum):
    SMALL = 0
    TITLE = 1
    OTHER = 2  # of a form also: whatever else the lexicon itself must judge


# Of a form that has a word's key: it is that word, or only the lexicon can tell.
FITS = (_case == Case.SMALL) | ((_case == Case.TITLE) & pl.col("has_capital"))
IS_DOUBTFUL = _case == Case.OTHER


class ColumnAnalyser:
    """Cuts words wherever a known ending starts, and joins the rest with the stems."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def recognises(self, words: pl.Series, listed: pl.Series | None = None) -> pl.Series:
        """For each word, what `word in lexicon` says. `listed` spares asking `lists` again."""
        known = self.lists(words) if listed is None else listed.clone()
        return _asking(self.lexicon.__contains__, words, known, ~known & self.may_be_covered(words))

    def lists(self, words: pl.Series) -> pl.Series:
        """For each word, what `lexicon.lists` says."""
        table = self.keyed(words)
        known, doubtful = self._settled(table, FITS)
        rest = table.filter(~known)
        known.scatter(rest["row"].filter(self.matches_pattern(rest["word"])), True)
        return _asking(self.lexicon.lists, words, known, doubtful & ~known)

    def knows(self, words: pl.Series) -> pl.Series:
        """For each word, whether some lexeme has a form with just these capitals."""

        def is_form(word: str) -> bool:
            return any(lexeme for _, _, lexeme in self.lexicon.matches(word, exact_case=True))

        is_same = (_case == pl.col("word_case")) & ~IS_DOUBTFUL
        known, doubtful = self._settled(self.keyed(words), is_same)
        return _asking(is_form, words, known, doubtful & ~known)

    def may_be_cut(self, words: pl.Series) -> pl.Series:
        """False for each word that is surely one piece as it stands."""
        found = ~words.str.contains(_LETTERS)
        if proclitics := self.lexicon.splitter.bare_proclitics:
            found |= self.keyed(words)["key"].str.contains_any(proclitics)
        return found

    def may_be_covered(self, words: pl.Series) -> pl.Series:
        """False for each word that is surely unknown unless it is listed."""
        return self.may_be_cut(words) | any(x.has_compounds for x in self.lexicon.indexes)

    def matches_pattern(self, spelt: pl.Series) -> pl.Series:
        if not (regex := self.lexicon.pattern_matcher.regex):
            return pl.repeat(False, len(spelt), eager=True)
        lower, whole = self.lexicon.spelling.lower_column(_word), f"^(?:{regex})$"
        matches = _word.str.contains(whole) | lower.str.contains(whole)
        is_short = _word.str.len_chars() <= MAX_WORD_LENGTH
        return spelt.to_frame("word").select(matches & is_short).to_series()

    def keyed(self, words: pl.Series) -> pl.DataFrame:
        """Each `word` as the lexicon spells it, with its `row`, `key` and letter case."""
        spelling, words = self.lexicon.spelling, words.cast(pl.String).alias("word")
        # Nearly all words are spelt already, and normalising them again would double the time.
        odd = words.str.contains(f"{spelling.respelt}|{_MAY_NOT_BE_NFC}").arg_true()
        spelt = words.gather(odd).to_frame().select(spelling.spell_column(_word)).to_series()
        return (
            words.scatter(odd, spelt)
            .to_frame()
            .with_row_index("row")
            .with_columns(
                key=spelling.fold_column(_word),
                word_case=_case_of(_word),
                has_capital=_word.str.contains(r"^\p{Uppercase}"),
            )
        )

    def forms_of(self, keyed: pl.DataFrame) -> list[tuple[Index, pl.DataFrame]]:
        """For each index, the forms that have the key of a `row`, beside that word's case."""
        lexicon, cases = self.lexicon, keyed.select("word_case", "has_capital")
        keys = keyed.select("row", "key").filter(_key.str.len_chars() <= MAX_WORD_LENGTH)
        retired = [
            lexicon.spelling.key(x.row.form) for x in lexicon.stems(lexicon.retired.values())
        ]
        is_retired = pl.col("stem_hash").is_in(pl.Series(retired, dtype=pl.String).hash().implode())
        case = pl.when(is_retired).then(Case.OTHER.value).otherwise(_case).alias("case")
        found = []
        for index in [each for each in lexicon.indexes if len(each.stems)] or lexicon.indexes:
            chunks = list(keys.iter_slices(_WORDS_AT_ONCE)) or [keys]
            forms = pl.concat(map(tables_of(index).forms_of, chunks)).with_columns(case)
            found.append((index, forms.hstack(cases[forms["row"]])))
        return found

    def _settled(self, keyed: pl.DataFrame, fits: pl.Expr) -> tuple[pl.Series, pl.Series]:
        """Which words are surely listed, and which may be."""
        known = pl.repeat(False, keyed.height, eager=True)
        doubtful = keyed["key"].str.contains(" ", literal=True)
        for _, forms in self.forms_of(keyed):
            known.scatter(forms.filter(fits)["row"].unique(), True)
            doubtful.scatter(forms.filter(IS_DOUBTFUL)["row"].unique(), True)
        return known, doubtful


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
