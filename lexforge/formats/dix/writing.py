"""The Apertium dictionary: the imported file with the edits spliced in, or a generated one."""

from pathlib import Path
from unicodedata import category

import apertium_dix
from apertium_dix import Splice, reader
from lexforge.errors import LexforgeError
from lexforge.formats.dix.entries import EntryWriter
from lexforge.formats.dix.placing import splice_edits
from lexforge.formats.dix.products import stored_excerpt
from lexforge.formats.dix.varieties import profile_of
from lexforge.formats.options import ExportOptions, ExportReport
from lexforge.formats.output import uncompressed, writing
from lexforge.lexicon import Lexicon
from lexforge.project import Project
from lexforge.store import conflicts, sources
from lexforge.store.conflicts import Side

_EMPTY_DICTIONARY = """\
<?xml version="1.0" encoding="UTF-8"?>
<dictionary>
  <alphabet>{alphabet}</alphabet>
  <section id="main" type="standard">
  </section>
</dictionary>
"""


class DixState:
    """The stored dix, if there is one, and the edits to it, read at one moment."""

    def __init__(self, project: Project, options: ExportOptions | None = None) -> None:
        self.project = project
        self.language = project.language
        self.options = options or ExportOptions()
        with project.store.reading() as db:
            source = sources.dix(db)
            self.content, self.edits = sources.dix_content(db), sources.dix_edits(db)
        self.name = uncompressed(source.name) if source else f"{self.language.code}.dix"
        self.path = _path_in_diff(source.path, project) if source and source.path else self.name

    def report(self) -> ExportReport:
        if not self.content:
            return ExportReport(len(self.edits.added), "lexemes")
        with self.project.store.reading() as db:
            ours = [each.lemma for each in conflicts.waiting(db) if each.prevailing is Side.OURS]
        warning = (
            f"This has our side of {len(ours):,} unsettled conflict(s), such as "
            f"{', '.join(ours[:5])}. Before you send it, see: lexforge conflicts"
        )
        return ExportReport(self.edits.size, "changed lexemes", warnings=[warning] * bool(ours))

    def edited_content(self) -> bytes:
        if self.content and not self.edits.size:
            return self.content
        return self.splice().content()

    def patch(self) -> bytes:
        """The diff as a file, in the dictionary's own encoding. `dix_diff` is only for reading."""
        if not self.content:
            raise LexforgeError(
                "A diff needs an imported dix, and this store has none. For only the additions, "
                "run: lexforge export triples --since DATE -o new.tsv"
            )
        return self.splice().patch(self.path)

    def splice(self) -> Splice:
        section, author = self.options.section or "", self.options.author or ""
        if self.content:
            changed = [*self.edits.added, *self.edits.retired]
            excerpt = stored_excerpt(self.project, self.name, self.content, changed)
            used = [*self.edits.paradigms, *self.edits.bases.values()]
            dictionary = reader.read(excerpt, profile_of(self.language), used)
            return splice_edits(Splice(dictionary, section, author), self.edits)
        empty = _EMPTY_DICTIONARY.format(alphabet=self._alphabet())
        splice = Splice(apertium_dix.parse(empty.encode()), section, author)
        writer = EntryWriter(self.edits.paradigms, {})
        splice.add([entry for lexeme in self.edits.added for entry in writer.entries(lexeme)])
        return splice

    def _alphabet(self) -> str:
        """The letters that lt-proc must keep inside a word, in both cases."""
        paradigms = self.edits.paradigms
        stems = (stem.row for stem in Lexicon(self.edits.added, paradigms).stems())
        endings = (row for paradigm in paradigms.values() for row in paradigm.endings)
        used = "".join({letter for rows in (stems, endings) for row in rows for letter in row.form})
        used += self.language.alphabet
        return "".join(
            sorted(x for x in set(used.lower() + used.upper()) if category(x)[0] in "LM")
        )


def write(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    state = DixState(project, options)
    content = state.edited_content()
    with writing(path) as stream:
        stream.write(content)
    return state.report()


def write_diff(project: Project, path: Path, options: ExportOptions) -> ExportReport:
    state = DixState(project, options)
    with writing(path) as stream:
        stream.write(state.patch())
    return state.report()


def dix_bytes(project: Project) -> bytes:
    """The dictionary as `export dix` writes it. With no edits, it is the imported bytes."""
    return DixState(project).edited_content()


def dix_diff(project: Project) -> str:
    """The edits to the imported dictionary as a unified diff; "" with no edits or no dix."""
    state = DixState(project)
    return state.splice().diff(state.path) if state.content and state.edits.size else ""


def _path_in_diff(imported: str, project: Project) -> str:
    """The dix as seen from here or from the store, but never from above its git repository."""
    parts = Path(imported).parts
    for folder in (Path(), *([project.store.path.parent] if project.store.path else [])):
        # The project may have moved since the import, with its files.
        for start in range(1, len(parts)):
            if (folder / (path := Path(*parts[start:]))).is_file():
                root = next((x for x in path.parents if (folder / x / ".git").exists()), Path())
                return uncompressed(path.relative_to(root).as_posix())
    path = Path(imported)
    root = next((x for x in path.parents if (x / ".git").exists()), path.parent)
    return uncompressed(path.relative_to(root).as_posix())
