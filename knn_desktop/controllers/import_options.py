"""Keeps the preview of the import options alive while their dialog is open."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from knn_desktop.controllers.jobs import Jobs
from knn_desktop.tables.options import ImportOptions
from knn_desktop.tables.preview import Preview, levels_of, preview
from knn_desktop.tables.table import Origin
from knn_desktop.text import tr
from knn_desktop.views.import_dialog import ImportDialog


class ImportOptionsController(QObject):
    """It lives as long as its dialog, and calls `chosen` if the user confirms."""

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        origin: Origin,
        options: ImportOptions,
        chosen: Callable[[ImportOptions], object],
    ) -> None:
        self._dialog = ImportDialog(parent, origin.name)
        super().__init__(self._dialog)
        self._jobs, self._origin, self._options = jobs, origin, options
        self._dialog.changed.connect(self._change)
        self._dialog.order_wanted.connect(self._ask_order)
        self._dialog.accepted.connect(lambda: chosen(self._options))
        self._dialog.finished.connect(lambda: jobs.cancel("preview"))
        self._dialog.show_options(options, options, [])
        self._dialog.open()
        self._change({})

    def _change(self, changes: dict[str, Any]) -> None:
        self._options = options = replace(self._options, **changes)
        self._jobs.run("preview", tr("Reading…"), lambda: preview(self._origin, options), self._show)

    def _show(self, result: Preview) -> None:
        self._dialog.show_options(self._options, result.table.used if result.table else self._options, result.sheets)
        if result.table:
            self._dialog.show_table(result.table, result.kinds)
        else:
            self._dialog.show_problem(result.problem, result.lines)

    def _ask_order(self, name: str) -> None:
        options = self._options
        self._jobs.run(
            "preview",
            tr("Reading…"),
            lambda: levels_of(self._origin, options, name),
            lambda levels: self._dialog.ask_order(name, levels),
            refused=lambda error: self._dialog.show_refusal(str(error)),
        )
