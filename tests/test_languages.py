"""The catalogues are complete and sound, and the window is usable in each language and theme."""

import re
import runpy
import string
from pathlib import Path

import polib
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
    QWidget,
)

import knn_desktop as knn
from knn_desktop import text
from knn_desktop.views import theme
from knn_desktop.views.layouts import ScrollingColumn
from knn_desktop.views.markers import _SHAPES, class_colour
from tests.support import DATA

TOOL = runpy.run_path(str(Path(__file__).parent.parent / "packaging" / "messages.py"))


def blanks(message):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(message) if name}


@pytest.mark.parametrize("language", ["pt_BR", "ru"])
def test_no_message_is_missing_stale_or_has_other_blanks(language):
    catalogue = polib.pofile(str(TOOL["catalogue_path"](language)))
    assert {entry.msgid: entry.msgid_plural for entry in catalogue} == {
        message: many for message, (many, _) in TOOL["messages"]().items()
    }
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []
    for entry in catalogue:
        for form, translation in (entry.msgstr_plural or {0: entry.msgstr}).items():
            english = blanks(entry.msgid_plural if form else entry.msgid)
            assert (
                english - {("n", "")}
                <= blanks(translation)
                <= english | blanks(entry.msgid_plural) | ({("n", "")} if entry.msgid_plural else set())
            ), entry.msgid


def test_russian_plurals_numbers_and_errors(monkeypatch):
    monkeypatch.setattr(text, "language", "ru")
    assert [text.tr_n("{n} row", "{n} rows", count) for count in (1, 3, 11, 1021)] == [
        "1 строка",
        "3 строки",
        "11 строк",
        "1\u00a0021 строка",
    ]
    assert (text.percent(0.951, 1), text.figure(1234.56, 5)) == ("95,1%", "1\u00a0234,6")
    with pytest.raises(knn.InputError, match="пуст"):
        knn.read_table(DATA / "inputs" / "empty.csv")


@pytest.mark.parametrize("language", ["pt_BR", "ru"])
def test_the_menu_changes_the_language_and_keeps_the_work_and_the_exports_words(robot, language):
    robot.open(DATA / "inputs" / "numeric_typo.csv")
    robot.type("k", 3)
    before = robot.matrix(), robot.export().read_bytes()
    robot.act(f"language_{language}")
    assert (robot.matrix(), robot.export().read_bytes()) == before and robot.window.commands.undo.isEnabled()
    assert re.fullmatch(r"\d+,\d%", robot["accuracy"].text()) and "," in robot.cells("neighbours")[0][3]
    assert not any(" the " in notice or " is " in notice for notice in robot.notices())
    robot.type_value("length", "20,5")
    assert robot.document.query.cells["length"] == 20.5
    robot.act("penguin_mass")
    assert robot.window.size().toTuple() == (1366, 768)
    for side in robot.window.findChildren(ScrollingColumn):
        assert side.widget().size() == side.viewport().size()


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_enough_contrast(colours):
    papers = [
        colours.window,
        colours.card,
        colours.stripe,
        colours.hover,
        colours.info,
        colours.problem,
        colours.done,
        colours.accent_soft,
    ]
    pairs = [(ink, paper) for ink in (colours.ink, colours.muted, colours.accent, colours.wrong) for paper in papers]
    pairs += [(colours.ink, colours.right_cell), (colours.ink, colours.wrong_cell), ("white", colours.button)]
    pairs += [(theme.ink_on(class_colour(label)), class_colour(label)) for label in range(12)]
    assert [(ink, paper) for ink, paper in pairs if theme.contrast(ink, paper) < 4.5] == []
    assert theme.contrast("black", QColor("white")) == pytest.approx(21)


def test_no_two_of_26_classes_look_alike():
    assert len({(class_colour(label).rgb(), label % len(_SHAPES)) for label in range(26)}) == 26


def test_every_control_has_a_spoken_name_and_the_dark_theme_keeps_the_result(robot):
    before = robot.matrix()
    robot.act("theme_dark")
    assert robot.matrix() == before and robot.window.grab().toImage().pixelColor(3, 400).lightness() < 60
    kinds = QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QAbstractItemView
    controls = [
        each
        for each in robot.window.findChildren(QWidget)
        if isinstance(each, kinds) and each.isVisible() and not isinstance(each, QScrollBar | QHeaderView)
    ]
    parts_of_others = QAbstractSpinBox, QLineEdit
    assert len(controls) > 30 and "nearest neighbours" in robot.plot.accessibleDescription()
    assert [
        each
        for each in controls
        if not (
            each.accessibleName()
            or isinstance(each.parent(), parts_of_others)
            or (isinstance(each, QAbstractButton) and each.text())
        )
    ] == []
