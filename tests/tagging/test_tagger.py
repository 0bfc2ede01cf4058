"""What holds for both kinds of tagger."""

import io
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import conllu
import pytest

from lexforge import progress
from lexforge.curation.adding import add_lexeme
from lexforge.errors import LexforgeError
from lexforge.files.conllu import parse_conllu, read_conllu
from lexforge.languages import find_language
from lexforge.tagging import TrainingOptions, load_tagger, train_tagger
from lexforge.tagging import tagger as tagger_module
from lexforge.tagging.evaluation import headline_scores
from lexforge.tagging.lookup import LexiconLookup
from lexforge.tagging.treebanks import read_treebank, tagged_passage


def tagged(tagger, text, **options):
    return [word for sentence in tagger.tag_text(text, **options) for word in sentence.words]


@pytest.mark.parametrize("with_lexicon", [True, False])
def test_a_reloaded_model_has_learned_every_layer(model, project, toy, with_lexicon):
    tagger = load_tagger(model, project, lexicon=with_lexicon)
    predicted = list(tagger.tag_file(toy / "bare.conllu"))
    scores = headline_scores(read_treebank(toy / "dev.conllu"), predicted)
    assert len(scores) == len(tagger.model.layers)
    assert min(scores.values()) > 95


def test_context_decides_between_readings(model, project):
    words = tagged(load_tagger(model, project), "Ana gleda kuće iz kuće.")
    assert [(word.lemma, word.upos, word.xpos) for word in words[2:5]] == [
        ("kuća", "NOUN", "Ncfpa"),
        ("iz", "ADP", "Sg"),
        ("kuća", "NOUN", "Ncfsg"),
    ]
    assert words[4].feats == "Case=Gen|Gender=Fem|Number=Sing"


def test_a_word_accepted_today_is_known_today(model, project):
    tagger = load_tagger(model, project)
    before = tagged(tagger, "Ana gleda lajka.")[2]
    assert before.get_misc("Guess") == "Tag,Lemma"
    add_lexeme(project, "lajk", like="park")
    after = tagged(tagger, "Ana gleda lajka.")[2]
    assert (after.lemma, after.xpos, after.get_misc("Guess")) == ("lajk", "Ncmsg", None)


def test_a_copied_tagger_answers_as_at_home(model, project):
    text = "Ana gleda knjigu kod bolnice. Vesna sluša mleko i frndu."
    at_home = tagged(load_tagger(model, project), text)
    assert tagged(load_tagger(model), text) == at_home
    assert (at_home[2].lemma, at_home[2].get_misc("Guess")) == ("knjiga", None)
    assert tagged(load_tagger(model, lexicon=False), text)[2].get_misc("Guess") == "Tag,Lemma"


def test_a_store_of_another_language_gives_way_to_the_carried_lexicon(trained, run):
    Path("sl.tsv").write_text("knjigu\tknjig\tNcmsd\nknjig\tknjig\tNcmsn\n", "utf-8")
    run("import", "sl.tsv", "--language", "sl")
    result = run("tagger", "tag", trained("crf"), stdin="Ana gleda knjigu.")
    assert "\tknjigu\tknjiga\t" in result.stdout
    assert "Using the model's own" in result.stderr


def test_a_token_is_not_the_pieces_that_the_lexicon_sees_in_it(project):
    assert "kuća-i" in project.lexicon()
    assert not LexiconLookup(project, project.language, False).tags_of(["kuća-i"])["kuća-i"].msds


def test_an_unknown_word_gets_a_guessed_lemma(model, project):
    word = tagged(load_tagger(model, project), "Ana gleda frndu.")[2]
    assert (word.lemma, word.xpos, word.get_misc("Guess")) == ("frnda", "Ncfsa", "Tag,Lemma")


def test_closed_classes_go_only_to_their_words(model, project):
    words = tagged(load_tagger(model, project), "Ana gleda kuću ix škole qq")
    assert not {word.upos for word in words} & {"ADP", "PUNCT"}
    words = tagged(load_tagger(model, project), "Ana gleda kuću kod škole !")
    assert (words[3].upos, words[5].upos) == ("ADP", "PUNCT")


def test_what_is_not_predicted_is_kept(model, project):
    lines = [
        "# odd comment",
        "1-2\tAnagleda\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
        "1\tAna\tx\tx\tx\tx\t2\tfoo\t2:foo\tGuess=Lemma|Mine",
        "2\tgleda\t_\t_\t_\t_\t0\tbar\t_\tNER=B-x",
        "2.1\tje\t_\t_\t_\t_\t_\t_\t2:cop\t_",
    ]
    [sentence] = load_tagger(model, project).tag(parse_conllu(lines), ["tags"])
    lines[2] = "1\tAna\tAna\tPROPN\tNpfsn\tCase=Nom|Gender=Fem|Number=Sing\t2\tfoo\t2:foo\tMine"
    present = "Number=Sing|Person=3|Tense=Pres"
    lines[3] = f"2\tgleda\tgledati\tVERB\tVmr3s\t{present}\t0\tbar\t_\tNER=B-x"
    assert str(sentence) == "\n".join(lines) + "\n\n"


