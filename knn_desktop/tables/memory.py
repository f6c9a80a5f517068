"""A table that was not read from a file: a DataFrame, drawn points, or a table whose cells were edited."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.parallel import chunks
from knn_desktop.tables.grid import Declared, Grid
from knn_desktop.tables.options import ImportOptions
from knn_desktop.tables.table import Origin, Table


@dataclass
class FrameGrid(Grid):
    frame: pd.DataFrame
    is_made = True

    def originals(self) -> Iterator[list[list[Any]]]:
        for part in chunks(len(self.frame), 20_000):
            yield [column.iloc[part].astype(object).fillna("").tolist() for _, column in self.frame.items()]


def table_of(
    frame: pd.DataFrame, name: str, target: str, features: list[str], split_columns: list[str] | None = None
) -> Table:
    frame = frame.reset_index(drop=True)
    options = ImportOptions()
    grid = FrameGrid(list(map(str, frame.columns)), np.arange(len(frame)) + 2, [], options, Declared(), [], [], frame)
    return Table(
        frame,
        target,
        features,
        [],
        split_columns or [],
        Origin(name),
        options,
        options,
        grid,
        list(range(frame.shape[1])),
    )
