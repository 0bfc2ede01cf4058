"""Exporting: the table of formats, and the checks before any of them is written."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexforge.errors import LexforgeError, did_you_mean
from lexforge.formats.options import (
    HUNSPELL_SUFFIXES,
    RELDI_SUFFIXES,
    ExportOptions,
    ExportReport,
    files_of,
)

if TYPE_CHECKING:
    from lexforge.project import Project


__all__ = ["FORMATS", "ExportOptions", "ExportReport", "export"]

_UNTAGGED = ("language", "alt", "since", "analysis_only")
_WORDS = (*_UNTAGGED, "script")
_FIXED_TAGS = (*_WORDS, "mapping")
_SPLICED = ("section", "author")


class ExportFormat(NamedTuple):
    writer: str  # a module of lexforge with `write(project, path, options)`, or "module:function"
    summary: str
    file_name: str  # a customary one
    options: tuple[str, ...] = (*_FIXED_TAGS, "tags")
    suffixes: tuple[str, ...] = ()  # of its files, if it has several


FORMATS = {
    "dix": ExportFormat(
        "formats.dix.writing", "the Apertium dictionary, with every edit", "lexicon.dix", _SPLICED
    ),
    "diff": ExportFormat(
        "formats.dix.writing:write_diff",
        "those edits alone, for patch or git apply",
        "lexicon.diff",
        _SPLICED,
    ),
    "expanded": ExportFormat(
        "formats.dix.expanded", "every form in lt-expand's notation", "expanded.txt", _UNTAGGED
    ),
    "sloleks": ExportFormat(
        "formats.sloleks.writing", "Sloleks 3 XML", "sloleks.xml", ("since", "mapping")
    ),
    "triples": ExportFormat("formats.tables.writing:triples", "form, lemma and MSD", "triples.tsv"),
    "analyser": ExportFormat(
        "formats.consumers.analyser",
        "the compiled lexicon, for Python programs",
        "lexicon.analyser",
        ("language", "alt", "since"),
    ),
    "trie": ExportFormat(
        "formats.consumers.trie", "a marisa trie from form to lemma and MSD", "lexicon.marisa"
    ),
    "hrlex": ExportFormat(
        "formats.tables.writing:hrlex",
        "the 8 columns of hrLex 1.3, with frequencies",
        "hrlex.tsv",
        _FIXED_TAGS,
    ),
    "reldi": ExportFormat(
        "formats.consumers.reldi",
        "a folder with the lexicons of the ReLDI tagger",
        "reldi",
        suffixes=RELDI_SUFFIXES,
    ),
    "classla": ExportFormat(
        "formats.tables.writing:classla",
        "the inflectional lexicon of CLASSLA's tagger",
        "classla.tsv",
    ),
    "classla-lemmatizer": ExportFormat(
        "formats.tables.writing:classla_lemmatizer",
        "the external dictionary of CLASSLA",
        "classla-lemmas.tsv",
    ),
    "udpipe": ExportFormat(
        "formats.tables.writing:udpipe", "UDPipe's dictionary_file", "udpipe.tsv"
    ),
    "morphodita": ExportFormat(
        "formats.tables.writing:morphodita", "MorphoDiTa's raw dictionary", "morphodita.tsv"
    ),
    "spacy": ExportFormat(
        "formats.consumers.spacy", "spaCy's lemma_lookup table", "lemma_lookup.json", _FIXED_TAGS
    ),
    "unimorph": ExportFormat(
        "formats.tables.writing:unimorph",
        "lemma, form and UniMorph features",
        "unimorph.tsv",
        _FIXED_TAGS,
    ),
    "wordlist": ExportFormat(
        "formats.tables.writing:wordlist",
        "standard spellings, for a spell checker",
        "words.txt",
        _WORDS,
    ),
    "hunspell": ExportFormat(
        "formats.consumers.hunspell",
        "PATH.aff and PATH.dic, for LibreOffice and Firefox",
        "hunspell",
        _WORDS,
        HUNSPELL_SUFFIXES,
    ),
    "segments": ExportFormat(
        "segmentation.exporting", "lemmas cut into morphs", "segments.tsv", ()
    ),
}


def export(
    project: "Project",
    format_: str,
    path: Path | str,
    options: ExportOptions | None = None,
    *,
    force: bool = False,
) -> ExportReport:
    """Write the lexicon in one of `FORMATS`. The file appears whole or not at all.

    `-` is standard output. Only `force` overwrites an imported lexicon or corpus file.
    """
    from lexforge.formats.output import protect_sources
    from lexforge.store import sources

    name, options = format_.lower(), options or ExportOptions()
    if name not in FORMATS:
        raise LexforgeError(
            f"There is no export format {format_!r}.{did_you_mean(name, FORMATS)} "
            f"The formats are: {', '.join(FORMATS)}."
        )
    for option, value in options._asdict().items():
        if value is not None and option not in FORMATS[name].options:
            takers = ", ".join(each for each in FORMATS if option in FORMATS[each].options)
            raise LexforgeError(
                f"The {name} export does not take --{option.replace('_', '-')}. These do: {takers}."
            )
    inputs = [Path(each) for each in (options.mapping, options.language) if each]
    targets = _files_of(FORMATS[name], project, Path(path), options)
    replaced = [x for x in targets if protect_sources(project, x, force=force, inputs=inputs)]
    module, _, function = FORMATS[name].writer.partition(":")
    write = getattr(import_module(f"lexforge.{module}"), function or "write")
    report: ExportReport = write(project, Path(path), options)
    if replaced:  # What an export put there is no one else's work.
        with project.store.writing() as db:
            sources.mark_seen(db, sources.digests(replaced))
    return report


def _files_of(
    format_: ExportFormat, project: "Project", path: Path, options: ExportOptions
) -> list[Path]:
    from lexforge.formats.selection import chosen_language

    if not format_.suffixes:
        return [path]
    files = files_of(path, chosen_language(project, options).code, format_.suffixes)
    return files if path.is_dir() else [path, *files]
