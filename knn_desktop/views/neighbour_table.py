"""The neighbours of the query point, nearest first."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView

from knn_desktop.text import percent, tr
from knn_desktop.views import theme
from knn_desktop.views.formats import distance_text
from knn_desktop.views.markers import class_icon, colours_of
from knn_desktop.views.tables import ALIGNMENT, FOREGROUND, ICON, LEFT, RIGHT, TEXT, TIP, PlainModel, PlainTable
from knn_desktop.views.widgets import named, tip

if TYPE_CHECKING:
    from knn_desktop.model.explanation import Explanation

PLACE, ROW, CLASS, DISTANCE, WEIGHT = range(5)


class NeighbourModel(PlainModel):
    headings: tuple[str, ...] = ()

    def show(self, explanation: Explanation) -> None:
        before, target = self.headings, tr("Value") if explanation.model.regresses else tr("Class")
        self.headings = "#", tr("Row"), target, tr("Distance"), tr("Weight")
        self._ballot = explanation.ballot
        self.rows, self._study = explanation.rows, explanation.study
        self._labels = colours_of(explanation.study, explanation.labels, explanation.values_voted)
        self.reshape(len(self.rows), len(self.headings), same_headings=self.headings == before)

    def cell(self, row: int, column: int, role: int) -> Any:
        if role == TEXT:
            return self._text(row, column)
        if role == ALIGNMENT:
            return LEFT if column in (PLACE, CLASS) else RIGHT
        if role == ICON and column == CLASS:
            return class_icon(int(self._labels[row]))
        if role == FOREGROUND and row >= self._ballot.voter_count:
            return QColor(theme.colours.muted)
        if role == TIP and row >= self._ballot.voter_count:
            return tip(tr("Next in line, but not among the K nearest, so it has no vote."))
        if role == TIP and self._ballot.beyond[row] - self._ballot.first[row] > 1:
            return tip(tr("Equally near rows share the weight of their places."))
        return None

    def heading(self, column: int, role: int) -> Any:
        if role == TEXT:
            return self.headings[column]
        return (LEFT if column in (PLACE, CLASS) else RIGHT) if role == ALIGNMENT else None

    def _text(self, row: int, column: int) -> str:
        ballot = self._ballot
        if column == PLACE:
            return f"{ballot.first[row] + 1}{'=' if ballot.beyond[row] - ballot.first[row] > 1 else ''}"
        if column == ROW:
            return str(self.rows[row] + 1)
        if column == CLASS:
            return self._study.target_text(self.rows[row])
        if column == DISTANCE:
            return distance_text(ballot.distances[row], ballot.distances[-1])
        return percent(ballot.weights[row], 1) if row < ballot.voter_count else "–"


class NeighbourTable(PlainTable):
    # Each carries a row of the data.
    pointed_at = Signal(int)
    picked = Signal(int)

    def __init__(self) -> None:
        self.neighbours = NeighbourModel()
        super().__init__(self.neighbours, 20)
        named(self, "neighbours", tr("Nearest neighbours"))
        self.verticalHeader().hide()
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setMinimumHeight(62)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.clicked.connect(lambda index: self.pointed_at.emit(int(self.neighbours.rows[index.row()])))
        self.doubleClicked.connect(lambda index: self.picked.emit(int(self.neighbours.rows[index.row()])))

    def show_neighbours(self, explanation: Explanation) -> None:
        self.clearSelection()
        self.neighbours.show(explanation)
        if self.horizontalHeader().sectionResizeMode(CLASS) != QHeaderView.ResizeMode.Stretch:
            self.horizontalHeader().setSectionResizeMode(CLASS, QHeaderView.ResizeMode.Stretch)
        widest = {
            PLACE: f"{explanation.model.settings.k + 2}=",
            ROW: "0" * len(str(len(explanation.study.split.roles))),
            DISTANCE: "00.0000",
            WEIGHT: "100.0%",
        }
        for column, text in widest.items():
            width = max(map(self.fontMetrics().horizontalAdvance, (text, self.neighbours.headings[column])))
            self.setColumnWidth(column, width + 12)
