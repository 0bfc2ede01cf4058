import random
from dataclasses import replace

import conllu
import pytest

from lexforge.errors import LexforgeError
from lexforge.files.conllu import Sentence, Word, read_conllu
from lexforge.tagging import TrainingOptions, load_tagger, train_tagger
from lexforge.tagging.evaluation import headline_scores
from lexforge.tagging.treebanks import read_treebank

torch = pytest.importorskip("torch")


def rewritten(source, path, change):
    sentences = (Sentence([change(word) for word in each.words]) for each in read_conllu(source))
    path.write_text("".join(map(str, sentences)), "utf-8")
    return path


def dev_scores(tagger, toy):
    predicted = list(tagger.tag_file(toy / "bare.conllu"))
    return headline_scores(read_treebank(toy / "dev.conllu"), predicted)


def test_even_random_weights_give_trees_and_well_formed_names(trained):
    tagger = load_tagger(trained("neural"))
    torch.manual_seed(1)
    for weights in tagger.model.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    chance = random.Random(1)
    words = ["Ana", "iz", "kuće", "gleda", ",", "Vesna"]
    text = "\n".join(" ".join(chance.choices(words, k=n)) for n in range(1, 40))
    labels = set()
    for sentence in conllu.parse("".join(map(str, tagger.tag_text(text)))):
        assert [word["deprel"] for word in sentence if word["head"] == 0] == ["root"]
        assert [word["deprel"] for word in sentence].count("root") == 1
        assert size(sentence.to_tree()) == len(sentence)
        names = [word["misc"]["NER"] for word in sentence]
        assert "O I-" not in " ".join(["O", *names])
        labels.update(names)
    assert "I-per" in labels


def size(tree):
    return 1 + sum(map(size, tree.children))


def test_layers_may_come_from_different_files(toy, tmp_path):
    def only_names(word):
        name = word.get_misc("NER")
        return Word(word.id, word.form, misc="_" if name == "O" else f"NER={name}")

    files = [
        rewritten(toy / "train.conllu", tmp_path / "a", lambda word: replace(word, misc="_")),
        rewritten(toy / "train.conllu", tmp_path / "b", only_names),
    ]
    tagger = train_tagger(files, None, TrainingOptions("neural", ["parse", "ner"], passes=4))
    assert min(dev_scores(tagger, toy).values()) > 90
    with pytest.raises(LexforgeError, match="layer 'srl'"):
        train_tagger(files, None, TrainingOptions("neural", ["srl"]))


def test_a_scheme_with_several_roots_keeps_them(toy, tmp_path):
    def as_in_jos(word):
        return replace(word, head="0", deprel="root") if word.upos == "PUNCT" else word

    treebank = rewritten(toy / "train.conllu", tmp_path / "jos", as_in_jos)
    tagger = train_tagger([treebank], None, TrainingOptions("neural", ["parse"], passes=4))
    [sentence] = tagger.tag_text("Ana gleda kuću.")
    assert [word.head for word in sentence.words] == ["2", "0", "2", "0"]


def test_only_the_chosen_layers_are_written(trained):
    [sentence] = load_tagger(trained("neural")).tag_text("Ana gleda kuću .", ["ner"])
    assert sentence.words[0] == Word("1", "Ana", misc="NER=B-per")


def test_bad_trees_and_endless_sentences_are_refused(trained, write_conllu):
    treebank = write_conllu("t.conllu", "a/a/X/X/_/7/root")
    with pytest.raises(LexforgeError, match=r"t\.conllu:1: word 1 has the head '7'"):
        train_tagger([treebank], None, TrainingOptions("neural", ["parse"]))
    with pytest.raises(LexforgeError, match="1,001 words"):
        list(load_tagger(trained("neural")).tag_file(write_conllu("long.conllu", "a " * 1001)))


def test_word_vectors_tell_unseen_words_apart_and_are_saved(write_conllu, tmp_path):
    kinds = {f"w{n:03}": random.Random(n).choice("AB") for n in range(130)}
    lines = [f"{word} {'1 0' if kind == 'A' else '0 1'} " for word, kind in kinds.items()]
    vectors = tmp_path / "words.vec"
    vectors.write_text("\n".join(["131 2", *lines, "čaj 0 0"]), "cp1250")
    words = list(kinds)
    treebank = write_conllu("t.conllu", *(f"{w}/{w}/X/{kinds[w]}" for w in words[:120]))
    options = TrainingOptions("neural", passes=3, vectors=vectors, encoding="cp1250")
    train_tagger([treebank], None, options).save(tmp_path / "m")

    vectors.write_text("a 1 2\nb 1 x")
    sentences = load_tagger(tmp_path / "m").tag_text("\n".join(words[120:]))
    assert [each.words[0].xpos for each in sentences] == [kinds[word] for word in words[120:]]
    with pytest.raises(LexforgeError, match=r"words\.vec:2"):
        train_tagger([treebank], None, options)


def test_a_transformer_folder_serves_as_encoder_for_sentences_of_any_length(toy, tmp_path):
    transformers = pytest.importorskip("transformers")
    letters = "abcdefghijklmnoprstuvz."
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{x}" for x in letters)]
    (folder := tmp_path / "bert").mkdir()
    (folder / "vocab.txt").write_text("\n".join(pieces))
    sizes = {"hidden_size": 8, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=2, max_position_embeddings=24, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder)
    options = TrainingOptions("neural", passes=4, encoder="bert")
    train_tagger([toy / "train.conllu"], None, options).save(tmp_path / "m")

    tagger = load_tagger(tmp_path / "m")
    assert dev_scores(tagger, toy)["MSD"] > 90
    [sentence] = tagger.tag_text("gleda " * 40)
    assert all(word.xpos != "_" for word in sentence.words)
    (tmp_path / "empty").mkdir()
    with pytest.raises(LexforgeError, match="Cannot load the encoder 'empty'"):
        train_tagger([toy / "train.conllu"], None, replace(options, encoder="empty"))


@pytest.mark.parametrize("step", ["to", "forward"])
def test_a_full_gpu_is_not_a_damaged_model(trained, toy, monkeypatch, step):
    def fail(*_):
        raise torch.cuda.OutOfMemoryError("CUDA out of memory")

    path = trained("neural")
    monkeypatch.setattr(torch.nn.Module if step == "to" else torch.nn.LSTM, step, fail)
    with pytest.raises(LexforgeError, match="GPU has too little free memory"):
        load_tagger(path).tag_text("Ana")
    with pytest.raises(LexforgeError, match="GPU has too little free memory"):
        train_tagger([toy / "train.conllu"], None, TrainingOptions("neural"))


def test_batches_on_several_threads_come_back_in_order(trained, toy, monkeypatch):
    tagger = load_tagger(trained("neural"))
    whole = list(map(str, tagger.tag_file(toy / "bare.conllu")))
    monkeypatch.setattr("lexforge.tagging.neural.network._WORDS_AT_ONCE", 7)
    monkeypatch.setattr("lexforge.tagging.neural.network._TOKENS_AT_ONCE", 20)
    torch.set_num_threads(3)
    try:
        assert list(map(str, tagger.tag_file(toy / "bare.conllu"))) == whole
    finally:
        torch.set_num_threads(1)
