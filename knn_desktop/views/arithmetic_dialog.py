"""Shows how one neighbour's distance and weight come about."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QWidget

from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.dialogs import Sheet
from knn_desktop.views.tables import LinesModel, PlainTable
from knn_desktop.views.widgets import Choice, label, named

if TYPE_CHECKING:
    from knn_desktop.model.arithmetic import Arithmetic


class ArithmeticDialog(Sheet):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "arithmetic_dialog", tr("The arithmetic"), tr("Copy and close"))
        self.neighbour = Choice("which_neighbour", tr("Neighbour"))
        self._lines = LinesModel()
        table = named(PlainTable(self._lines, 23), "terms", tr("The arithmetic"))
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().hide()
        self._steps = named(label(wrap=True), "working", tr("The arithmetic"))
        self._steps.setFont(theme.font(14))
        self._steps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for part in (self.neighbour, table, self._steps):
            self.body.addWidget(part)
        self.text = ""
        self.resize(840, 440)

    def show_working(self, arithmetic: Arithmetic) -> None:
        self._lines.headings, self._lines.lines, self._lines.numeric = (
            arithmetic.headings,
            arithmetic.lines,
            range(1, 9),
        )
        self._lines.reshape(len(arithmetic.lines), len(arithmetic.headings))
        self._steps.setText("\n".join(arithmetic.steps))
        self.text = arithmetic.as_text()
