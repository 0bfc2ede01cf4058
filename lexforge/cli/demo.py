"""`lexforge demo`."""

import shlex
import shutil
import sys
from pathlib import Path

import typer

from lexforge import progress

app = typer.Typer()

_NEXT_STEPS = {
    "review": "decide on the remaining words, in a browser",
    "predict romobilom": "candidates for one word",
    "add romobil --like prozor": "add a lexeme by hand",
    "audit": "entries that the text shows to be wrong",
    "export dix -o grown.dix": "the dictionary with its additions",
}


@app.command()
def demo(context: typer.Context) -> None:
    """Run the whole loop on a bundled Croatian sample, and leave a store to review."""
    from lexforge.demo import demo_store, run_demo
    from lexforge.project import DEFAULT_STORE

    progress.show(False)
    store = demo_store(context.obj)
    for line in run_demo(store):
        print(line, flush=True)

    command = "lexforge"
    if store != str(DEFAULT_STORE):
        command += f" --store {'URL' if '://' in store else shlex.quote(store)}"
    print("\nNext, try:")
    if not shutil.which("lexforge") and sys.prefix != sys.base_prefix:
        print(f"   source {shlex.quote(str(Path(sys.prefix, 'bin', 'activate')))}")
    for step, purpose in _NEXT_STEPS.items():
        print(f"   {command} {step:28} # {purpose}")
