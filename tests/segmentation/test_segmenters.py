import json
import sys
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexforge.errors import LexforgeError
from lexforge.segmentation.counts import OF_RELATIVES, HeldOutCounts, MorphCounts
from lexforge.segmentation.evaluation import predict, score
from lexforge.segmentation.labels import LabelledSpan, encode
from lexforge.segmentation.lattice import Lattice
from lexforge.segmentation.model import Morph, Segmentation, spans_of, spelling, with_guessed_types
from lexforge.segmentation.options import SegmenterKind, SegmenterOptions
from lexforge.segmentation.segmenter import load_segmenter, train_segmenter
from lexforge.segmentation.spans import by_length, span_number

pytestmark = pytest.mark.usefixtures("torch")


@pytest.fixture(scope="module")
def few(slovene):
    """Typed words of one length, so that a pass is one step."""
    typed = with_guessed_types(slovene)
    return [Segmentation(each.morphs) for each in typed if len(each.word) == 8][:12]


@pytest.fixture(scope="module")
def default(torch, slovene):
    return train_segmenter(
        [each for n, each in enumerate(slovene) if n % 6], SegmenterOptions(epochs=10, members=1)
    )


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory, torch):
    transformers = pytest.importorskip("transformers")
    folder, letters = tmp_path_factory.mktemp("encoder"), "abcčdefghijklmnoprsštuvzž|"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{each}" for each in letters)]
    (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    transformers.BertTokenizerFast.from_pretrained(folder, do_lower_case=False).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    still = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0, "initializer_range": 0.2}
    config = transformers.BertConfig(vocab_size=len(tokens), num_hidden_layers=1, **sizes, **still)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def test_the_lattice_agrees_with_trying_every_segmentation(torch):
    from lexforge.segmentation.neural.network import log_total

    torch.manual_seed(0)
    spans, transitions = torch.randn(10, 2), torch.randn(3, 3)
    paths, scores = [], []
    for chosen in product([False, True], repeat=3):
        cuts = list(pairwise([0, *(gap for gap in (1, 2, 3) if chosen[gap - 1]), 4]))
        for labels in product([0, 1], repeat=len(cuts)):
            path = [LabelledSpan(*cut, label) for cut, label in zip(cuts, labels, strict=True)]
            paths.append(path)
            scores.append(
                sum(spans[span_number(start, end), label] for start, end, label in path)
                + sum(transitions[step] for step in pairwise([-1, *labels, -1]))
            )
    scores = torch.stack(scores)
    ((best, probability),) = Lattice(spans[None].numpy(), transitions.numpy()).best(4)
    assert best == paths[scores.argmax()]
    assert probability == pytest.approx(scores.softmax(0).max().item(), abs=1e-5)
    total = log_total(spans[None, None], transitions[None], 4)
    assert total.item() == pytest.approx(scores.logsumexp(0).item(), abs=1e-5)


def test_a_held_out_word_sees_the_counts_of_a_model_that_never_had_it(slovene):
    examples, labels = encode(each.morphs for each in with_guessed_types(slovene))
    first, *others = by_length(examples, lambda each: each.word).values()
    counts = HeldOutCounts(MorphCounts.of([first, *others], labels), [first, *others], labels)
    held = [np.array([each is first[0] for each in bucket]) for bucket in [first, *others]]
    unknown, unsegmented = (counts.features(held, listed)[0] for listed in (False, True))
    without = MorphCounts.of([first[1:], *others], labels)
    expected = without.features(without.look_up([first[0].word]))
    assert np.array_equal(unknown.morphs, expected.morphs)
    assert np.array_equal(unknown.gaps, expected.gaps)
    assert np.array_equal(unsegmented.families[..., :-1], unknown.families[..., :-1])


def test_the_features_that_training_drops_are_those_that_relatives_give(slovene):
    examples, labels = encode(each.morphs for each in with_guessed_types(slovene))
    alone = MorphCounts.of(list(by_length(examples, lambda each: each.word).values()), labels)
    without, helped = (
        each.features(each.look_up(["prežagati"])).families
        for each in (alone, alone.with_relatives(["žagati", "žagar"]))
    )
    assert helped[..., OF_RELATIVES].any()
    assert np.array_equal(without, helped * ~OF_RELATIVES)


