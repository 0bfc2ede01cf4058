"""Exports of published lexicons."""

import lzma
import subprocess
from pathlib import Path

import pytest

from benchmarks.exports import gold_agreement
from lexforge import Project, add_lexeme, export, import_lexicon
from lexforge.exporters import FORMATS, ExportOptions
from lexforge.files.opening import read_lines
from lexforge.formats.dix.writing import dix_bytes
from lexforge.ranking import load_ranker


def compiled_analysis(dix, word):
    Path("plain.dix").write_bytes(dix)
    subprocess.run(["lt-comp", "lr", "plain.dix", "lr.bin"], check=True, capture_output=True)
    return subprocess.check_output(["lt-proc", "lr.bin"], input=f"{word}\n", encoding="utf-8")


@pytest.mark.parametrize("name", ["sloleks1-part", "multext-east-sl"])
def test_a_full_form_lexicon_comes_back_row_for_row(shared, name):
    source = shared / f"data/lexicons/{name}.tsv.xz"
    import_lexicon([source], language="sl")
    with Project() as project:
        assert not export(project, "triples", "out").skipped
    rows = (line.split("\t") for line in read_lines(source))
    # MULTEXT-East writes "=" for a lemma that is spelt like the form.
    expected = {
        "\t".join([form, form if lemma == "=" else lemma, msd]) for form, lemma, msd in rows
    }
    assert sorted(read_lines(Path("out"))) == sorted(expected)


def test_hbs_gives_the_gold_msd_in_both_varieties(shared):
    import_lexicon([shared / "data/lexicons/apertium-hbs.metadix.xz"], language="hr")
    with Project() as project:
        for language, gold in (("hr", "hr-dev"), ("sr", "sr-test")):
            report = export(project, "triples", "out", ExportOptions(language))
            assert not [reason for reason in report.skipped if reason.startswith("no ")]
            figures = gold_agreement(Path("out"), shared / f"data/tagged/{gold}.conllu.xz")
            assert figures["known"] > 0.9
            assert figures["gold MSD"] >= 0.98


@pytest.mark.parametrize(
    ("name", "language", "models", "form", "analysis"),
    [
        (
            "apertium-hbs.metadix",
            "hr",
            {"influencerica": "ulica", "tvitnuti": "pokrenuti", "trolov": "nov"},
            "najtroloviji",
            "trolov<adj><sup>",
        ),
        (
            "apertium-slv.dix",
            "sl",
            {"vplivnica": "hiša", "všečkati": "delati", "kul": "lep"},
            "všečkam",
            "všečkati<vblex>",
        ),
    ],
    ids=["hbs", "slv"],
)
def test_a_dix_gains_only_the_new_lines_and_compiles(
    shared, lttoolbox, croatian_dix, name, language, models, form, analysis
):
    source = shared / f"data/lexicons/{name}.xz"
    import_lexicon([source], language=language)
    original = lzma.decompress(source.read_bytes())
    with Project() as project:
        assert dix_bytes(project) == original
        added = [add_lexeme(project, lemma, like=like) for lemma, like in models.items()]
        grown = dix_bytes(project)
    starts = tuple(f'<e lm="{lemma}"'.encode() for lemma in models)
    lines = grown.splitlines(keepends=True)
    old = [line for line in lines if not line.lstrip().startswith(starts)]
    assert b"".join(old) == original
    assert len(lines) - len(old) == sum(len(lexeme.entries) for lexeme in added)
    assert analysis in compiled_analysis(croatian_dix(grown) if language == "hr" else grown, form)


def test_a_sloleks_store_adds_predicts_and_exports(shared, lttoolbox):
    import_lexicon([shared / "data/formats/sloleks/all_isotopes.xml.xz"], language="sl")
    with Project() as project:
        add_lexeme(project, "trapen", like="aboten")
        (prediction,) = load_ranker(project).predict(["klaftrnega"])
        assert "klaftren" in [each.lexeme.lemma for each in prediction.candidates]
        for name in FORMATS.keys() - {"segments", "diff"}:
            assert export(project, name, name).count > 0
        assert "najtrapnejši\ttrapen\tAgsmsny" in read_lines(Path("classla-lemmatizer"))
    assert "/trapen<Ppnmer>" in compiled_analysis(Path("dix").read_bytes(), "trapnega")
