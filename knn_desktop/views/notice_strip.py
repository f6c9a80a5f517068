"""The thin strips that say what was guessed, left out or went wrong."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from knn_desktop.notices import Notice, Remedy
from knn_desktop.text import tr, tr_n
from knn_desktop.views import theme
from knn_desktop.views.layouts import row
from knn_desktop.views.widgets import button, icon_button, label, named

FOLDED, UNFOLDED = 2, 7


class Posted(NamedTuple):
    notice: Notice
    # "problem", "done" or "info".
    tone: str
    closable: bool = True


def _remedy_text(notice: Notice) -> str:
    return {
        None: "",
        Remedy.FIX: str(notice.subject) if notice.remedy == Remedy.FIX else "",
        Remedy.KEEP_REPEATS: tr("Keep them"),
        Remedy.IMPORT_OPTIONS: tr("Import options…"),
        Remedy.KEEP_CASE: tr("Keep them apart"),
        Remedy.SKIP_BAD_ROWS: tr("Open without such rows"),
        Remedy.USE_FEATURES: tr("Use anyway"),
        Remedy.USE_SPLIT_COLUMN: tr("Use this split"),
        Remedy.DROP_GAPS: tr("Drop these rows"),
        Remedy.FILL_GAPS: tr("Fill the gaps"),
        Remedy.SHOW_ROWS: tr("Show"),
        Remedy.MATCH_COLUMNS: tr("Match by hand…"),
        Remedy.CROSS_VALIDATE: tr("Learn from all rows"),
        Remedy.RESTORE: tr("Restore it"),
        Remedy.UNDO: tr("Undo"),
        Remedy.RESUME: tr("Resume"),
        Remedy.OPEN_LOG: tr("Open the log"),
    }[notice.remedy]


def _look(posted: Posted) -> object:
    """All that a strip shows. The same words may come with another fix."""
    notice = posted.notice
    return posted, notice.remedy, str(notice.subject) if notice.remedy == Remedy.FIX else ""


class NoticeStrip(QWidget):
    # Each carries a Posted.
    remedy_chosen = Signal(object)
    dismissed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        named(self, "notices", tr("Notices"))
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(3)
        self.posted: list[Posted] = []
        self._lines: list[QFrame] = []
        self._unfolded = self._only_problems = False
        self.hide()

    def show_notices(self, posted: Sequence[Posted]) -> None:
        changed = list(map(_look, posted)) != list(map(_look, self.posted))
        self.posted = list(posted)
        if changed:
            self._unfolded &= len(posted) > FOLDED
            self._rebuild()

    def show_only_problems(self, only: bool) -> None:
        self._only_problems = only
        self._rebuild()

    def _rebuild(self) -> None:
        for line in self._lines:
            line.hide()
            line.deleteLater()
        count = min(len(self.posted), UNFOLDED if self._unfolded else FOLDED)
        self._lines = [self._line(position, last=position == count - 1) for position in range(count)]
        for line in self._lines:
            self._layout.addWidget(line)
        self.setVisible(bool(count) and (not self._only_problems or self.posted[0].tone == "problem"))

    def _line(self, position: int, last: bool) -> QFrame:
        posted = self.posted[position]
        line = QFrame()
        line.setProperty("role", posted.tone)
        sign, text = label(), label(posted.notice, wrap=True)
        sign.setPixmap(theme.icon(posted.tone, theme.colours.wrong if posted.tone == "problem" else None).pixmap(18))
        text.setObjectName("notice")
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(sign, text)
        layout.setStretchFactor(text, 1)
        layout.setContentsMargins(8, 3, 4, 3)
        if posted.notice.remedy:
            # The notice is looked up when pressed: the same words may by then be about other rows.
            layout.addWidget(
                button(
                    _remedy_text(posted.notice),
                    "remedy",
                    lambda: self.remedy_chosen.emit(self.posted[position]),
                    role="link",
                )
            )
        if last and len(self.posted) > FOLDED:
            more = (
                tr("Fewer")
                if self._unfolded
                else tr_n("{n} more notice", "{n} more notices", len(self.posted) - FOLDED)
            )
            layout.addWidget(button(more, "more_notices", self._toggle, role="link"))
        if posted.closable:
            layout.addWidget(icon_button("close", "dismiss", tr("Dismiss"), lambda: self.dismissed.emit(posted)))
        line.setLayout(layout)
        return line

    def _toggle(self) -> None:
        self._unfolded = not self._unfolded
        self._rebuild()
