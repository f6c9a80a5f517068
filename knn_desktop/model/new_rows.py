"""A second file, whose rows are to be predicted: how it is read, and which of its columns is which."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from knn_desktop.model.labels import loosely, target_labels
from knn_desktop.notices import ABOUT_ROLES, InputError, Notice, Remedy
from knn_desktop.tables.columns import kind_of
from knn_desktop.tables.grid import Grid
from knn_desktop.tables.layout import no_header_notice
from knn_desktop.tables.numbers import NO_NUMBER, is_number
from knn_desktop.tables.options import CATEGORY, DATE, NUMBER, ImportOptions
from knn_desktop.tables.reading import load
from knn_desktop.tables.table import Origin, Table
from knn_desktop.text import listed, quoted, tr, tr_n


@dataclass(frozen=True)
class Expected:
    """The training table, as far as a second file must agree with it."""

    columns: list[str]
    target: str
    features: list[str]
    # NUMBER, DATE or CATEGORY, for the columns that the model may use.
    kinds: Mapping[str, str]
    classes: Sequence[Any]

    @classmethod
    def of_table(cls, frame: pd.DataFrame, target: str, features: Sequence[str], task: str | None) -> "Expected":
        kinds = {name: kind_of(frame[name]) for name in frame.columns}
        return cls(
            list(frame.columns), target, list(features), kinds, target_labels(frame[target], task).levels.tolist()
        )

    def kind(self, name: str) -> str:
        if name == self.target:
            return CATEGORY if self.classes else NUMBER
        return self.kinds[name] if self.kinds[name] in (NUMBER, DATE) else CATEGORY


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table
    # For each training column that the file has, its name there; and those of them that the user matched by hand.
    columns: Mapping[str, str]
    by_hand: Mapping[str, str]
    notices: list[Notice]

    def absent(self, features: Sequence[str]) -> list[str]:
        return [name for name in features if name not in self.columns]

    def features(self, features: Sequence[str]) -> pd.DataFrame:
        """The file's columns under the training names. A feature that it lacks is never made up."""
        file, frame = quoted(self.table.origin.name), self.table.frame
        if absent := self.absent(features):
            text = tr_n(
                "{file} has no column {names}, which the model needs.",
                "{file} has no columns {names}, which the model needs.",
                len(absent),
                file=file,
                names=listed(absent, 6),
            )
            if not any(self.table.grid.names):
                text += " " + tr(
                    "It has no header, and the order of its {count} columns cannot be told.", count=frame.shape[1]
                )
            raise InputError(text, Remedy.MATCH_COLUMNS)
        return pd.DataFrame({name: frame[self.columns[name]] for name in features}, copy=False)

    def target(self, name: str) -> "pd.Series[Any] | None":
        column = self.table.frame[self.columns[name]] if name in self.columns else None
        return column if column is not None and column.notna().any() else None


def read_new_rows(origin: Origin, options: ImportOptions, expected: Expected, by_hand: Mapping[str, str]) -> NewRows:
    columns: dict[str, str] = {}

    def choose_types(names: list[str], grid: Grid) -> dict[str, str]:
        columns.update(_by_name(expected, names) if any(grid.names) else _by_position(expected, names, grid))
        columns.update({ours: theirs for ours, theirs in by_hand.items() if theirs in names})
        return {theirs: expected.kind(ours) for ours, theirs in columns.items() if ours in expected.kinds}

    table = load(origin, options, choose_types)
    notices = [notice for notice in table.notices if notice.remedy not in ABOUT_ROLES]
    if columns and not any(table.grid.names):
        text = tr(
            "The file has no header, so its columns are taken to be, in order: {names}.", names=listed(columns, 6)
        )
        notices = [Notice(text, Remedy.MATCH_COLUMNS), *(notice for notice in notices if notice != no_header_notice())]
    columns = {ours: theirs for ours, theirs in columns.items() if theirs in table.frame}
    return NewRows(table, columns, by_hand, notices)


def _by_name(expected: Expected, names: list[str]) -> dict[str, str]:
    spellings: dict[str, list[str]] = {}
    for name in names:
        if name not in expected.columns:
            spellings.setdefault(_words(name), []).append(name)
    matches = {ours: [ours] if ours in names else spellings.get(_words(ours), []) for ours in expected.columns}
    return {ours: theirs[0] for ours, theirs in matches.items() if len(theirs) == 1}


def _words(name: str) -> str:
    """R and pandas users turn the spaces in a name into dots and underscores."""
    return loosely(re.sub(r"[._]", " ", str(name)))


def _by_position(expected: Expected, names: list[str], grid: Grid) -> dict[str, str]:
    """The columns of the training table in its order, with or without the target and the unused ones."""
    samples = [[row[position].strip() for row in grid.sample[:50]] for position in range(len(names))]
    classes = set(map(loosely, expected.classes))

    def fits(ours: str, cells: list[str]) -> bool:
        given = [cell for cell in cells if cell not in NO_NUMBER]
        if ours == expected.target and classes:
            return sum(loosely(cell) in classes for cell in given) * 2 >= len(given)
        return expected.kinds.get(ours) != NUMBER or sum(map(is_number, given)) * 2 >= len(given)

    if len(names) > 1 and not any(samples[-1]) and len(names) != len(expected.columns):
        names = names[:-1]
    unused = set(expected.columns) - {expected.target, *expected.features}
    layouts = [
        [name for name in expected.columns if name not in gone]
        for gone in (set(), {expected.target}, unused, unused | {expected.target})
    ]
    fitting = [
        dict(zip(layout, names, strict=True))
        for layout in layouts
        if len(layout) == len(names) and all(map(fits, layout, samples))
    ]
    if len({tuple(layout[name] for name in expected.features) for layout in fitting}) != 1:
        return {}
    return fitting[-1]
