"""The colours, in light and dark."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from graphnosis.ui import theme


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
