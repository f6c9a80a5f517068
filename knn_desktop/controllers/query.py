"""The explanation panel: shows the vote, and takes the values that are typed for the query point."""

from dataclasses import replace

import numpy as np

from knn_desktop.controllers.context import Controller
from knn_desktop.model.chart import choose_axes
from knn_desktop.model.explanation import Explanation
from knn_desktop.notices import InputError
from knn_desktop.text import tr


class QueryController(Controller):
    def connect_up(self) -> None:
        self._panel = panel = self.window.why_panel
        self.analysis.outdated.connect(panel.veil.drop_soon)
        self.analysis.refused.connect(panel.veil.blank)
        self.analysis.explained.connect(self._show)
        self.workspace.changed.connect(self._follow_axes)
        self._axes: object = None
        panel.editor.values.typed.connect(self._type)
        panel.table.pointed_at.connect(self._point_at)
        panel.table.picked.connect(self._pick)

    def _point_at(self, row: int) -> None:
        if self.analysis.explanation:
            self.workspace.select(np.array([row]))

    def _pick(self, row: int) -> None:
        if self.analysis.explanation:
            self.workspace.pick(row)

    def _show(self, explanation: Explanation) -> None:
        if document := self.workspace.document:
            self._axes = document.axes
            self._panel.show_explanation(explanation, choose_axes(explanation.study.model, document.axes or ()))

    def _follow_axes(self) -> None:
        document, explanation = self.workspace.document, self.analysis.explanation
        if document and explanation and document.axes != self._axes:
            self._show(explanation)

    def _type(self, name: str, text: str) -> None:
        if (study := self.analysis.study) is None or name not in study.model.features:
            return
        try:
            cell = study.model.encoding.features[study.model.position_of(name)].typed(text)
        except InputError as error:
            self.board.problem(error.notice)
            return
        self.workspace.edit(
            tr("move the query point"),
            lambda document: replace(document, query=document.query.with_cells({name: cell})),
        )
