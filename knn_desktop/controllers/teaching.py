"""Stepping through the method, the arithmetic, the strip of answers by K, and Play K."""

from PySide6.QtCore import QTimer, QVariantAnimation
from PySide6.QtWidgets import QApplication

from knn_desktop.controllers.context import Controller
from knn_desktop.model.arithmetic import work_out
from knn_desktop.model.explanation import Explanation, answers_by_k
from knn_desktop.model.steps import MEASURE, TAKE_NEAREST, VOTE, describe_step
from knn_desktop.text import tr
from knn_desktop.views import wording
from knn_desktop.views.arithmetic_dialog import ArithmeticDialog
from knn_desktop.views.k_strip import LONGEST
from knn_desktop.views.markers import colours_of
from knn_desktop.views.widgets import Option

MOST_OFFERED = 200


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
            metric = next(option for option in wording.metrics() if option.key == explanation.model.settings.metric)
            self._page.show_step(
                *describe_step(explanation, step, f"{metric.text}: {metric.explained}"), step, VOTE + 1
            )


class SweepController(Controller):
    """The answer for each K, and K sweeping by itself."""

    def connect_up(self) -> None:
        self._strip, self._play = self.window.why_panel.strip, self.window.commands.play_k
        self._clock = QTimer(self, interval=160)
        self._clock.timeout.connect(self._tick)
        self._gesture = object()
        self._strip.chosen.connect(lambda k: self._set_k(k, None))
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
            lambda labels: self._strip.show_answers(labels, explanation.model.settings.k),
            let_finish=True,
        )

    def _toggle(self, on: bool) -> None:
        self.window.why_panel.play.setChecked(on)
        self._gesture = object()
        (self._clock.start if on else self._clock.stop)()
        if on:
            self._set_k(1, self._gesture)

    def _tick(self) -> None:
        # Each K stays until it has been scored, so that a slow machine skips none.
        if evaluation := self.analysis.evaluation:
            k, last = evaluation.study.model.settings.k, min(evaluation.study.largest_k, 150)
            self._play.setChecked(k < last)
            self._set_k(max(k, min(last, k + 1 + k // 15)), self._gesture)

    def _set_k(self, k: int, gesture: object) -> None:
        self.workspace.edit(tr("change K"), lambda document: document.with_settings(k=k), gesture)


class ArithmeticController(Controller):
    def connect_up(self) -> None:
        self.window.commands.arithmetic.triggered.connect(self._open)
        self.window.why_panel.arithmetic.clicked.connect(self._open)

    def _open(self) -> None:
        if (explanation := self.analysis.explanation) is None:
            return
        chosen = max(0, self.window.why_panel.table.currentIndex().row())
        places = sorted({*range(min(len(explanation.rows), MOST_OFFERED)), chosen})
        dialog, study, rows = ArithmeticDialog(self.window), explanation.study, explanation.rows
        dialog.neighbour.offer(
            [
                Option(
                    place,
                    f"{place + 1}. {study.row_name(rows[place])} · {study.target_text(rows[place])}",
                )
                for place in places
            ]
        )
        dialog.neighbour.show_key(chosen)
        dialog.neighbour.chosen.connect(lambda place: dialog.show_working(work_out(explanation, place)))
        dialog.accepted.connect(lambda: QApplication.clipboard().setText(dialog.text))
        dialog.show_working(work_out(explanation, chosen))
        dialog.open()
