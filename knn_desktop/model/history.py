"""Undo and redo, as a stack of documents."""

from dataclasses import dataclass
from pathlib import Path

from knn_desktop.model.document import Document

MOST_STEPS = 500
# Each table that undo can bring back stays in memory.
MOST_KEPT_CELLS = 50_000_000


@dataclass
class Work:
    """What all the steps since something was opened share: how it stood when opened or last saved, and where."""

    saved: Document | None
    path: Path | None = None


@dataclass(frozen=True)
class Step:
    document: Document
    name: str
    work: Work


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

    @property
    def path(self) -> Path | None:
        return self._done[-1].work.path if self._done else None

    @property
    def has_unsaved_work(self) -> bool:
        """Moving the star is not work, nor is playing with the settings of an example."""
        if not self._done:
            return False
        now, work = self._done[-1].document, self._done[-1].work
        is_play = now.example and not work.path and not now.table.is_edited and now.new_rows is None
        return work.saved is None or (now.recipe != work.saved.recipe and not is_play)

    def mark_saved(self, document: Document | None, path: Path | None) -> None:
        """`document` is the one that was written, which may lie a few steps back by now."""
        work = next(
            (step.work for step in self._done[::-1] + self._undone if step.document is document), self._done[-1].work
        )
        work.saved, work.path = document, path

    def record(self, document: Document, name: str, gesture: object = None, *, opens: bool = False) -> None:
        """Changes in a row that are part of one `gesture`, such as a drag, are undone together."""
        work = Work(document) if opens else self._done[-1].work
        if gesture is not None and gesture == self._gesture:
            self._done.pop()
        self._gesture = gesture
        self._done.append(Step(document, name, work))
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
