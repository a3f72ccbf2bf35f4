"""Starts the window."""

import gc
import os
import signal
import sys
from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication

from graphnosis.ui import theme
from graphnosis.ui.keeper import Listen
from graphnosis.ui.window import MainWindow

# Painting crosses into Python many times a frame, and each time may wait this long for a working thread.
_SWITCH_SECONDS = 0.0005


def run(path: Path | None, listen: Listen = nullcontext) -> int:
    """`path` None opens the sample. `listen` serves assistants for as long as this window tends the cortex."""
    app = application()
    _quit_on_signals(app)
    window = MainWindow(path, listen, os.environ.pop("GRAPHNOSIS_PASSPHRASE", None))
    window.show()
    try:
        return app.exec()
    finally:
        window.shut_down()


def application() -> QApplication:
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else QApplication(sys.argv[:1])
    app.setApplicationName("Graphnosis")
    app.setDesktopFileName("graphnosis")
    # Qt's file dialog saves the folders that it visited. This gives it nowhere to write.
    for form in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):
        QSettings.setPath(form, QSettings.Scope.UserScope, os.devnull)
    theme.follow_system(app)
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # a full collection stops every thread, and need not walk the modules each time
    return app


def _quit_on_signals(app: QApplication) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, app.exit))
    # Python runs a signal's handler only when Qt's loop calls into it.
    waker = QTimer(app)
    waker.timeout.connect(lambda: None)
    waker.start(300)
