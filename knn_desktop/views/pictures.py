"""Any plot can be copied, or saved as PNG or SVG."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAction, QColor, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsView, QWidget

from knn_desktop.text import tr
from knn_desktop.views import dialogs, theme


def offer_picture(plot: QWidget, *above: QWidget) -> None:
    """Give a plot its context menu. The widgets `above` it, such as a legend, go into the picture too."""
    parts = [*above, plot]
    for name, text, act in (("copy", tr("Copy picture"), copy_picture), ("save", tr("Save picture…"), save_picture)):
        action = QAction(text, plot)
        action.setObjectName(f"{name}_{plot.objectName()}")
        action.triggered.connect(lambda _checked=False, act=act: act(parts))
        plot.addAction(action)
    plot.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


def copy_picture(parts: Sequence[QWidget]) -> None:
    QApplication.clipboard().setImage(as_image(parts))


def save_picture(parts: Sequence[QWidget]) -> None:
    from knn_desktop.tables.safe_file import replacing

    kinds = {tr("PNG picture"): ".png", tr("SVG drawing"): ".svg"}
    if answer := dialogs.ask_where_to_save(
        parts[-1], tr("Save picture"), Path.home() / f"{parts[-1].objectName()}.png", kinds
    ):
        with replacing(answer[0]) as file:
            file.write(as_svg(parts) if answer[0].suffix.lower() == ".svg" else as_png(parts))


def as_image(parts: Sequence[QWidget]) -> QImage:
    """At twice the size on screen, so that it stays sharp on a slide."""
    image = QImage(_size(parts) * 2, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(2)
    with QPainter(image) as painter:
        _paint(painter, parts)
    return image


def as_png(parts: Sequence[QWidget]) -> bytes:
    buffer = QBuffer()
    as_image(parts).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_svg(parts: Sequence[QWidget]) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setSize(_size(parts))
    generator.setViewBox(QRect(QPoint(), _size(parts)))
    with QPainter(generator) as painter:
        _paint(painter, parts)
    return bytes(buffer.data().data())


def _size(parts: Sequence[QWidget]) -> QSize:
    return QSize(max(part.width() for part in parts), sum(part.height() for part in parts))


def _paint(painter: QPainter, parts: Sequence[QWidget]) -> None:
    painter.fillRect(QRect(QPoint(), _size(parts)), QColor(theme.colours.card))
    top = 0
    for part in parts:
        if isinstance(part, QGraphicsView):
            part.scene().render(painter, QRect(0, top, part.width(), part.height()), part.sceneRect())
        else:
            part.render(painter, QPoint(0, top), renderFlags=QWidget.RenderFlag.DrawChildren)
        top += part.height()
