"""Undo and redo, as a stack of documents."""

from dataclasses import dataclass

from knn_desktop.model.document import Document

MOST_STEPS = 500
# Each table that undo can bring back stays in memory.
MOST_KEPT_CELLS = 50_000_000


@dataclass(frozen=True)
class Step:
    document: Document
    name: str


class History:
    def __init__(self) -> None:
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._gesture: object = None

    @property
    def document(self) -> Document | None:
        return self._done[-1].document if self._done else None

    @property
    def undo_name(self) -> str | None:
        return self._done[-1].name if len(self._done) > 1 else None

    @property
    def redo_name(self) -> str | None:
        return self._undone[-1].name if self._undone else None

    def record(self, document: Document, name: str, gesture: object = None) -> None:
        """Changes in a row that are part of one `gesture`, such as a drag, are undone together."""
        if gesture is not None and gesture == self._gesture:
            self._done.pop()
        self._gesture = gesture
        self._done.append(Step(document, name))
        self._undone.clear()
        self._forget_oldest()

    def undo(self) -> None:
        if self.undo_name is not None:
            self._gesture = None
            self._undone.append(self._done.pop())

    def redo(self) -> None:
        if self.redo_name is not None:
            self._done.append(self._undone.pop())

    def _forget_oldest(self) -> None:
        del self._done[:-MOST_STEPS]
        while len(self._done) > 2 and self._kept_cells() > MOST_KEPT_CELLS:
            del self._done[0]

    def _kept_cells(self) -> int:
        tables = {step.document.table for step in self._done} - {self._done[-1].document.table}
        return sum(table.frame.size for table in tables)
