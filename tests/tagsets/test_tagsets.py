import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexforge.errors import LexforgeError
from lexforge.files.conllu import read_conllu
from lexforge.files.opening import read_lines
from lexforge.languages import find_language, language_from_setting, language_setting
from lexforge.tagsets import Reading, detect_notation, find_tagset, invalid_tags, msd_table

HR, SL, CS = map(find_language, ["hr", "sl", "cs"])


def apertium(text):
    return re.sub(r"(?<![+\w])(\w+)", r"<\1>", text).replace(".", "")


@pytest.mark.parametrize(
    ("language", "lemma", "tag", "expected"),
    [
        (HR, "grad", "n.mi.sg.acc", "grad Ncmsan"),
        (HR, "grad", "n.mi.sg.gen", "grad Ncmsg"),
        (HR, "lik", "n.m.sg.acc", "lik Ncmsan, lik Ncmsay"),
        (HR, "Čeh", "n.ma.pl.nom", "Čeh Npmpn"),
        (HR, "Ivin", "np.ant.ma+pos.adj.f.sg.nom.def", "Ivin Aspfsny"),
        (HR, "velik", "adj.pst.f.sg.nom.ind", "velik Agpfsny"),
        (HR, "velik", "adj.ssup.ma.sg.acc.def", "prevelik Agpmsayy"),
        (HR, "dati", "vblex.perf.tv.lp.f.pl", "dati Vmp-pf"),
        (HR, "dati", "vblex.perf.tv.inf+htjeti.vbmod.clt.futI.p1.sg", "dati Vmf1s"),
        (HR, "ne", "part.neg+biti.vbser.clt.pres.p3.sg", "biti Var3s"),
        (HR, "ja", "prn.pers.clt.p1.mfn.sg.dat", "ja Pp1-sd"),
        (HR, "nitko", "prn.neg.mfn.sp.gen", "nitko Pi3m-g"),
        (HR, "dva", "num.f.sp.nom", "dva Mlcf-n"),
        (HR, "ni", "part.neg", "ni Qo, ni Qz"),
        (HR, "grad", "n.mi.sg", ""),
        (HR, "dati", "vblex.perf.tv.lp.m.du", ""),
        (SL, "miza", "n.f.du.ins", "miza Ncfdi"),
        (SL, "lep", "adj.f.sg.nom.ind", "lep Agpfsn"),
        (SL, "dati", "vblex.perf.tv.past.m.du", "dati Vmep-dm"),
        (SL, "biti", "vbser.pres.neg.p1.sg", "biti Va-r1s-y"),
        (SL, "prpers", "prn.emph.p1.mfn.sg.acc", "jaz Pp1-sa--y"),
    ],
)
def test_apertium_tags_become_msds(language, lemma, tag, expected):
    readings = find_tagset("apertium", language).readings(lemma, apertium(tag))
    assert ", ".join(map(" ".join, readings)) == expected


@given(
    st.sampled_from([HR, SL]),
    st.sampled_from(["n", "np", "adj", "vblex", "vbser", "prn", "num", "pr"]),
    st.lists(
        st.sampled_from(
            [
                "m",
                "ma",
                "f",
                "mfn",
                "sg",
                "du",
                "sp",
                "nom",
                "acc",
                "voc",
                "def",
                "p1",
                "pres",
                "pp",
                "perf",
                "itg",
            ]
        )
    ),
)
def test_no_tag_gives_an_invalid_msd(language, word_class, rest):
    tagset = find_tagset("apertium", language)
    targets, reason, _ = tagset.outcome("riječ", apertium(".".join([word_class, *rest])))
    assert {target.tag for target in targets} <= tagset.msds.valid
    assert targets or reason


@pytest.mark.parametrize(
    ("notation", "language", "tag"),
    [
        ("apertium", CS, "<n><f><pl><gen>"),
        ("msd", HR, "Ncfpg"),
        ("msd-sl", SL, "Sozmr"),
        ("unimorph", CS, "N;PL;FEM;GEN"),
        ("other", CS, "Noun, f., genitive pl."),
    ],
)
def test_every_notation_gives_the_same_attributes(notation, language, tag):
    expected = {"Category": "noun", "Gender": "feminine", "Number": "plural", "Case": "genitive"}
    assert find_tagset(notation, language).attributes(tag).items() >= expected.items()


def test_what_is_not_understood_is_kept():
    assert find_tagset("apertium", CS).attributes("<n><odd>")["Other"] == "odd"
    assert find_tagset("msd", CS).attributes("Ncfs9x")["Other"] == "9x"
    assert find_tagset("unimorph", CS).attributes("N;NOM(PL;PSS(1;SG))")["Other"] == "PSS(1;SG)"


