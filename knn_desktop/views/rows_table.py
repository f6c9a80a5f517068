"""The Data and Predictions tables. Only the cells on screen are ever turned into text."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QTableView

from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.formats import column_speller
from knn_desktop.views.markers import class_icon
from knn_desktop.views.tables import (
    ALIGNMENT,
    EDIT,
    FOREGROUND,
    ICON,
    LEFT,
    RIGHT,
    TEXT,
    TIP,
    Index,
    PlainModel,
    PlainTable,
)
from knn_desktop.views.veil import Veil
from knn_desktop.views.widgets import named, tip

if TYPE_CHECKING:
    from knn_desktop.core.arrays import Ints
    from knn_desktop.model.listing import Listing

_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable


class RowsModel(PlainModel):
    # A row, a column's name, and the text typed there.
    typed = Signal(int, str, str)

    editable = False
    # The rows on show are not those of the document, whose own are on their way.
    replaced = False
    listing: Listing
    # The row of the listing that each line shows.
    order: Ints = np.arange(0)

    def show(self, listing: Listing, order: Ints) -> None:
        self.listing, self.order, self.replaced = listing, order, False
        self._spellers: dict[int, Callable[[int], str]] = {}
        self._numeric = [column.dtype.kind in "iuf" for column in listing.columns]
        self.reshape(len(order), len(listing.columns))

    def cell(self, row: int, column: int, role: int) -> Any:
        if role in (TEXT, EDIT):
            return self._text(row, column)
        if role == ALIGNMENT:
            return self.heading(column, role)
        if role == ICON and column in self.listing.classes:
            label = int(self.listing.classes[column][self.order[row]])
            return class_icon(label) if label >= 0 else None
        if role == FOREGROUND and column in self.listing.alerts and self.listing.alerts[column][self.order[row]]:
            return QColor(theme.colours.wrong)
        return tip(self._text(row, column)[:1000]) if role == TIP and not self._numeric[column] else None

    def heading(self, column: int, role: int) -> Any:
        if role == ALIGNMENT:
            return RIGHT if self._numeric[column] and column not in self.listing.classes else LEFT
        name = str(self.listing.columns[column].name)
        return " ".join(name.split()) if role == TEXT else tip(name) if role == TIP else None

    def margin(self, row: int, role: int) -> Any:
        return str(self.order[row] + 1) if role == TEXT else RIGHT if role == ALIGNMENT else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.editable else _PLAIN

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if not self.replaced and value != self._text(index.row(), index.column()):
            self.typed.emit(int(self.order[index.row()]), self.listing.columns[index.column()].name, value)
        return True

    def _text(self, row: int, column: int) -> str:
        if column not in self._spellers:
            self._spellers[column] = column_speller(
                self.listing.columns[column], as_percent=column in self.listing.shares
            )
        return self._spellers[column](self.order[row])


class RowsTable(PlainTable):
    rows_selected = Signal(object)
    # A column, or -1 for the order of the file, and whether it descends.
    sort_asked = Signal(int, bool)

    def __init__(self, name: str, spoken: str) -> None:
        self.rows = RowsModel()
        super().__init__(self.rows, 23)
        named(self, name, spoken)
        self.setAlternatingRowColors(True)
        self.setEditTriggers(QTableView.EditTrigger.DoubleClicked | QTableView.EditTrigger.EditKeyPressed)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setFixedHeight(30)
        header.sortIndicatorChanged.connect(
            lambda column, order: self.sort_asked.emit(column, order == Qt.SortOrder.DescendingOrder)
        )
        self._names: list[object] = []
        self._showing = False
        self.selectionModel().selectionChanged.connect(self._announce)
        self.veil = Veil(self)

    def show_listing(self, listing: Listing, order: Ints, selected_lines: range) -> None:
        self._showing = True
        self.rows.show(listing, order)
        if (names := [column.name for column in listing.columns]) != self._names:
            self._names = names
            self._fit_columns()
        self.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance("0" * len(str(len(order)))) + 16)
        selection = QItemSelection()
        if selected_lines:
            selection.select(self.rows.index(selected_lines[0], 0), self.rows.index(selected_lines[-1], len(names) - 1))
            self.verticalScrollBar().setValue(self._scroll_to_show(selected_lines[0]))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._showing = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space sorts by the current column, as a click on its header does."""
        header, column = self.horizontalHeader(), self.currentIndex().column()
        if event.key() != Qt.Key.Key_Space or column < 0:
            super().keyPressEvent(event)
            return
        rising = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, Qt.SortOrder.AscendingOrder)
        header.setSortIndicator(column, Qt.SortOrder.DescendingOrder if rising else Qt.SortOrder.AscendingOrder)

    def chosen_rows(self) -> Ints:
        """The selected rows of the listing, in the order shown."""
        spans = self.selectionModel().selection()
        lines = [np.arange(spans.at(i).top(), spans.at(i).bottom() + 1) for i in range(spans.count())]
        return self.rows.order[np.unique(np.concatenate(lines))] if lines else np.arange(0)

    def _scroll_to_show(self, line: int) -> int:
        self.updateGeometries()
        top, page = self.verticalScrollBar().value(), self.verticalScrollBar().pageStep()
        return top if top <= line < top + page else max(0, line - page // 2)

    def _fit_columns(self) -> None:
        width_of = self.fontMetrics().horizontalAdvance
        lines = range(0, self.rows.shape[0], self.rows.shape[0] // 12 + 1)
        for column in range(min(self.rows.shape[1], 80)):
            cells = max((width_of(self.rows.cell(line, column, TEXT)[:60]) for line in lines), default=0)
            icon, heading = 20 * (column in self.rows.listing.classes), self.rows.heading(column, TEXT)
            least = 100 if heading == tr("note") else 36
            self.setColumnWidth(column, min(260, max(cells + icon, width_of(heading), least) + 26))

    def _announce(self) -> None:
        if not self._showing:
            self.rows_selected.emit(self.chosen_rows())
