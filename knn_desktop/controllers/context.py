"""What a controller is given."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, QSettings

from knn_desktop.controllers.analysis import Analysis
from knn_desktop.controllers.jobs import Jobs
from knn_desktop.controllers.noticeboard import Noticeboard
from knn_desktop.controllers.workspace import Workspace
from knn_desktop.views.main_window import MainWindow


@dataclass(frozen=True)
class Context:
    window: MainWindow
    workspace: Workspace
    jobs: Jobs
    analysis: Analysis
    board: Noticeboard
    preferences: QSettings


class Controller(QObject):
    """It lives as long as its window."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        self.window, self.workspace, self.jobs = context.window, context.workspace, context.jobs
        self.analysis, self.board, self.preferences = context.analysis, context.board, context.preferences
        self.connect_up()

    def connect_up(self) -> None:
        raise NotImplementedError
