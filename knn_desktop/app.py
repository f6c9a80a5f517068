"""Start-up and wiring."""

from __future__ import annotations

import gc
import signal
import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from knn_desktop.views.main_window import MainWindow
from knn_desktop.views.theme import apply_theme

if TYPE_CHECKING:
    from knn_desktop.controllers.desktop import Desktop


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


def make_application() -> QApplication:
    existing = QApplication.instance()
    application = existing if isinstance(existing, QApplication) else QApplication(["knn-desktop"])
    application.setApplicationName("KNN Desktop")
    application.setDesktopFileName("knn-desktop")
    apply_theme(application)
    # The window's thread waits this long for a busy worker each time it needs Python, many times in each frame.
    sys.setswitchinterval(0.0005)
    return application


def start(window: MainWindow, file: str | None = None, preferences: QSettings | None = None) -> Desktop:
    """Bring a window to life. It can be on screen before this, which waits for pandas to load."""
    from knn_desktop.controllers.desktop import Desktop

    desktop = Desktop(window, preferences or QSettings("knn-desktop", "knn-desktop", window))
    if file:
        desktop.opening.open_file(file)
    else:
        desktop.opening.open_example()
    # The libraries' many objects stay for good. Sweeping them would stall the window now and then.
    gc.freeze()
    return desktop
