"""Collects the notices of all controllers for the strip, and passes on the remedies that the user picks."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QObject

from knn_desktop.notices import Notice, Remedy
from knn_desktop.views.notice_strip import NoticeStrip, Posted

# From the top of the strip down. An event is the outcome of the last command; a refusal lasts until it is mended.
_TOPICS = ("event", "recovery", "refusal", "new rows", "check", "study", "table")
EVENT, RECOVERY, REFUSAL, NEW_ROWS, CHECK, STUDY, TABLE = _TOPICS


class Noticeboard(QObject):
    def __init__(self, strip: NoticeStrip) -> None:
        super().__init__(strip)
        self._strip = strip
        self._posted: dict[str, list[Posted]] = {topic: [] for topic in _TOPICS}
        self._dismissed: set[str] = set()
        self._remedies: dict[Remedy, Callable[[Any], object]] = {}
        strip.dismissed.connect(self._dismiss)
        strip.remedy_chosen.connect(self._remedy)

    def on(self, remedy: Remedy, act: Callable[[Any], object]) -> None:
        """`act` is given the subject of the notice."""
        self._remedies[remedy] = act

    def post(self, topic: str, notices: Sequence[Notice], tone: str = "info") -> None:
        """Replace all that stands under a topic."""
        self._posted[topic] = [Posted(notice, tone, closable=topic != REFUSAL) for notice in notices]
        self._show()

    def problem(self, notice: Notice) -> None:
        self.post(EVENT, [notice], "problem")

    def done(self, text: str) -> None:
        self.post(EVENT, [Notice(text)], "done")

    def restore(self) -> None:
        self._dismissed.clear()
        self._show()

    def _dismiss(self, posted: Posted) -> None:
        if posted in self._posted[EVENT]:
            self._posted[EVENT] = []
        else:
            self._dismissed.add(posted.notice)
        self._show()

    def _remedy(self, posted: Posted) -> None:
        if posted in self._posted[EVENT]:
            self.post(EVENT, [])
        if posted.notice.remedy:
            self._remedies[posted.notice.remedy](posted.notice.subject)

    def _show(self) -> None:
        # The data check repeats some notices of the model's, with a fix added.
        by_text: dict[str, Posted] = {}
        for each in (each for topic in _TOPICS for each in self._posted[topic] if each.notice not in self._dismissed):
            by_text.setdefault(each.notice, each)
        self._strip.show_notices(list(by_text.values()))
