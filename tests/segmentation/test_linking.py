import json
import re
from pathlib import Path

import pytest

from lexforge.curation import repairs, undoing
from lexforge.curation.edits import Edit, save_edit
from lexforge.errors import LexforgeError
from lexforge.exporters import export
from lexforge.importers import import_lexicon
from lexforge.lexicon import Entry, Lexeme, Lexicon, Paradigm, Row
from lexforge.project import Project
from lexforge.segmentation import corrections, linked, linking
from lexforge.segmentation.formats import read_segmentations
from lexforge.segmentation.inflected import segment_forms, split_lemma
from lexforge.segmentation.model import Morph, Segmentation
from lexforge.segmentation.notation import show_morphs
from lexforge.segmentation.options import SegmenterKind, SegmenterOptions
from lexforge.segmentation.segmenter import load_segmenter, train_segmenter
from lexforge.store.copying import copy_store
from lexforge.store.segmentations import MorphOrigin


def lexeme_of(stem, endings, prefix=""):
    """`endings` begin with the lemma's."""
    tails = endings.split(",")
    paradigm = Paradigm("p", tuple(Row(tail, tails[0], str(n)) for n, tail in enumerate(tails)))
    entries = [Entry(stem, stem, "p"), *([Entry(prefix + stem, stem, "p")] if prefix else [])]
    return Lexeme(stem + tails[0], "n", tuple(entries)), Lexicon([], {"p": paradigm})


@pytest.mark.parametrize(
    ("stem", "endings", "ending", "lemma", "forms"),
    [
        ("ru", "ka,ke,ci,kom,ku", "a", "ruk-a", "ruk-a ruk-e ruc-i ruk-om ruk-u"),
        ("vu", "k,ka,ci,ku", "", "vuk", "vuk vuk-a vuc-i vuk-u"),
        ("pis", "ac,ca,če,cem", "", "pis-ac", "pis-ac pis-c-a pis-č-e pis-c-em"),
        ("napi", "sati,šem,sala,sao", "ti", "na-pis-a-ti", "na-pis-a-ti na-piš-e-m na-pis-a-la"),
        ("žen", "a,e,,i,u", "a", "žen-a", "žen-a žen-e žen"),
        ("žog", "a,am,ah,ami,e,i", "a", "žog-a", "žog-a žog-am žog-ah žog-ami žog-e"),
        ("mizar", ",ja", "", "miz-ar-0", "miz-ar-0 miz-ar-ja"),
        ("", "čovjek,čovjeka,ljudi", "", "čovjek", "čovjek čovjek-a ljudi"),
        ("уч", "иться,усь,ишься,атся", "ить", "уч:ROOT/ить:END/ся:POSTFIX", "уч-ить-ся уч-у-сь"),
    ],
)
def test_morphs_carry_over_through_the_paradigm(cut, stem, endings, ending, lemma, forms):
    lexeme, lexicon = lexeme_of(stem, endings)
    found = [
        show_morphs(f.morphs, types=False) for f, _ in segment_forms(lexeme, lexicon, cut(lemma))
    ]
    assert " ".join(found).startswith(forms)
    assert split_lemma(lexeme, lexicon).ending == ending


def test_a_possessive_in_the_paradigm_does_not_move_the_ending():
    possessive = [Row(f"ščev{tail}", "ščev") for tail in ("", "a", "i", "o", "u")]
    noun = [Row(tail, "sac") for tail in ("sac", "sca", "scu", "šče")]
    lexicon = Lexicon([], {"p": Paradigm("p", (*possessive, *noun))})
    assert not split_lemma(Lexeme("pisac", "n", (Entry("pi", "pi", "p"),)), lexicon).ending


