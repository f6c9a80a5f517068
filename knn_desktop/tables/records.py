"""The body of a text table, cut into blocks of plain CSV in which every row has the same number of fields.

pandas pads short rows without a word and knows no line numbers, so both are settled here, before it reads a block.
"""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.parallel import for_each
from knn_desktop.progress import checkpoint
from knn_desktop.tables.grid import Positions
from knn_desktop.tables.layout import Row
from knn_desktop.text import tr, tr_n

BLOCK_BYTES = 2_000_000
_NEWLINE, _QUOTE = b'\n"'

# A cell may be as long as a file. The default of 128 kB is less than some free text needs.
csv.field_size_limit(2**30)


@dataclass(frozen=True)
class Syntax:
    separator: str
    quote: str = '"'
    escape: str | None = None
    comment: str | None = None

    def rows(self, data: bytes | memoryview, first_line: int) -> Iterator[Row]:
        lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="\n")
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        if self.comment:
            lines = ("\n" if line.lstrip().startswith(self.comment) else line for line in lines)
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=self.skips_spaces(data),
        )
        line = first_line
        try:
            for cells in reader:
                yield Row(line, cells)
                line = first_line + reader.line_num
        except csv.Error:
            raise InputError(tr("Line {line} has a stray quotation mark or line break.", line=line)) from None

    def skips_spaces(self, data: bytes | memoryview) -> bool:
        """Spaces belong to their cell, unless they pad the columns or stand before an opening quote."""
        return self.separator == " " or f"{self.separator} {self.quote}".encode() in bytes(data[:BLOCK_BYTES])


@dataclass(frozen=True)
class Block:
    data: bytes | memoryview
    lines: Positions


@dataclass(frozen=True)
class Shape:
    width: int
    # Fields past this many have no name, so a row may leave them out.
    named: int
    header: Row | None


def cut_into_blocks(
    data: bytes, span: slice, first_line: int, syntax: Syntax, shape: Shape, *, skip_bad_rows: bool
) -> tuple[list[Block], list[Notice]]:
    """Cut up `data[span]`, which ends with a line break."""
    body = memoryview(data)[span]
    repeats_header = shape.header and data.find(syntax.separator.join(shape.header.cells).encode(), span.start) >= 0
    if syntax == Syntax(syntax.separator) and shape.width > 1 and not repeats_header:
        blocks = _regular_blocks(data, span, first_line, syntax.separator, shape.width)
        if blocks is not None:
            return blocks, []
    return _rewritten_blocks(body, first_line, syntax, shape, skip_bad_rows)


def _regular_blocks(data: bytes, span: slice, first_line: int, separator: str, width: int) -> list[Block] | None:
    """The fast way, for text that needs no repair."""
    cuts = [span.start]
    has_quotes = data.find(b'"', span.start, span.stop) >= 0
    while cuts[-1] < span.stop:
        cut = data.index(b"\n", min(cuts[-1] + BLOCK_BYTES, span.stop - 1)) + 1
        quotes = data.count(b'"', cuts[-1], cut) if has_quotes else 0
        while quotes % 2 and cut < span.stop:
            start, cut = cut, data.index(b"\n", cut) + 1
            quotes += data.count(b'"', start, cut)
        cuts.append(cut)
    checked: dict[int, tuple[Block, int] | None] = {}

    def check(index: int) -> None:
        checked[index] = _checked(memoryview(data)[cuts[index] : cuts[index + 1]], separator, width)

    for_each(check, range(len(cuts) - 1))
    blocks = []
    for _index, result in sorted(checked.items()):
        if result is None:
            return None
        block, line_count = result
        blocks.append(Block(block.data, block.lines + first_line))
        first_line += line_count
    return [block for block in blocks if len(block.lines)]


