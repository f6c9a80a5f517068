"""The panels on the left: they show the document, and each of their changes edits it."""

from typing import Any

import numpy as np

from knn_desktop.controllers.context import Controller
from knn_desktop.model.document import Document
from knn_desktop.model.examples import examples
from knn_desktop.model.labels import can_be_quantity
from knn_desktop.model.settings import BY_COLUMN, FOLDS
from knn_desktop.model.split import IN_FOLD, LEFT_OUT, NEW, TEST, TRAIN, UNLABELLED
from knn_desktop.model.study import Study
from knn_desktop.notices import Remedy
from knn_desktop.tables.columns import kind_of
from knn_desktop.text import tr, tr_n, translated


class SetupController(Controller):
    def connect_up(self) -> None:
        window, commands = self.window, self.window.commands
        self._shown: Document | None = None
        self._kinds: dict[str, str] = {}
        self._largest_k = 1
        self.workspace.changed.connect(self._show_document)
        self.analysis.studied.connect(self._show_study)
        self.analysis.refused.connect(lambda: window.status.summary.setText(""))

        window.data_panel.target.chosen.connect(
            lambda name: self.workspace.edit(tr("predict another column"), lambda document: document.with_target(name))
        )
        window.feature_panel.ticked.connect(
            lambda names: self.workspace.edit(tr("change the features"), lambda document: document.with_features(names))
        )
        window.data_panel.task.chosen.connect(
            lambda task: self.workspace.edit(tr("change the task"), lambda document: document.with_task(task))
        )
        window.model_panel.changed.connect(self._set)
        window.testing_panel.changed.connect(self._set_testing)
        commands.undo.triggered.connect(self.workspace.undo)
        commands.redo.triggered.connect(self.workspace.redo)
        commands.larger_k.triggered.connect(lambda: self._step_k(1))
        commands.smaller_k.triggered.connect(lambda: self._step_k(-1))
        commands.drop_gaps.triggered.connect(lambda drop: self._set("gaps", "drop" if drop else "fill"))
        commands.show_history(None, None)
        self.board.on(Remedy.UNDO, lambda _: self.workspace.undo())
        self.board.on(Remedy.CROSS_VALIDATE, lambda _: self._set_testing({"method": FOLDS}))
        self.board.on(Remedy.KEEP_REPEATS, lambda _: self._set_testing({"drop_repeats": False}))
        self.board.on(Remedy.DROP_GAPS, lambda _: self._set("gaps", "drop"))
        self.board.on(Remedy.FILL_GAPS, lambda _: self._set("gaps", "fill"))
        self.board.on(Remedy.USE_SPLIT_COLUMN, lambda name: self._set_testing({"method": BY_COLUMN, "column": name}))
        self.board.on(
            Remedy.USE_FEATURES,
            lambda names: self.workspace.edit(
                tr("change the features"), lambda document: document.with_features(document.features + names)
            ),
        )

    def _set(self, setting: str, value: object, gesture: object = None) -> None:
        name = tr("change K") if setting == "k" else tr("change the model")
        self.workspace.edit(name, lambda document: document.with_settings(**{setting: value}), gesture)

    def _set_testing(self, changes: dict[str, Any]) -> None:
        self.workspace.edit(tr("change the testing"), lambda document: document.with_testing(**changes))

    def _step_k(self, step: int) -> None:
        if document := self.workspace.document:
            self.workspace.set_k(min(max(1, min(document.settings.k, self._largest_k) + step), self._largest_k))

    def _show_document(self, document: Document) -> None:
        window, shown, table = self.window, self._shown, document.table
        self._shown = document
        window.commands.show_history(self.workspace.history.undo_name, self.workspace.history.redo_name)
        if shown and shown.recipe == document.recipe:
            return
        if shown is None or shown.table is not table:
            self._kinds = {str(name): kind_of(column) for name, column in table.frame.items()}
            self._largest_k = max(1, len(table.frame))
            window.setWindowTitle(f"{_title(document)}[*] – KNN Desktop")
        if shown is None or (shown.table, shown.target) != (table, document.target):
            self._show_table(document, None)
            example = examples().get(document.example or "")
            if example and example.target == document.target:
                window.curve_page.note.show_note(translated(example.note), translated(example.credit))
            else:
                window.curve_page.note.show_note("", "")
        if shown is None or (shown.table, shown.candidates, shown.features) != (
            table,
            document.candidates,
            document.features,
        ):
            window.feature_panel.show_features(
                {name: self._kinds[name] for name in document.candidates}, document.features
            )
        window.model_panel.show_settings(document.settings, self._largest_k)
        window.testing_panel.show_testing(
            document.testing, [name for name in table.split_columns if name != document.target]
        )
        if document.settings.task:
            window.data_panel.task.show_key(document.settings.task)
        window.commands.drop_gaps.setChecked(document.settings.gaps == "drop")

    def _show_study(self, study: Study) -> None:
        self._largest_k = study.largest_k
        self.window.model_panel.show_settings(study.document.settings, study.largest_k)
        self._show_table(study.document, len(study.model.classes))
        self.window.data_panel.task.show_key("regression" if study.model.regresses else "classification")
        self.window.model_panel.offer_balance(not study.model.regresses)
        self.window.status.summary.setText(_summary(study))

    def _show_table(self, document: Document, class_count: int | None) -> None:
        frame = document.table.frame
        counts = [tr_n("{n} row", "{n} rows", len(frame)), tr_n("{n} column", "{n} columns", frame.shape[1])]
        if class_count:
            counts.append(tr_n("{n} class", "{n} classes", class_count))
        self.window.data_panel.show_table(_title(document), " · ".join(counts), list(frame.columns), document.target)
        self.window.data_panel.task.setVisible(can_be_quantity(frame[document.target]))


def _title(document: Document) -> str:
    return (
        translated(examples()[document.example].title) if document.example in examples() else document.table.origin.name
    )


def _summary(study: Study) -> str:
    split = study.split
    counts = split.counts.tolist()
    parts = []
    if split.folds is None:
        parts += [
            tr_n("{n} training row", "{n} training rows", counts[TRAIN]),
            tr_n("{n} test row", "{n} test rows", counts[TEST]),
        ]
    elif split.leaves_one_out:
        parts.append(
            tr_n("{n} row, predicted from the others", "{n} rows, each predicted from all the others", counts[IN_FOLD])
        )
    else:
        parts.append(
            tr_n(
                "{n} row in {folds} folds", "{n} rows in {folds} folds", counts[IN_FOLD], folds=np.max(split.folds) + 1
            )
        )
    if counts[UNLABELLED]:
        parts.append(tr("{count:,} without a target", count=counts[UNLABELLED]))
    parts.append(tr("{count:,} left out", count=counts[LEFT_OUT]) if counts[LEFT_OUT] else tr("none left out"))
    if counts[NEW]:
        parts.append(tr_n("{n} new row", "{n} new rows", counts[NEW]))
    return " · ".join(parts)
