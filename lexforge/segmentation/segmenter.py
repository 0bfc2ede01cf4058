"""The one interface of all segmenters: training, loading and segmenting."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lexforge import progress
from lexforge.errors import MissingExtraError
from lexforge.files.models import SavedModel, load_model, save_model
from lexforge.lexicon import Lexicon
from lexforge.segmentation.model import MAX_LETTERS, ROOT, Morph, Segmentation, fold_case
from lexforge.segmentation.options import Kind, Options

MODEL_KIND, FORMAT = "segmenter", 1


class Segmenter(ABC):
    kind: Kind
    typed: bool

    def segment(
        self, words: Sequence[str], lexicon: Lexicon | None = None, *, together: bool = True
    ) -> list[Segmentation]:
        """A segmentation that spells each word. One of over MAX_LETTERS letters is left whole.

        The default kind finds a new root by the words that share it: those of the lexicon, and,
        if `together`, the other words given here.
        """
        distinct = [word for word in dict.fromkeys(words) if 0 < len(word) <= MAX_LETTERS]
        found = dict(zip(distinct, self._segment(distinct, lexicon, together), strict=True))
        if too_long := sum(len(word) > MAX_LETTERS for word in words):
            progress.note(f"Left {too_long:,} word(s) of over {MAX_LETTERS} letters whole.")
        whole_type = ROOT if self.typed else ""
        return [
            found.get(word) or Segmentation((Morph(word, whole_type),), confidence=0.0)
            for word in words
        ]

    def save(self, path: Path | str) -> None:
        settings, arrays = self._saved()
        save_model(Path(path), MODEL_KIND, FORMAT, {"kind": self.kind, **settings}, arrays)

    @abstractmethod
    def _segment(
        self, words: list[str], lexicon: Lexicon | None, together: bool
    ) -> list[Segmentation]: ...

    @abstractmethod
    def _saved(self) -> SavedModel: ...


def train_segmenter(
    examples: Sequence[Segmentation],
    options: Options | None = None,
    lexicon: Lexicon | None = None,
) -> Segmenter:
    """Learn all layers that the examples have. The unsupervised kind reads only their words."""
    options = options or Options()
    with needing("transformers" if options.kind in (Kind.BERT, Kind.BOUNDARY) else "neural"):
        from lexforge.segmentation.neural.supervised import Supervised
        from lexforge.segmentation.neural.unsupervised import Unsupervised
    if options.kind is Kind.UNSUPERVISED:
        return Unsupervised.train([each.word for each in examples], lexicon, options.seed)
    return Supervised.train(examples, options, lemmas_of(lexicon))


def load_segmenter(path: Path | str) -> Segmenter:
    saved = load_model(Path(path), MODEL_KIND, FORMAT)
    with needing("neural"):
        from lexforge.segmentation.neural.supervised import Supervised
        from lexforge.segmentation.neural.unsupervised import Unsupervised
    if saved.settings["kind"] == Kind.UNSUPERVISED:
        return Unsupervised.from_saved(saved)
    return Supervised.from_saved(saved)


def is_model(path: Path) -> bool:
    """Whether a file is a model, perhaps a damaged one, and not a list of segmentations."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"PK\x03\x04"


def lemmas_of(lexicon: Lexicon | None) -> set[str]:
    return plain_words(lexeme.lemma for lexeme in lexicon.lexemes) if lexicon else set()


def plain_words(texts: Iterable[str]) -> set[str]:
    """Those that are single words of a usable length, in lower case."""
    return {fold_case(text) for text in texts if is_plain_word(text)}


def is_plain_word(text: str) -> bool:
    return 0 < len(text) <= MAX_LETTERS and " " not in text and text.isprintable()


@contextmanager
def needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError:
        raise MissingExtraError(extra) from None
