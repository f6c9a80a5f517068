"""Import options, pasting and a second file, in the real window."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QLabel
from sklearn.metrics import confusion_matrix

from tests.support import DATA, example

INPUTS = DATA / "inputs"


def open_dialogs(robot):
    return [dialog.objectName() for dialog in robot.window.findChildren(QDialog) if dialog.isVisible()]


def predict(robot, frame):
    frame.to_csv(robot.folder / "new.csv", index=False)
    robot.open(robot.folder / "new.csv", "predict")


def test_a_repaired_file_opens_without_a_question_and_the_notice_undoes_the_repair(robot):
    robot.open(INPUTS / "labels_case_and_space.csv")
    assert not open_dialogs(robot) and len(robot.matrix()) == 2
    robot.remedy("Keep them apart")
    assert len(robot.matrix()) > 2


def test_import_options_open_by_themselves_for_an_unreadable_file(robot):
    robot.open(INPUTS / "ragged_long_row.csv")
    assert open_dialogs(robot) == ["import_options"] and not robot["confirm"].isEnabled()
    assert "Line 7" in robot["import_verdict"].text() and robot.cells("import_preview")[6] == ["4,5,31.2,dog"]
    robot.click("import_skip_bad_rows")
    robot.click("confirm")
    assert len(robot.cells("data")) == 11 and "(line 7)" in robot.notices()[0]


def test_a_column_can_be_ordered_and_reload_keeps_that_and_the_settings(robot):
    text = "size,x,kind\n" + "small,1.5,a\nlarge,2.5,b\nmedium,4,b\nsmall,0.5,a\n" * 4
    robot.open_text(text)
    robot.type("k", 3)
    robot.act("import")
    assert robot.cells("import_preview")[:2] == [["category", "number", "category"], ["small", "1.5", "a"]]
    robot.click_cell("import_preview", 0, 0)
    robot.act("type_ordered")
    robot.click("level_down")
    robot.click("level_down")
    robot["levels"].setCurrentRow(0)
    robot.click("level_down")
    robot["order_dialog"].accept()
    robot.wait()
    assert robot.cells("import_preview")[0][0] == "ordered"
    robot.click("confirm")
    (robot.folder / "table.csv").write_text(text + "large,9,b\n")
    robot.act("reload")
    size = robot.document.table.frame["size"]
    assert (len(size), list(size.cat.categories), robot["k"].value()) == (17, ["small", "medium", "large"], 3)


def test_another_sheet_can_be_chosen(robot):
    robot.open(INPUTS / "two_sheets_and_title.xlsx")
    robot.remedy("Import options…")
    before = robot.cells("import_preview")
    assert robot["import_sheet"].currentText() == "Auto: Dados" and not robot["import_encoding"].isVisible()
    robot.choose("import_sheet", robot["import_sheet"].itemText(1))
    assert robot.cells("import_preview") != before


def test_a_table_can_be_pasted_and_copies_back_as_text(robot):
    QApplication.clipboard().setText("nota\t=soma\r\n7,5\t+sim\r\n2,5\tnão\r\n8,0\t+sim\r\n3,5\tnão\r\n")
    robot.act("paste")
    assert robot.cells("data")[0] == ["7.5", "+sim"]
    robot.act("show_data")
    robot.act("copy")
    assert QApplication.clipboard().text().splitlines()[:2] == ["nota\t'=soma", "7.5\t'+sim"]


def test_markup_shows_literally(robot):
    robot.open(INPUTS / "html_cells.csv")
    robot.choose("x_axis", "<u>size</u>")
    assert robot.plot.getAxis("bottom").label.toPlainText().strip() == "<u>size</u>"
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in robot.window.findChildren(QLabel))
    tips = [robot["confusion"].model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole), robot["vote"].toolTip()]
    assert all("&lt;" in tip and "<b>" not in tip for tip in tips)


def test_a_second_file_is_predicted_by_the_model_on_screen(robot):
    new = example("penguins")[::6].reset_index(drop=True)
    new["bill_length_mm"] += 1.5
    new.loc[0, "species"] = "Emperor"
    predict(robot, new)
    assert robot["predictions"].isVisible() and len(robot.cells("predictions")) == len(new)
    out = pd.read_csv(robot.export())
    assert out.predicted.tolist() == robot.desktop.analysis.study.model.predict(new).predicted.tolist()
    assert (
        robot.matrix()
        == confusion_matrix(out.species, out.predicted, labels=["Adelie", "Chinstrap", "Gentoo", "Emperor"]).tolist()
    )

    robot.act("show_map")
    row = int(new.bill_length_mm.idxmax())
    robot.click_map(*new.loc[row, ["bill_length_mm", "flipper_length_mm"]])
    assert robot["answer"].text() == out.predicted[row] and f"New row {row + 1} " in robot["sentence"].text()
    robot.remedy("Learn from all rows")
    assert len(robot.desktop.analysis.study.model.rows) == 333
    robot.choose("scored_rows", "This table")
    assert np.sum(robot.matrix()) == len(pd.read_csv(robot.export())) == 333
    robot.act("close_new")
    assert not robot["scored_rows"].isVisible() and len(robot.plot.rows.dots.rows) == 333


def test_an_absent_feature_can_be_matched_by_hand(robot):
    predict(robot, example("penguins")[:7])
    predict(robot, pd.DataFrame({"beak": [38.0, 50.0], "Flipper_Length_mm": [190, 225]}))
    assert "no column ‘bill_length_mm’" in robot.notices()[0] and robot["predictions"].model().rowCount() == 7
    robot.remedy("Match by hand…")
    robot.choose("match_bill_length_mm", "beak")
    robot.click("confirm")
    assert [line[0] for line in robot.cells("predictions")] == ["Adelie", "Gentoo"]


def test_neighbours_in_an_export_leave_the_row_itself_out(robot):
    robot.act("points")
    robot.act("with_neighbours")
    out = pd.read_csv(robot.export())
    assert not (out.filter(like="_row").to_numpy() == np.arange(1, 15)[:, None]).any()
    assert out.neighbour_1_distance.round(6).tolist()[:3] == [0.1, 0.1, 0.1]


def test_an_export_asks_before_it_replaces_its_source(robot, monkeypatch):
    robot.open_text(example("moons").to_csv(index=False))
    before, questions = (robot.folder / "table.csv").read_bytes(), []
    monkeypatch.setattr("knn_desktop.views.dialogs.confirm", lambda _parent, question, _yes: questions.append(question))
    assert robot.export("table.csv").read_bytes() == before and "came from" in questions[0]
