"""The decision regions as a picture."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from knn_desktop.views import theme
from knn_desktop.views.map.layer import Layer
from knn_desktop.views.markers import class_colour, ramp, steps_of

if TYPE_CHECKING:
    from knn_desktop.core.regions import Regions
    from knn_desktop.model.study import Study
    from knn_desktop.model.viewport import Viewport

# How much of its class's colour a pixel gets: at the narrowest win, at a unanimous vote, and on a border.
NARROW, UNANIMOUS, BORDER = 0.07, 0.25, 0.52
SURFACE = 0.36
_ON_BORDER = 256


@dataclass(frozen=True)
class Picture:
    regions: Regions
    viewport: Viewport
    # The side of the blocks of pixels that were decided as one.
    step: int
    colours: NDArray[np.uint32]
    as_curve: bool = False

    @classmethod
    def of(cls, regions: Regions, viewport: Viewport, step: int, study: Study, as_curve: bool = False) -> Picture:
        """Colour the regions. This runs in the background."""
        if regions.values is not None:
            tints = _mixed(ramp(256), 0.0 if as_curve else SURFACE, theme.colours.card)
            return cls(regions, viewport, step, tints.take(steps_of(regions.values, study.span, 256)), as_curve)
        winners, class_count = regions.winners, len(study.model.classes)
        shades = regions.shares.astype(np.uint16)
        across, down = winners[:, 1:] != winners[:, :-1], winners[1:] != winners[:-1]
        shades[:, 1:][across] = shades[1:][down] = _ON_BORDER
        shades += winners.astype(np.uint16) * np.uint16(_ON_BORDER + 1)
        return cls(regions, viewport, step, _palette(class_count, step, theme.colours.card).take(shades))

    @property
    def exact(self) -> bool:
        return self.step == 1

    def hatched(self, area: NDArray[np.bool_]) -> Picture:
        down, across = np.ogrid[: area.shape[0], : area.shape[1]]
        return replace(
            self,
            colours=np.where(
                area & ((down + across) % 6 == 0), np.uint32(QColor(theme.colours.muted).rgb()), self.colours
            ),
        )


@lru_cache(16)
def _palette(class_count: int, step: int, paper: str) -> NDArray[np.uint32]:
    """For each class in turn, a colour per share and then that of its border, which is the paler the wider it is."""
    narrowest = 1 / min(class_count, 3)
    lead = np.clip((np.arange(256) / 255 - narrowest) / (1 - narrowest), 0, 1)
    amounts = np.append(NARROW + (UNANIMOUS - NARROW) * lead, NARROW + (BORDER - NARROW) / step)[None, :, None]
    return _mixed(np.array([class_colour(label).getRgb() for label in range(class_count)])[:, None, :3], amounts, paper)


def _mixed(inks: Any, amounts: Any, paper: str) -> NDArray[np.uint32]:
    red, green, blue = (
        np.rint(np.array(QColor(paper).getRgb())[:3] * (1 - amounts) + inks * amounts)
        .astype(np.uint32)
        .reshape(-1, 3)
        .T
    )
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, dtype=np.uint32)


class RegionLayer(Layer):
    picture: Picture | None = None

    def show_picture(self, picture: Picture | None) -> None:
        self.picture = picture
        self.update()
        self.changed.emit()

    def draw(self, painter: QPainter) -> None:
        if self.picture is None:
            return
        view, colours = self.picture.viewport, self.picture.colours
        xs, ys = self.pixels(np.array([view.left, view.right]), np.array([view.top, view.bottom]))
        xs, ys = xs.round(3), ys.round(3)
        image = QImage(colours.data, colours.shape[1], colours.shape[0], QImage.Format.Format_RGB32)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not self.picture.exact)
        painter.drawImage(QRectF(QPointF(xs[0], ys[0]), QPointF(xs[1], ys[1])), image)
        if self.picture.as_curve and (values := self.picture.regions.values) is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colours.wrong), 2))
            painter.drawPolyline(
                arrayToQPolygonF(
                    *self.pixels(np.linspace(view.left, view.right, 2 * values.shape[1] + 1)[1::2], values[0])
                )
            )

    def answer_at(self, x: float, y: float) -> tuple[int, float] | None:
        """The class shown at a place, and its share, or in regression the prediction."""
        if self.picture is None or not self.picture.exact:
            return None
        view, regions = self.picture.viewport, self.picture.regions
        across, down = (x - view.left) / (view.right - view.left), (view.top - y) / (view.top - view.bottom)
        if not (0 <= across < 1 and 0 <= down < 1):
            return None
        pixel = int(down * view.height), int(across * view.width)
        figure = regions.shares[pixel] / 255 if regions.values is None else regions.values[pixel]
        return int(regions.winners[pixel]), float(figure)
