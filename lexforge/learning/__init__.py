"""What the models share: arrays, hashes, batches, packing, and the training of networks."""

from importlib.util import find_spec

from lexforge.errors import MissingExtraError


def require(extra: str, *modules: str) -> None:
    """Name the extra to install, if one of its modules is missing."""
    if not all(map(find_spec, modules)):
        raise MissingExtraError(extra)
