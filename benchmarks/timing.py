"""Timing of whole processes, shared by the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")

SHARED = Path(os.environ.get("LEXFORGE_SHARED", Path(__file__).parents[2] / "shared"))
LEXFORGE = (sys.executable, "-m", "lexforge", "--quiet")


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float  # of the largest single process
    processor_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_megabytes:.0f} MB"


def measure(command: Sequence[str | Path], output: Path = Path(os.devnull)) -> Cost:
    """Run a command to its end, with its standard output going to `output`."""
    with output.open("wb") as stream:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=stream)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def apart(function: Callable[[Any], Result], argument: object) -> Result:
    """Call it in a new interpreter. A command's peak memory begins at that of its parent."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, argument).result()
