"""The small parts that the panels are made of."""

import html
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from knn_desktop.views import theme
from knn_desktop.views.layouts import GAP, row

AnyWidget = TypeVar("AnyWidget", bound=QWidget)


def tip(text: str) -> str:
    """A tooltip that wraps, and shows markup in the text literally."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def named(widget: AnyWidget, name: str, spoken: str, explained: str = "") -> AnyWidget:
    widget.setObjectName(name)
    widget.setAccessibleName(spoken)
    widget.setToolTip(tip(explained))
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    result = QLabel()
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    if wrap:
        # One long word of the user's must not widen the window.
        result.setMinimumWidth(40)
    return result


def button(text: str, name: str, pressed: Callable[[], object], *, role: str = "", explained: str = "") -> QPushButton:
    result = named(QPushButton(text.replace("&", "&&")), name, text, explained)
    result.setProperty("role", role)
    result.setAutoDefault(False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setSizePolicy(QSizePolicy.Policy.Fixed if role else QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
    result.clicked.connect(lambda: pressed())
    return result


def icon_button(icon: str, name: str, spoken: str, pressed: Callable[[], object]) -> QToolButton:
    result = named(QToolButton(), name, spoken, spoken)
    result.setIcon(theme.icon(icon))
    result.setStyleSheet("QToolButton { padding: 0; }")
    result.clicked.connect(lambda: pressed())
    return result


def form(*rows: tuple[str, QWidget | QBoxLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setVerticalSpacing(5)
    layout.setHorizontalSpacing(GAP)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for text, field in rows:
        layout.addRow(label(text), field)
    return layout


@contextmanager
def quietly(*objects: QObject) -> Iterator[None]:
    """Showing a value is not the user's choosing it."""
    before = [each.blockSignals(True) for each in objects]
    try:
        yield
    finally:
        for each, blocked in zip(objects, before, strict=True):
            each.blockSignals(blocked)


class Card(QFrame):
    def __init__(self, title: str = "", *beside: QWidget) -> None:
        super().__init__()
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(11, 8, 11, 9)
        self.body.setSpacing(5)
        self.heading = label(title.upper(), "heading")
        if title:
            self.setAccessibleName(title)
            self.body.addLayout(row(self.heading, None, *beside))


class OneLine(QLabel):
    """A label that shortens its text to fit, and gives the whole as its tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))
        self.setToolTip(tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self.alignment(), text)


class Option(NamedTuple):
    key: object
    text: str
    explained: str = ""


class Choice(QComboBox):
    """A combo box that speaks in keys, never in positions."""

    chosen = Signal(object)

    def __init__(self, name: str, spoken: str, options: Sequence[Option] = (), explained: str = "") -> None:
        super().__init__()
        named(self, name, spoken)
        self._options: list[Option] = []
        self._explained = explained
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setMaxVisibleItems(16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.offer(options)
        self.currentIndexChanged.connect(self._announce)

    @property
    def key(self) -> object:
        return self._options[self.currentIndex()].key if self.currentIndex() >= 0 else None

    def offer(self, options: Sequence[Option]) -> None:
        if list(options) == self._options:
            return
        self._options = list(options)
        with quietly(self):
            self.clear()
            self.addItems([" ".join(option.text.split()) for option in options])
        for position, option in enumerate(options):
            if option.explained:
                self.setItemData(position, tip(option.explained), Qt.ItemDataRole.ToolTipRole)
        self._explain()

    def show_key(self, key: object) -> None:
        with quietly(self):
            self.setCurrentIndex(next((i for i, option in enumerate(self._options) if option.key == key), -1))
        self._explain()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(420, self.view().sizeHintForColumn(0) + 24))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, self.width() - 31
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def _announce(self) -> None:
        self._explain()
        self.chosen.emit(self.key)

    def _explain(self) -> None:
        current = self._options[self.currentIndex()] if self.currentIndex() >= 0 else Option(None, "")
        own = f"{current.text}: {current.explained}" if current.explained else ""
        self.setToolTip(tip("\n\n".join(filter(None, [self._explained, own]))))
