"""What to look at in an example, and whose data it is."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from knn_desktop.text import tr
from knn_desktop.views import theme
from knn_desktop.views.layouts import column, holder, row
from knn_desktop.views.widgets import icon_button, label, named


class ExampleNote(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        named(self, "about_example", tr("What to look at"))
        self._note, self._credit = label(wrap=True), label(role="small", wrap=True)
        self._note.setObjectName("example_note")
        self._note.setFont(theme.font(12))
        self._credit.setAlignment(Qt.AlignmentFlag.AlignTop)
        top = holder(
            row(
                label(tr("What to look at").upper(), "heading"),
                None,
                icon_button("close", "close_note", tr("Hide this note"), self.hide),
            )
        )
        self.setWidget(column(top, self._note, self._credit, spacing=2, growing=self._credit))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()

    def show_note(self, note: str, credit: str) -> None:
        if note != self._note.text():
            self._note.setText(note)
            self._credit.setText(tr("Data: {credit}", credit=credit))
            self.setVisible(bool(note))
