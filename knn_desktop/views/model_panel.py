"""K, the metric, the weighting and the scaling."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSlider, QSpinBox

from knn_desktop.text import tr
from knn_desktop.views import wording
from knn_desktop.views.layouts import row
from knn_desktop.views.widgets import Card, Choice, button, form, label, named, quietly

if TYPE_CHECKING:
    from knn_desktop.model.settings import Settings

# The slider gives each K up to here a step of its own. Beyond, a few more steps climb to the largest.
EVEN_STEPS, CLIMBING_STEPS = 100, 20


class _CappedSpinBox(QSpinBox):
    """Typing 300 where 250 is the most gives 250. A plain one would swallow the last digit, and give 30."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return (
            (QValidator.State.Acceptable, text, position)
            if text.isdecimal() and int(text)
            else super().validate(text, position)
        )

    def valueFromText(self, text: str) -> int:
        return min(int(text), self.maximum()) if text.isdecimal() else super().valueFromText(text)


class ModelPanel(Card):
    # The name of a field of Settings, its new value, and the drag that this is part of, if any.
    changed = Signal(str, object, object)
    search_asked = Signal()

    def __init__(self) -> None:
        super().__init__(
            tr("Model"),
            button(
                tr("Compare…"),
                "compare",
                lambda: self.search_asked.emit(),
                role="link",
                explained=tr("Try every metric, weighting and scaling."),
            ),
        )
        about_k = tr(
            "How many neighbours vote. A small K follows every detail, noise included. A large K smooths detail away."
        )
        self._k = named(_CappedSpinBox(), "k", tr("K, the number of neighbours"), about_k)
        self._k.setMinimum(1)
        self._k.setFixedWidth(66)
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "k_slider", tr("K, the number of neighbours"), about_k)
        self._p = named(
            QDoubleSpinBox(), "p", tr("Minkowski’s p"), wording.option(wording.metrics(), "minkowski").explained
        )
        self._p.setRange(1, 1000)
        self._p.setSingleStep(0.5)
        self._p.setKeyboardTracking(False)
        self._choices = {
            "metric": Choice(
                "metric", tr("Distance"), wording.metrics(), tr("How the distance between two rows is measured.")
            ),
            "weights": Choice(
                "weights", tr("Votes"), wording.weightings(), tr("Whether nearer neighbours count for more.")
            ),
            "scaling": Choice(
                "scaling", tr("Scaling"), wording.scalings(), tr("Puts features in different units on one footing.")
            ),
        }
        self._form = form(
            (tr("Distance"), self._choices["metric"]),
            ("p", self._p),
            (tr("Votes"), self._choices["weights"]),
            (tr("Scaling"), self._choices["scaling"]),
        )
        self._form.setRowVisible(self._p, False)
        self.body.addLayout(row(label("K"), self._k, self._slider, spacing=8))
        self.body.addLayout(self._form)
        self._balance = named(
            QCheckBox(tr("Weigh classes equally")),
            "balance",
            tr("Weigh classes equally"),
            tr("Gives a rare class as much say in all as a common one."),
        )
        self._balance.toggled.connect(lambda on: self.changed.emit("balance", on, None))
        self.body.addWidget(self._balance)

        self._drag = object()
        self._slider.sliderReleased.connect(self._end_drag)
        self._slider.valueChanged.connect(
            lambda step: self.changed.emit("k", self._k_at(step), self._drag if self._slider.isSliderDown() else None)
        )
        self._k.valueChanged.connect(lambda k: self.changed.emit("k", k, None))
        self._p.valueChanged.connect(lambda p: self.changed.emit("p", p, None))
        for name, choice in self._choices.items():
            choice.chosen.connect(lambda key, name=name: self.changed.emit(name, key, None))

    def show_settings(self, settings: Settings, largest_k: int) -> None:
        k = min(settings.k, largest_k)
        with quietly(self._k, self._slider, self._p, self._balance):
            # Setting either anew would disturb what is being typed.
            if self._k.maximum() != largest_k:
                self._k.setMaximum(largest_k)
            if self._k.value() != k:
                self._k.setValue(k)
            self._slider.setRange(1, min(largest_k, EVEN_STEPS + CLIMBING_STEPS))
            steps = range(EVEN_STEPS, self._slider.maximum() + 1)
            self._slider.setValue(k if k <= EVEN_STEPS else min(steps, key=lambda step: abs(self._k_at(step) - k)))
            self._p.setValue(settings.p)
            self._balance.setChecked(settings.balance)
        for name, choice in self._choices.items():
            choice.show_key(getattr(settings, name))
        self._form.setRowVisible(self._p, settings.metric == "minkowski")

    def offer_balance(self, possible: bool) -> None:
        self._balance.setVisible(possible)

    def _k_at(self, step: int) -> int:
        if step <= EVEN_STEPS or self._k.maximum() <= EVEN_STEPS + CLIMBING_STEPS:
            return step
        return round(EVEN_STEPS * float((self._k.maximum() / EVEN_STEPS) ** ((step - EVEN_STEPS) / CLIMBING_STEPS)))

    def _end_drag(self) -> None:
        self._drag = object()
