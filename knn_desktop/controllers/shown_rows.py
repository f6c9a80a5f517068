"""With a second file open, the choice between its rows and the table's own."""

from knn_desktop.controllers.context import Controller
from knn_desktop.model.study import Study
from knn_desktop.text import tr
from knn_desktop.views.widgets import Option


class ShownRowsController(Controller):
    def connect_up(self) -> None:
        self._new_rows: object = None
        self._choices = self.window.predicted_rows, self.window.confusion_panel.rows, self.window.errors_panel.rows
        for choice in self._choices:
            choice.hide()
            choice.chosen.connect(self.workspace.show_new)
        self.analysis.studied.connect(self._offer)
        self.workspace.turned.connect(self._show)
        self.workspace.selected.connect(self._follow_selection)

    def _offer(self, study: Study) -> None:
        new_rows = study.document.new_rows if study.has_new_rows else None
        for choice in self._choices:
            choice.offer(
                [Option(False, tr("This table")), *([Option(True, new_rows.table.origin.name)] if new_rows else [])]
            )
            choice.setVisible(new_rows is not None if choice is self.window.predicted_rows else study.scores_new_rows)
        if new_rows is not self._new_rows:
            self._new_rows = new_rows
            self.workspace.show_new(new_rows is not None)
            if new_rows and self.workspace.history.has_unsaved_work:
                self.window.centre.show_page(self.window.predictions_table)
        self._show()

    def _show(self) -> None:
        for choice in self._choices:
            choice.show_key(self.workspace.shows_new)

    def _follow_selection(self) -> None:
        """Only towards the second file: what is exported must not change because a training row was looked at."""
        study, selection = self.analysis.study, self.workspace.selection
        if study and len(selection) and selection[0] >= study.rows(new=True).start:
            self.workspace.show_new(True)
