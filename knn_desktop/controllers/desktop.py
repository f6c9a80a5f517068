"""All the controllers of one window."""

from PySide6.QtCore import QSettings

from knn_desktop.controllers.analysis import Analysis
from knn_desktop.controllers.checking import CheckController
from knn_desktop.controllers.choosing_k import CurveController
from knn_desktop.controllers.context import Context
from knn_desktop.controllers.exporting import ExportController
from knn_desktop.controllers.jobs import Jobs
from knn_desktop.controllers.map import MapController
from knn_desktop.controllers.messages import MessageController
from knn_desktop.controllers.noticeboard import Noticeboard
from knn_desktop.controllers.opening import OpeningController
from knn_desktop.controllers.query import QueryController
from knn_desktop.controllers.rows import RowsController
from knn_desktop.controllers.scores import ScoresController
from knn_desktop.controllers.searching import SearchController
from knn_desktop.controllers.setup import SetupController
from knn_desktop.controllers.shown_rows import ShownRowsController
from knn_desktop.controllers.workspace import Workspace
from knn_desktop.views.main_window import MainWindow


class Desktop:
    def __init__(self, window: MainWindow, preferences: QSettings) -> None:
        self.window = window
        self.workspace, self.jobs = Workspace(window), Jobs(window)
        self.analysis = Analysis(self.workspace, self.jobs)
        context = Context(window, self.workspace, self.jobs, self.analysis, Noticeboard(window.notices), preferences)
        self.messages = MessageController(context)
        self.opening = OpeningController(context)
        for controller in (
            SetupController,
            QueryController,
            MapController,
            ShownRowsController,
            ScoresController,
            CurveController,
            SearchController,
            CheckController,
            RowsController,
            ExportController,
        ):
            controller(context)
        window.closed.connect(self.jobs.close)
