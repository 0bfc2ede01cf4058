"""What all kinds of segmenter do."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from lexforge import progress
from lexforge.files.models import SavedModel, save_model
from lexforge.lexicon import Lexicon
from lexforge.segmentation.model import MAX_LETTERS, ROOT, Morph, Segmentation, lower_case
from lexforge.segmentation.options import SegmenterKind

# Format 1 has no alphabet and no postfixes, and its reader would pass over them.
MODEL_KIND, FORMAT = "segmenter", 2


class Segmenter(ABC):
    kind: SegmenterKind
    typed: bool

    def segment(
        self,
        words: Sequence[str],
        lexicon: Lexicon | None = None,
        *,
        relatives: Iterable[str] = (),
        together: bool = False,
    ) -> list[Segmentation]:
        """A segmentation that spells each word. One of over MAX_LETTERS letters is left whole.

        The default kind finds a new root by the words that share it: the lexicon's lemmas and
        the `relatives`. The words given here count among those only if `together`.
        """
        distinct = [word for word in dict.fromkeys(words) if 0 < len(word) <= MAX_LETTERS]
        relatives = plain_words([*relatives, *words] if together else relatives)
        found = dict(zip(distinct, self._segment(distinct, lexicon, relatives), strict=True))
        if too_long := sum(len(word) > MAX_LETTERS for word in words):
            progress.note(f"Left {too_long:,} word(s) of over {MAX_LETTERS} letters whole.")
        whole_type = ROOT if self.typed else ""
        return [
            found.get(word) or Segmentation((Morph(word, whole_type),), confidence=0.0)
            for word in words
        ]

    def save(self, path: Path | str) -> None:
        settings, arrays = self.pack()
        save_model(Path(path), MODEL_KIND, FORMAT, {"kind": self.kind, **settings}, arrays)

    @abstractmethod
    def _segment(
        self, words: list[str], lexicon: Lexicon | None, relatives: Collection[str]
    ) -> list[Segmentation]: ...

    @abstractmethod
    def pack(self) -> SavedModel: ...


def lemmas_of(lexicon: Lexicon | None) -> set[str]:
    return plain_words(lexeme.lemma for lexeme in lexicon.lexemes) if lexicon else set()


def plain_words(texts: Iterable[str]) -> set[str]:
    """Those that are single words of a usable length, in lower case."""
    return {lower_case(text) for text in texts if is_plain_word(text)}


def is_plain_word(text: str) -> bool:
    return 0 < len(text) <= MAX_LETTERS and " " not in text and text.isprintable()
