"""Start-up and wiring."""

from __future__ import annotations

import ctypes
import gc
import importlib.util
import platform
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QSettings, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from knn_desktop.views.appearance import apply_appearance
from knn_desktop.views.main_window import MainWindow
from knn_desktop.views.theme import LIGHT

if TYPE_CHECKING:
    from knn_desktop.controllers.desktop import Desktop

M_ARENA_MAX = -8


def run(file: str | None) -> int:
    application = make_application()
    window = MainWindow()
    room = application.primaryScreen().availableGeometry()
    if room.width() <= window.width() or room.height() <= window.height():
        window.resize(window.size().boundedTo(room.size()))
        window.showMaximized()
    else:
        window.show()
    application.processEvents()
    desktop = start(window, file)
    sys.excepthook = lambda _kind, error, _traceback: desktop.messages.report(error)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return application.exec()


def make_application(preferences: QSettings | None = None) -> QApplication:
    if platform.libc_ver()[0] == "glibc":
        # One heap for all threads. With one each, what a job has freed is of no use to the next.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    existing = QApplication.instance()
    application = existing if isinstance(existing, QApplication) else QApplication(["knn-desktop"])
    application.setApplicationName("KNN Desktop")
    application.setDesktopFileName("knn-desktop")
    apply_appearance(preferences or _own_preferences())
    # The window's thread waits this long for a busy worker each time it needs Python, many times in each frame.
    sys.setswitchinterval(0.0005)
    return application


def start(window: MainWindow, file: str | None = None, preferences: QSettings | None = None) -> Desktop:
    """Bring a window to life. It can be on screen before this, which waits for pandas to load."""
    from knn_desktop.controllers.desktop import Desktop

    desktop = Desktop(window, preferences or _own_preferences())
    if file:
        desktop.opening.open_file(file)
    else:
        desktop.opening.open_example()
    # The libraries' many objects stay for good. Sweeping them would stall the window now and then.
    gc.freeze()
    return desktop


def write_report(project: str, output: str) -> None:
    """The pictures in a report are the window's own, so a window is opened where nobody sees it."""
    from knn_desktop.batch import keep_apart, progress_line
    from knn_desktop.model.project import open_project

    keep_apart(project, output)
    opened = open_project(project)
    outcomes: list[BaseException | None] = []
    with _unseen_desktop() as desktop, progress_line() as show:
        desktop.jobs.progressed.connect(lambda _doing, fraction: show(fraction))
        for signal_of in (desktop.analysis.refused, desktop.jobs.failed, desktop.reports.finished):
            signal_of.connect(outcomes.append)
        desktop.workspace.open(opened.document, "")
        desktop.window.show_view(opened.view)
        desktop.reports.write(Path(output))
        _wait_until(lambda: bool(outcomes))
    if outcomes[0]:
        raise outcomes[0]


def self_test() -> int:
    """Open the lecture's example, check its matrix on screen and in an export, and see that the fast paths load."""
    import pandas as pd

    from knn_desktop.core.fast.loading import warm_up
    from knn_desktop.model.export import export_predictions

    fast, expected = warm_up(), [[88, 2], [5, 48]]
    with _unseen_desktop() as desktop, tempfile.TemporaryDirectory() as folder:
        desktop.opening.open_example("breast_cancer")
        _wait_until(lambda: desktop.jobs.idle)
        matrix, picture = desktop.window.confusion_panel.table.model(), desktop.window.map_page.plot.regions.picture
        exported = None
        if evaluation := desktop.analysis.evaluation:
            export_predictions(evaluation, Path(folder, "predictions.csv"))
            rows = pd.read_csv(Path(folder, "predictions.csv")).query("split == 'test'")
            exported = pd.crosstab(rows.diagnosis, rows.predicted).to_numpy().tolist()
        checks = {
            "confusion matrix": [[matrix.index(row, column).data() for column in range(2)] for row in range(2)]
            == expected,
            "map": picture is not None and picture.exact and picture.regions.winners.any(),
            "export": exported == expected,
            "fast paths": fast or importlib.util.find_spec("numba") is None,
        }
    for name, passed in checks.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return 0 if all(checks.values()) else 1


@contextmanager
def _unseen_desktop() -> Iterator[Desktop]:
    from knn_desktop.controllers.desktop import Desktop

    # Without a screen, Qt remarks on each thing that it cannot do for a window that nobody sees.
    qInstallMessageHandler(lambda *_: None)
    make_application()
    preferences = _own_preferences()
    apply_appearance(preferences, colours=LIGHT)
    desktop = Desktop(MainWindow(), preferences, recovers=False)
    desktop.window.resize(1440, 900)
    desktop.window.show()
    try:
        yield desktop
    finally:
        desktop.jobs.close()


def _wait_until(done: Callable[[], bool]) -> None:
    while not done():
        loop = QEventLoop()
        QTimer.singleShot(20, loop.quit)
        loop.exec()


def _own_preferences() -> QSettings:
    return QSettings("knn-desktop", "knn-desktop", QApplication.instance())
