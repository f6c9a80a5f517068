"""A pinned model on a map of its own, beside the present one."""

from dataclasses import replace

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.marks import star_of
from knn_desktop.core.arrays import Floats
from knn_desktop.model.comparison import PinnedMap, contrasted, disagreeing_area, disagreeing_rows
from knn_desktop.model.document import Document, Pin
from knn_desktop.model.evaluation import Evaluation, complete, score
from knn_desktop.model.explanation import Explanation, explain
from knn_desktop.model.study import prepare
from knn_desktop.text import percent, score_text, tr, tr_n
from knn_desktop.views import wording
from knn_desktop.views.map.dots import Dots
from knn_desktop.views.map.regions import Picture
from knn_desktop.views.map.star import Star
from knn_desktop.views.markers import Look


class CompareController(Controller):
    def connect_up(self) -> None:
        self._page, commands = self.window.map_page, self.window.commands
        self._main, self._plot = self._page.plot, self._page.pinned_plot
        self._recipe: object = None
        self._pinned: Evaluation | None = None
        self._area: float | None = None
        self._through: Floats | None = None
        commands.pin.triggered.connect(
            lambda on: self.workspace.edit(
                tr("pin the model"), lambda document: replace(document, pin=Pin.of(document) if on else None)
            )
        )
        for contrast, action in commands.contrasts.items():
            action.triggered.connect(lambda _checked=False, contrast=contrast: self._contrast(contrast))
        self._page.disagreement_asked.connect(self._select_rows)
        self._page.unpin_asked.connect(commands.pin.trigger)
        self.workspace.changed.connect(self._follow)
        self.analysis.evaluated.connect(self._show_scores)
        self._main.star.changed.connect(self._show_star)
        self._main.regions.changed.connect(self._show_regions)

    def _contrast(self, contrast: str) -> None:
        if (study := self.analysis.study) is not None:
            self.workspace.edit(
                tr("compare two models"), lambda document: contrasted(document, contrast, study.largest_k)
            )

    def _follow(self, document: Document) -> None:
        pinned = document.pinned
        self.window.commands.pin.setChecked(pinned is not None)
        if (pinned and pinned.recipe) == self._recipe:
            return
        self._recipe = pinned and pinned.recipe
        self._pinned = self._area = self._through = None
        self.jobs.cancel("pinned", "pinned star", "pinned regions")
        self._page.show_pinned(pinned is not None)
        if pinned:
            self.window.centre.show_page(self._page)
            self.jobs.run("pinned", tr("Learning…"), lambda: complete(score(prepare(pinned))), self._take)

    def _take(self, pinned: Evaluation) -> None:
        self._pinned = pinned
        self._show_star()
        self._show_scores()

    def _map(self) -> PinnedMap | None:
        chart, study = self._main.chart, self.analysis.study
        if (
            self._pinned is None
            or chart is None
            or study is None
            or not chart.axes
            or len(chart.xs) < len(self._pinned.marks)
        ):
            return None
        if self._plot.chart is not chart:
            self._plot.show_chart(chart, same_axes=False)
            self._page.link_views()
        self._plot.rows.show_dots(self._main.rows.dots)
        return PinnedMap.on(chart, self._pinned.study)

    def _show_star(self) -> None:
        pinned, star, explanation = self._map(), self._main.star.star, self.analysis.explanation
        if pinned is None or star is None or explanation is None:
            return

        def work() -> tuple[Star, Explanation]:
            own = explain(pinned.study, explanation.query)
            return replace(star_of(pinned.chart, own, pinned.outlines(own)), x=star.x, y=star.y), own

        self.jobs.run("pinned star", "", work, lambda made: self._take_star(*made), let_finish=True)

    def _take_star(self, star: Star, own: Explanation) -> None:
        pinned, before, self._through = self._map(), self._through, own.values
        self._plot.star.show_star(star)
        self._plot.show_hover(tr("Its answer: {answer}", answer=own.answer[:40]), at_pointer=False)
        # With features of its own, the pinned model's slice can move while the present one's stays.
        if pinned and (before is None or not pinned.chart.plane.same_slice(before, own.values)):
            self._show_regions()

    def _show_regions(self) -> None:
        pinned, picture, through = self._map(), self._main.regions.picture, self._through
        if pinned is None or picture is None or through is None:
            return
        study, viewport = pinned.study, picture.viewport

        def work() -> tuple[Picture, float]:
            regions = viewport.decide(study.model, pinned.chart.plane, through, picture.step)
            differing = disagreeing_area(regions, picture.regions, study)
            own = Picture.of(regions, viewport, picture.step, study, picture.as_curve)
            return own.hatched(differing), float(differing.mean())

        self.jobs.run("pinned regions", tr("Sharpening the map…"), work, lambda made: self._take_regions(*made))

    def _take_regions(self, picture: Picture, area: float) -> None:
        self._plot.regions.show_picture(picture)
        self._area = area
        self._show_scores()

    def _show_scores(self) -> None:
        pinned, now, chart = self._pinned, self.analysis.evaluation, self._plot.chart
        if pinned is None or now is None or not now.complete or self._map() is None or chart is None:
            return
        rows = disagreeing_rows(pinned, now)
        self._plot.wrong.show_dots(Dots.marks(pinned.own.wrong_rows, chart.xs, chart.ys, Look.WRONG))
        self._plot.selected.show_dots(Dots.marks(rows, chart.xs, chart.ys, Look.SELECTED))
        verdict = tr_n(
            "They disagree on {n} row (boxed) and {area} of the view (hatched).",
            "They disagree on {n} rows (boxed) and {area} of the view (hatched).",
            len(rows),
            area=percent(self._area or 0),
        )
        self._page.show_comparison(
            tr("Pinned: {model}", model=_summary(pinned, now)), tr("Now: {model}", model=_summary(now, pinned)), verdict
        )

    def _select_rows(self) -> None:
        if self._pinned and self.analysis.evaluation:
            self.workspace.select(disagreeing_rows(self._pinned, self.analysis.evaluation))


def _summary(evaluation: Evaluation, other: Evaluation) -> str:
    """The score, K, and what sets this model apart from the other."""
    model, tally = evaluation.study.model, evaluation.own
    result = f"RMSE {score_text(tally.headline, 'rmse')}" if tally.regresses else percent(tally.headline, 1)
    names = zip(wording.describe(model.settings), wording.describe(other.study.model.settings), strict=True)
    apart = [own for own, theirs in names if own != theirs]
    apart += [f"+ {name}" for name in model.features if name not in other.study.model.features]
    return " · ".join([result, f"K = {model.settings.k}", *apart])