@pytest.mark.parametrize(
    ("notation", "tag", "expected"),
    [
        ("apertium", "<np><cog><mp><loc>", "noun proper surname masculine locative yes yes"),
        ("apertium", "<np><loc><f><sg>", "noun proper place feminine singular"),
        ("apertium", "<np><pat><f><aa><prp>", "noun proper patronymic feminine locative yes"),
        ("apertium", "<vblex><imp><pl>+le<prn><enc><m><sg>", "verb imperative plural +le"),
        ("apertium", "<n><ut><sg><def>", "noun common singular yes"),
        ("apertium", "<vblex><impf><past><f><pass>", "verb progressive past passive feminine"),
        ("msd", "Ncfsg", "noun common feminine singular genitive"),
        ("msd", "Ncmsa--y", "noun common masculine singular accusative yes"),  # Czech
        ("msd", "Ncmsny", "noun common masculine singular nominative y"),  # it may be an article
        ("msd", "Vmip1s", "verb main indicative present first singular"),
        ("unimorph", "N;NOM(PL)", "noun nominative plural"),
        ("unimorph", "N;SG;LOC", "noun locative singular"),
        ("unimorph", "ADJ;INST(SG,FEM)", "adjective feminine instrumental singular"),
        ("unimorph", "V;PST;NOM(3;SG);ACC(1;PL)", "verb past third singular ACC(1;PL)"),
        ("unimorph", "V.PCTP;PST", "verb participle past"),
    ],
)
def test_tags_are_read_in_a_language_that_has_no_file(notation, tag, expected):
    assert " ".join(find_tagset(notation, CS).attributes(tag).values()) == expected


def test_ukrainian_msds_have_their_own_layout():
    attributes = find_tagset("msd", find_language("uk")).attributes
    assert attributes("Ncmsny")["Animate"] == "yes"
    assert attributes("Vmeis-sm").items() >= {"Aspect": "perfective", "Tense": "past"}.items()


def own_language(name, table):
    Path(name).write_text(table, "utf-8")
    Path("xx.toml").write_text(f'multext_east = "{name}"')
    setting = language_setting(find_language("xx.toml"))
    Path(name).unlink()
    return language_from_setting(setting)


def test_a_published_list_of_msds_serves_as_a_table():
    language = own_language(
        "msd-xx.tbl",
        "\ufeffMSD\tFeatures\r\n\r\n"
        "01\tN-sx\tNoun singular\tNoun Number=singular Case=illative\r\n"
        "02\tI\tInterjection\tInterjection\r\n",
    )
    universal = find_tagset("msd", language).universal(Reading("ház", "N-sx"))
    assert universal == ("NOUN", "Case=Ill|Number=Sing")
    assert invalid_tags(["N-sx", "N-px", "I"], "msd", language) == ["N-px"]
    assert find_tagset("apertium", language).output == "apertium"
    Path("mine.toml").write_text('rules = [{ tags = "n.*", msd = "N*" }]')
    mapped = find_tagset("apertium", language, Path("mine.toml"))
    assert mapped.readings("ház", "<n><sg><ill>") == [("ház", "N-sx")]


@pytest.mark.parametrize(
    "row",
    ['"Nx"\t"Noun Case=illative"', "Nx;Noun\xa0Case=illative", "Noun Case=illative,Nx"],
)
def test_a_list_of_msds_may_come_from_a_spreadsheet(row):
    language = own_language("msd-xx.csv", f"{row}\n")
    assert find_tagset("msd", language).universal(Reading("ház", "Nx")) == ("NOUN", "Case=Ill")


OWN_TABLE = """
rules = [{ tags = "n.*", msd = "N*" }]
codes.Number = { s = "singular", p = "plural" }
categories.N = { name = "noun", positions = ["Number"], valid = ["N[sp]"] }
"""


def test_a_table_in_toml_may_bring_its_mapping():
    tagset = find_tagset("apertium", own_language("msd-xx.toml", OWN_TABLE))
    assert tagset.readings("ház", "<n><pl>") == [("ház", "Np")]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "lists no MSD"),
        ("Ns\tNoun Number=singular\nNp", "line 2: no MSD with"),
        ("Nsx\tNoun Number=singular", "Nsx has 2 attributes"),
        ("[categories", "not TOML"),
        ("categories = 3", "needs the tables"),
        (OWN_TABLE.replace('["Number"]', '["Case"]'), "no codes for the position Case"),
        (OWN_TABLE.replace('"N*"', '"V*"'), "no valid MSD matches"),
    ],
)
def test_a_faulty_table_is_explained(table, message):
    with pytest.raises(LexforgeError, match=message):
        find_tagset("msd", own_language("table.txt", table))