def test_an_entry_may_hold_its_whole_lemma_and_a_postfix_follows_the_ending():
    rows = tuple(Row(tail, "") for tail in ("ться", "лся", "ется", "юсь", "емся"))
    lexeme = Lexeme("купаться", "v", (Entry("купа", "купаться", "p"),))
    assert split_lemma(lexeme, Lexicon([], {"p": Paradigm("p", rows)})) == ("купа", "ть", "ся")


def test_an_inflectional_prefix_is_a_morph(cut):
    lexeme, lexicon = lexeme_of("nov", ",iji", prefix="naj")
    *_, (superlative, _) = segment_forms(lexeme, lexicon, cut("nov:ROOT"))
    assert superlative == cut("naj:PREF/nov:ROOT/iji:END")


@pytest.fixture(scope="module")
def unsupervised(sample_store, tmp_path_factory):
    path = tmp_path_factory.mktemp("unsupervised") / "model"
    with Project(sample_store) as project:
        train_segmenter([], SegmenterOptions(SegmenterKind.UNSUPERVISED), project.lexicon()).save(
            path
        )
    return load_segmenter(path)


@pytest.fixture
def stored(sample_store, store_location):
    with Project(sample_store) as sample:
        copy_store(sample.store, store_location)
    with Project(store_location) as project:
        yield project


def shown(project, lemma):
    (found,) = linked.of_lemma(project, lemma)
    return show_morphs(found.segmentation.morphs), found.origin


def correct(project, lemma, morphs, **layers):
    return corrections.correct(
        project, corrections.chosen_lexeme(project, lemma, 1), morphs, "ana", **layers
    )


def test_the_unsupervised_model_takes_endings_from_the_paradigms(unsupervised, project):
    known = unsupervised.segment(["kuća", "KUĆAMA"], project.lexicon())
    assert [show_morphs(each.morphs) for each in known] == ["kuć:ROOT/a:END", "KUĆ:ROOT/AMA:END"]
    assert unsupervised.segment(["žabama"])[0].morphs[-1] == Morph("ama", "END")


def test_no_model_overwrites_people(stored, unsupervised, cut):
    linking.link_gold(stored, [cut("ku-ć-a"), cut("ul-ic-a"), cut("xy-z")], "gold.tsv")
    correct(stored, "kuća", "kuć-a")
    again = linking.link_gold(stored, [cut("ku-ć-a"), cut("xy-z")], "gold.tsv")
    assert again.skipped == {
        "words that are no lemma": 1,
        "lexemes with a reviewed segmentation": 1,
    }
    report = linking.link_model(stored, unsupervised, "start")
    assert report.skipped["lexemes with an imported or reviewed segmentation"] == 2
    assert shown(stored, "kuća") == ("kuć-a", MorphOrigin.REVIEWED)
    assert shown(stored, "ulica") == ("ul-ic-a", MorphOrigin.IMPORTED)
    assert linked.count_by_origin(stored)["unsupervised"] == report.stored > 300


def test_a_correction_leaves_the_queue_and_becomes_training_data(stored, unsupervised, cut):
    linking.link_model(stored, unsupervised, "start")
    worst, second = linked.least_confident(stored, 2)
    assert worst.segmentation.confidence <= second.segmentation.confidence
    assert (worst.author, worst.origin) == ("start", MorphOrigin.UNSUPERVISED)
    corrections.correct(stored, worst.lexeme, worst.lexeme.lemma, "ana")
    assert linked.least_confident(stored, 1) == [second]
    whole = Segmentation((Morph(worst.lexeme.lemma, "ROOT"),))
    assert corrections.training_data(stored) == [whole]
    assert corrections.training_data(stored, [worst.segmentation, cut("a-b")]) == [
        cut("a-b"),
        whole,
    ]


def test_every_form_is_spelt_by_its_morphs(project, unsupervised):
    linking.link_model(project, unsupervised, "start")
    lexicon = project.lexicon()
    for each in linked.all_linked(project):
        forms = segment_forms(each.lexeme, lexicon, each.segmentation)
        rows = {(row.form, row.tag) for row in lexicon.inflect(each.lexeme)}
        assert {(form.word, tag) for form, tag in forms} == rows


