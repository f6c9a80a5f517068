"""Rows laid out for a table on screen, and for the clipboard."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Flags, Ints
from knn_desktop.model.evaluation import Evaluation
from knn_desktop.parallel import chunks
from knn_desktop.progress import checkpoint
from knn_desktop.tables.formulas import guard
from knn_desktop.tables.writing import column_texts, csv_text
from knn_desktop.text import tr


@dataclass(frozen=True, eq=False)
class Listing:
    columns: list["pd.Series[Any]"]
    # By the position of a column: the class of each cell, the cells to show in red, and whether it holds shares.
    classes: dict[int, Ints] = field(default_factory=dict)
    alerts: dict[int, Flags] = field(default_factory=dict)
    shares: range = range(0)
    # The number of its first row among all rows, which for a second file is not 0.
    first_row: int = 0

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> "Listing":
        return cls([column for _, column in frame.items()])

    @classmethod
    def of_predictions(cls, evaluation: Evaluation, new: bool) -> "Listing":
        study, ours = evaluation.study, evaluation.as_columns(new)
        own_columns = {name: _in_own_words(ours[name]) for name in ours.columns}
        document, rows, frame = study.document, study.rows(new), study.table(new).frame
        names = document.new_rows.columns if new and document.new_rows else {name: name for name in frame.columns}
        columns, classes, alerts = [] if new else [own_columns[ours.columns[0]]], {}, {}
        # A name or an id tells the rows of a second file apart.
        tags = [
            name
            for name in frame.columns[:1]
            if new and name not in map(names.get, [document.target, *document.features])
        ]
        columns += [frame[name] for name in tags]
        verdict = [own_columns[name] for name in ("correct", "residual") if name in ours]
        if not study.model.regresses:
            classes = {
                len(columns): study.labels.codes[rows],
                len(columns) + len(verdict): evaluation.votes.winners[rows],
            }
        columns += [*(frame[names[document.target]] for _ in verdict), own_columns["predicted"], *verdict]
        if "correct" in ours:
            alerts[len(columns) - 1] = (ours["correct"] == "no").to_numpy()
        shares = range(len(columns), len(columns) + len(study.model.classes))
        columns += [own_columns[name] for name in ours.columns if name.startswith("share_")] + [own_columns["note"]]
        # The Data tab has the table's other columns, but not the second file's.
        columns += [
            frame[name]
            for name in (frame.columns if new else study.model.features)
            if name not in (names.get(document.target), *tags)
        ]
        return cls(columns, classes, alerts, shares, rows.start)

    def __len__(self) -> int:
        return len(self.columns[0])

    def sorted_by(self, position: int, descending: bool) -> Ints:
        """The rows in order, gaps last. A position below zero gives the order of the file."""
        if not 0 <= position < len(self.columns):
            return np.arange(len(self))
        column = self.columns[position].reset_index(drop=True)
        return np.asarray(column.sort_values(ascending=not descending, kind="stable").index)

    def as_text(self, rows: Ints, decimal: str) -> str:
        """These rows under their header, as a spreadsheet takes them from the clipboard."""
        pieces = [csv_text([[guard(str(column.name))] for column in self.columns], "\t")]
        for part in chunks(len(rows), 100_000 // len(self.columns)):
            checkpoint(part.start / len(rows))
            pieces.append(csv_text([column_texts(column.iloc[rows[part]], decimal) for column in self.columns], "\t"))
        return "".join(pieces)


def gather(order: Ints, selected: Ints) -> tuple[Ints, range]:
    """The order with the selected rows in one run, and the lines of that run. Scattered rows come to the top."""
    marked = np.zeros(len(order), dtype=bool)
    marked[selected[(selected >= 0) & (selected < len(order))]] = True
    lines = np.flatnonzero(marked[order])
    if not len(lines):
        return order, range(0)
    if lines[-1] - lines[0] < len(lines):
        return order, range(lines[0], lines[-1] + 1)
    return np.concatenate([order[lines], order[~marked[order]]]), range(len(lines))


def _in_own_words(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """A column of ours in the window's language. In exports it stays as it is."""
    name = str(column.name)
    words = {
        "split": tr("split"), "fold": tr("fold"), "predicted": tr("predicted"), "correct": tr("correct"),
        "residual": tr("residual"), "note": tr("note"), "train": tr("train"), "test": tr("test"),
        "unlabelled": tr("no target"), "left out": tr("left out"), "yes": tr("yes"), "no": tr("no"),
        "gap filled": tr("gap filled"), "unseen category": tr("unseen category"), "tied vote": tr("tied vote"),
        "far from the training rows": tr("far from the training rows"),
    }  # fmt: skip
    if name in ("split", "correct", "note"):
        column = column.cat.rename_categories(
            lambda text: " + ".join(words.get(part, part) for part in text.split(" + "))
        )
    return column.rename(words.get(name) or tr("share of {label}", label=name.removeprefix("share_")))
