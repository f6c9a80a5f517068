"""Keeps a copy of unsaved work against a crash, and offers it back."""

import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QTimer

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.error_log import own_folder
from knn_desktop.controllers.noticeboard import RECOVERY
from knn_desktop.model.project import Project, open_project, save_project
from knn_desktop.notices import Notice, Remedy
from knn_desktop.text import quoted, tr


class RecoveryController(Controller):
    """A copy belongs to a running program for as long as that holds the lock beside it."""

    def connect_up(self) -> None:
        self._locks: dict[Path, QLockFile] = {}
        try:
            folder = own_folder()
        except OSError:
            return
        self._own = folder / f"recovery-{uuid.uuid4().hex}.knn"
        orphans = [path for path in sorted(folder.glob("recovery-*.knn")) if self._claim(path)]
        self._claim(self._own)
        self.board.post(
            RECOVERY,
            [
                Notice(tr("KNN Desktop was stopped with unsaved work open."), Remedy.RESTORE, path)
                for path in orphans[:1]
            ],
            "problem",
        )
        self._offered = orphans[:1]
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._keep_copy)
        self.workspace.changed.connect(self._wait)
        self.workspace.saved.connect(self._wait)
        self.window.closed.connect(lambda: self.release(self._offered))
        self.board.on(Remedy.RESTORE, lambda path: self.workspace.leave(lambda: self._restore(path)))

    def release(self, also_remove: list[Path]) -> None:
        """Remove this window's copy, and let go of the others."""
        for path, lock in self._locks.items():
            if path == self._own or path in also_remove:
                with suppress(OSError):
                    path.unlink()
            lock.unlock()
        self._locks.clear()

    def _claim(self, path: Path) -> bool:
        lock = QLockFile(f"{path}.lock")
        lock.setStaleLockTime(0)
        if lock.tryLock(0):
            self._locks[path] = lock
        return path in self._locks

    def _wait(self) -> None:
        if (document := self.workspace.document) and not self._rest.isActive():
            # A large table takes seconds to write, so it is written less often.
            self._rest.start(1500 + document.table.frame.size // 100)

    def _keep_copy(self) -> None:
        document, path = self.workspace.document, self._own
        if document and self.workspace.history.has_unsaved_work:
            project = Project(document, self.window.view_state())
            self.jobs.run(
                "recovery",
                "",
                lambda: save_project(project, path, private=True),
                lambda _: None,
                refused=lambda _: None,
            )
        else:
            self.jobs.run("recovery", "", lambda: path.unlink(missing_ok=True), lambda _: None)

    def _restore(self, path: Path) -> None:
        def take(project: Project) -> None:
            self.workspace.open(project.document, tr("open {name}", name=quoted(project.document.table.origin.name)))
            self.workspace.history.mark_saved(None, None)
            self.window.setWindowModified(True)
            self.window.show_view(project.view)
            self.board.post(RECOVERY, [])

        self.jobs.run("open", tr("Reading…"), lambda: open_project(path), take)
