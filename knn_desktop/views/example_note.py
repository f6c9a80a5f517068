"""What to look at in an example, and whose data it is."""

from PySide6.QtWidgets import QSizePolicy

from knn_desktop.text import tr
from knn_desktop.views.widgets import Card, OneLine, icon_button, label


class ExampleNote(Card):
    def __init__(self) -> None:
        super().__init__(
            tr("What to look at"), icon_button("close", "close_note", tr("Hide this note"), lambda: self.hide())
        )
        self._note, self._credit = label(wrap=True), OneLine("small")
        self._note.setObjectName("example_note")
        self.body.addWidget(self._note)
        self.body.addWidget(self._credit)
        self.body.setSpacing(3)
        self.body.setContentsMargins(11, 5, 6, 8)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def show_note(self, note: str, credit: str) -> None:
        if note != self._note.text():
            self._note.setText(note)
            self._credit.setText(tr("Data: {credit}", credit=credit))
            self.setVisible(bool(note))
