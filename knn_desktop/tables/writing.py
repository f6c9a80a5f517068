"""Writes a table's own cells back, with columns of ours beside them."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.progress import checkpoint
from knn_desktop.tables.columns import kind_of
from knn_desktop.tables.formulas import guard, guard_all
from knn_desktop.tables.grid import original_text
from knn_desktop.tables.numbers import number_text
from knn_desktop.tables.options import NUMBER
from knn_desktop.tables.safe_file import replacing
from knn_desktop.tables.table import Table

Columns = list[list[Any]]


def write_table(path: str | Path, table: Table, added: pd.DataFrame, *, plain: bool = False) -> None:
    """Write CSV in the source's dialect, or `plain` CSV with commas and points, or xlsx if the name ends so."""
    names = [*table.frame.columns, *_free_names(added.columns, table.frame.columns)]
    with replacing(path) as file:
        if Path(path).suffix.lower() == ".xlsx":
            from knn_desktop.tables.xlsx import write_xlsx

            write_xlsx(file, names, table, added, _blocks(table))
            return
        separator, decimal = (",", ".") if plain else csv_dialect(table)
        # The mark at the start is what makes Excel read accents right.
        file.write(csv_text([[name] for name in guard_all(names)], separator).encode("utf-8-sig"))
        for rows, originals in _blocks(table):
            columns = [
                _original_texts(cells, column.iloc[rows], decimal, plain)
                for cells, (_, column) in zip(originals, table.frame.items(), strict=True)
            ]
            columns += [column_texts(column.iloc[rows], decimal) for _, column in added.items()]
            file.write(csv_text(columns, separator).encode())


def csv_dialect(table: Table) -> tuple[str, str]:
    """The separator and decimal mark of the source. A workbook has neither."""
    return (table.used.separator, table.used.decimal or ".") if table.used.separator else (",", ".")


def csv_text(columns: Sequence[list[str]], separator: str) -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(zip(*columns, strict=True))
    return out.getvalue()


def column_texts(column: "pd.Series[Any]", decimal: str = ".") -> list[str]:
    """Values as text that is safe in a spreadsheet. Each distinct value is spelt once."""
    codes, distinct = pd.factorize(column)
    if kind_of(column) == NUMBER:
        texts = [number_text(value, decimal) if isinstance(value, float) else str(value) for value in distinct.tolist()]
    else:
        texts = [guard(text) for text in distinct.astype(str).tolist()]
    spelt: list[str] = np.array([*texts, ""], dtype=object)[codes].tolist()
    return spelt


def _blocks(table: Table) -> Iterator[tuple[slice, Columns]]:
    start = 0
    for block in table.originals():
        checkpoint(start / len(table.frame))
        yield slice(start, start + len(block[0])), block
        start += len(block[0])


def _original_texts(cells: list[Any], values: "pd.Series[Any]", decimal: str, plain: bool) -> list[str]:
    texts = guard_all(cells if set(map(type, cells)) == {str} else [original_text(cell, decimal) for cell in cells])
    if plain and kind_of(values) == NUMBER:
        return [number or text for number, text in zip(column_texts(values), texts, strict=True)]
    return texts


def _free_names(ours: Iterable[str], theirs: Iterable[str]) -> list[str]:
    """Our names, changed where the user has a column of that name."""
    taken = {name.casefold() for name in theirs}
    names = []
    for name in ours:
        while name.casefold() in taken:
            name = f"knn_{name}"
        names.append(name)
    return names
