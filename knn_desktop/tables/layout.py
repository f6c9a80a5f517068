"""Where a table starts and ends on its sheet: titles above it, its header, and notes or totals below it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.tables.dates import is_date
from knn_desktop.tables.numbers import NO_NUMBER, SPREADSHEET_ERROR, is_number
from knn_desktop.tables.options import NO_HEADER
from knn_desktop.text import quoted, tr, tr_n

MOST_TITLE_ROWS = 50
_TOTAL = re.compile(
    r"(?:grand )?totals?|total geral|soma|итого|всего|общий итог|average|mean|média|среднее", re.IGNORECASE
)


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


@dataclass(frozen=True)
class Layout:
    header: Row | None
    body: list[Row]
    notices: list[Notice]


def find_layout(rows: Sequence[Row], header_line: int | None) -> Layout:
    """Tell titles, header and data apart in the first rows of a file."""
    rows = [row for row in rows if row.filled]
    if not rows:
        raise InputError(tr("The file is empty."))
    if header_line == NO_HEADER:
        return Layout(None, rows, [])
    if header_line is None:
        start, has_header = _guess_start(rows)
    else:
        start, has_header = next((i for i, row in enumerate(rows) if row.line == header_line), -1), True
        if start < 0:
            raise InputError(tr("Line {line} holds no column names.", line=int(header_line)), Remedy.IMPORT_OPTIONS)
    if has_header and start + 1 == len(rows):
        raise InputError(tr("The file has column names but no rows of data."))

    notices = []
    if start and header_line is None:
        text = tr_n(
            "{n} line above the table was skipped (line {line}: {text}).",
            "{n} lines above the table were skipped (line {line}: {text}).",
            start,
            line=rows[0].line,
            text=quoted(rows[0].filled[0]),
        )
        notices.append(Notice(text, Remedy.IMPORT_OPTIONS))
    if not has_header:
        notices.append(no_header_notice())
    body = rows[start + has_header :]
    if has_header and _names_units(body[0], body[1:]):
        text = tr("Line {line} holds units, not data, and was skipped.", line=body[0].line)
        notices.append(Notice(text))
        body = body[1:]
    return Layout(rows[start] if has_header else None, body, notices)


def no_header_notice() -> Notice:
    return Notice(tr("The file has no header, so its columns are called V1, V2 and so on."), Remedy.IMPORT_OPTIONS)


def count_footer(last_rows: Sequence[Row], body: Sequence[Row]) -> tuple[int, list[Notice]]:
    """How many of the last rows are notes or a total, and not data."""
    width = usual_width(body)
    footer: list[Row] = []
    for row in reversed(last_rows):
        first = row.cells[0].strip()
        lone_text = row.filled == [first] and not _is_value(first) and (width > 2 or len(row.cells) < width)
        recurs = any(other.line != row.line and other.cells[0].strip() == first for other in body)
        if row.line <= body[0].line or recurs or not (lone_text or _TOTAL.fullmatch(first.rstrip(":"))):
            break
        footer.append(row)
    if not footer:
        return 0, []
    text = tr_n(
        "{n} line below the table was skipped (line {line}: {text}).",
        "{n} lines below the table were skipped (line {line}: {text}).",
        len(footer),
        line=footer[-1].line,
        text=quoted(footer[-1].filled[0]),
    )
    return len(footer), [Notice(text)]


def usual_width(rows: Sequence[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _guess_start(rows: list[Row]) -> tuple[int, bool]:
    """The position of the table's first row, and whether that row holds names."""
    if len(rows) == 1:
        return 0, not any(_is_value(cell) for cell in rows[0].filled)
    width = usual_width(rows[len(rows) // 2 :])
    body = [row for row in rows[min(len(rows) // 2, MOST_TITLE_ROWS) :][:100] if len(row.cells) == width]
    valued = [column for column in range(width) if _holds_values([row.cells[column].strip() for row in body])]
    usual_fill = sorted(len(row.filled) for row in body)[len(body) // 2]

    def is_title(row: Row) -> bool:
        if len(row.filled) == 1:
            return usual_fill > 1 and not _is_value(row.filled[0])
        return row.filled[0].startswith("#") and len(row.cells) != width

    above: list[int] = []
    for position, row in enumerate(rows[:MOST_TITLE_ROWS]):
        if is_title(row):
            continue
        # Without columns of values, nothing tells a second row of names from data.
        named = above and not valued and len(rows[above[-1]].filled) >= min(usual_fill, len(row.filled))
        if named or _is_data(row, rows[position + 1 :], valued, width):
            if not above:
                return position, False
            break
        above.append(position)
    if not above:
        return 0, True
    # Of several rows of text, the header is the one that names the most columns, and of those the lowest.
    if len(above) > 1 and len(rows[above[-2]].filled) == width and _names_units(rows[above[-1]], rows[above[-1] + 1 :]):
        above.pop()
    return max(above, key=lambda i: (abs(len(rows[i].cells) - width) <= 1, min(len(rows[i].filled), width), i)), True


def _names_units(row: Row, below: list[Row]) -> bool:
    """Whether a row has only short words such as "mm" or "(kg)", at least two of them above columns of values."""
    below = [other for other in below[:30] if len(other.cells) == len(row.cells)]
    if any(_is_value(cell) or (len(cell) > 6 and cell[0] not in "([") for cell in row.filled):
        return False
    words = [
        column
        for column, cell in enumerate(row.cells)
        if cell.strip() not in NO_NUMBER and not _is_mistyped(cell.strip())
    ]
    valued = [column for column in words if _holds_values([other.cells[column].strip() for other in below])]
    # Names too can be short, but they are distinct, bare, and given for every column.
    unlike_names = len(set(row.filled) - NO_NUMBER) < len(row.cells) or any(cell[0] in "([" for cell in row.filled)
    return len(valued) >= 2 and unlike_names


def _is_data(row: Row, below: list[Row], valued: list[int], width: int) -> bool:
    cells = [cell.strip() for cell in row.cells]
    if len(cells) != width:
        return (
            sum(map(_is_value, row.filled)) * 2 >= max(2, len(valued))
            and not _counts_up(row.filled)
            and len(cells) * 2 > width
        )
    # Among numbers, a copy of this very row is more likely a repeated header than proof that it is data.
    others = [other for other in below if len(other.cells) == width and not (valued and other.cells == row.cells)]
    recurring = [
        any(other.cells[column].strip().casefold() == cells[column].casefold() for other in others)
        for column in range(width)
        if column not in valued and cells[column]
    ]
    if not valued:
        return sum(recurring) * 2 > len(recurring)
    given = [cells[column] for column in valued if cells[column]]
    names = sum(not (_is_value(cell) or cell in NO_NUMBER or _is_mistyped(cell)) for cell in given)
    if names * 2 > len(given):
        return False
    if any(recurring):
        return True
    if _counts_up(given) and not (below and _counts_up(below[0].filled)):
        return False
    return bool(given) and not names and len(row.filled) * 2 > min(width, len(below[0].filled) if below else 0)


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _is_mistyped(cell: str) -> bool:
    return bool(SPREADSHEET_ERROR.fullmatch(cell)) or (
        cell[0].isdigit() and sum(map(str.isdigit, cell)) * 2 >= len(cell)
    )


def _holds_values(cells: list[str]) -> bool:
    given = [cell for cell in cells if cell not in NO_NUMBER][:20]
    return sum(map(_is_value, given)) * 2 > len(given)


def _counts_up(cells: list[str]) -> bool:
    """Whether the numbers here are names, such as 0, 1, 2 or 2019, 2020."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 5]
    steps = {after - before for before, after in pairwise(numbers)}
    if len(steps) != 1 or len(numbers) < sum(map(is_number, cells)):
        return False
    return (steps == {1} and (numbers[0] == 0 or numbers[0] > 1900)) or (min(steps) > 0 and len(numbers) > 4)
