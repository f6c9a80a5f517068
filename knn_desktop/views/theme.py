"""Colours, type and icons. All are our own, since a bare classroom desktop supplies none."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from knn_desktop.assets import resource


@dataclass(frozen=True)
class Colours:
    window: str = "#eef0f4"
    card: str = "#ffffff"
    stripe: str = "#f6f7f9"
    hover: str = "#f0f2f6"
    border: str = "#dde1e8"
    control: str = "#c5cad4"
    control_strong: str = "#868e9d"
    ink: str = "#1c2330"
    muted: str = "#5c6575"
    disabled: str = "#a3aab7"
    accent: str = "#1f5bd8"
    accent_soft: str = "#dce7fd"
    button: str = "#2563eb"
    wrong: str = "#c2185b"
    right_cell: str = "#c4d8fb"
    wrong_cell: str = "#f9c8d8"
    info: str = "#fffaeb"
    info_border: str = "#efe0b0"
    problem: str = "#fdeef0"
    problem_border: str = "#f0b9c2"
    done: str = "#ecf8f1"
    done_border: str = "#b5dfc6"


LIGHT = Colours()
DARK = Colours(
    window="#14171d", card="#1e222b", stripe="#252a34", hover="#2c323e", border="#333a47", control="#4a5363",
    control_strong="#8a93a3", ink="#e8ebf0", muted="#a6aebd", disabled="#687182", accent="#82adff",
    accent_soft="#2b3d63", wrong="#ff7fae", right_cell="#2c4a85", wrong_cell="#6e2743", info="#332e1c",
    info_border="#574d28", problem="#3d2027", problem_border="#6b313e", done="#1d3328", done_border="#2f5a42",
)  # fmt: skip
colours = LIGHT


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    for file in resource("fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    font = QFont("Inter")
    font.setPixelSize(13)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    application.setFont(font)

    palette, role = QPalette(QColor(colours.card), QColor(colours.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText), colours.ink),
        ((role.Base, role.ToolTipBase), colours.card),
        ((role.AlternateBase,), colours.stripe),
        ((role.Highlight,), colours.accent_soft),
        ((role.PlaceholderText,), colours.muted),
        ((role.Link, role.Accent), colours.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.disabled))
    application.setPalette(palette)
    sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.safe_substitute(asdict(colours), icons=resource("icons").as_posix()))
    application.setWindowIcon(icon("knn-desktop", size=128))


def icon(name: str, colour: str | None = None, size: int = 18) -> QIcon:
    return _drawn_icon(name, colour or colours.muted, size)


@cache
def _drawn_icon(name: str, colour: str, size: int) -> QIcon:
    drawing = resource("icons", f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    result = QIcon()
    for scale in (1, 2):
        pixmap = QPixmap(size * scale, size * scale)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(drawing).render(painter)
        result.addPixmap(pixmap)
    return result


def blend(base: str | QColor, over: str | QColor, amount: float) -> QColor:
    one, other = QColor(base), QColor(over)
    return QColor(
        round(one.red() + (other.red() - one.red()) * amount),
        round(one.green() + (other.green() - one.green()) * amount),
        round(one.blue() + (other.blue() - one.blue()) * amount),
    )


def font(pixels: int, *, strong: bool = False) -> QFont:
    result = QApplication.font()
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    return result


def contrast(one: str | QColor, other: str | QColor) -> float:
    """The contrast ratio of the Web Content Accessibility Guidelines."""

    def luminance(colour: QColor) -> float:
        parts = (colour.redF(), colour.greenF(), colour.blueF())
        red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
        return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)

    darker, lighter = sorted([luminance(QColor(one)), luminance(QColor(other))])
    return (lighter + 0.05) / (darker + 0.05)


def ink_on(background: QColor) -> QColor:
    return QColor("white" if contrast("white", background) >= 4.5 else "black")
