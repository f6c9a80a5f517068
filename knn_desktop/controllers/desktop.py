"""All the controllers of the window."""

from PySide6.QtCore import QSettings, QTimer

from knn_desktop.controllers.analysis import Analysis
from knn_desktop.controllers.arithmetic import ArithmeticController
from knn_desktop.controllers.checking import CheckController
from knn_desktop.controllers.choosing_k import CurveController
from knn_desktop.controllers.comparing import CompareController
from knn_desktop.controllers.context import Context
from knn_desktop.controllers.drawing import DrawingController
from knn_desktop.controllers.editing import DataController
from knn_desktop.controllers.exporting import ExportController
from knn_desktop.controllers.jobs import Jobs
from knn_desktop.controllers.lessons import LessonController
from knn_desktop.controllers.map import MapController
from knn_desktop.controllers.messages import MessageController
from knn_desktop.controllers.noticeboard import Noticeboard
from knn_desktop.controllers.opening import OpeningController
from knn_desktop.controllers.playing_k import SweepController
from knn_desktop.controllers.presenting import PresentController
from knn_desktop.controllers.query import QueryController
from knn_desktop.controllers.recovery import RecoveryController
from knn_desktop.controllers.reporting import ReportController
from knn_desktop.controllers.rows import RowsController
from knn_desktop.controllers.saving import SavingController
from knn_desktop.controllers.scores import ScoresController
from knn_desktop.controllers.searching import SearchController
from knn_desktop.controllers.setup import SetupController
from knn_desktop.controllers.shown_rows import ShownRowsController
from knn_desktop.controllers.space import SpaceController
from knn_desktop.controllers.stepping import StepController
from knn_desktop.controllers.workspace import Workspace
from knn_desktop.model.history import History
from knn_desktop.views.appearance import apply_appearance
from knn_desktop.views.main_window import MainWindow

# They hear of each change in this order.
_CONTROLLERS = (
    SetupController,
    QueryController,
    MapController,
    SpaceController,
    CompareController,
    ShownRowsController,
    ScoresController,
    CurveController,
    SearchController,
    CheckController,
    RowsController,
    ExportController,
    StepController,
    SweepController,
    ArithmeticController,
    DrawingController,
    DataController,
    LessonController,
    PresentController,
    SavingController,
)


class Desktop:
    def __init__(self, window: MainWindow, preferences: QSettings, *, recovers: bool = True) -> None:
        self._preferences, self._history, self._recovers = preferences, History(), recovers
        self._attach(window)

    def _attach(self, window: MainWindow) -> None:
        self.window = window
        self.workspace, self.jobs = Workspace(window, self._history), Jobs(window)
        self.analysis = Analysis(self.workspace, self.jobs)
        context = Context(
            window, self.workspace, self.jobs, self.analysis, Noticeboard(window.notices), self._preferences
        )
        self.messages = MessageController(context)
        self.opening = OpeningController(context)
        for controller in _CONTROLLERS:
            controller(context)
        self.reports = ReportController(context)
        # The jobs end first, so that none writes a recovery copy after it was removed.
        window.closed.connect(self.jobs.close)
        self._recovery = RecoveryController(context) if self._recovers else None
        window.commands.appearance_chosen.connect(self._change_appearance)

    def _change_appearance(self, key: str, value: str) -> None:
        self._preferences.setValue(key, value)
        # The menu that asked must first have closed.
        QTimer.singleShot(0, self.window, self._rebuild)

    def _rebuild(self) -> None:
        """Widgets take their words and colours when they are made, so another language or theme makes them anew."""
        old = self.window
        self.jobs.close()
        if self._recovery:
            self._recovery.release([])
        apply_appearance(self._preferences)
        self._attach(MainWindow())
        self.window.setGeometry(old.normalGeometry())
        self.window.setWindowState(old.windowState())
        self.window.show()
        old.hide()
        old.deleteLater()
        if self.workspace.document:
            self.workspace.changed.emit(self.workspace.document)
            self.messages.retell()
