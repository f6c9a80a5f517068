"""Which table is open, and which of its columns to predict."""

from collections.abc import Sequence

from knn_desktop.text import tr
from knn_desktop.views.widgets import Card, Choice, OneLine, Option, form


class DataPanel(Card):
    def __init__(self) -> None:
        super().__init__(tr("Data"))
        self._title, self._summary = OneLine("strong"), OneLine("muted")
        self.target = Choice(
            "target", tr("Column to predict"), explained=tr("The column that the model learns to predict.")
        )
        self.body.addWidget(self._title)
        self.body.addWidget(self._summary)
        self.body.addLayout(form((tr("Predict"), self.target)))
        self.task = Choice(
            "task",
            tr("Task"),
            [Option("classification", tr("as classes")), Option("regression", tr("as a quantity"))],
            tr("Whether these numbers are labels or measurements."),
        )
        self.body.addWidget(self.task)
        self.task.hide()
        self.body.setSpacing(4)

    def show_table(self, title: str, summary: str, columns: Sequence[str], target: str) -> None:
        self._title.setText(title)
        self._summary.setText(summary)
        self.target.offer([Option(name, name) for name in columns])
        self.target.show_key(target)
