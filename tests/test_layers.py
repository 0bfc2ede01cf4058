import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LIBRARIES = {"apertium_dix", "corpora"}
# A package may import from earlier ones only.
ORDER = [
    *("errors", "progress", "files", "languages", "lexicon", "tagsets", "store", "project"),
    *("learning", "counting", "formats", "importers", "discovery", "ranking", "tagging"),
    *("curation", "segmentation", "exporters", "demo", "review", "cli", "__main__", "__init__"),
]


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_run_one_way():
    for path in (ROOT / "lexforge").rglob("*.py"):
        home = path.relative_to(ROOT / "lexforge").with_suffix("").parts[0]
        for package, *inside in imports_of(path):
            if package == "lexforge" and inside and home not in ("demo", "cli"):
                assert ORDER.index(inside[0]) <= ORDER.index(home), f"{path} imports {inside[0]}"
            assert package != "sqlalchemy" or home == "store", f"{path} knows SQL"


def test_no_modules_import_each_other_even_inside_functions():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for package in LIBRARIES | {"lexforge"}
        for path in (ROOT / package).rglob("*.py")
    }

    def module_of(names):
        return ".".join(names if ".".join(names) in paths else names[:-1])

    imported = {name: {*map(module_of, imports_of(path))} - {name} for name, path in paths.items()}
    TopologicalSorter(imported).prepare()  # its CycleError names the modules


@pytest.mark.parametrize("library", sorted(LIBRARIES))
def test_the_libraries_stand_alone(library):
    used = {names[0] for path in (ROOT / library).rglob("*.py") for names in imports_of(path)}
    assert used & (LIBRARIES | {"lexforge"}) == {library}


def test_the_command_line_starts_without_heavy_libraries():
    script = "import sys, lexforge.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "polars", "sqlalchemy", "sklearn", "streamlit", "torch"} & set(loaded)
