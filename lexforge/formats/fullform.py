"""Full-form lexicons of any format: their records become lexemes with induced paradigms."""

import hashlib
from collections.abc import Iterator, Sequence

from lxml import etree

from lexforge import progress
from lexforge.errors import LexforgeError, first_few
from lexforge.formats.inputs import LexiconFormat, Member
from lexforge.formats.records import Record, Remarks
from lexforge.formats.sloleks import lmf, patterns, xml_entries
from lexforge.formats.sloleks import reading as sloleks
from lexforge.languages import Language
from lexforge.lexicon.details import with_original
from lexforge.lexicon.induction import Table, induce
from lexforge.lexicon.source import Source
from lexforge.tagsets import detect_notation, invalid_tags
from lexforge.tagsets.msd import BUNDLED


def read(
    name: str,
    format_: LexiconFormat,
    members: Sequence[Member],
    language: Language,
    *,
    encoding: str,
    columns: Sequence[str],
) -> Source:
    """Read these files as one lexicon. `encoding` and `columns` concern tables only."""
    if format_ is LexiconFormat.PATTERNS:
        return patterns.read(name, members, encoding)
    remarks = Remarks()
    if format_ is LexiconFormat.TABLE:
        from lexforge.formats.tables.reading import read_tables  # XML needs no Polars

        records = read_tables(members, language, remarks, encoding=encoding, columns=columns)
    else:
        records = _read_xml(format_, members, remarks)
    details: list[bytes | None] = []
    # Of what was read, not of the bytes: the same lexicon saved another way is the same source.
    checksum = hashlib.sha256()

    def tables() -> Iterator[Table]:
        for record in records:
            details.append(record.details)
            checksum.update(record.details or b"")
            yield record.table

    lexemes, paradigms = induce(tables())
    if not lexemes:
        raise LexforgeError(f"{name} has no entry with a lemma, a form and a tag.")
    for part in (*lexemes, *paradigms.values()):
        checksum.update(repr(part).encode())
    tags = {row.tag for paradigm in paradigms.values() for row in paradigm.endings}
    notation = detect_notation(tags, language)
    if invalid := invalid_tags(tags, notation, language):
        table = "MULTEXT-East version 6" if language.multext_east in BUNDLED else "your table"
        remarks.warnings.append(
            f"{len(invalid):,} of the {len(tags):,} tags of {name} are not in {table}, "
            f"and are kept as they are: {first_few(invalid)}"
        )
    return Source(
        name=name,
        format=format_.value,
        tagset=notation,
        checksum=checksum.hexdigest(),
        lexemes=lexemes,
        paradigms=paradigms,
        details=details,
        skipped=remarks.skipped,
        warnings=remarks.warnings,
    )


def _read_xml(
    format_: LexiconFormat, members: Sequence[Member], remarks: Remarks
) -> Iterator[Record]:
    dialect = sloleks if format_ is LexiconFormat.SLOLEKS else lmf
    for member in members:
        elements = xml_entries.elements(member, dialect.ENTRY)
        for element in progress.track(elements, f"Reading {member.name}"):
            place = f"{member.name}:{element.sourceline}"
            if record := xml_entries.sound_record(dialect.read_entry(element), place, remarks):
                if format_ is LexiconFormat.SLOLEKS:
                    xml = etree.tostring(element, encoding="utf-8", with_tail=False)
                    record = record._replace(details=with_original(record.details, xml))
                yield record
