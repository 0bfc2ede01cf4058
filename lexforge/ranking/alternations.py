"""Stems that alternate inside, such as ml-ije-ko and ml-e-ko.

Candidates are ranked with their stems spelt out. Where the dictionary would write an alternation
in such a stem, it is put back, so that the new entry works in every variety.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from lexforge.languages.scripts import longest_of
from lexforge.lexicon import Entry, Lexeme, Lexicon, Row
from lexforge.lexicon.initials import without_initial
from lexforge.lexicon.templates import Template, template_of, without_alternation


@dataclass(frozen=True)
class Alternations:
    # By the letters around an alternation: where in them it starts and stops, and its paradigm.
    # None marks an exception within a wider rule: "lije" alternates, but not "klijen".
    contexts: dict[str, tuple[int, int, str] | None]

    def restore(self, lexeme: Lexeme) -> Lexeme:
        """The same forms and lemma, with the alternation in a paradigm of its own."""
        matches = self._pattern.finditer(lexeme.lemma.lower())
        match = max(matches, key=lambda each: len(each[1]), default=None)
        if not match or not (place := self.contexts[match[1]]):
            return lexeme
        start, stop, name = place
        start, stop = match.start() + start, match.start() + stop
        if not lexeme.lemma[start:stop].islower():
            return lexeme
        return lexeme._replace(entries=tuple(_split(e, start, stop, name) for e in lexeme.entries))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(f"(?=({longest_of(self.contexts)}))")


def spelt_out_template(lexeme: Lexeme, lexicon: Lexicon) -> Template:
    """The template of a lexeme with its stem spelt out, but for an optional prefix: (un)kind."""
    if not any(entry.middle for entry in lexeme.entries):
        return template_of(lexeme, lexicon)[0]
    lexeme = without_initial(lexeme, lexicon)
    prefixes = [_optional_prefix(entry, lexicon) for entry in lexeme.entries]
    bare = tuple(
        entry._replace(middle=entry.middle[1:]) if prefix else entry
        for entry, prefix in zip(lexeme.entries, prefixes, strict=True)
    )
    template, _ = template_of(without_alternation(lexeme._replace(entries=bare), lexicon), lexicon)
    return template._replace(entries=tuple(map(_behind, prefixes, template.entries)))


def find_alternations(lexicon: Lexicon) -> Alternations:
    """The contexts in which most lemmas of the lexicon alternate."""
    seen: Counter[tuple[str, int, int, str]] = Counter()
    for lexeme in lexicon.lexemes:
        entry = lexeme.entries[0]
        # With no stem before it, a paradigm is a mutation, which has no place inside a word.
        if not (entry.stem and entry.middle and isinstance(name := entry.middle[0], str)):
            continue
        spellings = [row for row in lexicon.paradigm(name).endings if row.generable]
        lemma, start = lexeme.lemma.lower(), len(entry.lemma_stem)
        if len(spellings) != 1 or spellings[0].tag or spellings[0].form != spellings[0].lemma:
            continue
        if spellings[0].form and lemma.startswith(spellings[0].form, start):
            # So many letters before and after the alternation: l-ije, l-ije-k, ml-ije-k.
            for wanted, after in ((1, 0), (1, 1), (2, 1)):
                before = min(wanted, start)
                stop = before + len(spellings[0].form)
                seen[lemma[start - before :][: stop + after], before, stop, name] += 1

    lemmas = "\n".join(lexeme.lemma.lower() for lexeme in lexicon.lexemes)
    contexts: dict[str, tuple[int, int, str] | None] = {}
    for (context, start, stop, name), count in seen.most_common():
        if 2 * count > lemmas.count(context):
            contexts.setdefault(context, (start, stop, name))
    # Where a narrow rule fits a lemma and no wider rule does, that context is an exception.
    narrowest = [each for each, place in contexts.items() if place and place[:2] == (1, len(each))]
    for context in narrowest:
        for wider in re.findall(f".{re.escape(context)}.", lemmas):
            contexts.setdefault(wider, None)
    return Alternations(contexts)


def _optional_prefix(entry: Entry, lexicon: Lexicon) -> str | None:
    """The paradigm that an entry begins with, if one of its choices is to add nothing."""
    match entry:
        case Entry(stem="", lemma_stem="", middle=(str(name), *_)):
            return name if Row("", "") in lexicon.paradigm(name).endings else None
    return None


def _behind(prefix: str | None, entry: Entry) -> Entry:
    if not prefix:
        return entry
    middle = (prefix, Row(entry.stem, entry.lemma_stem), *entry.middle)
    return entry._replace(stem="", lemma_stem="", middle=middle)


def _split(entry: Entry, start: int, stop: int, name: str) -> Entry:
    if entry.middle or stop > len(entry.lemma_stem) or not entry.stem.endswith(entry.lemma_stem):
        return entry
    prefix, rest = entry.stem.removesuffix(entry.lemma_stem), entry.lemma_stem[stop:]
    head = entry.lemma_stem[:start]
    middle = (name, Row(rest, rest)) if rest else (name,)
    return entry._replace(stem=prefix + head, lemma_stem=head, middle=middle)
