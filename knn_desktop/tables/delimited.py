"""Opens a text table: its encoding, its separator, and where its rows begin and end."""

import codecs
import io
import re
from dataclasses import dataclass, field, replace
from itertools import islice

import chardet
import clevercsv
import numpy as np

from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.tables import limits
from knn_desktop.tables.declarations import is_arff, read_arff_header, read_orange_header
from knn_desktop.tables.formulas import unguard
from knn_desktop.tables.grid import SAMPLE_ROWS, Declared
from knn_desktop.tables.layout import Row, count_footer, find_layout, usual_width
from knn_desktop.tables.options import NO_HEADER, ImportOptions
from knn_desktop.tables.records import Shape, Syntax, cut_into_blocks
from knn_desktop.tables.text_grid import QUOTED_NA, TextGrid
from knn_desktop.text import tr

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251"]
SEPARATORS = [",", ";", "\t", "|", " "]
SAMPLE_CELLS = 20_000
_SEPARATOR_LINE = re.compile(rb'"?sep=([ -~\t])"?[,;]*\r?\n', re.IGNORECASE)


@dataclass(frozen=True)
class _Start:
    """What the top of a file says about the rest."""

    syntax: Syntax
    names: list[str]
    shape: Shape
    body: list[Row]
    header_line: int
    declared: Declared = field(default_factory=Declared)
    notices: list[Notice] = field(default_factory=list)


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text of a file, and its encoding."""
    encoding = encoding or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise InputError(tr("The file is binary, not a table. Save the table as CSV or as an Excel workbook."))
    try:
        return data.decode(encoding), codecs.lookup(encoding).name
    except UnicodeError:
        raise InputError(
            tr("The file is not valid {name} text. Choose its encoding.", name=encoding), Remedy.IMPORT_OPTIONS
        ) from None


def open_text(data: bytes, options: ImportOptions) -> TextGrid:
    data, encoding = _as_utf8(data, options.encoding)
    written_by_r = bool(re.match(rb'"[^"\n]*"(?:[,; \t]"[^"\n]*")+\r?\n', data))
    if written_by_r:
        data = data[: data.index(b"\n")] + data[data.index(b"\n") :].replace(b'"NA"', f'"{QUOTED_NA}"'.encode())
    start = _arff_start(data) if is_arff(data) else _plain_start(data, options)
    first_line, line_count = start.body[0].line, data.count(b"\n")
    limits.check_shape(line_count - first_line + 1, start.shape.width)

    end, footer = _body_end(data, line_count, start)
    span = slice(sum(map(len, islice(io.BytesIO(data), first_line - 1))), end)
    blocks, skipped = cut_into_blocks(
        data, span, first_line, start.syntax, start.shape, skip_bad_rows=options.skip_bad_rows
    )
    if not blocks:
        raise InputError(tr("No row has as many fields as the header."), Remedy.IMPORT_OPTIONS)
    lines = np.concatenate([block.lines for block in blocks])
    return TextGrid(
        names=list(map(unguard, start.names)),
        lines=lines,
        sample=[row.cells for row in start.body if len(row.cells) == start.shape.width and row.line <= lines[-1]],
        used=replace(options, encoding=encoding, separator=start.syntax.separator, header=start.header_line),
        declared=start.declared,
        notices=[*start.notices, *skipped, *footer],
        sheets=[],
        blocks=blocks,
        separator=start.syntax.separator,
        written_by_r=written_by_r,
    )


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    text, encoding = decode(data, encoding)
    if "\0" in text:
        raise InputError(tr("The file is binary, or its encoding is not {name}.", name=encoding), Remedy.IMPORT_OPTIONS)
    if encoding != "utf-8":
        data = text.encode()
    del text
    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    # Excel for the Mac ends lines with a return alone, and a text-mode writer on Windows may double it.
    if b"\r" in data and re.search(rb"\r(?!\n)", data):
        data = re.sub(rb'("[^"]*")|\r+\n?', lambda found: found[1] or b"\n", data)
    return data if data.endswith(b"\n") else data + b"\n", encoding


def _first_rows(data: bytes, syntax: Syntax) -> list[Row]:
    rows, cells, filled = [], 0, 0
    for row in syntax.rows(data, 1):
        limits.check_shape(1, len(row.cells))
        rows.append(row)
        if row.filled:
            cells, filled = cells + len(row.cells), filled + 1
        if filled > SAMPLE_ROWS or (cells > SAMPLE_CELLS and filled > 60):
            break
    return rows


def _detect_syntax(data: bytes) -> Syntax:
    lines: list[str] = []
    for line in islice(filter(bytes.strip, io.BytesIO(data)), 100):
        lines.append(line.decode())
        if len(lines) > 5 and sum(map(len, lines)) > 30_000:
            break
    sample = "".join(lines)[:300_000]
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS) if sample else None
    separator = (dialect and dialect.delimiter) or max(SEPARATORS[:-1], key=sample.count)
    apostrophes = re.search(rf"(?:^|[{separator}])'[^'\n]+'(?:[{separator}]|\r?$)", sample, re.MULTILINE)
    return Syntax(separator, "'" if dialect and dialect.quotechar == "'" and apostrophes else '"')


def _plain_start(data: bytes, options: ImportOptions) -> _Start:
    announced = _SEPARATOR_LINE.match(data)
    separator = options.separator or (announced[1].decode() if announced else None)
    syntax = Syntax(separator) if separator else _detect_syntax(data)
    rows = _first_rows(data, syntax)[bool(announced) :]
    declared = read_orange_header(rows) if options.header in (None, 1) else None
    layout = find_layout([rows[0], *rows[3:]], rows[0].line) if declared else find_layout(rows, options.header)

    width = usual_width(layout.body)
    if layout.header is None:
        used = max(len(row.cells) - (not row.cells[-1].strip()) for row in layout.body if len(row.cells) == width)
        return _Start(syntax, [""] * width, Shape(width, used, None), layout.body, NO_HEADER, notices=layout.notices)
    names = layout.header.cells
    if len(names) == width - 1 and _has_row_names(layout.body, width):
        names = ["", *names]
    named = max(position for position, name in enumerate(names, 1) if name.strip())
    if width < named or any(
        cell.strip() for row in layout.body if len(row.cells) == width for cell in row.cells[len(names) :]
    ):
        width = len(names)
    names = (names + [""] * width)[:width]
    shape = Shape(width, named, layout.header)
    return _Start(syntax, names, shape, layout.body, layout.header.line, declared or Declared(), layout.notices)


def _has_row_names(body: list[Row], width: int) -> bool:
    """R's `write.table` puts a name before each row, and nothing above those names."""
    rows = [row.cells for row in body if len(row.cells) == width]
    firsts = [cells[0] for cells in rows]
    counted = not all(map(str.isdigit, firsts)) or len(rows) > 30 or firsts == sorted(firsts, key=int)
    return any(cells[-1].strip() for cells in rows) and len(set(firsts)) == len(rows) and counted


