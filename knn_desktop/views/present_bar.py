"""What stays beside the map when presenting: K and the vote, large enough for the back of the room."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider

from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.layouts import row
from knn_desktop.views.veil import Veil
from knn_desktop.views.vote_bar import VoteBar
from knn_desktop.views.widgets import Card, OneLine, icon_button, label, named, quietly

if TYPE_CHECKING:
    from knn_desktop.model.explanation import Explanation


class PresentBar(Card):
    k_chosen = Signal(int)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._k, self._answer, self._sentence = (
            label(),
            named(OneLine(), "present_answer", tr("Predicted class")),
            OneLine(),
        )
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "present_k", tr("K, the number of neighbours"))
        self._slider.valueChanged.connect(self.k_chosen)
        self._slider.setFixedWidth(250)
        self._bar = VoteBar()
        self._bar.setObjectName("present_vote")
        self._bar.setFixedHeight(44)
        self._k.setMinimumWidth(150)
        for part, size in ((self._k, 38), (self._answer, 38), (self._sentence, 24)):
            part.setFont(theme.font(size, strong=size > 30))
        top = row(
            self._k,
            self._slider,
            self._answer,
            self._bar,
            icon_button("close", "stop_presenting", tr("Stop presenting"), self.closed.emit),
            spacing=18,
        )
        top.setStretchFactor(self._answer, 4)
        top.setStretchFactor(self._bar, 5)
        self.body.addLayout(top)
        self.body.addWidget(self._sentence)
        self.veil = Veil(self)
        self.hide()

    def show_explanation(self, explanation: Explanation) -> None:
        k = explanation.study.model.settings.k
        with quietly(self._slider):
            self._slider.setRange(1, min(max(100, k), explanation.study.largest_k))
            self._slider.setValue(k)
        self._k.setText(f"K = {k}")
        self._answer.setText(explanation.answer)
        self._sentence.setText(explanation.sentence())
        self._bar.show_vote(explanation)
        self.veil.lift()
