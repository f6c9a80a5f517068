"""Saves the project, and asks before unsaved work is left."""

from collections.abc import Callable

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.jobs import WRITING
from knn_desktop.model.project import Project, save_project
from knn_desktop.text import tr
from knn_desktop.views import dialogs


class SavingController(Controller):
    def connect_up(self) -> None:
        commands = self.window.commands
        commands.save.triggered.connect(lambda: self._save(ask=False))
        commands.save_as.triggered.connect(lambda: self._save(ask=True))
        self.workspace.leave = self.window.leave = self._leave
        self.workspace.changed.connect(self._show_state)

    def _show_state(self) -> None:
        self.window.setWindowModified(self.workspace.history.has_unsaved_work)

    def _leave(self, then: Callable[[], object]) -> None:
        """Call `then`, unless the user would rather stay."""
        document = self.workspace.document
        answer = (
            dialogs.ask_about_unsaved(self.window, document.table.origin.name)
            if document and self.workspace.history.has_unsaved_work
            else "discard"
        )
        if answer == "save":
            self._save(ask=False, then=then)
        elif answer == "discard":
            then()

    def _save(self, *, ask: bool, then: Callable[[], object] | None = None) -> None:
        document, history = self.workspace.document, self.workspace.history
        if document is None:
            return
        path = history.path
        if ask or path is None:
            answer = dialogs.ask_where_to_save(
                self.window,
                tr("Save the project"),
                path or document.suggested_path(".knn"),
                {tr("KNN Desktop project"): ".knn"},
            )
            if not answer:
                return
            path = answer[0]
        project = Project(document, self.window.view_state())

        def saved(_: None) -> None:
            history.mark_saved(document, path)
            self._show_state()
            self.board.done(tr("Saved {path}", path=path))
            self.workspace.saved.emit(path)
            if then:
                then()

        self.jobs.run(f"{WRITING} {path}", tr("Saving…"), lambda: save_project(project, path), saved)
