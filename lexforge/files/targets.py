"""Where a user may send a result: never over a store, and never over what it is made from."""

from collections.abc import Iterable
from pathlib import Path

from lexforge.errors import LexforgeError
from lexforge.files.writing import check_writable

_SQLITE_HEADER = b"SQLite format 3\0"
_BESIDE_A_STORE = ("-wal", "-shm", "-journal", ".build")


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a file that cannot or must not be written. Long work calls this before it starts."""
    if store := _store_owning(path):
        what = "the store itself" if store == path.resolve() else f"a part of the store {store}"
        raise LexforgeError(f"{path} is {what}. Name another file.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise LexforgeError(f"{path} is an input of this command. Name another file.")
    check_writable(path)


def _store_owning(path: Path) -> Path | None:
    """The SQLite file that `path` is, or whose log it is, or in whose build folder it lies."""
    real = path.resolve()
    owners = (
        Path(str(place).removesuffix(suffix))
        for place in (real, *real.parents)
        for suffix in _BESIDE_A_STORE
        if place.name.endswith(suffix)
    )
    return next(filter(_is_database, (real, *owners)), None)


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    # One that is in use is not opened: closing it again would end this process's locks on it.
    if Path(f"{path}-wal").exists():
        return True
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
