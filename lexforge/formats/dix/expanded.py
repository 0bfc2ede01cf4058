"""Every form, in the notation of lt-expand."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from apertium_dix import Listing
from apertium_dix.listing import Block, Run
from lexforge.formats.dix.entries import EntryWriter
from lexforge.formats.dix.products import stored_listing
from lexforge.formats.dix.varieties import check_variety, parse_dictionary
from lexforge.formats.dix.writing import DixState
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.formats.selection import chosen_language, chosen_lexicon, variety_dix
from lexforge.lexicon import Lexeme
from lexforge.project import Project

_BLOCKS_PER_WRITE = 200


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    blocks = _listing(project, options).blocks(analysis_only=options.analysis_only is not False)
    with writing(path) as stream:
        return ExportReport(_write_blocks(blocks, stream), "lines")


def _listing(project: Project, options: ExportOptions) -> Listing:
    if options.since:
        lexicon = chosen_lexicon(project, options)
        listing = Listing()
        listing.runs = _runs(listing, lexicon.lexemes, EntryWriter(lexicon.paradigms, {}))
        return listing
    if (language := chosen_language(project, options)) != project.language:
        dictionary = parse_dictionary(*variety_dix(project, language), language)
        check_variety(dictionary, language)
        return Listing.of(dictionary)

    state = DixState(project)
    listing = Listing()
    if state.content:
        listing = stored_listing(project, state.name, state.content)
    writer = EntryWriter(state.edits.paradigms, {})
    if (gone := Counter(_runs(listing, state.edits.retired, writer))) or state.edits.extended:
        staying = Counter(listing.runs)
        # The store does not keep every quirk of a line's spelling.
        if state.content and (state.edits.extended or not gone <= staying):
            return Listing.of(parse_dictionary(state.name, state.edited_content(), language))
        listing.runs = list((staying - gone).elements())
    listing.runs += _runs(listing, state.edits.added, writer)
    return listing


def _runs(listing: Listing, lexemes: Sequence[Lexeme], writer: EntryWriter) -> list[Run]:
    in_use = (lexeme for lexeme in lexemes if not lexeme.exclusion)
    return listing.runs_of(entry for lexeme in in_use for entry in writer.entries(lexeme))


def _write_blocks(blocks: Iterable[Block], stream: BinaryIO) -> int:
    """Write on a second thread, since writing takes as long as expanding. Count the lines."""
    remaining, lines = iter(blocks), 0
    with ThreadPoolExecutor(1) as writer:
        written = writer.submit(stream.write, b"")
        while batch := list(islice(remaining, _BLOCKS_PER_WRITE)):
            text = b"".join([block.text for block in batch])
            lines += sum([block.lines for block in batch])
            written.result()
            written = writer.submit(stream.write, text)
        written.result()
    return lines
