"""The window, and where each panel goes in it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QScrollArea, QSplitter

from knn_desktop.text import tr
from knn_desktop.views.actions import Actions
from knn_desktop.views.confusion_panel import ConfusionPanel
from knn_desktop.views.curve_page import CurvePage
from knn_desktop.views.data_panel import DataPanel
from knn_desktop.views.dialogs import show_about
from knn_desktop.views.errors_panel import ErrorsPanel
from knn_desktop.views.feature_panel import FeaturePanel
from knn_desktop.views.guide_page import GuidePage
from knn_desktop.views.layouts import GAP, ScrollingColumn, column
from knn_desktop.views.map.page import MapPage
from knn_desktop.views.map.space import SpacePage
from knn_desktop.views.model_panel import ModelPanel
from knn_desktop.views.notice_strip import NoticeStrip
from knn_desktop.views.present_bar import PresentBar
from knn_desktop.views.rows_table import RowsTable
from knn_desktop.views.status_bar import StatusBar
from knn_desktop.views.tabbed_card import TabbedCard
from knn_desktop.views.testing_panel import TestingPanel
from knn_desktop.views.threshold_page import ThresholdPage
from knn_desktop.views.why_panel import WhyPanel
from knn_desktop.views.widgets import Choice


class MainWindow(QMainWindow):
    file_dropped = Signal(str)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("KNN Desktop[*]")
        # Calls what it is given, once the user has agreed to leave any unsaved work.
        self.leave: Callable[[Callable[[], object]], object] = lambda then: then()
        self._may_close = False
        self.setAcceptDrops(True)
        self.commands = Actions(self)
        self.status = StatusBar()
        self.setStatusBar(self.status)

        self.data_panel, self.feature_panel = DataPanel(), FeaturePanel()
        self.model_panel, self.testing_panel = ModelPanel(), TestingPanel()
        self.notices = NoticeStrip()
        self.map_page = MapPage()
        self.data_table = RowsTable("data", tr("Data"))
        self.predictions_table = RowsTable("predictions", tr("Predictions"))
        self.centre = TabbedCard("tabs", tr("Views"))
        self.centre.add_page(tr("Map"), self.map_page, self.map_page.controls)
        self.space_page = SpacePage()
        self.centre.add_page(tr("3-D"), self.space_page, self.space_page.controls)
        self.data_table.rows.editable = True
        self.centre.add_page(tr("Data"), self.data_table)
        self.predicted_rows = Choice(
            "predicted_rows", tr("Rows shown and exported"), explained=tr("Which rows are shown here, and exported.")
        )
        self.predicted_rows.setMinimumContentsLength(18)
        self.centre.add_page(tr("Predictions"), self.predictions_table, column(self.predicted_rows))
        self.why_panel, self.confusion_panel = WhyPanel(), ConfusionPanel()
        self.errors_panel = ErrorsPanel()
        self.curve_page, self.threshold_page = CurvePage(), ThresholdPage()
        self.tuning = TabbedCard("lower_tabs", tr("Tuning"))
        self.tuning.add_page(tr("Choosing K"), self.curve_page, self.curve_page.controls)
        self.tuning.add_page(tr("Threshold"), self.threshold_page)
        self.steps_page, self.lesson_page = (
            GuidePage("steps", tr("Step through"), plays=True),
            GuidePage("lesson", tr("Lesson")),
        )
        for page in (self.steps_page, self.lesson_page):
            self.tuning.add_page(page.accessibleName(), page, page.controls)
        for optional in (self.threshold_page, self.steps_page, self.lesson_page):
            self.tuning.offer_page(optional, False)
        self.present_bar = PresentBar()
        self._lay_out()

        self.commands.quit.triggered.connect(self.close)
        self.commands.about.triggered.connect(lambda: show_about(self))
        self.commands.fit.triggered.connect(self.map_page.plot.show_everything)
        self.commands.zoom_in.triggered.connect(lambda: self.map_page.plot.zoom(1 / 1.4))
        self.commands.zoom_out.triggered.connect(lambda: self.map_page.plot.zoom(1.4))
        for position, action in enumerate(self.commands.tabs):
            action.triggered.connect(lambda _checked=False, position=position: self.centre.turn_to_tab(position))
        self.map_page.plot.setFocus()

    def present(self, on: bool) -> None:
        """Full screen, with only the map, K and the vote."""
        self.centre.show_page(self.map_page)
        chrome = (
            self.menuBar(),
            self.commands.toolbar,
            self.status,
            self.tuning,
            self.centre.tabs,
            self.map_page.controls,
        )
        for part in (*chrome, *self._sides):
            part.setVisible(not on)
        self.present_bar.setVisible(on)
        self.notices.show_only_problems(on)
        self.map_page.magnify(1.8 if on else 1.0)
        self.setWindowState(
            self.windowState() | Qt.WindowState.WindowFullScreen
            if on
            else self.windowState() & ~Qt.WindowState.WindowFullScreen
        )
        self.map_page.plot.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if files := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            event.acceptProposedAction()
            self.file_dropped.emit(files[0])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.tuning.setFixedHeight(max(150, self.height() // 4))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.leave(self._allow_closing)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.closed.emit()

    def _allow_closing(self) -> None:
        self._may_close = True
        # After saving, the close that asked is long over.
        QTimer.singleShot(0, self, lambda: self.isVisible() and self.close())

    def view_state(self) -> dict[str, Any]:
        return {"tab": self.centre.tabs.currentIndex(), "range": self.map_page.plot.chosen_range()}

    def show_view(self, view: dict[str, Any]) -> None:
        self.map_page.plot.next_range = view.get("range")
        self.centre.turn_to_tab(view.get("tab", 0))

    def _lay_out(self) -> None:
        splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        splitter.addWidget(
            ScrollingColumn(
                column(
                    self.data_panel,
                    self.feature_panel,
                    self.model_panel,
                    self.testing_panel,
                    growing=self.feature_panel,
                )
            )
        )
        splitter.addWidget(column(self.notices, self.centre, self.tuning, self.present_bar, growing=self.centre))
        splitter.addWidget(
            ScrollingColumn(column(self.why_panel, self.confusion_panel, self.errors_panel, growing=self.why_panel))
        )
        for position, (width, stretch) in enumerate([(240, 1), (420, 8), (320, 2)]):
            if part := splitter.widget(position):
                part.setMinimumWidth(width)
            splitter.setStretchFactor(position, stretch)
        self._sides = splitter.findChildren(QScrollArea, options=Qt.FindChildOption.FindDirectChildrenOnly)
        splitter.setSizes([250, 724, 360])
        holder = column(splitter)
        holder.setContentsMargins(GAP, GAP, GAP, 0)
        self.setCentralWidget(holder)
        self.resize(1366, 768)
