"""Asks which column of a second file holds each feature."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QScrollArea, QWidget

from knn_desktop.text import quoted, tr
from knn_desktop.views.dialogs import Sheet
from knn_desktop.views.widgets import Choice, Option, form, label

MOST_SHOWN = 100


class MatchDialog(Sheet):
    def __init__(
        self, parent: QWidget, file: str, features: Sequence[str], theirs: Sequence[str], matched: Mapping[str, str]
    ) -> None:
        super().__init__(parent, "match_dialog", tr("Match the columns"), tr("Predict"))
        options = [Option(None, tr("Choose…")), *(Option(name, name) for name in theirs)]
        unmatched_first = sorted(features, key=lambda name: name in matched)[:MOST_SHOWN]
        self._choices = {name: Choice(f"match_{name}", name, options) for name in unmatched_first}
        for name, choice in self._choices.items():
            choice.show_key(matched.get(name))
            choice.chosen.connect(self._check)
        holder, scroller = QWidget(), QScrollArea(widgetResizable=True)
        holder.setLayout(form(*((name[:40], choice) for name, choice in self._choices.items())))
        scroller.setWidget(holder)
        self.body.addWidget(
            label(tr("For each of the model’s features, choose its column in {file}.", file=quoted(file)), wrap=True)
        )
        self.body.addWidget(scroller, 1)
        self.resize(480, min(520, 140 + 32 * len(features)))
        self._check()

    def matches(self) -> dict[str, str]:
        return {name: str(choice.key) for name, choice in self._choices.items() if choice.key is not None}

    def _check(self) -> None:
        self.confirm.setEnabled(len(set(self.matches().values())) == len(self._choices))
