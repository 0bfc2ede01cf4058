"""Adding, listing and removing a project's corpora."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import corpora
from lexforge.counting.choosing import choose_files
from lexforge.counting.options import for_lexicon
from lexforge.counting.reading import has_changed, options_of, read_files, stored_files
from lexforge.counting.words import counted_files, merged_counts
from lexforge.counting.workers import start_workers
from lexforge.errors import LexforgeError, did_you_mean
from lexforge.languages import find_language
from lexforge.project import Project
from lexforge.store import corpora as stored
from lexforge.store.corpora import CorpusFile

ANY_LANGUAGE = "any"


class Added(NamedTuple):
    """What `add_corpus` did with each file."""

    counted: list[CorpusFile]
    unchanged: list[CorpusFile]
    copies: list[CorpusFile]  # of a file that is counted
    failed: list[CorpusFile]  # each with its `problem`
    ignored_labels: bool  # all was labelled as a sister variety, and so was counted
    passed_over: list[Path]  # in folders: backups, and what may be the project's own exports


class ListedFile(NamedTuple):
    path: str
    format: str
    words: int
    state: str


def add_corpus(
    project: Project,
    paths: Iterable[str | Path],
    options: corpora.Options | None = None,
    *,
    cluster: str | None = None,
) -> Added:
    """Count files, folders and `-`. A file that cannot be read is returned, not raised.

    With no `options`, a file that was added before keeps those it had. Unless they name languages
    (or "any"), text that the corpus labels as another language than the project's is left out.
    """
    before = {file.path: file for file in stored_files(project)}
    wanted: dict[Path, corpora.Options] = {}
    unchanged = []
    fitted = for_lexicon(project)
    chosen = fitted(_completed(options or corpora.Options(), project))
    given = [Path(each) for each in paths]
    files, passed_over = choose_files(project, given, chosen, before)
    if cluster and not all(map(corpora.is_rereadable, files)):
        raise LexforgeError("A cluster cannot read a pipe. Name files, or leave out --cluster.")
    for path in files:
        earlier = before.get(str(path))
        how = fitted(options_of(earlier)) if earlier and options is None else chosen
        # An encoding that is given for one file of a folder is not meant for those that were read.
        if earlier and not earlier.problem and (options_of(earlier).is_utf8 or how.is_utf8):
            is_repaired = how.is_utf8 and path in map(Path.resolve, given)
            how = how if is_repaired else replace(how, encoding=options_of(earlier).encoding)
        if earlier and how == options_of(earlier) and _is_current(earlier):
            unchanged.append(earlier)
        else:
            wanted[path] = how

    with start_workers(cluster) as workers:
        read = read_files(project, wanted, workers)
        # Unchanged files too: a killed run may have counted them and got no further.
        named = [*read, *unchanged]
        ignored_labels = not (options and options.languages) and _all_of_a_sister(named, chosen)
        if ignored_labels:
            unfiltered = {Path(f.path): replace(options_of(f), languages=[]) for f in named}
            read, unchanged = read_files(project, unfiltered, workers), []
        _forget_old_places(project, named, before.values())
        merged_counts(project, workers)

    # Of two copies, the one that was there first is the original.
    replaced = {file.path for file in read}
    digests = {file.digest for file in stored_files(project) if file.path not in replaced}
    added = Added([], unchanged, [], [], ignored_labels, passed_over)
    for file in read:
        is_copy = file.digest in digests or (file.piped and file.path in before)
        (added.failed if file.problem else added.copies if is_copy else added.counted).append(file)
        digests.add(file.digest)
    return added


def list_corpora(project: Project) -> list[ListedFile]:
    """Each file as it was last counted, and how it stands now."""
    files = stored_files(project)
    counted = {file.digest: file for file in counted_files(files)}
    listing = []
    for file in files:
        original = counted.get(file.digest, file)
        words = file.words if original is file else 0
        listing.append(ListedFile(file.path, file.format, words, _state(file, original)))
    return listing


def remove_corpus(project: Project, paths: Iterable[str | Path]) -> list[CorpusFile]:
    """Forget these files, or all under these folders. If one was never added, nothing is done."""
    with project.store.writing() as db:
        files = stored.listed(db)
        removed: dict[str, CorpusFile] = {}
        for path in paths:
            real = Path(path).resolve()
            under = [f for f in files if f.path == str(path) or Path(f.path).is_relative_to(real)]
            if not under:
                hint = did_you_mean(str(real), (file.path for file in files[:1000]))
                raise LexforgeError(
                    f"{path} is not among the corpora.{hint} See: lexforge corpus list"
                )
            removed |= {file.path: file for file in under}
        stored.remove(db, removed)
    return list(removed.values())


def _completed(options: corpora.Options, project: Project) -> corpora.Options:
    corpora.check_format(options.format)
    language = project.language
    languages = options.languages or [language.code]
    if language.code in languages:
        languages = [*languages, *language.corpus_labels]
    return replace(options, languages=[] if ANY_LANGUAGE in languages else sorted(set(languages)))


def _is_current(file: CorpusFile) -> bool:
    return not file.problem and not has_changed(file) and Path(file.path).exists()


def _all_of_a_sister(files: list[CorpusFile], chosen: corpora.Options) -> bool:
    """Whether the user chose a corpus that is all in another variety, as srWaC is for Croatian."""
    left_out = sum((Counter(file.skipped) for file in files), Counter[str]())
    if not left_out or any(file.words or file.piped for file in files):
        return False
    if any(options_of(file).languages != chosen.languages for file in files):
        return False  # an earlier --language stands
    reason, count = left_out.most_common(1)[0]
    if not reason.startswith(corpora.LABELLED) or count < 0.9 * left_out.total():
        return False
    other = find_language(reason.removeprefix(corpora.LABELLED))
    return not set(other.corpus_labels).isdisjoint(chosen.languages)


def _forget_old_places(
    project: Project, named: list[CorpusFile], before: Iterable[CorpusFile]
) -> None:
    digests = {file.digest for file in named if not (file.problem or file.piped)}
    gone = [f.path for f in before if f.digest in digests and not Path(f.path).exists()]
    if gone:
        with project.store.writing() as db:
            stored.remove(db, gone)


def _state(file: CorpusFile, original: CorpusFile) -> str:
    if has_changed(file):
        return "changed: will be counted again"
    if file.problem:
        return f"left out: {file.problem}"
    if original is not file:
        return f"copy of {original.path}"
    if file.piped:
        return "counted; the text was not kept"
    return "counted" if Path(file.path).exists() else "counted; the file is gone"
