"""Peak memory of a process and all that it starts, as Linux's /proc gives it."""

import os
import re
import threading
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def peaks():
    """Yields each process's peak resident megabytes by pid. Their sum is at least the peak of all together."""
    found, done = {}, threading.Event()

    def watch():
        while not done.wait(0.2):
            _note(os.getpid(), found)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield found
    finally:
        done.set()
        watcher.join()
        _note(os.getpid(), found)


def _note(pid, found):
    with suppress(OSError):  # it has just ended
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            found[pid] = int(peak[1]) / 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                _note(int(child), found)
