"""Progress of long work on standard error. Silent unless a command or a script turns it on."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

Item = TypeVar("Item")

_shown = False
_bars: "Progress | None" = None


def show(shown: bool = True) -> None:
    """Turn progress on or off for this process."""
    global _shown
    _shown = shown


def note(message: str) -> None:
    """Report a step, such as the score of a training pass."""
    if _shown:
        print(message, file=sys.stderr, flush=True)


@contextmanager
def task(
    description: str, total: float | None = None, *, logged: bool = True
) -> Iterator[Callable[[float], None]]:
    """Show a bar on a terminal, or one line in a log, and yield the function that advances it."""
    global _bars
    if not (_shown and sys.stderr.isatty()):
        if logged:
            note(f"{description}...")
        yield lambda _: None
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bars = _bars = _bars or Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=False
    )
    bar = bars.add_task(escape(description), total=total)
    bars.start()
    try:
        yield lambda amount: bars.advance(bar, amount)
    finally:
        bars.remove_task(bar)
        if not bars.tasks:
            bars.stop()


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Iterate under a progress bar."""
    with task(description, total) as advance:
        for item in items:
            yield item
            advance(1)
