"""Every screen through AppTest. What needs a real browser is in test_browser.py."""

import itertools
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from types import SimpleNamespace

import lxml.etree
import lxml.html
import pandas
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import lexforge.review
from lexforge import Project, export, import_lexicon
from lexforge.counting import add_corpus
from lexforge.curation.accounts import issue_secret, revoke
from lexforge.curation.activity import overview, read_log
from lexforge.curation.adding import add_lexeme
from lexforge.curation.bulk import best_of
from lexforge.curation.cards import next_card
from lexforge.curation.drafting import draft_lexeme
from lexforge.curation.edits import Edit, save_edit
from lexforge.curation.opinions import set_twice_share
from lexforge.curation.verdicts import Verdict, decide
from lexforge.demo import SAMPLE
from lexforge.errors import LexforgeError
from lexforge.exporters import FORMATS
from lexforge.review import actions, session
from lexforge.review.server import OPTIONS, is_loopback
from lexforge.review.workbench import SCREENS
from lexforge.store import lexemes, queue
from lexforge.store.decisions import Action
from lexforge.store.queue import Item

ROOT = Path(__file__).parents[2]
PACKAGE = Path(lexforge.review.__file__).parent
SLOLEKS = """<lexicon><entry><head><headword><lemma>brlog</lemma></headword>
<lexicalUnit sloleksId="LE_1" sloleksKey="S_brlog" type="single"><lexeme>brlog</lexeme>
</lexicalUnit><grammar><category>noun</category></grammar></head><body><wordFormList>
<wordForm><msd language="sl">Somei</msd><formRepresentations><orthographyList>
<orthography><form>brlog</form></orthography></orthographyList></formRepresentations></wordForm>
<wordForm><msd language="sl">Somer</msd><formRepresentations><orthographyList>
<orthography><form>brloga</form></orthography></orthographyList>
<accentuationList type="dynamic"><accentuation><form>brlóga</form></accentuation></accentuationList>
</formRepresentations></wordForm></wordFormList></body></entry></lexicon>"""


class Workbench:
    def __init__(self, screen="review"):
        self.app = AppTest.from_file(ROOT / "app.py", default_timeout=120).run()
        if screen != "review":
            self.app.switch_page(str(PACKAGE / "screens" / f"{screen}.py")).run()

    @property
    def text(self):
        assert not self.app.exception
        html = (lxml.html.fromstring(each.proto.body) for each in self.app.main.get("html"))
        plain = [*self.app.info, *self.app.success, *self.app.markdown, *self.app.text]
        parts = [*(each.text_content() for each in html), *(each.value for each in plain)]
        return " ".join(" ".join(parts).split())

    def widget(self, kind, label):
        return next(each for each in self.app.get(kind) if each.label.startswith(label))

    def press(self, label):
        self.widget("button", label).click().run()
        return self.text

    def type(self, label, text):
        self.widget("text_input", label).set_value(text)

    def choose(self, option):
        self.app.get("button_group")[0].set_value(option).run()


@pytest.fixture(autouse=True)
def quick_fingers(monkeypatch):
    monkeypatch.setattr(actions, "QUIET_SECONDS", 0)
    yield
    st.cache_resource.clear()


def logged(project):
    return [(each.action, each.word) for each in read_log(project)]


def test_without_a_store_it_says_so():
    assert "lexforge.db" in Workbench().text


@pytest.mark.parametrize("screen", ["review", "bulk", "flagged", "progress"])
def test_before_the_first_round_it_offers_to_run_one(project, screen):
    assert [each.label for each in Workbench(screen).app.button] == ["Run a round now"]


@pytest.mark.parametrize(
    "advice", ["See: lexforge inflect dron", "For more: lexforge predict dron", "Give --paradigm."]
)
def test_a_message_names_no_command(advice):
    assert actions.message_of(LexforgeError(f"No lemma 'itd.'. {advice}")) == "No lemma 'itd.'."


def test_every_screen_is_listed():
    assert {path.stem for path in PACKAGE.glob("screens/[a-z]*.py")} == set(SCREENS)


