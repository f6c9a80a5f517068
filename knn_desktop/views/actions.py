"""The commands, and the menus and toolbar that hold them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from knn_desktop import text
from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.widgets import Option, tip

Group = Sequence[QAction | QMenu]


class Actions(QObject):
    # "language" or "theme", and its new value.
    appearance_chosen = Signal(str, str)

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.open = self._action("open", tr("&Open…"), "Ctrl+O", icon="open")
        self.save = self._action("save", tr("&Save"), "Ctrl+S", icon="save")
        self.save_as = self._action("save_as", tr("Save &as…"), "Ctrl+Shift+S")
        self.report = self._action("report", tr("Repor&t…"), "Ctrl+R", icon="report")
        self.paste = self._action("paste", tr("&Paste a table"), "Ctrl+V")
        self.reload = self._action("reload", tr("Re&load"), "F5")
        self.import_options = self._action("import", tr("&Import options…"), "Ctrl+I")
        self.predict = self._action("predict", tr("&Predict a file…"), "Ctrl+P", icon="predict")
        self.close_new = self._action("close_new", tr("&Close the second file"))
        self.with_neighbours = self._action("with_neighbours", tr("Include &neighbours in exports"), checkable=True)
        self.export = self._action("export", tr("&Export predictions…"), "Ctrl+E", icon="export")
        self.quit = self._action("quit", tr("&Quit"), "Ctrl+Q")
        self.undo = self._action("undo", tr("&Undo"), "Ctrl+Z", icon="undo")
        self.redo = self._action("redo", tr("&Redo"), "Ctrl+Shift+Z", "Ctrl+Y", icon="redo")
        self.copy = self._action("copy", tr("&Copy"), "Ctrl+C")
        self.deselect = self._action("deselect", tr("Clear the &selection"), "Esc")
        self.larger_k = self._action("larger_k", tr("&Larger K"), "Ctrl+Up")
        self.smaller_k = self._action("smaller_k", tr("S&maller K"), "Ctrl+Down")
        self.find_features = self._action("find_features", tr("&Find best features…"), "Ctrl+B")
        self.compare_settings = self._action("compare_settings", tr("&Compare settings…"))
        self.importance = self._action("importance", tr("Permutation &importance"))
        self.best_view = self._action("best_view", tr("&Best view"))
        self.drop_gaps = self._action("drop_gaps", tr("&Drop rows with gaps"), checkable=True)
        self.tabs = [
            self._action(f"show_{name}", words, f"Ctrl+{number}")
            for number, (name, words) in enumerate(
                [
                    ("map", tr("&Map")),
                    ("space", tr("&3-D")),
                    ("data", tr("&Data")),
                    ("predictions", tr("&Predictions")),
                ],
                1,
            )
        ]
        self.zoom_in = self._action("zoom_in", tr("Zoom &in"), "Ctrl++", "Ctrl+=")
        self.zoom_out = self._action("zoom_out", tr("Zoom &out"), "Ctrl+-")
        self.fit = self._action("fit", tr("Show &all rows"), "Ctrl+0", icon="fit")
        self.restore_notices = self._action("restore_notices", tr("Show dismissed &notices"))
        self.new_canvas = self._action("new_canvas", tr("&Blank canvas"), "Ctrl+N")
        self.generate = self._action("generate", tr("&Generate data…"))
        self.draw = self._action("draw", tr("&Draw points"), "Ctrl+D", checkable=True)
        self.add_noise = self._action("add_noise", tr("Add &noise features"))
        self.save_data = self._action("save_data", tr("&Save the data as CSV…"))
        self.step_through = self._action("step_through", tr("&Step through"), "F8", icon="step", checkable=True)
        self.arithmetic = self._action("arithmetic", tr("Show the &arithmetic…"), "F7")
        self.play_k = self._action("play_k", tr("Play &K"), "Ctrl+K", checkable=True)
        self.present = self._action("present", tr("&Present"), "F11", icon="present", checkable=True)
        self.pin = self._action("pin", tr("&Pin this model"), "Ctrl+T", icon="pin", checkable=True)
        contrasts = {
            "k": tr("K = 1 against a large K"),
            "scaling": tr("Unscaled against scaled"),
            "metric": tr("Euclidean against Manhattan"),
        }
        self.contrasts = {key: self._action(f"contrast_{key}", words) for key, words in contrasts.items()}
        self.open_lesson = self._action("open_lesson", tr("&Open a lesson file…"))
        self.glossary = self._action("glossary", tr("&Glossary"), "F1")
        self.lessons = QMenu(tr("&Lessons"), window)
        self.lessons.setIcon(theme.icon("lesson"))
        languages = self._appearance(tr("&Language"), "language", text.LANGUAGES, text.language)
        themes = self._appearance(
            tr("&Theme"),
            "theme",
            {"light": tr("Light"), "dark": tr("Dark")},
            "dark" if theme.colours is theme.DARK else "light",
        )
        self.about = self._action("about", tr("&About KNN Desktop"))
        self.examples = QMenu(tr("E&xamples"), window)
        self.examples.setObjectName("examples")
        self.examples.setIcon(theme.icon("examples"))
        self.recent = QMenu(tr("Open &recent"), window)
        self.recent.setObjectName("recent")

        self._arrange(themes, languages)

    def _arrange(self, themes: QMenu, languages: QMenu) -> None:
        """A list for each group between two separators."""
        self._menu(
            tr("&File"),
            [self.open, self.recent, self.examples],
            [self.save, self.save_as],
            [self.reload, self.import_options],
            [self.predict, self.close_new],
            [self.export, self.with_neighbours, self.report],
            [self.quit],
        )
        self._menu(tr("&Edit"), [self.undo, self.redo], [self.copy, self.paste, self.deselect])
        self._menu(tr("&Data"), [self.new_canvas, self.generate, self.draw, self.add_noise], [self.save_data])
        self._menu(
            tr("&Model"),
            [self.larger_k, self.smaller_k],
            [self.find_features, self.compare_settings, self.importance],
            [self.drop_gaps],
        )
        self._menu(
            tr("&View"),
            self.tabs,
            [self.zoom_in, self.zoom_out, self.fit, self.best_view],
            [self.restore_notices],
            [themes, languages],
        )
        self._menu(
            tr("&Teach"),
            [self.step_through, self.arithmetic, self.play_k],
            [self.pin, *self.contrasts.values()],
            [self.lessons, self.open_lesson],
            [self.present],
        )
        self._menu(tr("&Help"), [self.glossary, self.about])
        self._toolbar(
            [self.open, self.examples, self.save],
            [self.predict, self.export, self.report],
            [self.undo, self.redo],
            [self.step_through, self.pin, self.lessons, self.present],
        )

    def show_history(self, undo: str | None, redo: str | None) -> None:
        self.undo.setEnabled(undo is not None)
        self.redo.setEnabled(redo is not None)
        self.undo.setToolTip(tip(tr("Undo: {change}", change=undo) if undo else tr("Nothing to undo")))
        self.redo.setToolTip(tip(tr("Redo: {change}", change=redo) if redo else tr("Nothing to redo")))

    def _appearance(self, title: str, key: str, choices: dict[str, str], current: str) -> QMenu:
        menu = QMenu(title, self._window)
        for value, words in choices.items():
            action = self._action(f"{key}_{value}", words, checkable=True)
            action.setChecked(value == current)
            action.triggered.connect(lambda _checked=False, value=value: self.appearance_chosen.emit(key, value))
            menu.addAction(action)
        return menu

    def _action(self, name: str, words: str, *keys: str, icon: str = "", checkable: bool = False) -> QAction:
        action = QAction(words, self._window)
        action.setCheckable(checkable)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setIconText(words.replace("&", "").removesuffix("…"))
        if keys:
            action.setToolTip(
                f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        if icon:
            action.setIcon(theme.icon(icon))
        self._window.addAction(action)
        return action

    def _menu(self, title: str, *groups: Group) -> None:
        _fill(self._window.menuBar().addMenu(title), groups)

    def _toolbar(self, *groups: Group) -> None:
        self.toolbar = toolbar = QToolBar(tr("Toolbar"), self._window, movable=False)
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.setIconSize(QSize(18, 18))
        toolbar.toggleViewAction().setVisible(False)
        _fill(toolbar, groups)
        for entry in toolbar.actions():
            if isinstance(tool := toolbar.widgetForAction(entry), QToolButton):
                tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
                # Qt does not tell the button that the pointer left while its menu was open.
                for menu in (self.examples, self.lessons):
                    menu.aboutToHide.connect(
                        lambda tool=tool: tool.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
                    )
        # Two arrows that everyone knows leave room for longer words in other languages.
        for known in (self.undo, self.redo):
            if isinstance(tool := toolbar.widgetForAction(known), QToolButton):
                tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self._window.addToolBar(toolbar)


def _fill(holder: QMenu | QToolBar, groups: Sequence[Group]) -> None:
    for group in groups:
        if holder.actions():
            holder.addSeparator()
        holder.addActions([entry.menuAction() if isinstance(entry, QMenu) else entry for entry in group])


def fill_menu(menu: QMenu, options: Sequence[Option], chosen: Callable[[str], object]) -> None:
    for action in menu.actions():
        menu.removeAction(action)
        action.deleteLater()
    for option in options:
        action = menu.addAction(option.text.replace("&", "&&"))
        action.setObjectName(str(option.key))
        action.setToolTip(tip(option.explained))
        action.triggered.connect(lambda _checked=False, key=str(option.key): chosen(key))
    menu.setToolTipsVisible(True)
    menu.setEnabled(bool(options))
