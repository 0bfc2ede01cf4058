"""The project's word counts, never stale, and concordances."""

import shlex
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

import polars as pl
from xxhash import xxh3_64_hexdigest

import corpora
from corpora.concordance import uses_of
from lexforge import progress
from lexforge.counting import parts
from lexforge.counting.options import for_lexicon
from lexforge.counting.pieces import in_pieces, piece_counts, pieces_of, without_bound_uses
from lexforge.counting.reading import (
    counts_folder,
    has_changed,
    options_of,
    read_files,
    stored_files,
)
from lexforge.counting.workers import start_workers
from lexforge.errors import LexforgeError
from lexforge.lexicon import Lexicon
from lexforge.project import Project
from lexforge.store import corpora as stored
from lexforge.store.corpora import CorpusFile

# A round asks for the counts several times, and cutting them into pieces is the slow part.
_pieces: WeakKeyDictionary[Lexicon, dict[Path, pl.DataFrame]] = WeakKeyDictionary()


def word_counts(project: Project) -> pl.DataFrame:
    """`form`, `count`, `spread` and `dotted` over all corpora, the most frequent word first.

    Forms keep their case, and are the words that the lexicon sees: l' and enfant, "etc.", and
    "parce que" in place of its parce. `spread` is null for a word that a frequency list has.
    `dotted` counts the occurrences before a full stop. With no corpus the frame is empty.
    """
    counts = piece_counts(*_counts_and_pieces(project))
    return corpora.with_spread(without_bound_uses(counts, project.lexicon()))


def word_pieces(project: Project) -> pl.DataFrame:
    """Each `form` in the corpora that the lexicon cuts, trims or respells, with its `pieces`."""
    return _counts_and_pieces(project)[1]


def counts_stamp(project: Project) -> str:
    """Differs whenever the corpora do, or the way they are counted. Build products record it."""
    with start_workers() as workers:
        _refresh(project, workers)
    stamp = _stamp(counted_files(stored_files(project)))
    return xxh3_64_hexdigest(f"{stamp} {project.lexicon().spelling}".encode())


def concordances(
    project: Project, forms: Iterable[str], lines: int = 3
) -> dict[str, list[corpora.Concordance]]:
    """A few varied lines for each form, also where it is capitalised, from one pass.

    Frequency lists, standard input and files that have been moved away give none.
    """
    lexicon, forms = project.lexicon(), list(forms)
    counts, pieces = _counts_and_pieces(project)
    # A string such as l'enfant may also be asked for as a whole.
    whole = lexicon.spelling.spell_column(pl.col("form"))
    pieces = pieces.with_columns(pl.col("pieces").list.set_union(pl.concat_list(whole)))
    cut = partial(in_pieces, pieces=pieces)
    uses = uses_of(piece_counts(counts, pieces), forms, lexicon.spelling)
    occurrences = dict.fromkeys(forms, 0)
    occurrences.update(uses.group_by("wanted").agg(pl.col("count").sum()).iter_rows())
    texts = [file for file in counted_files(stored_files(project)) if file.format != "frequencies"]
    if gone := [file for file in texts if _is_gone(file)]:
        progress.note(
            f"No examples from {_named(gone)}: the text is gone. "
            "If it was moved, run: lexforge corpus add NEW_PLACE"
        )
    files = ((Path(file.path), options_of(file)) for file in texts if is_at_hand(file))
    with progress.task("Finding examples"):
        return corpora.find_concordances(files, forms, lines, occurrences, lexicon.spelling, cut)


def counted_files(files: Iterable[CorpusFile]) -> list[CorpusFile]:
    """The files whose words count: of those with the same content, one."""
    first: dict[str, CorpusFile] = {}
    for file in files:
        if not file.problem and first.setdefault(file.digest, file) is not file:
            first[file.digest] = max(first[file.digest], file, key=_preference)
    return list(first.values())


def merged_counts(project: Project, workers: Executor) -> Path:
    """The file of the present counts. What is stale, lost or damaged is counted again first."""
    folder = counts_folder(project)
    _refresh(project, workers)
    while True:
        files = counted_files(stored_files(project))
        stamp = _stamp(files)
        if merged := parts.find_merged(folder, stamp):
            return merged
        by_key = {parts.key_of(file.digest, file.options): file for file in files}
        selections, missing = parts.locate(folder, by_key)
        if missing:
            _rebuild(project, [by_key[key] for key in sorted(missing)], workers)
            continue
        with suppress(parts.DamagedCountsError):
            return parts.merge_parts(folder, selections, stamp, workers)


def _counts_and_pieces(project: Project) -> tuple[pl.DataFrame, pl.DataFrame]:
    with start_workers() as workers:
        while True:
            with suppress(parts.DamagedCountsError):
                path, lexicon = merged_counts(project, workers), project.lexicon()
                counts, known = parts.read(path).collect(), _pieces.setdefault(lexicon, {})
                if path not in known:
                    known[path] = pieces_of(counts["form"], lexicon)
                return counts, known[path]


def _rebuild(project: Project, files: list[CorpusFile], workers: Executor) -> None:
    if gone := [file for file in files if _is_gone(file)]:
        raise LexforgeError(
            f"The counts of {_named(gone)} are lost, and so is the text. Bring back the text or "
            f"{project.store.build_folder}, add the text from its new place, or run: lexforge "
            f"corpus remove {shlex.quote(gone[0].path)}"
        )
    for file in files:
        if file.piped:
            with project.store.reading() as db:
                content = stored.piped_counts(db, file.path)
            key = parts.key_of(file.digest, file.options)
            parts.restore_part(counts_folder(project), content, key)
    _recount(project, (file for file in files if not file.piped), workers)


def _refresh(project: Project, workers: Executor) -> None:
    """Count again what has changed on disk, or was counted for another lexicon or release."""
    files, fitted = stored_files(project), for_lexicon(project)
    examples = {file.options: file for file in files}
    outdated = {
        x for x, file in examples.items() if x != parts.options_text(fitted(options_of(file)))
    }
    if stale := [x for x in files if has_changed(x) or (x.options in outdated and is_at_hand(x))]:
        _recount(project, stale, workers)


def _recount(project: Project, files: Iterable[CorpusFile], workers: Executor) -> None:
    fitted = for_lexicon(project)
    wanted = {Path(file.path): fitted(options_of(file)) for file in files}
    for file in read_files(project, wanted, workers):
        if file.problem:
            progress.note(f"Left out until it is repaired: {file.problem}")


def is_at_hand(file: CorpusFile) -> bool:
    return not file.piped and Path(file.path).is_file()


def _is_gone(file: CorpusFile) -> bool:
    return not (file.piped or is_at_hand(file))


def _named(files: list[CorpusFile]) -> str:
    return files[0].path + (f" and {len(files) - 1:,} more" if files[1:] else "")


def _preference(file: CorpusFile) -> tuple[bool, int]:
    return is_at_hand(file), file.words


def _stamp(files: Iterable[CorpusFile]) -> str:
    keys = sorted(parts.key_of(file.digest, file.options) for file in files)
    return xxh3_64_hexdigest(" ".join([*corpora.COUNTS, *keys]).encode())
