"""The real window, from opening a file to reading the exported CSV."""

import threading
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QSpinBox, QTableView
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knn_desktop.model.document import Pin
from knn_desktop.model.examples import examples
from knn_desktop.progress import checkpoint
from tests.robot import LEFT, Robot, spin
from tests.support import example

FEW_ROWS = "x,y,kind\n1,1,a\n2,1.5,a\n8,9,b\n9,8.5,b\n"


def uci_file(folder):
    """The breast cancer data as UCI lays it out: no header, an id, the diagnosis, 30 measurements."""
    frame = example("breast_cancer").drop(columns="split")
    frame.insert(0, "diagnosis", frame.pop("diagnosis"))
    frame.insert(0, "id", np.random.default_rng(1).choice(9_000_000, len(frame), replace=False) + 8000)
    frame.to_csv(folder / "wdbc.data", header=False, index=False)
    return folder / "wdbc.data"


def scikit_learn(train, features, k):
    return make_pipeline(StandardScaler(), KNeighborsClassifier(k)).fit(train[features], train.V2)


def test_it_opens_on_the_penguins_with_a_result(robot):
    assert isinstance(robot["k"], QSpinBox) and isinstance(robot["confusion"], QTableView)
    assert (robot["target"].currentText(), robot["k"].value(), robot["k"].maximum()) == ("species", 5, 250)
    assert np.sum(robot.matrix()) == 83
    assert robot["answer"].text() == "Adelie"


def test_from_a_file_to_the_exported_csv(robot, tmp_path):
    robot.open(uci_file(tmp_path))
    assert robot["target"].currentText() == "V2"
    assert robot.ticked() == [f"V{number}" for number in range(3, 33)]
    assert any("‘V1’ looks like an id" in notice for notice in robot.notices())
    assert robot.window.minimumSizeHint().width() <= 1100 and robot.window.minimumSizeHint().height() <= 680
    robot.tick("V4")
    robot.type("k", 7)

    out = pd.read_csv(robot.export())
    assert list(out.columns[32:]) == ["split", "predicted", "share_B", "share_M", "correct", "note"]
    assert out.iloc[:, :32].to_numpy().tolist() == pd.read_csv(tmp_path / "wdbc.data", header=None).to_numpy().tolist()
    train, test, features = out[out.split == "train"], out[out.split == "test"], robot.ticked()
    reference = scikit_learn(train, features, 7)
    assert len(features) == 29 and len(test) == 142
    assert out.predicted.tolist() == reference.predict(out[features]).tolist()
    np.testing.assert_allclose(out[["share_B", "share_M"]], reference.predict_proba(out[features]))
    assert (out.correct == "yes").tolist() == (out.predicted == out.V2).tolist()
    assert robot.matrix() == confusion_matrix(test.V2, test.predicted).tolist()
    assert robot["accuracy"].text() == f"{(test.predicted == test.V2).mean():.1%}"


def test_cross_validation_exports_and_explains_out_of_fold_predictions(robot, tmp_path):
    robot.open(uci_file(tmp_path))
    assert robot["x_axis"].currentText() == "Component 1"
    robot.choose("testing", "Cross-validation")
    robot.type("folds", 4)
    out, features = pd.read_csv(robot.export()), robot.ticked()
    assert sorted(set(out.fold)) == [1, 2, 3, 4]
    for fold, rows in out.groupby("fold"):
        np.testing.assert_allclose(
            rows.share_M, scikit_learn(out[out.fold != fold], features, 5).predict_proba(rows[features])[:, 1]
        )
    assert robot.matrix() == confusion_matrix(out.V2, out.predicted).tolist()

    row = int(out.index[out.correct == "no"][0])
    robot.act("show_data")
    robot.click_cell("data", row, 1)
    assert robot["answer"].text() == out.predicted[row]
    assert all(out.fold[int(line[1]) - 1] != out.fold[row] for line in robot.cells("neighbours"))


