"""What the lexicon says about words, at the moment of asking."""

import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import cache
from itertools import filterfalse

from lexforge.files.conllu import EMPTY
from lexforge.languages import Language
from lexforge.languages.diacritics import Diacritics
from lexforge.languages.yat import other_reflexes
from lexforge.lexicon import Lexicon
from lexforge.tagging.carried import LexiconSource
from lexforge.tagging.lexicon_tags import LexiconTags, TagMapper
from lexforge.tagging.tags import Tag
from lexforge.tagsets import tagset_of

MAX_RESTORATIONS = 72
_WORDS_REMEMBERED = 300_000
_mapper = cache(TagMapper)


class LexiconLookup:
    """With `lenient`, "kuca" is also looked up as "kuća", and both have one spelling."""

    def __init__(self, source: LexiconSource | None, language: Language, lenient: bool) -> None:
        self.source, self.language, self.lenient = source, language, lenient
        self.diacritics = Diacritics(language)
        self._remembered: dict[str, LexiconTags] = {}
        self._excluded: Lexicon | None = None
        self._version: object = None

    def spelling(self, form: str) -> str:
        return self.stripped(form) if self.lenient else form

    def stripped(self, form: str) -> str:
        """Without the language's diacritics, or if it names none, without any."""
        if self.language.diacritics:
            return self.diacritics.strip(form)
        letters = filterfalse(unicodedata.combining, unicodedata.normalize("NFD", form))
        return "".join(letters) or form

    def tags_of(self, forms: Collection[str]) -> dict[str, LexiconTags]:
        """For each form; nothing at all if there is no lexicon."""
        if self.source is None:
            return {}
        version = self.source.version()
        if version != self._version or len(self._remembered) > _WORDS_REMEMBERED:
            self._version, self._remembered, self._excluded = version, {}, None
        # In order, words that share a stem follow each other, and find it in the processor's cache.
        new = sorted(form for form in forms if form not in self._remembered)
        self._remembered |= self._look_up(self.source, new)
        return {form: self._remembered[form] for form in forms}

    def tags_like(self, seen: Counter[Tag]) -> set[Tag]:
        """The lexicon's tags, with the columns of these; none if it has another tagset."""
        if self.source is None:
            return set()
        lexicon, tagset = self.source.lexicon(), tagset_of(self.source)
        examples = {entry.paradigm: each for each in lexicon.lexemes for entry in each.entries}
        rows = {row.tag: row for each in examples.values() for row in lexicon.inflect(each)}
        readings = {
            reading.tag: reading
            for row in rows.values()
            for reading in tagset.readings(row.lemma, row.tag)
        }
        if sum(count for tag, count in seen.items() if tag.xpos in readings) < seen.total() / 2:
            return set()
        found = set()
        for msd, reading in readings.items():
            upos, feats = tagset.universal(reading)
            found.add(Tag(upos, msd, feats))
        for column in ("upos", "feats"):
            if all(getattr(tag, column) == EMPTY for tag in seen):
                found = {tag._replace(**{column: EMPTY}) for tag in found}
        return found

    def _spellings(self, form: str) -> list[str]:
        # Who types one diacritic types them all.
        if not self.lenient or self.diacritics.strip(form) != form:
            return [form]
        return [form, *self.diacritics.restorations(form, MAX_RESTORATIONS)]

    def _look_up(self, source: LexiconSource, forms: list[str]) -> dict[str, LexiconTags]:
        lexicon, mapper = source.lexicon(), _mapper(tagset_of(source))
        found = {form: mapper.tags_of(self._spellings(form), lexicon) for form in forms}
        # The Serbian "mleko" has the tags of "mlijeko", though it is not in a Croatian lexicon.
        for form in (form for form in forms if not found[form].msds):
            self._excluded = self._excluded or source.excluded_lexicon()
            if not (other := mapper.tags_of([form], self._excluded)).msds:
                other = mapper.tags_of(other_reflexes(form, self.language), lexicon)
            found[form] = LexiconTags({}, other.msds, other.classes)
        return found
