"""A real server on loopback, and reviewers in a real Chromium. Both last for a module."""

import shutil
from itertools import count

import pytest

from benchmarks.workbench import CHROMIUM, browsing, new_page
from lexforge.curation.drafting import draft_lexeme
from lexforge.ranking import Candidate, Prediction
from lexforge.review.actions import QUIET_SECONDS
from lexforge.store import queue
from lexforge.store.queue import Item

ALIAS = "workbench.test"
_TOKENS = count(1000, 1000)


class Reviewer:
    """One person's browser. Each step waits for what it should lead to."""

    def __init__(self, page):
        self.page, self.requests = page, []
        page.on("request", lambda request: self.requests.append(request.url))

    def sees(self, selector):
        self.page.locator(selector).first.wait_for()
        self.page.locator("[data-test-script-state=notRunning]").wait_for()

    def reads(self, selector="#word"):
        """Nothing may be decided on a screen that has only just appeared."""
        self.sees(selector)
        self.page.wait_for_timeout(1100 * QUIET_SECONDS)

    def sign_in(self, url, name, secret):
        self.page.goto(url)
        self.page.get_by_label("Name", exact=True).fill(name)
        self.page.get_by_label("Secret", exact=True).fill(secret)
        self.page.keyboard.press("Enter")
        self.sees(".st-key-account")

    def opens(self, screen, selector):
        self.page.get_by_role("link", name=screen, exact=True).click()
        self.reads(selector)

    def presses(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def types(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.page.keyboard.press("Tab")

    def chooses(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).first.click()

    def clicks(self, label, position=0):
        self.page.get_by_role("button", name=label).nth(position).click()

    def is_told(self, text):
        self.sees(f".toast:has-text({text!r})")

    def downloads(self, label):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=label, exact=True).click()
        return download.value.path().read_text("utf-8")


@pytest.fixture(scope="module")
def new_reviewer():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    # No name but ours resolves, so that a page cannot reach anything but the test's servers.
    rules = f"MAP {ALIAS} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    reviewers = []
    with browsing(f"--host-resolver-rules={rules}") as first:

        def new_reviewer(**options):
            reviewers.append(Reviewer(new_page(first.context.browser, **options)))
            return reviewers[-1]

        yield new_reviewer
    own = ("127.0.0.1:", f"{ALIAS}:")
    for url in (url for each in reviewers for url in each.requests):
        assert url.startswith(("blob:", "data:")) or url.partition("//")[2].startswith(own)
        assert "planted" not in url


@pytest.fixture(scope="module")
def module_store(queued_store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    shutil.copytree(queued_store.parent, folder, dirs_exist_ok=True)
    return folder / queued_store.name


@pytest.fixture(scope="session")
def enqueue():
    """Puts invented nouns at the head of the queue, in their order, and frees all cards."""

    def enqueue(project, *words, kind="new", like=("prozor", "most"), probability=0.9, **fields):
        tokens, items = next(_TOKENS), []
        for place, word in enumerate(words):
            drafts = (draft_lexeme(project, word, like=model) for model in like)
            ranked = tuple(Candidate(draft, probability / 100**n) for n, draft in enumerate(drafts))
            prediction = Prediction(word, ranked, 0).to_json() if ranked else ""
            item = Item(word, kind, tokens - place, ((word, 9),), probability=probability)
            items.append(item._replace(prediction=prediction, **fields))
        with project.store.writing() as db:
            queue.refill(db, items, 1)
            for reviewer in queue.holders(db).values():
                queue.release(db, reviewer)
        return items

    return enqueue
