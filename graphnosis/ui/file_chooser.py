"""Asking for a file or a folder, without leaving a trace of the choice."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QDir, Qt
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from graphnosis.ui import theme

FILE, FILES = QFileDialog.FileMode.ExistingFile, QFileDialog.FileMode.ExistingFiles
FOLDER, NEW = QFileDialog.FileMode.Directory, QFileDialog.FileMode.AnyFile
# Qt's own arrows are black, and vanish in the dark.
_ARROWS = {"backButton": "back", "forwardButton": "forward", "toParentButton": "up"}


def choose_paths(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, chosen: Callable[[list[str]], object], name: str = ""
) -> None:
    """For something NEW, `name` is suggested, and the chooser asks before a file is replaced."""
    chooser = QFileDialog(parent, title, QDir.homePath())
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # A Linux desktop's own chooser adds what was picked to a plaintext list of recent files.
    chooser.setOption(QFileDialog.Option.DontUseNativeDialog, sys.platform == "linux")
    chooser.setFileMode(mode)
    if mode == NEW:
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.selectFile(name)
    for button in chooser.findChildren(QToolButton):
        if arrow := _ARROWS.get(button.objectName()):
            button.setIcon(theme.icon(arrow, "text"))
    chooser.resize(780, 500)
    chooser.filesSelected.connect(chosen)
    chooser.open()
