"""Feeds the 3-D tab, while it is on show."""

from dataclasses import replace

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.marks import MOST_LINES, dots_of, show_legend
from knn_desktop.model.cloud import Cloud
from knn_desktop.model.study import Study
from knn_desktop.text import tr
from knn_desktop.views.map.dots import Dots


class SpaceController(Controller):
    def connect_up(self) -> None:
        self._page = page = self.window.space_page
        self._asked: tuple[object, object] = (None, None)
        self._shown_for: object = None
        for signal in (page.shown, self.analysis.studied, self.workspace.changed):
            signal.connect(self._refresh)
        self.analysis.outdated.connect(page.veil.drop_soon)
        self.analysis.refused.connect(lambda: self.window.centre.offer_page(page, False))
        self.analysis.explained.connect(self._show_marks)
        self.workspace.selected.connect(self._show_marks)
        page.axes_chosen.connect(
            lambda axes: self.workspace.edit(tr("change the axes"), lambda document: replace(document, space_axes=axes))
        )
        page.plot.row_picked.connect(self._pick)

    def _refresh(self) -> None:
        study, document = self.analysis.study, self.workspace.document
        if study is None or document is None:
            return
        self.window.centre.offer_page(self._page, len(study.model.features) >= 3)
        if not self._page.isVisible():
            return
        if self._asked[0] is not study.coded or self._asked[1] != document.space_axes:
            self._asked = study.coded, document.space_axes

            def work() -> tuple[Cloud, Dots]:
                cloud = Cloud.of(study, document.space_axes)
                return cloud, dots_of(study, cloud.points[:, 0], cloud.points[:, 1])

            self.jobs.run("space", tr("Drawing the map…"), work, lambda made: self._show(study, *made))
        self._show_marks()

    def _show(self, study: Study, cloud: Cloud, dots: Dots) -> None:
        self._shown_for = study.coded
        self._page.show_axes(study.model.features, cloud.names)
        show_legend(self._page.legend, study, with_wrong=False)
        self._page.plot.show_cloud(cloud, dots)
        self._show_marks()

    def _show_marks(self) -> None:
        explanation, cloud = self.analysis.explanation, self._page.plot.cube.cloud
        if explanation and cloud and self._page.isVisible() and explanation.study.coded is self._shown_for:
            voters = explanation.rows[: min(explanation.ballot.voter_count, MOST_LINES)]
            self._page.plot.show_marks((cloud.place_of(explanation), voters), self.workspace.selection)
            self._page.veil.lift()

    def _pick(self, row: int) -> None:
        if (study := self.analysis.study) and study.coded is self._shown_for:
            self.workspace.pick(row)