def test_passages_stream_and_do_not_affect_each_other(model, project, toy, monkeypatch):
    tagger = load_tagger(model, project)
    whole = list(map(str, tagger.tag_file(toy / "bare.conllu")))
    monkeypatch.setattr(tagger_module, "PASSAGE_TOKENS", 12)
    source = read_conllu(toy / "bare.conllu")
    assert str(next(tagger.tag(source))) == whole[0]
    rest = list(map(str, tagger.tag(source)))
    assert len(rest) > 20
    assert rest == whole[-len(rest) :]


def test_odd_input_gives_valid_conllu(model, project):
    text = "😀\n_ | = #\n" + "x" * 500 + "\nİ ß ǅ 1 \xad"
    written = "".join(map(str, load_tagger(model, project).tag_text(text)))
    parsed = list(conllu.parse_incr(io.StringIO(written)))
    assert len(parsed) == 4
    assert all(word["upos"] != "_" for sentence in parsed for word in sentence)
    assert load_tagger(model).tag_text(" \n") == []


def test_cyrillic_is_read_through_the_lexicons_script(trained, project):
    words = tagged(load_tagger(trained("crf"), project, find_language("sr")), "Ана гледа кућу")
    assert (words[2].form, words[2].lemma, words[2].xpos) == ("кућу", "kuća", "Ncfsa")


def test_a_model_trained_without_a_lexicon_still_reads_one(toy, project):
    train_tagger([toy / "train.conllu"]).save(path := project.build_path("m"))
    word = tagged(load_tagger(path, project), "Ana gleda knjigu.")[2]
    assert (word.lemma, word.xpos, word.get_misc("Guess")) == ("knjiga", "Ncfsa", None)


@pytest.mark.parametrize("kind", ["crf", "neural"])
def test_one_sentence_without_xpos_is_enough_and_the_seed_decides(kind, write_conllu, tmp_path):
    if kind == "neural":
        pytest.importorskip("torch")
    treebank = write_conllu("t.conllu", "dogs/dog/NOUN/_/Number=Plur bark/bark/VERB loudly/_/ADV")
    for name in "ab":
        train_tagger([treebank], None, TrainingOptions(kind, passes=15)).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    words = tagged(load_tagger(tmp_path / "a"), "dogs bark loudly")
    assert [word.upos for word in words] == ["NOUN", "VERB", "ADV"]
    assert (words[0].lemma, words[0].xpos, words[0].feats) == ("dog", "_", "Number=Plur")


def test_nonstandard_data_is_half_of_the_mix_and_a_fifth_stripped(toy, write_conllu):
    standard = read_treebank(toy / "train.conllu")
    tweets = read_treebank(write_conllu("t.conllu", "Čao/čao/INTJ/I"))
    lookup = LexiconLookup(None, find_language("hr"), lenient=True)
    passage = tagged_passage(standard, tweets, lookup, seed=1).passage
    forms = Counter(passage.types[number].form for number in passage.tokens)
    assert forms["Čao"] + forms["Cao"] == forms.total() / 2
    assert 0.15 < forms["Cao"] / (forms.total() / 2) < 0.25


def test_the_nonstandard_model_restores_diacritics(toy, project):
    options = TrainingOptions(nonstandard=[toy / "dev.conllu"], passes=3)
    tagger = train_tagger([toy / "train.conllu"], project, options)
    text = "Ana ceka knjiznicu. ana ceka"
    assert [word.lemma for word in tagged(tagger, text)[1:3]] == ["čekati", "knjižnica"]
    assert [len(tagger.tag_text(text, mode=mode)) for mode in (None, "web")] == [2, 1]


def test_what_a_model_cannot_do_is_refused(trained, project, toy):
    tagger = load_tagger(trained("crf"))
    with pytest.raises(LexforgeError, match="needs a non-standard model"):
        tagger.tag_text("a", mode="web")
    with pytest.raises(LexforgeError, match="has the layers tags, not parse"):
        tagger.tag_text("a", ["parse"])
    with pytest.raises(LexforgeError, match="Did you mean 'parse'"):
        tagger.tag_text("a", ["pars"])
    with pytest.raises(LexforgeError, match="no sentence is annotated on the layer 'tags'"):
        train_tagger([toy / "bare.conllu"])
    with pytest.raises(LexforgeError, match="is for hr, not sl"):
        train_tagger([toy / "train.conllu"], project, TrainingOptions(language=find_language("sl")))


