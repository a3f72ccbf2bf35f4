"""Writes docs/commands.md from the command line's own help."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from graphnosis.cli.app import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
_EVERYWHERE = ("--cortex", "--json", "--help")
_TYPERS_NOTES = re.compile(r"\[required\]|\[x>=0\]|; x>=0")
_OPENING = """# Commands

Generated from the program's help by `packaging/command_reference.py`.

`graphnosis` alone opens the window. Commands take `--cortex DIR`, and `--json` for one JSON document on stdout. They
exit with 0 on success, 2 on wrong usage, and 1 on a failure, which is named in one line on stderr.
"""


def commands(group: Any = None, path: str = "graphnosis") -> Iterator[tuple[str, Any]]:
    for name, command in sorted((group or typer.main.get_command(app)).commands.items()):
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def reference() -> str:
    sections = [_OPENING]
    for path, command in commands():
        context = typer.Context(command, info_name=path)
        usage = " ".join([path, *(piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]")])
        records = filter(None, (parameter.get_help_record(context) for parameter in command.get_params(context)))
        explained = [(name.removesuffix(" <str>"), _TYPERS_NOTES.sub("", text).strip()) for name, text in records]
        options = [f"- `{name}`: {text}\n" for name, text in explained if text and not name.startswith(_EVERYWHERE)]
        usage = re.sub(r"\{(.*?)\}", lambda argument: argument[1].upper(), usage)
        summary = " ".join(command.help.split())
        sections.append(f"### `{usage}`\n\n{summary}\n" + "\n" * bool(options) + "".join(options))
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
