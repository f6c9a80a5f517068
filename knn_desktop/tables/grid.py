"""What every file format is first turned into: a rectangle of cells that have no types yet."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_desktop.notices import Notice
from knn_desktop.tables.numbers import NumberStyle, number_text
from knn_desktop.tables.options import ColumnType, ImportOptions

Numbers = NDArray[np.float64] | NDArray[np.int64]
Positions = NDArray[np.integer[Any]]

SAMPLE_ROWS = 1000


@dataclass(frozen=True)
class Cells:
    """A column of text, each distinct cell held once: row i reads `texts[codes[i]]`."""

    codes: Positions
    texts: list[str]
    # A workbook knows which cells are numbers: their values by position in `texts`, and NaN for the others.
    stored: NDArray[np.float64] | None = None

    @property
    def counts(self) -> Positions:
        return np.bincount(self.codes, minlength=len(self.texts))

    def first_row(self, which: NDArray[np.bool_]) -> int:
        """The first row that holds one of the marked texts."""
        return int(which[self.codes].argmax())

    @classmethod
    def of(cls, texts: Sequence[str] | NDArray[Any]) -> "Cells":
        codes, distinct = pd.factorize(np.asarray(texts, dtype=object))
        return cls(codes, distinct.tolist())


@dataclass(frozen=True)
class Declared:
    """What the file itself says about its columns, by position."""

    types: Mapping[int, ColumnType] = field(default_factory=dict)
    target: int | None = None
    not_features: frozenset[int] = frozenset()


@dataclass
class Grid(ABC):
    # The names as the file gives them, empty where it gives none.
    names: list[str]
    # The line of the file on which each row starts, counted from 1.
    lines: Positions
    # The first rows, as text.
    sample: list[list[str]]
    # The options as they were guessed or given.
    used: ImportOptions
    declared: Declared
    notices: list[Notice]
    sheets: list[str]
    is_made: ClassVar[bool] = False

    @abstractmethod
    def originals(self) -> Iterator[list[list[Any]]]:
        """The cells as they are in the file, column by column, a block of rows at a time."""


@dataclass
class FileGrid(Grid):
    @abstractmethod
    def columns(self, numeric: set[int], style: NumberStyle) -> list[Numbers | Cells]:
        """Every column. Those in `numeric` come as numbers if they hold nothing but finite numbers and gaps."""


def original_text(value: object, decimal: str = ".") -> str:
    """A cell that a workbook or a DataFrame holds with its type, as a text file would hold it."""
    if isinstance(value, bool):
        return str(value).upper()
    text = number_text(value, decimal) if isinstance(value, float) else str(value)
    return text.removesuffix(" 00:00:00") if isinstance(value, datetime) else text