def test_the_default_predicts_every_layer_of_new_words(default, slovene):
    scores = score(predict(default, slovene[::6]))
    for measure in ("word_accuracy_with_zeros", "formation_accuracy", "simplex_accuracy"):
        assert scores[measure] > 60, measure


@given(st.lists(st.text("apİßá² Ž-0\t😀\x00", min_size=1, max_size=12), max_size=3))
def test_the_morphs_always_spell_the_word(default, words):
    assert [each.word for each in default.segment(words)] == words


def test_a_training_word_comes_back_as_it_was_taught(few, cut):
    odd = cut("p:ROOT/isa:SUFF/t:SUFF/i:SUFF")
    assert (
        train_segmenter([*few, odd], SegmenterOptions(epochs=1)).segment(["pisati"])[0].morphs
        == odd.morphs
    )


def test_capitals_are_kept_and_change_no_cut(default):
    lower, upper = default.segment(["pisatelj", "PISATELJ"])
    assert upper.morphs == lower.respelt("PISATELJ").morphs


def test_a_model_that_never_met_a_hyphen_cuts_each_side_of_it(default):
    first, second, both = default.segment(["pisatelj", "učitelj", "pisatelj-učitelj"])
    assert both.morphs == (*first.morphs, Morph("-"), *second.morphs)
    assert both.confidence == pytest.approx(first.confidence * second.confidence)
    assert both.word.startswith(spelling(both.formation))


@pytest.mark.parametrize("word", ["pisátelj", "PISÁTELJ", "pisatelj²"])
def test_an_unknown_accent_or_a_homonym_mark_changes_no_cut(default, word):
    plain, marked = default.segment(["pisatelj", word])
    assert marked.word == word
    assert [m.start for m in spans_of(marked.morphs)] == [m.start for m in spans_of(plain.morphs)]
    assert marked.confidence == pytest.approx(plain.confidence)


def test_a_homonym_mark_is_no_part_of_a_root(cut):
    assert cut("vid:ROOT/0:END").respelt("Vid²").roots == ["vid"]


def test_a_very_long_word_is_left_whole(default):
    (found,) = default.segment(["pisatelj" * 1000])
    assert (len(found.morphs), found.confidence) == (1, 0)


def test_an_answer_depends_on_named_relatives_and_not_on_the_other_words(default):
    words = ["žagati", "prežagati", "žaganje", "žagar", "vezati", "lomiti"]
    alone = [default.segment([word])[0] for word in words]
    for one, among_others in zip(alone, default.segment(words), strict=True):
        assert one == among_others._replace(confidence=pytest.approx(among_others.confidence, 1e-4))
    [helped] = default.segment(words[:1], relatives=words)
    assert helped.confidence != pytest.approx(alone[0].confidence, 1e-3)
    together = default.segment(words, together=True)[0]
    assert together.confidence == pytest.approx(helped.confidence, 1e-4)
    assert default.segment(words[:1]) == alone[:1]


@pytest.mark.parametrize(
    "options",
    [
        SegmenterOptions(SegmenterKind.DEFAULT, 40, members=1),
        SegmenterOptions(SegmenterKind.CNN, 60, members=2),
        SegmenterOptions(SegmenterKind.BERT, 30),
        SegmenterOptions(SegmenterKind.BERT, 30, with_word=False),
        SegmenterOptions(SegmenterKind.BOUNDARY, 40),
    ],
    ids=lambda options: options.kind,
)
def test_each_kind_overfits_saves_and_reloads(options, few, tmp_path, request):
    if options.kind in (SegmenterKind.BERT, SegmenterKind.BOUNDARY):
        options = options._replace(encoder=request.getfixturevalue("tiny_encoder"), rate=0.01)
        few = few[:4]
    trained = train_segmenter(few, options)
    # The default kind would give its training words back whatever its weights.
    trained.networks["morphs"].settings["taught"] = {}
    trained.save(tmp_path / "model")
    words = [*(each.word for each in few), "a", "x y"]
    found = load_segmenter(tmp_path / "model").segment(words)
    assert found == trained.segment(words)
    assert [each.morphs for each in found[: len(few)]] == [each.morphs for each in few]
    assert [each.word for each in found] == words


