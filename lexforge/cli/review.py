"""The review loop's commands: rounds, the workbench, the log, accounts and copies."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import lexforge
from lexforge.cli.common import Format, FormatOption, open_project, print_rows, say
from lexforge.errors import first_few, how_many

if TYPE_CHECKING:
    from lexforge.curation.acceptance import Prospect
    from lexforge.curation.verdicts import Batch

app = typer.Typer()
reviewer_app = typer.Typer(no_args_is_help=True, help="Manage reviewers' accounts.")
app.add_typer(reviewer_app, name="reviewer")

_PRECISION_HELP = "How often lemma, forms and tags must all be right, such as 0.98."


@app.command("round")
def round_(
    context: typer.Context,
    size: Annotated[int, typer.Option(min=1, help="How many lexemes to queue.")] = 10_000,
    accept: Annotated[float | None, typer.Option(metavar="PRECISION", help=_PRECISION_HELP)] = None,
    twice: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="From now on, review this share of cards twice."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    report: Annotated[Path | None, typer.Option(help="Also write the JSON report here.")] = None,
) -> None:
    """The nightly job: count, triage, train, rank, and refill the review queue."""
    from lexforge.curation import acceptance, accounts, opinions, rounds
    from lexforge.formats.output import protect_sources, writing

    project = open_project(context)
    if accept is not None:
        acceptance.check_precision(accept)
    if report:
        protect_sources(project, report)
    if twice is not None:
        opinions.set_twice_share(project, twice)
    result = rounds.run_round(project, size)
    facts, text = result._asdict(), result.text()
    try:
        if accept is not None:
            prospect = acceptance.prospect_of(project, accept)
            batch = acceptance.carry_out(project, accounts.local_reviewer(), prospect)
            facts["automatic"] = {
                "accepted": batch.decided,
                "batch": batch.number or None,
                "needed": len(prospect.needed),
            }
            text += "\n" + _outcome(prospect, batch)
    finally:  # the round is done, even if accepting fails
        if report:
            with writing(report) as stream:
                stream.write(json.dumps(facts, indent=2).encode() + b"\n")
        print(json.dumps(facts) if as_json else text)


@app.command()
def review(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs accounts.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
) -> None:
    """Open the review workbench in a browser."""
    from lexforge.review.server import serve

    serve(open_project(context), host, port)


@app.command()
def accept(
    context: typer.Context,
    precision: Annotated[float, typer.Option(help=_PRECISION_HELP)],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only list what would be accepted.")
    ] = False,
    format_: FormatOption = Format.TABLE,
) -> None:
    """Accept common words unseen, once a reviewed sample of them vouches for the precision."""
    from lexforge.curation import acceptance, accounts, bulk
    from lexforge.curation.verdicts import candidates_of

    project = open_project(context)
    prospect = acceptance.prospect_of(project, precision)
    if not dry_run:
        batch = acceptance.carry_out(project, accounts.local_reviewer(), prospect)
        print(_outcome(prospect, batch))
        return
    rows = (
        {
            "word": item.word,
            "tokens": item.tokens,
            "probability": candidates_of(item)[0].exact_probability,
            "lexeme": bulk.best_of(item).detail,
        }
        for item in acceptance.vouched_items(project, prospect)
    )
    print_rows(rows, format_)
    say(prospect.text())


@app.command()
def decisions(
    context: typer.Context,
    last: Annotated[int | None, typer.Option(min=1, help="Only the latest so many.")] = None,
    reviewer: Annotated[str | None, typer.Option(help="Only this reviewer's.")] = None,
    batch: Annotated[int | None, typer.Option(min=1, max=2**31 - 1, metavar="N")] = None,
    format_: FormatOption = Format.TABLE,
) -> None:
    """List the log of decisions, oldest first."""
    from lexforge.curation.activity import LOG_COLUMNS, log_row, read_log

    log = read_log(open_project(context), last=last, reviewer=reviewer, batch=batch)
    print_rows(map(log_row, log), format_, LOG_COLUMNS)
    if not log:
        say("There are no such decisions.")


@app.command()
def undo(
    context: typer.Context,
    batch: Annotated[int, typer.Argument(min=1, max=2**31 - 1, help="As `decisions` lists it.")],
) -> None:
    """Undo a batch of decisions, or a single one."""
    from lexforge.curation import accounts, undoing

    undone = undoing.undo(open_project(context), accounts.local_reviewer(), batch)
    print(f"Undone: {undone.count:,}")
    if undone.kept:
        print(f"Kept, because later decisions build on them: {first_few(undone.kept)}")


@app.command()
def copy(
    context: typer.Context,
    stores: Annotated[list[str], typer.Argument(metavar="[SOURCE] TARGET")],
) -> None:
    """Copy the store to a new SQLite file or an empty PostgreSQL database. It may be in use."""
    *named, target = stores
    if len(named) > 1:
        raise typer.BadParameter("Name a target, or a source and a target.")
    context.obj = named[0] if named else context.obj
    rows = lexforge.copy_store(open_project(context).store, target)
    print(f"Copied {' and '.join(how_many(rows[x], x) for x in ('lexemes', 'decisions'))}.")


@reviewer_app.command("add")
def add_reviewer(context: typer.Context, name: str) -> None:
    """Issue a reviewer's secret. From then on, everyone must sign in."""
    from lexforge.curation.accounts import issue_secret

    print(issue_secret(open_project(context), name))
    say(f"Give this secret to {name}. It is not stored, so it cannot be shown again.")


@reviewer_app.command("revoke")
def revoke_reviewer(context: typer.Context, name: str) -> None:
    """Make a reviewer's secret useless. Their decisions stay."""
    from lexforge.curation.accounts import revoke

    revoke(open_project(context), name)
    print(f"Revoked {name}.")


@reviewer_app.command("list")
def list_reviewers(context: typer.Context, format_: FormatOption = Format.TABLE) -> None:
    """List the accounts."""
    from lexforge.curation.accounts import list_accounts

    rows = [
        {
            "name": each.name,
            "state": "active" if each.secret_hash else "revoked",
            "issued": f"{each.issued_at:%Y-%m-%d}",
        }
        for each in list_accounts(open_project(context))
    ]
    print_rows(rows, format_, ("name", "state", "issued"))
    if not rows:
        say("There are no accounts. Add one with: lexforge reviewer add NAME")


def _outcome(prospect: "Prospect", batch: "Batch") -> str:
    sample = "\nThose cards now come first in: lexforge review" * bool(prospect.needed)
    undoing = f" To take them back: lexforge undo {batch.number}" * bool(batch.decided)
    return f"{prospect.text()}{sample}\nAccepted automatically: {batch.decided:,}.{undoing}"
