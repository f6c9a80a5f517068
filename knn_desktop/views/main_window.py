"""The window, and where each panel goes in it."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QSplitter

from knn_desktop.text import tr
from knn_desktop.views.actions import Actions
from knn_desktop.views.confusion_panel import ConfusionPanel
from knn_desktop.views.curve_page import CurvePage
from knn_desktop.views.data_panel import DataPanel
from knn_desktop.views.dialogs import show_about
from knn_desktop.views.errors_panel import ErrorsPanel
from knn_desktop.views.feature_panel import FeaturePanel
from knn_desktop.views.map.page import MapPage
from knn_desktop.views.model_panel import ModelPanel
from knn_desktop.views.notice_strip import NoticeStrip
from knn_desktop.views.rows_table import RowsTable
from knn_desktop.views.status_bar import StatusBar
from knn_desktop.views.tabbed_card import TabbedCard
from knn_desktop.views.testing_panel import TestingPanel
from knn_desktop.views.threshold_page import ThresholdPage
from knn_desktop.views.why_panel import WhyPanel
from knn_desktop.views.widgets import GAP, Choice, column, scrolling


class MainWindow(QMainWindow):
    file_dropped = Signal(str)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("KNN Desktop")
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
        self.tuning.offer_page(self.threshold_page, False)
        self._lay_out()

        self.commands.quit.triggered.connect(self.close)
        self.commands.about.triggered.connect(lambda: show_about(self))
        self.commands.fit.triggered.connect(self.map_page.plot.show_everything)
        self.commands.zoom_in.triggered.connect(lambda: self.map_page.plot.zoom(1 / 1.4))
        self.commands.zoom_out.triggered.connect(lambda: self.map_page.plot.zoom(1.4))
        for position, action in enumerate(self.commands.tabs):
            action.triggered.connect(
                lambda _checked=False, position=position: self.centre.tabs.setCurrentIndex(position)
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
        self.closed.emit()
        super().closeEvent(event)

    def _lay_out(self) -> None:
        splitter = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        splitter.addWidget(
            scrolling(
                column(
                    self.data_panel,
                    self.feature_panel,
                    self.model_panel,
                    self.testing_panel,
                    growing=self.feature_panel,
                )
            )
        )
        splitter.addWidget(column(self.notices, self.centre, self.tuning, growing=self.centre))
        splitter.addWidget(
            scrolling(column(self.why_panel, self.confusion_panel, self.errors_panel, growing=self.why_panel))
        )
        for position, (width, stretch) in enumerate([(240, 1), (420, 8), (320, 2)]):
            if part := splitter.widget(position):
                part.setMinimumWidth(width)
            splitter.setStretchFactor(position, stretch)
        splitter.setSizes([250, 724, 360])
        holder = column(splitter)
        holder.setContentsMargins(GAP, GAP, GAP, 0)
        self.setCentralWidget(holder)
        self.resize(1366, 768)
