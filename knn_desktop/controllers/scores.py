"""The confusion matrix, whose cells select their rows."""

from knn_desktop.controllers.context import Controller
from knn_desktop.model.evaluation import Tally
from knn_desktop.text import tr_n


class ScoresController(Controller):
    def connect_up(self) -> None:
        self._panel = panel = self.window.confusion_panel
        self._tally: Tally | None = None
        self._cell: tuple[int | None, int | None] | None = None
        self.analysis.outdated.connect(panel.veil.drop_soon)
        self.analysis.refused.connect(panel.veil.drop)
        self.analysis.evaluated.connect(self._show)
        self.workspace.turned.connect(self._turn)
        self.workspace.selected.connect(self._follow_selection)
        panel.cell_chosen.connect(self._select)

    def _turn(self) -> None:
        if self._cell is None or (self.analysis.study and self.analysis.study.scores_new_rows):
            self._follow_selection(None)
            self._show()

    def _show(self) -> None:
        if (evaluation := self.analysis.evaluation) is None:
            return
        new = self.workspace.shows_new and evaluation.study.scores_new_rows
        if new and not evaluation.complete:
            self._panel.veil.drop_soon()
            return
        before, self._tally = self._tally, evaluation.new if new else evaluation.own
        count = len(self._tally.rows)
        if new:
            basis = tr_n("right on {n} new row", "right on {n} new rows", count)
        elif evaluation.study.split.folds is None:
            basis = tr_n("right on {n} test row", "right on {n} test rows", count)
        else:
            basis = tr_n("right on {n} row, cross-validated", "right on {n} rows, cross-validated", count)
        self._panel.show_scores(self._tally, basis)
        # The marked cell keeps meaning its rows, whichever they are now.
        if self._cell and before and before.classes == self._tally.classes:
            self._select(*self._cell)
        else:
            self._follow_selection(None)

    def _select(self, actual: int | None, predicted: int | None) -> None:
        if self.analysis.evaluation and self._tally:
            self._cell = actual, predicted
            self.workspace.select(self._tally.rows_in_cell(actual, predicted), self)

    def _follow_selection(self, source: object) -> None:
        if source is not self:
            self._cell = None
            self._panel.unmark()
