"""Opens the arithmetic of a neighbour's distance and weight."""

from PySide6.QtWidgets import QApplication

from knn_desktop.controllers.context import Controller
from knn_desktop.model.arithmetic import work_out
from knn_desktop.views.arithmetic_dialog import ArithmeticDialog
from knn_desktop.views.widgets import Option

MOST_OFFERED = 200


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
