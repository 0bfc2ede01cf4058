"""`lexforge add`."""

from typing import Annotated

import typer

from lexforge import progress
from lexforge.cli.common import open_project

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
    from lexforge.curation.adding import add_lexeme, adding_batch, describe

    project = open_project(context)
    lexeme = add_lexeme(project, lemma, like=like, paradigm=paradigm, reviewer=local_reviewer())
    rows = project.lexicon_for([lexeme.lemma]).inflect(lexeme)
    forms = list(dict.fromkeys([lexeme.lemma, *(row.form for row in rows if row.generable)]))
    more = f" and {len(forms) - 12} more" if len(forms) > 12 else ""
    print(f"Added {describe(lexeme)}: {', '.join(forms[:12])}{more}")
    progress.note(f"To take it back: lexforge undo {adding_batch(project, lexeme)}")
