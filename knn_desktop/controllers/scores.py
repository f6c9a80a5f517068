"""The scores: the confusion matrix whose cells select their rows, or a regression's errors, and the threshold."""

from knn_desktop.controllers.context import Controller
from knn_desktop.model.evaluation import Evaluation
from knn_desktop.model.study import Study
from knn_desktop.model.tally import Tally
from knn_desktop.text import tr, tr_n
from knn_desktop.views.markers import shades_of


class ScoresController(Controller):
    def connect_up(self) -> None:
        self._matrix, self._errors, self._threshold = (
            self.window.confusion_panel,
            self.window.errors_panel,
            self.window.threshold_page,
        )
        self._tally: Tally | None = None
        self._own_scores_of: Study | None = None
        self._cell: tuple[int | None, int | None] | None = None
        for veil in (self._matrix.veil, self._errors.veil, self._threshold.veil):
            self.analysis.outdated.connect(veil.drop_soon)
            self.analysis.refused.connect(veil.blank)
        self.analysis.studied.connect(self._show_threshold)
        self.analysis.evaluated.connect(self._take)
        self.workspace.turned.connect(self._turn)
        self.workspace.selected.connect(self._follow_selection)
        self._matrix.cell_chosen.connect(self._select)
        self._errors.row_picked.connect(self._pick)
        self._threshold.moved.connect(
            lambda value, drag: self.workspace.edit(
                tr("move the threshold"), lambda document: document.with_settings(threshold=value), drag
            )
        )
        self._threshold.positive.chosen.connect(
            lambda name: self.workspace.edit(
                tr("change the positive class"),
                lambda document: document.with_settings(
                    positive=name, threshold=round(1 - document.settings.threshold, 6)
                ),
            )
        )

    def _show_threshold(self, study: Study) -> None:
        rule = study.model.rule
        self.window.tuning.offer_page(self._threshold, rule.positive is not None)
        if rule.positive is not None:
            self._threshold.show_threshold(study.model.classes, rule.positive, rule.threshold)

    def _take(self, evaluation: Evaluation) -> None:
        # Completing an evaluation changes only the scores of a second file.
        if self._own_scores_of is not evaluation.study or self.workspace.shows_new:
            self._show()

    def _turn(self) -> None:
        if self._cell is None or (self.analysis.study and self.analysis.study.scores_new_rows):
            self._follow_selection(None)
            self._show()

    def _show(self) -> None:
        if (evaluation := self.analysis.evaluation) is None:
            return
        study = evaluation.study
        new = self.workspace.shows_new and study.scores_new_rows
        if new and not evaluation.complete:
            return
        before, tally = self._tally, evaluation.new if new else evaluation.own
        self._tally, basis = tally, _basis(study, len(tally.rows), new)
        self._own_scores_of = None if new else study
        self._matrix.setVisible(not tally.regresses)
        self._errors.setVisible(tally.regresses)
        if tally.regresses:
            self._errors.show_errors(tally, shades_of(tally.actual, study.span), basis)
        else:
            self._matrix.show_scores(tally, basis)
            self._threshold.show_tally(tally)
        # The marked cell keeps meaning its rows, whichever they are now.
        if self._cell and before and before.classes == tally.classes:
            self._select(*self._cell)
        else:
            self._follow_selection(None)

    def _select(self, actual: int | None, predicted: int | None) -> None:
        if self.analysis.evaluation and self._tally:
            self._cell = actual, predicted
            self.workspace.select(self._tally.rows_in_cell(actual, predicted), self)

    def _pick(self, row: int) -> None:
        if self.analysis.evaluation:
            self.workspace.pick(row)

    def _follow_selection(self, source: object) -> None:
        if self._errors.isVisible():
            self._errors.show_selection(self.workspace.selection)
        if source is not self:
            self._cell = None
            self._matrix.unmark()


def _basis(study: Study, count: int, new: bool) -> str:
    if new:
        return tr_n("on {n} new row", "on {n} new rows", count)
    if study.judges.nested:
        return tr_n("on {n} row, tuned without it", "on {n} rows, tuned without them", count)
    if study.split.folds is None:
        return tr_n("on {n} test row", "on {n} test rows", count)
    return tr_n("on {n} row, cross-validated", "on {n} rows, cross-validated", count)
