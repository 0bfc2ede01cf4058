"""Rounds, key presses and screens in Chromium: python -m benchmarks.review [--store FILE]

Without a store, it imports the hbs dictionary, counts the Croatian text and queues 20,000 lexemes.
A given store is copied first, and must have a queue.
"""

import argparse
import statistics
import tempfile
from itertools import islice
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.timing import LEXFORGE, SHARED, measure
from benchmarks.workbench import browsing, serving
from lexforge.curation.bulk import best_of, likely_items
from lexforge.curation.cards import CARD_KINDS
from lexforge.curation.verdicts import decide_many
from lexforge.project import Project
from lexforge.review.actions import QUIET_SECONDS
from lexforge.review.workbench import SCREENS

KEYS = "1111211t1f"
# Resolves when a frame with the answer to the next key has been drawn.
KEY_STOPWATCH = """() => {
  const run = () => document.querySelector("#drawn")?.dataset.run, before = run();
  window.elapsed = new Promise(resolve => document.addEventListener("click", () => {
    const start = window.pressed, check = () => run() && run() !== before
      ? setTimeout(() => resolve(performance.now() - start))
      : requestAnimationFrame(check);
    check();
  }, {once: true, capture: true}));
}"""
# It must listen before the workbench does, which keeps its keys to itself.
NOTE_PRESSES = "addEventListener('keydown', press => window.pressed = press.timeStamp, true)"
# Clicks a link, and resolves when its script has run.
SCREEN_STOPWATCH = """link => new Promise(resolve => {
  const app = document.querySelector("[data-test-script-state]"), start = performance.now();
  new MutationObserver(() => app.dataset.testScriptState === "notRunning"
    && requestAnimationFrame(() => resolve(performance.now() - start))
  ).observe(app, {attributeFilter: ["data-test-script-state"]});
  link.click();
})"""


def build(store: Path) -> None:
    lexforge, data = [*LEXFORGE, "--store", str(store)], SHARED / "data"
    measure([*lexforge, "import", data / "lexicons/apertium-hbs.metadix.xz", "--language", "hr"])
    measure([*lexforge, "corpus", "add", *sorted(data.glob("text/hr-*"))])
    first, again = (measure([*lexforge, "round", "--size", "20000"]) for _ in range(2))
    print(f"first round: {first}; with nothing new: {again}")


def press_keys(page: Page, presses: int, keys: str = KEYS) -> list[float]:
    """Milliseconds from each key to the next card. One that the card lacks becomes P."""
    times = []
    for number in range(presses):
        page.locator("#word").wait_for()
        page.wait_for_timeout(1500 * QUIET_SECONDS)
        key = keys[number % len(keys)]
        is_offered = page.locator(f"button:enabled kbd:text-is('{key.upper()}')").count()
        page.evaluate(KEY_STOPWATCH)
        page.keyboard.press(key if is_offered else "p")
        times.append(page.evaluate("window.elapsed"))
    return times


def open_screens(page: Page) -> dict[str, float]:
    """Milliseconds until each screen is drawn. It ends on the first."""
    first, *others = SCREENS.values()
    links = {name: page.get_by_role("link", name=name, exact=True) for name in (*others, first)}
    return {name: link.evaluate(SCREEN_STOPWATCH) for name, link in links.items()}


def percentiles(times: list[float]) -> str:
    slowest_tenth = statistics.quantiles(times, n=10)[-1]
    return f"median {statistics.median(times):.0f} ms, 90th percentile {slowest_tenth:.0f} ms"


def report(page: Page, presses: int) -> None:
    print(f"  key press to next card: {percentiles(press_keys(page, presses))}")
    times = (f"{name} {time:.0f}" for name, time in open_screens(page).items())
    print(f"  opening a screen, in ms: {', '.join(times)}", flush=True)


def accept_many(store: Path, count: int) -> int:
    with Project(store) as project:
        items = list(islice(likely_items(project, CARD_KINDS, 0), count))
        return decide_many(project, "team", ((each, best_of(each)) for each in items)).decided


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store")
    parser.add_argument("--presses", type=int, default=100)
    parser.add_argument("--day", type=int, default=2000, help="lexemes that a team adds in a day")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "review.db")
        if options.store:
            print(f"copy: {measure([*LEXFORGE, 'copy', options.store, store])}")
        else:
            build(store)
        with serving(store) as url, browsing() as page:
            page.add_init_script(NOTE_PRESSES)
            page.goto(url)
            press_keys(page, 2, "q")  # to the names
            names = press_keys(page, 12, "47s")
            print(f"key for a kind of name: first {names[0]:.0f} ms, {percentiles(names)}")
            press_keys(page, 2, "q")
            report(page, options.presses)
            print(f"after {accept_many(store, options.day):,} more lexemes were accepted")
            report(page, options.presses)


if __name__ == "__main__":
    main()
