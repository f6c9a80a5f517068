"""The answer for the query point, and the vote behind it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from knn_desktop.text import tr
from knn_desktop.views.k_strip import KStrip
from knn_desktop.views.layouts import column, holder, row
from knn_desktop.views.markers import colours_of, marker_pixmap
from knn_desktop.views.neighbour_table import NeighbourTable
from knn_desktop.views.query_editor import ROW_HEIGHT, QueryEditor
from knn_desktop.views.veil import Veil
from knn_desktop.views.vote_bar import VoteBar
from knn_desktop.views.widgets import Card, OneLine, button, label, named

if TYPE_CHECKING:
    from knn_desktop.model.explanation import Explanation

# With more features than this, only those on the map's axes show until the rest are asked for.
ALWAYS_SHOWN = 4


class WhyPanel(Card):
    def __init__(self) -> None:
        self._more = button("", "all_values", self._toggle_values, role="link")
        super().__init__(tr("Why this answer"), self._more)
        self._marker, self._answer = label(), named(OneLine("figure"), "answer", tr("Predicted class"))
        self._sentence = named(label(role="muted", wrap=True), "sentence", tr("The vote in words"))
        self._sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.bar = VoteBar()
        self.editor = QueryEditor()
        self.table = NeighbourTable()
        self.body.addLayout(row(self._marker, self._answer))
        self.body.setStretchFactor(self._answer, 1)
        for part in (self.bar, self._sentence, self.editor):
            self.body.addWidget(part)
        self.body.addWidget(self.table, 1)
        self.body.addStretch()
        self.strip = KStrip()
        self.play = button(
            tr("Play K"),
            "sweep_k",
            lambda: None,
            role="link",
            explained=tr("Sweep K, from following every row to smoothing everything away."),
        )
        self.play.setCheckable(True)
        self.arithmetic = button(
            tr("Arithmetic…"),
            "show_arithmetic",
            lambda: None,
            role="link",
            explained=tr("Show how the selected neighbour’s distance and weight are worked out."),
        )
        self._caption = caption = OneLine("small")
        self._foot = column(
            holder(row(caption, self.play, self.arithmetic, spacing=0, growing=caption)), self.strip, spacing=1
        )
        self.body.addWidget(self._foot)
        self._shows_neighbours = True
        self._marker.setFixedWidth(22)
        self._more.hide()
        self._all_values = False
        self.veil = Veil(self)

    def show_explanation(self, explanation: Explanation, first: Sequence[str]) -> None:
        """`first` names the features whose values go on top."""
        colour = colours_of(explanation.study, explanation.ballot.votes.winners, explanation.ballot.votes.answers)
        self._marker.setPixmap(marker_pixmap(int(colour[0]), 22))
        self._answer.setText(explanation.answer)
        self._sentence.setText(f"{explanation.sentence()} {explanation.about_row()}".strip())
        # Room for two lines, so that the table below stays still while the point is dragged.
        self._sentence.setMinimumHeight(2 * self._sentence.fontMetrics().lineSpacing())
        self.bar.show_vote(explanation)
        entries = zip(explanation.study.model.encoding.features, explanation.values.tolist(), strict=True)
        self.editor.show_values(sorted(entries, key=lambda entry: (*first, entry[0].name).index(entry[0].name)))
        self.table.show_neighbours(explanation)
        self._arrange()
        self.veil.lift()

    def show_answers(self, labels: Sequence[int], k: int) -> None:
        self._caption.setText(tr("Answer for K = 1 … {last}", last=len(labels)))
        self.strip.show_answers(labels, k)

    def show_parts(self, *, neighbours: bool, vote: bool) -> None:
        """While stepping through the method, what comes later stays hidden."""
        self._shows_neighbours = neighbours
        for part in (self._marker, self._answer, self.bar, self._sentence, self._foot):
            part.setVisible(vote)
        self._arrange()

    def _toggle_values(self) -> None:
        self._all_values = not self._all_values
        self.editor.scrollToTop()
        self._arrange()

    def _arrange(self) -> None:
        count = self.editor.values.shape[0]
        unfolded = self._all_values and count > ALWAYS_SHOWN
        self._more.setVisible(count > ALWAYS_SHOWN)
        self._more.setText(tr("Show the neighbours") if unfolded else tr("Show all {count} values", count=count))
        self._more.setAccessibleName(self._more.text())
        self.table.setVisible(self._shows_neighbours and not unfolded)
        height = ROW_HEIGHT * (count if count <= ALWAYS_SHOWN else 2)
        self.editor.setMinimumHeight(height)
        self.editor.setMaximumHeight(10_000 if unfolded else height)
        self.body.setStretchFactor(self.editor, int(unfolded))
