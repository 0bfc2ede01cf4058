"""An index as tables, which find the forms of many keys by two joins."""

from collections import defaultdict
from itertools import count
from weakref import WeakKeyDictionary

import polars as pl
from marisa_trie import Trie

from corpora.spelling import Case, case_of
from lexforge.lexicon.index import ENDING_FIELDS, ONLY_FIRST, SAME, SEPARATOR, STEM_FIELDS, Index

_key, _case, _tag = pl.col("key"), pl.col("case"), pl.col("tag")


class Tables:
    """An index's stems and endings as columns. Hashes join several times as fast as text."""

    def __init__(self, index: Index, role: str) -> None:
        form, paradigm = pl.col("form"), pl.col("paradigm").hash()
        stems = _records(index.stems, STEM_FIELDS).filter(pl.col("rest") == "")
        self.stems = stems.with_columns(form=pl.when(form == SAME).then(_key).otherwise(form))
        is_usual = ~_tag.str.contains(role or ONLY_FIRST, literal=True)
        case = pl.when(is_usual).then(case_of(index.spelling.spell_column(form)))
        self._stems = self.stems.select(
            stem=pl.int_range(pl.len(), dtype=pl.UInt32),
            stem_hash=_key.hash(),
            paradigm=paradigm,
            case=case.fill_null(Case.OTHER.value),  # which leaves it to the lexicon to judge
        )
        self.endings = _endings(index)
        if role:
            self.endings = _with_role(
                self.endings, index, role, stems.filter(~is_usual)["paradigm"]
            )
        self._endings = self.endings.select(
            "is_plain",
            ending=pl.int_range(pl.len(), dtype=pl.UInt32),
            pair=_key.hash() + paradigm * 3,
        )
        self._ends_by_length = defaultdict(list)
        for end in {
            each[cut:] for each in self.endings["key"].unique() for cut in range(len(each))
        }:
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


_tables: WeakKeyDictionary[Index, dict[str, Tables]] = WeakKeyDictionary()


def tables_of(index: Index, role: str = "") -> Tables:
    """Those for words, or for the parts of compounds that have the tag `role`."""
    if role not in (made := _tables.setdefault(index, {})):
        made[role] = Tables(index, role)
    return made[role]


def _endings(index: Index) -> pl.DataFrame:
    """The `key` and `paradigm` of each. It `is_plain` if it has no capitals and ends a word."""
    endings = _records(index.endings, ENDING_FIELDS).drop_nulls()
    # Reversed in Python, as in the index: Polars would keep an accent after its letter.
    keys = pl.Series([each[::-1] for each in endings["reversed_key"].to_list()], dtype=pl.String)
    return endings.select(key=keys, paradigm="paradigm", is_plain=pl.col("plain") != "")


def _with_role(endings: pl.DataFrame, index: Index, role: str, doubtful: pl.Series) -> pl.DataFrame:
    """Those that give the tag, and as not plain those whose stem may give it."""
    tagged = [
        [x.form for rows in index.endings_of(paradigm)[key] for x in rows if role in x.tag]
        for key, paradigm in endings.select("key", "paradigm").rows()
    ]
    is_plain = pl.Series([any(x == x.lower() for x in forms) for forms in tagged], dtype=pl.Boolean)
    is_tagged = pl.Series(map(bool, tagged), dtype=pl.Boolean)
    is_kept = is_tagged | endings["paradigm"].is_in(doubtful.implode())
    return endings.with_columns(is_plain=is_plain).filter(is_kept)


def _records(trie: Trie, fields: tuple[str, ...]) -> pl.DataFrame:
    cut = pl.Series(trie.keys(), dtype=pl.String).str.split_exact(SEPARATOR, len(fields) - 1)
    return cut.struct.rename_fields(fields).struct.unnest()
