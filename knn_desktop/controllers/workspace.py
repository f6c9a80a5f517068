"""What all controllers share: the document with its history, and the one selection."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from knn_desktop.core.arrays import Ints
from knn_desktop.model.document import Document, Query
from knn_desktop.model.history import History
from knn_desktop.text import tr


class Workspace(QObject):
    # The new Document.
    changed = Signal(object)
    # Whoever made the selection, which is in `selection`.
    selected = Signal(object)
    # `shows_new` has changed: whether the predictions and scores on show are those of the second file.
    turned = Signal()
    # The path of the project.
    saved = Signal(object)

    def __init__(self, parent: QObject, history: History) -> None:
        super().__init__(parent)
        self.history = history
        self.selection: Ints = np.arange(0)
        self.shows_new = False
        # Calls what it is given, once the user has agreed to leave any unsaved work.
        self.leave: Callable[[Callable[[], object]], object] = lambda then: then()

    @property
    def document(self) -> Document | None:
        return self.history.document

    def open(self, document: Document, name: str, gesture: object = None) -> None:
        self._step(lambda: self.history.record(document, name, gesture, opens=True))

    def edit(self, name: str, change: Callable[[Document], Document], gesture: object = None) -> None:
        """Change the open document, as one step of undo called `name`."""
        if self.document and (changed := change(self.document)) != self.document:
            self._step(lambda: self.history.record(changed, name, gesture))

    def set_k(self, k: int, gesture: object = None) -> None:
        self.edit(tr("change K"), lambda document: document.with_settings(k=k), gesture)

    def undo(self) -> None:
        self._step(self.history.undo)

    def redo(self) -> None:
        self._step(self.history.redo)

    def select(self, rows: Ints, source: object = None) -> None:
        if len(rows) or len(self.selection):
            self.selection = rows
            self.selected.emit(source)

    def show_new(self, new: bool) -> None:
        if new != self.shows_new:
            self.shows_new = new
            self.turned.emit()

    def pick(self, row: int, source: object = None) -> None:
        """Make a row the query point, and the selection."""
        self.edit(tr("pick a row"), lambda document: replace(document, query=Query(row)))
        self.select(np.array([row]), source)

    def _step(self, move: Callable[[], None]) -> None:
        before = self.document
        move()
        if self.document is None or self.document is before:
            return
        if before:
            was_picked = before.query != self.document.query and self.selection[:2].tolist() == [
                before.query.picked_row
            ]
            if was_picked or (before.table, before.new_rows) != (self.document.table, self.document.new_rows):
                self.select(np.arange(0))
        self.changed.emit(self.document)
