"""Writes the report, with the window's own plots as its pictures."""

from base64 import b64encode
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from knn_desktop.controllers.context import Controller
from knn_desktop.model.checks import findings
from knn_desktop.model.map_words import caption
from knn_desktop.model.report import Report, Section, write_up
from knn_desktop.notices import InputError, Notice
from knn_desktop.tables.safe_file import replacing
from knn_desktop.text import tr
from knn_desktop.views import dialogs, wording
from knn_desktop.views.pdf import as_pdf
from knn_desktop.views.pictures import as_png


class ReportController(Controller):
    # None once the file is written, or the InputError that says why it is not.
    finished = Signal(object)

    def connect_up(self) -> None:
        self._path = Path()
        self._waiting = QTimer(self, interval=30)
        self._waiting.timeout.connect(self._write_if_ready)
        self.window.commands.report.triggered.connect(self._ask)
        self.jobs.interrupted.connect(self._waiting.stop)

    def write(self, path: Path) -> None:
        """As soon as everything on screen answers the settings."""
        self._path = path
        self.window.commands.step_through.setChecked(False)
        self.window.centre.show_page(self.window.map_page)
        self.window.tuning.show_page(self.window.curve_page)
        self._waiting.start()

    def _ask(self) -> None:
        if (document := self.workspace.document) is not None:
            suggestion = document.suggested_path("_report.html")
            if answer := dialogs.ask_where_to_save(
                self.window, tr("Report"), suggestion, {tr("Web page"): ".html", "PDF": ".pdf"}
            ):
                self.write(answer[0])

    def _write_if_ready(self) -> None:
        if not self.jobs.idle:
            return
        self._waiting.stop()
        evaluation, page = self.analysis.evaluation, self.window.map_page
        if evaluation is None or page.plot.chart is None:
            self._finish(InputError(tr("There is no result to report.")))
            return
        pictures = [_pictured(tr("Map"), caption(page.plot.chart), page.legend, page.plot)]
        if evaluation.own.regresses:
            pictures.append(_pictured(tr("Errors"), "", self.window.errors_panel.plot))
        pictures.append(
            _pictured(
                tr("Choosing K"),
                tr("The cross-validated score on the training rows, with a band of one standard error."),
                self.window.curve_page.plot,
            )
        )
        names = wording.describe(evaluation.study.model.settings)
        self.jobs.run(
            "report",
            tr("Exporting…"),
            lambda: write_up(evaluation, findings(evaluation), names, pictures),
            self._save,
            refused=self._finish,
        )

    def _save(self, report: Report) -> None:
        is_pdf = self._path.suffix.lower() == ".pdf"
        try:
            with replacing(self._path) as file:
                file.write(as_pdf(report.as_html(paged=True), report.title) if is_pdf else report.as_html().encode())
        except InputError as error:
            self._finish(error)
        else:
            self._finish(None)

    def _finish(self, error: InputError | None) -> None:
        if error:
            self.board.problem(Notice(str(error)))
        else:
            self.board.done(tr("Saved {path}", path=self._path))
        self.finished.emit(error)


def _pictured(heading: str, text: str, *parts: QWidget) -> Section:
    return Section(heading, text, picture=b64encode(as_png(parts)).decode())
