"""Predictions written beside the rows that they are for."""

from pathlib import Path

from knn_desktop.model.evaluation import Evaluation
from knn_desktop.tables.writing import write_table


def export_predictions(evaluation: Evaluation, path: str | Path) -> None:
    write_table(path, evaluation.study.document.table, evaluation.as_columns())
