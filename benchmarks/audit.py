"""How many wrong paradigms the audit finds: python -m benchmarks.audit [--seed N] [--store PATH]

300 of the 5,000 commonest lexemes of apertium-hbs are given another class that fits their lemma and
word class, drawn by its size. The corpus is the Croatian text. The first rows of the untouched
lexicon are printed, to be read.
"""

import argparse
import random
import tempfile
from pathlib import Path

import lexforge
from benchmarks.timing import SHARED
from lexforge.counting import word_counts
from lexforge.curation.audit import audit_lexicon
from lexforge.discovery.inflections import Inflections
from lexforge.lexicon import Lexeme, Lexicon
from lexforge.lexicon.tables import is_optional

PLANTED, COMMONEST, ROWS, ROWS_TO_READ, SMALLEST_CLASS = 300, 5000, 600, 50, 5


def core_forms(lexeme: Lexeme, lexicon: Lexicon) -> set[str]:
    rows = lexicon.inflect(lexeme)
    return {row.form for row in rows if row.generable and not is_optional(row.tag)}


def wrong_paradigms(project: lexforge.Project, seed: int) -> dict[Lexeme, Lexeme]:
    """Common lexemes without a namesake, each with a plausible entry that gives other forms."""
    lexicon, draw = project.lexicon(), random.Random(seed)
    counts = dict(word_counts(project).select("form", "count").iter_rows())
    inflections = Inflections(lexicon)
    members = [member for each in inflections.classes for member in each.members]
    members.sort(key=lambda member: -sum(counts.get(form, 0) for form in member.forms()))
    wrong = {}
    for lexeme, _, _ in draw.sample(members[:COMMONEST], COMMONEST):
        right = core_forms(lexeme, lexicon)
        if len(wrong) == PLANTED or len(right) < 2 or lexicon.lookup(lexeme.lemma)[1:]:
            continue
        others = {
            other: len(each.members)
            for each, root in inflections.fitting(lexeme)
            if len(each.members) >= SMALLEST_CLASS
            and lexeme.lemma in (forms := core_forms(other := each.template.fill(root), lexicon))
            and forms != right
        }
        if others:
            (other,) = draw.choices(list(others), list(others.values()))
            wrong[lexeme] = other._replace(id=lexeme.id)
    return wrong


def report(project: lexforge.Project, seed: int) -> None:
    lexicon, wrong = project.lexicon(), wrong_paradigms(project, seed)
    spoilt = Lexicon(
        [wrong.get(x, x) for x in lexicon.lexemes], lexicon.paradigms, lexicon.patterns
    )
    rows = {each.lexeme: each for each in reversed(audit_lexicon(project, spoilt)[:ROWS])}
    found = {right: rows[planted] for right, planted in wrong.items() if planted in rows}
    mended = sum(
        bool(row.repaired and core_forms(row.repaired, lexicon) == core_forms(right, lexicon))
        for right, row in found.items()
    )
    print(f"in the first {ROWS} rows: {len(found) / len(wrong):.1%} of {len(wrong)}")
    attested = set(word_counts(project)["form"])
    shown = [
        x for x, y in wrong.items() if attested & core_forms(x, lexicon) - core_forms(y, lexicon)
    ]
    share = len(found.keys() & shown) / len(shown)
    print(f"of the {len(shown)} that lose a form which the corpus has: {share:.1%}")
    print(f"of those found, with a repair that gives the original forms: {mended / len(found):.1%}")
    for each in lexforge.audit(project, ROWS_TO_READ):
        print(each.summary(), each.evidence, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--store", type=Path, help="Keeps the imported store for another run.")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = args.store or Path(folder, "hr.db")
        if not store.exists():
            hbs = SHARED / "data/lexicons/apertium-hbs.metadix.xz"
            lexforge.import_lexicon([hbs], language="hr", store=store)
        with lexforge.Project(store) as project:
            if word_counts(project).is_empty():
                lexforge.add_corpus(project, sorted(SHARED.glob("data/text/hr-*")))
            report(project, args.seed)


if __name__ == "__main__":
    main()
