"""The features that the workbench has, timed in Chromium from a click to the finished screen."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks.review import NOTE_PRESSES, press_keys
from benchmarks.workbench import browsing, serving

KEY_PRESSES = 10
LONGEST_WAIT_SECONDS = 900


def time_screens(store: Path) -> dict[str, float]:
    """Seconds by the name of the feature."""
    started = time.perf_counter()
    with serving(store) as url, browsing() as page:
        page.set_default_timeout(1000 * LONGEST_WAIT_SECONDS)
        page.add_init_script(NOTE_PRESSES)
        page.goto(url)
        page.get_by_role("button", name="Skip").wait_for()
        found = {"review, starting": time.perf_counter() - started}
        found["review a card"] = statistics.median(press_keys(page, KEY_PRESSES)) / 1000

        def opening(screen: str, sign: str) -> float:
            link = page.get_by_role("link", name=screen, exact=True)
            return seconds(page, link.click, page.get_by_text(sign).first)

        found["review in bulk"] = opening("Bulk", "Rows set aside")
        found["review the progress"] = opening("Progress", "Agreement")

        opening("Lexicon", "lexemes of the lexicon")
        search = page.get_by_label("Search")
        search.fill("uli")
        found["review a search"] = seconds(
            page, lambda: search.press("Enter"), page.get_by_text("found")
        )

        found["review the diff"] = opening("Export", "Prepare the file")
        prepare = page.get_by_role("button", name="Prepare the file")
        download = page.get_by_role("button", name="Download", exact=True)
        found["export dix"] = seconds(page, prepare.click, download)
    return found


def seconds(page: Page, action: Callable[[], None], result: Locator) -> float:
    started = time.perf_counter()
    action()
    result.wait_for()
    page.wait_for_selector("[data-test-script-state=notRunning]")
    return time.perf_counter() - started
