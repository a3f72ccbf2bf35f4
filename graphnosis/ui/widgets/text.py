"""A memory's whole text, to read or to edit."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSizeF
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from graphnosis.ui import theme

_ENDLESS_WORD = 2000


def _wrapping(text: str) -> QTextOption.WrapMode:
    """Looking for the end of an endless word afresh on every line takes Qt seconds."""
    endless = max(map(len, text.split()), default=0) > _ENDLESS_WORD
    return QTextOption.WrapMode.WrapAnywhere if endless else QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere


class TextView(QTextEdit):
    """With `tallest` it is as high as its text up to that many pixels, and scrolls beyond."""

    def __init__(self, name: str, text: str = "", tallest: int = 0, role: str = "") -> None:
        super().__init__()
        self._pieces: Sequence[tuple[str, bool]] = ()
        self._tallest = tallest
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.setReadOnly(True)
        self.setAcceptDrops(False)  # a dropped file is for importing
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(0)
        if tallest:
            self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.show_text(text)

    def show_text(self, text: str) -> None:
        self.show_pieces([(text, False)])

    def show_pieces(self, pieces: Sequence[tuple[str, bool]]) -> None:
        """Marked pieces are tinted and underlined, so that colour is not the only sign."""
        if pieces != self._pieces:
            self._pieces = pieces
            if self._tallest and not self.isVisible():  # a guess to lay a dialog out by, until the width is known
                lines = sum(piece.count("\n") + len(piece) // 70 for piece, _ in pieces) + 1
                self._fit(QSizeF(0, lines * 1.25 * self.fontMetrics().lineSpacing()))
            self._write()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and any(marked for _, marked in self._pieces):
            self._write()
        super().changeEvent(event)

    def _write(self) -> None:
        plain, different = QTextCharFormat(), QTextCharFormat()
        different.setBackground(theme.tint("warning"))
        different.setFontUnderline(True)
        self.clear()
        self.setWordWrapMode(_wrapping("".join(piece for piece, _ in self._pieces)))
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        for piece, marked in self._pieces:
            cursor.insertText(piece, different if marked else plain)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(min(int(size.height()) + 4, self._tallest))


class TextEditor(QPlainTextEdit):
    def __init__(self, name: str, text: str = "", hint: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setTabChangesFocus(True)
        self.setWordWrapMode(_wrapping(text))
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def written(self) -> str:
        """Unlike toPlainText, this keeps no-break spaces."""
        return self.document().toRawText().replace("\u2029", "\n")
