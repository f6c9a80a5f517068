"""The confusion matrix, and the scores that come from it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from knn_desktop.text import number, percent, quoted, tr, tr_n
from knn_desktop.views import theme
from knn_desktop.views.layouts import column, row
from knn_desktop.views.markers import class_icon
from knn_desktop.views.tables import (
    ALIGNMENT,
    BACKGROUND,
    CENTRE,
    FOREGROUND,
    ICON,
    LEFT,
    TEXT,
    TIP,
    Index,
    PlainModel,
    PlainTable,
)
from knn_desktop.views.veil import Veil
from knn_desktop.views.widgets import Card, Choice, OneLine, button, label, named, quietly, tip

if TYPE_CHECKING:
    from knn_desktop.model.tally import Tally


class ConfusionModel(PlainModel):
    """The counts, with actual classes as rows, then a column of recall and a row of precision."""

    names: tuple[str, ...] = ()
    in_percent = False

    def show(self, tally: Tally) -> None:
        confusion = tally.confusion
        before, self.names = self.names, tuple(map(str, tally.classes))
        self._counts, self._recall, self._precision = confusion.counts, confusion.recall, confusion.precision
        self._totals = confusion.counts.sum(axis=1)
        self.reshape(len(self.names) + 1, len(self.names) + 1, same_headings=self.names == before)

    def cell(self, row: int, column: int, role: int) -> Any:
        if role == ALIGNMENT:
            return CENTRE
        if len(self.names) in (row, column):
            return None if row == column else self._rate(row, column, role)
        count = int(self._counts[row, column])
        if role == TEXT:
            return (
                percent(count / self._totals[row] if self._totals[row] else float("nan")) if self.in_percent else count
            )
        if role == BACKGROUND:
            full = theme.colours.right_cell if row == column else theme.colours.wrong_cell
            return theme.blend(
                theme.colours.stripe, full, 0.45 + 0.55 * (count / self._totals[row]) ** 0.5 if count else 0
            )
        if role == FOREGROUND and not count:
            return QColor(theme.colours.muted)
        if role == TIP:
            return tip(
                tr_n(
                    "{n} row is {actual} and was predicted {predicted}.",
                    "{n} rows are {actual} and were predicted {predicted}.",
                    count,
                    actual=quoted(self.names[row]),
                    predicted=quoted(self.names[column]),
                )
            )
        return None

    def heading(self, column: int, role: int) -> Any:
        name = (*self.names, tr("Recall"))[column]
        return name if role == TEXT else tip(name) if role == TIP else None

    def margin(self, row: int, role: int) -> Any:
        name = (*self.names, tr("Precision"))[row]
        if role == ICON and row < len(self.names):
            return class_icon(row)
        return {TEXT: name, TIP: tip(name), ALIGNMENT: LEFT}.get(role)

    def _rate(self, row: int, column: int, role: int) -> Any:
        label = min(row, column)
        if role == TEXT:
            return percent(self._recall[label] if row < column else self._precision[label])
        if role == TIP and row < column:
            return tip(
                tr(
                    "Recall: of the rows that really are {name}, the share that was found.",
                    name=quoted(self.names[label]),
                )
            )
        if role == TIP:
            return tip(
                tr("Precision: of the rows predicted {name}, the share that was right.", name=quoted(self.names[label]))
            )
        return None


class ConfusionTable(PlainTable):
    def __init__(self) -> None:
        self.matrix = ConfusionModel()
        super().__init__(self.matrix, 26)
        named(self, "confusion", tr("Confusion matrix"))
        self.setItemDelegate(_CellDelegate(self))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setMinimumSectionSize(20)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_cells()

    def fit_cells(self) -> None:
        names = self.matrix.names
        if not names:
            return
        crowded = len(names) > 5
        self.setStyleSheet(f"* {{ font-size: {11 if crowded else 12}px; }} QHeaderView::section {{ padding: 0; }}")
        self.ensurePolished()
        width_of = self.fontMetrics().horizontalAdvance
        margin = min(
            self.width() // 3,
            max(width_of(tr("Precision")) + 6, *(width_of(name) + 26 for name in names)) + (0 if crowded else 2),
        )
        last = width_of(tr("Recall")) + (6 if crowded else 12)
        scrolls = len(names) > 10
        cell = max(23, (self.width() - margin - last - 10 * scrolls) // len(names))
        self.verticalHeader().setFixedWidth(margin)
        self.horizontalHeader().setFixedHeight(20)
        for position in range(len(names) + 1):
            self.setColumnWidth(position, cell if position < len(names) else last)
        height = 17 if crowded else 25
        self.verticalHeader().setDefaultSectionSize(height)
        too_wide = margin + last + cell * len(names) > self.width()
        self.setFixedHeight(20 + height * min(len(names) + 1, 11) + 10 * too_wide)


class _CellDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marked = option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        painter.setPen(QPen(QColor(theme.colours.accent), 2) if marked else Qt.PenStyle.NoPen)
        painter.setBrush(index.data(BACKGROUND) or Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 3, 3)
        value = index.data()
        text = number(value, ",") if isinstance(value, int) else value or ""
        if option.fontMetrics.horizontalAdvance("100%" if "%" in text else text) > option.rect.width() - 2:
            text = str(value).removesuffix("%")
        painter.setPen(index.data(FOREGROUND) or QColor(theme.colours.ink))
        painter.setFont(option.font)
        painter.drawText(option.rect, CENTRE, text)
        painter.restore()


class ConfusionPanel(Card):
    # The actual and the predicted class, of which None means any.
    cell_chosen = Signal(object, object)

    def __init__(self) -> None:
        super().__init__(tr("Confusion matrix"), label(tr("rows: actual · columns: predicted"), "small"))
        self._accuracy = named(label(role="figure"), "accuracy", tr("Accuracy"))
        self._basis, self._interval, self._baseline = OneLine(), OneLine("small"), OneLine("muted")
        self._baseline.setObjectName("baseline")
        self._interval.setObjectName("interval")
        self.table = ConfusionTable()
        self.table.selectionModel().selectionChanged.connect(self._announce)
        self.table.clicked.connect(self._announce)
        figures = row(self._accuracy, beside := column(self._basis, self._interval, spacing=0), spacing=10)
        figures.setStretchFactor(beside, 1)
        self.rows = Choice("scored_rows", tr("Rows scored"))
        self.body.addWidget(self.rows)
        self.body.addLayout(figures)
        self._more = named(OneLine("small"), "more_scores", tr("More scores"))
        self._unit = button(
            tr("Show %"),
            "matrix_unit",
            self._switch_unit,
            role="link",
            explained=tr("Counts, or percentages of each row."),
        )
        self.body.addLayout(row(self._baseline, self._unit))
        self.body.addWidget(self._more)
        self.body.addWidget(self.table)
        self.body.setSpacing(2)
        self.veil = Veil(self)

    def show_scores(self, tally: Tally, basis: str) -> None:
        confusion = tally.confusion
        self._accuracy.setText(percent(confusion.accuracy, 1))
        self._basis.setText(tr("right {basis}", basis=basis))
        low, high = (percent(end, 1) for end in confusion.interval)
        self._interval.setText(tr("95% interval: {low} to {high}", low=low, high=high))
        guess = int(tally.guess)
        self._baseline.setText(
            tr(
                "Always guessing {name} gets {share}.",
                name=quoted(tally.classes[guess], 20),
                share=percent(confusion.accuracy_of_always(guess), 1),
            )
        )
        self._more.setText(
            tr(
                "Balanced accuracy {balanced} · F1 {f1:.2f} · kappa {kappa:z.2f}",
                balanced=percent(confusion.balanced_accuracy, 1),
                f1=tally.f1,
                kappa=confusion.kappa,
            ).replace("nan", "–")
        )
        reshaped = self.table.matrix.names
        self.table.matrix.show(tally)
        if reshaped != self.table.matrix.names:
            self.table.fit_cells()
        self.veil.lift()

    def _switch_unit(self) -> None:
        matrix = self.table.matrix
        matrix.in_percent = not matrix.in_percent
        matrix.reshape(*matrix.shape)
        self._unit.setText(tr("Show counts") if matrix.in_percent else tr("Show %"))

    def unmark(self) -> None:
        with quietly(self.table.selectionModel()):
            self.table.setCurrentIndex(QModelIndex())
            self.table.clearSelection()
        self.table.viewport().update()

    def _announce(self) -> None:
        for index in self.table.selectedIndexes():
            classes = len(self.table.matrix.names)
            self.cell_chosen.emit(
                *(position if position < classes else None for position in (index.row(), index.column()))
            )
