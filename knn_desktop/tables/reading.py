"""From a file to a table."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.progress import stage
from knn_desktop.tables.columns import ColumnReader, kind_of, whole_if_possible
from knn_desktop.tables.delimited import open_text
from knn_desktop.tables.grid import Cells, FileGrid, Numbers
from knn_desktop.tables.numbers import NO_NUMBER, NumberStyle, parse_number, settle_style
from knn_desktop.tables.options import NUMBER, ColumnType, ImportOptions
from knn_desktop.tables.roles import guess_roles, holds_class_codes, unlabelled_notices
from knn_desktop.tables.table import Origin, Table
from knn_desktop.tables.workbook import is_workbook, open_workbook
from knn_desktop.text import listed, quoted, tr, tr_n

# Given a file's column names and its cells, says which types the columns must have.
TypeChooser = Callable[[list[str], FileGrid], Mapping[str, ColumnType]]


def read_table(
    path: str | Path,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    sheet: str | None = None,
    types: Mapping[str, ColumnType] | None = None,
    day_first: bool | None = None,
    keep_case: bool = False,
    skip_bad_rows: bool = False,
) -> Table:
    """Read delimited text, a workbook or an ARFF file. What is not given is guessed: see docs/files.md."""
    options = ImportOptions(
        encoding, separator, decimal, header, sheet, dict(types or {}), day_first, keep_case, skip_bad_rows
    )
    table = load(Origin.file(path), options)
    if unknown := [name for name in options.types if name not in table.frame]:
        raise InputError(tr("{file} has no column {names}.", file=quoted(table.origin.name), names=listed(unknown)))
    return table


def load(origin: Origin, options: ImportOptions, choose_types: TypeChooser | None = None) -> Table:
    with _naming(origin), stage(0, 0.35):
        grid = _open(origin.read_bytes(), options)
    names, renamed = _unique_names(grid.names)
    types = {names[position]: kind for position, kind in grid.declared.types.items()}
    types |= {**(choose_types(names, grid) if choose_types else {}), **options.types}
    with _naming(origin), stage(0.35, 1):
        columns, decimal, notices = _read_columns(grid, names, types)

    positions = [i for i, column in enumerate(columns) if grid.names[i].strip() or not pd.isna(column).all()]
    if not positions:
        raise InputError(tr("{file} holds no values.", file=quoted(origin.name)))
    frame = pd.DataFrame({names[position]: columns[position] for position in positions}, copy=False)
    roles = guess_roles(
        frame,
        unnamed={names[position] for position in positions if not grid.names[position].strip()},
        target=names[grid.declared.target] if grid.declared.target in positions else None,
        aside={names[position] for position in grid.declared.not_features},
    )
    target = frame[roles.target]
    if (
        roles.target not in types
        and kind_of(target) == NUMBER
        and holds_class_codes(target)
        and target.nunique() <= len(frame) / 2
    ):
        frame[roles.target] = pd.Categorical(target, categories=np.sort(target.dropna().unique()).astype(np.int64))
    if renamed := [position for position in renamed if position in positions]:
        notices.insert(0, _renamed_notice(renamed, names))
    notices = [*grid.notices, *notices, *roles.notices, *unlabelled_notices(target, grid.lines)]
    used = replace(grid.used, decimal=decimal)
    return Table(
        frame, roles.target, roles.features, notices, roles.split_columns, origin, options, used, grid, positions
    )


@contextmanager
def _naming(origin: Origin) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        text = tr("Cannot read {file}. {cause}", file=quoted(origin.name, 60), cause=error)
        raise InputError(text, error.notice.remedy) from None


def _open(data: bytes, options: ImportOptions) -> FileGrid:
    if not data:
        raise InputError(tr("The file is empty."))
    return open_workbook(data, options) if is_workbook(data) else open_text(data, options)


def _read_columns(
    grid: FileGrid, names: list[str], types: Mapping[str, ColumnType]
) -> tuple[list[Any], str, list[Notice]]:
    options = grid.used
    sample = [list(dict.fromkeys(row[position].strip() for row in grid.sample)) for position in range(len(names))]
    style = settle_style([texts[:200] for texts in sample], options.separator, options.decimal)
    numeric = {
        position
        for position, texts in enumerate(sample)
        if types.get(names[position], NUMBER) == NUMBER and _reads_plainly(texts, style)
    }
    with stage(0, 0.8):
        raw = grid.columns(numeric, style)
    if not style.proven:
        style = settle_style([_marked_cells(column) for column in raw], options.separator, None)

    reader = ColumnReader(grid.lines, style.decimal, options)
    if style.doubt:
        position, text = style.doubt
        message = tr(
            "Nothing in the file says which mark is the decimal one. {text} in {name} is read as {value:g}.",
            text=quoted(text),
            name=quoted(names[position]),
            value=parse_number(text, style.decimal),
        )
        reader.notices.append(Notice(message, Remedy.IMPORT_OPTIONS))
    columns = []
    for position, (name, column) in enumerate(zip(names, raw, strict=True)):
        with stage(0.8 + 0.2 * position / len(names), 0.8 + 0.2 * (position + 1) / len(names)):
            columns.append(
                reader.read(name, column, types.get(name)) if isinstance(column, Cells) else whole_if_possible(column)
            )
    return columns, style.decimal, reader.notices


def _reads_plainly(texts: list[str], style: NumberStyle) -> bool:
    """Whether a column can take pandas's fast, typed read. Until the mark is proven, only whole numbers can."""
    cells = [text for text in texts if text not in NO_NUMBER]
    return all(style.reads_plainly(text) and (style.proven or not {".", ","} & set(text)) for text in cells)


def _marked_cells(column: Numbers | Cells) -> list[str]:
    """Enough of a column's typed cells to settle the decimal mark, those with a mark first."""
    if not isinstance(column, Cells):
        return []
    texts = (
        column.texts if column.stored is None else [column.texts[i] for i in np.flatnonzero(np.isnan(column.stored))]
    )
    return [text.strip() for text in [text for text in texts if "." in text or "," in text][:2000] + texts[:200]]


def _unique_names(given: list[str]) -> tuple[list[str], list[int]]:
    """A distinct name for each column, and the positions of those that a header left empty or repeated."""
    names = [name.strip() for name in given]
    taken, seen, renamed = set(names), {""}, []
    for position, name in enumerate(names):
        if name in seen:
            stem = name or ("row" if position == 0 and any(given) else f"V{position + 1}")
            number, names[position] = 1, stem
            while names[position] in taken:
                number += 1
                names[position] = f"{stem}_{number}"
            taken.add(names[position])
            if name or (position and any(given)):
                renamed.append(position)
        seen.add(name)
    return names, renamed


def _renamed_notice(renamed: list[int], names: list[str]) -> Notice:
    text = tr_n(
        "{n} column had an empty or repeated name, and was renamed (column {position}: {name}).",
        "{n} columns had empty or repeated names, and were renamed (column {position}: {name}).",
        len(renamed),
        position=renamed[0] + 1,
        name=quoted(names[renamed[0]]),
    )
    return Notice(text, Remedy.IMPORT_OPTIONS)
