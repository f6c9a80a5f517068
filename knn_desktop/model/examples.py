"""The examples that come with the program, described in resources/examples/examples.toml."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from knn_desktop.assets import resource
from knn_desktop.model.document import Document, Query
from knn_desktop.model.settings import Settings, Testing
from knn_desktop.tables.reading import read_table
from knn_desktop.tables.table import Table

FIRST_EXAMPLE = "penguins"


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    note: str
    credit: str
    target: str
    features: list[str] | None = None
    axes: list[str] | None = None
    query: dict[str, Any] = field(default_factory=dict)
    row: int | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    testing: dict[str, Any] = field(default_factory=dict)

    def open(self) -> Document:
        return self.on(read_table(resource("examples", f"{self.key}.csv"), encoding="utf-8"))

    def on(self, table: Table) -> Document:
        return Document(
            table,
            self.target,
            (),
            Settings(**self.settings),
            Testing(**self.testing),
            Query(None if self.row is None else self.row - 1, self.query),
            None if self.axes is None else tuple(self.axes),
            example=self.key,
        ).with_features(self.features or table.features)


@cache
def examples() -> dict[str, Example]:
    described = tomllib.loads(resource("examples", "examples.toml").read_text(encoding="utf-8"))
    return {key: Example(key, **entry) for key, entry in described.items()}
