"""The lemmas' segmentations, as a file that a segmenter can be trained on."""

import json
from collections import Counter
from pathlib import Path

from lexforge.errors import LexforgeError
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import writing
from lexforge.project import Project
from lexforge.segmentation.formats import format_lines, fullest_notation
from lexforge.segmentation.linked import all_linked
from lexforge.segmentation.options import Notation
from lexforge.store.segmentations import MorphOrigin


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    """In the fullest notation that fits, with guesses marked. `.jsonl` adds origin and author."""
    linked = sorted(all_linked(project), key=lambda each: each.lexeme.lemma)
    if not linked:
        raise LexforgeError("No lexeme has a segmentation yet. Run: lexforge segmenter link")
    without_types = 0
    if ".jsonl" in path.suffixes:
        lines = [json.dumps(each.listing_row(), ensure_ascii=False) + "\n" for each in linked]
        count = len(lines)
    else:
        distinct = list(dict.fromkeys(each.segmentation for each in linked))
        notation = fullest_notation(distinct)
        lines, count = list(format_lines(distinct, notation)), len(distinct)
        if notation is not Notation.TYPED:
            without_types = sum(each.typed for each in distinct)
    with writing(path) as stream:
        stream.write("".join(lines).encode())

    missing = len(project.lexicon().lexemes) - len(linked)
    report = ExportReport(count, "lemmas", +Counter({"lexemes with no segmentation": missing}))
    if guesses := sum(each.origin is MorphOrigin.UNSUPERVISED for each in linked):
        report.warnings.append(f"The morphs of {guesses:,} lexemes are unsupervised guesses.")
    if without_types:
        report.warnings.append(
            f"The types of {without_types:,} lemmas are left out: only the {notation} notation "
            "fits the others. A .jsonl file keeps everything."
        )
    return report
