"""Writes an Excel workbook in which text is always text, never a formula or a link."""

import datetime
import io
from collections.abc import Iterable
from functools import cache
from typing import Any, BinaryIO

import pandas as pd
import xlsxwriter

from knn_desktop.notices import InputError
from knn_desktop.tables.columns import kind_of
from knn_desktop.tables.numbers import CODE, PLAIN, other_mark, parse_number
from knn_desktop.tables.options import NUMBER
from knn_desktop.tables.table import Table
from knn_desktop.text import tr

# Excel's own limits.
MOST_ROWS, MOST_CHARACTERS = 1_048_575, 32_767


def write_xlsx(
    file: BinaryIO, names: list[str], table: Table, added: pd.DataFrame, blocks: Iterable[tuple[slice, list[list[Any]]]]
) -> None:
    if len(added) > MOST_ROWS:
        raise InputError(tr("An Excel sheet holds at most {most:,} rows. Export as CSV instead.", most=MOST_ROWS))
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"constant_memory": True}) as book:
        sheet = _Sheet(book, names)
        for rows, originals in blocks:
            columns = [
                _as_numbers(cells, table.used.decimal or ".") if table.used.separator and _is_numeric(column) else cells
                for cells, (_, column) in zip(originals, table.frame.items(), strict=True)
            ]
            columns += [column.iloc[rows].astype(object).fillna("").tolist() for _, column in added.items()]
            for row, cells in enumerate(zip(*columns, strict=True), rows.start + 1):
                for position, cell in enumerate(cells):
                    sheet.write(row, position, cell)
    file.write(packed.getbuffer())


class _Typed(float):
    """A number, and the Excel format that shows it as it was typed."""

    pattern = ""


class _Sheet:
    def __init__(self, book: Any, names: list[str]) -> None:
        self._sheet = book.add_worksheet("Predictions")
        self._format = cache(lambda pattern: book.add_format({"num_format": pattern}))
        self._sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for position, name in enumerate(names):
            self._sheet.set_column(position, position, min(40, max(11, len(name) + 2)))
            self._sheet.write_string(0, position, name, bold)

    def write(self, row: int, position: int, cell: object) -> None:
        if isinstance(cell, str):
            if len(cell) > MOST_CHARACTERS:
                raise InputError(tr("A cell in row {row} is longer than Excel allows. Export as CSV instead.", row=row))
            # The library takes a string of this one form for ready-made markup.
            if cell.startswith("<r>") and cell.endswith("</r>"):
                self._sheet.write_rich_string(row, position, cell[:1], cell[1:2], cell[2:])
            elif cell:
                self._sheet.write_string(row, position, cell)
        elif isinstance(cell, _Typed) and cell.pattern:
            self._sheet.write_number(row, position, cell, self._format(cell.pattern))
        elif isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
            day = "yyyy-mm-dd" if isinstance(cell, datetime.date) else ""
            time = "" if type(cell) is datetime.date else "hh:mm:ss"
            self._sheet.write_datetime(row, position, cell, self._format(f"{day} {time}".strip()))
        else:
            self._sheet.write(row, position, cell)


def _is_numeric(column: "pd.Series[Any]") -> bool:
    return kind_of(column) == NUMBER or (
        isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype.kind == "i"
    )


def _as_numbers(cells: list[str], decimal: str) -> list[Any]:
    """Plain numbers become numbers. A column typed as 12,5% or R$ 3,00 stays as it was typed."""
    typed: list[Any] = []
    for cell in cells:
        text = cell.strip()
        number = _Typed(parse_number(text, decimal))
        if not abs(number) < 1e300 or CODE.fullmatch(text):
            typed.append(cell)
        elif PLAIN[decimal].fullmatch(text):
            decimals = 0 if "e" in text.lower() else len(text.partition(decimal)[2])
            number.pattern = "0." + "0" * decimals if decimals else ""
            typed.append(number)
        elif PLAIN[other_mark(decimal)].fullmatch(text):
            # As text, 65.315 would no longer say that its point is a thousands mark.
            number.pattern = "#,##0"
            typed.append(number)
        else:
            return cells
    return typed
