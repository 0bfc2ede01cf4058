"""The ranker in a model file: its records are taken apart into arrays and JSON."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, get_args, get_type_hints

import numpy as np

from lexforge.files.models import ModelFileError, SavedModel, load_model, save_model
from lexforge.ranking.ranker import Ranker

_KIND = "ranker"
# Features and weights belong together, so any change to either needs a new number.
_FORMAT = 14
_JSON = "json"


def save_ranker(ranker: Ranker, path: Path) -> None:
    parts = SavedModel({}, {})
    _take_apart(ranker, _KIND, parts)
    # As an array, the JSON is under the file's checksum too.
    text = json.dumps(parts.settings, ensure_ascii=False).encode()
    arrays = {**parts.arrays, _JSON: np.frombuffer(text, np.uint8)}
    save_model(path, _KIND, _FORMAT, {}, arrays)


def read_ranker(path: Path) -> Ranker | None:
    """None if the file is missing, damaged or from another release: it can always be rebuilt."""
    try:
        _, arrays = load_model(path, _KIND, _FORMAT)
        ranker: Ranker = _put_together(Ranker, _KIND, json.loads(arrays[_JSON].tobytes()) | arrays)
    except (FileNotFoundError, ModelFileError, KeyError, TypeError, ValueError):
        return None
    return ranker


def _take_apart(value: Any, name: str, parts: SavedModel) -> None:
    if is_dataclass(value):
        for field in fields(value):
            _take_apart(getattr(value, field.name), f"{name}.{field.name}", parts)
    else:
        (parts.arrays if isinstance(value, np.ndarray) else parts.settings)[name] = value


def _put_together(kind: Any, name: str, values: dict[str, Any]) -> Any:
    if name in values:
        return values[name]
    for record in (kind, *get_args(kind)):
        if isinstance(record, type) and is_dataclass(record):
            types = get_type_hints(record).items()
            return record(**{n: _put_together(each, f"{name}.{n}", values) for n, each in types})
    raise KeyError(name)
