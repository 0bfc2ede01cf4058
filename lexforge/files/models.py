"""The one format of saved models: an `.npz` of arrays with a JSON manifest. It runs no code."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexforge.errors import LexforgeError
from lexforge.files import targets
from lexforge.files.writing import replacing

MANIFEST = "manifest.json"
# A changed byte may make zipfile take a member for encrypted, or seek before the start.
_DAMAGED_ARCHIVE = zipfile.BadZipFile, EOFError, RuntimeError, OSError


class ModelFileError(LexforgeError):
    """A model file is damaged, of another kind, or from another release."""


class SavedModel(NamedTuple):
    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def save_model(
    path: Path,
    kind: str,
    format_number: int,
    settings: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
) -> None:
    """Write a model atomically. `settings` is any JSON, such as vocabularies."""
    manifest = {
        "kind": kind,
        "format": format_number,
        "sha256": _checksum(arrays),
        "settings": settings,
    }
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        # A bare ZipInfo has a fixed date, so equal models are equal files.
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest, ensure_ascii=False))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def check_target(path: Path) -> None:
    """Before a long training, make sure that the model can go to `path` and destroys no data."""
    targets.check_target(path)
    if not path.exists() or not path.stat().st_size:
        return
    if not (zipfile.is_zipfile(path) and zipfile.Path(path, MANIFEST).exists()):
        raise LexforgeError(f"{path} exists and is not a model. Remove it, or name another file.")


def load_model(path: Path, kind: str, *formats: int) -> SavedModel:
    """Read a model of this kind, in one of these formats."""
    with path.open("rb") as file, unpacking(path, *_DAMAGED_ARCHIVE):
        return _read(path, zipfile.ZipFile(file), kind, formats)


@contextmanager
def unpacking(path: Path, *also: type[Exception]) -> Iterator[None]:
    """Blame the file for a missing or malformed part, but not for a lack of memory."""
    faults: tuple[type[Exception], ...] = (KeyError, TypeError, ValueError, *also)
    try:
        yield
    except faults as error:
        raise ModelFileError(
            f"{path} is damaged or is not a lexforge model ({error}). Train it again."
        ) from None


def _read(path: Path, archive: zipfile.ZipFile, kind: str, formats: tuple[int, ...]) -> SavedModel:
    if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
        raise ValueError("it is compressed")  # and so could unpack to any size
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["kind"] != kind:
        raise ModelFileError(f"{path} is a {manifest['kind']} model, not a {kind} model.")
    if (found := manifest["format"]) not in formats:
        advice = "Upgrade lexforge" if found > max(formats) else "Train it again"
        raise ModelFileError(
            f"{path} has format {found}, and this lexforge reads {max(formats)}. {advice}."
        )
    arrays = {
        # Read whole, so that the zip's own checksum is tested before NumPy parses the header.
        name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
        for name in archive.namelist()
        if name != MANIFEST
    }
    if _checksum(arrays) != manifest["sha256"]:
        raise ValueError("wrong checksum")
    return SavedModel(manifest["settings"], arrays)


def _checksum(arrays: Mapping[str, NDArray[Any]]) -> str:
    digest = sha256()
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].tobytes())
    return digest.hexdigest()
