"""Words whose first letters change, such as Breton's kador, gador and c'hador.

Candidates are ranked with those letters spelt out, and then get the paradigm that like words have.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.initials import Initial, InitialUsage, split_initial, with_initial


@dataclass(frozen=True)
class Mutations:
    # By a lemma's first letters, and then by its paradigm or its word class. "" is no mutation.
    paradigms: dict[str, dict[str, str]]
    spellings: dict[str, list[str]]  # by paradigm: how its words may begin

    @classmethod
    def of(cls, lexicon: Lexicon) -> Self:
        found = {split_initial(lexeme, lexicon)[0] for lexeme in lexicon.lexemes}
        initials = sorted(each for each in found if each and each.letters)
        mutations = cls(
            {each.letters: {} for each in initials},
            {name: [x.form for x in lexicon.paradigm(name).endings] for name, _ in initials},
        )
        usage = InitialUsage(lexicon)
        for lexeme in lexicon.lexemes:
            if letters := mutations._start_of(lexeme.lemma):
                usual = usage.usual(lexeme)
                for key in (lexeme.entries[0].paradigm, lexeme.word_class):
                    mutations.paradigms[letters].setdefault(key, usual.paradigm if usual else "")
        return mutations

    def radicals(self, word: str) -> list[str]:
        """What a word may be a mutation of: gador, of kador."""
        return [old + word[len(new) :] for old, new in self._changes if word.startswith(new)]

    def restore(self, lexeme: Lexeme) -> Lexeme:
        """A spelt-out lexeme with the mutation that like words have."""
        return with_initial(self._initial(lexeme), lexeme)

    def mutated(self, lexeme: Lexeme, forms: list[str]) -> list[str]:
        """What the mutation that a spelt-out lexeme gets makes of its forms."""
        if not (initial := self._initial(lexeme)) or self.restore(lexeme) == lexeme:
            return []
        starts = self.spellings[initial.paradigm]
        return [start + form.removeprefix(initial.letters) for start in starts for form in forms]

    def can_begin(self, lexeme: Lexeme, word: str) -> bool:
        """Whether the mutation that a spelt-out lexeme gets gives it this word's beginning."""
        return word.lower().startswith(tuple(self.mutated(lexeme, [""])))

    def _initial(self, lexeme: Lexeme) -> Initial | None:
        letters = self._start_of(lexeme.lemma)
        usual = self.paradigms.get(letters, {})
        name = usual.get(lexeme.entries[0].paradigm, usual.get(lexeme.word_class))
        return Initial(name, letters) if name else None

    def _start_of(self, lemma: str) -> str:
        return max(filter(lemma.startswith, self.paradigms), key=len, default="")  # gw-, not g-

    @cached_property
    def _changes(self) -> list[tuple[str, str]]:
        """A lemma's first letters, with what they may become: (k, g), (k, c'h)."""
        return sorted(
            {
                (letters, spelling)
                for letters, usual in self.paradigms.items()
                for name in usual.values()
                for spelling in self.spellings.get(name, ())
                if spelling != letters
            }
        )
