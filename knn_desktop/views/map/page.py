"""The Map tab: the choice of axes, the legend, the plot and its caption."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from knn_desktop.text import tr
from knn_desktop.views.layouts import column, holder, row
from knn_desktop.views.map.drawing_tools import DrawingTools
from knn_desktop.views.map.legend import Legend
from knn_desktop.views.map.plot import MapPlot
from knn_desktop.views.pictures import offer_picture
from knn_desktop.views.veil import Veil
from knn_desktop.views.widgets import Choice, OneLine, Option, button, icon_button, label, named

if TYPE_CHECKING:
    from knn_desktop.model.chart import Chart


class MapPage(QWidget):
    # 0 for x or 1 for y, and a feature's name, or None for the principal components.
    axis_chosen = Signal(int, object)
    only_axes_asked = Signal()
    disagreement_asked = Signal()
    unpin_asked = Signal()
    best_view_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.legend = MapPlot("map", tr("Map of the decision regions")), Legend()
        self.pinned_plot, self.tools = MapPlot("pinned_map", tr("Map of the pinned model")), DrawingTools()
        self._titles = (
            named(OneLine("strong"), "pinned_title", tr("Pinned model")),
            named(OneLine("strong"), "present_title", tr("Present model")),
        )
        self._verdict = named(label(wrap=True), "disagreement", tr("Where the models disagree"))
        select, unpin = (
            button(tr("Select these rows"), "select_disagreeing", self.disagreement_asked.emit, role="link"),
            button(tr("Unpin"), "unpin", self.unpin_asked.emit, role="link"),
        )
        self._comparison = holder(row(self._verdict, select, unpin, growing=self._verdict))
        self._pinned = column(self._titles[0], self.pinned_plot, spacing=0, growing=self.pinned_plot)
        for plot, other in ((self.plot, self.pinned_plot), (self.pinned_plot, self.plot)):
            offer_picture(plot, self.legend)
            plot.view_moved.connect(
                lambda plot=plot, other=other: (
                    self._copy_view(plot, other) if plot is self.plot or plot.underMouse() else None
                )
            )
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
        self.foot = holder(row(self._caption, self._only, growing=self._caption))
        maps = row(self._pinned, column(self._titles[1], self.plot, spacing=0, growing=self.plot))
        for position in range(2):
            maps.setStretch(position, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.tools)
        layout.addWidget(self.legend)
        layout.addLayout(maps, 1)
        layout.addWidget(self.foot)
        layout.addWidget(self._comparison)
        self.veil = Veil(self)
        self.show_pinned(False)

    def show_pinned(self, shown: bool) -> None:
        self.pinned_plot.chart = None
        self.pinned_plot.clear_results()
        self.show_comparison("", "", "")
        for part in (self._pinned, self._titles[1], self._comparison):
            part.setVisible(shown)
        self.foot.setVisible(not shown)

    def show_comparison(self, pinned: str, present: str, verdict: str) -> None:
        for part, text in zip((*self._titles, self._verdict), (pinned, present, verdict), strict=True):
            part.setText(text)

    def magnify(self, factor: float) -> None:
        for plot in (self.plot, self.pinned_plot):
            plot.magnify(factor)
        self.legend.resize_text(round(12 * factor))
        self.foot.setVisible(factor == 1 and self._pinned.isHidden())

    def link_views(self) -> None:
        self._copy_view(self.plot, self.pinned_plot)

    def _copy_view(self, source: MapPlot, target: MapPlot) -> None:
        if self.pinned_plot.chart and not np.allclose(
            source.box.viewRange(), target.box.viewRange(), rtol=1e-12, atol=0
        ):
            target.show_range(*source.box.viewRange())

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
