"""The strip of answers by K, and K sweeping by itself."""

from PySide6.QtCore import QTimer

from knn_desktop.controllers.context import Controller
from knn_desktop.model.explanation import Explanation, answers_by_k
from knn_desktop.views.k_strip import LONGEST
from knn_desktop.views.markers import colours_of


class SweepController(Controller):
    def connect_up(self) -> None:
        self._strip, self._play = self.window.why_panel.strip, self.window.commands.play_k
        self._clock = QTimer(self, interval=160)
        self._clock.timeout.connect(self._tick)
        self._gesture = object()
        self._strip.chosen.connect(self.workspace.set_k)
        self._play.toggled.connect(self._toggle)
        self.window.why_panel.play.clicked.connect(self._play.toggle)
        self.analysis.explained.connect(self._refresh)
        self.analysis.refused.connect(lambda: self._play.setChecked(False))

    def _refresh(self, explanation: Explanation) -> None:
        def work() -> list[int]:
            answers = answers_by_k(explanation, LONGEST)
            return list(colours_of(explanation.study, answers.astype(int), answers).tolist())

        self.jobs.run(
            "strip",
            "",
            work,
            lambda labels: self.window.why_panel.show_answers(labels, explanation.model.settings.k),
            let_finish=True,
        )

    def _toggle(self, on: bool) -> None:
        self.window.why_panel.play.setChecked(on)
        self._gesture = object()
        (self._clock.start if on else self._clock.stop)()
        if on:
            self.workspace.set_k(1, self._gesture)

    def _tick(self) -> None:
        # Each K stays until it has been scored, so that a slow machine skips none.
        if evaluation := self.analysis.evaluation:
            k, last = evaluation.study.model.settings.k, min(evaluation.study.largest_k, 150)
            self._play.setChecked(k < last)
            self.workspace.set_k(max(k, min(last, k + 1 + k // 15)), self._gesture)
