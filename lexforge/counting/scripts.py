"""A project's words in another script, with the corpus to tell nadživeti from nadžak."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import polars as pl

import corpora
from lexforge import progress
from lexforge.counting.reading import options_of, stored_files
from lexforge.counting.words import counted_files, counts_stamp, is_at_hand
from lexforge.errors import LexforgeError
from lexforge.files.writing import replacing
from lexforge.languages import Language, find_language
from lexforge.languages.lookalikes import script_of
from lexforge.languages.scripts import Transliterator, attested_splits
from lexforge.project import Project


def in_script(
    project: Project, script: str, language: Language | None = None
) -> Callable[[str], str]:
    """A function that writes a word of the lexicon in this script, such as "cyrillic"."""
    language, script = language or project.language, script.lower()
    own, table = _script(language.alphabet), language.transliteration
    if script == own:
        return str
    if script == _script(table):
        return Transliterator(table, [*language.split_digraphs, *_corpus_splits(project, language)])
    usual = language if table else find_language(language.code)  # the lexicon may be in Cyrillic
    if usual.transliteration and script == _script(usual.alphabet):
        return usual.spell
    known = dict.fromkeys(filter(None, [own, _script(table), _script(usual.alphabet)]))
    raise LexforgeError(
        f"{language.code} is not written in {script!r} here. "
        + (f"Give --script {' or '.join(known)}." if known else "Leave out --script.")
    )


def _script(letters: Iterable[str]) -> str:
    return script_of(next(iter(letters), "\0")).lower()


def _corpus_splits(project: Project, language: Language) -> list[str]:
    """The counts are in the lexicon's script, so the texts are read once more, as they are."""
    path = project.build_path(f"digraphs-{language.code}.txt")
    stamp = counts_stamp(project)
    saved = path.read_text("utf-8", "replace").split("\n") if path.exists() else []
    if saved[:1] == [stamp]:
        return saved[1:]
    table = language.transliteration
    letters = {ours: other for other, ours in table.items()}
    spellings = [
        spelling
        for digraph, letter in letters.items()
        if digraph[1:]
        for spelling in (letter, "".join(letters.get(each, each) for each in digraph))
    ]
    has_digraph = pl.col("form").str.contains_any(spellings)
    counts = [pl.DataFrame(schema={"form": pl.String, "count": pl.Int64})]
    files = list(filter(is_at_hand, counted_files(stored_files(project))))
    for file in progress.track(files, "Reading digraphs", len(files)):
        options = replace(options_of(file), transliteration={}, multiwords="")
        words = corpora.count_words([Path(file.path)], options)
        words = words.select(pl.col("form").str.to_lowercase(), pl.col("count").cast(pl.Int64))
        counts.append(words.filter(has_digraph))
    splits = attested_splits(table, pl.concat(counts).group_by("form").sum().iter_rows())
    with replacing(path) as stream:
        stream.write("\n".join([stamp, *splits]).encode())
    return splits
