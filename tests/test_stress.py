"""Random actions on the real window. STRESS_ACTIONS=5000 makes it the long run."""

import os
import random
import sys
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QDialog, QFileDialog, QPushButton, QSpinBox

from knn_desktop.model.evaluation import score
from knn_desktop.model.explanation import explain
from knn_desktop.model.study import prepare
from knn_desktop.notices import InputError
from tests.robot import LEFT, spin
from tests.support import DATA

# These end the run, wait for an answer, change the words that it reads, or take long enough to slow it.
SPARED = ("quit", "about", "language_", "digits", "breast_cancer", "5_matrix", "add_noise")


def act_at_random(robot, chance):
    window = robot.window
    dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
    scope = dialogs[-1] if dialogs else window

    def some(kind):
        usable = [each for each in scope.findChildren(kind) if each.isEnabled() and each.isVisible()]
        return chance.choice(usable) if usable else None

    def somewhere(widget):
        return QPoint(chance.randrange(max(1, widget.width())), chance.randrange(max(1, widget.height())))

    kind = chance.choice(
        ["button", "choice", "number", "close"]
        if dialogs
        else ["action"] * 4 + ["choice", "click", "button", "number", "undo"] * 2 + ["drag", "cancel", "edit", "box"]
    )
    if kind == "close":
        scope.reject()
    elif kind == "action" and (action := some(QAction)).objectName() and not action.objectName().startswith(SPARED):
        action.trigger()
    elif kind == "choice" and (choice := some(QComboBox)) and choice.count():
        choice.setCurrentIndex(chance.randrange(choice.count()))
    elif kind in ("button", "box") and (button := some(QPushButton if kind == "button" else QCheckBox)):
        button.click()
    elif kind == "number" and (spinner := some(QSpinBox)):
        spinner.setValue(chance.choice([1, 2, 5, 12, 60, 400]))
    elif kind == "undo":
        chance.choice([window.commands.undo, window.commands.redo]).trigger()
    elif kind == "cancel":
        robot.desktop.jobs.interrupt()
        robot.desktop.analysis.restart()
    elif kind == "edit" and (model := robot["data"].model()).rowCount():
        model.setData(
            model.index(chance.randrange(model.rowCount()), chance.randrange(model.columnCount())),
            chance.choice(["", "3", "x", "-1,5"]),
        )
    elif kind in ("click", "drag"):
        views = [
            robot[name]
            for name in (
                "map",
                "features",
                "confusion",
                "data",
                "predictions",
                "neighbours",
                "k_curve",
                "space",
                "errors",
            )
        ]
        view = chance.choice([view for view in views if view.isVisible()] or views).viewport()
        start = somewhere(view)
        QTest.mousePress(view, LEFT, pos=start)
        end = somewhere(view) if kind == "drag" else start
        QTest.mouseMove(view, end)
        QTest.mouseRelease(view, LEFT, Qt.KeyboardModifier.NoModifier, end)


def assert_screen_equals_a_fresh_computation(robot):
    document, window = robot.document, robot.window
    try:
        study = prepare(document)
    except InputError:
        assert robot.desktop.analysis.study is None
        return
    tally, explanation = score(study).own, explain(study, document.query)
    assert robot.desktop.analysis.evaluation, robot.notices()
    assert robot["answer"].text() == explanation.answer
    if not (robot.desktop.workspace.shows_new and study.scores_new_rows):
        shown = (
            robot["errors"].parent()._shown[0].predicted
            if tally.regresses
            else window.confusion_panel.table.matrix._counts
        )
        np.testing.assert_allclose(shown, tally.predicted if tally.regresses else tally.confusion.counts)
    picture, plane = robot.plot.regions.picture, robot.plot.chart.plane
    xs, ys = picture.viewport.centres()
    fresh = plane.decide(
        study.model.training, study.model.rule, explanation.values, plane.x.snap(xs[::23]), plane.y.snap(ys[::23])
    )
    assert picture.exact and (fresh.winners == picture.regions.winners[::23, ::23]).all()
    assert [picture.viewport.left, picture.viewport.right] == robot.plot.box.viewRange()[0]


def test_random_actions_never_break_the_window(robot, tmp_path):
    chance = random.Random(int(os.environ.get("STRESS_SEED", 1)))
    files = [*sorted((DATA / "inputs").iterdir()), *sorted((DATA / "projects").glob("*.knn")) * 5]
    with (
        patch.object(QFileDialog, "getOpenFileName", lambda *_: (str(chance.choice(files)), "")),
        patch.object(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / f"file{chance.randrange(10**9)}"), "")),
        # A recent file may be one of the tests' own, which Save must not write over.
        patch("knn_desktop.model.history.History.path", None),
    ):
        for step in range(1, int(os.environ.get("STRESS_ACTIONS", 250)) + 1):
            act_at_random(robot, chance)
            spin(chance.choice([0, 0, 2, 15]))
            if step % 25 == 0:
                for moving in (
                    robot.window.commands.play_k,
                    robot.window.commands.draw,
                    robot["rotate"],
                    robot["steps_play"],
                ):
                    moving.setChecked(False)
                robot.wait()
                # The status bar's Cancel may have been among the buttons pressed.
                if any(notice.startswith("Stopped.") for notice in robot.notices()):
                    robot.desktop.analysis.restart()
                    robot.wait()
                assert_screen_equals_a_fresh_computation(robot)
            if step % 500 == 0:
                print(step, "actions,", len(QApplication.allWidgets()), "widgets,", sys.getallocatedblocks(), "blocks")
        # The window is then closed in the middle of this.
        robot.window.commands.larger_k.trigger()
