"""Lessons and the glossary."""

from pathlib import Path

from knn_desktop.controllers.context import Controller
from knn_desktop.model.document import Document
from knn_desktop.model.lessons import Lesson, glossary, lesson_files, read_lesson
from knn_desktop.text import tr, translated
from knn_desktop.views import dialogs
from knn_desktop.views.actions import fill_menu
from knn_desktop.views.glossary_dialog import GlossaryDialog
from knn_desktop.views.widgets import Option


class LessonController(Controller):
    def connect_up(self) -> None:
        self._page, commands = self.window.lesson_page, self.window.commands
        self._lesson, self._position = Lesson("", []), 0
        files = {path.stem: (title, path) for title, path in lesson_files().items()}
        fill_menu(
            commands.lessons,
            [Option(key, translated(title)) for key, (title, _) in files.items()],
            lambda key: self._open(files[key][1]),
        )
        commands.open_lesson.triggered.connect(self._ask)
        commands.glossary.triggered.connect(
            lambda: GlossaryDialog(
                self.window, {translated(term): translated(meaning) for term, meaning in glossary().items()}
            ).show()
        )
        self._page.stepped.connect(lambda by: self._go_to(self._position + by))
        self.workspace.changed.connect(self._follow)
        self._page.answered.connect(self._judge)
        self._page.closed.connect(lambda: self.window.tuning.offer_page(self._page, False))

    def _ask(self) -> None:
        if path := dialogs.ask_file_to_open(self.window, tr("Open a lesson"), Path.home(), f"{tr('Lessons')} (*.toml)"):
            self._open(path)

    def _open(self, path: Path) -> None:
        def begin(lesson: Lesson) -> None:
            self._lesson = lesson
            self._go_to(0)

        self.workspace.leave(lambda: self.jobs.run("open", tr("Reading…"), lambda: read_lesson(path), begin))

    def _follow(self, document: Document) -> None:
        """A lesson ends when the student opens data of their own, which its next step would replace."""
        if document.example is None or document.table.is_edited:
            self.window.tuning.offer_page(self._page, False)

    def _judge(self, choice: int) -> None:
        right = choice == self._lesson.steps[self._position].right
        self._go_to(self._position + 1, tr("Right.") if right else tr("Not quite."))

    def _go_to(self, position: int, verdict: str = "") -> None:
        steps, window = self._lesson.steps, self.window
        self._position = position = min(position, len(steps) - 1)
        step = steps[position]
        self.workspace.open(
            self._lesson.document_at(position, self.workspace.document), tr("take a step of the lesson")
        )
        text = f"{verdict} {translated(step.text)}".strip()
        self._page.show_step(
            translated(self._lesson.title), text, position, len(steps), [translated(choice) for choice in step.choices]
        )
        window.tuning.offer_page(self._page, True)
        window.tuning.show_page(self._page)
        window.centre.show_page(window.map_page)
        self._page.setFocus()
