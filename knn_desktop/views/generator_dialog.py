"""Asks for the shape, size and noise of generated data."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from knn_desktop.text import tr
from knn_desktop.views.dialogs import Sheet
from knn_desktop.views.widgets import Choice, Option, form, named


class GeneratorDialog(Sheet):
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "generator", tr("Generate data"), tr("Keep"))
        shapes = {
            "blobs": tr("Blobs"),
            "moons": tr("Moons"),
            "circles": tr("Circles"),
            "spirals": tr("Spirals"),
            "xor": "XOR",
        }
        self._shape = Choice("shape", tr("Shape"), [Option(*shape) for shape in shapes.items()])
        self._shape.chosen.connect(self.changed)
        self._numbers = [
            self._spinner("size", tr("Rows"), 8, 100_000, 300, 50),
            self._spinner("noise", tr("Noise"), 0, 100, 12, 2, "%"),
            self._spinner("rare_share", tr("Share of class B"), 1, 50, 50, 5, "%"),
            self._spinner("generator_seed", tr("Seed"), 0, 999_999, 1, 1),
        ]
        self.body.addLayout(
            form((tr("Shape"), self._shape), *((each.accessibleName(), each) for each in self._numbers))
        )

    def recipe(self) -> tuple[str, int, float, float, int]:
        size, noise, share, seed = (each.value() for each in self._numbers)
        return str(self._shape.key), size, noise / 100, share / 100, seed

    def _spinner(
        self, name: str, spoken: str, low: int, high: int, value: int, step: int, suffix: str = ""
    ) -> QSpinBox:
        spinner = named(QSpinBox(minimum=low, maximum=high, singleStep=step, value=value, suffix=suffix), name, spoken)
        spinner.setKeyboardTracking(False)
        spinner.valueChanged.connect(self.changed)
        return spinner
