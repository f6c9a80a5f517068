"""Stepping through the method."""

from PySide6.QtCore import QTimer, QVariantAnimation

from knn_desktop.controllers.context import Controller
from knn_desktop.model.explanation import Explanation
from knn_desktop.model.steps import MEASURE, TAKE_NEAREST, VOTE, describe_step
from knn_desktop.views import wording


class StepController(Controller):
    def connect_up(self) -> None:
        self._page = page = self.window.steps_page
        self._player = QTimer(self, interval=3500)
        self._player.timeout.connect(self._play_on)
        self._growth = QVariantAnimation(self)
        self._growth.setStartValue(0.0)
        self._growth.setEndValue(1.0)
        self._growth.setDuration(1200)
        self._growth.valueChanged.connect(self.window.map_page.plot.star.grow_to)
        self.window.commands.step_through.toggled.connect(lambda on: self._go_to(0 if on else None))
        page.closed.connect(lambda: self.window.commands.step_through.setChecked(False))
        page.stepped.connect(lambda by: self._go_to((self.analysis.step or 0) + by))
        page.play.toggled.connect(self._play)
        self.analysis.explained.connect(self._describe)

    def _play(self, on: bool) -> None:
        if on and self.analysis.step == VOTE:
            self._go_to(0)
        (self._player.start if on else self._player.stop)()

    def _play_on(self) -> None:
        self._go_to((self.analysis.step or 0) + 1)
        self._page.play.setChecked(self.analysis.step != VOTE)

    def _go_to(self, step: int | None) -> None:
        step = None if step is None else min(step, VOTE)
        window = self.window
        window.tuning.offer_page(self._page, step is not None)
        if step is None:
            self._page.play.setChecked(False)
        else:
            window.tuning.show_page(self._page)
            window.centre.show_page(window.map_page)
            self._page.setFocus()
        self._growth.stop()
        window.why_panel.show_parts(neighbours=step != 0, vote=step in (None, VOTE))
        window.map_page.plot.show_parts(outline=step != MEASURE, lines=step != 0, regions=step in (None, VOTE))
        if step == TAKE_NEAREST:
            self._growth.start()
        self.analysis.go_to_step(step)

    def _describe(self, explanation: Explanation) -> None:
        if (step := self.analysis.step) is not None:
            metric = wording.option(wording.metrics(), explanation.model.settings.metric)
            self._page.show_step(
                *describe_step(explanation, step, f"{metric.text}: {metric.explained}"), step, VOTE + 1
            )
