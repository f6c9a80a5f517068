"""Generating data, editing its cells, and saving it."""

from collections.abc import Callable

import pandas as pd

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.jobs import WRITING
from knn_desktop.model import editing
from knn_desktop.model.document import Document
from knn_desktop.model.generating import generated
from knn_desktop.notices import InputError, Notice
from knn_desktop.tables.safe_file import same_file
from knn_desktop.tables.writing import write_table
from knn_desktop.text import tr, tr_n
from knn_desktop.views import dialogs
from knn_desktop.views.generator_dialog import GeneratorDialog

NOISE_FEATURES = 5


class DataController(Controller):
    def connect_up(self) -> None:
        commands = self.window.commands
        commands.generate.triggered.connect(lambda: self.workspace.leave(self._generate))
        commands.add_noise.triggered.connect(
            lambda: self._edit(
                tr("add noise features"), lambda document: editing.with_noise_features(document, NOISE_FEATURES)
            )
        )
        commands.save_data.triggered.connect(self._save)
        self.window.data_table.rows.typed.connect(
            lambda row, name, text: self._edit(
                tr("edit a cell"), lambda document: editing.with_typed_cell(document, row, name, text)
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
            self.workspace.open(generated(*dialog.recipe()), tr("generate data"), dialog)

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
