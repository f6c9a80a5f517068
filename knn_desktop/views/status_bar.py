"""The line at the foot of the window: the counts of rows, and the progress of long work."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from knn_desktop.text import tr
from knn_desktop.views.layouts import row
from knn_desktop.views.widgets import OneLine, button, label, named


class StatusBar(QStatusBar):
    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.summary = named(OneLine("muted"), "summary", tr("Rows in use"))
        self._doing = label(role="muted")
        self._bar = named(QProgressBar(), "progress", tr("Progress"))
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(140)
        self._progress = QWidget()
        self._progress.setLayout(
            row(self._doing, self._bar, button(tr("Cancel"), "cancel", self.cancelled.emit, role="link"))
        )
        self._progress.hide()
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 6, 0)
        self.setFixedHeight(24)
        self.addWidget(self.summary, 1)
        self.check = named(label(role="muted"), "data_check", tr("Data check"))
        self.addPermanentWidget(self._progress)
        self.addPermanentWidget(self.check)

    def show_progress(self, doing: str, fraction: float) -> None:
        self._doing.setText(doing)
        self._bar.setValue(round(fraction * 100))
        self._progress.setVisible(bool(doing))
