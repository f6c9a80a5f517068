"""The chosen features together: from a frame to values, and from values to columns."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Flags, Floats, Ints, by_column
from knn_desktop.core.scaling import LARGEST
from knn_desktop.model.features import Feature
from knn_desktop.model.labels import UNSEEN
from knn_desktop.notices import InputError
from knn_desktop.parallel import for_shares
from knn_desktop.tables.limits import MOST_CELLS, MOST_COLUMNS
from knn_desktop.tables.options import NUMBER
from knn_desktop.text import listed, quoted, tr, tr_n

MANY_FEATURES, MANY_ROWS = 15, 100_000


@dataclass(frozen=True)
class Coded:
    """Rows as values, a column per feature, with the gaps filled and marked."""

    values: Floats
    had_gap: Flags
    has_unseen: Flags

    def followed_by(self, more: "Coded") -> "Coded":
        values = np.hstack([self.values.T, more.values.T]).T
        return Coded(values, np.append(self.had_gap, more.had_gap), np.append(self.has_unseen, more.has_unseen))


class Encoding:
    def __init__(self, frame: pd.DataFrame, names: Sequence[str], rows: Ints | None) -> None:
        """Learn from these `rows` of the frame, or from all."""
        self.names = list(names)
        ready = _ready_numbers(frame, names)
        self.features = [
            Feature(name, NUMBER, None, ready[name] if rows is None else ready[name][rows])
            if name in ready
            else Feature.learn(frame[name], rows)
            for name in names
        ]
        self.widths = [feature.width for feature in self.features]
        self._check_size(len(frame))
        self.training = self._filled([feature.seen for feature in self.features], ready)
        # From here on nothing refers to the caller's frame, which may change.
        for feature, values in zip(self.features, self.training.values.T, strict=True):
            feature.seen = values

    def read(self, frame: pd.DataFrame) -> Coded:
        require_columns(frame, self.names)
        ready = _ready_numbers(
            frame, [each.name for each in self.features if each.kind == NUMBER and not each.is_empty]
        )
        return self._filled(
            [ready[each.name] if each.name in ready else each.read(frame[each.name]) for each in self.features], ready
        )

    def expand(self, values: Floats) -> Floats:
        if all(feature.levels is None for feature in self.features):
            return values
        self._check_size(len(values))
        columns = by_column(len(values), sum(self.widths))
        for position, (feature, end) in enumerate(zip(self.features, np.cumsum(self.widths), strict=True)):
            feature.expand(values[:, position], columns[:, end - feature.width : end])
        return columns

    def _filled(self, per_feature: list[Floats], gapless: Container[str]) -> Coded:
        size = len(per_feature[0])
        coded = Coded(by_column(size, len(per_feature)), np.zeros(size, dtype=bool), np.zeros(size, dtype=bool))

        def copy(part: slice) -> None:
            np.stack(per_feature[part], out=coded.values.T[part])

        for_shares(copy, len(per_feature), coded.values.size)
        for position, (feature, values) in enumerate(zip(self.features, per_feature, strict=True)):
            if feature.name not in gapless and (gaps := np.isnan(values)).any():
                coded.values[gaps, position] = feature.typical
                coded.had_gap[gaps] |= not feature.is_empty
            if feature.levels is not None:
                coded.has_unseen[values == UNSEEN] = True
        return coded

    def _check_size(self, rows: int) -> None:
        if sum(self.widths) <= MOST_COLUMNS and rows * sum(self.widths) <= MOST_CELLS:
            return
        widest = self.features[int(np.argmax(self.widths))]
        text = tr(
            "The features make {columns:,} columns of {rows:,} rows, "
            "and the limit is 5,000 columns or 100 million cells.",
            columns=sum(self.widths),
            rows=rows,
        )
        if widest.width > 1:
            text += " " + tr(
                "Leave out {name}: each of its {count:,} values takes a column.",
                name=quoted(widest.name),
                count=widest.width,
            )
        raise InputError(text)


def _ready_numbers(frame: pd.DataFrame, names: Sequence[str]) -> dict[str, Floats]:
    """The columns of plain numbers that need no repair, if they are many: pandas is slow to hand out each by itself."""
    if not (len(names) > MANY_FEATURES and 0 < len(frame) < MANY_ROWS):
        return {}
    types = dict(zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True))
    names = [name for name in names if isinstance(types[name], np.dtype) and types[name].kind in "fiu"]
    columns = frame[names].to_numpy(np.float64).T
    with np.errstate(all="ignore"):
        # A gap, or a number too large, shows in the sum of squares.
        sound = np.einsum("ij,ij->i", columns, columns) < LARGEST**2
    return {name: column for name, column, flag in zip(names, columns, sound.tolist(), strict=True) if flag}


def require_columns(frame: pd.DataFrame, names: Sequence[str]) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(tr("The rows must be given as a pandas DataFrame."))
    if absent := [name for name in names if name not in frame.columns]:
        raise InputError(
            tr_n(
                "The table has no column {names}.",
                "The table has no columns {names}.",
                len(absent),
                names=listed(absent),
            )
        )
    if not frame.columns.is_unique and (twice := [name for name in names if list(frame.columns).count(name) > 1]):
        raise InputError(tr("The table has more than one column called {name}.", name=quoted(twice[0])))


def rows_with_gaps(frame: pd.DataFrame, names: Sequence[str]) -> Flags:
    """A wholly empty feature is ignored by the model, so it makes no gaps."""
    gaps = np.zeros(len(frame), dtype=bool)
    for name in names:
        missing = (
            frame[name].isna() | (frame[name].abs() == np.inf) if frame[name].dtype.kind == "f" else frame[name].isna()
        ).to_numpy()
        if not missing.all():
            gaps |= missing
    return gaps
