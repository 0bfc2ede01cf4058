import pytest

from corpora import Options, count_words, streams, strings, tally


@pytest.fixture
def table(tmp_path):
    """Count a file with this content."""

    def table(content, **options):
        path = tmp_path / "corpus"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return count_words([path], Options(**options))

    return table


@pytest.fixture
def count(table):
    return lambda content, **options: dict(table(content, **options)["form", "count"].iter_rows())


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a few lines cross every border that a large corpus does."""
    monkeypatch.setattr(streams, "BLOCK_BYTES", 97)
    monkeypatch.setattr(strings, "_PIECE_BYTES", 24)
    monkeypatch.setattr(strings, "_MOST_STRINGS", 12)
    monkeypatch.setattr(tally, "_TEXT_BYTES", 60)
    monkeypatch.setattr(tally, "_WORD_ROWS", 5)
    monkeypatch.setattr(tally, "_USES", 7)
