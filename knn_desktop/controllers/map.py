"""Feeds the map, and turns what is done on it into edits."""

from dataclasses import replace

import numpy as np

from knn_desktop.controllers.context import Controller
from knn_desktop.controllers.marks import dots_of, show_legend, star_of
from knn_desktop.controllers.regions import RegionFeeder
from knn_desktop.model.chart import Chart, bare_chart, draw_chart
from knn_desktop.model.document import COMPONENTS, Document
from knn_desktop.model.editing import is_drawing
from knn_desktop.model.explanation import Explanation
from knn_desktop.model.generating import CANVAS
from knn_desktop.model.labels import Labels
from knn_desktop.model.map_words import caption, describe_place, describe_row
from knn_desktop.model.reach import neighbour_outline
from knn_desktop.model.split import NEW, UNLABELLED
from knn_desktop.model.steps import MEASURE
from knn_desktop.model.study import Study
from knn_desktop.model.viewport import Viewport
from knn_desktop.notices import InputError
from knn_desktop.text import tr
from knn_desktop.views.map.dots import Dots
from knn_desktop.views.markers import Look, colours_of


class MapController(Controller):
    def connect_up(self) -> None:
        self._page, self._plot = page, plot = self.window.map_page, self.window.map_page.plot
        # The chart that fits the present study and axes, what was last asked for, and the table and axes on screen.
        self._chart: Chart | None = None
        self._chart_asked: tuple[object, object] = (None, None)
        self._frame: tuple[object, object] = (None, None)
        self._regions = RegionFeeder(page, self.jobs, self.analysis)
        self._explained: Explanation | None = None
        self._query_shown: object = None

        self.workspace.changed.connect(self._refresh_chart)
        self.workspace.selected.connect(self._show_selection)
        self.analysis.outdated.connect(self._outdate)
        self.analysis.refused.connect(self._show_refusal)
        self.analysis.studied.connect(self._refresh_chart)
        self.analysis.studied.connect(self._refresh_regions)
        self.analysis.explained.connect(self._show_star)
        self.analysis.evaluated.connect(self._show_wrong)
        plot.view_moved.connect(self._refresh_regions)
        plot.star_moved.connect(self._move_star)
        page.pinned_plot.star_moved.connect(self._move_star)
        plot.row_picked.connect(lambda row: self._chart and self.analysis.study and self.workspace.pick(row))
        plot.hovered.connect(self._hover)
        page.axis_chosen.connect(self._choose_axis)
        page.only_axes_asked.connect(self._use_only_axes)

    def _outdate(self) -> None:
        self._regions.outdate()
        self._page.veil.drop_soon()

    def _forget_requests(self) -> None:
        self._chart_asked = (None, None)

    def _refresh_chart(self) -> None:
        study, document = self.analysis.study, self.workspace.document
        if study is None or document is None:
            return
        axes, comparing = document.axes, document.pinned is not None
        if self._chart_asked[0] is study.coded and self._chart_asked[1] == (axes, comparing):
            return
        self._chart, self._chart_asked = None, (study.coded, (axes, comparing))
        self._regions.stop()
        self._page.veil.drop_soon()

        def work() -> tuple[Chart, Dots]:
            chart = draw_chart(study, axes, comparing=comparing)
            return chart, dots_of(study, chart.xs, chart.ys)

        self.jobs.run("chart", tr("Drawing the map…"), work, lambda made: self._show_chart(study, *made))

    def _show_refusal(self, error: InputError) -> None:
        """A drawing with too few points for a model still shows its points."""
        self._regions.stop()
        document = self.workspace.document
        if document is None or not is_drawing(document):
            self._page.veil.drop()
            return
        chart, labels = bare_chart(document, CANVAS), Labels.of(document.table.frame[document.target])
        frame, rows = (document.table.origin, (chart.axes, False)), np.arange(len(chart.xs))
        self._page.show_axes(chart, chart.axes, str(error))
        self._page.legend.show_keys([str(name) for name in labels.levels], [])
        self._plot.show_chart(chart, same_axes=self._is_on_screen(frame))
        self._plot.clear_results()
        self._plot.rows.show_dots(Dots(rows, chart.xs, chart.ys, labels.codes, np.zeros(len(rows), dtype=np.int8)))
        self._chart, self._frame, self._query_shown = None, frame, document.query
        self._forget_requests()
        self._page.veil.lift()

    def _is_on_screen(self, frame: tuple[object, object]) -> bool:
        return frame[0] is self._frame[0] and frame[1] == self._frame[1]

    def _show_chart(self, study: Study, chart: Chart, dots: Dots) -> None:
        if self.analysis.study is None or self.analysis.study.coded is not study.coded:
            self._forget_requests()
            return
        frame = (
            study.document.table.origin,
            (chart.axes, chart.is_curve and study.document.target) if chart.axes else chart,
        )
        self._page.show_axes(chart, study.model.features, caption(chart))
        show_legend(self._page.legend, study)
        self._plot.show_chart(chart, same_axes=self._is_on_screen(frame))
        self._plot.rows.show_dots(dots)
        self._plot.wrong.show_dots(None)
        if not self._is_on_screen(frame):
            self._query_shown = None
        self._chart, self._frame = chart, frame
        self._show_star()
        self._show_wrong()
        self._show_selection()

    def _show_star(self) -> None:
        chart, explanation = self._chart, self.analysis.explanation
        if chart is None or explanation is None:
            return
        self._plot.star.show_star(
            star_of(chart, explanation, neighbour_outline(chart, explanation), to_all=self.analysis.step == MEASURE)
        )
        self._plot.setAccessibleDescription(f"{caption(chart)} {explanation.sentence()}")
        if self._query_shown is None:
            self._plot.frame_first_view()
        elif self._explained and self._explained.study.coded is not explanation.study.coded:
            # The view may have been framed around the last model's outline.
            self._plot.frame_again()
        elif explanation.query != self._query_shown and not self._plot.draws:
            self._plot.keep_star_in_view()
        self._query_shown, self._explained = explanation.query, explanation
        if self.analysis.evaluation is None:
            self._plot.wrong.show_dots(None)
        self._refresh_regions()

    def _show_wrong(self) -> None:
        if self._chart and (evaluation := self.analysis.evaluation):
            self._plot.wrong.show_dots(
                Dots.marks(
                    np.append(evaluation.own.wrong_rows, evaluation.new.wrong_rows),
                    self._chart.xs,
                    self._chart.ys,
                    Look.WRONG,
                )
            )
            roles, dots = evaluation.study.split.roles, self._plot.rows.dots
            if dots and evaluation.complete and evaluation.study.split.counts[[UNLABELLED, NEW]].any():
                # Rows that were given to be predicted wear their prediction.
                labels = np.where(
                    np.isin(roles[dots.rows], (UNLABELLED, NEW)),
                    colours_of(evaluation.study, evaluation.votes.winners, evaluation.votes.answers)[dots.rows],
                    dots.labels,
                )
                self._plot.rows.show_dots(replace(dots, labels=labels))

    def _show_selection(self) -> None:
        rows, chart, document = self.workspace.selection, self._chart, self.workspace.document
        fits = chart and document and self.analysis.study and rows[:2].tolist() != [document.query.picked_row]
        self._plot.selected.show_dots(
            Dots.marks(rows[rows < len(chart.xs)], chart.xs, chart.ys, Look.SELECTED) if chart and fits else None
        )

    def _refresh_regions(self) -> None:
        study, document, explained = self.analysis.study, self.workspace.document, self._explained
        if not (self._chart and study and document and explained):
            return
        # Under a new K the star stays where it was, so the regions need not wait for its neighbours.
        if explained.study is study or (explained.study.coded is study.coded and explained.query == document.query):
            self._regions.ask(study, self._chart, self._viewport(), explained.values)

    def _viewport(self) -> Viewport:
        box, ratio = self._plot.box, self._plot.devicePixelRatioF()
        (left, right), (bottom, top) = box.viewRange()
        return Viewport(
            left, right, bottom, top, max(1, round(box.width() * ratio)), max(1, round(box.height() * ratio))
        )

    def _move_star(self, x: float, y: float, gesture: object) -> None:
        chart, explanation = self._chart, self.analysis.explanation
        if chart is None or explanation is None:
            return
        cells = chart.plane.cells_at(explanation.values, *self._viewport().rounded(x, y))
        self.workspace.edit(
            tr("move the query point"),
            lambda document: replace(document, query=document.query.with_cells(cells)),
            gesture,
        )

    def _hover(self, row: int | None, x: float, y: float) -> None:
        study, chart = self.analysis.study, self._chart
        if study is None or chart is None:
            self._plot.show_hover("", at_pointer=False)
        elif row is not None:
            self._plot.show_hover(describe_row(study, self.analysis.evaluation, chart, row), at_pointer=True)
        else:
            answer = self._plot.regions.answer_at(x, y)
            self._plot.show_hover(describe_place(study, *answer) if answer else "", at_pointer=False)

    def _choose_axis(self, position: int, name: str | None) -> None:
        if self._plot.chart is None:
            return
        axes: tuple[str, ...] = COMPONENTS
        if name is not None:
            names = self._plot.chart.plane.encoding.names
            now = list(self._plot.chart.axes or names[:2])
            # Choosing the feature that is on the other axis swaps the two.
            now[1 - position] = now[position] if now[1 - position] == name else now[1 - position]
            now[position] = name
            axes = tuple(now)
        self.workspace.edit(tr("change the axes"), lambda document: replace(document, axes=axes))

    def _use_only_axes(self) -> None:
        if chart := self._chart:

            def narrowed(document: Document) -> Document:
                return replace(document, axes=chart.axes).with_features(chart.axes)

            self.workspace.edit(tr("change the features"), narrowed)
