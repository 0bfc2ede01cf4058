"""Two reviewers at one workbench, each in a real Chromium. The tests share it, with own words."""

import sys
from pathlib import Path

import pytest

from benchmarks.workbench import LAPTOP, serving
from lexforge import export
from lexforge.curation.accounts import issue_secret
from lexforge.curation.activity import read_log
from lexforge.curation.adding import add_lexeme
from lexforge.curation.bulk import best_of
from lexforge.curation.edits import Edit, save_edit
from lexforge.curation.opinions import compare_opinions, set_twice_share
from lexforge.curation.repairs import dismiss
from lexforge.curation.verdicts import Verdict, candidates_of, decide
from lexforge.project import Project
from lexforge.review.actions import TOO_SOON
from lexforge.segmentation.corrections import correct
from lexforge.store.decisions import Action, Stage
from lexforge.store.queue import ExampleLine

APP = Path(__file__).parents[2] / "app.py"
TYPO, FLAG = Verdict(Action.REJECT, "typo"), Verdict(Action.FLAG, "no paradigm fits")
BOUNCING_KEY = """[1, 2, 3, 4].forEach(() => document.body.dispatchEvent(
    new KeyboardEvent("keydown", {key: "1", code: "Digit1", bubbles: true})))"""


@pytest.fixture(scope="module")
def team(module_store):
    with Project(module_store) as project:
        yield project


@pytest.fixture(scope="module")
def url(module_store):
    with serving(module_store) as url:
        yield url


@pytest.fixture(scope="module")
def ana(new_reviewer, url, team):
    reviewer = new_reviewer()
    reviewer.sign_in(url, "ana", issue_secret(team, "ana"))
    return reviewer


@pytest.fixture(scope="module")
def boris(new_reviewer, url, team):
    reviewer = new_reviewer(color_scheme="dark")
    reviewer.sign_in(url, "boris", issue_secret(team, "boris"))
    return reviewer


@pytest.fixture
def logged(team):
    """What the test has added to the log."""
    before = len(read_log(team))
    return lambda: [f"{each.action} {each.word}" for each in read_log(team)[before:]]


def start_on(reviewer, word):
    reviewer.opens("Lexicon", "text=lexemes of the lexicon")
    reviewer.opens("Review", f"#word:text-is({word!r})")


def test_from_an_unknown_word_to_the_dix_by_keyboard_alone(team, ana, enqueue, logged):
    enqueue(team, "dron", "klon", like=["most"])
    start_on(ana, "dron")
    assert ana.page.get_by_test_id("stMain").evaluate("e => e.scrollHeight") <= LAPTOP["height"]

    ana.page.evaluate(BOUNCING_KEY)
    ana.is_told(TOO_SOON)
    ana.sees("#last:has-text('accept dron')")
    assert logged() == ["accept dron"]

    ana.page.reload()
    ana.sees("#last:has-text('accept dron')")
    ana.presses("u", "l", *"dron", "Tab", *"proz")  # all before the form is there
    ana.sees(".model[value=prozor]")
    ana.presses("ArrowDown", "Enter")
    ana.sees(".badge:text-is('lemma dron, like prozor')")
    ana.presses("l")
    ana.sees("input[aria-label=Lemma][value=dron]:focus")
    ana.presses("Escape")
    ana.reads("button:has-text('Accept')")
    ana.page.keyboard.press("Shift+Numpad1")  # Playwright has NumLock off
    ana.sees("#word:text-is('klon')")

    export(team, "dix", "out.dix")
    assert '<e lm="dron"><i>dron</i><par n="prozor__n"/></e>' in Path("out.dix").read_text("utf-8")


def test_a_kind_of_name_and_a_known_word_by_keyboard(team, ana, enqueue):
    enqueue(team, "Kvarner", kind="name")
    start_on(ana, "Kvarner")
    ana.presses("7")
    ana.reads(".panel:first-child:has-text('place')")
    enqueue(team, "prozorem", like=["kolač"])
    ana.presses("1")
    ana.sees("#word:text-is('prozorem')")
    assert team.lexicon().analyze("Kvarner")[0].tag.startswith("<np><top>")

    ana.presses("k", *"prozor", "Enter")
    ana.reads("text=In the lexicon")
    ana.presses("k")
    ana.is_told("Saved prozor")
    assert [each.lemma for each in team.lexicon().analyze("prozorem")] == ["prozor"]
    ana.presses("u")
    ana.is_told("Undone: prozorem")


def test_the_word_class_chooses_among_a_model_words_homonyms(team, ana, enqueue):
    add_lexeme(team, "kraj", like="most")
    enqueue(team, "zmaj")
    start_on(ana, "zmaj")
    ana.presses("y")
    ana.sees(".badge:has-text('has ')")
    ana.presses("l", "Tab", *"kraj")
    ana.sees(".model[value=kraj]")
    ana.chooses("Word class", "(n)")
    ana.clicks("Find candidates")

    ana.sees(".badge:text-is('like kraj, class n')")  # and the answer no longer holds
    assert ana.page.locator(".panel .summary").all_inner_texts() == ["noun, masculine, inanimate"]


