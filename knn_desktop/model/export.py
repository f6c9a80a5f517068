"""Predictions written beside the rows that they are for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.model.evaluation import Batch, Evaluation, batches, verdicts
from knn_desktop.model.fitted import Model
from knn_desktop.model.labels import Labels
from knn_desktop.model.new_rows import Expected, read_new_rows
from knn_desktop.notices import InputError, Notice
from knn_desktop.progress import stage
from knn_desktop.tables.limits import MOST_CELLS
from knn_desktop.tables.options import CATEGORY, NUMBER, ImportOptions
from knn_desktop.tables.safe_file import same_file
from knn_desktop.tables.table import Origin
from knn_desktop.tables.writing import write_table
from knn_desktop.text import quoted, tr


@dataclass(frozen=True)
class Predicted:
    """The columns that `predict_file` added, and what it guessed or repaired in the file."""

    frame: pd.DataFrame
    notices: list[Notice]


def export_predictions(
    evaluation: Evaluation, path: str | Path, *, new: bool = False, plain: bool = False, neighbours: bool = False
) -> None:
    """Write the rows of the table, or with `new` those of the second file."""
    study = evaluation.study
    rows, added = study.rows(new), evaluation.as_columns(new)
    if neighbours:
        predicted = np.arange(rows.start, rows.stop)[evaluation.votes.winners[rows] >= 0]
        added = added.join(_neighbour_columns(batches(study, predicted), rows))
    write_table(path, study.table(new), added, plain=plain)


def predict_file(
    model: Model,
    source: str | Path,
    destination: str | Path,
    *,
    columns: Mapping[str, str] | None = None,
    neighbours: bool = False,
    plain: bool = False,
    replace_source: bool = False,
    **options: Any,
) -> Predicted:
    """Predict the rows of `source`, and write them with their predictions to a CSV or xlsx file.

    `columns` says which of the file's columns holds a feature that has another name there.
    `options` are those of `read_table`.
    """
    origin = Origin.file(source)
    if same_file(destination, origin.path) and not replace_source:
        raise InputError(
            tr("{file} is the file being predicted. Write the predictions to another.", file=quoted(origin.name))
        )
    kinds = {feature.name: feature.kind for feature in model.encoding.features} | {
        model.target: NUMBER if model.regresses else CATEGORY
    }
    expected = Expected(model.columns, model.target, model.features, kinds, model.classes)
    with stage(0, 0.2):
        new = read_new_rows(origin, ImportOptions(**options), expected, columns or {})
    with stage(0.2, 0.6):
        coded = model.read_new(new)
        votes = model.vote_on(coded)
    added = model.spell_out(votes)
    if (actual := new.target(model.target)) is not None:
        labels = (
            Labels.of_quantity(actual)
            if model.regresses
            else Labels(Labels.of(actual).among(model.levels), model.levels)
        )
        added = added.assign(**verdicts(labels, votes))
    added["note"] = model.notes(coded, votes)
    if neighbours:
        added = added.join(_neighbour_columns([Batch(np.arange(len(added)), model, coded)], slice(0, len(added))))
    with stage(0.6, 1):
        write_table(destination, new.table, added, plain=plain)
    return Predicted(added, new.notices)


def _neighbour_columns(groups: Iterable[Batch], rows: slice) -> pd.DataFrame:
    """Each neighbour's row in the training table, counted from 1, and its distance."""
    size, groups = rows.stop - rows.start, list(groups)
    k = max(batch.model.settings.k for batch in groups)
    if 2 * k * size > MOST_CELLS:
        raise InputError(
            tr(
                "{k:,} neighbours for each of {rows:,} rows are too many to export. Lower K, or export without them.",
                k=k,
                rows=size,
            )
        )
    numbers, distances = np.zeros((size, k), dtype=np.int64), np.full((size, k), np.nan)
    for batch in groups:
        columns, k = batch.model.encoding.expand(batch.coded.values), batch.model.settings.k
        found, lengths = batch.model.training.nearest_rows(columns, k + (batch.own_rows is not None))
        if batch.own_rows is not None:
            others = found != batch.own_rows[:, None]
            others[others.all(axis=1), -1] = False
            found, lengths = found[others].reshape(-1, k), lengths[others].reshape(-1, k)
        numbers[batch.rows - rows.start, :k], distances[batch.rows - rows.start, :k] = (
            batch.model.rows[found] + 1,
            lengths,
        )
    added: dict[str, Any] = {}
    for place in range(numbers.shape[1]):
        added[f"neighbour_{place + 1}_row"] = pd.Series(numbers[:, place], dtype="Int64").where(numbers[:, place] > 0)
        added[f"neighbour_{place + 1}_distance"] = distances[:, place]
    return pd.DataFrame(added)
