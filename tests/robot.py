"""Works the real window as a user would: by the widgets' names, with the mouse and the keys."""

import time
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QPushButton, QWidget

from knn_desktop.app import make_application, start
from knn_desktop.views.main_window import MainWindow

LEFT = Qt.MouseButton.LeftButton


def spin(milliseconds):
    """Let events through. QTest.qWait would starve the worker threads."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def roll_wheel(widget, at, notches):
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(widget, QWheelEvent(QPointF(at), QPointF(at), QPoint(), QPoint(0, 120 * notches), *plain))


def pixels_of(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


class Robot:
    def __init__(self, folder, file=None):
        self.folder = folder
        # The answer to "save your work?", and the names that it was asked about.
        self.unsaved_answer, self.asked = "discard", []
        self._asking = patch("knn_desktop.views.dialogs.ask_about_unsaved", self._answer)
        self._asking.start()
        preferences = QSettings(str(folder / "preferences.ini"), QSettings.Format.IniFormat, QApplication.instance())
        for key, value in (("language", "en"), ("theme", "light")):
            preferences.setValue(key, preferences.value(key, value))
        make_application(preferences)
        window = MainWindow()
        window.show()
        window.activateWindow()
        self.desktop = start(window, file and str(file), preferences)
        self.wait()

    @property
    def window(self):
        return self.desktop.window

    @property
    def plot(self):
        return self["map"]

    @property
    def document(self):
        return self.desktop.workspace.document

    def close(self):
        self.unsaved_answer = "discard"
        self.window.close()
        self._asking.stop()
        self.window.deleteLater()
        spin(1)

    def _answer(self, _parent, name):
        self.asked.append(name)
        return self.unsaved_answer

    def __getitem__(self, name):
        found = self.window.findChild(QWidget, name)
        assert found is not None, name
        return found

    def wait(self, seconds=60):
        deadline, quiet = time.monotonic() + seconds, 0
        while quiet < 3:
            assert time.monotonic() < deadline, f"still busy with {[job.lane for job in self.desktop.jobs._jobs]}"
            spin(2)
            quiet = quiet + 1 if self.desktop.jobs.idle else 0

    def act(self, name):
        action = self.window.findChild(QAction, name)
        assert action.isEnabled(), name
        action.trigger()
        self.wait()

    def open(self, path, action="open"):
        with patch.object(QFileDialog, "getOpenFileName", return_value=(str(path), "")):
            self.act(action)

    def open_text(self, text, name="table.csv"):
        (self.folder / name).write_text(text, encoding="utf-8")
        self.open(self.folder / name)

    def save_as(self, action, path, kind=""):
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), kind)):
            self.act(action)
        return path

    def export(self, name="out.csv", kind=""):
        return self.save_as("export", self.folder / name, kind)

    def choose(self, name, text):
        position = self[name].findText(text)
        assert position >= 0, text
        self[name].setCurrentIndex(position)
        self.wait()

    def type(self, name, text):
        self[name].setFocus()
        self[name].selectAll()
        QTest.keyClicks(self[name], str(text))
        QTest.keyClick(self[name], Qt.Key.Key_Return)
        self.wait()

    def click(self, widget, at=None):
        widget = self[widget] if isinstance(widget, str) else widget
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, pos=at or QPoint(min(8, widget.width() // 2), widget.height() // 2))
        self.wait()

    def click_cell(self, name, row, column):
        view = self[name]
        view.scrollTo(view.model().index(row, column))
        self.click(view.viewport(), view.visualRect(view.model().index(row, column)).center())

    def tick(self, feature):
        (item,) = self["features"].findItems(feature, Qt.MatchFlag.MatchExactly)
        self.click_cell("features", self["features"].row(item), 0)

    def ticked(self):
        items = (self["features"].item(row) for row in range(self["features"].count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]

    def type_value(self, feature, text):
        self.click_cell("query", [name for name, _ in self.cells("query")].index(feature), 1)
        editor = QApplication.focusWidget()
        QTest.keyClicks(editor, str(text))
        QTest.keyClick(editor, Qt.Key.Key_Return)
        self.wait()

    def cells(self, name, most=60):
        model = self[name].model()
        return [
            [model.index(row, column).data() for column in range(model.columnCount())]
            for row in range(min(most, model.rowCount()))
        ]

    def matrix(self):
        return [row[:-1] for row in self.cells("confusion")[:-1]]

    def notices(self):
        return [str(posted.notice) for posted in self["notices"].posted]

    def remedy(self, text):
        assert all(label.textFormat() == Qt.TextFormat.PlainText for label in self["notices"].findChildren(QLabel))
        more = [button for button in self["notices"].findChildren(QPushButton, "more_notices") if button.isVisible()]
        if more and more[0].text() != "Fewer":
            self.click(more[0])
        self.click(
            next(
                button
                for button in self["notices"].findChildren(QPushButton)
                if button.isVisible() and button.text() == text
            )
        )

    def on_map(self, x, y):
        """The pixel of the map widget at a place in the data's units."""
        point = self.plot.box.mapViewToScene(QPointF(x, y))
        return QPoint(int(point.x()), int(point.y()))

    def click_map(self, x, y):
        self.click(self.plot.viewport(), self.on_map(x, y))

    def drag(self, start, end, steps=6, widget=None):
        widget = widget or self.plot.viewport()
        QTest.mousePress(widget, LEFT, pos=start)
        for step in range(1, steps + 1):
            QTest.mouseMove(widget, start + (end - start) * (step / steps))
            spin(3)
        QTest.mouseRelease(widget, LEFT, pos=end)
        self.wait()
