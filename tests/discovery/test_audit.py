import json
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from lexforge import audit, export, undo
from lexforge.curation.audit import dismiss
from lexforge.review import actions

PARADIGMS = {
    "verb": ("vblex", "inf:iti pres:im ger:ivši m:en f:ena nt:eno pl:eni"),
    "kept": ("n", "nom:ac gen:ca dat:cu ins:cem"),
    "lost": ("n", "nom:tac gen:ca dat:cu ins:cem"),
    "hard": ("n", "nom: gen:a dat:u ins:om"),
    "soft": ("n", "nom: gen:a dat:u ins:em"),
    "slip": ("n", "nom:ar gen:r\N{CYRILLIC SMALL LETTER A} dat:ru"),
    "adj": ("adj", "m: f:a nt:o pl:i"),
    "be": ("vbser", "inf:biti p1:nisam p2:nisi p3:nisu"),
    "ending": ("n", "nom:am gen:i"),
}
VERBS = ["bac", "kup", "hval", "ljub", "misl", "mol", "nos", "paz", "rad", "soč", "trub", "voz"]
MIXED = "sto\N{CYRILLIC SMALL LETTER JE}"
ENTRIES = [
    *((stem, "verb") for stem in [*VERBS, "broj"]),
    *[("ot", "kept"), ("lov", "kept"), ("sve", "lost"), ("", "be"), ("tamt", "ending")],
    *[("grad", "hard"), ("stroj", "soft"), ("boj", "soft"), ("tigra", "hard"), ("tig", "slip")],
    *[("hvalen", "adj"), ("dobar", "adj"), (MIXED, "soft"), ("bo" + MIXED[-1], "soft")],
]
COUNTS = {
    "otac": 90,
    "oca": 60,
    "ocu": 30,
    "ocem": 20,
    "lovac": 80,
    "lovca": 40,
    "lovcu": 20,
    "grad": 90,
    "grada": 70,
    "gradu": 50,
    "gradom": 20,
    "hvalen": 5,
    "dobar": 9,
    "biti": 300,
    "nisu": 200,
    "nijesam": 30,
    "nijesi": 25,
    "nijesu": 40,
    **{stem + end: 20 for stem in VERBS for end in ("iti", "ivši", "iv")},
}


@pytest.fixture
def faulty(project_of):
    return project_of(PARADIGMS, ENTRIES, COUNTS)


def test_each_fault_is_listed_and_no_sound_entry(faulty):
    assert {(each.lexeme.lemma, each.problem): each.suggestion for each in audit(faulty)} == {
        ("otac", "paradigm"): "inflect like svetac (lost)",
        ("biti", "missing-form"): "add nijesam, nijesi, nijesu",
        ("baciti", "missing-series"): "add -v beside -vši to its paradigm and those like it",
        ("hvalen", "form-of-another"): "retire it, and keep hvaliti",
        (MIXED, "mixed-script"): "write stoj",
        ("bo" + MIXED[-1], "mixed-script"): "retire it, and keep boj",
        ("tigar", "mixed-script"): "write tigra",
    }


def test_each_repair_ends_its_finding_and_is_undone(faulty):
    found = audit(faulty)
    batches = [each.repair(faulty, "ana").batch for each in found]
    lexicon = faulty.lexicon()
    assert all(word in lexicon for word in ["oca", "nijesu", "kupiv", "brojiv", "stojem"])
    assert not any(word in lexicon for word in ["otca", MIXED])
    assert audit(faulty) == []
    export(faulty, "dix", "mended.dix")
    for batch in reversed(batches):
        undo(faulty, "ana", batch)
    assert [each.summary() for each in audit(faulty)] == [each.summary() for each in found]


def test_a_dismissed_finding_stays_away_until_undone(faulty):
    first, second = audit(faulty, 2)
    decision = dismiss(faulty, "ana", first)
    assert audit(faulty, 1)[0].summary() == second.summary()
    undo(faulty, "ana", decision.batch)
    assert audit(faulty, 1)[0].summary() == first.summary()


def test_the_command(faulty, run):
    rows = map(json.loads, run("audit", "--top", 9, "--format", "jsonl").stdout.splitlines())
    (row,) = [each for each in rows if each["lemma"] == "otac"]
    assert row["problem"] == "paradigm"
    assert row["evidence"].startswith("the corpus has oca (60), ocu (30), ocem (20); the entry")


def test_the_screen_repairs_dismisses_and_undoes(faulty, monkeypatch):
    def press(label):
        next(each for each in app.button if each.label == label).click().run()
        assert not app.exception
        return app.selectbox[0].value

    monkeypatch.setattr(actions, "QUIET_SECONDS", 0)
    st.cache_resource.clear()
    first, second, third = (each.summary() for each in audit(faulty, 3))
    app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=120).run()
    app.switch_page(str(Path(actions.__file__).parent / "screens" / "audit.py")).run()
    assert press("Run the audit") == first
    assert [press(label) for label in ("Repair", "It is right", "Undo")] == [second, third, second]
    assert audit(faulty, 1)[0].summary() == second
    st.cache_resource.clear()
