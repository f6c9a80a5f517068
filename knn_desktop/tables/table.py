"""A table that has been read, and where it came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from knn_desktop.notices import InputError, Notice
from knn_desktop.tables import limits
from knn_desktop.tables.grid import Grid
from knn_desktop.tables.options import ImportOptions
from knn_desktop.text import tr


@dataclass(frozen=True)
class Origin:
    """A file, or `data` that has no file, such as a pasted table."""

    name: str
    path: Path | None = None
    data: bytes = field(default=b"", repr=False)

    @classmethod
    def file(cls, path: str | Path) -> "Origin":
        return cls(Path(path).name, Path(path).absolute())

    def read_bytes(self) -> bytes:
        if self.path is None:
            return self.data
        if self.path.is_dir():
            raise InputError(tr("It is a folder, not a file."))
        try:
            limits.check_bytes(self.path.stat().st_size)
            return self.path.read_bytes()
        except FileNotFoundError:
            raise InputError(tr("There is no such file in {folder}.", folder=self.path.parent)) from None
        except OSError as error:
            raise InputError(tr("The system says: {cause}.", cause=error.strerror)) from None


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` holds the values, gaps kept. `target` and `features` are guesses, which `notices` explain."""

    frame: pd.DataFrame = field(repr=False)
    target: str
    features: list[str]
    notices: list[Notice]
    # Columns that say "train" or "test".
    split_columns: list[str]
    origin: Origin
    # The choices that the user made, and the same with our guesses filled in.
    options: ImportOptions = field(repr=False)
    used: ImportOptions = field(repr=False)
    grid: Grid = field(repr=False)
    # Where each column of `frame` stands in `grid`.
    positions: list[int] = field(repr=False)

    @property
    def is_edited(self) -> bool:
        """Whether its rows are in no file."""
        return self.grid.is_made

    def originals(self) -> Iterator[list[list[Any]]]:
        """The cells of `frame` as they are in the file, column by column, a block of rows at a time."""
        for block in self.grid.originals():
            yield [block[position] for position in self.positions]
