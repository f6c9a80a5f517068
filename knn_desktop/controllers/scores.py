"""The confusion matrix, whose cells select their rows."""

from knn_desktop.controllers.context import Controller
from knn_desktop.model.evaluation import Evaluation


class ScoresController(Controller):
    def connect_up(self) -> None:
        self._panel = panel = self.window.confusion_panel
        self._cell: tuple[int | None, int | None] | None = None
        self.analysis.outdated.connect(panel.veil.drop_soon)
        self.analysis.refused.connect(panel.veil.drop)
        self.analysis.evaluated.connect(self._show)
        self.workspace.selected.connect(self._follow_selection)
        panel.cell_chosen.connect(self._select)

    def _show(self, evaluation: Evaluation) -> None:
        classes = self._panel.table.matrix.names
        self._panel.show_scores(evaluation)
        # The marked cell keeps meaning its rows, whichever they are now.
        if self._cell and classes == self._panel.table.matrix.names:
            self._select(*self._cell)
        else:
            self._follow_selection(None)

    def _select(self, actual: int | None, predicted: int | None) -> None:
        if evaluation := self.analysis.evaluation:
            self._cell = actual, predicted
            self.workspace.select(evaluation.rows_in_cell(actual, predicted), self)

    def _follow_selection(self, source: object) -> None:
        if source is not self:
            self._cell = None
            self._panel.unmark()
