"""Where exports go: whole files or none, and never over the user's originals."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from shlex import quote
from typing import BinaryIO

from xopen import xopen

from lexforge.errors import LexforgeError
from lexforge.files.opening import STANDARD_STREAM
from lexforge.files.targets import check_target
from lexforge.files.writing import replacing
from lexforge.project import Project
from lexforge.store import corpora, sources

COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


def uncompressed(name: str) -> str:
    return name.removesuffix(Path(name).suffix) if Path(name).suffix in COMPRESSIONS else name


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A stream to `path`, compressed if its suffix says so; `-` is standard output."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with replacing(path) as temporary:
        if compression := COMPRESSIONS.get(path.suffix):
            with xopen(temporary, "wb", threads=0, format=compression) as stream:
                yield stream
        else:
            yield temporary


def write_together(folder: Path, contents: Mapping[str, Iterable[bytes]]) -> None:
    """Write files, each from its pieces. None of them changes until there is room for all."""
    is_new = not folder.exists()
    folder.mkdir(exist_ok=True)
    try:
        with ExitStack() as files:
            for name, content in contents.items():
                temporary = files.enter_context(replacing(folder / name))
                temporary.writelines(content)
                temporary.flush()
    except BaseException:
        if is_new:
            shutil.rmtree(folder)
        raise


def protect_sources(
    project: Project, path: Path, *, force: bool = False, inputs: Iterable[Path] = ()
) -> bool:
    """Refuse to write over a store or `inputs`, and, unless forced, over a lexicon or corpus.

    True if `path` is an imported lexicon. Not even force takes one that has changed since.
    """
    if path == STANDARD_STREAM:
        return False
    store = project.store
    if path.resolve().is_relative_to(store.build_folder.resolve()):
        raise LexforgeError(f"{path} is in the store's build folder. Name another place.")
    if store.path and path.exists() and path.samefile(store.path):
        raise LexforgeError(f"{path} is the store itself. Name another file.")
    check_target(path, inputs)
    if not path.is_file():
        return False
    with store.reading() as db:
        lexicons = [x for x in sources.listed(db) if x.path and _is_source(path, Path(x.path))]
        is_corpus = any(_is_source(path, Path(x.path)) for x in corpora.listed(db) if not x.piped)
        if (lexicons or is_corpus) and not force:
            raise LexforgeError(
                f"{path} is one of the files that this project was made from. "
                "Name another file. Only `export --force` overwrites it."
            )
        if lexicons and not sources.has_seen(db, path):
            whole = lexicons[0].path if Path(lexicons[0].path).is_dir() else str(path)
            raise LexforgeError(
                f"{path} has changed since it was imported, and writing over it would destroy "
                f"that. Merge it first: lexforge import {quote(whole)}"
            )
    return bool(lexicons)


def _is_source(path: Path, source: Path) -> bool:
    if source.is_dir():
        return path.resolve().parent == source and path.suffix == ".xml"
    # A project that was moved knows its sources by name only.
    return path.samefile(source) if source.exists() else path.name == source.name
