"""The map in the real window, judged by its pixels."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from scipy.spatial.distance import cdist

from knn_desktop.views.markers import class_colour
from tests.robot import pixels_of, roll_wheel, spin
from tests.support import example


def bare_regions(robot):
    """The class that each pixel's hue shows with the markers off, and the places of those pixels."""
    plot = robot.plot
    layers = [plot.rows, plot.wrong, plot.star]
    for layer in layers:
        layer.hide()
    # The axes draw their ticks into the outermost pixels.
    area = plot.box.mapRectToScene(plot.box.rect()).toRect().adjusted(1, 0, 0, -1)
    tint = 255 - pixels_of(plot)[area.top() : area.bottom() + 1, area.left() : area.right() + 1]
    for layer in layers:
        layer.show()
    inks = 255 - np.array([class_colour(label).getRgb()[:3] for label in range(len(robot.matrix()))])
    assert tint.sum(axis=2).min() > 0
    corner = plot.box.mapSceneToView(QPointF(area.topLeft()) + QPointF(0.5, 0.5))
    across, up = plot.box.viewPixelSize()
    xs, ys = corner.x() + across * np.arange(area.width()), corner.y() - up * np.arange(area.height())
    return (tint @ (inks / np.linalg.norm(inks, axis=1, keepdims=True)).T).argmax(axis=2), xs, ys


def assert_pixels_equal_predict(robot, x, y, **others):
    shown, xs, ys = bare_regions(robot)
    model = robot.desktop.analysis.study.model
    grid = pd.DataFrame({x: np.tile(xs, len(ys)), y: np.repeat(ys, len(xs)), **others})
    assert len(np.unique(shown)) > 1
    assert (np.array(model.classes)[shown.ravel()] == model.predict(grid).predicted.to_numpy()).all()


def test_every_pixel_is_the_prediction_there_also_after_zoom_and_pan(robot):
    assert_pixels_equal_predict(robot, "bill_length_mm", "flipper_length_mm")
    before, at = robot.plot.box.viewRect(), QPointF(robot.on_map(45, 203))
    roll_wheel(robot.plot.viewport(), at, 10)
    zoomed = robot.plot.box.viewRect()
    robot.drag(QPoint(150, 60), QPoint(190, 90))
    assert zoomed.width() < before.width() / 4 and robot.plot.box.viewRect().left() < zoomed.left()
    assert_pixels_equal_predict(robot, "bill_length_mm", "flipper_length_mm")
    robot.act("fit")
    assert robot.plot.box.viewRect().width() == pytest.approx(before.width())


def test_with_more_features_the_map_is_a_slice_of_the_real_model(robot):
    robot.tick("body_mass_g")
    robot.type_value("body_mass_g", 5500)
    assert "slice" in robot["caption"].text()
    assert_pixels_equal_predict(robot, "bill_length_mm", "flipper_length_mm", body_mass_g=5500)
    robot.click("only_these_two")
    assert robot.ticked() == ["bill_length_mm", "flipper_length_mm"] and "whole model" in robot["caption"].text()