def test_without_shuffling_the_first_rows_train(robot):
    robot.type("test_share", 40)
    robot.click("shuffle")
    assert pd.read_csv(robot.export()).split.tolist() == ["train"] * 200 + ["test"] * 133


def test_a_split_column_is_offered_and_never_guessed_into_the_model(robot):
    robot.open_text(example("breast_cancer").iloc[:, [0, 1, 30, 31]].to_csv(index=False))
    assert (robot["target"].currentText(), robot.ticked()) == ("diagnosis", ["radius_mean", "texture_mean"])
    robot.remedy("Use this split")
    assert np.sum(robot.matrix(), axis=1).tolist() == [90, 53]
    out = pd.read_csv(robot.export())
    assert out.split.tolist() == out.knn_split.tolist() == example("breast_cancer").split.tolist()


def test_the_fourteen_points_read_as_in_the_lecture(robot):
    robot.act("points")
    assert [line[3] for line in robot.cells("neighbours")][:6] == [
        "0.1000",
        "0.1414",
        "0.2236",
        "0.2236",
        "0.2236",
        "0.2828",
    ]
    assert (robot["answer"].text(), robot["sentence"].text()) == ("B", "3 of its 5 nearest neighbours are B.")
    robot.type("k", 3)
    assert [line[4] for line in robot.cells("neighbours")] == ["33.3%", "33.3%", "11.1%", "11.1%", "11.1%", "–"]
    assert robot["sentence"].text() == "B gets 78% of the vote. 3 equally near rows share the last place."
    robot.type("k", 5)
    robot.choose("scaling", "Standardise")
    robot.choose("weights", "Optimal")
    assert (robot["answer"].text(), robot["k"].maximum()) == ("B", 13)


@pytest.mark.parametrize("key", examples())
def test_each_example_opens_with_its_note_and_fits_the_screen(robot, key):
    robot.act("show_data")
    robot.act(key)
    assert robot["example_note"].text() == examples()[key].note
    assert robot.window.size().toTuple() == (1366, 768)
    assert (
        float(robot["r2"].text()) > 0.7
        if key == "penguin_mass"
        else np.trace(robot.matrix()) > 0.8 * np.sum(robot.matrix())
    )
    assert key != "breast_cancer" or robot.matrix() == [[88, 2], [5, 48]]


def test_after_a_burst_of_changes_only_the_last_shows(robot):
    def on_screen():
        return (
            robot.matrix(),
            robot.cells("neighbours"),
            robot.cells("predictions"),
            robot.plot.regions.picture.colours.tobytes(),
        )

    robot.choose("metric", "Manhattan")
    robot.type("k", 9)
    expected = on_screen()
    robot.act("undo")
    robot.act("undo")
    assert on_screen() != expected
    for step in range(40):
        robot["metric"].setCurrentIndex(step % 6)
        robot["k"].setValue(200 - step)
        spin(step % 3)
    robot["metric"].setCurrentText("Manhattan")
    robot["k"].setValue(9)
    robot.wait()
    assert on_screen() == expected


def test_every_change_can_be_undone_and_redone(robot):
    def on_screen():
        return (
            robot.document,
            robot.matrix(),
            robot.cells("query"),
            robot.ticked(),
            robot["k"].value(),
            robot["x_axis"].currentText(),
        )

    states = [on_screen()]
    for change in (
        lambda: robot.tick("body_mass_g"),
        lambda: robot.choose("x_axis", "body_mass_g"),
        lambda: robot.drag(QPoint(12, 10), QPoint(90, 10), widget=robot["k_slider"]),
        lambda: robot.type_value("body_mass_g", "5200,5"),
        lambda: robot.choose("target", "sex"),
        lambda: robot.type("seed", 7),
        lambda: robot.act("moons"),
    ):
        change()
        assert on_screen() != states[-1]
        states.append(on_screen())
    assert ["body_mass_g", "5200.5"] in states[4][2]
    for state in states[-2::-1]:
        robot.act("undo")
        assert on_screen() == state
    for state in states[1:]:
        robot.act("redo")
        assert on_screen() == state


