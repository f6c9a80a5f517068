"""What the window's tables have in common."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QHeaderView, QTableView

from knn_desktop.text import tr
from knn_desktop.views import theme

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()

# As plain numbers: a table asks for thousands of roles per frame, and comparing enums is slow.
TEXT, ICON, EDIT, TIP = 0, 1, 2, 3
ALIGNMENT, BACKGROUND, FOREGROUND = 7, 8, 9
LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
CENTRE = Qt.AlignmentFlag.AlignCenter.value


class PlainModel(QAbstractTableModel):
    """A table whose subclasses give `shape`, `cell` and the headings."""

    shape = (0, 0)

    def cell(self, row: int, column: int, role: int) -> Any:
        raise NotImplementedError

    def heading(self, column: int, role: int) -> Any:
        return None

    def margin(self, row: int, role: int) -> Any:
        return None

    def reshape(self, rows: int, columns: int, *, same_headings: bool = False) -> None:
        """Announce new contents. While the shape stays, so do the scroll position and an open editor."""
        if (rows, columns) != self.shape:
            self.beginResetModel()
            self.shape = rows, columns
            self.endResetModel()
        elif rows and columns:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))
            # New headings make the view lay itself out, and paint itself a second time.
            if not same_headings:
                self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)
                self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, rows - 1)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self.shape[0]

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self.shape[1]

    def data(self, index: Index, role: int = TEXT) -> Any:
        row = index.row()
        return self.cell(row, index.column(), role) if row >= 0 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = TEXT) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if not 0 <= section < self.shape[across]:
            return None
        return self.heading(section, role) if across else self.margin(section, role)


class PlainTable(QTableView):
    def __init__(self, model: PlainModel, row_height: int) -> None:
        super().__init__()
        model.setParent(self)
        self.setModel(model)
        self.setShowGrid(False)
        if corner := self.findChild(QAbstractButton):
            corner.setAccessibleName(tr("All"))
        self.setWordWrap(False)
        self.setIconSize(QSize(14, 14))
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(12)
        self.verticalHeader().setDefaultSectionSize(row_height)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            # A header that shares the selection asks about every selected row each time it is painted.
            header.setSelectionModel(QItemSelectionModel(model, header))


class LinesModel(PlainModel):
    """Lines of text under headings, the first `marked` of them tinted."""

    headings: Sequence[str] = ()
    numeric: Sequence[int] = ()
    lines: Sequence[Sequence[str]] = ()
    marked = 0

    def cell(self, row: int, column: int, role: int) -> Any:
        if role == BACKGROUND and row < self.marked:
            return QColor(theme.colours.done)
        return self.lines[row][column] if role == TEXT else self.heading(column, role)

    def heading(self, column: int, role: int) -> Any:
        return {TEXT: self.headings[column], ALIGNMENT: RIGHT if column in self.numeric else LEFT}.get(role)

    def margin(self, row: int, role: int) -> Any:
        return str(row + 1) if role == TEXT else None
