"""An axis of the map: numbers in the data's own units, dates, or the names of bands."""

from __future__ import annotations

import html
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

import pyqtgraph as pg

from knn_desktop.text import decimals_for, number
from knn_desktop.views import theme

if TYPE_CHECKING:
    from knn_desktop.model.plane import Axis


class QuietAxis(pg.AxisItem):
    def __init__(self, side: str, text_size: int = 12) -> None:
        super().__init__(side, pen=theme.colours.control, textPen=theme.colours.muted, maxTickLength=4)
        self._shows_dates = False
        self.setStyle(
            tickFont=theme.font(text_size),
            maxTickLevel=0,
            maxTextLevel=0,
            tickTextOffset=4,
            tickAlpha=255,
            hideOverlappingLabels=False,
        )
        self.setTickDensity(1.6)
        self.enableAutoSIPrefix(False)
        self.label.setFont(theme.font(text_size))

    def updateAutoSIPrefix(self) -> None:
        """There is no prefix, and pyqtgraph would set the title's HTML anew at each step of a pan."""

    def resize_text(self, size: int) -> None:
        self.setStyle(tickFont=theme.font(size))
        self.label.setFont(theme.font(size))

    def show_title(self, title: str) -> None:
        self.setLabel(html.escape(title[:70]) or " ", color=theme.colours.muted)
        # pyqtgraph centres a title only when its axis is resized.
        self.resizeEvent()

    def show_axis(self, axis: Axis) -> None:
        self._shows_dates = axis.shows_dates
        self.show_title(axis.title)
        names = [
            name if len(name) <= 12 else name[:11] + "…"
            for name in (" ".join(band.split()) for band in axis.bands or [])
        ]
        self.setTicks([list(enumerate(names))[:: len(names) // 12 + 1]] if axis.bands else None)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._shows_dates:
            moments = [datetime(1970, 1, 1) + timedelta(days=min(max(value, -7e5), 2e6)) for value in values]
            return [f"{moment:%Y-%m-%d}" if spacing >= 1 else f"{moment:%H:%M}" for moment in moments]
        if not 1e-7 < spacing < 1e9:
            return [number(value, ".4g") for value in values]
        decimals = decimals_for(spacing, 1)
        decimals += abs(round(spacing, decimals) - spacing) > spacing * 1e-6
        return [number(value, f"z{',' * (bool(abs(value) >= 1e4))}.{decimals}f") for value in values]
