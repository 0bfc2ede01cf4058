"""Where counting runs: on this machine's cores, or on a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager

from lexforge.errors import LexforgeError, require

_SECONDS_TO_CONNECT = 10


@contextmanager
def start_workers(cluster: str | None = None) -> Iterator[Executor]:
    """`cluster` is the address of a scheduler whose workers see the same files as we do."""
    if cluster is None:
        # Threads are enough: Polars and the decompressors work outside the interpreter's lock.
        threads = ThreadPoolExecutor(os.cpu_count())
        try:
            yield threads
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
        return

    require("cluster", "distributed")
    from distributed import Client, KilledWorker

    try:
        client = Client(cluster, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexforgeError(
            f"No Dask scheduler answers at {cluster} ({error}). Start one with `dask scheduler`, "
            "or leave out --cluster."
        ) from None
    with client:
        if not client.nthreads():
            raise LexforgeError(f"{cluster} has no workers. Start some: dask worker {cluster}")
        # A pure task would get the result that an earlier one had, before the file changed.
        try:
            yield client.get_executor(pure=False)
        except (KilledWorker, CancelledError, ImportError) as error:
            raise LexforgeError(
                f"The cluster at {cluster} failed: {error!r}. Its workers need this release of "
                "lexforge and 2 GB each. Run the command again to go on where it stopped."
            ) from None
