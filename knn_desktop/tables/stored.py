"""A table inside a project file. Its values are stored as they were read, so no later guess can change them."""

import csv
import io
import json
import zipfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.notices import Notice, Remedy
from knn_desktop.progress import checkpoint
from knn_desktop.tables import limits
from knn_desktop.tables.columns import kind_of
from knn_desktop.tables.formulas import guard_all, unguard
from knn_desktop.tables.grid import Declared, Grid, original_text
from knn_desktop.tables.memory import table_of
from knn_desktop.tables.options import CATEGORY, DATE, NUMBER, ORDERED, TEXT, ImportOptions
from knn_desktop.tables.table import Origin, Table
from knn_desktop.tables.writing import csv_dialect, csv_text

_LAYOUTS = {"float": "<f8", "integer": "<i8", DATE: "<M8[us]", CATEGORY: "<i4", ORDERED: "<i4"}


@dataclass
class StoredGrid(Grid):
    """The cells as they were in the source, kept as CSV with a header."""

    data: bytes

    def originals(self) -> Iterator[list[list[Any]]]:
        rows = csv.reader(
            io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8", newline=""), delimiter=self.used.separator or ","
        )
        next(rows)
        while block := list(islice(rows, 20_000)):
            yield [list(map(unguard, column)) for column in zip(*block, strict=True)]


def store_table(archive: zipfile.ZipFile, folder: str, table: Table) -> dict[str, Any]:
    """Write the table's data into the archive, and return its description."""
    columns: list[dict[str, Any]] = []
    for position, (name, column) in enumerate(table.frame.items()):
        checkpoint(position / table.frame.shape[1] / 2)
        kind = kind_of(column)
        kind = ("integer" if column.dtype.kind == "i" else "float") if kind == NUMBER else kind
        columns.append({"name": name, "type": kind, "named": bool(table.grid.names[table.positions[position]].strip())})
        if kind == TEXT:
            archive.writestr(
                f"{folder}/{position}.json", json.dumps(column.astype(object).where(column.notna(), None).tolist())
            )
            continue
        if kind in (CATEGORY, ORDERED):
            columns[-1]["levels"], column = column.cat.categories.tolist(), column.cat.codes
        archive.writestr(f"{folder}/{position}.bin", column.to_numpy().astype(_LAYOUTS[kind]).tobytes())
    archive.writestr(f"{folder}/lines.bin", table.grid.lines.astype("<i8").tobytes())

    separator, decimal = csv_dialect(table)
    if not table.is_edited:
        with archive.open(f"{folder}/cells.csv", "w", force_zip64=True) as cells:
            cells.write(csv_text([[name] for name in guard_all(list(table.frame.columns))], separator).encode())
            for block in table.originals():
                checkpoint(0.5)
                texts = (
                    block if table.used.separator else [[original_text(cell) for cell in column] for column in block]
                )
                cells.write(csv_text(list(map(guard_all, texts)), separator).encode())
    notices = [
        {"text": notice, "remedy": notice.remedy and notice.remedy.name, "subject": notice.subject}
        for notice in table.notices
        if notice.remedy != Remedy.SHOW_ROWS
    ]
    described = {
        "name": table.origin.name,
        "rows": len(table.frame),
        "columns": columns,
        "separator": separator,
        "decimal": decimal,
    }
    roles = {"target": table.target, "features": table.features, "split_columns": table.split_columns}
    return described | roles | {"options": asdict(table.options), "notices": notices}


def restore_table(archive: zipfile.ZipFile, folder: str, described: dict[str, Any]) -> Table:
    rows, columns = described["rows"], described["columns"]
    limits.check_shape(rows, len(columns))
    frame = pd.DataFrame(
        {
            str(column["name"]): _column(archive, f"{folder}/{position}", column)
            for position, column in enumerate(columns)
        }
    )
    lines = np.frombuffer(archive.read(f"{folder}/lines.bin"), "<i8")
    if (
        frame.shape != (rows, len(columns))
        or len(lines) != rows
        or not {described["target"], *described["features"], *described["split_columns"]} <= set(frame.columns)
    ):
        raise ValueError("The columns do not fit their description.")
    table = table_of(
        frame,
        str(described["name"]),
        described["target"],
        list(described["features"]),
        list(described["split_columns"]),
    )
    notices = [
        Notice(
            each["text"],
            each["remedy"] and Remedy[each["remedy"]],
            tuple(each["subject"]) if isinstance(each["subject"], list) else each["subject"],
        )
        for each in described["notices"]
    ]
    # Import options now apply to the stored cells, which are always UTF-8 under a header.
    used = replace(
        ImportOptions(**described["options"]),
        encoding="utf-8",
        separator=described["separator"],
        decimal=described["decimal"],
        header=1,
        sheet=None,
    )
    table = replace(table, notices=notices, options=used, used=used)
    if f"{folder}/cells.csv" not in archive.namelist():
        return table
    data = archive.read(f"{folder}/cells.csv")
    grid = StoredGrid(
        [str(each["name"]) * bool(each["named"]) for each in columns], lines, [], used, Declared(), [], [], data
    )
    return replace(table, grid=grid, origin=Origin(table.origin.name, data=data))


def _column(archive: zipfile.ZipFile, name: str, described: dict[str, Any]) -> Any:
    kind = described["type"]
    if kind == TEXT:
        return pd.array(json.loads(archive.read(f"{name}.json")), dtype="str")
    values = np.frombuffer(archive.read(f"{name}.bin"), _LAYOUTS[kind])
    return (
        pd.Categorical.from_codes(values, pd.Index(described["levels"]), kind == ORDERED)
        if kind in (CATEGORY, ORDERED)
        else values
    )
