"""A bounded sample of each word's neighbours: what stands around "Karlovcu" in the corpus."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import polars as pl

import corpora
from corpora.passages import Passages, Text
from corpora.spelling import Spelling
from corpora.streams import open_stream
from lexforge import progress
from lexforge.counting import parts
from lexforge.counting.pieces import counted_words
from lexforge.counting.reading import counts_folder, options_of, stored_files
from lexforge.counting.words import (
    counted_files,
    counts_stamp,
    is_at_hand,
    word_counts,
    word_pieces,
)
from lexforge.counting.workers import start_workers
from lexforge.project import Project
from lexforge.store.corpora import CorpusFile

# The columns of a context, with each one's distance from the word.
NEIGHBOURS = {"left3": -3, "left2": -2, "left1": -1, "right1": 1, "right2": 2}
EDGE, NUMBER = "¶", "0"  # a line's end, and any string of digits
CONTEXTS_PER_FORM = 8

_MOST_FORMS = 400_000
# In a larger corpus, the words worth reviewing are frequent enough to be met in this many.
_MOST_TOKENS = 50_000_000
_DRAWN_PER_FORM = 2 * CONTEXTS_PER_FORM  # some are repetitions
_BYTES_AT_A_TIME = 1 << 22
_SCHEMA = pl.Schema({"form": pl.String, **dict.fromkeys(NEIGHBOURS, pl.String), "lot": pl.UInt64})


def word_contexts(project: Project, cluster: str | None = None) -> pl.DataFrame:
    """Up to eight different contexts of each common form: `form`, `NEIGHBOURS` and `opening`.

    A neighbour is a word, a punctuation mark, NUMBER or EDGE. `opening` tells that a capital may
    be only the sentence's. Frequency lists, standard input and moved texts give no contexts.
    """
    folder, name = counts_folder(project), f"contexts-{counts_stamp(project)}"
    for saved in folder.glob(f"{name}-*.parquet"):
        with suppress(parts.DamagedCountsError):
            return parts.read(saved).collect()
    contexts = _sample(project, cluster)
    for stale in folder.glob("contexts-*.parquet"):
        stale.unlink(missing_ok=True)
    parts.save(folder, name, contexts)
    return contexts


def running_text(project: Project, words: int) -> Iterator[str]:
    """Blocks of lines: the same share of each text, and about this many words in all."""
    texts = _texts(counted_files(stored_files(project)))
    return _blocks(texts, min(words / max(sum(file.words for file in texts), 1), 1))


def _texts(files: list[CorpusFile]) -> list[CorpusFile]:
    return [file for file in files if file.format != "frequencies" and is_at_hand(file)]


def _sample(project: Project, cluster: str | None) -> pl.DataFrame:
    files = counted_files(stored_files(project))
    texts = {Path(file.path): file for file in _texts(files)}
    tokens = sum(file.words for file in texts.values())
    share = min(_MOST_TOKENS / max(tokens, 1), 1)
    # Each form's chance follows from its count, so workers need not know what the others drew.
    read = pl.col("count") * share * tokens / max(sum(file.words for file in files), 1)
    chances = word_counts(project).head(_MOST_FORMS).select("form", chance=_DRAWN_PER_FORM / read)
    cuts = word_pieces(project)
    with start_workers(cluster) as workers:
        tasks = [
            workers.submit(_draw, [texts[path] for path in batch], share, chances, cuts)
            for batch in corpora.batches(texts)
        ]
        drawn = [task.result() for task in progress.track(tasks, "Reading contexts", len(tasks))]
    before = pl.col("left1")
    return (
        pl.concat([_SCHEMA.to_frame(), *drawn])
        .unique("lot")
        .sort("lot")
        .filter(pl.int_range(pl.len()).over("form") < CONTEXTS_PER_FORM)
        .drop("lot")
        .with_columns(opening=~before.str.contains(rf"^(\p{{L}}|[,;(]|{NUMBER})"))
    )


def _draw(
    files: list[CorpusFile], share: float, chances: pl.DataFrame, cuts: pl.DataFrame
) -> pl.DataFrame:
    """Contexts from the first `share` of each file. Equal ones draw the same lot."""
    token, spelling = pl.col("token"), options_of(files[0]).spelling
    around = {name: token.shift(-at, fill_value=EDGE) for name, at in NEIGHBOURS.items()}
    drawn = [
        _tokens(text, spelling, cuts)
        .select(form=token, **around)
        .with_columns(lot=pl.struct(pl.all()).hash())
        .join(chances.lazy(), on="form")
        .filter(pl.col("lot") / 2.0**64 < pl.col("chance"))
        .drop("chance")
        .collect()
        for text in _blocks(files, share)
    ]
    return pl.concat([_SCHEMA.to_frame(), *drawn])


def _blocks(files: list[CorpusFile], share: float) -> Iterator[str]:
    """The running text, with small files joined."""
    held = bytearray()
    for file in files:
        left = file.words * share if share < 1 else float("inf")
        with open_stream(Path(file.path), options_of(file)) as stream:
            for block in Passages(stream):
                if isinstance(block, Text):
                    held += block.content + b"\n"
                    left -= block.content.count(b" ")
                if len(held) >= _BYTES_AT_A_TIME:
                    yield held.decode(errors="replace")
                    held.clear()
                if left <= 0:
                    break
    yield held.decode(errors="replace")


def _tokens(text: str, spelling: Spelling, cuts: pl.DataFrame) -> pl.LazyFrame:
    """The text's words as they are counted, and the marks between them, in the column `token`."""
    string = pl.col("string")
    strings = pl.DataFrame({"string": [re.sub("\n+", f" {EDGE} ", text)]})
    strings = strings.select(string.str.extract_all(r"\S+")).explode("string")
    distinct = strings.unique().with_columns(key=string)
    words = counted_words(distinct, spelling, cuts).group_by("key").agg("form")
    pieces = distinct.join(words, on="key", how="left").select(
        "string",
        token=pl.concat_list(
            string.str.extract(r"^([^\w])\W*\w"),
            pl.col("form").fill_null([]),
            pl.when(string.str.contains(r"\d")).then(pl.lit(NUMBER)),
            string.str.extract(r"(\W)[\p{Pf}\p{Pi}\p{Pe}\"]*$"),
        ).list.drop_nulls(),
    )
    tokens = strings.lazy().join(pieces.lazy(), on="string", maintain_order="left")
    return tokens.select(pl.col("token").explode().drop_nulls())