def test_all_and_none_act_on_the_filtered_features(robot):
    robot["feature_filter"].setText("BILL")
    robot.click("all_features")
    assert robot.ticked() == ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
    robot.click("no_features")
    assert robot.document.features == ("flipper_length_mm",)


def test_a_cell_of_the_matrix_selects_its_rows_everywhere(robot):
    out = pd.read_csv(robot.export())
    expected = out.index[(out.split == "test") & (out.species == "Chinstrap") & (out.predicted == "Adelie")].tolist()
    robot.click_cell("confusion", 1, 0)
    assert len(expected) > 1 and robot.plot.selected.dots.rows.tolist() == expected
    for table in (robot["data"], robot["predictions"]):
        lines = [index.row() for index in table.selectionModel().selectedRows()]
        assert [int(table.model().headerData(line, Qt.Orientation.Vertical)) - 1 for line in lines] == expected
    robot.act("deselect")
    assert not robot["data"].selectionModel().hasSelection() and not robot["confusion"].selectedIndexes()


def test_tables_sort_and_copy(robot):
    robot.act("show_data")
    header = robot["data"].horizontalHeader()
    for _ in range(2):
        robot.click(header.viewport(), QPoint(header.sectionPosition(5) + 20, 12))
    assert [line[5] for line in robot.cells("data", 3)] == ["6300", "6050", "6000"]
    robot.click_cell("data", 0, 0)
    robot.act("copy")
    assert QApplication.clipboard().text().splitlines()[1] == "Gentoo\tBiscoe\t49.2\t15.2\t221\t6300\tmale\t2007"
    assert robot.cells("query") == [["bill_length_mm", "49.2"], ["flipper_length_mm", "221"]]


def test_files_arrive_by_drop_by_the_recent_list_and_on_the_command_line(robot, tmp_path):
    path = tmp_path / "few & far.csv"
    path.write_text(FEW_ROWS)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    robot.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    robot.wait()
    assert robot.ticked() == ["x", "y"]
    robot.act("moons")
    robot.act(str(path))
    assert robot["target"].currentText() == "kind"
    for file, target, complaints in ((path, "kind", 0), (tmp_path / "absent.csv", "species", 1)):
        second = Robot(tmp_path, file)
        assert second["target"].currentText() == target
        assert sum("no such file" in notice for notice in second.notices()) == complaints
        second.close()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda robot: robot.open_text(""), "is empty"),
        (lambda robot: robot.open(robot.folder), "is a folder"),
        (lambda robot: robot.open_text("a,b,c\n1,2,x\n3,4,x\n5,6,x\n"), "only one class"),
        (lambda robot: robot.click("no_features"), "No feature is ticked"),
        (lambda robot: robot.export("nowhere/out.csv"), "does not exist"),
        (lambda robot: robot.type_value("bill_length_mm", "long"), "‘long’ is not a number"),
    ],
)
def test_bad_input_names_its_cause_and_the_work_stays(robot, mistake, cause):
    before = robot.matrix(), robot.cells("neighbours")
    mistake(robot)
    assert cause in robot.notices()[0]
    assert (robot.matrix(), robot.cells("neighbours")) == before


def test_a_result_that_no_longer_answers_the_settings_is_faded_and_cannot_be_exported(robot):
    robot.click("no_features")
    assert robot.window.confusion_panel.veil.isVisible() and not robot.window.commands.export.isEnabled()
    robot.remedy("Undo")
    assert not robot.window.confusion_panel.veil.isVisible() and not robot.notices()


