"""The Data and Predictions tables: their contents, their order, their selection and the clipboard."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLocale, QObject, Qt
from PySide6.QtWidgets import QApplication

from knn_desktop.controllers.context import Controller
from knn_desktop.core.arrays import Ints
from knn_desktop.model.document import Document
from knn_desktop.model.listing import Listing, gather
from knn_desktop.notices import Remedy
from knn_desktop.tables.formulas import guard_all
from knn_desktop.tables.table import Table
from knn_desktop.tables.writing import csv_text
from knn_desktop.text import tr, tr_n
from knn_desktop.views.rows_table import RowsTable
from knn_desktop.views.tables import TEXT, PlainModel, PlainTable
from knn_desktop.views.widgets import quietly


class RowsController(Controller):
    def connect_up(self) -> None:
        self._table: Table | None = None
        self._data = _Feeder(self, self.window.data_table)
        self._predictions = _Feeder(self, self.window.predictions_table)
        self.workspace.changed.connect(self._show_data)
        self.analysis.outdated.connect(self._predictions.outdate)
        self.analysis.evaluated.connect(self._show_predictions)
        self.workspace.turned.connect(self._show_predictions)
        self.window.commands.copy.triggered.connect(self._copy)
        self.window.commands.deselect.triggered.connect(lambda: self.workspace.select(np.arange(0)))
        self.board.on(Remedy.SHOW_ROWS, self._reveal)

    def _show_data(self, document: Document) -> None:
        if document.table is not self._table:
            # After an edit, the order and the place in the table stay.
            before = self._table if self._table and self._table.origin is document.table.origin else None
            for feeder in (self._data, self._predictions):
                if before:
                    feeder.outdate()
                else:
                    feeder.forget_table()
            self._data.view.rows.replaced |= not before or before.frame.shape != document.table.frame.shape
            self._table = document.table
            self._data.load(lambda: Listing.of_frame(document.table.frame))

    def _show_predictions(self) -> None:
        evaluation, new = self.analysis.evaluation, self.workspace.shows_new
        if evaluation and evaluation.complete:
            self._predictions.outdate()
            self._predictions.load(lambda: Listing.of_predictions(evaluation, new))

    def _reveal(self, rows: Ints) -> None:
        self.window.centre.show_page(self.window.predictions_table)
        self.workspace.show_new(False)
        self.workspace.select(rows)

    def _copy(self) -> None:
        focus = self.window.focusWidget()
        if (
            isinstance(focus, PlainTable)
            and not isinstance(focus, RowsTable)
            and isinstance(model := focus.model(), PlainModel)
        ):
            QApplication.clipboard().setText(_as_shown(model))
            return
        feeder = self._data if self.window.centre.page is self.window.data_table else self._predictions
        if (listing := feeder.listing) is None:
            return
        rows = chosen if len(chosen := feeder.view.chosen_rows()) else feeder.view.rows.order

        def deliver(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.window.status.showMessage(tr_n("Copied {n} row.", "Copied {n} rows.", len(rows)), 3000)

        # A spreadsheet reads pasted numbers with the system's decimal mark.
        decimal = "," if QLocale.system().decimalPoint() == "," else "."
        self.jobs.run("copy", tr("Copying…"), lambda: listing.as_text(rows, decimal), deliver)


class _Feeder(QObject):
    """Keeps one table filled, sorted and in step with the selection."""

    def __init__(self, controller: RowsController, view: RowsTable) -> None:
        super().__init__(controller)
        self.view, self._workspace, self._jobs = view, controller.workspace, controller.jobs
        # None while the view shows nothing that is current.
        self.listing: Listing | None = None
        self._make: Callable[[], Listing] | None = None
        self._order: Ints = np.arange(0)
        view.sort_asked.connect(self._sort)
        view.rows_selected.connect(self._select)
        self._workspace.selected.connect(self._show)

    def forget_table(self) -> None:
        self.outdate()
        with quietly(self.view):
            self.view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.view.scrollToTop()

    def outdate(self) -> None:
        self.listing = self._make = None
        self._jobs.cancel(self.view.objectName())
        self.view.veil.drop_soon()

    def load(self, make: Callable[[], Listing]) -> None:
        self._make = make
        self._sort()

    def _sort(self) -> None:
        header, make, listing = self.view.horizontalHeader(), self._make, self.listing
        column, descending = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if make is None:
            return

        def work() -> tuple[Listing, Ints]:
            made = listing or make()
            return made, made.sorted_by(column, descending)

        self._jobs.run(self.view.objectName(), tr("Sorting…"), work, lambda made: self._take(*made))

    def _take(self, listing: Listing, order: Ints) -> None:
        self.listing, self._order = listing, order
        self._show(None)
        self.view.veil.lift()

    def _show(self, source: object) -> None:
        if self.listing is not None and source is not self:
            self.view.show_listing(
                self.listing, *gather(self._order, self._workspace.selection - self.listing.first_row)
            )

    def _select(self, rows: Ints) -> None:
        if self.listing is not None and len(rows) == 1:
            self._workspace.pick(int(rows[0]) + self.listing.first_row, self)
        elif self.listing is not None:
            self._workspace.select(rows + self.listing.first_row, self)


def _as_shown(model: PlainModel) -> str:
    rows, columns = model.shape
    texts = [[model.margin(row, TEXT) for row in range(rows)]] if rows and model.margin(0, TEXT) else []
    texts = [["", *column] for column in texts]
    texts += [
        [model.heading(column, TEXT), *(model.cell(row, column, TEXT) for row in range(rows))]
        for column in range(columns)
    ]
    return csv_text([guard_all(["" if cell is None else str(cell) for cell in column]) for column in texts], "\t")
