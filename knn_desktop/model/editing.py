"""Editing data. Each edit gives a new document, and the source file is never touched."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.model.document import Document, Query
from knn_desktop.model.features import Feature
from knn_desktop.model.labels import loosely
from knn_desktop.tables.columns import kind_of, whole_if_possible
from knn_desktop.tables.memory import table_of
from knn_desktop.tables.options import DATE, NUMBER, TEXT


def can_draw_on(document: Document) -> bool:
    frame = document.table.frame
    numeric = len(document.features) == 2 and all(kind_of(frame[name]) == NUMBER for name in document.features)
    return (
        numeric
        and isinstance(frame[document.target].dtype, pd.CategoricalDtype)
        and document.settings.task != "regression"
    )


def is_drawing(document: Document | None) -> bool:
    return document is not None and document.table.is_edited and can_draw_on(document)


def with_points(document: Document, points: dict[str, Floats], label: object) -> Document:
    frame = document.table.frame
    added = np.arange(len(frame), len(frame) + len(next(iter(points.values()))))
    cells = {**points, document.target: label, **({document.split_column: "train"} if document.split_column else {})}
    return _edited(document, _with_cells(frame.reindex(pd.RangeIndex(added[-1] + 1)), added, cells))


def with_cells(document: Document, rows: Ints, cells: dict[str, Any]) -> Document:
    return _edited(document, _with_cells(document.table.frame, rows, cells))


def without_rows(document: Document, rows: Ints) -> Document:
    return _edited(document, document.table.frame.drop(index=rows.tolist()))


def with_typed_cell(document: Document, row: int, name: str, text: str) -> Document:
    column = document.table.frame[name]
    cell: object = text.strip() or None
    if cell is not None and kind_of(column) in (NUMBER, DATE):
        cell = Feature.learn(column, None).typed(text)
    elif cell is not None and kind_of(column) != TEXT:
        is_code = column.cat.categories.dtype.kind == "i" and text.strip().isdecimal()
        cell = next(
            (level for level in column.cat.categories if loosely(level) == loosely(text)),
            int(text) if is_code else cell,
        )
    return with_cells(document, np.array([row]), {name: cell})


def with_noise_features(document: Document, count: int) -> Document:
    """Columns of pure noise, about as widely spread as the numeric features, and ticked."""
    frame = document.table.frame
    spreads = [frame[name].std() for name in document.features if kind_of(frame[name]) == NUMBER]
    spread = float(np.nan_to_num(np.median(spreads or [1.0]))) or 1.0
    names = [
        name for name in (f"noise_{number}" for number in range(1, frame.shape[1] + count + 1)) if name not in frame
    ][:count]
    noise = (
        np.random.RandomState(frame.shape[1]).normal(0, spread, (len(frame), count)).round(3 - int(np.log10(spread)))
    )
    noisy = _edited(document, frame.join(pd.DataFrame(noise, columns=names)), names)
    return replace(noisy, axes=document.axes or document.features[:2]).with_features([*document.features, *names])


def _with_cells(frame: pd.DataFrame, rows: Ints, cells: dict[str, Any]) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for name, cell in cells.items():
        column = frame[name]
        if isinstance(column.dtype, pd.CategoricalDtype) and cell is not None and cell not in column.cat.categories:
            column = column.cat.add_categories([cell])
        column = column.astype(float) if kind_of(column) == NUMBER else column.copy()
        column.iloc[rows] = cell
        frame[name] = whole_if_possible(np.asarray(column, dtype=np.float64)) if kind_of(column) == NUMBER else column
    return frame


def _edited(document: Document, frame: pd.DataFrame, more_features: list[str] | None = None) -> Document:
    old = document.table
    table = table_of(frame, "", old.target, old.features + (more_features or []), old.split_columns)
    query = document.query if len(frame) == len(old.frame) else Query(None, document.query.cells)
    return replace(document, table=replace(table, origin=old.origin, options=old.options, used=old.used), query=query)
