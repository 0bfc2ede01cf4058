"""`lexforge add`."""

from typing import Annotated

import typer

from lexforge import progress
from lexforge.cli.common import open_project, printable

app = typer.Typer()


@app.command()
def add(
    context: typer.Context,
    lemma: str,
    like: Annotated[
        str | None, typer.Option(metavar="LEMMA", help="A known lemma that inflects the same way.")
    ] = None,
    paradigm: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A paradigm. With --like, it picks among homonyms."),
    ] = None,
) -> None:
    """Add a lexeme. Its stem is derived from the lemma."""
    from lexforge.curation.accounts import local_reviewer
    from lexforge.curation.adding import add_lexeme, adding_batch, overlap_of, summarise

    project = open_project(context)
    lexeme = add_lexeme(project, lemma, like=like, paradigm=paradigm, reviewer=local_reviewer())
    lines = [f"Added {summarise(project, lexeme)}"]
    namesakes, readings = overlap_of(project, lexeme)
    for other in namesakes:
        aside = f", for {other.exclusion}" if other.exclusion else ""
        lines.append(f"The lexicon also has{aside}: {summarise(project, other)}")
    owners = {each.lexeme.lemma: each.tag for each in reversed(readings) if each.lexeme}
    lines += [f"{lexeme.lemma} is already a form of {x} {tag}" for x, tag in owners.items()]
    print(*map(printable, lines), sep="\n")
    progress.note(f"To take it back: lexforge undo {adding_batch(project, lexeme)}")
