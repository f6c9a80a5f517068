"""For two classes: the threshold, with the ROC and precision–recall curves that it moves along."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSlider, QWidget

from knn_desktop.text import percent, tr
from knn_desktop.views import theme
from knn_desktop.views.layouts import column, row
from knn_desktop.views.small_plot import SmallPlot
from knn_desktop.views.veil import Veil
from knn_desktop.views.widgets import Choice, Option, label, named, quietly

if TYPE_CHECKING:
    from knn_desktop.model.tally import Tally


class ThresholdPage(QWidget):
    # A threshold, and the drag that it is part of, if any.
    moved = Signal(float, object)

    def __init__(self) -> None:
        super().__init__()
        self.positive = Choice("positive", tr("Positive class"), explained=tr("The class that you are looking for."))
        self._slider = named(
            QSlider(Qt.Orientation.Horizontal),
            "threshold",
            tr("Threshold"),
            tr("Lower it to find more of the positive class, at the price of more false alarms."),
        )
        self._slider.setRange(1, 99)
        self._rule, self._areas = (
            label(wrap=True),
            named(label(role="muted", wrap=True), "areas", tr("Areas under the curves")),
        )
        self._areas.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._plots = SmallPlot("roc", tr("ROC curve")), SmallPlot("precision_recall", tr("Precision–recall curve"))
        self._plots[0].show_titles(tr("False alarms, %"), tr("Recall, %"))
        self._plots[1].show_titles(tr("Recall, %"), tr("Precision, %"))
        self._plots[0].line(theme.colours.control, dashed=True).setData([0, 100], [0, 100])
        self._curves = [plot.line(theme.colours.accent, 2) for plot in self._plots]
        self._spots = [
            pg.ScatterPlotItem(size=10, brush=theme.colours.ink, pen=theme.colours.card) for _ in self._plots
        ]
        self._thresholds = np.empty(0)
        for position, (plot, spot) in enumerate(zip(self._plots, self._spots, strict=True)):
            plot.addItem(spot)
            plot.box.setRange(xRange=(-3, 103), yRange=(-5, 105), padding=0)
            plot.pointed.connect(lambda x, y, drag, position=position: self._point(position, x, y, drag))
        self._tally: Tally | None = None
        self._drag = object()
        self._slider.sliderReleased.connect(lambda: setattr(self, "_drag", object()))
        self._slider.valueChanged.connect(
            lambda value: self.moved.emit(value / 100, self._drag if self._slider.isSliderDown() else None)
        )
        controls = column(self.positive, self._rule, self._slider, self._areas, spacing=4, growing=self._areas)
        controls.setFixedWidth(215)
        self.setLayout(row(controls, *self._plots, spacing=10))
        self.veil = Veil(self)

    def show_threshold(self, classes: list[object], positive: int, threshold: float) -> None:
        self.positive.offer([Option(name, tr("Positive: {name}", name=name)) for name in classes])
        self.positive.show_key(classes[positive])
        self._rule.setText(tr("Predict it above {share} of the vote", share=percent(threshold)))
        with quietly(self._slider):
            self._slider.setValue(round(threshold * 100))

    def show_tally(self, tally: Tally) -> None:
        self._tally = tally
        self.veil.lift()
        if self.isVisible():
            self._draw(tally)

    def showEvent(self, event: QShowEvent) -> None:
        if self._tally:
            self._draw(self._tally)

    def _draw(self, tally: Tally) -> None:
        if (ranking := tally.ranking) is None or tally.positive is None:
            self._thresholds = np.empty(0)
            self._areas.setText(tr("The curves need scored rows of both classes."))
            for item in (*self._curves, *self._spots):
                item.setData([], [])
            return
        shown = np.unique(np.linspace(0, len(ranking.thresholds) - 1, 400).astype(int))
        # Halfway down to the next share, so that no row lands exactly on the threshold.
        self._thresholds = ((ranking.thresholds + np.append(ranking.thresholds[1:], 0)) / 2)[shown]
        (alarms, recall), with_start = ranking.roc, np.append(0, shown + 1)
        self._curves[0].setData(alarms[with_start] * 100, recall[with_start] * 100)
        self._curves[1].setData(
            recall[with_start] * 100, np.append(ranking.precision[0], ranking.precision[shown]) * 100
        )
        found, precision = (
            tally.confusion.recall * 100,
            np.nan_to_num(tally.confusion.precision[tally.positive], nan=1) * 100,
        )
        self._spots[0].setData([100 - found[1 - tally.positive]], [found[tally.positive]])
        self._spots[1].setData([found[tally.positive]], [precision])
        self._areas.setText(
            tr(
                "Area under ROC: {roc:.3f}\nAverage precision: {precision:.3f}",
                roc=ranking.roc_area,
                precision=ranking.average_precision,
            )
        )

    def _point(self, position: int, x: float, y: float, drag: object) -> None:
        if len(self._thresholds):
            xs, ys = self._curves[position].getData()
            self.moved.emit(
                float(np.clip(self._thresholds[np.hypot(xs[1:] - x, ys[1:] - y).argmin()].round(2), 0.01, 0.99)), drag
            )