def test_accept_undo_and_the_other_verdicts(queued):
    bench = Workbench()
    assert "influencerica noun, feminine" in bench.text
    assert "Last: accept influencerica" in bench.press("Accept")
    assert "Undone: influencerica" in bench.press("Undo")
    for label in ("Skip", "Typo", "Foreign", "No paradigm fits", "Other word class"):
        bench.press(label)

    log = read_log(queued)
    assert " ".join(each.action for each in log) == "accept undo skip reject reject flag flag"
    assert len({each.word for each in log}) == 5


def test_a_press_before_the_card_could_be_read_does_nothing(queued, monkeypatch):
    monkeypatch.setattr(actions, "QUIET_SECONDS", 3600)
    bench = Workbench()
    bench.app.session_state["seen_from"] = float("-inf")
    bench.press("Accept")
    assert actions.TOO_SOON in bench.press("Accept")
    assert logged(queued) == [("accept", "influencerica")]


def test_a_lemma_that_came_in_behind_the_card_is_shown_before_it_is_added_again(queued):
    with queued.store.writing() as db:
        queue.refill(db, [Item("dronovi", "new", 99, (("dronovi", 99),))], 1)
    bench = Workbench()
    bench.press("Lemma, or like")
    bench.type("Lemma", "dron")
    bench.type("Inflects like", "most")
    assert "The lemma exists" not in bench.press("Find candidates")
    add_lexeme(queued, "dron", like="prozor")
    before = logged(queued)

    both = bench.press("Accept")
    assert "dronovima" in both and "In the lexicon" in both and "dronima" in both
    assert logged(queued) == before
    assert "Last: accept dronovi" in bench.press("Add a second lexeme")


def test_a_form_of_a_known_word_repairs_that_lexeme(queued, enqueue):
    enqueue(queued, "prozorem", like=["kolač"])
    bench = Workbench()
    bench.press("Form of a known word")
    bench.type("It is a form of", "prozo")
    assert "no lemma 'prozo'" in bench.press("Show that lexeme")
    bench.type("It is a form of", "prozora")
    assert "In the lexicon" in bench.press("Show that lexeme")
    assert bench.widget("multiselect", "Cells").value == ["<n><mi><sg><ins>"]

    bench.press("Add the form")
    assert len(queued.lexicon().lookup("prozor")) == 1
    assert [each.lemma for each in queued.lexicon().analyze("prozorem")] == ["prozor"]
    assert "prozorom" in queued.lexicon()

    bench.press("Undo")
    bench.press("Lemma, or like")
    bench.type("Lemma", "prozor")
    bench.type("Inflects like", "kolač")
    bench.press("Find candidates")
    assert "Not saved yet" in bench.press("Accept")
    bench.press("Give it the first table")
    assert len(queued.lexicon().lookup("prozor")) == 1
    assert "prozorem" in queued.lexicon() and "prozorom" not in queued.lexicon()


def test_a_sloleks_store_is_edited_and_written_back(tmp_path):
    (tmp_path / "sloleks.xml").write_text(SLOLEKS, "utf-8")
    import_lexicon(["sloleks.xml"], language="sl")
    bench = Workbench("lexicon")
    bench.type("Search", "brloga")
    bench.app.run()
    bench.choose("Change")
    bench.type("Add a form", "brlogu")
    bench.widget("multiselect", "In these cells").set_value(["Somer"])
    assert "Saved brlog" in bench.press("Save the change")

    with Project() as project:
        export(project, "sloleks", "edited.xml")
    (entry,) = lxml.etree.parse("edited.xml").iter("entry")
    assert entry.xpath(".//orthography/form/text()") == ["brlog", "brloga", "brlogu"]
    assert entry.xpath(".//accentuation/form/text()") == ["brlóga"]
    assert entry.xpath(".//@sloleksId") == ["LE_1"]


def test_one_key_sets_the_kind_of_name(queued):
    bench = Workbench()
    assert "organisation" not in [each.label for each in bench.app.button]
    bench.press("Reviewing")
    first = bench.press("Reviewing")
    assert "noun, place" in bench.press("place")
    as_a_man = bench.press("man")
    assert "given name" in as_a_man and "noun, place" not in as_a_man
    assert bench.press("man") == first

    bench.press("man")
    bench.press("Accept")
    readings = queued.lexicon().analyze(read_log(queued)[0].word)
    assert readings and all(each.tag.startswith("<np><ant>") for each in readings)


