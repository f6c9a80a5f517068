"""Exports the predictions."""

from pathlib import Path

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.jobs import WRITING
from knn_desktop.model.evaluation import complete, score
from knn_desktop.model.export import export_predictions
from knn_desktop.model.study import prepare
from knn_desktop.notices import InputError
from knn_desktop.progress import stage
from knn_desktop.tables.safe_file import same_file
from knn_desktop.tables.writing import csv_dialect
from knn_desktop.text import quoted, tr, tr_n
from knn_desktop.views import dialogs


class ExportController(Controller):
    def connect_up(self) -> None:
        export = self.window.commands.export
        export.setEnabled(False)
        export.triggered.connect(self._ask)
        self.analysis.studied.connect(lambda: export.setEnabled(True))
        self.analysis.refused.connect(lambda: export.setEnabled(False))

    def _ask(self) -> None:
        if (document := self.workspace.document) is None:
            return
        new = self.workspace.shows_new and document.new_rows is not None
        table = document.new_rows.table if new and document.new_rows else document.table
        origin = table.origin
        kinds = {tr("CSV"): ".csv", tr("Excel workbook"): ".xlsx"}
        if csv_dialect(table) != (",", "."):
            kinds = {
                tr("CSV like the source"): ".csv",
                tr("Excel workbook"): ".xlsx",
                tr("CSV with commas and points"): ".csv",
            }
        title = tr("Export the predictions for {name}", name=quoted(origin.name))
        suggestion = document.suggested_path("_predictions.csv", new=new)
        if not (answer := dialogs.ask_where_to_save(self.window, title, suggestion, kinds)):
            return
        path, kind = answer
        question = tr(
            "{name} is the file that the data came from. Replace it with the predictions?", name=quoted(path.name)
        )
        is_source = same_file(path, origin.path) or same_file(path, document.table.origin.path)
        if not is_source or dialogs.confirm(self.window, question, tr("Replace")):
            self._export(path, new=new, plain=kind == 2)

    def _export(self, path: Path, *, new: bool, plain: bool) -> None:
        document, study, evaluation = self.workspace.document, self.analysis.study, self.analysis.evaluation
        neighbours = self.window.commands.with_neighbours.isChecked()
        if document is None:
            return

        def work() -> int:
            # The window may still be working on these settings, and an older result must not be written in their place.
            with stage(0, 0.3):
                ready = complete(evaluation or score(study or prepare(document)))
            if new and ready.study.new_rows_problem:
                raise InputError(ready.study.new_rows_problem)
            with stage(0.3, 1):
                export_predictions(ready, path, new=new, plain=plain, neighbours=neighbours)
            return len(ready.study.table(new).frame)

        def report(rows: int) -> None:
            self.board.done(tr_n("Exported {n} row to {path}", "Exported {n} rows to {path}", rows, path=path))

        self.jobs.run(f"{WRITING} {path}", tr("Exporting…"), work, report)