def test_families_by_root_simplex_and_lemma(stored):
    correct(stored, "grad", "grad:ROOT")
    correct(stored, "gradski", "grad:ROOT/sk:SUFF/i:END", simplexes="grad, varoš")
    correct(stored, "kuća", "kuć:ROOT/a:END")

    def lemmas(word):
        return [each.lexeme.lemma for each in linked.find_family(stored, word)]

    assert lemmas("GRAD") == lemmas("gradski") == ["grad", "gradski"]
    assert lemmas("varoš") == ["gradski"]
    with pytest.raises(LexforgeError, match="no lemma"):
        lemmas("xyz")


def test_a_wrong_correction_changes_nothing(project):
    correct(project, "kuća", "kuć-a")
    with pytest.raises(LexforgeError, match="does not spell 'kuća'"):
        correct(project, "kuća", "kuc-a")
    assert shown(project, "kuća") == ("kuć-a", MorphOrigin.REVIEWED)


def import_slovene(rows):
    lines = ("\t".join(row.split()) + "\n" for row in rows.split(","))
    Path("sl.tsv").write_text("".join(lines), "utf-8")
    import_lexicon([Path("sl.tsv")], language="sl")


DAN = "dan dan Ncmsn, dneva dan Ncmsg, dan dan Appmsnn, dana dan Appfsn"


def test_a_repaired_lexeme_keeps_its_reviewed_morphs_at_once(stored):
    old = correct(stored, "kuća", "ku:ROOT/ć:SUFF/a:END").lexeme
    table = {row.tag: [row.form] for row in stored.lexicon().inflect(old)[:3]}
    start = repairs.starts_for(old, stored)[0]
    repair = save_edit(stored, "ana", repairs.table_edit(stored, start, table=table))
    (member,) = linked.find_family(stored, "ku")
    assert member.lexeme == corrections.chosen_lexeme(stored, "kuća") != old
    assert linked.count_by_origin(stored) == {"reviewed": 1}
    assert corrections.training_data(stored) == [member.segmentation]
    undoing.undo(stored, "ana", repair.batch)
    assert linked.all_linked(stored) == [member._replace(lexeme=old)]


def test_morphs_outlast_a_new_import_and_pass_to_no_other_word():
    import_slovene(DAN)
    with Project() as project:
        (old,) = (each for each in linked.lexemes_named(project, "dan") if each.word_class == "N")
        corrections.correct(project, old, "dan-0", "ana")
        import_slovene(DAN + ", dnevu dan Ncmsd")
        (found,) = linked.of_lemma(project, "dan")
        assert (found.lexeme.word_class, found.origin) == ("N", MorphOrigin.REVIEWED)
        assert found.lexeme.id != old.id
        save_edit(project, "ana", Edit(found.lexeme, None))
        assert not linked.all_linked(project)


def test_undoing_uncovers_what_a_correction_replaced(stored, cut):
    linking.link_gold(stored, [cut("kuća")], "old.tsv")
    first, second = (correct(stored, "kuća", morphs) for morphs in ("k-uća", "ku-ća"))
    linking.link_gold(stored, [cut("kuć-a")], "new.tsv")
    assert corrections.last_correction(stored, "ivo") is None
    with pytest.raises(LexforgeError, match="changed meanwhile"):
        corrections.undo_correction(stored, first)
    assert corrections.undo_correction(stored, second) == first
    imported = corrections.undo_correction(stored, corrections.last_correction(stored, "ana"))
    assert shown(stored, "kuća") == ("kuć-a", MorphOrigin.IMPORTED)
    assert corrections.training_data(stored) == [cut("kuć-a")]
    assert not linked.family(stored, second.bases)
    with pytest.raises(LexforgeError, match="no correction to undo"):
        corrections.undo_correction(stored, imported)


