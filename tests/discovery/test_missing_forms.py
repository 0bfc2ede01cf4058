from lexforge import explain

PARADIGMS = {
    "verb": ("vblex", "inf:iti pres:im past:io ger:ivši"),
    "kept": ("n", "nom:ac gen:ca dat:cu ins:cem"),
    "lost": ("n", "nom:tac gen:ca dat:cu ins:cem"),
    "soft": ("n", "nom: gen:a dat:u ins:em"),
    "hard": ("n", "nom: gen:a dat:u ins:om"),
    "be": ("vbser", "inf:biti p1:nisam p2:nisi p3:nisu p4:nisa p5:nismo"),
    "ending": ("n", "nom:am gen:i dat:mo"),
}
VERBS = ["bac", "kup", "hval", "ljub", "misl", "mol", "nos", "paz", "rad", "soč", "trub", "voz"]
ENTRIES = [
    *((stem, "verb") for stem in VERBS),
    *[("ot", "kept"), ("sve", "lost"), ("konj", "soft"), ("put", "hard"), ("", "be")],
    ("tamt", "ending"),
]


def told(project, words):
    return [(word.kind, word.suggestion) for word in explain(project, words)]


def test_a_form_of_a_related_class(project_of):
    project = project_of(PARADIGMS, ENTRIES, {"put": 90, "puta": 50, "putem": 40})
    (word,) = explain(project, ["putem"])
    assert (word.kind, word.suggestion) == ("missing-form", "put")
    assert "<n><ins>" in word.reason


def test_forms_with_another_stem(project_of):
    counts = {"otac": 90, "oca": 60, "ocu": 30, "ocem": 20, "biti": 300, "nisu": 200}
    project = project_of(
        PARADIGMS, ENTRIES, counts | {"nijesam": 30, "nijesi": 25, "nijesu": 40, "nijesa": 5}
    )
    assert told(project, ["oca", "nijesu", "nijesmo"]) == [
        ("missing-form", "otac"),
        *[("missing-form", "biti")] * 2,
    ]
    assert explain(project, ["ocu"])[0].reason.endswith("<n><dat>, for which its entry gives otcu")


def test_a_family_that_no_class_would_give_is_a_new_word(project_of):
    project = project_of(PARADIGMS, ENTRIES, {"otac": 90, "otica": 20, "oticu": 20, "oticem": 20})
    assert told(project, ["otica"]) == [("new", None)]


def test_a_series_is_told_from_a_derivation(project_of):
    counts = {stem + end: 9 for stem in VERBS for end in ("iti", "ivši")}
    counts |= {stem + "iv": 20 for stem in VERBS[1:]}
    counts |= {stem + end: 20 for stem in VERBS for end in ("in", "ina", "inu", "inom")}
    project = project_of(PARADIGMS, ENTRIES, counts)
    assert told(project, ["ljubiv", "baciv", "ljubin"]) == [
        ("missing-form", "ljubiti"),
        ("missing-form", "baciti"),
        ("new", None),
    ]
    assert "<vblex><ger>: its paradigm has -vši" in explain(project, ["ljubiv"])[0].reason
