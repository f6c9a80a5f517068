"""Opens tables: from the dialog, a drop, the recent files and the examples."""

from pathlib import Path

from knn_desktop.controllers.context import Controller
from knn_desktop.model.document import Document
from knn_desktop.model.examples import FIRST_EXAMPLE, examples
from knn_desktop.notices import InputError
from knn_desktop.tables.options import ImportOptions
from knn_desktop.tables.reading import load
from knn_desktop.tables.table import Origin
from knn_desktop.text import quoted, tr
from knn_desktop.views import dialogs
from knn_desktop.views.actions import fill_menu
from knn_desktop.views.widgets import Option

MOST_RECENT = 8


class OpeningController(Controller):
    def connect_up(self) -> None:
        commands = self.window.commands
        commands.open.triggered.connect(self._ask)
        self.window.file_dropped.connect(self.open_file)
        fill_menu(
            commands.examples,
            [Option(key, example.title, example.note) for key, example in examples().items()],
            self.open_example,
        )
        self._show_recent()

    def open_example(self, key: str = FIRST_EXAMPLE, then: InputError | None = None) -> None:
        example = examples()[key]

        def deliver(document: Document) -> None:
            self.workspace.open(document, tr("open {name}", name=quoted(example.title)))
            if then:
                self.board.problem(then.notice)

        self.jobs.run("open", tr("Opening {name}…", name=quoted(example.title)), example.open, deliver)

    def open_file(self, path: str | Path) -> None:
        origin = Origin.file(path)
        self.jobs.run(
            "open",
            tr("Opening {name}…", name=quoted(origin.name)),
            lambda: Document.of(load(origin, ImportOptions())),
            self._take,
            refused=self._refuse,
        )

    def _ask(self) -> None:
        recent = self._recent()
        if path := dialogs.ask_table_to_open(
            self.window, tr("Open a table"), Path(recent[0]).parent if recent else Path.home()
        ):
            self.open_file(path)

    def _take(self, document: Document) -> None:
        origin = document.table.origin
        self.workspace.open(document, tr("open {name}", name=quoted(origin.name)))
        if origin.path:
            self.preferences.setValue("recent", list(dict.fromkeys([str(origin.path), *self._recent()]))[:MOST_RECENT])
            self._show_recent()

    def _refuse(self, error: InputError) -> None:
        if self.workspace.document:
            self.board.problem(error.notice)
        else:
            self.open_example(then=error)

    def _recent(self) -> list[str]:
        stored = self.preferences.value("recent", [], list)
        return [str(path) for path in stored] if isinstance(stored, list) else []

    def _show_recent(self) -> None:
        fill_menu(
            self.window.commands.recent,
            [Option(path, Path(path).name, path) for path in self._recent()],
            self.open_file,
        )