def test_a_root_that_is_cut_anew_goes_to_a_morph_that_can_be_one(project):
    correct(project, "knjižnica", "knj:ROOT/iž:SUFF/nic:SUFF/a:END")
    correct(project, "knjižnica", "kn-již-nic-a")
    assert shown(project, "knjižnica")[0] == "kn:PREF/již:ROOT/nic:SUFF/a:END"


def test_of_two_people_who_saw_the_same_morphs_the_second_is_told(project):
    first = correct(project, "kuća", "kuć-a", seen=None)
    with pytest.raises(LexforgeError, match="changed meanwhile"):
        correct(project, "kuća", "ku-ća", seen=None)
    correct(project, "kuća", "ku-ć-a", seen=first)
    with pytest.raises(LexforgeError, match="changed meanwhile"):
        correct(project, "kuća", "ku-ća", seen=first)
    assert shown(project, "kuća")[0] == "ku-ć-a"


def test_a_correction_goes_to_one_homonym(run):
    import_slovene(DAN)
    refused = run("segmenter", "correct", "dan", "da-n", fails=True).stderr
    number = re.search(r"--homonym (\d)  A", refused)[1]
    run("segmenter", "correct", "dan", "da-n", "--homonym", number)
    with Project() as project:
        assert [each.lexeme.word_class for each in linked.all_linked(project)] == ["A"]
        assert "Undone: da-n" in run("segmenter", "undo", "dan", "--homonym", number).stderr
        assert not linked.all_linked(project)


@pytest.mark.parametrize(
    "command",
    [
        "export segments -o -",
        "segmenter doubtful --format tsv",
        "segmenter doubtful --format jsonl",
        "segmenter show ulica --format tsv",
    ],
)
def test_guesses_do_not_come_back_as_imported(run, project, unsupervised, command):
    linking.link_model(project, unsupervised, "start")
    before = linked.all_linked(project)
    Path("out").write_text(run(*command.split()).stdout, "utf-8")
    Path("converted").write_text(
        run("segmenter", "convert", "out", "--to", "slovene").stdout, "utf-8"
    )
    for name in ("out", "converted"):
        assert "marked as a model's guess" in run("segmenter", "link", name).stdout
    assert linked.all_linked(project) == before
    assert "nothing to learn" in run("segmenter", "train", "out", "-o", "m", fails=True).stderr


def test_the_checked_rows_of_an_export_are_imported(project, unsupervised):
    linking.link_model(project, unsupervised, "start")
    export(project, "segments", "out.tsv")
    edited = re.sub(r"(?m)^kuća\t.*", "kuća\tku-ć-a\t", Path("out.tsv").read_text("utf-8"))
    Path("out.csv").write_text(edited.replace("\t", ";"), "utf-8")
    assert linking.link_gold(project, read_segmentations(Path("out.csv")), "out.csv").stored == 1
    assert [show_morphs(each.morphs) for each in corrections.training_data(project)] == ["ku-ć-a"]


def test_the_export_reads_back(project, unsupervised):
    with pytest.raises(LexforgeError, match="segmenter link"):
        export(project, "segments", "out.tsv")
    linking.link_model(project, unsupervised, "start")
    report = export(project, "segments", "out.tsv")
    assert "unsupervised" in report.warnings[0]
    stored = {each.segmentation.morphs for each in linked.all_linked(project)}
    assert {each.morphs for each in read_segmentations(Path("out.tsv"))} == stored
    export(project, "segments", "out.jsonl")
    first = json.loads(Path("out.jsonl").read_text("utf-8").splitlines()[0])
    assert first["origin"] == "unsupervised"
    assert 0 < first["confidence"] <= 1


