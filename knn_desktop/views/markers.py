"""A class has one colour and one shape, everywhere."""

import math
from enum import IntEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF

from knn_desktop.views import theme

if TYPE_CHECKING:
    from knn_desktop.core.arrays import Floats, Ints
    from knn_desktop.model.study import Study

# Okabe and Ito's colours first, which stay apart under colour blindness.
_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9",
            "#b8a800", "#6b7280", "#7c4dcc", "#8c564b", "#7cb342", "#00a6b5"]  # fmt: skip

_RAMP = ["#3b2f80", "#2d6fa3", "#1f9e8c", "#72bf4f", "#e3b505"]
# Labels from here on are not classes but the shades of a quantity.
FIRST_SHADE, SHADES = 400, 32

Outline = list[tuple[float, float]]


def _ring(radii: list[float], repeats: int, turn: float = 0.0) -> Outline:
    """Corners at equal angles, the first pointing up, or `turn` degrees from there."""
    angles = [math.radians(turn + 360 * i / (len(radii) * repeats)) for i in range(len(radii) * repeats)]
    return [
        (radius * math.sin(angle), -radius * math.cos(angle))
        for radius, angle in zip(radii * repeats, angles, strict=True)
    ]


def _cross(turn: float) -> Outline:
    arms = [
        complex(*corner) * 1j ** (quarter + turn / 90)
        for quarter in range(4)
        for corner in ((-0.42, -1.15), (0.42, -1.15), (0.42, -0.42))
    ]
    return [(corner.real, corner.imag) for corner in arms]


# Eleven shapes against twelve colours: a pair repeats only after 132 classes.
_SHAPES = [
    _ring([1.0], 32),
    _ring([1.3], 3),
    _ring([1.24], 4, 45),
    _ring([1.25], 4),
    _ring([1.3], 3, 180),
    _cross(0),
    _cross(45),
    _ring([1.3], 3, 270),
    _ring([1.3], 3, 90),
    _ring([1.12], 5),
    _ring([1.35, 0.6], 4),
]
_STAR = _ring([1.0, 0.44], 5)


class Look(IntEnum):
    FILLED = 0
    HOLLOW = 1
    # For a row whose class is a prediction.
    PALE = 2
    WRONG = 3
    SELECTED = 4
    STAR = 5


@cache
def ramp(steps: int) -> "Ints":
    """Colours from the lowest quantity to the highest, as red, green and blue. They grow steadily lighter."""
    stops = np.array([QColor(colour).getRgb() for colour in _RAMP])
    return (
        np.column_stack(
            [np.interp(np.linspace(0, 1, steps), np.linspace(0, 1, len(stops)), stops[:, part]) for part in range(3)]
        )
        .round()
        .astype(int)
    )


def steps_of(values: "Floats", span: tuple[float, float], steps: int) -> "Ints":
    return np.asarray(
        np.nan_to_num((values - span[0]) / (span[1] - span[0] or 1) * steps).clip(0, steps - 1), dtype=np.int16
    )


def shades_of(values: "Floats", span: tuple[float, float]) -> "Ints":
    """Quantities as labels, so that they can be drawn wherever classes are."""
    return np.where(np.isnan(values), -1, FIRST_SHADE + steps_of(values, span, SHADES))


def colours_of(study: "Study", codes: "Ints", values: "Floats | Ints") -> "Ints":
    return shades_of(values.astype(float), study.span) if study.model.regresses else codes


def class_colour(label: int) -> QColor:
    """The colour of the class at this position. Below zero there is no class."""
    if label >= FIRST_SHADE:
        return QColor(*ramp(SHADES)[label - FIRST_SHADE].tolist())
    return QColor(_COLOURS[label % len(_COLOURS)] if label >= 0 else theme.colours.muted)


def draw_marker(
    painter: QPainter, centre: QPointF, size: float, label: int, look: Look = Look.FILLED, colour: QColor | None = None
) -> None:
    """`size` is the diameter of the round marker."""
    colours, radius = theme.colours, size / 2
    colour = colour or class_colour(label)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if look in (Look.WRONG, Look.SELECTED):
        glow = QColor(colours.accent)
        glow.setAlpha(50)
        painter.setPen(QPen(QColor(colours.wrong if look == Look.WRONG else colours.accent), min(1.5, size / 6)))
        painter.setBrush(Qt.BrushStyle.NoBrush if look == Look.WRONG else glow)
        if look == Look.WRONG:
            painter.drawEllipse(centre, radius * 1.9, radius * 1.9)
        else:
            painter.drawRoundedRect(QRectF(-1.2 * size, -1.2 * size, 2.4 * size, 2.4 * size).translated(centre), 3, 3)
        return
    if look == Look.FILLED:
        painter.setPen(QPen(QColor(colours.card), 0.6) if size > 6 else Qt.PenStyle.NoPen)
        painter.setBrush(colour)
    elif look == Look.STAR:
        painter.setPen(QPen(QColor(colours.card), 1.3))
        painter.setBrush(QColor(colours.ink))
    else:
        radius -= 0.5
        painter.setPen(QPen(colour if look == Look.HOLLOW else QColor(colours.ink), min(1.4, size / 5)))
        painter.setBrush(QColor(colours.card) if look == Look.HOLLOW else theme.blend(colours.card, colour, 0.65))
    shape = None if look == Look.STAR else label % len(_SHAPES) if 0 <= label < FIRST_SHADE else 0
    painter.drawPolygon(_polygon(shape, radius).translated(centre))


@lru_cache(256)
def _polygon(shape: int | None, radius: float) -> QPolygonF:
    return QPolygonF([QPointF(x, y) * radius for x, y in (_STAR if shape is None else _SHAPES[shape])])


def marker_pixmap(label: int, size: int, ratio: float = 2.0, look: Look = Look.FILLED) -> QPixmap:
    pixmap = QPixmap(round(size * ratio), round(size * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        draw_marker(painter, QPointF(size / 2, size / 2), size * 0.74, label, look)
    return pixmap


@cache
def class_icon(label: int) -> QIcon:
    icon = QIcon()
    for ratio in (1, 2):
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            icon.addPixmap(marker_pixmap(label, 14, ratio), mode)
    return icon
