"""The one program. It introduces the faces to each other, since none may import another."""

import multiprocessing
import sys
from pathlib import Path


def _window(path: Path | None) -> int:
    from graphnosis.ui.app import run

    return run(path)


def main() -> None:
    multiprocessing.freeze_support()  # in a frozen build, the worker starts through this program
    from graphnosis.cli.app import run
    from graphnosis.cli.invocation import Faces

    sys.exit(run(sys.argv[1:], Faces(window=_window)))


if __name__ == "__main__":
    main()
