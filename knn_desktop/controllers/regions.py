"""Keeps a map's decision regions up to date: a quick picture first, then the exact one."""

from __future__ import annotations

from dataclasses import dataclass
from time import perf_counter

from knn_desktop.controllers.analysis import Analysis
from knn_desktop.controllers.jobs import Jobs
from knn_desktop.core.arrays import Floats
from knn_desktop.core.fast import loading
from knn_desktop.model.chart import Chart
from knn_desktop.model.study import Study
from knn_desktop.model.viewport import Viewport, first_step, next_step
from knn_desktop.progress import stage
from knn_desktop.text import tr
from knn_desktop.views.map.page import MapPage
from knn_desktop.views.map.regions import Picture


@dataclass(frozen=True, eq=False)
class _Request:
    study: Study
    chart: Chart
    viewport: Viewport
    through: Floats

    @property
    def kind(self) -> object:
        """Pictures of one kind take about equally long."""
        return self.chart, self.study.model.settings.weights

    def is_like(self, other: _Request) -> bool:
        same_view = (self.study, self.chart, self.viewport) == (other.study, other.chart, other.viewport)
        return same_view and self.chart.plane.same_slice(self.through, other.through)

    def draw(self, step: int) -> tuple[Picture, float]:
        """The picture in blocks of `step` pixels, and the seconds that it took."""
        started = perf_counter()
        with stage(0, 1 / step**2):
            regions = self.viewport.decide(self.study.model, self.chart.plane, self.through, step)
        return Picture.of(regions, self.viewport, step, self.study, self.chart.is_curve), perf_counter() - started


class RegionFeeder:
    def __init__(self, page: MapPage, jobs: Jobs, analysis: Analysis) -> None:
        self._page, self._jobs, self._analysis = page, jobs, analysis
        self._asked: _Request | None = None
        # The kind of the last exact picture, and its seconds.
        self._timed: tuple[object, float] = None, 0.0

    def ask(self, study: Study, chart: Chart, viewport: Viewport, through: Floats) -> None:
        request = _Request(study, chart, viewport, through)
        if self._asked and request.is_like(self._asked):
            return
        self.outdate()
        self._asked = request
        seconds = self._timed[1] if self._timed[0] == request.kind else None
        step = 1 if chart.plane.x.bands and chart.plane.y.bands else first_step(seconds)
        self._draw(request, "regions", step, let_finish=seconds is not None)

    def outdate(self) -> None:
        """A first picture may still finish, so that the regions flow while K is dragged."""
        self._asked = None
        self._jobs.cancel("sharpen")

    def stop(self) -> None:
        self.outdate()
        self._jobs.cancel("regions")

    def _draw(self, request: _Request, lane: str, step: int, *, let_finish: bool = False) -> None:
        self._jobs.run(
            lane,
            tr("Sharpening the map…"),
            lambda: request.draw(step),
            lambda made: self._show(request, *made),
            let_finish=let_finish,
        )

    def _show(self, request: _Request, picture: Picture, seconds: float) -> None:
        self._page.plot.regions.show_picture(picture)
        if request.study is self._analysis.study:
            self._page.veil.lift()
        if picture.exact:
            self._timed = request.kind, seconds
            loading.start()
        elif request is self._asked:
            self._draw(request, "sharpen", next_step(picture.step))
