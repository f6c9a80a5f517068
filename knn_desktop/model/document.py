"""Everything that the user has set up, as one immutable value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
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


BEST_K, BEST_FEATURES, BEST_SETTINGS, INFORMATIVE = "k", "features", "settings", "informative"
COMPARED = ("metric", "p", "weights", "scaling", "k")
_SETS = {
    BEST_K: {"k"},
    BEST_FEATURES: {"features"},
    INFORMATIVE: {"features"},
    BEST_SETTINGS: set(COMPARED),
}
MOST_CHOICES = 6


@dataclass(frozen=True)
class Choice:
    """That something was chosen automatically, and from where. A fair score must make the choice again."""

    kind: str
    # What it set, and the user has not changed since: "features", and fields of Settings.
    sets: frozenset[str]
    features: tuple[str, ...]
    settings: Settings
    testing: Testing

    def __post_init__(self) -> None:
        if not self.sets <= _SETS[self.kind]:
            raise ValueError(f"A choice of {self.kind} cannot set {sorted(self.sets)}.")


@dataclass(frozen=True)
class Pin:
    """A model kept for comparison."""

    target: str
    features: tuple[str, ...]
    settings: Settings
    testing: Testing
    choices: tuple[Choice, ...]

    @classmethod
    def of(cls, document: "Document") -> "Pin":
        return cls(document.target, document.features, document.settings, document.testing, document.choices)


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
    space_axes: tuple[str, ...] = ()
    new_rows: NewRows | None = None
    pin: Pin | None = None
    # What tuning aims at, if not the accuracy.
    measure: str | None = None
    choices: tuple[Choice, ...] = ()
    # The key of the example that this started as.
    example: str | None = None

    @classmethod
    def of(cls, table: Table) -> "Document":
        return cls(table, table.target, tuple(table.features))

    @property
    def recipe(self) -> tuple[object, ...]:
        """All that the model and its scores depend on."""
        return (
            self.table,
            self.target,
            self.features,
            self.settings,
            self.testing,
            self.new_rows,
            self.choices,
            self.measure,
        )

    @property
    def pinned(self) -> "Document | None":
        """The pinned model's document, as long as it predicts the same thing from columns that still exist."""
        pin = self.pin
        if (
            pin is None
            or (pin.target, pin.settings.task) != (self.target, self.settings.task)
            or not set(pin.features) <= set(self.table.frame.columns)
        ):
            return None
        return replace(self, **vars(pin), pin=None)

    @property
    def split_column(self) -> str | None:
        return self.testing.column if self.testing.method == BY_COLUMN else None

    @property
    def candidates(self) -> list[str]:
        """The columns that can be features."""
        return [name for name in self.table.frame.columns if name not in (self.target, self.split_column)]

    def suggested_path(self, ending: str, *, new: bool = False) -> Path:
        """Where a file made from this document, or with `new` from its second file, would naturally go."""
        origin = (self.new_rows.table if new and self.new_rows else self.table).origin
        folder = origin.path.parent if origin.path and (new or not self.example) else Path.home()
        return folder / (Path(origin.name).stem + ending)

    def with_features(self, names: Iterable[str]) -> "Document":
        chosen = set(names)
        features = tuple(name for name in self.candidates if name in chosen)
        return self if features == self.features else replace(self, features=features)._by_hand({"features"})

    @property
    def search_candidates(self) -> tuple[str, ...]:
        """The columns that a search for features may pick from. Ids and the like are not among them."""
        likely = {*self.table.features, self.table.target, *self.features}
        return tuple(name for name in self.candidates if name in likely)

    def chosen(self, kind: str, *, features: Iterable[str] | None = None, **settings: Any) -> "Document":
        """The document with the outcome of a search, and the record that it was one."""
        start = self.search_candidates if kind == BEST_FEATURES else self.features
        choice = Choice(kind, frozenset(_SETS[kind]), start, self.settings, self.testing)
        earlier = self.choices[:-1] if self.choices and self.choices[-1].kind == kind != INFORMATIVE else self.choices
        changed = self.with_settings(**settings).with_features(self.features if features is None else features)
        return replace(changed, choices=(*earlier, choice)[-MOST_CHOICES:])

    def _by_hand(self, changed: set[str]) -> "Document":
        # A metric and a scaling suit each other and the features. Repeated for others, they would score another model.
        moved = bool(changed & {"features", "metric", "p", "scaling"})
        standing = (choice for choice in self.choices if not (moved and choice.kind == BEST_SETTINGS))
        choices = (replace(choice, sets=choice.sets - changed) for choice in standing)
        return replace(self, choices=tuple(choice for choice in choices if choice.sets))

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
        if kept != set(old.frame.columns) or (
            self.settings.positive is not None and self.settings.positive not in set(frame[target].unique())
        ):
            document = document.with_task(self.settings.task if target in kept and target == self.target else None)
        return document.with_features({*self.features, *newly_usable} - set(dropped))

    def with_new_rows(self, new_rows: NewRows | None) -> "Document":
        on_new_row = self.query.row is not None and self.query.row >= len(self.table.frame)
        query = Query(len(self.table.frame)) if new_rows else Query() if on_new_row else self.query
        return replace(self, new_rows=new_rows, query=query)

    def with_target(self, target: str) -> "Document":
        testing = replace(self.testing, method=HOLD_OUT) if target == self.split_column else self.testing
        return replace(self, target=target, testing=testing).with_task(None).with_features(self.features)

    def with_task(self, task: str | None) -> "Document":
        return replace(self, settings=replace(self.settings, task=task, threshold=0.5, positive=None), choices=())

    def with_settings(self, **changes: Any) -> "Document":
        differing = {name for name, value in changes.items() if getattr(self.settings, name) != value}
        return replace(self, settings=replace(self.settings, **changes))._by_hand(differing)

    def with_testing(self, **changes: Any) -> "Document":
        return replace(self, testing=replace(self.testing, **changes)).with_features(self.features)