def test_russian_words_as_lexemes(shared):
    gold = read_segmentations(shared / "data/segmented/ru-test.tsv.xz")
    adjectives = [each for each in gold if each.morphs[-1] == Morph("ый", "END")]
    endings = {"ый": "Afpmsn", "ого": "Afpmsg", "ая": "Afpfsn", "ыми": "Afpmpi", "ое": "Afpnsn"}
    rows = [
        f"{a.word[:-2]}{e}\t{a.word}\t{tag}\n" for a in adjectives for e, tag in endings.items()
    ]
    Path("ru.tsv").write_text("".join(rows), "utf-8")
    import_lexicon([Path("ru.tsv")], language="ru")
    with Project() as project:
        assert linking.link_gold(project, gold, "ru-test").stored == len(adjectives) > 700
        for each in linked.all_linked(project):
            stem = each.segmentation.morphs[:-1]
            forms = segment_forms(each.lexeme, project.lexicon(), each.segmentation)
            assert {f.morphs for f, _ in forms} == {(*stem, Morph(e, "END")) for e in endings}
        relatives = {each.word for each in adjectives if "вод" in each.roots}
        assert {each.lexeme.lemma for each in linked.find_family(project, "вод")} == relatives


def test_the_commands_on_a_store(run, project):
    Path("gold.tsv").write_text("kuća\tkuć:ROOT/a:END\n", "utf-8")
    assert "Stored 1 imported" in run("segmenter", "link", "gold.tsv").stdout
    assert "kuć:ROOT/ama:END" in run("segmenter", "show", "kuća").stdout
    assert "reviewed" in run("segmenter", "correct", "kuća", "ku-ć-a").stdout
    assert "ku:ROOT/ć:SUFF/a:END" in run("segmenter", "family", "ku").stdout


def test_a_reviewer_corrects_the_least_confident(project, unsupervised, monkeypatch):
    from streamlit.testing.v1 import AppTest

    from lexforge.curation.accounts import issue_secret
    from lexforge.review import actions

    monkeypatch.setenv("LEXFORGE_STORE", str(project.store.path))
    monkeypatch.setattr(actions, "QUIET_SECONDS", 0)
    linking.link_model(project, unsupervised, "start")
    worst, second = (each.lexeme.lemma for each in linked.least_confident(project, 2))
    secret = issue_secret(project, "ana")
    app = AppTest.from_file(Path(actions.__file__).parents[2] / "app.py", default_timeout=60).run()
    app.text_input[0].set_value("ana")
    app.text_input[1].set_value(secret)
    app.button[0].click().run()
    app.switch_page(str(Path(actions.__file__).parent / "screens/morphs.py")).run()
    assert not app.exception
    assert worst in app.dataframe[0].value["lemma"].tolist()
    app.text_input[0].set_value(f"{worst}:ROOT")
    next(each for each in app.button if each.label.startswith("Save")).click().run()
    assert not app.exception
    assert shown(project, worst) == (f"{worst}:ROOT", MorphOrigin.REVIEWED)
    assert second in app.dataframe[0].value["lemma"].tolist()
    next(each for each in app.button if each.label.startswith("Undo")).click().run()
    assert shown(project, worst)[1] is MorphOrigin.UNSUPERVISED
    assert worst in app.dataframe[0].value["lemma"].tolist()


def test_the_export_tells_of_types_that_it_cannot_keep(project, cut):
    linking.link_gold(project, [cut("kuć:ROOT/a:END"), cut("ulic-a")], "gold.tsv")
    assert "types of 1 lemmas are left out" in export(project, "segments", "out.tsv").warnings[0]
    assert not export(project, "segments", "out.jsonl").warnings


def test_homonyms_take_the_row_of_their_word_class(cut):
    import_slovene(DAN)
    gold = [cut("da-n-0", word_class="adjective"), cut("dan-0", word_class="Noun")]
    with Project() as project:
        assert not linking.link_gold(project, gold, "gold.tsv").skipped
        found = {e.lexeme.word_class: e.segmentation for e in linked.of_lemma(project, "dan")}
    assert found == {"A": gold[0], "N": gold[1]}
