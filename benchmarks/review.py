"""Rounds, and key press to next card in Chromium: python -m benchmarks.review [--store FILE]

Without a store, it imports the hbs dictionary, counts the Croatian text and queues 20,000 lexemes.
A given store is copied first, and must have a queue.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.timing import LEXFORGE, SHARED, measure
from benchmarks.workbench import browsing, serving
from lexforge.review.actions import QUIET_SECONDS

KEYS = "1111211t1f"
# Resolves when a frame with another word, and the keys to decide on it, has been drawn.
STOPWATCH = """() => {
  const word = () => document.querySelector("#word")?.textContent;
  const keys = () => document.querySelector('[class*="st-key-quick-Skip"]')?.className;
  const [wordBefore, keysBefore] = [word(), keys()];
  window.elapsed = new Promise(resolve => window.addEventListener("keydown", press => {
    const check = () => word() && word() !== wordBefore && keys() !== keysBefore
      ? setTimeout(() => resolve(performance.now() - press.timeStamp))
      : requestAnimationFrame(check);
    check();
  }, {once: true, capture: true}));
}"""


def build(store: Path) -> None:
    lexforge, data = [*LEXFORGE, "--store", store], SHARED / "data"
    measure([*lexforge, "import", data / "lexicons/apertium-hbs.metadix.xz", "--language", "hr"])
    measure([*lexforge, "corpus", "add", *sorted(data.glob("text/hr-*"))])
    first, again = (measure([*lexforge, "round", "--size", "20000"]) for _ in range(2))
    print(f"first round: {first}; with nothing new: {again}")


def press_keys(page: Page, presses: int) -> list[float]:
    """Milliseconds from each key to the next card."""
    times = []
    for number in range(presses):
        page.get_by_role("button", name="Skip").wait_for()
        page.wait_for_timeout(1500 * QUIET_SECONDS)
        key = KEYS[number % len(KEYS)]
        if key.isdigit() and page.locator(".panel").count() < int(key):
            key = "p"
        page.evaluate(STOPWATCH)
        page.keyboard.press(key)
        times.append(page.evaluate("window.elapsed"))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store")
    parser.add_argument("--presses", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "review.db")
        if options.store:
            print(f"copy: {measure([*LEXFORGE, 'copy', options.store, store])}")
        else:
            build(store)
        with serving(store) as url, browsing() as page:
            page.goto(url)
            times = press_keys(page, options.presses)
    print(
        f"key press to next card, {len(times)} presses: median {statistics.median(times):.0f} ms, "
        f"90th percentile {statistics.quantiles(times, n=10)[-1]:.0f} ms"
    )


if __name__ == "__main__":
    main()
