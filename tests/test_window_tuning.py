"""Tuning, regression, the threshold and the data check, in the real window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF
from sklearn import metrics

import knn_desktop as knn
from tests.support import example
from tests.test_map import assert_pixels_equal_predict
from tests.test_tuning import with_noise
from tests.test_window_files import predict


def click_plot(robot, name, x, y):
    at = robot[name].box.mapViewToScene(QPointF(x, y))
    robot.click(robot[name].viewport(), QPoint(round(at.x()), round(at.y())))


def test_the_curve_comes_from_the_training_rows_and_sets_k(robot):
    robot.act("breast_cancer")
    robot.choose("metric", "Manhattan")
    train = example("breast_cancer").query("split == 'train'").drop(columns="split")
    expected = knn.k_curve(train, "diagnosis", settings=robot.document.settings).accuracy
    np.testing.assert_allclose(robot.window.curve_page.curve.scores, expected)
    click_plot(robot, "k_curve", 31, expected.mean() * 100)
    assert robot["k"].value() == 31
    robot.click("rule_k")
    assert robot["k"].value() == 14
    robot.click("best_k")
    assert robot["k"].value() == expected.idxmax() and not robot.desktop.analysis.study.judges.nested


def test_from_a_table_to_tuned_predictions_for_a_second_file(robot):
    frame = with_noise(example("moons"), 8)
    robot.open_text(frame[:250].to_csv(index=False))
    robot.choose("testing", "Cross-validation")
    robot.click("find_best")
    assert len(robot.ticked()) == 10 and {line[0] for line in robot.cells("search_results")[:2]} == {"x", "y"}
    robot.click("confirm")
    robot.click("best_k")
    assert robot.ticked()[:2] == ["x", "y"] and len(robot.ticked()) < 5
    own = pd.read_csv(robot.export("own.csv"))
    assert robot.desktop.analysis.study.judges.nested
    assert robot.matrix() == metrics.confusion_matrix(own.moon, own.predicted).tolist()
    predict(robot, frame[250:].drop(columns="moon"))
    assert (pd.read_csv(robot.export()).predicted == frame.moon[250:].to_numpy()).mean() > 0.85


def test_a_click_applies_compared_settings_and_other_tools_answer(robot):
    robot.act("wine")
    robot.click("compare")
    robot.click_cell("search_results", 1, 0)
    _, votes, scaling, k, *_ = robot.cells("search_results")[1]
    assert [robot["weights"].currentText(), robot["scaling"].currentText(), robot["k"].text()] == [votes, scaling, k]
    robot.click("confirm")
    robot.click("find_view")
    assert "flavanoids" in (robot["x_axis"].currentText(), robot["y_axis"].currentText())
    robot.act("importance")
    assert "when shuffled" in robot["features"].item(0).toolTip()


def test_the_map_the_matrix_the_explanation_and_the_export_follow_the_threshold(robot):
    robot.act("moons")
    robot["lower_tabs"].setCurrentIndex(1)
    robot["threshold"].setValue(15)
    robot.wait()
    out = pd.read_csv(robot.export())
    test = out[out.split == "test"]
    assert ((out.predicted == "upper") == (out.share_upper > 0.15)).all()
    assert robot.matrix() == metrics.confusion_matrix(test.moon, test.predicted).tolist()
    assert "upper needs more than 15%" in robot["sentence"].text()
    assert f"{metrics.roc_auc_score(test.moon, test.share_upper):.3f}" in robot["areas"].text()
    assert_pixels_equal_predict(robot, "x", "y")
    click_plot(robot, "roc", 0, 40)
    assert robot.document.settings.threshold > 0.5
    counts = np.array(robot.matrix())
    robot.click("matrix_unit")
    assert robot.matrix()[1][1] == f"{counts[1, 1] / counts[1].sum():.0%}"


def test_a_numeric_target_switches_the_whole_window(robot):
    robot.choose("target", "body_mass_g")
    assert robot["errors"].isVisible() and not robot["confusion"].isVisible()
    assert float(robot["answer"].text().replace(",", "")) == pytest.approx(
        np.mean([float(line[2]) for line in robot.cells("neighbours")[:5]]), abs=0.5
    )
    test = pd.read_csv(robot.export()).query("split == 'test'")
    assert float(robot["rmse"].text()) == pytest.approx(
        metrics.root_mean_squared_error(test.body_mass_g, test.predicted), abs=0.05
    )
    picture, model = robot.plot.regions.picture, robot.desktop.analysis.study.model
    np.testing.assert_allclose(
        picture.regions.values, model.decision_map("bill_length_mm", "flipper_length_mm", *picture.viewport.centres())
    )

    predict(robot, example("penguins")[:20])
    out = pd.read_csv(robot.export())
    np.testing.assert_allclose(out.residual, out.body_mass_g - model.predict(out).predicted)
    robot.tick("bill_length_mm")
    assert robot.plot.regions.picture.as_curve
    robot.choose("target", "year")
    assert robot["confusion"].isVisible()
    robot.choose("task", "as a quantity")
    assert robot["errors"].isVisible()


def test_a_finding_shows_its_measured_effect_and_its_button_applies_it(robot):
    assert robot["data_check"].text() == "data check: nothing found"
    robot.act("wine")
    robot.choose("scaling", "None")
    (posted,) = robot["notices"].posted
    before, after = (float(part.strip(" %")) for part in str(posted.notice.subject).split(":")[1].split("→"))
    assert "‘proline’" in posted.notice and after > before + 15
    robot.remedy(str(posted.notice.subject))
    assert robot["scaling"].currentText() == "Standardise" and not robot.notices()