def test_quick_skips_and_undos_all_count(team, ana, enqueue, logged):
    enqueue(team, "skon", "skan", "sken", "skin")
    start_on(ana, "skon")
    ana.presses(*"sssuu")
    ana.is_told("Undone: skan")
    assert logged() == ["skip skon", "skip skan", "skip sken", "undo sken", "undo skan"]


def test_all_forms_scroll_by_keyboard_above_the_keys(team, ana, enqueue):
    lines = tuple(ExampleLine(f"{number} ", "žutan", "") for number in range(5))
    enqueue(team, "žut", like=["nov"], examples=lines)
    start_on(ana, "žut")
    assert ana.page.locator(".examples .left").count() == 3
    ana.presses("e")
    ana.sees(".examples .left:has-text('4')")

    ana.presses("v")
    ana.sees(".panel .grid:nth-of-type(3)")
    ana.presses("PageDown")
    ana.page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 0")
    assert ana.page.get_by_role("button", name="Skip").bounding_box()["y"] < LAPTOP["height"]


def test_the_theme_is_the_systems(ana, boris):
    schemes = [
        each.page.get_by_test_id("stApp").evaluate("e => getComputedStyle(e).colorScheme")
        for each in (ana, boris)
    ]
    assert schemes == ["light", "dark"]


def test_a_second_opinion_outlasts_the_undoing_of_the_first(team, ana, boris, enqueue, logged):
    set_twice_share(team, 1)
    enqueue(team, "blon", "blan")
    start_on(ana, "blon")
    ana.presses("1")
    ana.sees("#word:text-is('blan')")
    start_on(boris, "blon")
    set_twice_share(team, 0)

    ana.presses("u")
    ana.reads("#word:text-is('blon')")
    boris.presses("t")
    boris.sees("#last:has-text('reject blon')")
    ana.presses("2")
    ana.sees("#last:has-text('accept blon')")
    ana.presses("u")
    ana.is_told("Undone: blon")

    assert logged() == ["accept blon", "undo blon", "reject blon", "accept blon", "undo blon"]
    assert [each.stage for each in read_log(team, reviewer="boris")] == [Stage.SECOND]


def test_typing_on_flagged_outlasts_a_colleagues_work(team, ana, boris, enqueue, logged):
    (mine,) = enqueue(team, "flon")
    decide(team, "vera", mine, FLAG)
    ana.opens("Flagged", "#word:text-is('flon')")
    ana.page.get_by_label("Add a form").fill("flonom")

    enqueue(team, "flan")
    start_on(boris, "flan")
    boris.presses("p")
    boris.sees("#last:has-text('flag flan')")
    dismiss(team, "vera", mine, "typo")
    ana.clicks("Reject")

    ana.is_told("vera has already decided on flon")
    assert logged() == ["flag flon", "flag flan", "reject flon"]

    ana.sees("#word:text-is('flan')")
    ana.page.get_by_label("Add a form").fill("flanom")
    decide(team, "vera", *enqueue(team, "flin"), FLAG)
    ana.clicks("Add the lexeme")
    ana.is_told("Saved flan")


def test_upholding_acts_on_the_dispute_that_is_shown(team, ana, enqueue):
    def dispute(item):
        decide(team, "vera", item, best_of(item))
        decide(team, "boris", item, Verdict.accept(candidates_of(item)[1].lexeme))

    later, shown = enqueue(team, "dlan", "dlon")
    decide(team, "vera", later, TYPO)
    dispute(shown)
    ana.opens("Progress", "#word:text-is('dlon')")
    ana.sees(".panel .differs:text-is('dlonovi')")

    decide(team, "boris", later, best_of(later))
    ana.page.get_by_text("All forms").click()
    ana.sees("text=Disagreements to settle: 2")
    ana.clicks("Uphold", 1)

    ana.is_told("Settled dlon")
    assert "dlonovi" in team.lexicon()
    assert [each.item.word for each in compare_opinions(team).unsettled] == ["dlan"]


def test_unticked_rows_stay_unticked_and_out_of_the_next_page(team, ana, enqueue, logged):
    enqueue(team, "qqa", "qqb", "qqc", kind="typo", like=())
    ana.opens("Bulk", "text=Ask for that sample")
    ana.page.get_by_text("Noise", exact=True).click()
    ana.reads("button:has-text('Reject 12 ticked')")
    ana.page.get_by_test_id("stDataFrame").click(position={"x": 5, "y": 50})
    ana.sees("td[aria-selected=true] >> xpath=ancestor::canvas")
    ana.presses("Space")
    ana.sees("button:has-text('Reject 11 ticked')")
    for other_list, sign in [("Names", "Accept 0"), ("Noise", "Reject 11")]:
        ana.page.get_by_text(other_list, exact=True).click()
        ana.sees(f"button:has-text('{sign} ticked')")

    ana.clicks("Reject 11")
    ana.is_told("Saved 11 decisions. Set aside 1 unticked.")
    assert logged()[:3] == ["skip qqa", "reject qqb", "reject qqc"]

    ana.page.reload()
    ana.page.get_by_text("Noise", exact=True).click()
    ana.sees("button:has-text('Flag as real words')")
    assert "qqa" not in ana.page.get_by_test_id("stDataFrame").text_content()
    ana.page.get_by_text("Rows set aside").click()
    ana.page.locator("td:text-is('qqa')").wait_for(state="attached")
    ana.sees("button:has-text('Reject 0 ticked')")


