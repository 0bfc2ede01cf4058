"""docs/commands.md is made from the commands' help. Run this file to write it again."""

import re
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from typer.main import get_command

from lexforge.cli import app

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs" / "commands.md"
INTRODUCTION = """# Commands

Results go to standard output, and progress to standard error. A failure is a message and a non-zero
exit status. This page is written by `python tests/cli/test_reference.py`.

Many commands share these, and name them in brackets:
"""
PLAIN = {
    r"<(int|float)( range)?>": "N",
    r"<(path|list\[Path])>": "PATH",
    r"<(str|list\[str])>": "TEXT",
    r"[<>]": "",
}


def commands(command=None, name="lexforge"):
    command = command or get_command(app)
    children = getattr(command, "commands", {})
    if not children or name == "lexforge":
        yield name, command
    for child_name, child in children.items():
        yield from commands(child, f"{name} {child_name}")


def records(command):
    """Each parameter as `--help` has it, but without Python's types."""
    for parameter in command.params:
        flags, text = parameter.get_help_record(command.context_class(command))
        if parameter.param_type_name == "argument":
            flags = flags.partition(" <")[0].strip(".").upper()
        for kind, shown in PLAIN.items():
            flags = re.sub(kind, shown, flags)
        text = re.sub(r"\[required]|(; )?x>=1(?=])", "", text).removesuffix("[]")
        yield parameter, (flags, " ".join(text.split()))


def listing(described):
    """Neighbours that do the same share a line."""
    for text, group in groupby(described, key=itemgetter(1)):
        yield f"- {', '.join(f'`{flags}`' for flags, _ in group)} {text}".rstrip()


def section(name, command, shared):
    usage, own = [name], []
    for parameter, (flags, text) in records(command):
        is_argument = parameter.param_type_name == "argument"
        if is_argument:
            word = flags if parameter.required or "[" in flags else f"[{flags}]"
            usage.append(word + "..." * (parameter.nargs == -1))
        elif parameter.required:
            usage.append(flags.rpartition(", ")[2])
        elif (flags, text) in shared:
            usage.append(f"[{parameter.opts[0]}]")
        if (flags, text) not in shared and (text or not is_argument):
            own.append((flags, text))
    lines = [f"## {name}", "", *([f"    {' '.join(usage)}", ""] if usage[1:] else [])]
    return "\n".join([*lines, command.help.strip(), "", *listing(own)]).rstrip() + "\n"


def reference():
    uses = Counter(record for _, each in commands() for _, record in records(each) if record[1])
    shared = [record for record, number in uses.items() if number >= 5]
    top = "\n".join([INTRODUCTION, *listing(shared), ""])
    return "\n".join([top, *(section(*each, shared) for each in commands())])


def test_the_reference_has_every_command_and_option():
    parts = re.split(r"^## (.*)\n", REFERENCE.read_text("utf-8"), flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    assert set(sections) == {name for name, _ in commands()}
    for name, command in commands():
        flags = [flag for each in command.params for flag in each.opts if flag.startswith("--")]
        assert [flag for flag in flags if flag not in sections[name]] == [], name


def test_links_in_the_manual_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {name}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in anchors, f"{page.name} links to {name}#{anchor}"


if __name__ == "__main__":
    REFERENCE.write_text(reference(), "utf-8")
