"""The glossary."""

import html
from collections.abc import Mapping

from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QVBoxLayout, QWidget

from knn_desktop.text import tr
from knn_desktop.views.widgets import named


class GlossaryDialog(QDialog):
    def __init__(self, parent: QWidget, terms: Mapping[str, str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Glossary"))
        self.finished.connect(self.deleteLater)
        self._terms = sorted(terms.items(), key=lambda entry: entry[0].casefold())
        search = named(QLineEdit(), "glossary_filter", tr("Find a term"))
        search.setPlaceholderText(tr("Find a term"))
        search.textChanged.connect(self._show)
        self._page = named(QTextBrowser(), "glossary_text", tr("Glossary"))
        layout = QVBoxLayout(self)
        layout.addWidget(search)
        layout.addWidget(self._page)
        self.resize(520, 560)
        self._show("")

    def _show(self, wanted: str) -> None:
        found = [entry for entry in self._terms if wanted.casefold() in " ".join(entry).casefold()]
        self._page.setHtml(
            "".join(f"<p><b>{html.escape(term)}</b><br>{html.escape(meaning)}</p>" for term, meaning in found)
        )
