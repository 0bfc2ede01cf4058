"""Writing files so that none is ever half-written, and a killed writer leaves no litter."""

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from lexforge.errors import LexforgeError

_SCRATCH = ".lexforge-scratch-"
_LOCK, _IN_USE = ".lock", ".in-use"
_SECONDS_TO_LOCK = 60
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes become `target` if the block succeeds.

    Until then it has no name, so not even a thread that is cut off by a signal leaves anything.
    """
    check_writable(target)
    try:
        descriptor = os.open(target.resolve().parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    except (AttributeError, OSError):  # only Linux has files without a name, and not on NFS
        with replacing_by_name(target) as temporary, temporary.open("wb") as stream:
            yield stream
        return
    with _naming(target), os.fdopen(descriptor, "wb") as stream:
        yield stream
        stream.flush()
        os.fsync(descriptor)
        try:
            _link(descriptor, target.resolve())
        except FileExistsError:
            with replacing_by_name(target) as temporary:
                _link(descriptor, temporary)


@contextmanager
def replacing_by_name(target: Path) -> Iterator[Path]:
    """Like `replacing`, for a writer that needs a path, such as SQLite."""
    check_writable(target)
    real = target.resolve()
    with _naming(target), scratch_folder(real.parent) as folder:
        yield (temporary := folder / real.name)
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())  # or a power cut could leave an empty file under the name
        if real.exists():
            shutil.copymode(real, temporary)
        temporary.replace(real)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder that goes when the block ends, or, after a kill, when the next is made."""
    from filelock import FileLock

    for other in parent.glob(f"{_SCRATCH}*"):
        with suppress(OSError):  # also if its writer still holds the lock
            if _was_locked(other):
                with FileLock(other / _LOCK, blocking=False):
                    shutil.rmtree(other)
    with (
        TemporaryDirectory(prefix=_SCRATCH, dir=parent, ignore_cleanup_errors=True) as folder,
        FileLock(Path(folder, _LOCK)),
    ):
        Path(folder, _IN_USE).touch()
        yield Path(folder)


def check_writable(target: Path) -> None:
    """Refuse a target that cannot be written. Long work calls this before it starts."""
    real = target.resolve()
    if not real.parent.is_dir():
        problem = f"there is no folder {target.parent}."
    elif target.exists() and not target.is_file():
        problem = "it is not a regular file. Name a file."
    elif not os.access(real.parent, os.W_OK):
        problem = f"the folder {real.parent} is read-only."
    elif real.exists() and not os.access(real, os.W_OK):
        problem = "it is read-only."
    else:
        return
    raise LexforgeError(f"Cannot write {target}: {problem}")


@contextmanager
def _naming(target: Path) -> Iterator[None]:
    """A failed write does not say which file it was."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise LexforgeError(
            f"Cannot write {target}: {os.strerror(error.errno)}. Make room, and run this again."
        ) from None


def _link(descriptor: int, name: Path) -> None:
    # The path is absolute: `src_dir_fd` only makes Python follow it to the file.
    os.link(f"/proc/self/fd/{descriptor}", name, src_dir_fd=descriptor)


def _was_locked(folder: Path) -> bool:
    """A new folder has no lock for a moment, and must not be taken for abandoned then."""
    return (folder / _IN_USE).exists() or time.time() - folder.stat().st_mtime > _SECONDS_TO_LOCK
