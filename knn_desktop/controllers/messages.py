"""Says what was guessed, what cannot be done and what is being done."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.error_log import log_error
from knn_desktop.controllers.noticeboard import EVENT, NEW_ROWS, REFUSAL, STUDY, TABLE
from knn_desktop.model.document import Document
from knn_desktop.model.editing import is_drawing
from knn_desktop.model.evaluation import Evaluation
from knn_desktop.model.new_notices import new_row_notices
from knn_desktop.model.study import Study
from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.tables.reading import load
from knn_desktop.text import tr

_RESULT_LANES = {
    *("fit", "score", "explain", "curve", "shares", "data", "predictions"),
    *("chart", "regions", "sharpen", "space", "pinned", "pinned regions"),
}


class MessageController(Controller):
    def connect_up(self) -> None:
        self._table: object = None
        self.workspace.changed.connect(self._show_table_notices)
        self.analysis.studied.connect(self._show_study_notices)
        self.analysis.studied.connect(lambda: self.jobs.resume(_RESULT_LANES))
        self.analysis.evaluated.connect(self._show_new_row_notices)
        self.analysis.refused.connect(self._show_refusal)
        self.jobs.progressed.connect(self.window.status.show_progress)
        self.jobs.failed.connect(self.report)
        self.jobs.interrupted.connect(self._show_interruption)
        self.window.status.cancelled.connect(self.jobs.interrupt)
        self.window.commands.restore_notices.triggered.connect(self.board.restore)
        self.board.on(Remedy.RESUME, lambda _: self.analysis.restart())
        self.board.on(Remedy.OPEN_LOG, lambda path: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))

    def report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.board.problem(error.notice)
            return
        log = log_error(error)
        if isinstance(error, MemoryError):
            text = tr("The computer ran out of memory. Try fewer rows or features.")
        else:
            cause = f"{type(error).__name__}: {error}"[:160]
            text = tr(
                "Something went wrong inside KNN Desktop ({cause}). Your files are untouched, and you can carry on.",
                cause=cause,
            )
        self.board.problem(Notice(text, Remedy.OPEN_LOG if log else None, str(log)))

    def retell(self) -> None:
        """A table's notices are worded when it is read, so for another language it is read once more."""
        document = self.workspace.document
        if document is None or not (table := document.table).notices:
            return

        def show(notices: list[Notice]) -> None:
            table.notices[:] = notices
            if self.workspace.document:
                self._show_table_notices(self.workspace.document)

        self.jobs.run(
            "retell", "", lambda: load(table.origin, table.options).notices, show, refused=lambda _error: None
        )

    def _show_table_notices(self, document: Document) -> None:
        if document.table is not self._table:
            self._table = document.table
            self.board.post(STUDY, [])
            self.board.restore()
        self.board.post(EVENT, [])
        self.board.post(TABLE, [notice for notice in document.table.notices if _still_holds(notice, document)])

    def _show_study_notices(self, study: Study) -> None:
        self.board.post(REFUSAL, [study.new_rows_problem] if study.new_rows_problem else [], "problem")
        self.board.post(STUDY, study.notices)
        if not study.has_new_rows:
            self.board.post(NEW_ROWS, new_row_notices(study, None))

    def _show_new_row_notices(self, evaluation: Evaluation) -> None:
        if evaluation.complete:
            self.board.post(NEW_ROWS, new_row_notices(evaluation.study, evaluation))

    def _show_refusal(self, error: InputError) -> None:
        # A drawing that has too few points yet says so under the map, which then does not jump.
        is_invitation = is_drawing(self.workspace.document)
        way_back = Remedy.UNDO if self.workspace.history.undo_name else None
        self.board.post(STUDY, [])
        self.board.post(NEW_ROWS, [])
        notice = error.notice if error.notice.remedy else Notice(str(error), way_back)
        self.board.post(REFUSAL, [] if is_invitation else [notice], "problem")

    def _show_interruption(self, lanes: set[str]) -> None:
        if lanes & _RESULT_LANES:
            self.board.post(
                REFUSAL, [Notice(tr("Stopped. What is faded or blurred is not up to date."), Remedy.RESUME)]
            )


def _still_holds(notice: Notice, document: Document) -> bool:
    if notice.remedy == Remedy.USE_FEATURES and isinstance(notice.subject, tuple):
        return not {document.target, *document.features}.issuperset(notice.subject)
    if notice.remedy == Remedy.USE_SPLIT_COLUMN:
        return notice.subject not in (document.split_column, document.target)
    # The study counts the rows without a target anew, for whichever target is chosen.
    return notice.remedy != Remedy.SHOW_ROWS
