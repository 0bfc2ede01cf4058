"""Word-initial paradigms, such as Breton's mutations: kador, gador, c'hador."""

from collections import Counter, defaultdict
from typing import NamedTuple

from lexforge.lexicon.analyser import Lexicon
from lexforge.lexicon.model import Entry, Lexeme, Row


class Initial(NamedTuple):
    """A paradigm that opens a word, and the letters that it stands for in the lemma."""

    paradigm: str
    letters: str


def split_initial(lexeme: Lexeme, lexicon: Lexicon) -> tuple[Initial | None, Lexeme]:
    """The paradigm that opens all of a lexeme's entries, and the rest: k- and "ador"."""
    first = lexeme.entries[0]
    if first.stem or not first.middle or not isinstance(name := first.middle[0], str):
        return None, lexeme
    rows = lexicon.paradigm(name).endings
    letters = rows[0].lemma if rows else ""
    if (
        any(row.tag or row.lemma != letters for row in rows)
        or any(x.stem or x.lemma_stem or x.middle[:1] != (name,) for x in lexeme.entries)
        or not lexeme.lemma.startswith(letters)
    ):
        return None, lexeme
    rest = tuple(map(_after_initial, lexeme.entries))
    return Initial(name, letters), lexeme._replace(lemma=lexeme.lemma[len(letters) :], entries=rest)


def join_initial(initial: Initial, rest: Lexeme) -> Lexeme:
    """The reverse of `split_initial`."""
    entries = []
    for entry in rest.entries:
        stem = [Row(entry.stem, entry.lemma_stem)] if entry.stem or entry.lemma_stem else []
        middle = (initial.paradigm, *stem, *entry.middle)
        entries.append(entry._replace(stem="", lemma_stem="", middle=middle))
    return rest._replace(lemma=initial.letters + rest.lemma, entries=tuple(entries))


def without_initial(lexeme: Lexeme, lexicon: Lexicon) -> Lexeme:
    """The lexeme with its first letters spelt out. A prefix that is in no lemma stays: ne-."""
    initial, rest = split_initial(lexeme, lexicon)
    if initial is None or not initial.letters:
        return lexeme
    entries = tuple(
        x._replace(stem=initial.letters + x.stem, lemma_stem=initial.letters + x.lemma_stem)
        for x in rest.entries
    )
    return lexeme._replace(entries=entries)


def with_initial(initial: Initial | None, lexeme: Lexeme) -> Lexeme:
    """The reverse of `without_initial`. The lexeme stays as it is unless all stems begin so."""
    texts = [lexeme.lemma, *(text for x in lexeme.entries for text in (x.stem, x.lemma_stem))]
    if initial is None or not all(text.startswith(initial.letters) for text in texts):
        return lexeme
    cut = len(initial.letters)
    rest = (x._replace(stem=x.stem[cut:], lemma_stem=x.lemma_stem[cut:]) for x in lexeme.entries)
    return join_initial(initial, lexeme._replace(lemma=lexeme.lemma[cut:], entries=tuple(rest)))


class InitialUsage:
    """Which initial paradigm a lexicon gives to which words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._by_letter: dict[str, list[tuple[Initial | None, Lexeme]]] = defaultdict(list)
        for lexeme in lexicon.lexemes:
            self._by_letter[lexeme.lemma[:1]].append((split_initial(lexeme, lexicon)[0], lexeme))
        self._votes: dict[tuple[str, str, str], Counter[Initial | None]] = {}

    def usual(self, lexeme: Lexeme, *, always: bool = False) -> Initial | None:
        """What most words like this one have. `always` passes over those that have none."""
        ranked = (initial for initial, _ in self._vote(lexeme).most_common())
        return next((initial for initial in ranked if initial or not always), None)

    def applied(self, lexeme: Lexeme) -> Lexeme:
        """A spelt-out lexeme with its usual initial."""
        return with_initial(self.usual(lexeme), lexeme)

    def _vote(self, lexeme: Lexeme) -> Counter[Initial | None]:
        """The initials of the words that begin alike and are closest in their inflection."""
        words = self._by_letter.get(lexeme.lemma[:1], [])
        starts = {initial.letters for initial, _ in words if initial and initial.letters}
        start = max(filter(lexeme.lemma.startswith, starts), key=len, default="")  # gw-, not g-
        if not start:
            return Counter()
        key = start, lexeme.word_class, lexeme.entries[0].paradigm
        if key not in self._votes:
            longer = tuple(each for each in starts if len(each) > len(start))
            likeness = [
                ((x.word_class == lexeme.word_class) + (x.entries[0].paradigm == key[2]), initial)
                for initial, x in words
                if (initial.letters == start if initial else x.lemma.startswith(start))
                and not x.lemma.startswith(longer)
            ]
            # Each step of likeness outweighs the last, but one odd word does not decide.
            self._votes[key] = Counter()
            for steps, initial in likeness:
                self._votes[key][initial] += 30**steps
        return self._votes[key]


def _after_initial(entry: Entry) -> Entry:
    match entry.middle:
        case (_, Row(form, lemma, ""), *middle):
            return entry._replace(stem=form, lemma_stem=lemma, middle=tuple(middle))
    return entry._replace(middle=entry.middle[1:])