def test_undoing_a_batch_names_what_it_keeps(team, ana, enqueue):
    enqueue(team, "grlon", "grlan", probability=1)
    ana.opens("Lexicon", "text=lexemes of the lexicon")
    ana.opens("Bulk", "button:has-text('Accept 0 ticked')")
    ana.clicks("Tick all")
    ana.reads("button:has-text('Untick all')")
    ana.clicks("Accept")
    ana.reads("#last:has-text('accept a batch')")
    save_edit(team, "boris", Edit(team.lexicon().lookup("grlon")[0], None))

    ana.clicks("Undo")
    ana.is_told("Kept, because later decisions build on them: grlon.")
    assert "grlan" not in team.lexicon()


def look_up(reviewer, search, lemma, part):
    reviewer.opens("Conflicts", "text=No conflict is waiting")
    reviewer.opens("Lexicon", "input[aria-label=Search]")
    reviewer.types("Search", search)
    reviewer.sees("text=/\\d+ found/")
    reviewer.chooses("Lexeme", lemma)
    reviewer.sees(f"h3:text-is({lemma!r})")
    reviewer.page.get_by_test_id("stButtonGroup").get_by_text(part).click()


def test_the_chosen_lexeme_stays_after_a_save_and_a_second_save_is_refused(team, ana, boris):
    for lemma in ("lopta", "loptara"):
        add_lexeme(team, lemma, like="žena")
    for reviewer, *typed in ((ana, "Make it inflect like", "ulica"), (boris, "Lemma", "loptare")):
        look_up(reviewer, "lopt", "loptara", "Change")
        reviewer.types(*typed)
        reviewer.reads("text=/hr: \\d+ rows? removed/")

    ana.clicks("Save the change")
    ana.is_told("Saved loptara")
    boris.clicks("Save the change")
    boris.is_told("loptara has been changed meanwhile")

    assert [each.page.inner_text(".headline h3") for each in (ana, boris)] == ["loptara"] * 2
    assert "loptaro" not in team.lexicon() and not team.lexicon().lookup("loptare")
    ana.page.get_by_text("History", exact=True).click()
    ana.page.locator("td:text-is('loptaro')").wait_for(state="attached")


def test_a_second_save_of_morphs_is_refused_once_and_keeps_its_text(team, ana):
    (lexeme,) = team.lexicon().lookup("informacija")
    correct(team, lexeme, "inf-orm-ac-ij-a", "ana", simplexes="forma")
    look_up(ana, "informacija", "informacija", "Morphs")
    ana.reads("text=Save as reviewed")
    ana.types("Morphs", "in-form-acij-a")
    ana.types("Simplex", "")
    correct(team, lexeme, "inform-acija", "boris")

    ana.clicks("Save as reviewed")
    ana.is_told("changed meanwhile")
    ana.clicks("Save as reviewed")
    ana.is_told("Saved in-form-acij-a")
    assert ana.page.get_by_label("Simplex").input_value() == ""


def test_an_audit_runs_on_request_for_everyone_and_repairs_by_keyboard(team, ana, boris):
    add_lexeme(team, "ko\N{CYRILLIC SMALL LETTER JE}ot", like="prozor")
    ana.opens("Audit", "text=An audit compares")
    ana.clicks("Run the audit")
    ana.sees("text=mixed-script")

    boris.opens("Audit", ".differs")
    boris.presses("a")
    boris.is_told("Saved kojot")
    assert "kojotima" in team.lexicon()


@pytest.mark.parametrize("store_location", ["sqlite"], indirect=True)
def test_corpus_text_stays_text_and_each_workbench_has_its_own_sign_in(queued, ana, url, enqueue):
    word = "*a*<img/src=/planted>"
    line = ExampleLine("![a](/planted) :smile: &amp; ", word, " <b>x</b> -> `y`")
    enqueue(queued, word, like=(), examples=(line,))
    page = ana.page

    # From another folder than the checkout's, with no flag but the port.
    command = [sys.executable, "-m", "streamlit", "run", str(APP), "--server.port"]
    with serving(queued.store.path, command) as other:
        page.goto(other)
        ana.sees("#word")
        assert page.inner_text("#word") == word
        assert page.text_content(".examples .left") == line.left
        assert page.text_content(".examples .right") == word + line.right

        page.goto(other.replace("127.0.0.1", "workbench.test"))
        ana.sees("text=Nobody has an account")
        assert not page.query_selector("#word")

        ana.sign_in(other, "**ana**", issue_secret(queued, "**ana**"))
        page.reload()
        ana.sees(".st-key-account:has-text('**ana**')")

    page.goto(url)
    ana.sees(".st-key-account small:text-is('ana')")