def test_the_older_slovene_tags_are_read_but_not_valid():
    tagset = find_tagset("msd", SL)
    feats = "Mood=Ind|Number=Sing|Person=1|Polarity=Pos|Tense=Pres|VerbForm=Fin"
    assert tagset.universal(Reading("dati", "Vmip1s--n")) == ("VERB", feats)
    assert invalid_tags(["Vmip1s--n", "Ncfsn"], "msd", SL) == ["Vmip1s--n"]


def test_slovene_names_translate_both_ways():
    table = msd_table("slv")
    assert table.to_slovene("Ncmsn") == "Somei"
    assert table.to_english("Gp-ppdzd") == "Va-f1dfy"  # in Sloleks, though not in the list
    assert table.to_english("Ncmsn") is None
    assert all(table.to_english(table.to_slovene(msd)) == msd for msd in table.valid)


@pytest.mark.parametrize(
    ("tags", "language", "expected"),
    [
        ("Somei Ppnzei Rsn Vp", SL, "msd-sl"),
        ("Ncmsn Sn Rgp Cc", SL, "msd"),
        ("Afpmsnn Vmip1s--n Spsd", SL, "msd"),
        ("Afpmsnn Vmip1s Spsd", HR, "msd"),
        ("Ncfsn Vmip1s", CS, "msd"),
        ("N;NOM;SG V.PTCP;PST", SL, "unimorph"),
        ("<n><f> <adv>", HR, "apertium"),
        ("nom.sg gen.sg", HR, "other"),
    ],
)
def test_the_notation_is_told_from_all_tags(tags, language, expected):
    assert detect_notation(tags.split(), language) == expected


def test_universal_tags_depend_on_the_lemma_and_can_be_overridden():
    Path("mine.toml").write_text(
        '[[universal]]\nlemmas = "neki"\nupos = "ADJ"\nfeats = "PronType="'
    )
    tagset = find_tagset("msd", HR, Path("mine.toml"))
    agreement = "Case=Nom|Gender=Masc|Number=Sing"
    assert tagset.universal(Reading("koji", "Pi-msn")) == ("DET", f"{agreement}|PronType=Int,Rel")
    assert tagset.universal(Reading("neki", "Pi-msn")) == ("ADJ", agreement)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("rules = [", "not TOML"),
        ("rule = []", "unknown key 'rule'"),
        ("rules = 3", "list of tables"),
        ('rules = [{}, { lemas = "a" }]', "no. 2: unknown key 'lemas'. Did you mean 'lemmas'"),
        ("rules = [{ msd = 3 }]", "msd must be a text"),
        ('rules = [{ also = "yes" }]', "true or false"),
        ('rules = [{ msd = "Nq*" }]', "no valid MSD matches"),
        ('rules = [{ lemma = "{lema}" }]', "neither"),
        ('universal = [{ upos = "noun" }]', "'NOUN'"),
        ('universal = [{ feats = "Poss" }]', "Name=Value"),
    ],
)
def test_a_faulty_mapping_is_explained(content, message):
    Path("mine.toml").write_text(content)
    with pytest.raises(LexforgeError, match=message):
        find_tagset("apertium", HR, Path("mine.toml"))


def published(shared, name):
    return [line.split("\t") for line in read_lines(shared / f"data/tagsets/{name}.xz")]


@pytest.mark.parametrize(("name", "file", "extra"), [("hbs", "hbs", 0), ("slv", "sl", 11)])
def test_the_tables_agree_with_the_published_lists(shared, name, file, extra):
    table, rows = msd_table(name), published(shared, f"msd-human-{file}.tbl")
    listed, own = {row[1] for row in rows}, msd_table("\n".join(map("\t".join, rows)))
    assert own.valid == listed
    assert all(own.attributes(msd) == table.attributes(msd) for msd in listed)
    assert listed <= table.valid
    assert len(table.valid - listed) == extra
    for _, msd, _, features, *_ in rows:
        category, *pairs = (f"{key}={value}" for key, value in table.attributes(msd).items())
        assert [category.partition("=")[2].title(), *pairs] == features.split()


def test_slovene_names_agree_with_the_published_list(shared):
    table = msd_table("slv")
    for english, _, slovene, *_ in published(shared, "mte_6_dict_sl_en.tsv")[1:]:
        assert (table.to_slovene(english), table.to_english(slovene)) == (slovene, english)


@pytest.mark.parametrize("language", [HR, SL])
def test_universal_tags_agree_with_the_treebanks(shared, language):
    tagset = find_tagset("msd", language)
    sentences = read_conllu(shared / f"data/tagged/{language.code}-dev.conllu.xz")
    words = [word for sentence in sentences for word in sentence.words]
    same = sum(tagset.universal(Reading(w.lemma, w.xpos)) == (w.upos, w.feats) for w in words)
    assert same / len(words) > 0.98
