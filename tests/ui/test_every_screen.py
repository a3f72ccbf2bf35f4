"""What must hold on every tab."""

import threading
from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QScrollArea, QTextEdit, QWidget

from graphnosis.cortex import goals, sample
from graphnosis.cortex.beliefs import keeping
from graphnosis.store.database import Database
from graphnosis.ui import theme
from graphnosis.ui.workspace import TABS
from tests.support import save, scan

MARKUP = "<h1>R&D</h1><img src=x width=9000>"
AWKWARD = {
    "markup": f"{MARKUP} <b>bold</b> &amp; more",
    "right to left": "\u202eשלום עולם مرحبا بالعالم 🙂 " * 20,
    "long word": "x" * 5000,
    "longest": "A sentence that goes on. " * 3999,
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_text_stays_text_and_breaks_no_layout(unlock, core, kind):
    text, name = AWKWARD[kind], AWKWARD[kind][:200].strip()
    first, _ = save(core, text, f"{text} And a tail.", engram=name, source=name)
    keeping.track(core, first)
    goals.add(core, name, name)
    scan(core)
    driver = unlock()
    screens = [partial(driver.show_tab, tab.title) for tab in TABS]
    for show in (*screens, partial(driver.fill, "Search or ask", f"{name} tail")):
        show()
        driver.window.grab()
        assert (driver.window.width(), driver.window.height()) == (1100, 700)
        assert driver.workspace.minimumSizeHint().width() <= 1100
        for area in driver.window.findChildren(QScrollArea):
            assert not area.isVisible() or area.widget().width() <= area.viewport().width()
    assert {label.textFormat() for label in driver.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert not [widget for widget in driver.window.findChildren(QWidget) if "<" in widget.toolTip()]
    assert text in [view.toPlainText() for view in driver.window.findChildren(QTextEdit)]


def test_an_ampersand_in_a_menu_is_not_a_mnemonic(unlock, core):
    save(core, "The wifi password is tulipgarden.", "The wifi password is tulipGarden.", source="R&D")
    scan(core)
    menu = unlock().find("Keep both on many…").findChild(QMenu)
    assert menu.actions()[-1].text() == "Every card from R&&D"


def test_every_control_is_named_and_reached_by_tab_and_none_reads_on_the_gui_thread(unlock, core, monkeypatch):
    sample.fill(core)
    threads, using = set(), Database._using
    monkeypatch.setattr(Database, "_using", lambda self: threads.add(threading.current_thread()) or using(self))
    driver = unlock()
    for tab in TABS:
        driver.show_tab(tab.title)
        driver.press("Tab")
        controls = {
            widget
            for widget in driver.window.findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and not widget.focusProxy()
            and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        }  # fmt: skip
        assert [w for w in controls if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))] == []
        reached = set()
        for _ in controls:
            driver.window.focusNextPrevChild(True)
            reached.add(QApplication.focusWidget())
        assert [widget.accessibleName() for widget in controls - reached] == []
    assert threads
    assert threading.main_thread() not in threads


def luminance(colour):
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("dark", [False, True])
def test_text_has_the_contrast_that_wcag_asks_for(dark):
    table = theme.colours(dark)
    inks = ("text", "muted", "accent", "good", "warning", "danger")
    pairs = [(ink, ground) for ink in inks for ground in ("window", "surface", "raised", "accent_tint")]
    pairs += [(ink, f"{ink}_tint") for ink in inks[2:]] + [("on_accent", "accent_fill"), ("text", "warning_tint")]
    for pair in pairs:
        low, high = sorted(luminance(table[name]) for name in pair)
        assert (high + 0.05) / (low + 0.05) >= 4.5, pair


def test_the_colours_follow_the_system(app):
    for scheme, dark in ((Qt.ColorScheme.Dark, True), (Qt.ColorScheme.Light, False)):
        app.styleHints().colorSchemeChanged.emit(scheme)
        assert app.palette().window().color().name() == theme.colours(dark)["window"]
