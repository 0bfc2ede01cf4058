"""Lexicons unlike the sample: other tags, other scripts, and nothing to learn from."""

import json
import warnings

import pytest

from lexforge.importers import import_lexicon
from lexforge.lexicon.tables import is_optional
from lexforge.project import Project
from lexforge.ranking import last_ranker, load_ranker, table_of


def spreadsheet(roots, endings):
    """`endings` are by tag, and the first is the lemma's."""
    lemma_ending = next(iter(endings.values()))
    rows = (f"{r}{end}\t{r}{lemma_ending}\t{tag}\n" for r in roots for tag, end in endings.items())
    return "form\tlemma\ttag\n" + "".join(rows)


def first_table(project, word):
    [prediction] = load_ranker(project).predict([word])
    return dict(table_of(prediction.candidates[0].lexeme, project.lexicon()))


@pytest.mark.parametrize(
    "tags", [("N+Sg+Nom", "N+Sg+Gen"), ("Abs.Sg", "Erg.Sg"), ("Abs", "Acc"), ("+N+Sg", "+N+Pl")]
)
def test_a_lexicons_own_tags_are_not_taken_for_degrees_or_joined_words(project_of, tags):
    text = spreadsheet(["kal", "mun", "sop"], dict(zip(tags, ("a", "ak"), strict=True)))
    assert first_table(project_of("own.tsv", text), "ribak") == {"riba": tags[0], "ribak": tags[1]}


def test_degrees_and_joined_words_are_optional_in_each_notation():
    optional = "<adj><comp><m> <vblex><inf>+htjeti<p1> Afcmsn Rgs Pppmein Rsr ADJ;CMPR Degree=Sup"
    needed = "<adj><pst> Afpmsn Rgp Ppnmein Rsn Pp3msn Pd-msn ADJ;POS Degree=Pos Ade Res"
    assert all(map(is_optional, optional.split()))
    assert not any(map(is_optional, needed.split()))


@pytest.mark.parametrize(
    ("roots", "endings", "root"),
    [
        (["λόγ", "νόμ", "τόπ"], {"N;NOM;SG": "ος", "N;GEN;SG": "ου"}, "δρόμ"),
        (["دست", "درخت", "کوه"], {"N;SG": "", "N;PL": "\u200cها"}, "کتاب"),
    ],
)
def test_other_scripts(project_of, roots, endings, root):
    project = project_of("other.tsv", spreadsheet(roots, endings))
    table = {root + ending: tag for tag, ending in endings.items()}
    assert first_table(project, list(table)[-1]) == table


def test_serbian_words_and_hints_may_be_typed_in_cyrillic(tmp_path, run):
    text = spreadsheet(["žen", "rib", "kuć"], {"Ncfsn": "a", "Ncfsg": "e", "Ncfsa": "u"})
    (tmp_path / "sr.tsv").write_text(text, "utf-8")
    import_lexicon([tmp_path / "sr.tsv"], language="sr", store=tmp_path / "lexforge.db")
    printed = run("predict", "--format=jsonl", "--lemma=шљива", "--has=шљиву", stdin="шљиве\n")
    record = json.loads(printed.stdout)
    assert (record["form"], record["candidates"][0]["lemma"]) == ("шљиве", "šljiva")


def test_a_large_lexicon_that_teaches_nothing_keeps_the_fixed_weights(project_of, invented):
    pronouns = spreadsheet([lemma for lemma, _ in invented[0]], {"Pd-msn": "", "Pd-msg": "g"})
    project = project_of("closed.tsv", pronouns + "žena\tžena\tNcfsn\nžene\tžena\tNcfsg\n")
    with warnings.catch_warnings(action="error"):
        assert first_table(project, "ribe") == {"riba": "Ncfsn", "ribe": "Ncfsg"}


def test_the_ranker_is_saved_for_either_database(store_location, tmp_path):
    (tmp_path / "few.tsv").write_text(spreadsheet(["kal", "mun"], {"Ncfsn": "a", "Ncfsg": "e"}))
    import_lexicon([tmp_path / "few.tsv"], language="hr", store=store_location)
    with Project(store_location) as project:
        assert first_table(project, "male") == {"mala": "Ncfsn", "male": "Ncfsg"}
    with Project(store_location) as reopened:
        assert last_ranker(reopened).inventory.lemmas == ["kala", "muna"]


def test_with_few_lexemes_a_long_ending_counts_for_more_than_an_indeclinable(project_of):
    endings = ["", "a", "o", "i", "e", "ega", "emu", "em", "im", "ih", "imi", "ima"]
    adjectives = spreadsheet(["nov"], {f"ADJ;{n}": ending for n, ending in enumerate(endings)})
    project = project_of("few.tsv", adjectives + "zdaj\tzdaj\tADV\ntam\ttam\tADV\n")
    assert first_table(project, "starega")["star"] == "ADJ;0"


def test_a_turkish_capital_is_lowered_as_turkish(tmp_path):
    text = spreadsheet(["ırk", "ıslak", "kız"], {"N;NOM;SG": "", "N;NOM;PL": "lar"})
    (tmp_path / "tr.tsv").write_text(text, "utf-8")
    import_lexicon([tmp_path / "tr.tsv"], language="tr", store=tmp_path / "tr.db")
    with Project(tmp_path / "tr.db") as project:
        found = load_ranker(project).predict(["Irmaklar", "İnsanlar"])
    lemmas = {x.lexeme.lemma for each in found for x in each.candidates}
    assert {x for x in lemmas if x.islower() and "lar" not in x} == {"ırmak", "insan"}


def test_a_table_has_the_word_even_if_the_lexeme_only_analyses_it(tmp_path, run):
    tag = '<s n="vblex"/><s n="inf"/>'
    (tmp_path / "few.dix").write_text(
        '<dictionary><sdefs><sdef n="vblex"/><sdef n="inf"/></sdefs><pardefs><pardef n="v">'
        f"<e><p><l>ti</l><r>ti{tag}</r></p></e>"
        f'<e r="LR"><p><l>t</l><r>ti{tag}</r></p></e></pardef></pardefs>'
        '<section id="main" type="standard"><e lm="raditi"><i>radi</i><par n="v"/></e></section>'
        "</dictionary>"
    )
    import_lexicon([tmp_path / "few.dix"], language="hr", store=tmp_path / "lexforge.db")
    printed = run("predict", "--format=jsonl", "--top=1", "tiltat", "tiltati").stdout.splitlines()
    tables = [[form for form, _ in json.loads(x)["candidates"][0]["table"]] for x in printed]
    assert tables == [["tiltati", "tiltat"], ["tiltati"]]
