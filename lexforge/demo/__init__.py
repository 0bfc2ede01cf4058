"""The whole loop on a bundled Croatian sample."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from lexforge.counting import add_corpus
from lexforge.curation.adding import describe
from lexforge.curation.audit import audit
from lexforge.curation.bulk import best_of, waiting_items
from lexforge.curation.rounds import run_round
from lexforge.curation.verdicts import candidates_of, decide_many
from lexforge.discovery import NOISE, Kind, unknown_words
from lexforge.errors import LexforgeError
from lexforge.formats.dix.writing import dix_diff
from lexforge.importers import import_lexicon
from lexforge.project import DEFAULT_STORE, Project
from lexforge.store import settings, sources
from lexforge.store.database import MissingStoreError
from lexforge.store.decisions import Manner

SAMPLE = Path(__file__).parent
SPARE_STORE = "lexforge-demo.db"
_ACCEPTED = {Kind.NEW: 4, Kind.NAME: 1}
_SHOWN = 6


def demo_store(wanted: str | None) -> str:
    """The store to use: never one that holds a real lexicon."""
    for location in [wanted] if wanted else [str(DEFAULT_STORE), SPARE_STORE]:
        try:
            with Project(location) as project, project.store.reading() as db:
                if "demo" in settings.read(db) or not sources.listed(db):
                    return location
        except MissingStoreError:
            return location
    raise LexforgeError(
        f"{project.store.name} holds a lexicon of yours. Name a new store for the demo: "
        f"lexforge --store {SPARE_STORE} demo"
    )


def run_demo(store: str) -> Iterator[str]:
    """Go through the loop, telling of each step. The store of an earlier run stays as it is."""
    if not _has_run(store):
        yield from _loop(store)
        return
    with TemporaryDirectory() as folder:
        yield from _loop(str(Path(folder, DEFAULT_STORE)))
    yield "The store is from an earlier run, and keeps what you have decided since."


def _has_run(store: str) -> bool:
    with suppress(MissingStoreError), Project(store) as project, project.store.reading() as db:
        return settings.read(db).get("demo") == "finished"
    return False


def _loop(store: str) -> Iterator[str]:
    (imported,) = import_lexicon([SAMPLE / "hr.dix"], language="hr", store=store)
    with Project(store) as project:
        with project.store.writing() as db:
            settings.write(db, demo="begun")
        add_corpus(project, [SAMPLE / "hr.txt"])
        before = unknown_words(project, noise=True)
        yield (
            f"1. Imported {len(imported.source.lexemes)} Croatian lexemes, and counted "
            f"{before.tokens:,} words of text. Coverage: {before.coverage:.1%}"
        )

        yield "\n2. The commonest unknown words, and noise that was set aside:"
        noise = {word.kind: word for word in reversed(before.words) if word.kind in NOISE}
        words = [word for word in before.words if word.kind not in NOISE][:_SHOWN]
        for word in [*words, *noise.values()]:
            suggestion = word.suggestion or ""
            yield f"   {word.form:15} {word.count:2}  {word.kind:12} {suggestion}".rstrip()

        yield "\n3. The audit compares the entries with the text. Repaired the surest finding:"
        for finding in audit(project, top=1):
            finding.repair(project, "demo")
            yield f"   {finding.summary()}\n       {finding.evidence}"

        run_round(project)
        items = [
            item for kind, n in _ACCEPTED.items() for item in waiting_items(project, [kind], n)
        ]
        yield "\n4. Forms grouped into lexemes, each with its best candidate:"
        for item in items:
            best = candidates_of(item)[0]
            yield f"   {describe(best.lexeme)}, {best.probability:.0%}"
            yield f"       from {', '.join(form for form, _ in item.forms)}"

        decide_many(project, "demo", [(item, best_of(item)) for item in items], Manner.AUTOMATIC)
        after = run_round(project)
        with project.store.writing() as db:
            settings.write(db, demo="finished")
        yield "\n5. Accepted these. Only these lines of the exported dictionary change:"
        for line in dix_diff(project).splitlines():
            if line.startswith(("+ ", "- ")):
                yield f"   {line[0]} {line[1:].strip()}"
        yield f"\nCoverage before: {before.coverage:.1%}. Coverage after: {after.coverage:.1%}."