@pytest.mark.parametrize("metric", ["Euclidean", "Manhattan"])
def test_on_principal_components_a_click_gets_the_answer_shown_there(robot, metric):
    robot.act("wine")
    robot.choose("metric", metric)
    shown, xs, ys = bare_regions(robot)
    answers = set()
    for across, down in ((30, 30), (-30, 30), (len(xs) // 2, -15)):
        robot.click_map(xs[across], ys[down])
        answers.add(robot["answer"].text())
        assert robot["answer"].text() == str(shown[down, across] + 1)
    assert len(answers) > 1 and (bare_regions(robot)[0] == shown).all()


def test_a_categorical_axis_has_bands_and_one_feature_is_a_strip(robot):
    robot.tick("island")
    robot.tick("flipper_length_mm")
    shown, xs, ys = bare_regions(robot)
    model = robot.desktop.analysis.study.model
    bands = np.array(["Biscoe", "Dream", "Torgersen"])[np.rint(ys).clip(0, 2).astype(int)]
    assert (shown == model.decision_map("bill_length_mm", "island", xs, bands)).all()
    robot.tick("island")
    shown, xs, _ = bare_regions(robot)
    predicted = robot.desktop.analysis.study.model.predict(pd.DataFrame({"bill_length_mm": xs})).predicted
    assert (np.array(model.classes)[shown] == predicted.to_numpy()).all()
    (box,) = robot.plot.star.star.outlines
    assert np.ptp(box[:, 0]) / 2 == pytest.approx(max(abs(robot.plot.star.star.neighbour_xs - 44.2)), rel=0.01)


@pytest.mark.parametrize(
    ("metric", "theirs"),
    [
        ("Euclidean", "euclidean"),
        ("Manhattan", "cityblock"),
        ("Chebyshev", "chebyshev"),
        ("Minkowski", "minkowski"),
        ("Mahalanobis", "mahalanobis"),
        ("Cosine", "cosine"),
    ],
)
def test_the_outline_is_the_metrics_true_ball_and_is_drawn(robot, metric, theirs):
    robot.act("points")
    robot.choose("metric", metric)
    extra = {"minkowski": {"p": 3}, "mahalanobis": {"VI": np.linalg.inv(example("points")[["V1", "V2"]].cov())}}.get(
        theirs, {}
    )
    if metric == "Minkowski":
        robot.type("p", 3)
    (outline,) = robot.plot.star.star.outlines
    edge = outline[[1, -2]] if metric == "Cosine" else outline
    radius = np.sort(cdist([[0.7, 0.4]], example("points")[["V1", "V2"]], theirs, **extra))[0, 4]
    np.testing.assert_allclose(cdist([[0.7, 0.4]], edge, theirs, **extra), radius, rtol=1e-9)
    at = robot.on_map(*(edge[0] * 0.8 / edge[0, 0] if metric == "Cosine" else edge[edge[:, 1].argmax()]))
    assert pixels_of(robot.plot)[at.y() - 1 : at.y() + 2, at.x() - 1 : at.x() + 2].sum(axis=2).min() < 300


def test_the_circle_is_round_on_scaled_data(robot):
    (outline,) = robot.plot.star.star.outlines
    xs, ys = robot.plot.star.pixels(*outline.T)
    assert np.ptp(xs) == pytest.approx(np.ptp(ys), rel=1e-3)


def test_the_star_follows_a_drag_as_one_step_of_undo(robot):
    robot.drag(robot.on_map(44.2, 199.5), robot.on_map(50, 225))
    assert robot["answer"].text() == "Gentoo"
    assert [float(value) for _, value in robot.cells("query")] == pytest.approx([50, 225], abs=0.2)
    at = robot.on_map(50, 225)
    assert pixels_of(robot.plot)[at.y(), at.x()].sum() < 150
    robot.act("undo")
    assert robot.cells("query") == [["bill_length_mm", "44.2"], ["flipper_length_mm", "199.5"]]


def test_a_row_shows_in_its_colour_tells_about_itself_and_can_be_picked(robot):
    at = robot.on_map(58.0, 181)
    assert tuple(pixels_of(robot.plot)[at.y(), at.x()]) == class_colour(1).getRgb()[:3]
    QTest.mouseMove(robot.plot.viewport(), at)
    assert robot["map_hover"].isVisible() and robot["map_hover"].text().startswith("Row 283 · Chinstrap · training row")
    robot.click_map(58.0, 181)
    assert robot.cells("neighbours")[0][1:4] == ["283", "Chinstrap", "0.0000"]
    assert robot["data"].chosen_rows().tolist() == [282]


def test_the_rings_are_around_the_misclassified_test_rows(robot):
    out = pd.read_csv(robot.export())
    assert robot.plot.wrong.dots.rows.tolist() == out.index[(out.split == "test") & (out.correct == "no")].tolist()
    at = robot.on_map(*out.loc[robot.plot.wrong.dots.rows[0], ["bill_length_mm", "flipper_length_mm"]])
    around = pixels_of(robot.plot)[at.y() - 10 : at.y() + 11, at.x() - 10 : at.x() + 11]
    assert np.abs(around - [0xC2, 0x18, 0x5B]).sum(axis=2).min() < 40


def test_a_cone_that_covers_the_whole_plane_has_no_outline_and_the_map_still_paints(robot):
    robot.act("wine")
    robot.choose("metric", "Cosine")
    robot.type("k", 120)
    robot.plot.viewport().repaint()
    assert robot.plot.star.star.outlines == [] and len(robot.plot.star.star.neighbour_xs) == 120


def test_a_slow_map_shows_a_quick_picture_first_and_ends_on_the_last_k(robot, monkeypatch):
    monkeypatch.setattr("knn_desktop.model.viewport.FIRST_PICTURE", 1e-7)
    shown = []
    robot.plot.regions.changed.connect(lambda: shown.append(robot.plot.regions.picture))
    for k in (9, 30, 61):
        robot["k"].setValue(k)
        spin(5)
    robot.wait()
    assert not shown[0].exact and shown[-1].exact
    model = robot.desktop.analysis.study.model
    assert model.settings.k == 61
    expected = model.decision_map(*robot.plot.chart.axes, *shown[-1].viewport.centres())
    np.testing.assert_array_equal(shown[-1].regions.winners, expected)