def _checked(data: memoryview, separator: str, width: int) -> tuple[Block, int] | None:
    """The block without its empty rows, and its number of lines. None if it is not regular."""
    text = np.frombuffer(data, dtype=np.uint8)
    is_separator, is_quote = text == ord(separator), text == _QUOTE
    breaks = np.flatnonzero(text == _NEWLINE)
    ending = np.arange(len(breaks))
    if is_quote.any():
        inside = np.logical_xor.accumulate(is_quote)
        if (
            inside[-1]
            or not np.isin(text[np.flatnonzero(is_quote & inside) - 1], [ord(separator), _NEWLINE, _QUOTE]).all()
        ):
            return None
        is_separator &= ~inside
        ending = ending[~inside[breaks]]
    ends = breaks[ending] + 1
    lengths = np.diff(ends, prepend=0)
    starts = ends - lengths
    fields = np.diff(np.searchsorted(np.flatnonzero(is_separator), ends), prepend=0) + 1
    if separator == " " and (is_separator[starts].any() or (is_separator[:-1] & (text[1:] <= 32)).any()):
        return None

    nothing = f'{separator}" \t\r\n'.encode()
    kept = np.ones(len(ends), dtype=bool)
    for row in np.flatnonzero(np.isin(text[starts], list(nothing)) & (lengths <= 4 * fields + 16)):
        kept[row] = bool(bytes(data[starts[row] : ends[row]]).strip(nothing))
    if (fields[kept] != width).any():
        return None
    lines = np.concatenate([[0], ending[:-1] + 1])[kept]
    return Block(data if kept.all() else text[np.repeat(kept, lengths)].tobytes(), lines), len(breaks)


def _rewritten_blocks(
    body: memoryview, first_line: int, syntax: Syntax, shape: Shape, skip_bad_rows: bool
) -> tuple[list[Block], list[Notice]]:
    """The careful way: row by row."""
    blocks: list[Block] = []
    bad: list[Row] = []
    repeated: list[Row] = []
    lines: list[int] = []
    out = io.StringIO()
    writer = csv.writer(out, delimiter=syntax.separator)

    def close_block() -> None:
        if lines:
            blocks.append(Block(out.getvalue().encode(), np.array(lines)))
        lines.clear()
        out.seek(0)
        out.truncate()
        checkpoint(min(1.0, len(blocks) * BLOCK_BYTES / len(body)))

    for row in syntax.rows(body, first_line):
        cells = row.cells
        if not any(map(str.strip, cells)):
            continue
        if shape.header and cells == shape.header.cells:
            repeated.append(row)
        elif len(cells) < shape.named or any(map(str.strip, cells[shape.width :])):
            if not skip_bad_rows:
                raise _ragged(row, shape)
            bad.append(row)
        else:
            writer.writerow(cells[: shape.width] + [""] * (shape.width - len(cells)))
            lines.append(row.line)
            if out.tell() > BLOCK_BYTES:
                close_block()
    close_block()
    return blocks, _skipped(bad, repeated)


def _ragged(row: Row, shape: Shape) -> InputError:
    text = tr_n(
        "Line {line} has {n} field where {others} {expected}.",
        "Line {line} has {n} fields where {others} {expected}.",
        len(row.cells),
        line=row.line,
        others=tr("the header has") if shape.header else tr("the other lines have"),
        expected=shape.named,
    )
    if any("\n" in cell for cell in row.cells):
        text += " " + tr("A quotation mark there may never be closed.")
    return InputError(text, Remedy.SKIP_BAD_ROWS)


def _skipped(bad: list[Row], repeated: list[Row]) -> list[Notice]:
    notices = []
    if bad:
        text = tr_n(
            "{n} row with the wrong number of fields was skipped (line {line}).",
            "{n} rows with the wrong number of fields were skipped (first: line {line}).",
            len(bad),
            line=bad[0].line,
        )
        notices.append(Notice(text, Remedy.IMPORT_OPTIONS))
    if repeated:
        text = tr_n(
            "{n} line that repeats the header was skipped (line {line}).",
            "{n} lines that repeat the header were skipped (first: line {line}).",
            len(repeated),
            line=repeated[0].line,
        )
        notices.append(Notice(text))
    return notices
