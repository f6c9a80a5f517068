"""The commands, and the menus and toolbar that hold them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.widgets import Option, tip


class Actions:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.open = self._action("open", tr("&Open…"), "Ctrl+O", icon="open")
        self.paste = self._action("paste", tr("&Paste a table"), "Ctrl+V")
        self.reload = self._action("reload", tr("Re&load"), "F5")
        self.import_options = self._action("import", tr("&Import options…"), "Ctrl+I")
        self.predict = self._action("predict", tr("&Predict a file…"), "Ctrl+P", icon="predict")
        self.close_new = self._action("close_new", tr("&Close the second file"))
        self.with_neighbours = self._action("with_neighbours", tr("Include &neighbours in exports"))
        self.with_neighbours.setCheckable(True)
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
        self.drop_gaps = self._action("drop_gaps", tr("&Drop rows with gaps"))
        self.drop_gaps.setCheckable(True)
        self.tabs = [
            self._action(f"show_{name}", text, f"Ctrl+{number}")
            for number, (name, text) in enumerate(
                [("map", tr("&Map")), ("data", tr("&Data")), ("predictions", tr("&Predictions"))], 1
            )
        ]
        self.zoom_in = self._action("zoom_in", tr("Zoom &in"), "Ctrl++", "Ctrl+=")
        self.zoom_out = self._action("zoom_out", tr("Zoom &out"), "Ctrl+-")
        self.fit = self._action("fit", tr("Show &all rows"), "Ctrl+0", icon="fit")
        self.restore_notices = self._action("restore_notices", tr("Show dismissed &notices"))
        self.about = self._action("about", tr("&About KNN Desktop"))
        self.examples = QMenu(tr("E&xamples"), window)
        self.examples.setObjectName("examples")
        self.examples.setIcon(theme.icon("examples"))
        self.recent = QMenu(tr("Open &recent"), window)
        self.recent.setObjectName("recent")

        self._menu(
            tr("&File"),
            self.open,
            self.recent,
            self.examples,
            None,
            self.reload,
            self.import_options,
            None,
            self.predict,
            self.close_new,
            None,
            self.export,
            self.with_neighbours,
            None,
            self.quit,
        )
        self._menu(tr("&Edit"), self.undo, self.redo, None, self.copy, self.paste, self.deselect)
        self._menu(
            tr("&Model"),
            self.larger_k,
            self.smaller_k,
            None,
            self.find_features,
            self.compare_settings,
            self.importance,
            None,
            self.drop_gaps,
        )
        self._menu(
            tr("&View"),
            *self.tabs,
            None,
            self.zoom_in,
            self.zoom_out,
            self.fit,
            self.best_view,
            None,
            self.restore_notices,
        )
        self._menu(tr("&Help"), self.about)
        self._toolbar(
            self.open, self.examples.menuAction(), None, self.predict, self.export, None, self.undo, self.redo
        )

    def show_history(self, undo: str | None, redo: str | None) -> None:
        self.undo.setEnabled(undo is not None)
        self.redo.setEnabled(redo is not None)
        self.undo.setToolTip(tip(tr("Undo: {change}", change=undo) if undo else tr("Nothing to undo")))
        self.redo.setToolTip(tip(tr("Redo: {change}", change=redo) if redo else tr("Nothing to redo")))

    def _action(self, name: str, text: str, *keys: str, icon: str = "") -> QAction:
        action = QAction(text, self._window)
        action.setObjectName(name)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setIconText(text.replace("&", "").removesuffix("…"))
        if keys:
            action.setToolTip(
                f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        if icon:
            action.setIcon(theme.icon(icon))
        self._window.addAction(action)
        return action

    def _menu(self, title: str, *entries: QAction | QMenu | None) -> None:
        menu = self._window.menuBar().addMenu(title)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            else:
                menu.addAction(entry.menuAction() if isinstance(entry, QMenu) else entry)

    def _toolbar(self, *entries: QAction | None) -> None:
        self.toolbar = toolbar = QToolBar(tr("Toolbar"), self._window, movable=False)
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.setIconSize(QSize(18, 18))
        toolbar.toggleViewAction().setVisible(False)
        for entry in entries:
            if entry is None:
                toolbar.addSeparator()
                continue
            toolbar.addAction(entry)
            if isinstance(tool := toolbar.widgetForAction(entry), QToolButton):
                tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
                # Qt does not tell the button that the pointer left while its menu was open.
                self.examples.aboutToHide.connect(
                    lambda tool=tool: tool.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
                )
        self._window.addToolBar(toolbar)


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
