"""Drawing points, generating them, editing cells, and saving the data."""

from collections.abc import Callable
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
import pandas as pd
from PySide6.QtCore import QPointF, QTimer

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.jobs import WRITING
from knn_desktop.core.arrays import Ints
from knn_desktop.model import making
from knn_desktop.model.document import Document
from knn_desktop.notices import InputError, Notice
from knn_desktop.tables.safe_file import same_file
from knn_desktop.tables.writing import write_table
from knn_desktop.text import decimals_for, tr, tr_n
from knn_desktop.views import dialogs
from knn_desktop.views.making import GeneratorDialog

# In pixels.
BRUSH, SPRAY = 12, 16
NOISE_FEATURES = 5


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
        self.workspace.open(making.blank_canvas(), tr("start a drawing"))
        self._draw.setChecked(True)

    def _toggle(self, on: bool) -> None:
        document = self.workspace.document
        if on and not (document and making.can_draw_on(document)):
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
        if self._draw.isChecked() and not making.can_draw_on(document):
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
            changed = making.with_points(document, cells, label)
        elif not len(rows):
            return
        elif tool == "erase":
            changed = making.without_rows(document, rows)
        else:
            changed = making.with_cells(document, rows, cells if tool == "move" else {document.target: label})
        self.workspace.edit(tr("draw"), lambda _: replace(changed, axes=chart.axes), self._stroke)


class DataController(Controller):
    def connect_up(self) -> None:
        commands = self.window.commands
        commands.generate.triggered.connect(lambda: self.workspace.leave(self._generate))
        commands.add_noise.triggered.connect(
            lambda: self._edit(
                tr("add noise features"), lambda document: making.with_noise_features(document, NOISE_FEATURES)
            )
        )
        commands.save_data.triggered.connect(self._save)
        self.window.data_table.rows.typed.connect(
            lambda row, name, text: self._edit(
                tr("edit a cell"), lambda document: making.with_typed_cell(document, row, name, text)
            )
        )

    def _edit(self, name: str, change: Callable[[Document], Document]) -> None:
        try:
            self.workspace.edit(name, change)
        except InputError as error:
            self.board.problem(error.notice)

    def _generate(self) -> None:
        dialog = GeneratorDialog(self.window)

        def show() -> None:
            self.workspace.open(making.generated(*dialog.recipe()), tr("generate data"), dialog)

        dialog.changed.connect(show)
        dialog.rejected.connect(self.workspace.undo)
        show()
        dialog.open()
        dialog.move(self.window.mapToGlobal(self.window.rect().topLeft()) + self.window.data_panel.rect().bottomLeft())

    def _save(self) -> None:
        if (document := self.workspace.document) is None:
            return
        table, source = document.table, document.table.origin.path
        suggestion = document.suggested_path("_edited.csv")
        if not (answer := dialogs.ask_where_to_save(self.window, tr("Save the data"), suggestion, {tr("CSV"): ".csv"})):
            return
        path, rows = answer[0], len(table.frame)
        if same_file(path, source):
            self.board.problem(
                Notice(tr("That is the file that the data came from, which is never changed. Choose another name."))
            )
            return
        self.jobs.run(
            f"{WRITING} {path}",
            tr("Exporting…"),
            lambda: write_table(path, table, pd.DataFrame()),
            lambda _: self.board.done(
                tr_n("Exported {n} row to {path}", "Exported {n} rows to {path}", rows, path=path)
            ),
        )
