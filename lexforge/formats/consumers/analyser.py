"""The compiled lexicon, which `lexforge.load_analyser` reads without a store."""

from dataclasses import replace
from pathlib import Path

from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.formats.selection import chosen_language, chosen_lexicon
from lexforge.lexicon import Lexicon
from lexforge.lexicon.compiled import to_bytes
from lexforge.project import Project


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    language, chosen = chosen_language(project, options), chosen_lexicon(project, options)
    spelling = replace(project.lexicon().spelling, transliteration=language.transliteration)
    lexicon = Lexicon(chosen.lexemes, chosen.paradigms, chosen.patterns, spelling)
    with writing(path) as stream:
        stream.write(to_bytes(lexicon, language=language.code, tagset=project.tagset))
    return ExportReport(len(lexicon.lexemes), "lexemes")
