"""The tools for drawing points."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QWidget

from knn_desktop.text import tr
from knn_desktop.views.layouts import row
from knn_desktop.views.widgets import Choice, Option, button


class DrawingTools(QWidget):
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tool = "add"
        names = {
            "add": tr("Add"),
            "spray": tr("Spray"),
            "move": tr("Move"),
            "relabel": tr("Relabel"),
            "erase": tr("Erase"),
        }
        group = QButtonGroup(self)
        for tool, text in names.items():
            choice = button(text, f"tool_{tool}", lambda tool=tool: setattr(self, "tool", tool))  # type: ignore[misc]
            choice.setCheckable(True)
            choice.setChecked(tool == self.tool)
            group.addButton(choice)
        self.label = Choice("drawn_class", tr("Class to draw"))
        self.label.setMinimumContentsLength(11)
        self.setLayout(
            row(
                *group.buttons(),
                self.label,
                None,
                button(tr("Done"), "stop_drawing", self.finished.emit, role="link"),
                spacing=4,
            )
        )
        self.setContentsMargins(0, 0, 0, 4)
        self.hide()

    def offer_classes(self, classes: Sequence[object], further: object) -> None:
        chosen = self.label.key
        self.label.offer(
            [*(Option(name, str(name)) for name in classes), Option(further, tr("New: {name}", name=further))]
        )
        self.label.show_key(chosen if chosen in (*classes, further) else (*classes, further)[0])
