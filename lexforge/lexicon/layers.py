"""A lexicon is a base of lexemes, and layers of later ones, each with an index of its own."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

from corpora.spelling import Spelling
from lexforge.lexicon.bound_words import bound_multiwords
from lexforge.lexicon.index import Index
from lexforge.lexicon.model import Lexeme, Paradigm


class LexemeLayer:
    """Lexemes that are indexed together, when they are first searched."""

    def __init__(
        self, lexemes: Sequence[Lexeme], paradigms: Mapping[str, Paradigm], spelling: Spelling
    ) -> None:
        self.lexemes, self.paradigms, self.spelling = lexemes, paradigms, spelling

    @cached_property
    def index(self) -> Index:
        return Index.of(self.lexemes, self.paradigms, self.spelling)

    def lookup(self, key: str) -> list[Lexeme]:
        """The lexemes whose lemma has this key."""
        return self._by_lemma.get(key, [])

    def multiwords(self, is_known: Callable[[str], bool]) -> Collection[str]:
        return bound_multiwords(self.lexemes, self.paradigms, is_known)

    @cached_property
    def _by_lemma(self) -> dict[str, list[Lexeme]]:
        found = defaultdict(list)
        for lexeme in self.lexemes:
            found[self.spelling.key(lexeme.lemma)].append(lexeme)
        return dict(found)


def stacked(
    layers: Sequence[LexemeLayer], top: LexemeLayer, gone: Collection[int]
) -> list[LexemeLayer]:
    """The layers with a new one on top, and without the lexemes that have these ids.

    A layer is kept, with its index, while it is twice as large as those above it. So there are
    few layers, and the thousandth word of a day is added as quickly as the first.
    """
    touched = (n for n, layer in enumerate(layers) if any(x.id in gone for x in layer.lexemes))
    kept, size = next(touched, len(layers)), len(top.lexemes)
    size += sum(len(layer.lexemes) for layer in layers[kept:])
    while kept and len(layers[kept - 1].lexemes) < 2 * size:
        kept -= 1
        size += len(layers[kept].lexemes)
    merged = [each for layer in layers[kept:] for each in layer.lexemes if each.id not in gone]
    merged += top.lexemes
    return [*layers[:kept], *[LexemeLayer(merged, top.paradigms, top.spelling)] * bool(merged)]
