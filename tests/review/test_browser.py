"""The workbench in a real Chromium, against a real server on loopback."""

import sys
from pathlib import Path

import pytest

from benchmarks.workbench import CHROMIUM, LAPTOP, browsing, serving
from lexforge.curation.accounts import issue_secret
from lexforge.curation.activity import read_log
from lexforge.review.actions import QUIET_SECONDS
from lexforge.store import queue
from lexforge.store.queue import ExampleLine, Item

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

APP = Path(__file__).parents[2] / "app.py"
ALIAS = "workbench.test"


@pytest.fixture
def store_location(tmp_path):
    return str(tmp_path / "team.db")


@pytest.fixture(scope="module")
def browser():
    # No name but ours resolves, so that a page cannot reach anything but the test's server.
    rules = f"MAP {ALIAS} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with browsing(f"--host-resolver-rules={rules}") as page:
        yield page


@pytest.fixture
def page(browser):
    requests = []
    browser.on("request", record := lambda request: requests.append(request.url))
    yield browser
    browser.remove_listener("request", record)
    browser.goto("about:blank")
    own = ("http://127.0.0.1:", f"http://{ALIAS}:", "blob:", "data:")
    assert not [url for url in requests if not url.startswith(own) or "planted" in url]


def wait_until_read(page, selector="#word"):
    page.wait_for_selector(selector)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(2000 * QUIET_SECONDS)


def test_from_an_unknown_word_to_the_dix_by_keyboard_alone(queued, store_location, page, run):
    with serving(store_location) as url:
        page.goto(url)
        wait_until_read(page, "#word:text-is('influencerica')")
        main = page.get_by_test_id("stMain")
        assert main.evaluate("main => main.scrollHeight") <= LAPTOP["height"]

        for _ in range(4):  # as from a key that bounces
            page.keyboard.press("1", delay=20)
        wait_until_read(page, "#last:has-text('accept influencerica')")
        assert [each.word for each in read_log(queued)] == ["influencerica"]

        page.reload()
        wait_until_read(page, "#last:has-text('accept influencerica')")
        page.keyboard.press("u")
        wait_until_read(page, "#word:text-is('influencerica')")
        page.keyboard.press("l")
        wait_until_read(page, "input[aria-label=Lemma]:focus")
        page.keyboard.press("Tab")
        page.keyboard.type("sestra\n")
        wait_until_read(page, ".panel:has-text('like sestra')")
        page.keyboard.press("1")
        wait_until_read(page, "#last:has-text('žen/a__n')")

    run("export", "dix", "-o", "out.dix")
    line = '<e lm="influencerica"><i>influenceric</i><par n="žen/a__n"/></e>'
    assert line in Path("out.dix").read_text("utf-8")


def test_corpus_text_stays_text_and_strangers_must_sign_in(queued, store_location, page):
    word = "*a*<img/src=/planted>"
    line = ExampleLine("![a](/planted) :smile: &amp; ", word, " <b>x</b> -> `y`")
    with queued.store.writing() as db:
        queue.refill(db, [Item(word, "new", 99, ((word, 99),), (line,))], 1)

    # From another folder than the checkout's, with no flag but the port.
    command = [sys.executable, "-m", "streamlit", "run", str(APP), "--server.port"]
    with serving(store_location, command) as url:
        page.goto(url)
        wait_until_read(page)
        assert page.inner_text("#word") == word
        assert page.text_content(".examples .left") == line.left
        assert page.text_content(".examples .right") == word + line.right

        page.goto(url.replace("127.0.0.1", ALIAS))
        page.get_by_text("Nobody has an account").wait_for()
        assert not page.query_selector("#word")

        secret = issue_secret(queued, "**ana**")
        page.get_by_label("Name", exact=True).fill("**ana**")
        page.get_by_label("Secret", exact=True).fill(secret)
        page.keyboard.press("Enter")
        wait_until_read(page)
        page.reload()
        wait_until_read(page)
        assert "**ana**" in page.inner_text(".st-key-account")

        page.get_by_role("button", name="Sign out").click()
        page.get_by_label("Secret", exact=True).wait_for()
        page.reload()
        page.get_by_label("Secret", exact=True).wait_for()
