"""`lexforge add`."""

from pathlib import Path
from typing import Annotated

import typer

from lexforge import progress
from lexforge.cli.common import EncodingOption, ParadigmOption, open_project
from lexforge.cli.lists import add_list
from lexforge.files.sheets import printable

app = typer.Typer()


@app.command()
def add(
    context: typer.Context,
    lemma: Annotated[str | None, typer.Argument()] = None,
    like: Annotated[
        str | None, typer.Option(metavar="LEMMA", help="A known lemma that inflects the same way.")
    ] = None,
    paradigm: ParadigmOption = None,
    from_: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="A table of lemmas, UniMorph, or a bidix."),
    ] = None,
    queue: Annotated[bool, typer.Option("--queue", help="Make cards of all the lemmas.")] = False,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Add a lexeme, whose stem is derived from the lemma, or a list of them."""
    if from_ and not (lemma or like or paradigm):
        add_list(context, from_, queue, encoding)
        return
    if lemma is None or from_ or queue:
        raise typer.BadParameter("Give either a lemma, or --from FILE and perhaps --queue.")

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
