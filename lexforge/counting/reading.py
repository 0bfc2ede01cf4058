"""Counting corpus files on the workers, and recording each batch in the store as it is done."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event

import corpora
from lexforge import progress
from lexforge.counting import parts
from lexforge.errors import LexforgeError
from lexforge.project import Project
from lexforge.store import corpora as stored
from lexforge.store import settings
from lexforge.store.corpora import CorpusFile

_Counted = tuple[list[corpora.FileCount], Path]


def counts_folder(project: Project) -> Path:
    folder = project.build_path("counts")
    folder.mkdir(exist_ok=True)
    return folder.absolute()


def stored_files(project: Project) -> list[CorpusFile]:
    """The project's corpus files. Those that were moved or copied with its store follow it."""
    with project.store.reading() as db:
        files, home = stored.listed(db), settings.read(db).get("corpus_home")
    store = project.store.path
    if store and home != str(store.parent) and (moved := _moved(files, home, store.parent)):
        with project.store.writing() as db:
            stored.remove(db, moved)
            stored.save(db, list(moved.values()))
            settings.write(db, corpus_home=str(store.parent))
            return stored.listed(db)
    return files


def options_of(file: CorpusFile) -> corpora.Options:
    return corpora.Options(**json.loads(file.options))


def state_of(path: Path) -> tuple[int, int] | None:
    """A file's size and time of change, if it is there."""
    try:
        status = path.stat()
    except OSError:
        return None
    # `cp -p` and `rsync -t` set the first time back, but not the second.
    return status.st_size, max(status.st_mtime_ns, status.st_ctime_ns)


def has_changed(file: CorpusFile) -> bool:
    """A file that has been moved away has not: it keeps its counts."""
    return not file.piped and state_of(Path(file.path)) not in (None, (file.size, file.modified))


def read_files(
    project: Project, wanted: Mapping[Path, corpora.Options], workers: Executor
) -> list[CorpusFile]:
    """Count these files, and return what came of each. An interrupted run keeps what it did."""
    if not wanted:
        return []
    known = {file.path for file in stored_files(project)}
    # Taken first, so that a file that grows while it is read is read again.
    states = {path: state_of(path) or (0, 0) for path in wanted}
    total = sum(size for size, _ in states.values())
    read: list[CorpusFile] = []
    stopped = Event()
    with progress.task(f"Counting {len(wanted):,} corpus file(s)", total or None) as show:

        def advance(size: int) -> None:
            if stopped.is_set():
                raise KeyboardInterrupt
            show(size)

        is_local = isinstance(workers, ThreadPoolExecutor)
        try:
            tasks = _submit(project, wanted, workers, advance if is_local else None)
            for task in as_completed(tasks):
                counted, part = task.result()
                if not part.exists():
                    raise LexforgeError(f"The workers must share {part.parent} with this machine.")
                files = [_record(each, wanted[each.path], *states[each.path]) for each in counted]
                kept = [
                    file
                    for file in files
                    if not file.problem or (file.path in known and Path(file.path).exists())
                ]
                with project.store.writing() as db:
                    stored.save(db, kept, part.read_bytes() if files[0].piped else None)
                    if store := project.store.path:
                        settings.write(db, corpus_home=str(store.parent))
                read += files
                show(0 if is_local else sum(file.size for file in files))
        finally:
            stopped.set()
    return sorted(read, key=lambda file: file.path)


def _moved(files: list[CorpusFile], home: str | None, folder: Path) -> dict[str, CorpusFile]:
    """By their old paths, the files that lie to the store's `folder` as they did to its `home`."""
    moved = {}
    paths = {file.path for file in files}
    for file in files:
        old = Path(file.path)
        if file.piped or (old.exists() and not (home and old.is_relative_to(home))):
            continue
        # The first release did not record where the store was.
        places = (os.path.relpath(old, each) for each in ([home] if home else old.parents))
        new = next((at for each in places if (at := (folder / each).resolve()).is_file()), None)
        if new and str(new) not in paths:
            paths.add(str(new))
            moved[file.path] = file._replace(path=str(new))
    return moved


def _submit(
    project: Project,
    wanted: Mapping[Path, corpora.Options],
    workers: Executor,
    advance: Callable[[int], None] | None,
) -> list[Future[_Counted]]:
    folder = counts_folder(project)
    alike: dict[str, list[Path]] = defaultdict(list)
    for path, options in wanted.items():
        alike[repr(options)].append(path)
    return [
        workers.submit(parts.count_part, folder, batch, wanted[batch[0]], advance)
        for paths in alike.values()
        for batch in corpora.batches(paths, os.cpu_count() if advance else None)
    ]


def _record(
    counted: corpora.FileCount, options: corpora.Options, size: int, modified: int
) -> CorpusFile:
    piped = not corpora.is_rereadable(counted.path)
    problem = counted.problem
    if re.search("[\ud800-\udfff]", str(counted.path)):
        problem = f"The name of {counted.path} is not UTF-8. Rename the file."
    return CorpusFile(
        path=f"stdin:{counted.digest[:12]}" if piped else str(counted.path),
        options=parts.options_text(options),
        size=size,
        modified=modified,
        format=counted.format,
        digest=counted.digest,
        words=counted.words,
        skipped=counted.skipped,
        problem=problem,
        piped=piped,
        remark=counted.remark,
    )
