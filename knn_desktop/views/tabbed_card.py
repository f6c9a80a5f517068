"""A card with pages, each of which may bring its own controls into the line of tabs."""

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from knn_desktop.views.layouts import row
from knn_desktop.views.widgets import Card, named


class TabbedCard(Card):
    def __init__(self, name: str, spoken: str) -> None:
        super().__init__()
        self.tabs = named(QTabBar(expanding=False), name, spoken)
        self.tabs.setUsesScrollButtons(False)
        self._pages = QStackedWidget()
        self._controls: list[QWidget | None] = []
        self._line = row(self.tabs, None)
        self.body.addLayout(self._line)
        self.body.addWidget(self._pages, 1)
        self.body.setContentsMargins(11, 6, 11, 7)
        self.tabs.currentChanged.connect(self._turn_to)

    @property
    def page(self) -> QWidget | None:
        return self._pages.currentWidget()

    def add_page(self, title: str, page: QWidget, controls: QWidget | None = None) -> None:
        self._pages.addWidget(page)
        self._controls.append(controls)
        if controls:
            self._line.addWidget(controls)
        self.tabs.addTab(title)
        self._turn_to(self.tabs.currentIndex())

    def offer_page(self, page: QWidget, possible: bool) -> None:
        if not possible and self.page is page:
            self.tabs.setCurrentIndex(0)
        self.tabs.setTabVisible(self._pages.indexOf(page), possible)
        # Qt does not make room for a tab that it shows.
        self.tabs.setMinimumWidth(self.tabs.sizeHint().width())

    def turn_to_tab(self, position: int) -> None:
        if self.tabs.isTabVisible(position):
            self.tabs.setCurrentIndex(position)

    def show_page(self, page: QWidget) -> None:
        self.tabs.setCurrentIndex(self._pages.indexOf(page))

    def _turn_to(self, position: int) -> None:
        self._pages.setCurrentIndex(position)
        for each in self._controls:
            if each:
                each.setVisible(each is self._controls[position])
