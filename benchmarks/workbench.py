"""The workbench in a real Chromium, for the key-press benchmark and the browser tests."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from benchmarks.timing import LEXFORGE

# What the browser's own bars leave of a 1366 x 768 screen.
LAPTOP = ViewportSize(width=1366, height=625)
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_SECONDS = 120


@contextmanager
def serving(
    store: str | Path, command: Sequence[str] = (*LEXFORGE, "review", "--port")
) -> Iterator[str]:
    """Start a server on a free loopback port, which ends `command`, and yield its URL."""
    port = free_port()
    variables = {"LEXFORGE_STORE": str(store), "STREAMLIT_SERVER_HEADLESS": "true"}
    with listening([*command, str(port)], port, variables):
        yield f"http://127.0.0.1:{port}"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def listening(command: Sequence[str], port: int, variables: dict[str, str]) -> Iterator[None]:
    """Run a server for as long as the block, which begins once it takes connections."""
    with subprocess.Popen(command, env=os.environ | variables) as server:
        try:
            while server.poll() is None:
                with (
                    suppress(ConnectionRefusedError),
                    socket.create_connection(("127.0.0.1", port)),
                ):
                    break
                time.sleep(0.1)
            yield
        finally:
            server.kill()


@contextmanager
def browsing(*flags: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield new_page(browser)
        browser.close()


def new_page(browser: Browser, **options: Any) -> Page:
    """A laptop's window, with cookies of its own."""
    page = browser.new_page(viewport=LAPTOP, **options)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    return page
