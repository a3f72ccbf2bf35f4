"""Opens the real Map on an existing cortex, pans and zooms at each depth, and prints frame times.

GRAPHNOSIS_PASSPHRASE=... xvfb-run -a python -m tests.benchmarks.map CORTEX_FOLDER
"""

import math
import os
import statistics
import sys
import time
from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import QPointF

from graphnosis.ui.app import application
from graphnosis.ui.tabs.map.tab import MapTab
from graphnosis.ui.window import MainWindow
from tests.ui.driver import Driver

FRAMES = 120


def frame_times(driver, canvas, move):
    times = []
    for frame in range(FRAMES):
        start = time.perf_counter()
        move(frame)
        canvas.repaint()
        times.append(1000 * (time.perf_counter() - start))
        driver.turn()
    canvas.fit()
    slow = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.1f} ms, 95th percentile {slow:.1f} ms, worst {max(times):.1f} ms"


def measure(driver, tab, depth, enter):
    canvas, start = tab.canvas, time.perf_counter()
    enter()
    driver.until(lambda: tab.view and tab.view.place.depth == depth)
    seconds, drawn = time.perf_counter() - start, tab.view.drawn
    if not drawn.nodes:
        sys.exit("This cortex has no communities. Scan it first.")
    print(f"{depth}: {len(drawn.nodes)} nodes, {len(drawn.edges)} edges, {drawn.left_out:,} left out, {seconds:.2f} s")
    driver.settle()
    print(
        "  pan: ", frame_times(driver, canvas, lambda at: canvas.pan(QPointF(math.cos(at / 9), math.sin(at / 9)) * 8))
    )
    print("  zoom:", frame_times(driver, canvas, lambda at: canvas.zoom(1.03 if at < FRAMES / 2 else 1 / 1.03)))


def main():
    application()
    driver = Driver(MainWindow(Path(sys.argv[1]), nullcontext, os.environ["GRAPHNOSIS_PASSPHRASE"]))
    try:
        driver.until(lambda: driver.window.session)
        driver.window.session.scheduler.paused = True
        driver.settle()
        tab = driver.workspace.tab(MapTab)
        measure(driver, tab, "communities", lambda: driver.workspace.show_tab(tab.title))
        for depth in ("members", "neighbourhood"):
            measure(driver, tab, depth, tab.canvas.open_selected)
        driver.show_tab("Check-in")  # or the next run would open on a map that is already drawn
    finally:
        driver.close()


if __name__ == "__main__":
    main()
