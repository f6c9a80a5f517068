"""Opens tables, reads them anew under other options, and opens a second file to predict."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path

from PySide6.QtWidgets import QApplication

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.import_options import ImportOptionsController
from knn_desktop.model.document import Document
from knn_desktop.model.examples import FIRST_EXAMPLE, examples
from knn_desktop.model.new_rows import Expected, NewRows, read_new_rows
from knn_desktop.model.project import Project, is_project, open_project
from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.tables.options import ImportOptions
from knn_desktop.tables.reading import load
from knn_desktop.tables.table import Origin, Table
from knn_desktop.text import quoted, tr, translated
from knn_desktop.views import dialogs
from knn_desktop.views.actions import fill_menu
from knn_desktop.views.match_dialog import MatchDialog
from knn_desktop.views.widgets import Option

MOST_RECENT = 8


class Purpose(Enum):
    OPEN = auto()
    # The open table once more, keeping the model's settings.
    REREAD = auto()
    PREDICT = auto()


@dataclass(frozen=True)
class Request:
    purpose: Purpose
    origin: Origin
    options: ImportOptions = field(default_factory=ImportOptions)
    matched_by_hand: Mapping[str, str] = field(default_factory=dict)


class OpeningController(Controller):
    def connect_up(self) -> None:
        commands = self.window.commands
        commands.open.triggered.connect(lambda: self._ask(Purpose.OPEN, tr("Open a table")))
        commands.predict.triggered.connect(lambda: self._ask(Purpose.PREDICT, tr("Predict a file")))
        commands.paste.triggered.connect(self._paste)
        commands.reload.triggered.connect(lambda: self._again(None))
        commands.import_options.triggered.connect(lambda: self._show_options(None))
        commands.close_new.triggered.connect(
            lambda: self.workspace.edit(tr("close the second file"), lambda document: document.with_new_rows(None))
        )
        self.window.file_dropped.connect(self.open_file)
        self.workspace.saved.connect(self._remember)
        self.workspace.changed.connect(lambda document: commands.close_new.setEnabled(document.new_rows is not None))
        self.board.on(Remedy.IMPORT_OPTIONS, self._show_options)
        self.board.on(Remedy.KEEP_CASE, lambda subject: self._again(subject, keep_case=True))
        self.board.on(Remedy.SKIP_BAD_ROWS, lambda subject: self._again(subject, skip_bad_rows=True))
        self.board.on(Remedy.MATCH_COLUMNS, self._match_columns)
        fill_menu(
            commands.examples,
            [Option(key, translated(example.title), translated(example.note)) for key, example in examples().items()],
            self.open_example,
        )
        self._show_recent()

    def open_example(self, key: str = FIRST_EXAMPLE, then: Notice | None = None) -> None:
        example = examples()[key]

        def deliver(document: Document) -> None:
            self.workspace.open(document, tr("open {name}", name=quoted(translated(example.title))))
            if then:
                self.board.problem(then)

        doing = tr("Opening {name}…", name=quoted(translated(example.title)))
        self.workspace.leave(lambda: self.jobs.run("open", doing, example.open, deliver))

    def open_file(self, path: str | Path) -> None:
        self.workspace.leave(lambda: self._read(Request(Purpose.OPEN, Origin.file(path))))

    def _ask(self, purpose: Purpose, title: str) -> None:
        recent = self._recent()
        path = dialogs.ask_table_to_open(self.window, title, Path(recent[0]).parent if recent else Path.home())
        if path and purpose == Purpose.OPEN:
            self.open_file(path)
        elif path:
            self._read(Request(purpose, Origin.file(path)))

    def _paste(self) -> None:
        text = QApplication.clipboard().text()
        if "\n" not in text.strip():
            self.board.problem(
                Notice(tr("The clipboard holds no table. Copy the cells in your spreadsheet, with their header."))
            )
        else:
            origin = Origin(tr("Pasted table"), data=text.encode("utf-8-sig", errors="replace"))
            self.workspace.leave(lambda: self._read(Request(Purpose.OPEN, origin)))

    def _request_about(self, subject: object) -> Request | None:
        """A notice is about a file that could not be read, about the second file, or else about the open table."""
        if isinstance(subject, NewRows):
            return Request(Purpose.PREDICT, subject.table.origin, subject.table.options, subject.by_hand)
        if isinstance(subject, Request):
            return subject
        document = self.workspace.document
        has_source = document and (document.table.origin.path or document.table.origin.data)
        return (
            Request(Purpose.REREAD, document.table.origin, document.table.options) if document and has_source else None
        )

    def _again(self, subject: object, *, keep_case: bool = False, skip_bad_rows: bool = False) -> None:
        if request := self._request_about(subject):
            before = request.options
            options = replace(
                before, keep_case=keep_case or before.keep_case, skip_bad_rows=skip_bad_rows or before.skip_bad_rows
            )
            self._read(replace(request, options=options))

    def _show_options(self, subject: object) -> None:
        if (request := self._request_about(subject)) is not None:
            ImportOptionsController(
                self.window,
                self.jobs,
                request.origin,
                request.options,
                lambda options: self._read(replace(request, options=options)),
            )

    def _match_columns(self, subject: object) -> None:
        document = self.workspace.document
        if document and (new := subject if isinstance(subject, NewRows) else document.new_rows):
            dialog = MatchDialog(
                self.window, new.table.origin.name, document.features, list(new.table.frame.columns), new.columns
            )
            dialog.accepted.connect(
                lambda: self._read(
                    Request(Purpose.PREDICT, new.table.origin, new.table.options, {**new.by_hand, **dialog.matches()})
                )
            )
            dialog.open()

    def _read(self, request: Request) -> None:
        document = self.workspace.document

        def work() -> Table | NewRows | Project:
            if request.purpose == Purpose.OPEN and request.origin.path and is_project(request.origin.path):
                return open_project(request.origin.path)
            if request.purpose != Purpose.PREDICT or document is None:
                return load(request.origin, request.options)
            return read_new_rows(
                request.origin,
                request.options,
                Expected.of_table(document.table.frame, document.target, document.features, document.settings.task),
                request.matched_by_hand,
            )

        doing = tr("Opening {name}…", name=quoted(request.origin.name))
        self.jobs.run(
            "open",
            doing,
            work,
            lambda read: self._take(request, read),
            refused=lambda error: self._refuse(request, error),
        )

    def _take(self, request: Request, read: Table | NewRows | Project) -> None:
        name = quoted(request.origin.name)
        if isinstance(read, NewRows):
            try:
                read.features(self.workspace.document.features if self.workspace.document else ())
            except InputError as error:
                self.board.problem(Notice(str(error), Remedy.MATCH_COLUMNS, read))
                return
            self.workspace.edit(tr("predict {name}", name=name), lambda document: document.with_new_rows(read))
        elif isinstance(read, Project):
            self.workspace.open(read.document, tr("open {name}", name=name))
            self.workspace.history.mark_saved(read.document, request.origin.path)
            self.window.show_view(read.view)
            self._remember(request.origin.path)
        elif request.purpose == Purpose.REREAD:
            self.workspace.edit(tr("read {name} anew", name=name), lambda document: document.with_table(read))
        else:
            self.workspace.open(Document.of(read), tr("open {name}", name=name))
            self._remember(request.origin.path)

    def _remember(self, path: Path | None) -> None:
        if path:
            self.preferences.setValue("recent", list(dict.fromkeys([str(path), *self._recent()]))[:MOST_RECENT])
            self._show_recent()

    def _refuse(self, request: Request, error: InputError) -> None:
        notice = Notice(str(error), error.notice.remedy, request)
        if self.workspace.document is None:
            self.open_example(then=notice)
            return
        self.board.problem(notice)
        if notice.remedy:
            self._show_options(request)

    def _recent(self) -> list[str]:
        stored = self.preferences.value("recent", [], list)
        return [str(path) for path in stored] if isinstance(stored, list) else []

    def _show_recent(self) -> None:
        fill_menu(
            self.window.commands.recent,
            [Option(path, Path(path).name, path) for path in self._recent()],
            self.open_file,
        )
