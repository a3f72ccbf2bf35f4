import os
import signal
import subprocess
import sys

from tests.support import PASSPHRASE

PROGRAM = """
import sys
from contextlib import contextmanager
from pathlib import Path
from graphnosis.ui.app import run

@contextmanager
def listen(core):
    print("listening", flush=True)
    yield
    print("left", flush=True)

sys.exit(run(Path(sys.argv[1]), listen))
"""


def test_the_app_unlocks_from_the_environment_and_closes_in_order_when_told_to_stop(core):
    environment = os.environ | {"GRAPHNOSIS_PASSPHRASE": PASSPHRASE, "QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-c", PROGRAM, str(core.folder)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as app:
        assert app.stdout.readline() == "listening\n"
        app.send_signal(signal.SIGTERM)
        said, complaints = app.communicate(timeout=60)
    assert (said, app.returncode) == ("left\n", 0)
    assert "Traceback" not in complaints
