"""Opens a sheet of an xlsx, xls or ods workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.parallel import chunks
from knn_desktop.progress import checkpoint
from knn_desktop.tables import limits
from knn_desktop.tables.grid import SAMPLE_ROWS, Cells, Declared, FileGrid, Numbers, original_text
from knn_desktop.tables.layout import Row, count_footer, find_layout
from knn_desktop.tables.numbers import NumberStyle
from knn_desktop.tables.options import NO_HEADER, ImportOptions
from knn_desktop.text import listed, quoted, tr

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


@dataclass
class SheetGrid(FileGrid):
    # Column by column, as stored: numbers, dates, text, and "" for an empty cell.
    values: list[list[Any]]

    def columns(self, numeric: set[int], style: NumberStyle) -> list[Numbers | Cells]:
        return [_column(values, position in numeric) for position, values in enumerate(self.values)]

    def originals(self) -> Iterator[list[list[Any]]]:
        for part in chunks(len(self.lines), 20_000):
            yield [column[part] for column in self.values]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheet_names(data: bytes) -> list[str]:
    with _opened(data) as book:
        return _worksheets(book)


def open_workbook(data: bytes, options: ImportOptions) -> SheetGrid:
    with _opened(data) as book:
        names = _worksheets(book)
        sheet = _choose_sheet(book, names, options.sheet)
    limits.check_shape(sheet.height, sheet.width)

    rows, lines = _filled_rows(sheet)
    top = [Row(line, list(map(original_text, row))) for line, row in zip(lines[:SAMPLE_ROWS], rows, strict=False)]
    layout = find_layout(top, options.header)
    bottom = [Row(line, list(map(original_text, row))) for line, row in zip(lines[-30:], rows[-30:], strict=True)]
    footer, footer_notices = count_footer(bottom, layout.body)
    body = slice(lines.index(layout.body[0].line), len(rows) - footer)

    notices = [*layout.notices, *footer_notices]
    if len(names) > 1 and options.sheet is None:
        text = tr("The workbook has {count} sheets, and this is {name}.", count=len(names), name=quoted(sheet.name))
        notices.insert(0, Notice(text, Remedy.IMPORT_OPTIONS))
    return SheetGrid(
        names=layout.header.cells if layout.header else [""] * len(rows[0]),
        lines=np.array(lines[body]),
        # Stored numbers say nothing about the decimal mark of those typed as text.
        sample=[[cell if isinstance(cell, str) else "" for cell in row] for row in rows[body][:SAMPLE_ROWS]],
        used=replace(options, sheet=sheet.name, header=layout.header.line if layout.header else NO_HEADER),
        declared=Declared(),
        notices=notices,
        sheets=names,
        values=[[row[position] for row in rows[body]] for position in range(len(rows[0]))],
    )


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(_ZIP):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        text = tr("It is not a workbook that can be opened. It may be damaged, or protected by a password.")
        raise InputError(text) from None


def _worksheets(book: CalamineWorkbook) -> list[str]:
    return [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _choose_sheet(book: CalamineWorkbook, names: list[str], wanted: str | None) -> CalamineSheet:
    """The sheet asked for, or else the first that is not dwarfed by another, as a cover or a page of notes is."""
    if wanted is not None:
        if wanted not in names:
            text = tr("The workbook has no sheet {name}. It has {all}.", name=quoted(wanted), all=listed(names, 9))
            raise InputError(text, Remedy.IMPORT_OPTIONS)
        return book.get_sheet_by_name(wanted, load_merged_cells=False)
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False)
        for name in [name for name in names if name not in hidden] or names
    ]
    if not sheets:
        raise InputError(tr("The file is empty."))
    sizes = [sheet.height * (sheet.width - 0.9) for sheet in sheets]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if size * 4 >= max(sizes))


def _filled_rows(sheet: CalamineSheet) -> tuple[list[list[Any]], list[int]]:
    rows, lines = [], []
    if sheet.start is not None:
        for line, row in enumerate(sheet.iter_rows(), 1):
            if any(not isinstance(cell, str) or cell.strip() for cell in row):
                rows.append(row)
                lines.append(line)
            if line % 5000 == 0:
                checkpoint(min(1.0, line / sheet.height))
    return rows, lines


def _column(values: list[Any], numeric: bool) -> Numbers | Cells:
    is_stored = [type(value) in (float, int) for value in values]
    stored = np.array([value if flag else np.nan for value, flag in zip(values, is_stored, strict=True)], dtype=float)
    if numeric and sum(is_stored) + values.count("") == len(values):
        return stored
    cells = Cells.of([original_text(value) for value in values])
    known = np.full(len(cells.texts), np.nan)
    known[cells.codes[is_stored]] = stored[is_stored]
    return Cells(cells.codes, cells.texts, known)


def _check_size(archive: zipfile.ZipFile) -> None:
    limits.check_bytes(sum(member.file_size for member in archive.infolist()))
    # The library lays out a sheet's whole rectangle in memory, which one stray cell far from the table makes enormous.
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                claimed = _extent(re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096)))
            if claimed[0] * claimed[1] > limits.MOST_CELLS:
                limits.check_shape(*_extent(re.findall(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', archive.read(name))))


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    """The last row and column among cell addresses such as (b"AB", b"12")."""
    letters = max((letters for letters, _ in cells), key=lambda letters: (len(letters), letters), default=b"")
    column = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in cells), default=0), column
