"""The classroom's tools, through the real window."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import knn_desktop as knn
from knn_desktop.core.metrics import METRICS
from knn_desktop.core.weights import WEIGHTINGS
from knn_desktop.model.arithmetic import work_out
from knn_desktop.model.document import Query
from knn_desktop.model.examples import examples
from knn_desktop.model.explanation import explain
from knn_desktop.model.generating import SHAPES, generated
from knn_desktop.model.lessons import Step, lesson_files, read_lesson
from knn_desktop.model.study import prepare
from tests.robot import pixels_of, spin
from tests.support import example
from tests.test_map import assert_pixels_equal_predict


def press(robot, key, widget=None):
    QTest.keyClick(widget or QApplication.focusWidget(), key)
    robot.wait()


def test_the_four_steps_forward_and_back(robot):
    robot.act("points")
    robot.type("k", 3)
    robot.act("step_through")
    assert "Euclidean" in robot["steps_text"].text() and not robot["answer"].isVisible()
    press(robot, Qt.Key.Key_Right)
    distances = np.sort(np.hypot(example("points").V1 - 0.7, example("points").V2 - 0.4))
    assert [line[3] for line in robot.cells("neighbours")] == [f"{distance:.4f}" for distance in distances]
    assert len(robot.plot.star.star.neighbour_xs) == 14 and not robot.plot.regions.isVisible()
    press(robot, Qt.Key.Key_Right)
    assert "0.2236. 3 equally near rows share the last place" in robot["steps_text"].text()
    robot.click("steps_next")
    assert robot["answer"].isVisible() and robot["steps_text"].text().endswith("So the answer is B.")
    robot.click("steps_back")
    assert not robot["answer"].isVisible()
    robot.click("steps_close")
    assert robot["answer"].isVisible() and robot.plot.regions.isVisible() and len(robot.cells("neighbours")) < 14


def worked_out(line):
    """Does the sum that a line of the arithmetic shows, and gives that and the result that it claims."""
    _, formula, result = line.split(" = ")
    for shown, python in {"√": "sqrt", "²": "**2", "^": "**", "−": "-", "×": "*", ";": ","}.items():
        formula = formula.replace(shown, python)
    return eval(formula, {"sqrt": np.sqrt}), float(result)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("weights", WEIGHTINGS)
def test_the_arithmetic_adds_up_to_the_models_distance_and_weight(metric, weights):
    document = examples()["penguins"].open().with_settings(metric=metric, p=3, weights=weights, k=40)
    study = prepare(document.with_features([*document.features, "body_mass_g", "island", "sex"]))
    explanation = explain(study, Query(None, {"island": "Torgersen", "bill_length_mm": 47.0}))
    for place in (0, 39):
        steps = work_out(explanation, place).steps
        assert worked_out(steps[1]) == pytest.approx([explanation.ballot.distances[place]] * 2, rel=2e-3)
        weight, total = map(float, steps[-1].split(" = ")[1].split(" / "))
        assert weight / total == pytest.approx(explanation.ballot.weights[place], rel=1e-4)


def test_the_arithmetic_of_the_selected_neighbour_can_be_copied(robot):
    robot.act("points")
    robot.click_cell("neighbours", 1, 1)
    robot.click("show_arithmetic")
    assert "distance = √(0.1² + 0.1²) = 0.141421" in robot["working"].text()
    robot.click("confirm")
    assert "V1\t0.7\t0.8\t0.1\t1\t0.1\t50%" in QApplication.clipboard().text()


def test_the_strip_gives_each_ks_answer_and_play_sweeps_as_one_step_of_undo(robot):
    strip, answers = robot["k_strip"], []
    for k in (1, 4, 25):
        robot.click(strip, QPoint(round((k - 0.5) * strip.width() / 25), 8))
        answers.append(robot["answer"].text())
        assert robot["k"].value() == k and ["Adelie", "Chinstrap", "Gentoo"][strip.labels[k - 1]] == answers[-1]
    assert len(set(answers)) > 1
    robot.window.commands.play_k.trigger()
    while robot["k"].value() != 4:
        spin(10)
    robot.act("play_k")
    robot.act("undo")
    assert robot["k"].value() == 25


def test_two_models_side_by_side(robot):
    robot.act("moons")
    robot.act("contrast_k")
    pinned, present = robot["pinned_map"], robot.plot
    train = example("moons")[pd.read_csv(robot.export()).split == "train"]
    models = [knn.fit(train, "moon", settings=knn.Settings(k=k)) for k in (1, robot["k"].value())]
    differing = np.flatnonzero(
        models[0].predict(example("moons")).predicted != models[1].predict(example("moons")).predicted
    )
    robot.drag(QPoint(120, 40), QPoint(150, 70))
    maps = [model.decision_map("x", "y", *present.regions.picture.viewport.centres()) for model in models]
    assert (
        pinned.regions.picture.regions.winners == maps[0]
    ).all() and pinned.box.viewRange() == present.box.viewRange()
    assert f"{len(differing)} rows (boxed) and {(maps[0] != maps[1]).mean():.0%}" in robot["disagreement"].text()
    assert robot["pinned_title"].text().endswith("K = 1") and robot["accuracy"].text() in robot["present_title"].text()
    robot.click("select_disagreeing")
    assert robot.desktop.workspace.selection.tolist() == differing.tolist()
    robot.tick("y")
    assert pinned.regions.picture.exact
    robot.click("unpin")
    assert not pinned.isVisible()


def test_drawing_from_a_blank_canvas_to_a_saved_csv(robot):
    def frame():
        return robot.document.table.frame

    robot.act("new_canvas")
    assert "Draw points" in robot["caption"].text() and not robot.notices()
    robot.click_map(2, 2)
    robot.choose("drawn_class", "B")
    robot.click("tool_spray")
    robot.click_map(8, 8)
    assert frame()["class"].tolist()[:4] == list("ABBB") and frame().x[0] == pytest.approx(2, abs=0.1)
    robot.type("k", 1)
    assert_pixels_equal_predict(robot, "x", "y")
    robot.click("tool_move")
    robot.drag(robot.on_map(2, 2), robot.on_map(3, 7))
    robot.choose("drawn_class", "New: C")
    robot.click("tool_relabel")
    robot.click_map(3, 7)
    assert (round(frame().y[0]), frame()["class"][0]) == (7, "C")
    saved = pd.read_csv(robot.save_as("save_data", robot.folder / "drawn.csv"))
    assert saved.to_dict("list") == frame().to_dict("list")
    robot.click("tool_erase")
    robot.click_map(3, 7)
    assert set(frame()["class"]) == {"B"}
    robot.act("undo")
    assert len(frame()) == len(saved)


def test_a_cell_can_be_edited_and_the_source_stays(robot):
    robot.open_text(example("iris").to_csv(index=False))
    before = (robot.folder / "table.csv").read_bytes()
    for column, text in ((0, "9,5"), (4, "VIRGINICA"), (1, "wide")):
        robot["data"].model().setData(robot["data"].model().index(0, column), text)
        robot.wait()
    assert robot.cells("data")[0] == ["9.5", "3.5", "1.4", "0.2", "virginica"] and "‘wide’" in robot.notices()[0]
    robot.save_as("save_data", robot.folder / "table.csv")
    assert (robot.folder / "table.csv").read_bytes() == before and "never changed" in robot.notices()[0]


@pytest.mark.parametrize("shape", SHAPES)
def test_generated_shapes_can_be_learnt(shape):
    frame = generated(shape, 600, 0.02, 0.25, seed=3).table.frame
    assert (frame["class"] == "B").sum() == 150 and knn.evaluate(frame, "class").scores["balanced_accuracy"] > 0.85


def test_noise_features_make_generated_data_decay(robot):
    robot.act("generate")
    robot.choose("shape", "Circles")
    robot.type("size", 400)
    clean = np.trace(robot.matrix())
    assert len(robot.document.table.frame) == 400
    robot.act("add_noise")
    robot.act("add_noise")
    assert len(robot.ticked()) == 12 and np.trace(robot.matrix()) < clean - 15


def test_three_dimensions_turn_and_share_the_selection(robot):
    assert not robot["tabs"].isTabVisible(1)
    robot.act("credit_default")
    robot.act("show_space")
    space = robot["space"]
    assert space.cube.cloud.names == ["student", "balance", "income"] and len(space.star.star.neighbour_xs) == 3
    before = pixels_of(space)
    robot.drag(QPoint(100, 100), QPoint(180, 120), widget=space.viewport())
    assert (pixels_of(space) != before).mean() > 0.03
    robot.click_cell("confusion", 1, 1)
    assert len(space.selected.dots.rows) == robot.matrix()[1][1]
    dots = space.rows.dots
    xs, ys = space.rows.pixels(dots.xs, dots.ys)
    robot.click(space.viewport(), QPoint(round(xs.max()), round(ys[xs.argmax()])))
    assert robot.document.query.picked_row == dots.rows[xs.argmax()]


def test_presenting_leaves_the_map_k_and_the_vote_and_keys_move_the_star(robot):
    robot.act("present")
    assert robot["present_answer"].text() == "Adelie" and robot.plot.isVisible() and not robot["features"].isVisible()
    press(robot, Qt.Key.Key_Right, robot["present_k"])
    press(robot, Qt.Key.Key_Up, robot.plot)
    assert robot.document.settings.k == 6 and robot.document.query.cells["flipper_length_mm"] > 199.5
    robot.act("deselect")
    assert robot["features"].isVisible() and not robot.window.isFullScreen()


@pytest.mark.parametrize("plot", ["map", "k_curve"])
def test_a_plot_can_be_copied_and_saved(robot, plot):
    robot.act(f"copy_{plot}")
    png = QImage(str(robot.save_as(f"save_{plot}", robot.folder / "plot.png")))
    assert png.size() == QApplication.clipboard().image().size() and png.width() == 2 * robot[plot].width()
    assert len({png.pixel(x, y) for x in range(0, png.width(), 9) for y in range(0, png.height(), 9)}) > 5
    assert (
        QSvgRenderer(str(robot.save_as(f"save_{plot}", robot.folder / "plot.svg"))).viewBox().width()
        == robot[plot].width()
    )


@pytest.mark.parametrize("path", lesson_files().values(), ids=lambda path: path.stem)
def test_each_lesson_plays_through_and_the_figures_that_it_quotes_are_on_screen(robot, path):
    steps = read_lesson(path).steps
    robot.act(path.stem)
    for step in steps:
        assert robot["lesson_text"].text().endswith(step.text)
        for name, expected in step.shows.items():
            if name == "distances":
                assert [line[3] for line in robot.cells("neighbours")][: len(expected)] == expected
            elif name in ("confusion", "recall"):
                assert expected == (robot.matrix() if name == "confusion" else robot.cells("confusion")[1][2])
            else:
                assert expected in robot[name].text()
        assert all(figure in str(step.shows) for figure in re.findall(r"\d+\.\d+%?|\d+%", step.text))
        if step.choices:
            robot.click(f"lesson_choice_{step.right}")
            assert robot["lesson_text"].text().startswith("Right.")
        elif step is not steps[-1]:
            robot.click("lesson_next")
    assert any(step.choices for step in steps)


@given(st.data())
def test_a_mangled_lesson_file_is_read_or_refused(tmp_path, data):
    lines = next(iter(lesson_files().values())).read_text(encoding="utf-8").splitlines()
    place = data.draw(st.integers(0, len(lines) - 1))
    values = [
        "1",
        '"x"',
        "[]",
        "[1]",
        '["V9"]',
        "{ k = 0 }",
        "{ k = [] }",
        "{ z = 1 }",
        "{ metric = {} }",
        "true",
        "",
        "[[",
        "-3",
    ]
    key = data.draw(st.sampled_from([lines[place].split(" =")[0], *vars(Step(""))]))
    lines[place] = f"{key} = {data.draw(st.sampled_from(values))}"
    (tmp_path / "lesson.toml").write_text("\n".join(lines), encoding="utf-8")
    try:
        lesson = read_lesson(tmp_path / "lesson.toml")
    except knn.InputError as error:
        assert "lesson.toml" in str(error)
    else:
        assert lesson.document_at(len(lesson.steps) - 1, None).features


def test_the_glossary(robot):
    robot.act("glossary")
    robot["glossary_filter"].setText("recall")
    assert (
        "the share that was found" in robot["glossary_text"].toPlainText()
        and "Slice" not in robot["glossary_text"].toPlainText()
    )


def test_typing_into_rows_that_are_being_replaced_changes_nothing(robot):
    cells, iris = robot["data"].model(), examples()["iris"].open()
    robot.desktop.workspace.open(iris, "")
    cells.setData(cells.index(0, 2), "3")
    robot.wait()
    assert robot.document.table is iris.table


def test_the_pinned_slice_follows_features_that_only_the_pinned_model_has(robot):
    robot.tick("body_mass_g")
    robot.act("pin")
    robot.tick("body_mass_g")
    pinned, seen = prepare(robot.document.pinned).model, []
    for row in (0, 220):
        robot.desktop.workspace.pick(row)
        robot.wait()
        picture, at = robot["pinned_map"].regions.picture, robot.document.table.frame.iloc[row][pinned.features]
        seen.append(pinned.decision_map(*robot.plot.chart.axes, *picture.viewport.centres(), at=at.to_dict()))
        np.testing.assert_array_equal(picture.regions.winners, seen[-1])
    assert (seen[0] != seen[1]).any()


def test_the_pinned_map_follows_new_axes_and_names_what_differs(robot):
    robot.act("pin")
    robot.tick("bill_depth_mm")
    robot.choose("y_axis", "bill_depth_mm")
    np.testing.assert_array_equal(robot["pinned_map"].rows.dots.ys, robot.plot.rows.dots.ys)
    assert "+ bill_depth_mm" in robot["present_title"].text() and "+" not in robot["pinned_title"].text()


def test_a_blank_canvas_shows_nothing_of_the_data_before_it(robot):
    robot.tick("bill_depth_mm")
    robot.act("new_canvas")
    assert not robot["tabs"].isTabVisible(1)
    for panel in (robot.window.why_panel, robot.window.confusion_panel):
        assert len(np.unique(pixels_of(panel)[35:-8, 8:-8])) == 1


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_tab_on_offer_has_room(robot, language):
    for action in (f"language_{language}", "credit_default", "step_through"):
        robot.act(action)
    for tabs, count in ((robot["tabs"], 4), (robot["lower_tabs"], 3)):
        shown = [tabs.tabRect(i) for i in range(tabs.count()) if tabs.isTabVisible(i)]
        assert len(shown) == count and all(0 <= tab.left() < tab.right() <= tabs.width() for tab in shown)
