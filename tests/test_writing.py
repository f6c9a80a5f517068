"""Predicting a second file, and what the export holds."""

import csv
import errno
import json
import os

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knn_desktop as knn
from knn_desktop.tables.writing import write_table
from tests.support import DATA, example, shares

FEATURES = ["island", "bill_length_mm", "flipper_length_mm"]
READABLE = [
    name for name, entry in json.loads((DATA / "inputs/expected.json").read_bytes()).items() if "refuse" not in entry
]


@pytest.fixture(scope="module")
def model():
    return knn.fit(example("penguins"), "species", FEATURES)


@pytest.fixture
def predict(model, tmp_path):
    def run(text, name="out.csv", **options):
        (tmp_path / "new.csv").write_text(text, encoding="utf-8")
        return knn.predict_file(model, tmp_path / "new.csv", tmp_path / name, **options), tmp_path / name

    return run


def cells(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


@pytest.mark.parametrize(
    "save",
    [
        lambda frame: frame.iloc[:, ::-1].rename(columns=lambda name: f" {name.upper()} ").to_csv(sep=";", decimal=","),
        lambda frame: frame.assign(island=frame.island.str.lower())[FEATURES].to_csv(index=False),
        lambda frame: frame.to_csv(index=False, header=False),
        lambda frame: frame.drop(columns="species").to_csv(index=False, header=False),
        lambda frame: frame[FEATURES].to_csv(index=False, header=False, sep="\t"),
    ],
)
@pytest.mark.parametrize("rows", [slice(0, 1), slice(0, 333, 9)])
def test_columns_are_matched_by_name_or_by_position(model, predict, save, rows):
    frame = example("penguins")[rows]
    result, _ = predict(save(frame))
    np.testing.assert_array_equal(shares(result.frame), shares(model.predict(frame)))
    assert any("in order" in notice for notice in result.notices) == ("mm" not in save(frame).lower())


def test_an_absent_feature_is_named_and_never_filled_in(predict, tmp_path):
    text = "island,bill,flipper_length_mm\nDream,50,195\nDream,38,190\n"
    with pytest.raises(knn.InputError, match="no column ‘bill_length_mm’"):
        predict(text)
    with pytest.raises(knn.InputError, match=r"‘bill_length_mm’ in .* holds nothing"):
        predict("island,bill_length_mm,flipper_length_mm\nDream,long,195\nDream,,190\n")
    with pytest.raises(knn.InputError, match="no header"):
        predict("50,195\n38,190\n")
    assert not (tmp_path / "out.csv").exists()
    assert predict(text, columns={"bill_length_mm": "bill"})[0].frame.predicted.tolist() == ["Chinstrap", "Adelie"]


def test_doubtful_rows_are_marked_and_known_classes_are_scored(predict):
    result, _ = predict(
        "species,island,bill_length_mm,flipper_length_mm\nadelie,Dream,38,190\nKing,Dream,,180\n,Atlantis,36,185\nAdelie,Biscoe,500,220\n"
    )
    assert result.frame.note.tolist() == [
        "",
        "gap filled",
        "unseen category + far from the training rows",
        "far from the training rows",
    ]
    assert result.frame.correct.astype(object).fillna("").tolist() == ["yes", "no", "", "no"]


BRAZILIAN = (
    ""
    "id;island;bill_length_mm;flipper_length_mm;preço;taxa;Predicted\n007;Dream;50,10;195;1.234,50;12,5%;=1+1\n008;Dream;45;196;-3;7%;-x\n"
)


def test_original_cells_come_back_in_the_sources_dialect_and_text_stays_text(predict):
    _, path = predict(BRAZILIAN, neighbours=True)
    header, first, second = cells(path, ";")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert header[6:9] == ["Predicted", "knn_predicted", "share_Adelie"] and header[-2:] == [
        "neighbour_5_row",
        "neighbour_5_distance",
    ]
    assert first[:8] == ["007", "Dream", "50,10", "195", "1.234,50", "12,5%", "'=1+1", "Chinstrap"]
    assert second[4:7] == ["-3", "7%", "'-x"] and second[-1].startswith("0,")
    assert example("penguins").species[int(first[-2]) - 1] == "Chinstrap"
    assert cells(predict(BRAZILIAN, plain=True)[1])[1][:7] == ["007", "Dream", "50.1", "195", "1234.5", "12.5", "'=1+1"]


def test_in_a_workbook_text_is_a_string_and_numbers_are_numbers(predict):
    sheet = openpyxl.load_workbook(predict(BRAZILIAN.replace("-x", "<r>&</r>"), "out.xlsx")[1]).active
    assert [cell.value for cell in sheet[2]][:10] == [
        "007",
        "Dream",
        50.1,
        195,
        "1.234,50",
        "12,5%",
        "=1+1",
        "Chinstrap",
        0,
        1,
    ]
    assert (sheet["G2"].data_type, sheet["C2"].number_format, sheet["G3"].value) == ("s", "0.00", "<r>&</r>")


@pytest.mark.parametrize("name", READABLE)
@pytest.mark.parametrize(("out", "plain"), [("out.csv", False), ("out.csv", True), ("out.xlsx", False)])
def test_the_awkward_files_survive_an_export(tmp_path, name, out, plain):
    table = knn.read_table(DATA / "inputs" / name)
    write_table(tmp_path / out, table, pd.DataFrame({"added": np.arange(len(table.frame)) / 8}), plain=plain)
    back = knn.read_table(tmp_path / out).frame
    if name == "r_write_csv2.csv":
        # R's NA comes back as R wrote it, and outside a file of R's that is a label.
        back = back.mask(back.astype(str) == "NA")
    assert back.pop("added").tolist() == [row / 8 for row in range(len(back))]
    assert back.astype(object).fillna("").to_dict("list") == table.frame.astype(object).fillna("").to_dict("list")


labels = st.text("=+-@'\t\r\n\",;aé<1", min_size=1, max_size=6).map(lambda text: text + "x")


@given(
    st.lists(labels, min_size=6, max_size=12), labels, st.sampled_from(["out.csv", "out.xlsx"]), st.sampled_from(",;\t")
)
def test_our_exports_read_back_equal_and_hold_no_formula(tmp_path, texts, name, out, separator):
    pd.DataFrame({"size": np.arange(len(texts)) - 2.5, "mass": 3}).to_csv(
        tmp_path / "in.csv", sep=separator, index=False
    )
    write_table(tmp_path / out, knn.read_table(tmp_path / "in.csv"), pd.DataFrame({name: texts}))
    back = knn.read_table(tmp_path / out).frame
    assert back.to_dict("list") == {
        "size": [row - 2.5 for row in range(len(texts))],
        "mass": [3] * len(texts),
        name.strip(): [text.strip() for text in texts],
    }
    if out == "out.csv":
        assert not any(row[2].startswith(tuple("=+-@\t\r")) for row in cells(tmp_path / out, separator))


@pytest.mark.parametrize(
    ("call", "code", "cause"),
    [("fsync", errno.ENOSPC, "disk is full"), ("replace", errno.EACCES, "open in another program")],
)
@pytest.mark.parametrize("out", ["out.csv", "out.xlsx"])
def test_a_failed_write_leaves_the_old_file(predict, tmp_path, monkeypatch, call, code, cause, out):
    def fail(*_):
        raise OSError(code, "refused")

    (tmp_path / out).write_text("precious")
    monkeypatch.setattr(os, call, fail)
    with pytest.raises(knn.InputError, match=cause):
        predict(BRAZILIAN, out)
    assert (tmp_path / out).read_text() == "precious"
    assert {path.name for path in tmp_path.iterdir()} == {"new.csv", out}


def test_the_source_is_not_replaced_unasked(predict, tmp_path):
    with pytest.raises(knn.InputError, match="is the file being predicted"):
        predict(BRAZILIAN, "new.csv")
    assert (tmp_path / "new.csv").read_text(encoding="utf-8") == BRAZILIAN
    assert len(cells(predict(BRAZILIAN, "new.csv", replace_source=True)[1], ";")[0]) > 7
