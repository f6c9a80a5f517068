"""Shows a search as it runs, and then its result, before anything is applied."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHeaderView, QProgressBar, QTableView, QWidget

from knn_desktop.text import tr
from knn_desktop.views.dialogs import Sheet
from knn_desktop.views.tables import LinesModel, PlainTable
from knn_desktop.views.widgets import label, named


class SearchDialog(Sheet):
    def __init__(
        self, parent: QWidget, title: str, about: str, headings: Sequence[str], numeric: Sequence[int], confirm: str
    ) -> None:
        super().__init__(parent, "search_dialog", title, confirm)
        self._lines = LinesModel()
        self._lines.headings, self._lines.numeric = headings, numeric
        self.table = named(PlainTable(self._lines, 24), "search_results", title)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._bar = named(QProgressBar(textVisible=False), "search_progress", tr("Progress"))
        self._verdict = label(wrap=True)
        for part in (label(about, "muted", wrap=True), self.table, self._bar, self._verdict):
            self.body.addWidget(part)
        self.confirm.setEnabled(False)
        self.resize(150 + 105 * len(headings), 460)

    def show_progress(self, _doing: str, fraction: float) -> None:
        self._bar.setValue(max(self._bar.value(), round(fraction * 100)))

    def show_lines(self, lines: Sequence[Sequence[str]], marked: int) -> None:
        self._lines.lines, self._lines.marked = lines, marked
        self._lines.reshape(len(lines), len(self._lines.headings))

    def conclude(self, verdict: str) -> None:
        self._bar.hide()
        self._verdict.setText(verdict)
        self.confirm.setEnabled(True)
