import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexforge.errors import LexforgeError
from lexforge.segmentation.formats import (
    format_lines,
    fullest_notation,
    read_segmentations,
    read_words,
)
from lexforge.segmentation.labels import decode, encode
from lexforge.segmentation.model import TYPES, Morph, Segmentation, spelling
from lexforge.segmentation.notation import parse_morphs, show_morphs
from lexforge.segmentation.options import Notation

TYPED = "учитель\tуч:ROOT/и:SUFF/тель:SUFF\nмыться\tмы:ROOT/ть:SUFF/ся:POSTFIX\n"
MORPHS = st.lists(
    st.builds(Morph, st.text("abč'", max_size=3) | st.just("-"), st.sampled_from(TYPES)),
    max_size=5,
).filter(spelling)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "words.tsv").write_bytes(text.encode(encoding))
        return read_segmentations(tmp_path / "words.tsv", encoding)

    return read


def texts(morphs):
    return [morph.text for morph in morphs]


def test_both_sets_of_type_names_are_read(read):
    (word,) = read("кто-то\tкто:ROOT/-:HYPN/то:POST\n")
    assert word.morphs == (Morph("кто", "ROOT"), Morph("-", "HYPH"), Morph("то", "POSTFIX"))


def test_sigmorphon_may_have_a_category_and_spaces(read):
    first, second = read("vozit\tvoz @@i @@t\t010\nde facto\tde  @@fact @@o\t000\n")
    assert texts(first.morphs) == ["voz", "i", "t"]
    assert texts(second.morphs) == ["de ", "fact", "o"]
    assert not first.typed


def test_the_slovene_layers(read):
    built, compound = read(
        "nepozidan\tadjective\tne-po-zid-a-n-0\tne-po-zida-n\tzidati\n"
        "golfigrišče\tnoun\tgolf-∅-igr-išč-e\tgolf-∅-igr-išče\tgolf; igrati\n"
    )
    assert texts(built.morphs) == ["ne", "po", "zid", "a", "n", ""]
    assert texts(built.formation) == ["ne", "po", "zida", "n"]
    assert texts(compound.formation) == ["golf", "", "igr", "išče"]
    assert (compound.word, compound.word_class) == ("golfigrišče", "noun")
    assert compound.simplexes == ("golf", "igrati")


def test_a_header_may_put_the_columns_in_another_order(read):
    header = "Simplex\tWord\tPart of speech\tMorphological segments\tWord-formation segments\n"
    assert read(header + "miza\tmizar\tnoun\tmiz-ar-0\tmiz-ar\n") == read(
        "mizar\tnoun\tmiz-ar-0\tmiz-ar\tmiza\n"
    )


def test_word_formation_need_not_spell_the_word(read):
    (word,) = read("ročica\tnoun\troč-ic-a\trok-ica\troka\n")
    assert texts(word.formation) == ["rok", "ica"]


@pytest.mark.parametrize("text", ["e---pošt-a", "e--pošt-a", "e-pošt-a", "E - pošt - a"])
def test_a_hyphen_of_the_word_is_a_morph(text):
    assert texts(parse_morphs("e-pošta", text)) == ["e", "-", "pošt", "a"]


