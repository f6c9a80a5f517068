"""Everything that the user has set up, as one immutable value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from knn_desktop.model.new_rows import NewRows
from knn_desktop.model.settings import BY_COLUMN, HOLD_OUT, Settings, Testing
from knn_desktop.tables.columns import kind_of
from knn_desktop.tables.table import Table

# In place of two features' names: the first two principal components.
COMPONENTS = ()


@dataclass(frozen=True)
class Query:
    """The point being explained: a row or a typical point, with these `cells` changed.

    Here and in all results, the rows of a second file are numbered on from those of the table.
    """

    row: int | None = None
    cells: Mapping[str, Any] = field(default_factory=dict)

    @property
    def picked_row(self) -> int | None:
        return None if self.cells else self.row

    def with_cells(self, cells: Mapping[str, Any]) -> "Query":
        return Query(self.row, {**self.cells, **cells})


@dataclass(frozen=True)
class Document:
    table: Table
    target: str
    features: tuple[str, ...]
    settings: Settings = field(default_factory=Settings)
    testing: Testing = field(default_factory=Testing)
    query: Query = field(default_factory=Query)
    # The features wished for on the map's axes, or COMPONENTS, or None for the first that suit.
    axes: tuple[str, ...] | None = None
    new_rows: NewRows | None = None
    # The key of the example that this started as.
    example: str | None = None

    @classmethod
    def of(cls, table: Table) -> "Document":
        return cls(table, table.target, tuple(table.features))

    @property
    def recipe(self) -> tuple[object, ...]:
        """All that the model and its scores depend on."""
        return self.table, self.target, self.features, self.settings, self.testing, self.new_rows

    @property
    def split_column(self) -> str | None:
        return self.testing.column if self.testing.method == BY_COLUMN else None

    @property
    def candidates(self) -> list[str]:
        """The columns that can be features."""
        return [name for name in self.table.frame.columns if name not in (self.target, self.split_column)]

    def with_features(self, names: Iterable[str]) -> "Document":
        chosen = set(names)
        return replace(self, features=tuple(name for name in self.candidates if name in chosen))

    def with_table(self, table: Table) -> "Document":
        """The same set-up on a table that was read anew, as far as its columns allow."""
        frame, old = table.frame, self.table
        target = self.target if self.target in frame else table.target
        newly_usable = [name for name in table.features if name not in old.features and name != old.target]
        testing = (
            self.testing
            if self.split_column in (None, *table.split_columns)
            else replace(self.testing, method=HOLD_OUT)
        )
        kept = {
            name for name in old.frame.columns if name in frame and kind_of(frame[name]) == kind_of(old.frame[name])
        }
        query = Query(
            self.query.row if len(frame) == len(old.frame) else None,
            {name: cell for name, cell in self.query.cells.items() if name in kept},
        )
        dropped = [name for name in old.features if name not in table.features and name != table.target]
        document = replace(self, table=table, target=target, testing=testing, query=query)
        return document.with_features({*self.features, *newly_usable} - set(dropped))

    def with_new_rows(self, new_rows: NewRows | None) -> "Document":
        on_new_row = self.query.row is not None and self.query.row >= len(self.table.frame)
        return replace(self, new_rows=new_rows, query=Query() if on_new_row else self.query)

    def with_target(self, target: str) -> "Document":
        testing = replace(self.testing, method=HOLD_OUT) if target == self.split_column else self.testing
        settings = replace(self.settings, task=None)
        return replace(self, target=target, testing=testing, settings=settings).with_features(self.features)

    def with_settings(self, **changes: Any) -> "Document":
        return replace(self, settings=replace(self.settings, **changes))

    def with_testing(self, **changes: Any) -> "Document":
        return replace(self, testing=replace(self.testing, **changes)).with_features(self.features)
