"""The Map tab: the choice of axes, the legend, the plot and its caption."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from knn_desktop.text import tr
from knn_desktop.views.map.legend import Legend
from knn_desktop.views.map.plot import MapPlot
from knn_desktop.views.widgets import Choice, Option, Veil, button, icon_button, label, row

if TYPE_CHECKING:
    from knn_desktop.model.chart import Chart


class MapPage(QWidget):
    # 0 for x or 1 for y, and a feature's name, or None for the principal components.
    axis_chosen = Signal(int, object)
    only_axes_asked = Signal()
    best_view_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.legend = MapPlot(), Legend()
        self._axes = [Choice("x_axis", tr("Feature across")), Choice("y_axis", tr("Feature up"))]
        self._y_label = label("Y")
        for position, choice in enumerate(self._axes):
            choice.setMinimumContentsLength(12)
            choice.setMinimumWidth(70)
            choice.chosen.connect(lambda name, position=position: self.axis_chosen.emit(position, name))
        fit = icon_button("fit", "show_everything", tr("Show all rows"), self.plot.show_everything)
        self._best = button(
            tr("Best view"),
            "find_view",
            self.best_view_asked.emit,
            role="link",
            explained=tr("Pick the two features that separate the rows best."),
        )
        self.controls = QWidget()
        self.controls.setLayout(row(label("X"), self._axes[0], self._y_label, self._axes[1], self._best, fit))

        self._caption = label(role="muted", wrap=True)
        self._caption.setObjectName("caption")
        self._only = button(tr("Use only these two"), "only_these_two", self.only_axes_asked.emit, role="link")
        self._only.hide()
        foot = row(self._caption, self._only)
        foot.setStretchFactor(self._caption, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.legend)
        layout.addWidget(self.plot, 1)
        layout.addLayout(foot)
        self.veil = Veil(self)

    def show_axes(self, chart: Chart, features: Sequence[str], caption: str) -> None:
        for position, choice in enumerate(self._axes):
            options = [Option(name, name) for name in features]
            if chart.offers_components:
                explained = tr("the two directions in which the numeric features vary most.")
                options.insert(0, Option(None, tr("Component {number}", number=position + 1), explained))
            choice.offer(options)
            choice.show_key(chart.axes[position] if position < len(chart.axes) else None)
        for part in (self._y_label, self._axes[1]):
            part.setVisible(len(features) > 1)
        self._best.setVisible(chart.is_slice)
        self._caption.setText(caption)
        self._only.setVisible(chart.is_slice and bool(chart.axes))
