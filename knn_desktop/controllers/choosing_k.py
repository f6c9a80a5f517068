"""The curve of the score by K, and the two buttons that take a K."""

from dataclasses import replace

from knn_desktop.controllers.context import Controller
from knn_desktop.model.document import BEST_K
from knn_desktop.model.k_curve import pena_k
from knn_desktop.model.study import Study
from knn_desktop.text import tr


class CurveController(Controller):
    def connect_up(self) -> None:
        self._page = page = self.window.curve_page
        self._asked: tuple[object, object] = (None, None)
        self._by_rule = 1
        self.analysis.studied.connect(self._follow)
        self.analysis.refused.connect(self._forget)
        self.analysis.refused.connect(page.show_nothing)
        page.plot.pointed.connect(self._point)
        page.rule_asked.connect(lambda: self.workspace.set_k(self._by_rule))
        page.best_asked.connect(self._take_best)
        page.measure.chosen.connect(
            lambda measure: self.workspace.edit(
                tr("change the score"), lambda document: replace(document, measure=measure)
            )
        )

    def _point(self, x: float, _y: float, drag: object) -> None:
        if self._page.curve:
            self.workspace.set_k(min(max(1, round(x)), int(self._page.curve.ks[-1])), drag)

    def _forget(self) -> None:
        self._asked = (None, None)
        self.jobs.cancel("curve")
        self._page.outdate()

    def _follow(self, study: Study) -> None:
        document = study.document
        recipe = replace(document.settings, k=1), document.measure
        if self._asked[0] is not study.coded or self._asked[1] != recipe:
            self._forget()
            self._asked, self._by_rule = (
                (study.coded, recipe),
                min(pena_k(study.labels, study.model.rows), study.largest_k),
            )
            self._page.measure.show_key(document.measure)
            if len(study.model.rows) > 1:
                self.jobs.run(
                    "curve",
                    tr("Trying each K…"),
                    lambda: study.tuner.curve(document.features, document.settings, training=True),
                    self._page.show_curve,
                )
        self._page.show_k(study.model.settings.k, self._by_rule)

    def _take_best(self) -> None:
        if self.analysis.study and (curve := self._page.curve):
            self.workspace.edit(tr("take the best K"), lambda document: document.chosen(BEST_K, k=curve.best_k))
