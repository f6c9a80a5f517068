"""Making and editing data. Each edit gives a new document, and the source file is never touched."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.model.document import Document, Query
from knn_desktop.model.features import Feature
from knn_desktop.model.labels import loosely
from knn_desktop.model.settings import LEAVE_ONE_OUT, Settings, Testing
from knn_desktop.tables.columns import kind_of, whole_if_possible
from knn_desktop.tables.memory import table_of
from knn_desktop.tables.options import DATE, NUMBER, TEXT
from knn_desktop.text import tr

Random = np.random.RandomState
CANVAS = 10.0


def _around(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _xor(second: Floats, along: Floats, random: Random) -> Floats:
    side = random.choice([-1, 1], len(along))
    return np.column_stack([side * along, side * (1 - 2 * second) * random.random(len(along))])


# Given which rows are of the second class and a number from 0 to 1 for each, where they lie before the noise.
SHAPES: dict[str, Callable[[Floats, Floats, Random], Floats]] = {
    "blobs": lambda second, _along, random: (
        np.outer(second - 0.5, [1.0, 0.7]) + random.normal(0, 0.2, (len(second), 2))
    ),
    "moons": lambda second, along, _random: _around(1 - 2 * second, along * np.pi) + np.outer(second, [1, 0.5]),
    "circles": lambda second, along, _random: _around(1 - 0.55 * second, along * 2 * np.pi),
    "spirals": lambda second, along, _random: _around(0.1 + 1.4 * along**0.5, (along**0.5 * 3 + second) * np.pi),
    "xor": _xor,
}


def generated(shape: str, size: int, noise: float, rare_share: float, seed: int) -> Document:
    random = Random(seed)
    second = random.permutation(np.arange(size) < min(max(1, round(size * rare_share)), size - 1)).astype(float)
    points = SHAPES[shape](second, random.random(size), random) + random.normal(0, noise, (size, 2))
    return _own_document(points.round(4), second.astype(int), tr("Generated data"), Testing())


def blank_canvas() -> Document:
    # Under leave-one-out, a new point moves no other between training and test.
    return replace(
        _own_document(np.empty((0, 2)), np.empty(0, dtype=int), tr("Drawing"), Testing(LEAVE_ONE_OUT)),
        settings=Settings(k=3, scaling="none"),
    )


def _own_document(points: Floats, labels: Ints, name: str, testing: Testing) -> Document:
    frame = pd.DataFrame(
        {"x": points[:, 0], "y": points[:, 1], "class": pd.Categorical.from_codes(labels, pd.Index(["A", "B"]))}
    )
    return replace(Document.of(table_of(frame, name, "class", ["x", "y"])), testing=testing)


def can_draw_on(document: Document) -> bool:
    frame = document.table.frame
    numeric = len(document.features) == 2 and all(kind_of(frame[name]) == NUMBER for name in document.features)
    return (
        numeric
        and isinstance(frame[document.target].dtype, pd.CategoricalDtype)
        and document.settings.task != "regression"
    )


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
    noise = Random(frame.shape[1]).normal(0, spread, (len(frame), count)).round(3 - int(np.log10(spread)))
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