def test_questions_and_corrections_change_the_candidates(queued):
    bench = Workbench()
    first = bench.text
    assert " has " in bench.press("Yes")
    assert bench.press("Back") == first
    assert " 4–" in bench.press("More")

    bench.press("Lemma, or like")
    bench.type("Inflects like", "žnea")
    assert "no lemma 'žnea'" in bench.press("Find candidates")
    bench.type("Inflects like", "žena")
    assert "influencerico" in bench.press("Find candidates")
    bench.press("Accept")
    assert "influencerico" in queued.lexicon()


def test_bulk_rejects_noise_and_undoes_it(queued):
    bench = Workbench("bulk")
    bench.choose("Noise")
    assert "Saved 12 decisions" in bench.press("Reject 12")
    assert ("reject", "zasto") in logged(queued)
    assert "Undone: 12 decisions" in bench.press("Undo")


def test_bulk_admits_only_the_ticked_words_of_another_variety(queued, enqueue):
    left_out = draft_lexeme(queued, "voz", like="prozor")._replace(exclusion='alt="hbs_SR"')
    with queued.store.writing() as db:
        lexemes.add(db, [left_out], lexemes.Origin.IMPORTED)
    enqueue(queued, "vozom", kind="excluded", like=(), suggestion="voz")
    bench = Workbench("bulk")
    bench.choose("Other varieties")
    assert bench.widget("button", "Admit").disabled

    bench.press("Tick all")
    assert "Saved 1 decision." in bench.press("Admit") and "vozima" in queued.lexicon()
    assert "Undone: vozom" in bench.press("Undo") and "vozima" not in queued.lexicon()


def test_bulk_ticks_ranked_rows_only_on_the_evidence_of_a_sample(queued, enqueue):
    words = ["z{}a{}on".format(*pair) for pair in itertools.product("bdfgklmnprstv", repeat=2)]
    enqueue(queued, *words, like=["prozor"], probability=0.99)
    bench = Workbench("bulk")
    assert bench.widget("button", "Accept").label == "Accept 0 ticked"
    assert "more are needed" in bench.press("Ask for that sample")

    while overview(queued).sampled:
        item = next_card(queued, "boris").item
        decide(queued, "boris", item, best_of(item))
    assert "Saved 12 decisions" in Workbench("bulk").press("Accept 12")


def test_undo_passes_over_nothing_in_silence(queued, enqueue):
    enqueue(queued, "dron", "klon")
    bench = Workbench()
    bench.press("Accept")
    bench.press("Accept")
    save_edit(queued, "boris", Edit(queued.lexicon().lookup("klon")[0], None))

    assert "later decisions build on it (klon)" in bench.press("Undo")
    assert "dron" in queued.lexicon()
    assert "Undone: dron" in bench.press("Undo")


def test_a_flagged_word_gets_a_form_that_no_paradigm_has(queued, item):
    assert "No word is flagged" in Workbench("flagged").text
    decide(queued, "ana", item("tečaj"), Verdict(Action.FLAG, "no paradigm fits"))
    bench = Workbench("flagged")
    bench.type("Inflects like", "kolač")
    bench.press("Find candidates")
    bench.type("Add a form", "tečajevi")
    bench.widget("multiselect", "In these cells").set_value(["<n><mi><pl><nom>"])

    assert "Saved tečaj" in bench.press("Add the lexeme")
    assert [each.lemma for each in queued.lexicon().analyze("tečajevi")] == ["tečaj"]


def test_a_lexeme_is_found_changed_and_retired(queued):
    bench = Workbench("lexicon")
    bench.type("Search", "mostovima")
    bench.app.run()
    assert "imported from hr.dix" in bench.text
    bench.choose("Change")
    bench.type("Make it inflect like", "prozor")
    bench.app.run()
    bench.press("Save the change")
    assert "mostima" in queued.lexicon() and "mostovima" not in queued.lexicon()

    bench.type("Search", "mostima")
    bench.app.run()
    bench.choose("Retire")
    assert "hr: 14 rows removed" in bench.text
    assert "Retired most" in bench.press("Retire")
    assert "most" not in queued.lexicon()


