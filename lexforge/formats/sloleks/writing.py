"""Sloleks 3 XML. An imported entry comes back as it was, with only the edits made to it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from lexforge import progress
from lexforge.errors import LexforgeError
from lexforge.formats.inputs import LexiconFormat
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.formats.selection import chosen_lexicon
from lexforge.formats.sloleks import elements
from lexforge.formats.sloleks.elements import NON_STANDARD, PATTERN, split_features
from lexforge.formats.sloleks.patterns import PatternCodes
from lexforge.formats.sloleks.xml_entries import Element
from lexforge.lexicon import Lexeme, Lexicon, Row
from lexforge.lexicon.details import NORM, Details, Facts, decode_details, original_in
from lexforge.lexicon.induction import free_name
from lexforge.project import Project
from lexforge.store import Connection, lexemes, lineages, paradigms, sources
from lexforge.store.lexemes import Origin
from lexforge.store.schema import batches
from lexforge.tagsets import Tagset, find_tagset
from lexforge.tagsets.tagset import APERTIUM, SLOVENE_MSD, Target

_MODELS_TRIED = 20
_STATUSES: dict[str, str] = {Origin.REVIEWED: "MANUAL", Origin.AUTOMATIC: "AUTOMATIC"}
_UNREADABLE = "tags outside version 6, which have no Slovene name"


class _Headword(NamedTuple):
    """What becomes one entry. A dix has several in a lexeme: Luka and Lukov."""

    lemma: str
    rows: dict[Row, Facts]  # with Slovene MSDs

    @property
    def msd(self) -> str:
        return next(iter(self.rows)).tag


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    if project.language.multext_east != "slv":
        raise LexforgeError(
            f"Sloleks XML is for Slovene, and this lexicon is {project.language.code}."
        )
    tagset = find_tagset(project.tagset, project.language, options.mapping, output=SLOVENE_MSD)
    chosen, whole = chosen_lexicon(project, options), project.lexicon()
    with writing(path) as stream, project.store.reading() as db:
        writer = _EntryWriter(db, whole, tagset)
        stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<lexicon>\n')
        for entry in writer.entries(chosen):
            etree.indent(entry, level=1)
            stream.write(b"  " + etree.tostring(entry, encoding="utf-8") + b"\n")
            writer.report.count += 1
        stream.write(b"</lexicon>\n")
    return writer.report


class _EntryWriter:
    def __init__(self, db: Connection, lexicon: Lexicon, tagset: Tagset) -> None:
        self.report = ExportReport(0, "entries")
        self._db, self._lexicon, self._tagset = db, lexicon, tagset
        self._statuses = {id_: _STATUSES.get(origin) for id_, *_, origin in lexemes.headings(db)}
        self._keys: dict[tuple[int, str, str], str] = {}
        self._taken: set[str] = set()
        self._model_codes: dict[tuple[str, ...], str | None] = {}
        self._without_code: list[str] = []
        self._rebuilt = 0

    def entries(self, chosen: Lexicon) -> Iterator[Element]:
        self._key_homonyms({lexeme.lemma for lexeme in chosen.lexemes})
        first = lineages.of(self._db)  # an edited entry stays in its place
        parts = list(batches(sorted(chosen.lexemes, key=lambda x: first.get(x.id, x.id)), 1000))
        for part in progress.track(parts, "Writing entries", len(parts)):
            blobs = dict(lexemes.details(self._db, [lexeme.id for lexeme in part]))
            for lexeme in part:
                yield from self._entries_of(lexeme, blobs.get(lexeme.id))
        self.report.warnings += self._warnings()

    def _entries_of(self, lexeme: Lexeme, blob: bytes | None) -> Iterator[Element]:
        if original := original_in(blob):
            yield self._edited(etree.fromstring(original), lexeme)
            return
        details = decode_details(blob)
        self._rebuilt += "status" in details.lexeme
        for word in self._words(lexeme, details, self.report):
            yield self._built(lexeme, word, details.lexeme)

    def _edited(self, entry: Element, lexeme: Lexeme) -> Element:
        """The imported entry, with the lexeme's present lemma and rows."""
        before = elements.spellings_of(entry)
        rows = []
        for row in self._lexicon.inflect(lexeme):
            targets = self._tagset.outcome(lexeme.lemma, row.tag).targets
            is_as_stored = not targets or (row.form, row.tag) in before
            rows += [row] if is_as_stored else [row._replace(tag=x.tag) for x in targets]
        new: dict[Row, Facts] = {row: {} for row in rows if (row.form, row.tag) not in before}
        gone = before.keys() - {(row.form, row.tag) for row in rows}
        elements.set_lemma(entry, lexeme.lemma)
        if not (new or gone):
            return entry
        elements.add_rows(entry, new, None)
        for key in gone:
            for orthography in before[key]:
                elements.remove_spelling(orthography)
        kinds = [split_features(msd)[0] for _, msd in before]
        if all(kinds) and split_features(rows[0].tag)[0] not in ({}, *kinds):
            elements.set_grammar(entry, rows[0].tag)
        if code := self._code(lexeme, rows):
            elements.set_pattern(entry.iter("orthography"), code)
        return entry

    def _built(self, lexeme: Lexeme, word: _Headword, said: Facts) -> Element:
        """An entry from rows and facts, for a lexeme that did not come as such XML."""
        key = said.get("key") or self._key(lexeme, word)
        digest = hashlib.md5(key.encode(), usedforsecurity=False).hexdigest()
        facts = {"status": self._statuses.get(lexeme.id), **said, "key": key}
        if not str(said.get("id")).startswith("LE_"):
            facts["id"] = f"LE_{digest}"
        facts[NORM] = None if any(row.generable for row in word.rows) else NON_STANDARD
        entry = elements.new_entry(word.lemma, word.msd, facts)
        elements.add_rows(entry, word.rows, said.get("counted in"))
        if not ("status" in said or any(PATTERN in each for each in word.rows.values())):
            if code := self._code(lexeme, list(word.rows)):
                elements.set_pattern(entry.iter("orthography"), code)
            else:
                self._without_code.append(word.lemma)
        placed = elements.HEAD_FACTS.union(map(str.lower, split_features(word.msd)[0]))
        for row in word.rows.values():
            self.report.lost.update([*said.keys() - placed, *row.keys() - elements.ROW_FACTS])
        return entry

    def _words(self, lexeme: Lexeme, details: Details, report: ExportReport) -> list[_Headword]:
        words: dict[object, _Headword] = {}
        table = self._lexicon.inflect(lexeme)
        lemma_of = cache(partial(self._tagset.lemma_of, table=lambda: table))
        order = {cell: number for number, cell in enumerate(details.rows)}
        for row in sorted(table, key=lambda row: order.get((row.form, row.tag), len(order))):
            targets, reason, lost = self._tagset.outcome(row.lemma, row.tag)
            readable = [target for target in targets if split_features(target.tag)[0]]
            if not readable:
                report.skipped[_UNREADABLE if targets else reason] += 1
            report.lost.update(lost())
            for msd, rule in readable:
                lemma = lemma_of(Target("", rule), row.lemma)
                kind = details.lexeme.get("key") or (lemma, *split_features(msd)[0].values())
                rows = words.setdefault(kind, _Headword(lemma, {})).rows
                rows[Row(row.form, lemma, msd, True, row.generable)] = details.of_row(*row[:3:2])
        for _, rows in words.values():  # a dix may have a form once for each direction
            for row in [row for row in rows if row.generable]:
                rows.pop(row._replace(generable=False), None)
        return list(words.values())

    def _key_homonyms(self, lemmas: set[str]) -> None:
        """Oldest first, so that a word has the same key in the whole lexicon and in any part."""
        namesakes = lexemes.by_lemmas(self._db, lemmas, lexemes.NOT_WITHDRAWN)
        counts = Counter(lexeme.lemma for lexeme in namesakes)
        homonyms = {lexeme.id for lexeme in namesakes if counts[lexeme.lemma] > 1}
        for id_, blob in lexemes.details(self._db, sorted(homonyms)):
            if key := decode_details(blob).lexeme.get("key"):
                self._taken.add(key)
                homonyms.remove(id_)
        for lexeme in self._lexicon.lexemes:
            if lexeme.id in homonyms:
                for word in self._words(lexeme, Details({}, {}), ExportReport(0)):
                    self._key(lexeme, word)

    def _key(self, lexeme: Lexeme, word: _Headword) -> str:
        """As Sloleks has them: S_miza, and S_miza_2 for a homonym."""
        identity = lexeme.id, word.lemma, str(split_features(word.msd)[0])
        if identity not in self._keys:
            self._keys[identity] = free_name(f"{word.msd[0]}_{word.lemma}", self._taken)
            self._taken.add(self._keys[identity])
        return self._keys[identity]

    def _code(self, lexeme: Lexeme, rows: list[Row]) -> str | None:
        """The official pattern: by the pattern file, else that of a word that inflects alike."""
        names = _paradigms_of(lexeme)
        if names not in self._model_codes:
            codes = map(self._imported_code, self._by_paradigms[names][:_MODELS_TRIED])
            self._model_codes[names] = next(filter(None, codes), None)
        models = self._model_codes[names]
        return self._official.of(rows, preferred=[*names, models]) or models

    def _imported_code(self, lexeme: Lexeme) -> str | None:
        details = lexemes.details_of(self._db, lexeme.id)
        rows = (row for row in self._lexicon.inflect(lexeme) if row.generable)
        codes = {details.of_row(row.form, row.tag).get(PATTERN) or "" for row in rows}
        return codes.pop() if len(codes) == 1 else None

    @cached_property
    def _by_paradigms(self) -> dict[tuple[str, ...], list[Lexeme]]:
        index = defaultdict(list)
        for lexeme in self._lexicon.lexemes:
            index[_paradigms_of(lexeme)].append(lexeme)
        return index

    @cached_property
    def _official(self) -> PatternCodes:
        files = [
            each.id for each in sources.listed(self._db) if each.format == LexiconFormat.PATTERNS
        ]
        official = paradigms.of_sources(self._db, files)
        tags = {row.tag for paradigm in official.values() for row in paradigm.endings}
        slovene = {tag: each.tag for tag in tags for each in self._tagset.readings("", tag)}
        return PatternCodes(official, {tag: slovene.get(tag, tag) for tag in tags})

    def _warnings(self) -> Iterator[str]:
        if lemmas := self._without_code:
            could_help = not self._official and self._tagset.source != APERTIUM
            advice = " Import patterns_for_generation.tsv to find theirs." * could_help
            yield f"{len(lemmas):,} entries have no pattern code: {', '.join(lemmas[:5])}.{advice}"
        if self._rebuilt:
            yield (
                f"{self._rebuilt:,} entries were imported by lexforge 0.1, which did not keep all "
                "of their XML. To get them back exactly, import Sloleks again."
            )


def _paradigms_of(lexeme: Lexeme) -> tuple[str, ...]:
    return tuple(entry.paradigm for entry in lexeme.entries)