@pytest.mark.parametrize(
    ("kind", "answers"),
    [
        ("bert", {"pis-a-telj": 1.0, "na-pis-a-ti": 1.0, "ž-a-g-ar": 0.82}),
        ("boundary", {"pis-a-telj": 0.75, "n-a-pis-a-ti": 0.31, "ž-agar": 0.69}),
    ],
)
def test_an_encoder_trained_by_the_first_release_answers_as_it_did(kind, answers):
    pytest.importorskip("transformers")
    segmenter = load_segmenter(Path(__file__).parent / "0.1.0" / f"{kind}.segmenter")
    found = segmenter.segment([each.replace("-", "") for each in answers])
    cuts = {"-".join(m.text for m in each.morphs if m.text): each.confidence for each in found}
    assert cuts == pytest.approx(answers, abs=0.02)


def test_a_seed_fixes_the_model(few, tmp_path):
    for name in "ab":
        train_segmenter(few, SegmenterOptions(epochs=1)).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_few_untyped_words_do_not_cost_the_types(few, cut):
    assert train_segmenter([*few, cut("miz-a")], SegmenterOptions(epochs=1)).typed


def test_no_examples_and_no_encoder_are_clear_errors(few, tmp_path):
    with pytest.raises(LexforgeError, match="no segmented words"):
        train_segmenter([])
    transformers = pytest.importorskip("transformers")
    options = SegmenterOptions(SegmenterKind.BERT, encoder=str(tmp_path))
    with pytest.raises(LexforgeError, match="Cannot load the encoder"):
        train_segmenter(few, options)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    transformers.CanineModel(transformers.CanineConfig(**sizes)).save_pretrained(tmp_path)
    transformers.CanineTokenizer().save_pretrained(tmp_path)
    with pytest.raises(LexforgeError, match="no fast tokenizer"):
        train_segmenter(few, options)


@pytest.mark.parametrize(
    ("kind", "extra"), [(SegmenterKind.CNN, "neural"), (SegmenterKind.BERT, "transformers")]
)
def test_a_missing_extra_gives_its_install_command(few, monkeypatch, kind, extra):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(LexforgeError, match=f"'{extra}' extra.* pip install"):
        train_segmenter(few, SegmenterOptions(kind))


def test_the_commands_need_no_store(run, slovene_file, tmp_path):
    header, *rows = slovene_file.read_text("utf-8").splitlines(keepends=True)
    taught, new = [row for n, row in enumerate(rows) if n % 4], rows[::4]
    (tmp_path / "taught").write_text("".join([header, *taught]), "utf-8")
    (tmp_path / "new").write_text("".join([header, *new]), "utf-8")
    run("segmenter", "train", "taught", "--passes", 6, "--members", 1, "-o", "model")
    words = "\n".join(row.split("\t")[0] for row in new)
    printed = run("segmenter", "segment", "model", "--format", "jsonl", stdin=words).stdout
    first = json.loads(printed.splitlines()[0])
    assert "".join(first["morphs"]) == first["form"] == "pisatelj"
    assert "types" not in first
    (tmp_path / "predicted").write_text(printed, "utf-8")
    scores = run("segmenter", "evaluate", "new", "predicted", "--format", "jsonl").stdout
    assert json.loads(scores)["boundary_f1"] > 80
    assert "boundaries" in run("segmenter", "agreement", slovene_file, "predicted").stdout
    refused = run("segmenter", "train", slovene_file, "-o", "predicted", fails=True)
    assert "is not a model" in refused.stderr
    assert not (tmp_path / "lexforge.db").exists()