def test_progress_lists_a_disagreement_to_settle(queued, item):
    set_twice_share(queued, 1)
    decide(queued, "ana", item("tečaj"), best_of(item("tečaj")))
    decide(queued, "boris", item("tečaj"), Verdict(Action.REJECT, "typo"))
    bench = Workbench("progress")

    assert len(bench.app.get("vega_lite_chart")) == 3
    assert "Disagreements to settle: 1" in bench.text and "too few cards" in bench.text
    assert "Disagreements to settle: 0" in bench.press("Uphold")
    assert "100% of cards are reviewed twice" in bench.press("Set")


def test_the_export_screen_shows_the_diff_and_offers_files_and_folders(queued, item):
    decide(queued, "ana", item("tečaj"), best_of(item("tečaj")))
    bench = Workbench("export")
    assert '<e lm="tečaj">' in bench.text
    for name in ("dix", "reldi"):
        bench.widget("selectbox", "Format").set_value(name)
        assert FORMATS[name].file_name in bench.press("Prepare")


def test_the_export_screen_warns_of_an_unsettled_conflict_and_names_no_command(project):
    add_lexeme(project, "romobil", like="grad")
    theirs = '<e lm="romobil"><i>romobil</i><par n="prozor__n"/></e></section>'
    newer = (SAMPLE / "hr.dix").read_text("utf-8").replace("</section>", theirs, 1)
    Path("hr.dix").write_text(newer, "utf-8")
    import_lexicon(["hr.dix"])

    text = Workbench("export").press("Prepare")
    assert text.count("1 unsettled conflict(s), such as romobil.") == 2 and "lexforge c" not in text
    marked = Workbench("conflicts").app.get("html")
    assert any(re.search(r'differs"[^>]*>romobilovi<', each.proto.body) for each in marked)


def test_no_screen_counts_the_corpus_on_opening(queued):
    Path("more.txt").write_text("Jedan dron.", "utf-8")
    add_corpus(queued, ["more.txt"])
    Path("more.txt").write_text("Dva drona lete.", "utf-8")
    before = sorted(queued.store.build_folder.rglob("*.parquet"))
    assert all(Workbench(screen).text for screen in SCREENS)
    assert before and sorted(queued.store.build_folder.rglob("*.parquet")) == before


def test_an_account_makes_sign_in_required_and_revoking_ends_it_at_once(queued):
    secret = issue_secret(queued, "ana")
    bench = Workbench()
    bench.type("Name", "ana")
    bench.type("Secret", "guess")
    assert "influencerica" not in bench.press("Sign in")
    bench.type("Secret", secret)
    assert "influencerica" in bench.press("Sign in")
    bench.press("Accept")

    revoke(queued, "ana")
    assert "Nobody has an account" in bench.press("Accept")
    assert [each.reviewer for each in read_log(queued)] == ["ana"]


def test_no_screen_opens_without_signing_in(project):
    issue_secret(project, "ana")
    for screen in SCREENS:
        assert [each.label for each in Workbench(screen).app.button] == ["Sign in"]


@pytest.mark.parametrize(
    ("address", "headers", "is_open"),
    [
        ("127.0.0.1", {"Host": "localhost:8501"}, True),
        ("::1", {"Host": "[::1]:8501"}, True),
        (None, {"Host": "localhost:8501"}, False),
        ("0.0.0.0", {"Host": "localhost:8501"}, False),
        ("192.0.2.1", {"Host": "localhost:8501"}, False),
        ("127.0.0.1", {"Host": "localhost.example"}, False),
        ("127.0.0.1", {"Host": "localhost", "X-Forwarded-For": "192.0.2.1"}, False),
        ("127.0.0.1", {}, False),
    ],
)
def test_only_loopback_needs_no_sign_in(project, monkeypatch, address, headers, is_open):
    options = {"server.address": address}
    monkeypatch.setattr(session, "config", SimpleNamespace(get_option=options.get))
    monkeypatch.setattr(st, "context", SimpleNamespace(headers=headers, cookies={}))
    assert ("Search the" in Workbench("lexicon").text) == is_open


def test_both_ways_of_starting_have_the_same_safe_options():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    flat = pandas.json_normalize(config).to_dict("records")[0]
    assert flat == OPTIONS
    assert is_loopback(flat["server.address"]) and not flat["browser.gatherUsageStats"]


def test_no_module_beside_the_script_shadows_another():
    taken = {*sys.stdlib_module_names, *packages_distributions(), "corpora", "benchmarks"}
    assert not {path.stem for path in PACKAGE.glob("[a-z]*")} & taken
