"""Lemmas by form and tag: from the lexicon, else the treebank, else learnt edits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from lexforge.files.conllu import EMPTY
from lexforge.lexicon.templates import shared_prefix
from lexforge.tagging.passages import WordType
from lexforge.tagging.tags import Tag

LONGEST_SUFFIX = 5
LONGEST_PREFIX = 5
Value = TypeVar("Value")


class Lemma(NamedTuple):
    text: str
    guessed: bool = False


class LemmaEdit(NamedTuple):
    """From "najljepšim" to "lijep": drop a prefix and an ending, and add an ending."""

    prefix: str
    ending: str
    addition: str

    @classmethod
    def between(cls, form: str, lemma: str) -> "LemmaEdit":
        starts = range(min(LONGEST_PREFIX, len(form) - 1) + 1)
        shared = [len(shared_prefix([form[start:], lemma])) for start in starts]
        start = shared.index(max(shared)) if max(shared) > shared[0] + 1 else 0
        return cls(form[:start], form[start + shared[start] :], lemma[shared[start] :])

    def apply(self, form: str) -> str | None:
        lower, end = form.lower(), len(form) - len(self.ending)
        if end > len(self.prefix) and lower.startswith(self.prefix) and lower.endswith(self.ending):
            return form[len(self.prefix) : end] + self.addition
        return None


@dataclass
class Lemmatiser:
    """Keys are joined with tabs, so that the tables are plain JSON."""

    seen: Mapping[str, str]  # lower-cased spelling, MSD -> lemma
    frequency: Mapping[str, int]  # of lemmas
    conventions: Mapping[str, str]  # the lexicon's lemma, class -> the treebank's, if another
    edits: Mapping[str, tuple[str, str, str]]  # MSD or class, suffix -> LemmaEdit
    capitalised: Mapping[str, bool]  # MSD or class -> whether a capital stays in the lemma

    @classmethod
    def learn(cls, tokens: Iterable[tuple[WordType, Tag, str]]) -> "Lemmatiser":
        """Learn from words with their gold tags and lemmas. A lemma `_` teaches nothing."""
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        conventions: dict[str, Counter[str]] = defaultdict(Counter)
        capitals: dict[str, Counter[bool]] = defaultdict(Counter)
        edits: dict[str, Counter[LemmaEdit]] = defaultdict(Counter)
        frequency: Counter[str] = Counter()
        counts = Counter(token for token in tokens if token[2] != EMPTY)
        for (word, tag, lemma), count in counts.items():
            frequency[lemma] += count
            key = f"{word.spelling.lower()}\t{tag.msd}"
            if key not in seen:
                edit = LemmaEdit.between(word.form.lower(), lemma.lower())
                for context in _contexts(word.form, tag):
                    if len(context.rpartition("\t")[2]) >= len(edit.ending):
                        edits[context][edit] += 1
            seen[key][lemma] += count
            if not word.form.islower():
                for name in (tag.msd, tag.word_class):
                    capitals[name][lemma != lemma.lower()] += 1
            # If the right lemma is listed, the others are its rivals and no spellings of it.
            lemmas = _listed_lemmas(word, tag.msd)
            for listed in [lemma] if lemma in lemmas else lemmas:
                conventions[f"{listed}\t{tag.word_class}"][lemma] += count
        differing = {
            key: lemma
            for key, lemma in _commonest(conventions).items()
            if key.rpartition("\t")[0] not in conventions[key] or conventions[key][lemma] > 5
            if key.rpartition("\t")[0] != lemma
        }
        # One word is no rule for all that end like it: Ramira is of Ramiro, but Izmira of Izmir.
        rules = {
            key: edit
            for key, edit in _commonest(edits).items()
            if edits[key][edit] > 1 or key.endswith(f"\t{edit.ending}")
        }
        return cls(_commonest(seen), frequency, differing, rules, _commonest(capitals))

    def lemma(self, word: WordType, tag: Tag) -> Lemma:
        msd = tag.msd
        seen = self.seen.get(f"{word.spelling.lower()}\t{msd}")
        if listed := _listed_lemmas(word, msd):
            return Lemma(seen if seen in listed else self._choose(listed, word, tag, seen))
        if seen:
            return Lemma(seen)
        if not self.seen:
            return Lemma(word.form, guessed=True)
        # A wrong case does not change the lemma.
        lemmas = word.listed.lemmas.items()
        if near := [lemma for lemma, msds in lemmas if any(each[:2] == msd[:2] for each in msds)]:
            return Lemma(self._choose(near, word, tag), guessed=True)
        return Lemma(self._guess(word.form, tag), guessed=True)

    def _choose(self, listed: list[str], word: WordType, tag: Tag, seen: str | None = None) -> str:
        lemmas = [self.conventions.get(f"{each}\t{tag.word_class}", each) for each in listed]

        def merit(lemma: str) -> tuple[bool, int, int]:
            shared = len(shared_prefix([lemma, word.form]))
            return lemma == seen, self.frequency.get(lemma, 0), shared

        return max(lemmas, key=merit) if lemmas[1:] else lemmas[0]

    def _guess(self, form: str, tag: Tag) -> str:
        if not self.capitalised.get(tag.msd, self.capitalised.get(tag.word_class, True)):
            form = form.lower()
        edits = dict.fromkeys(map(tuple, filter(None, map(self.edits.get, _contexts(form, tag)))))
        guesses = [lemma for edit in edits if (lemma := LemmaEdit(*edit).apply(form))] or [form]
        return next((lemma for lemma in guesses if lemma in self.frequency), guesses[0])


def _listed_lemmas(word: WordType, msd: str) -> list[str]:
    return [lemma for lemma, msds in word.listed.lemmas.items() if msd in msds]


def _contexts(form: str, tag: Tag) -> list[str]:
    """Keys of `edits`, from the most specific to the least."""
    end = form.lower()[-LONGEST_SUFFIX:]
    suffixes = [end[start:] for start in range(len(end) + 1)]
    return [f"{name}\t{suffix}" for name in (tag.msd, tag.word_class) for suffix in suffixes]


def _commonest(counts: Mapping[str, Counter[Value]]) -> dict[str, Value]:
    return {key: max(each, key=each.__getitem__) for key, each in counts.items()}
