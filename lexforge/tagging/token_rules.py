"""A treebank's own way with tokens: where it cuts a text, and which tokens are several words.

Both are decision lists. A case is described by contexts, from the most specific to the least, and
the first that has a rule decides.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from corpora.spelling import Spelling
from lexforge.files.conllu import Sentence, Token
from lexforge.lexicon.templates import shared_prefix
from lexforge.tagging.features import shape_of

LONGEST_SUFFIX = 7
KEEP, CHANGE = "", "change"
# Places inside a run of characters at which a token may end: beside a mark, or after a number.
_GAP = re.compile(r"(?<=[^\w\s])(?=\S)|(?<=\S)(?=[^\w\s])|(?<=\d)(?=[^\W\d])")
_key = Spelling().key  # so that L’ is l'


@dataclass
class TokenRules:
    """Both tables are empty for a treebank that splits as the tokeniser does."""

    cuts: dict[str, str] = field(default_factory=dict)  # context -> CHANGE or KEEP
    # Context -> the ending to drop, what replaces it, and the further words, with tabs between.
    multiwords: dict[str, str] = field(default_factory=dict)

    @classmethod
    def learn(cls, sentences: Iterable[Sentence], cut: Callable[[str], list[int]] | None) -> Self:
        """`cut` says where tokens begin, for a tokeniser that should be corrected."""
        gaps, tokens = [], []
        for sentence in sentences:
            text, before, gold = "", "", set()
            for token in sentence.tokens():
                # A clitic carries over to other words, and a contraction does not.
                is_spelt_out = token.form == "".join(word.form for word in token.words)
                contexts = _token_contexts(token.form, before, with_suffixes=is_spelt_out)
                tokens.append((contexts, _expansion(token)))
                gold.add(len(text))
                text += token.form + " " * token.has_space_after
                before = token.form
            # A sentence that does not mark its spacing shows no cuts.
            if cut and not all(token.has_space_after for token in sentence.tokens()):
                wrong = gold ^ (starts := set(cut(text)))
                gaps += [(each, CHANGE * (at in wrong)) for at, each in _gaps(text, starts)]
        return cls(_decision_list(gaps), _decision_list(tokens))

    def corrected(self, text: str, starts: Collection[int]) -> set[int]:
        """Where tokens begin, from where the tokeniser has them begin."""
        gaps = _gaps(text, {*starts}) if self.cuts else ()
        return {at for at, contexts in gaps if _decide(self.cuts, contexts)} ^ {*starts}

    def words_of(self, token: str, before: str) -> list[str]:
        """French "du" is "de" and "le", and Polish "byłem" is "był" and "em"."""
        rule = self.multiwords and _decide(self.multiwords, _token_contexts(token, before))
        if not rule:
            return [token]
        ending, addition, *others = rule.split("\t")
        first = token[: len(token) - len(ending)] + addition
        if not (first and token.lower().endswith(ending)):
            return [token]
        if token.isupper():
            return [word.upper() for word in (first, *others)]
        return [first[0].upper() + first[1:] if token[0].isupper() else first, *others]


def _expansion(token: Token) -> str:
    form, first, *others = (each.lower() for each in (token.form, *(w.form for w in token.words)))
    shared = len(shared_prefix([form, first]))
    return "\t".join([form[shared:], first[shared:], *others]) if others else KEEP


def _token_contexts(token: str, before: str, with_suffixes: bool = True) -> tuple[str, ...]:
    """The token after its neighbour, the token alone, and its last letters."""
    token, before = _key(token), _key(before)
    longest = min(LONGEST_SUFFIX, len(token) - 1) if with_suffixes else 0
    suffixes = [f"-{token[-n:]}" for n in range(longest, 1, -1)]
    return f"{before} {token}", f"-{before[-2:]} {token}", f"={token}", *suffixes


def _gaps(text: str, starts: set[int]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each gap with its contexts, which are made of what lies between it and the next gaps."""
    for run in re.finditer(r"\S+", text):
        at, pieces = run.start(), _GAP.split(run[0])
        for n in range(1, len(pieces)):
            at += len(pieces[n - 1])
            # A mark goes with the piece beyond it: l'|eau, dit|-il.
            left = "".join(pieces[max(n - 1 - (not pieces[n - 1].isalnum()), 0) : n])
            right = "".join(pieces[n : n + 1 + (not pieces[n].isalnum())])
            kinds = shape_of(left[-2:]), shape_of(right[:2])
            marked = (kinds[0], _key(right)) if left[-1].isalnum() else (_key(left), kinds[1])
            contexts = (_key(left), _key(right)), marked, tuple(map(_key, kinds))
            bar = "|" if at in starts else "+"
            yield at, tuple(f"{level} {bar.join(each)}" for level, each in enumerate(contexts))


def _decision_list(examples: Sequence[tuple[tuple[str, ...], str]]) -> dict[str, str]:
    """Only the rules that do better than what a less specific context would decide."""
    rules: dict[str, str] = {}
    if all(outcome == KEEP for _, outcome in examples):
        return rules
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for contexts, outcome in examples:
        for context in contexts:
            votes[context][outcome] += 1
    for contexts, _ in examples:
        usual = KEEP
        for context in reversed(contexts):
            [(best, count)] = votes[context].most_common(1)
            if count > votes[context][usual]:
                usual = rules[context] = best
    return rules


def _decide(rules: dict[str, str], contexts: Iterable[str]) -> str:
    return next((rules[context] for context in contexts if context in rules), KEEP)
