"""Asking a lexicon about many words at once, in columns.

Joins settle the words that are plainly listed or plainly not. The few that are left, such as
dit-il and iPhone, are put to the lexicon one by one, so there is no second set of rules.
"""

from collections.abc import Callable, Iterator

import polars as pl

from corpora.spelling import Case, case_of
from lexforge.lexicon.analyser import MAX_WORD_LENGTH, Lexicon
from lexforge.lexicon.compounds import MAX_PARTS
from lexforge.lexicon.index import (
    MAY_BE_LAST,
    ONLY_FIRST,
    Index,
)
from lexforge.lexicon.index_tables import tables_of
from lexforge.lexicon.pieces import Piece, Splitter

# Bounds the memory of the joins, whatever the size of the vocabulary.
_WORDS_AT_ONCE = 1_000_000
_LETTER = r"[\p{L}\p{M}--ʼ]"
_MAY_NOT_BE_NFC = r"[^\x00-\x{2FF}Ѐ-џ]"
_word, _key, _case = pl.col("word"), pl.col("key"), pl.col("case")


# Of a form that has a word's key: it is that word, or only the lexicon can tell.
FITS = (_case == Case.SMALL) | ((_case == Case.TITLE) & pl.col("has_capital"))
IS_DOUBTFUL = _case == Case.OTHER


class ColumnAnalyser:
    """Cuts words wherever a known ending starts, and joins the rest with the stems."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def recognises(self, words: pl.Series) -> pl.Series:
        """For each word, what `word in lexicon` says."""
        known = self.knows_whole(words)
        rest = (~known & self.may_be_cut(words)).arg_true()
        covered = (all(x.is_known for x in pieces) for pieces in self.pieces(words.gather(rest)))
        return known.scatter(rest, pl.Series(covered, dtype=pl.Boolean))

    def pieces(self, words: pl.Series) -> Iterator[list[Piece]]:
        """For each word, what `lexicon.pieces` says. Its likely questions are answered ahead."""
        lexicon, spelt = self.lexicon, self.keyed(words)["word"]
        runs = spelt.str.extract_all(f"{_LETTER}+").explode().drop_nulls().unique()
        likely = pl.concat([spelt, runs, "-" + runs]).unique()
        answers = dict(zip(likely, self.knows_whole(likely), strict=True))

        def is_known(text: str) -> bool:
            return answers[text] if text in answers else lexicon.knows_whole(text)

        return map(Splitter(lexicon.spelling, is_known, lexicon.indexes).split, words)

    def knows_whole(self, words: pl.Series) -> pl.Series:
        """For each word, what `lexicon.knows_whole` says."""
        listed = self.lists(words)
        return listed | self.are_compounds(words, ~listed)

    def are_compounds(self, words: pl.Series, among: pl.Series) -> pl.Series:
        """For each of these words, whether `split_compound` finds parts. False for the others."""
        found = pl.repeat(False, len(words), eager=True)
        if not self.lexicon.has_compounds:
            return found
        spelt = self.keyed(words).filter(among, _word.str.len_chars() <= MAX_WORD_LENGTH)
        cut = pl.col("cut")
        for rests in spelt.select("row", "word").iter_slices(_WORDS_AT_ONCE // 10):
            for _ in range(MAX_PARTS - 1):
                cuts = rests.with_columns(cut=pl.int_ranges(1, _word.str.len_chars()))
                cuts = cuts.explode("cut").drop_nulls()
                is_first = self._are_parts(cuts.select(_word.str.head(cut))["word"], ONLY_FIRST)
                rests = cuts.filter(is_first).select("row", _word.str.slice(cut)).unique()
                found.scatter(
                    rests["row"].filter(self._are_parts(rests["word"], MAY_BE_LAST)), True
                )
                rests = rests.filter(~found.gather(rests["row"]))
        return found

    def lists(self, words: pl.Series) -> pl.Series:
        """For each word, what `lexicon.lists` says."""
        table = self.keyed(words)
        known, doubtful = self._settled(table, FITS)
        rest = table.filter(~known)
        known.scatter(rest["row"].filter(self.matches_pattern(rest["word"])), True)
        return _asking(self.lexicon.lists, words, known, doubtful & ~known)

    def lists_exactly(self, words: pl.Series) -> pl.Series:
        """For each word, whether some lexeme has a form with just these capitals."""

        def is_form(word: str) -> bool:
            return any(lexeme for _, _, lexeme in self.lexicon.matches(word, exact_case=True))

        is_same = (_case == pl.col("word_case")) & ~IS_DOUBTFUL
        known, doubtful = self._settled(self.keyed(words), is_same)
        return _asking(is_form, words, known, doubtful & ~known)

    def may_be_cut(self, words: pl.Series) -> pl.Series:
        """False for each word that is surely one piece as it stands."""
        found = ~words.str.contains(f"^{_LETTER}+$")
        if proclitics := self.lexicon.splitter.bare_proclitics:
            found |= self.keyed(words)["key"].str.contains_any(proclitics)
        return found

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
                word_case=case_of(_word),
                has_capital=_word.str.contains(r"^\p{Uppercase}"),
            )
        )

    def forms_of(self, keyed: pl.DataFrame, role: str = "") -> list[tuple[Index, pl.DataFrame]]:
        """For each index, the forms that have the key of a `row`, beside that word's case.

        They are words, or else have the tag that gives their `role` in a compound.
        """
        lexicon, cases = self.lexicon, keyed.select("word_case", "has_capital")
        keys = keyed.select("row", "key").filter(_key.str.len_chars() <= MAX_WORD_LENGTH)
        retired = [
            lexicon.spelling.key(x.row.form) for x in lexicon.stems(lexicon.retired.values())
        ]
        is_retired = pl.col("stem_hash").is_in(pl.Series(retired, dtype=pl.String).hash().implode())
        case = pl.when(is_retired).then(Case.OTHER.value).otherwise(_case).alias("case")
        found = []
        for index in lexicon.indexes:
            chunks = list(keys.iter_slices(_WORDS_AT_ONCE)) or [keys]
            forms = pl.concat(map(tables_of(index, role).forms_of, chunks)).with_columns(case)
            found.append((index, forms.hstack(cases[forms["row"]])))
        return found

    def _are_parts(self, texts: pl.Series, role: str) -> pl.Series:
        def is_part(text: str) -> bool:
            return bool(self.lexicon.as_compound_part(text, role))

        distinct = texts.unique()
        known, doubtful = self._settled(self.keyed(distinct), FITS, role)
        parts = distinct.filter(_asking(is_part, distinct, known, doubtful & ~known))
        return texts.is_in(parts.implode())

    def _settled(
        self, keyed: pl.DataFrame, fits: pl.Expr, role: str = ""
    ) -> tuple[pl.Series, pl.Series]:
        """Which words are surely listed, and which may be."""
        known = pl.repeat(False, keyed.height, eager=True)
        doubtful = keyed["key"].str.contains(" ", literal=True)
        for _, forms in self.forms_of(keyed, role):
            known.scatter(forms.filter(fits)["row"].unique(), True)
            doubtful.scatter(forms.filter(IS_DOUBTFUL)["row"].unique(), True)
        return known, doubtful


def _asking(
    question: Callable[[str], bool], words: pl.Series, answers: pl.Series, open_: pl.Series
) -> pl.Series:
    """The answers, with those that are still open put to the lexicon."""
    rows = open_.arg_true()
    return answers.scatter(rows, pl.Series(map(question, words.gather(rows)), dtype=pl.Boolean))