def test_the_crf_needs_neither_torch_nor_a_store(trained):
    script = (
        "import sys; from pathlib import Path; from lexforge.tagging import load_tagger;"
        "load_tagger(Path(sys.argv[1])).tag_text('Ana');"
        "sys.exit('torch' in sys.modules or 'sqlalchemy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, trained("crf")]).returncode == 0


def test_gold_columns_do_not_reach_the_predictions(model, project, toy):
    tagger = load_tagger(model, project)
    misleading = list(read_conllu(toy / "bare.conllu"))
    for word in (word for sentence in misleading for word in sentence.words):
        word.lemma, word.upos, word.xpos, word.feats = "iz", "ADP", "Sg", "Case=Gen"
        if "parse" in tagger.model.layers:
            word.head, word.deprel, word.misc = "0", "root", "NER=I-per|SRL=ACT"
    expected = tagger.tag_file(toy / "bare.conllu")
    assert list(map(str, tagger.tag(misleading))) == list(map(str, expected))


@pytest.mark.parametrize(
    "text",
    [
        "My treebank\n\n1\tAna" + "\t_" * 8,
        " 1\tAna" + "\t_" * 8,
        "1  Ana" + "  _" * 8,
        "# sent_id = 1\n1;Ana;_",
    ],
)
def test_faulty_conllu_is_not_taken_for_text(trained, tmp_path, text):
    (tmp_path / "in.txt").write_text(text, "utf-8")
    with pytest.raises(LexforgeError, match=r"in\.txt:\d: "):
        list(load_tagger(trained("crf")).tag_file(tmp_path / "in.txt"))


@pytest.mark.parametrize(
    "text", ['<?xml version="1.0"?>', '\n<doc id="1">\nAna', "<s>\nAna\tNpfsn", '{"text": "Ana"}']
)
def test_markup_is_not_taken_for_text(trained, tmp_path, text):
    (tmp_path / "in.txt").write_text(text, "utf-8")
    with pytest.raises(LexforgeError, match="markup would be tagged as words"):
        load_tagger(trained("crf")).tag_file(tmp_path / "in.txt")


@pytest.mark.parametrize(
    "text", ["1\tAna\tčita\tpriču", "1 a b c d e f g h i", "# Ana čita", "< Ana čita >"]
)
def test_text_that_resembles_conllu_stays_text(trained, tmp_path, text):
    (tmp_path / "in.txt").write_text(text, "utf-8")
    [sentence] = load_tagger(trained("crf")).tag_file(tmp_path / "in.txt")
    assert [word.form for word in sentence.words] == text.split()


def test_a_string_is_read_as_a_file_is(trained):
    text = unicodedata.normalize("NFD", "\ufeffAna čita kuću\r\n")
    words = tagged(load_tagger(trained("crf")), text)
    assert [word.lemma for word in words] == ["Ana", "čitati", "kuća"]


def test_a_serbian_model_keeps_its_script_with_a_croatian_lexicon(toy, project, tmp_path):
    options = TrainingOptions(language=find_language("sr"), passes=2)
    train_tagger([toy / "train.conllu"], project, options).save(tmp_path / "m")
    assert tagged(load_tagger(tmp_path / "m", project), "Ана гледа кућу")[2].lemma == "kuća"


def test_skipped_sentences_are_counted(write_conllu, monkeypatch):
    monkeypatch.setattr(progress, "note", (notes := []).append)
    train_tagger([write_conllu("t", "a/a/X", "a/a/X b")], None, TrainingOptions(passes=1))
    assert notes[0].startswith("Skipping 1 of 2 sentences")
    assert notes[0].endswith("t:3.")


@pytest.mark.parametrize(("encoder", "extra"), [(None, "neural"), ("some", "transformers")])
def test_a_missing_extra_is_named_before_the_treebank_is_read(
    tmp_path, monkeypatch, encoder, extra
):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(LexforgeError, match=f"'{extra}' extra"):
        train_tagger([tmp_path / "absent"], None, TrainingOptions("neural", encoder=encoder))


def test_without_torch_the_install_command_is_given(trained):
    script = "import sys; sys.modules['torch'] = None; from lexforge.cli import main; main()"
    command = [sys.executable, "-c", script, "tagger", "tag", trained("neural")]
    result = subprocess.run(command, input="Ana", capture_output=True, text=True)
    assert result.stderr.startswith("Error: This needs the 'neural' extra. Run: ")
    assert "-m pip install" in result.stderr
