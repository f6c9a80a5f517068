"""Exports the predictions."""

from pathlib import Path

from knn_desktop.controllers.context import Controller
from knn_desktop.model.evaluation import complete, score
from knn_desktop.model.export import export_predictions
from knn_desktop.model.study import prepare
from knn_desktop.progress import stage
from knn_desktop.tables.safe_file import same_file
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
        origin = document.table.origin
        folder = Path.home() if document.example or origin.path is None else origin.path.parent
        suggestion = folder / f"{Path(origin.name).stem}_predictions.csv"
        if not (
            answer := dialogs.ask_where_to_save(self.window, tr("Export predictions"), suggestion, {tr("CSV"): ".csv"})
        ):
            return
        path = answer[0]
        question = tr(
            "{name} is the file that the data came from. Replace it with the predictions?", name=quoted(path.name)
        )
        if not same_file(path, origin.path) or dialogs.confirm(self.window, question, tr("Replace")):
            self._export(path)

    def _export(self, path: Path) -> None:
        document, study, evaluation = self.workspace.document, self.analysis.study, self.analysis.evaluation
        if document is None:
            return

        def work() -> int:
            # The window may still be working on these settings, and an older result must not be written in their place.
            with stage(0, 0.3):
                ready = complete(evaluation or score(study or prepare(document)))
            with stage(0.3, 1):
                export_predictions(ready, path)
            return len(ready.marks)

        def report(rows: int) -> None:
            self.board.done(tr_n("Exported {n} row to {path}", "Exported {n} rows to {path}", rows, path=path))

        self.jobs.run(f"export {path}", tr("Exporting…"), work, report)
