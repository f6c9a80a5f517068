"""The real window, timed from the event to the painted frame. It needs a screen: `xvfb-run` will do."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import knn_desktop as knn
from benchmarks.common import as_frame, clusters, line, ms, table
from knn_desktop.app import make_application
from knn_desktop.model.editing import with_noise_features
from knn_desktop.model.generating import generated
from tests.robot import LEFT, Robot, roll_wheel

LAUNCH = """
import os, sys, time
from knn_desktop.views.main_window import MainWindow
from knn_desktop.views.map.regions import RegionLayer
def painted(window, event, seen=[]):
    if not seen:
        seen.append(print(time.time()))
def draw(layer, painter):
    if layer.picture:
        print(time.time(), flush=True)
        os._exit(0)
MainWindow.paintEvent, RegionLayer.draw = painted, draw
from knn_desktop.__main__ import main
main([])
"""


class Times(NamedTuple):
    drag: float
    first_picture: float
    exact_picture: float
    undo: float
    pan_frame: float
    zoom_frame: float
    stall: float


class Stopwatch:
    """Notes what each frame of the map shows, and the longest time for which the window did not answer."""

    def __init__(self, robot: Robot) -> None:
        self.robot, self.plot = robot, robot.plot
        self.frames, self.stall, self._last = 0, 0.0, time.perf_counter()
        self.shown: tuple = (None, None)
        draw = self.plot.star.draw

        def noted(painter: object) -> None:
            draw(painter)
            self.frames, self.shown = self.frames + 1, (self.plot.star.star, self.plot.regions.picture)

        self.plot.star.draw = noted
        self._timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self) -> None:
        now = time.perf_counter()
        self.stall, self._last = max(self.stall, now - self._last), now

    def until(self, done: Callable[[], object], started: float) -> float:
        while not done():
            assert time.perf_counter() - started < 120, "the window never showed the change"
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        return time.perf_counter() - started

    def drag(self) -> float:
        at, times = self.robot.on_map(self.plot.star.star.x, self.plot.star.star.y), []
        QTest.mousePress(self.plot.viewport(), LEFT, pos=at)
        for step in range(1, 21):
            star, started = self.plot.star.star, time.perf_counter()
            QTest.mouseMove(self.plot.viewport(), at + QPoint(step % 2 * 9 + 3, step))
            times.append(self.until(lambda star=star: self.shown[0] is not star, started))
        QTest.mouseRelease(self.plot.viewport(), LEFT)
        self.robot.wait()
        return median(times)

    def change(self, act: Callable[[], object]) -> tuple[float, float]:
        """The time to the first picture, and to the exact picture and the matrix."""
        old, analysis, started = self.plot.regions.picture, self.robot.desktop.analysis, time.perf_counter()
        act()
        first = self.until(lambda: self.shown[1] is not old, started)
        last = self.until(lambda: self.shown[1].exact and analysis.evaluation, started)
        self.robot.wait(600)
        return first, last

    def change_k(self) -> tuple[float, float]:
        times = [self.change(lambda k=k: self.robot["k"].setValue(k)) for k in (6, 9, 15, 25, 5)]
        return median(first for first, _ in times), median(last for _, last in times)

    def frame_after(self, move: Callable[[int], object]) -> float:
        """The mean time from a move of the view to its frame."""
        times = []
        for step in range(1, 31):
            frames, started = self.frames, time.perf_counter()
            move(step)
            times.append(self.until(lambda frames=frames: self.frames > frames, started))
        return mean(times)

    def pan(self) -> float:
        view = self.plot.viewport()
        at = view.rect().topRight() + QPoint(-30, 40)
        QTest.mousePress(view, LEFT, pos=at)
        seconds = self.frame_after(lambda step: QTest.mouseMove(view, at + QPoint(-5 - 2 * step, step)))
        QTest.mouseRelease(view, LEFT)
        self.robot.act("fit")
        return seconds

    def zoom(self) -> float:
        """Ten notches of the wheel inwards, then twenty outwards."""
        view = self.plot.viewport()
        seconds = self.frame_after(lambda step: roll_wheel(view, view.rect().center(), 1 if step <= 10 else -1))
        self.robot.act("fit")
        return seconds

    def turn(self) -> float:
        space, started = self.robot["space"], time.perf_counter()
        for _ in range(30):
            space.rotate_by(0.02, 0)
            space.viewport().repaint()
        return 30 / (time.perf_counter() - started)

    def times(self) -> Times:
        self.robot.wait(600)
        self.plot.viewport().repaint()
        self.stall = 0.0
        drag, (first, exact) = self.drag(), self.change_k()
        undo = self.change(self.robot.window.commands.undo.trigger)[1]
        return Times(drag, first, exact, undo, self.pan(), self.zoom(), self.stall)

    def each_choice(self, name: str) -> Iterator[tuple[str, Times]]:
        choice = self.robot[name]
        for position in range(choice.count()):
            choice.setCurrentIndex(position)
            if self.robot["p"].isVisible():
                self.robot["p"].setValue(1.5)
            yield choice.currentText(), self.times()
        choice.setCurrentIndex(0)


def row(name: str, *runs: Times) -> None:
    """The worst of the runs, column by column."""
    *changes, pan, zoom, stall = map(max, zip(*runs, strict=True))
    line(name, *map(ms, changes), f"{1 / pan:.0f}", f"{1 / zoom:.0f}", ms(stall))


def rows_by_setting(name: str, watch: Stopwatch) -> None:
    for metric, times in watch.each_choice("metric"):
        row(f"{name}, {metric}", times)
    row(f"{name}, worst weighting", *(times for _, times in watch.each_choice("weights")))


def peak_memory() -> str:
    return f"{int(re.search(r'VmHWM:.*?([0-9]+)', Path('/proc/self/status').read_text())[1]) / 1000:,.0f} MB"


def written(folder: str, rows: int) -> Path:
    """A file made by another process, whose memory does not count."""
    path = Path(folder, f"{rows}.csv")
    subprocess.run([sys.executable, "-m", "benchmarks.window", str(path), str(rows)], check=True)
    return path


def measure() -> None:
    # SciPy is here as a peer. Installing the program does not bring it, and numba would load it if it could.
    sys.modules["scipy"] = None
    make_application()
    knn.warm_up()
    with tempfile.TemporaryDirectory() as name:
        robot = Robot(Path(name))
        watch = Stopwatch(robot)
        table(
            "Data and settings",
            "Drag",
            "K: first picture",
            "K: exact, and matrix",
            "Undo",
            "Pan, frames/s",
            "Zoom, frames/s",
            "Longest stall",
        )
        row("Penguins", watch.times())
        robot.act("breast_cancer")
        rows_by_setting("Breast cancer, components", watch)
        robot.act("penguin_mass")
        row("Penguin mass, regression", watch.times())
        robot.act("credit_default")
        robot.choose("scaling", "Standardise")
        rows_by_setting("Default, slice", watch)
        robot.click("only_these_two")
        rows_by_setting("Default, two features", watch)
        robot.desktop.opening.open_file(written(name, 10_000))
        row("10,000 rows × 10, components", watch.times())
        small = peak_memory()
        robot.desktop.workspace.open(with_noise_features(generated("blobs", 100_000, 0.2, 0.5, 1), 1), "")
        robot.wait(600)
        robot.act("show_space")
        turning = watch.turn()
        robot.act("show_map")
        path = written(name, 1_000_000)
        robot.wait()
        watch.stall = 0.0
        robot.desktop.opening.open_file(path)
        robot.wait(600)
        opening = watch.stall
        row("A million rows × 10, components", watch.times())
        print(f"\nPeak memory: {small} up to 10,000 rows, {peak_memory()} with the million.")
        print(f"Longest stall while the million is opened: {ms(opening)}.")
        print(f"Turning 100,000 rows in 3-D: {turning:.0f} frames/s.")
        robot.close()


def window() -> None:
    with tempfile.TemporaryDirectory() as empty:
        started = time.time()
        said = subprocess.run(
            [sys.executable, "-c", LAUNCH], env=os.environ | {"XDG_CACHE_HOME": empty}, capture_output=True, text=True
        ).stdout
    shown, painted = (ms(float(moment) - started) for moment in said.split())
    print(f"\nFirst launch, with nothing compiled: window after {shown}, penguins painted after {painted}.", flush=True)
    # In a process of its own, so that the peak memory is the window's.
    subprocess.run([sys.executable, "-m", "benchmarks.window"], check=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        values, labels = clusters(int(sys.argv[2]), 10, seed=11)
        as_frame(values.round(4), labels).to_csv(sys.argv[1], index=False)
    else:
        measure()
