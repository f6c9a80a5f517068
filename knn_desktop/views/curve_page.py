"""The curve of the score by K."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from knn_desktop.text import tr
from knn_desktop.views import theme, wording
from knn_desktop.views.example_note import ExampleNote
from knn_desktop.views.layouts import row
from knn_desktop.views.small_plot import SmallPlot
from knn_desktop.views.veil import Veil
from knn_desktop.views.widgets import Choice, Option, button, tip

if TYPE_CHECKING:
    from knn_desktop.model.k_curve import Curve


class CurvePage(QWidget):
    best_asked = Signal()
    rule_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.note = SmallPlot("k_curve", tr("Score by K")), ExampleNote()
        self.plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._edges = [self.plot.line("#00000000") for _ in range(2)]
        wash = QColor(theme.colours.accent)
        wash.setAlpha(40)
        self.plot.addItem(pg.FillBetweenItem(*self._edges, brush=wash))
        self._training = self.plot.line(theme.colours.control_strong, dashed=True)
        self._scores = self.plot.line(theme.colours.accent, 2)
        self._marker = pg.InfiniteLine(pen=theme.colours.ink)
        self.plot.addItem(self._marker)
        self.curve: Curve | None = None

        names = wording.measures()
        self.measure = Choice(
            "measure",
            tr("Score to aim at"),
            [Option(None, names["accuracy"]), Option("balanced_accuracy", names["balanced_accuracy"])],
            tr(
                "What the curve shows, and every search aims at. "
                "Balanced accuracy counts each class equally, however rare."
            ),
        )
        self.measure.setMinimumContentsLength(13)
        self.measure.setMinimumWidth(70)
        self._best = button(
            "", "best_k", self.best_asked.emit, explained=tr("Take the K with the best cross-validated score.")
        )
        self._rule = button(
            "", "rule_k", self.rule_asked.emit, explained=tr("Peña’s rule: the square root of the mean class size.")
        )
        self.controls = QWidget()
        self.controls.setLayout(row(self.measure, self._best, self._rule))
        layout = row(self.plot, self.note, spacing=10)
        layout.setStretch(0, 4)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        self.veil = Veil(self.plot)
        self.plot.getAxis("left").setWidth(52)
        self.show_nothing()

    def show_nothing(self) -> None:
        self._best.setText(tr("Best K"))
        self._rule.setText(tr("√n rule"))
        self._best.setEnabled(False)
        self.veil.blank()

    def outdate(self) -> None:
        self.veil.drop_soon()
        self._best.setEnabled(False)

    def show_k(self, k: int, by_rule: int) -> None:
        self._marker.setValue(k)
        self._rule.setText(tr("√n rule: K = {k}", k=by_rule))

    def show_curve(self, curve: Curve) -> None:
        self.curve, factor = curve, 1 if curve.measure == "rmse" else 100
        low, high = (curve.scores - curve.errors) * factor, (curve.scores + curve.errors) * factor
        training = curve.scores if curve.training is None else curve.training
        for line, values in zip(
            (*self._edges, self._scores, self._training),
            (low, high, curve.scores * factor, training * factor),
            strict=True,
        ):
            line.setData(curve.ks, values)
        # The training score at K = 1 is always perfect, and may run off the chart rather than flatten the rest.
        others, span = training[min(2, len(training) - 1) :] * factor, float(high.max() - low.min()) or 1.0
        ends = (
            max(min(low.min(), others.min()), low.min() - span),
            min(max(high.max(), others.max()), high.max() + span),
        )
        self.plot.box.setRange(
            xRange=(0.5, curve.ks[-1] + 0.5), yRange=(ends[0] - span / 12, ends[1] + span / 12), padding=0
        )
        self.plot.getAxis("bottom").setTicks([[(k, str(k)) for k in curve.ks.tolist()]] if len(curve.ks) < 13 else None)
        self.plot.show_titles(tr("K (dashed: training score)"), "RMSE" if factor == 1 else tr("Score, %"))
        self.plot.setToolTip(
            tip(
                tr(
                    "From {count:,} training rows. The band is one standard error. Click to set K.",
                    count=curve.predicted_rows,
                )
            )
        )
        self.measure.setVisible(factor != 1)
        self._best.setText(tr("Best: K = {k}", k=curve.best_k))
        self._best.setEnabled(True)
        self.veil.lift()
