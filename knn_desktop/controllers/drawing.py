"""Drawing points on the map."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QPointF, QTimer

from knn_desktop.controllers.context import Controller
from knn_desktop.core.arrays import Ints
from knn_desktop.model import editing
from knn_desktop.model.document import Document
from knn_desktop.model.generating import blank_canvas
from knn_desktop.notices import Notice
from knn_desktop.text import decimals_for, tr

# In pixels.
BRUSH, SPRAY = 12, 16


class DrawingController(Controller):
    def connect_up(self) -> None:
        self._tools, self._plot, self._draw = (
            self.window.map_page.tools,
            self.window.map_page.plot,
            self.window.commands.draw,
        )
        self._random = np.random.default_rng(0)
        self._pointer, self._stroke = QPointF(), object()
        self._held: Ints = np.arange(0)
        # Edits come no faster than the regions can follow.
        self._beat = QTimer(self, interval=60)
        self._beat.timeout.connect(lambda: self._apply(self._tools.tool))
        self._draw.toggled.connect(self._toggle)
        self._tools.finished.connect(self._draw.toggle)
        self.window.commands.new_canvas.triggered.connect(lambda: self.workspace.leave(self._start_blank))
        self._plot.stroked.connect(self._follow_stroke)
        self.workspace.changed.connect(self._follow)

    def _start_blank(self) -> None:
        self.workspace.open(blank_canvas(), tr("start a drawing"))
        self._draw.setChecked(True)

    def _toggle(self, on: bool) -> None:
        document = self.workspace.document
        if on and not (document and editing.can_draw_on(document)):
            self._draw.setChecked(False)
            self.board.problem(
                Notice(tr("To draw, tick exactly two numeric features, and predict a column of classes."))
            )
            return
        self._tools.setVisible(on)
        self._plot.draws = on
        self._beat.stop()
        if on and document:
            self.window.centre.show_page(self.window.map_page)
            self._follow(document)

    def _follow(self, document: Document) -> None:
        if self._draw.isChecked() and not editing.can_draw_on(document):
            self._draw.setChecked(False)
        elif self._draw.isChecked():
            levels = document.table.frame[document.target].cat.categories
            spare = (
                range(1, len(levels) + 2)
                if levels.dtype.kind == "i"
                else [*ascii_uppercase, *(f"#{i}" for i in range(len(levels)))]
            )
            self._tools.offer_classes(levels.tolist(), next(name for name in spare if name not in levels))

    def _follow_stroke(self, pixel: QPointF, phase: str) -> None:
        self._pointer, tool = pixel, self._tools.tool
        if phase == "press":
            self._stroke, self._held = object(), self._under_brush()[:1]
            if tool != "move":
                self._apply(tool)
            if tool != "add":
                self._beat.start()
        elif phase == "release":
            self._beat.stop()
            if tool == "move":
                self._apply(tool)

    def _under_brush(self) -> Ints:
        """Nearest first. They are found in the document, which the map may not have caught up with."""
        document, chart = self.workspace.document, self._plot.chart
        if document is None or chart is None or set(chart.axes) != set(document.features):
            return np.arange(0)
        xs, ys = self._plot.rows.pixels(*(document.table.frame[name].to_numpy(float) for name in chart.axes))
        gaps = np.hypot(xs - self._pointer.x(), ys - self._pointer.y())
        rows = np.flatnonzero(gaps <= BRUSH)
        return rows[np.argsort(gaps[rows])]

    def _apply(self, tool: str) -> None:
        document, chart, label = self.workspace.document, self._plot.chart, self._tools.label.key
        if document is None or chart is None or set(chart.axes) != set(document.features):
            return
        offsets = self._random.normal(0, SPRAY, (3, 2)) if tool == "spray" else np.zeros((1, 2))
        places = np.array([self._plot.place_of(self._pointer + QPointF(*offset)) for offset in offsets.tolist()]).T
        cells = {
            name: own.round(decimals_for(high - low, 4))
            for name, own, (low, high) in zip(chart.axes, places, self._plot.box.viewRange(), strict=True)
        }
        rows = self._held if tool == "move" else self._under_brush()
        if tool == "relabel":
            rows = rows[(document.table.frame[document.target].iloc[rows] != label).to_numpy()]
        if tool in ("add", "spray"):
            changed = editing.with_points(document, cells, label)
        elif not len(rows):
            return
        elif tool == "erase":
            changed = editing.without_rows(document, rows)
        else:
            changed = editing.with_cells(document, rows, cells if tool == "move" else {document.target: label})
        self.workspace.edit(tr("draw"), lambda _: replace(changed, axes=chart.axes), self._stroke)
