"""What the ranker is told, and what it answers."""

from typing import NamedTuple, Self

from lexforge.lexicon import Lexeme
from lexforge.store import records

# A reviewer is warned when every candidate is probably wrong, or none stands out.
_NO_FIT_LIKELY = 0.5
_LEAST_LIKELY = 0.3


class Hints(NamedTuple):
    """What a linguist already knows about a word. Only candidates that agree are offered."""

    lemma: str | None = None
    word_class: str | None = None  # in the lexicon's notation: "n", "vblex", "N"
    present: frozenset[str] = frozenset()  # forms that exist
    absent: frozenset[str] = frozenset()  # forms that do not
    features: frozenset[str] = frozenset()  # "feminine", "perfective", "place": see `FEATURES`
    is_lemma: bool = False  # each word is its own lemma; unlike `lemma`, many words can share this


class Candidate(NamedTuple):
    """A whole lexeme that generates the word and its own lemma.

    `probability` is the chance that its lemma, word class and forms are right. A `variant` has
    the forms of an earlier candidate with other tags or degrees of comparison (another aspect,
    say): its probability is the chance of exactly its table, and is part of the earlier one's.
    """

    lexeme: Lexeme
    probability: float
    variant: bool = False
    attested: tuple[tuple[str, int], ...] = ()  # its commonest forms in the corpus, with counts
    resembles: tuple[str, ...] = ()  # known lemmas that inflect alike and end most alike
    tags_probability: float = 1.0  # that its tags are right, if its forms are

    @property
    def exact_probability(self) -> float:
        """The chance that its tags are right too, such as aspect, animacy or the kind of name."""
        return self.probability if self.variant else self.probability * self.tags_probability


class Prediction(NamedTuple):
    """The candidates for a word, best first. There are none if no paradigm can produce it."""

    form: str
    candidates: tuple[Candidate, ...]
    no_fit: float  # the chance that no paradigm gives the right forms, however far down the list

    @property
    def fits(self) -> bool:
        """Whether some paradigm is likely to fit."""
        best = self.candidates[0].probability if self.candidates else 0
        return is_likely(best, self.no_fit)

    def to_json(self) -> str:
        """The record that the queue stores. Tables are left out: see `table_of`."""
        return records.dumps(self)

    @classmethod
    def from_json(cls, text: str) -> Self:
        return records.loads(cls, text)


def is_likely(best: float, no_fit: float) -> bool:
    """`Prediction.fits`, from the first candidate's probability."""
    return no_fit <= _NO_FIT_LIKELY and best >= _LEAST_LIKELY
