"""The feature selector."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QAbstractItemModel, QEvent, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from knn_desktop.text import tr
from knn_desktop.views import theme, wording
from knn_desktop.views.layouts import row
from knn_desktop.views.tables import RIGHT, Index
from knn_desktop.views.widgets import Card, button, label, named, quietly, tip

_KIND, _BAR = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_SIGN = Qt.ItemDataRole.UserRole + 2
_SIGNS = {"number": "123", "category": "abc", "ordered": "a<b", "date": "d/m", "text": "“…”"}
_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class FeaturePanel(Card):
    ticked = Signal(list)
    search_asked = Signal()

    def __init__(self) -> None:
        self._count = label(role="small")
        super().__init__(
            tr("Features"),
            self._count,
            button(
                tr("Find best…"),
                "find_best",
                lambda: self.search_asked.emit(),
                role="link",
                explained=tr("Search for the features that predict best."),
            ),
        )
        self._kinds: dict[str, str] = {}
        self._filter = named(QLineEdit(), "feature_filter", tr("Filter the features"))
        self._filter.setPlaceholderText(tr("Filter…"))
        self._filter.setClearButtonEnabled(True)
        self._filter.textChanged.connect(self._apply_filter)
        self._list = named(QListWidget(), "features", tr("Features"))
        self._list.setItemDelegate(_FeatureDelegate(self._list))
        self._list.setUniformItemSizes(True)
        self._list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setMinimumHeight(66)
        self._list.itemChanged.connect(self._announce)
        every = button(
            tr("All"),
            "all_features",
            lambda: self._tick_listed(_ON),
            role="link",
            explained=tr("Tick all that are listed."),
        )
        none = button(
            tr("None"),
            "no_features",
            lambda: self._tick_listed(_OFF),
            role="link",
            explained=tr("Untick all that are listed."),
        )
        self.body.addLayout(row(self._filter, every, none, spacing=2))
        self.body.addWidget(self._list, 1)

    def show_features(self, kinds: Mapping[str, str], ticked: Collection[str]) -> None:
        with quietly(self._list):
            if list(kinds.items()) != list(self._kinds.items()):
                self._fill(kinds)
            chosen = set(ticked)
            for name, item in self._items():
                item.setCheckState(_ON if name in chosen else _OFF)
                if name not in chosen:
                    item.setData(_BAR, None)
        self._count.setText(tr("{ticked} of {all}", ticked=len(ticked), all=len(kinds)))

    def show_bars(self, bars: Mapping[str, tuple[float, str]], meaning: str) -> None:
        """Beside each ticked feature, a bar of a length from 0 to 1, and its figure."""
        with quietly(self._list):
            for name, item in self._items():
                item.setData(_BAR, bars.get(name))
                item.setToolTip(
                    tip(f"{name} ({item.data(_KIND)})" + (f"\n{meaning}: {bars[name][1]}" if name in bars else ""))
                )

    def _fill(self, kinds: Mapping[str, str]) -> None:
        self._kinds, words = dict(kinds), wording.kinds()
        self._list.clear()
        for name, kind in kinds.items():
            item = QListWidgetItem(" ".join(name.split()), self._list)
            item.setData(_KIND, words[kind])
            item.setData(_SIGN, _SIGNS[kind])
            item.setToolTip(tip(f"{name} ({words[kind]})"))
        self._filter.clear()

    def _items(self) -> list[tuple[str, QListWidgetItem]]:
        return [(name, self._list.item(position)) for position, name in enumerate(self._kinds)]

    def _apply_filter(self, text: str) -> None:
        for name, item in self._items():
            item.setHidden(text.strip().casefold() not in name.casefold())

    def _tick_listed(self, state: Qt.CheckState) -> None:
        with quietly(self._list):
            for _, item in self._items():
                if not item.isHidden():
                    item.setCheckState(state)
        self._announce()

    def _announce(self) -> None:
        self.ticked.emit([name for name, item in self._items() if item.checkState() == _ON])


class _FeatureDelegate(QStyledItemDelegate):
    """Shows the type beside the name, and lets a click anywhere on the line tick it."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 22)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setFont(theme.font(11))
        painter.setPen(QColor(theme.colours.muted))
        room = option.rect.adjusted(0, 0, -2, 0)
        if bar := index.data(_BAR):
            painter.fillRect(room.right() - 33, room.bottom() - 3, 34, 2, QColor(theme.colours.border))
            painter.fillRect(room.right() - 33, room.bottom() - 3, round(34 * bar[0]), 2, QColor(theme.colours.accent))
            painter.drawText(room.adjusted(0, -1, 0, -2), RIGHT, bar[1])
        room.setRight(room.right() - 38)
        taken = painter.drawText(room, RIGHT, index.data(_SIGN))
        painter.restore()
        narrower = QStyleOptionViewItem(option)
        narrower.rect.setRight(taken.left() - 3)
        narrower.textElideMode = Qt.TextElideMode.ElideMiddle
        super().paint(painter, narrower, index)

    def editorEvent(self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index) -> bool:
        if not isinstance(event, QMouseEvent):
            return super().editorEvent(event, model, option, index)
        if event.type() == QEvent.Type.MouseButtonRelease and event.button() == Qt.MouseButton.LeftButton:
            was_on = Qt.CheckState(index.data(Qt.ItemDataRole.CheckStateRole)) == _ON
            return model.setData(index, (_OFF if was_on else _ON).value, Qt.ItemDataRole.CheckStateRole)
        return False
