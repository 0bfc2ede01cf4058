from lexforge.counting import add_corpus, word_contexts


def contexts_of(project, form):
    return {row[1:] for row in word_contexts(project).rows() if row[0] == form}


def test_a_context_has_words_marks_and_edges(project, tmp_path):
    (tmp_path / "a.txt").write_text("Bili smo u Karlovcu, 2010. godine.\nDa. „Karlovcu hvala!“\n")
    add_corpus(project, [tmp_path / "a.txt"])
    assert contexts_of(project, "Karlovcu") == {
        ("Bili", "smo", "u", ",", "0", False),
        ("Da", ".", "„", "hvala", "!", True),
    }


def test_the_sample_is_bounded_and_has_no_repetitions(project, tmp_path):
    lines = [f"{a}{b} xyz" for a in "abcdefghij" for b in "abcdefghij"] + ["a b c qrs d e"] * 5
    (tmp_path / "a.txt").write_text("\n".join(lines))
    add_corpus(project, [tmp_path / "a.txt"])
    assert (len(contexts_of(project, "xyz")), len(contexts_of(project, "qrs"))) == (8, 1)


def test_contexts_follow_the_corpus_and_a_frequency_list_has_none(project, tmp_path):
    (tmp_path / "list.tsv").write_text("xyz\t9\nqrs\t5\n")
    add_corpus(project, [tmp_path / "list.tsv"])
    assert not contexts_of(project, "xyz")
    (tmp_path / "a.txt").write_text("na xyz\n")
    add_corpus(project, [tmp_path / "a.txt"])
    assert len(contexts_of(project, "xyz")) == 1
