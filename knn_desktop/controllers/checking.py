"""Runs the data check whenever the model has come to rest, and applies its fixes."""

from PySide6.QtCore import QTimer

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.noticeboard import CHECK
from knn_desktop.model.checks import findings
from knn_desktop.model.evaluation import Evaluation
from knn_desktop.notices import Notice, Remedy
from knn_desktop.text import tr, tr_n


class CheckController(Controller):
    def connect_up(self) -> None:
        self._table: object = None
        # Findings that came and went with every step of a drag would make the map jump.
        self._rest = QTimer(self, singleShot=True, interval=250)
        self._rest.timeout.connect(self._check)
        self.jobs.count_as_work(self._rest)
        self.analysis.outdated.connect(self._outdate)
        self.analysis.refused.connect(lambda: self.board.post(CHECK, []))
        self.analysis.evaluated.connect(self._wait)
        self.board.on(Remedy.FIX, lambda fix: self.workspace.edit(tr("apply a fix"), fix.change))

    def _outdate(self) -> None:
        self._rest.stop()
        self.jobs.cancel("check")
        self.window.status.check.setText("")
        document = self.workspace.document
        if document and (document.table, document.target, document.features) != self._table:
            self._table = document.table, document.target, document.features
            self.board.post(CHECK, [])

    def _wait(self, evaluation: Evaluation) -> None:
        # A finding would push the map aside under the pen.
        if evaluation.complete and not self.window.commands.draw.isChecked():
            self._rest.start()

    def _check(self) -> None:
        if (evaluation := self.analysis.evaluation) is not None:
            self.jobs.run("check", tr("Checking the data…"), lambda: findings(evaluation), self._show)

    def _show(self, found: list[Notice]) -> None:
        self.board.post(CHECK, found)
        self.window.status.check.setText(
            tr_n("data check: {n} finding", "data check: {n} findings", len(found))
            if found
            else tr("data check: nothing found")
        )