def _arff_start(data: bytes) -> _Start:
    header = read_arff_header(line.decode() for line in io.BytesIO(data))
    rest = b"".join(islice(io.BytesIO(data), header.data_line - 1, header.data_line + SAMPLE_ROWS))
    opening = re.search(rb"""(?:^|[,\t]\s*)(['"])""", rest, re.MULTILINE)
    separator = "\t" if rest.count(b"\t") > 2 * rest.count(b",") else ","
    syntax = Syntax(separator, opening[1].decode() if opening else "'", escape="\\", comment="%")
    body = [row for row in syntax.rows(rest, header.data_line) if row.filled]
    if not body:
        raise InputError(tr("The file has column names but no rows of data."))
    if body[0].filled[0].startswith("{"):
        raise InputError(
            tr("This is a sparse ARFF file. In Weka, apply the filter SparseToNonSparse and save it again.")
        )
    width = len(header.names)
    return _Start(syntax, header.names, Shape(width, width, None), body, NO_HEADER, header.declared)


def _body_end(data: bytes, line_count: int, start: _Start) -> tuple[int, list[Notice]]:
    """Where the rows end, before any notes below them."""
    last: list[tuple[int, Row]] = []
    end = len(data)
    for line in range(line_count, max(start.body[0].line, line_count - 30), -1):
        begin = data.rfind(b"\n", 0, end - 1) + 1
        if data.count(b'"', begin, end) % 2:
            break
        last[:0] = [(begin, row) for row in start.syntax.rows(data[begin:end], line) if row.filled]
        end = begin
    count, notices = count_footer([row for _, row in last], start.body)
    return last[-count][0] if count else len(data), notices