def test_typed_numbers_mean_what_the_user_meant(robot):
    robot.type("k", 300)
    robot.tick("body_mass_g")
    robot.type_value("body_mass_g", "4,500")
    robot.type_value("bill_length_mm", "44,125")
    assert (robot["k"].value(), dict(robot.cells("query"))["body_mass_g"], robot.cells("query")[0][1]) == (
        250,
        "4500",
        "44.125",
    )


def test_fewer_rows_than_k(robot):
    robot.open_text(FEW_ROWS)
    assert (robot["k"].value(), robot["k"].maximum()) == (3, 3)
    assert "K is 3 and not 5, since there are only 3 rows to learn from." in robot.notices()


def test_gaps_are_filled_or_dropped_and_rows_without_a_target_are_predicted(robot):
    frame = example("moons")
    frame.loc[[3, 4], "x"], frame.loc[10, "moon"] = np.nan, np.nan
    robot.open_text(frame.to_csv(index=False))
    assert pd.read_csv(robot.export()).note.dropna().to_dict() == {3: "gap filled", 4: "gap filled"}
    robot.remedy("Drop these rows")
    out = pd.read_csv(robot.export())
    assert out.split[[3, 4, 10]].tolist() == ["left out", "left out", "unlabelled"]
    assert out.predicted[[3, 4, 10]].notna().tolist() == [False, False, True]
    robot.remedy("Show")
    assert robot["predictions"].isVisible() and robot["predictions"].chosen_rows().tolist() == [10]


def test_slow_work_shows_progress_and_can_be_cancelled_and_resumed(robot, monkeypatch):
    def endless(_study):
        while True:
            checkpoint(0.5)
            threading.Event().wait(0.005)

    with monkeypatch.context() as patch:
        patch.setattr("knn_desktop.controllers.analysis.score", endless)
        robot["k"].setValue(1)
        for _ in range(200):
            spin(25)
            if robot["progress"].isVisible():
                break
        assert robot.window.confusion_panel.veil.isVisible()
        robot.click("cancel")
    assert robot.notices()[0].startswith("Stopped") and not robot["progress"].isVisible()
    robot.remedy("Resume")
    assert not robot.notices() and not robot.window.confusion_panel.veil.isVisible()


def test_an_unexpected_error_is_logged_and_shown_and_the_window_carries_on(robot, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr("knn_desktop.controllers.analysis.score", lambda _study: 1 / 0)
        robot.type("k", 3)
    (log,) = tmp_path.rglob("errors.log")
    assert "ZeroDivisionError" in robot.notices()[0] and "Traceback" in log.read_text()
    log.unlink()
    robot.type("k", 4)
    assert not robot.notices() and not robot.window.confusion_panel.veil.isVisible()


@pytest.mark.parametrize("lane", ["data", "pinned", "space", "score", "chart"])
def test_whatever_is_cancelled_can_be_resumed(robot, monkeypatch, lane):
    jobs, stream, held = robot.desktop.jobs, robot.desktop.jobs.stream, []

    def hold_once(own, doing, work, *arguments, **options):
        def held_until_cancelled():
            if not held:
                held.append(own)
                while True:
                    time.sleep(0.002)
                    checkpoint(0)
            return work()

        stream(own, doing, held_until_cancelled if own == lane else work, *arguments, **options)

    wine = examples()["wine"].open()
    robot.tick("body_mass_g")
    robot.act("show_space")
    monkeypatch.setattr(jobs, "stream", hold_once)
    robot.desktop.workspace.open(replace(wine, pin=Pin.of(wine.with_settings(k=1))) if lane != "space" else wine, "")
    while not (held and robot["cancel"].isVisible()):
        spin(20)
    robot.click("cancel")
    robot.remedy("Resume")
    assert robot["data"].model().rowCount() == len(robot.plot.rows.dots.rows) == 178
    assert np.sum(robot.matrix()) == len(robot.desktop.analysis.evaluation.own.rows)
    assert len(robot["space"].rows.dots.rows) == 178 if lane == "space" else "K = 1" in robot["pinned_title"].text()
