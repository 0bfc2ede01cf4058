"""The failures that a user can act on."""

import re
import shlex
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class LexforgeError(Exception):
    """A failure whose message gives the place, the value and the next step."""


class MissingExtraError(LexforgeError):
    """A feature needs an optional dependency."""

    def __init__(self, extra: str) -> None:
        message = f"This needs the {extra!r} extra. Run: {_install_command(extra)}"
        if "torch" in message and sys.platform == "linux" and not find_spec("torch"):
            message += (
                "\nThat takes PyTorch with CUDA, several GB. Without a GPU, first install its "
                "CPU build: see pytorch.org."
            )
        super().__init__(message)


def require(extra: str, *modules: str) -> None:
    """Name the extra to install, if one of its modules is missing."""
    if not all(map(find_spec, modules)):
        raise MissingExtraError(extra)


def did_you_mean(value: str, choices: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the closest choice, or "" if none is close."""
    closest = get_close_matches(value, list(choices), n=1)
    return f" Did you mean {closest[0]!r}?" if closest else ""


def first_few(names: Iterable[str], most: int | None = 10) -> str:
    """Names for a message, cut short if there are more than `most`: "a, b, ..."."""
    listed = list(names)
    return ", ".join(listed[:most]) + ", ..." * (listed[:most] != listed)


def how_many(count: int, plural: str) -> str:
    """A count for a message: "1,200 changed entries", but "1 changed entry"."""
    singular = re.sub(r"(ie)?s\b", lambda end: "y" if end[1] else "", plural, count=1)
    return f"{count:,} {singular if count == 1 else plural}"


def _install_command(extra: str) -> str:
    """It names the extra's packages, which works however lexforge came: no index has lexforge."""
    from importlib.metadata import distribution

    installed = distribution("lexforge")
    requirements = (each.partition(";") for each in installed.requires or ())
    packages = [name.strip() for name, _, marker in requirements if f"'{extra}'" in marker]
    if (installed.read_text("INSTALLER") or "").strip() == "uv":  # its environments have no pip
        return shlex.join(["uv", "pip", "install", "--python", sys.executable, *packages])
    return shlex.join([sys.executable, "-m", "pip", "install", *packages])
