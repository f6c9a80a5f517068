"""The 37 awkward files, each against the reading that tests/data/inputs/expected.json gives."""

import json
import re
from pathlib import Path

import pytest

import knn_desktop as knn

INPUTS = Path(__file__).parent / "data" / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
REFUSALS = {
    "ragged_long_row.csv": "Line 7 has 4 fields where the header has 3",
    "ragged_short_row.csv": "Line 7 has 2 fields where the header has 3",
    "empty.csv": "is empty",
    "header_only.csv": "column names but no rows",
    "picture_named_csv.csv": "is binary",
}
WARNINGS = {
    "error cells read as missing": "not (a )?number",
    "not a number, read as missing": "not a number",
    "infinite values read as missing": "infinite",
    "lines above the header were skipped": "above the table",
    "columns were renamed": "renamed",
    "labels differ only by case": "only in capitals",
    "row without a class": "has no",
}


def test_every_file_has_an_expectation():
    assert len(EXPECTED) == 37
    assert {name for name, expected in EXPECTED.items() if "refuse" in expected} == set(REFUSALS)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in REFUSALS])
def test_file_is_read_right(name):
    expected = EXPECTED[name]
    table = knn.read_table(INPUTS / name)
    frame = table.frame
    assert len(frame) == expected["rows"]
    ours = dict(zip(expected["columns"], frame.columns, strict=True))
    assert all(ours[column] == column for column in ours if column not in expected.get("generated_names", []))
    assert table.target == ours[expected["target"]]
    assert {column: frame[ours[column]].isna().sum() for column in ours} == expected["missing"]

    left_out = {ours[column] for column in expected.get("not_features", [])}
    assert set(table.features) == set(frame.columns) - left_out - {table.target}
    assert {column for column in frame if frame[column].dtype.kind in "if"} - left_out == {
        ours[c] for c in expected["numeric"]
    }
    assert {column: frame[ours[column]].sum() for column in expected["sums"]} == pytest.approx(
        expected["sums"], rel=1e-9
    )
    if expected["classes"]:
        assert {str(label): count for label, count in frame[table.target].value_counts().items()} == expected["classes"]
    for column, span in expected.get("dates", {}).items():
        assert [str(frame[column].min().date()), str(frame[column].max().date())] == span
    for cell in expected.get("cells", []):
        assert frame[cell["column"]].iloc[cell["row"] - 1] == cell["text"]
    for warning in expected.get("warn", []):
        assert any(
            re.search(WARNINGS[warning["about"]], notice)
            and warning.get("column", "") in notice
            and warning.get("text", "") in notice
            for notice in table.notices
        ), table.notices


@pytest.mark.parametrize(("name", "cause"), REFUSALS.items())
def test_file_is_refused_with_its_cause(name, cause):
    with pytest.raises(knn.InputError, match=cause):
        knn.read_table(INPUTS / name)