def test_a_digit_of_the_word_is_no_zero_morpheme():
    assert texts(parse_morphs("10krat", "1-0-krat-0")) == ["1", "0", "krat", ""]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TYPED.replace("\n", "\r\n"),
        "My words\n\nword\tsegmentation\n" + TYPED + "\t\n\n",
        TYPED.replace("\t", ";"),
        TYPED.replace("\n", "\tchecked\n"),
        TYPED.replace("\t", "   "),
        TYPED.replace("ROOT", "root").replace("\n", "\t\t\n"),
    ],
)
def test_files_as_people_save_them(read, text):
    assert read(text) == read(TYPED)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TYPED + "дом\tдам:ROOT\n", r"words.tsv:3: 'дам:ROOT' does not spell 'дом'"),
        ("дом\tдам:ROOT\n" + TYPED, r"words.tsv:1: 'дам:ROOT' does not spell"),
        ("riba\tnoun\tmiz-a\tmiza\tmiza\n", r"words.tsv:1: 'miz-a' does not spell"),
        ("miza\tmis-a\nriba\trib-a\n", r"words.tsv:1: 'mis-a' does not spell"),
        ("дом\tдом:ROT\n", r"words.tsv:1: 'ROT' is not a morph type. Did you mean 'ROOT'"),
        ("miza\nriba\n", "words.tsv:1: .* Give the word, then its morphs"),
        ('{"form": "ab", "morphs": ["a", 1]}\n', "words.tsv:1: .* not a JSON object"),
        ("\n", "has no segmented words"),
    ],
)
def test_faults_name_their_line(read, text, message):
    with pytest.raises(LexforgeError, match=message):
        read(text)


@given(MORPHS)
def test_what_is_shown_is_read_back(morphs):
    word, untyped = spelling(morphs), Segmentation(tuple(morphs)).untyped().morphs
    assert parse_morphs(word, show_morphs(morphs)) == tuple(morphs)
    assert parse_morphs(word, show_morphs(untyped)) == untyped


@given(st.lists(MORPHS, max_size=4))
def test_labels_keep_types_and_zeros(words):
    examples, labels = encode(words)
    assert [list(decode(each.word, each.spans, labels)) for each in examples] == words


@pytest.mark.parametrize("notation", [Notation.SLOVENE, Notation.JSONL])
def test_all_layers_survive_writing(read, slovene, notation):
    assert read("".join(format_lines(slovene, notation))) == slovene


def test_types_are_not_made_up(slovene):
    with pytest.raises(LexforgeError, match="have no types"):
        list(format_lines(slovene, Notation.TYPED))


@pytest.mark.parametrize("name", ["ru-test", "cs-train"])
def test_real_files_are_written_back_as_they_were(shared, name):
    path = shared / f"data/segmented/{name}.tsv.xz"
    words = read_segmentations(path)
    written = "".join(format_lines(words, fullest_notation(words)))
    assert written.splitlines() == lzma.decompress(path.read_bytes()).decode().splitlines()


def test_the_listing_of_segment_is_read_with_its_layers(read):
    listing = "form\tmorphs\tformation\tsimplexes\tconfidence\nmiza\tmiz-a\tmiza\tmiza\t0.9\n"
    assert read(listing) == read("miza\t\tmiz-a\tmiza\tmiza\tguess=0.9\n")


def test_remarks_after_hyphenated_morphs_are_no_layers(read):
    assert read("mizar\tmiz-ar-0\tmizar\tchecked\n") == read("mizar\tmiz-ar-0\n")


def test_no_simplex_is_lost_to_the_delimiter(read):
    row = "vodovod;noun;vod-o-vod-0;vod-o-vod;"
    assert read(row + '"voda;voditi"\n')[0].simplexes == ("voda", "voditi")
    with pytest.raises(LexforgeError, match=r"words.tsv:1: .* 'voditi' is a simplex"):
        read(row + "voda;voditi\n")


def test_a_reflexive_verb_is_one_simplex(read):
    (word,) = read("smeh\tnoun\tsmeh-0\tsmeh\tsmejati se, sito  sejati\n")
    assert word.simplexes == ("smejati se", "sito", "sejati")


def test_morphs_take_the_apostrophe_of_their_word():
    assert texts(parse_morphs("аб'ява", "аб\u2019:PREF/яв:ROOT/а:END")) == ["аб'", "яв", "а"]


@pytest.mark.parametrize("row", ["{}", "{}\t7", '"{}",7', "{};7;x", "      7 {}", "\ufeff{}\r\n"])
def test_a_word_list_may_be_any_table(tmp_path, row):
    (tmp_path / "words").write_text(row.format("črno-bel") + "\n\n", "utf-8")
    assert [each.word for each in read_words(tmp_path / "words")] == ["črno-bel"]
