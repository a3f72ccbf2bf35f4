"""What programs may rely on. Before a release, add to its pins: python -m tests.compatibility.surface

That also stores a cortex of the present format, if there is none yet.
"""

import dataclasses
import inspect
import json
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import graphnosis
from graphnosis.store.migrations import migrations

HERE = Path(__file__).parent
PINS = HERE / "released.txt"


def take_tour(folder, **options):
    subprocess.run(
        [sys.executable, "-m", "tests.compatibility.tour", folder], cwd=HERE.parents[1], check=True, **options
    )
    return json.loads((folder / "files" / "seen.json").read_text())


def surface(seen):
    """One line for each name, parameter, option, field and tool."""
    lines = set()
    for name in graphnosis.__all__:
        exported = getattr(graphnosis, name)
        lines.add(f"python {name}")
        if dataclasses.is_dataclass(exported):
            lines |= {f"python {name}.{field.name}" for field in dataclasses.fields(exported)}
    for name, method in inspect.getmembers(graphnosis.Cortex, callable):
        if not name.startswith("_"):
            lines.add(f"python Cortex.{name}")
            for place, parameter in enumerate(inspect.signature(method).parameters.values()):
                by_place = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
                lines.add(f"python Cortex.{name}({parameter.name}{f' at {place}' if by_place else ''})")
    for path, command in runpy.run_path(str(HERE.parents[1] / "packaging" / "command_reference.py"))["commands"]():
        lines.add(f"command {path}")
        options = (option for each in command.params for option in (*each.opts, *each.secondary_opts))
        lines |= {
            f"command {path} {option}"
            for option in options
            if option not in ("--cortex", "--json") and option[0] == "-"
        }
    lines |= {f"json {command}: {path}" for command, paths in seen["fields"].items() for path in paths}
    return lines | {
        f"tool {tool}({argument})" for tool, arguments in seen["tools"].items() for argument in ["", *arguments]
    }


def main():
    with tempfile.TemporaryDirectory() as work:
        seen = take_tour(Path(work))
        pinned = set(PINS.read_text().splitlines()) if PINS.exists() else set()
        PINS.write_text("".join(f"{line}\n" for line in sorted(pinned | surface(seen))))
        stored = HERE / f"format-{len(migrations())}"
        if not stored.exists():
            stored.mkdir()
            for name in ("cortex.db", "cortex.key"):
                shutil.copy(Path(work) / "cortex" / name, stored)
            (stored / "readings.json").write_text(json.dumps(seen["readings"]) + "\n")


if __name__ == "__main__":
    main()
