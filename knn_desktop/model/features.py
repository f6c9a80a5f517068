"""One feature: how its cells become values, and its values become the columns that distances are measured on.

A value is a number, a date as days since 1970, or the position of a category's level.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.scaling import LARGEST
from knn_desktop.model.labels import MISSING, UNSEEN, Labels
from knn_desktop.notices import InputError
from knn_desktop.tables.columns import kind_of
from knn_desktop.tables.dates import is_date, parse_dates
from knn_desktop.tables.numbers import parse_number
from knn_desktop.tables.options import CATEGORY, DATE, NUMBER, ORDERED, TEXT
from knn_desktop.text import quoted, tr

_EPOCH, _DAY = pd.Timestamp(0), pd.Timedelta(days=1)


@dataclass(eq=False)
class Feature:
    name: str
    kind: str
    levels: "pd.Index[Any] | None"
    # The values of the training rows, with NaN in the gaps.
    seen: Floats

    def __post_init__(self) -> None:
        self.is_empty = bool(np.isnan(self.seen[0]) and np.isnan(self.seen).all())

    @classmethod
    def learn(cls, column: "pd.Series[Any]", rows: Ints | None) -> "Feature":
        name: Any = column.name
        column = column.infer_objects() if column.dtype == object else column
        if (kind := kind_of(column)) in (NUMBER, DATE):
            return cls(name, kind, None, _numbers(column, kind)[slice(None) if rows is None else rows])
        column, kind = column if rows is None else column.iloc[rows], CATEGORY if kind == TEXT else kind
        labels = Labels(column.cat.codes.to_numpy(), column.cat.categories) if kind == ORDERED else Labels.of(column)
        if not len(labels.levels):
            return cls(name, CATEGORY, pd.Index([""]), np.full(len(column), np.nan))
        return cls(name, kind, labels.levels, _level_values(labels.codes))

    @property
    def is_unordered(self) -> bool:
        return self.kind == CATEGORY

    @property
    def width(self) -> int:
        """How many columns it becomes."""
        return 1 if self.levels is None else max(1, len(self.levels) - (self.kind == ORDERED))

    @cached_property
    def typical(self) -> float:
        """The training median or the most frequent level, which fills a gap."""
        known = self.seen[~np.isnan(self.seen)]
        if not len(known):
            return 0.0
        return float(np.median(known) if self.levels is None else np.bincount(known.astype(np.intp)).argmax())

    def read(self, column: "pd.Series[Any]") -> Floats:
        """The values of new cells: NaN for a gap, and UNSEEN for a level that no training row has."""
        if self.is_empty:
            return np.full(len(column), np.nan)
        if self.levels is None:
            return _numbers(column, self.kind)
        return _level_values(Labels.of(column).among(self.levels))

    def cell(self, value: float) -> object:
        """The way back from a value to what a cell would hold."""
        if self.levels is not None:
            return None if value == UNSEEN else self.levels[int(value)]
        return (_EPOCH + _DAY * float(np.clip(value, -1e5, 1e5))).round("s") if self.kind == DATE else float(value)

    def typed(self, text: str) -> object:
        """The cell that a user means by this text."""
        text = text.strip() if self.levels is None else text
        if self.levels is not None:
            return next((level for level in self.levels.tolist() if str(level) == text), text)
        if self.kind == DATE:
            if is_date(text):
                return parse_dates([text], None, likely_day_first=True).values[0]
            raise InputError(tr("{text} is not a date. Type it as 2024-03-31.", text=quoted(text)))
        # 40,000 can be read in two ways, and the one meant is nearer to the feature's own values.
        if numbers := [number for mark in ".," if abs(number := parse_number(text, mark)) < LARGEST]:
            return min(
                numbers, key=lambda number: abs(np.log((abs(number) + 1e-9) / (np.abs(self.seen).mean() + 1e-9)))
            )
        raise InputError(
            tr("{text} is not a number, so {name} stays as it was.", text=quoted(text), name=quoted(self.name))
        )

    def expand(self, values: Floats, columns: Floats) -> None:
        if self.levels is None:
            columns[:, 0] = values
        elif self.kind == ORDERED:
            columns[:] = np.where(values[:, None] <= np.arange(self.width), 0.5, -0.5) * (values != UNSEEN)[:, None]
        else:
            columns[:] = values[:, None] == np.arange(self.width)


def _level_values(codes: Ints) -> Floats:
    return np.where(codes == MISSING, np.nan, codes)


def _numbers(column: "pd.Series[Any]", kind: str) -> Floats:
    try:
        if kind == DATE:
            column = (pd.to_datetime(column, utc=True, format="ISO8601").dt.tz_localize(None) - _EPOCH) / _DAY
        values: Floats = column.to_numpy(dtype=np.float64, na_value=np.nan)
    except (ValueError, TypeError):
        given = column.dropna().astype(object)
        strays = given[pd.to_numeric(given, errors="coerce").isna()]
        text = tr(
            "{name} must hold {kind}, as it did in training, but it holds {cell}.",
            name=quoted(column.name),
            kind=tr("dates") if kind == DATE else tr("numbers"),
            cell=quoted((strays if len(strays) else given).iloc[0]),
        )
        raise InputError(text) from None
    if len(values) and not -LARGEST < values.min() <= values.max() < LARGEST:
        values = np.where(np.isinf(values), np.nan, values)
        if (np.abs(values) >= LARGEST).any():
            raise InputError(
                tr("{name} holds a number beyond 1e100, too large to measure with.", name=quoted(column.name))
            )
    return values
