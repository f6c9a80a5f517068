"""For regression, in place of the confusion matrix: the errors, and predicted against actual."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtWidgets import QGridLayout

from knn_desktop.text import figure, number, tr
from knn_desktop.views import theme
from knn_desktop.views.map.dots import DotLayer, Dots
from knn_desktop.views.markers import Look
from knn_desktop.views.small_plot import SmallPlot
from knn_desktop.views.veil import Veil
from knn_desktop.views.widgets import Card, Choice, OneLine, Option, label, named

if TYPE_CHECKING:
    from knn_desktop.core.arrays import Ints
    from knn_desktop.model.tally import Tally


class ErrorsPanel(Card):
    row_picked = Signal(int)

    def __init__(self) -> None:
        self._chart = Choice(
            "errors_chart", tr("Chart"), [Option(False, tr("Predicted against actual")), Option(True, tr("Residuals"))]
        )
        self._chart.setMinimumContentsLength(19)
        super().__init__(tr("Errors"), self._chart)
        self.rows = Choice("rows_with_errors", tr("Rows scored"))
        self._basis = OneLine("muted")
        grid = QGridLayout()
        grid.setVerticalSpacing(1)
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(0, 1)
        about = {
            "RMSE": tr("The typical error, in the target’s units, with large errors counting extra."),
            "MAE": tr("The mean size of an error."),
            "R²": tr("The share of the target’s variation that the model accounts for."),
        }
        self._figures = [[label(role=role) for _ in about] for role in ("strong", "muted")]
        for position, (name, explained) in enumerate(about.items()):
            named(self._figures[0][position], ("rmse", "mae", "r2")[position], name)
            for line, part in enumerate(
                (named(label(name, "small"), "", name, explained), *(each[position] for each in self._figures))
            ):
                grid.addWidget(part, line, position + 1, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(self._basis, 1, 0)
        grid.addWidget(label(tr("Guessing the mean"), "muted"), 2, 0)
        self.plot = SmallPlot("errors", tr("Predicted against actual"))
        self.plot.setFixedHeight(155)
        self.plot.getAxis("left").setWidth(58)
        self._ideal = self.plot.line(theme.colours.control_strong, dashed=True)
        self.dots, self._selected = DotLayer(self.plot.box, 1), DotLayer(self.plot.box, 2)
        self.dots.magnification, self._selected.sized_like = 0.7, self.dots
        self.body.addWidget(self.rows)
        self.body.addLayout(grid)
        self.body.addWidget(self.plot)
        self._shown: tuple[Tally, Ints] | None = None
        self._selection: Ints = np.arange(0)
        self._chart.chosen.connect(self._draw)
        self.plot.pointed.connect(self._pick)
        self.veil = Veil(self)
        self.hide()

    def show_errors(self, tally: Tally, shades: Ints, basis: str) -> None:
        self._shown = tally, shades
        self._basis.setText(basis)
        for labels, errors in zip(self._figures, (tally.errors, tally.guessing_errors), strict=True):
            for part, text in zip(
                labels,
                (figure(errors.rmse), figure(errors.mae), number(errors.r2, "z.3f") if errors.r2 == errors.r2 else "–"),
                strict=True,
            ):
                part.setText(text)
        self._draw()
        self.veil.lift()

    def show_selection(self, rows: Ints) -> None:
        self._selection = rows
        if dots := self.dots.dots:
            self._selected.show_dots(
                Dots.marks(np.flatnonzero(np.isin(dots.rows, rows)), dots.xs, dots.ys, Look.SELECTED)
            )

    def _draw(self) -> None:
        if self._shown is None:
            return
        (tally, shades), residuals = self._shown, self._chart.key
        xs, ys = (tally.predicted, tally.actual - tally.predicted) if residuals else (tally.actual, tally.predicted)
        low, high = min(tally.actual.min(), tally.predicted.min()), max(tally.actual.max(), tally.predicted.max())
        reach = float(np.abs(ys).max()) or 1.0
        self._ideal.setData([low, high], [0, 0] if residuals else [low, high])
        self.plot.box.setRange(xRange=(low, high), yRange=(-reach, reach) if residuals else (low, high), padding=0.05)
        self.plot.show_titles(
            *((tr("Predicted"), tr("Actual − predicted")) if residuals else (tr("Actual"), tr("Predicted")))
        )
        self.dots.show_dots(Dots(tally.rows, xs, ys, shades, np.zeros(len(xs), dtype=np.int8)))
        self.show_selection(self._selection)

    def _pick(self, x: float, y: float) -> None:
        xs, ys = self.dots.pixels(np.array([x]), np.array([y]))
        if (row := self.dots.row_at(QPointF(xs[0], ys[0]))) is not None:
            self.row_picked.emit(row)
