"""The window's tools as functions of a DataFrame. docs/python.md shows them at work."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from knn_desktop.model import searches
from knn_desktop.model.checks import findings
from knn_desktop.model.document import COMPARED, Document
from knn_desktop.model.evaluation import complete, score
from knn_desktop.model.fitted import Model, checked_features, require_two_rows, usable_rows
from knn_desktop.model.labels import target_labels
from knn_desktop.model.project import open_project
from knn_desktop.model.settings import Settings, Testing
from knn_desktop.model.study import prepare
from knn_desktop.model.tuning import Tuner
from knn_desktop.notices import Notice
from knn_desktop.tables.memory import table_of


@dataclass(frozen=True)
class Result:
    """`predictions` has a row for each row of the frame. `confusion` is None for regression."""

    scores: dict[str, float]
    confusion: pd.DataFrame | None
    predictions: pd.DataFrame


def evaluate(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] | None = None,
    settings: Settings | None = None,
    testing: Testing | None = None,
) -> Result:
    """Test the model as the window does: by default on a stratified quarter of the rows."""
    evaluation = complete(score(prepare(_document(frame, target, features, settings, testing))))
    tally = evaluation.own
    matrix = (
        None if tally.regresses else pd.DataFrame(tally.confusion.counts, index=tally.classes, columns=tally.classes)
    )
    return Result(tally.scores(), matrix, evaluation.as_columns().set_axis(frame.index))


def check_data(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] | None = None,
    settings: Settings | None = None,
    testing: Testing | None = None,
) -> list[Notice]:
    """A sentence for each trouble found. Its `subject`, if it has one, names the fix and its effect."""
    return findings(score(prepare(_document(frame, target, features, settings, testing))))


def select_features(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] | None = None,
    settings: Settings | None = None,
    *,
    score: str | None = None,
) -> pd.DataFrame:
    """Forward selection: a row per step, with the `feature` added, the score, and whether it is `proposed`."""
    tuner = _tuner(frame, target, features, settings, score)
    steps = list(searches.forward_steps(tuner.trial(), tuner.document.settings))
    proposed = searches.proposal(steps)
    return pd.DataFrame(
        {"feature": step.feature, tuner.measure: step.score.value, "proposed": step.feature in proposed}
        for step in steps
    )


def compare_settings(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] | None = None,
    settings: Settings | None = None,
    *,
    score: str | None = None,
) -> pd.DataFrame:
    """Metrics, weightings and scalings, each at its best K, the best first."""
    tuner = _tuner(frame, target, features, settings, score)
    return pd.DataFrame(
        {name: getattr(each.settings, name) for name in COMPARED}
        | {tuner.measure: each.score.value, "within_noise": each.close}
        for each in tuner.contenders(tuner.document.features, tuner.document.settings)
    )


def permutation_importance(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] | None = None,
    settings: Settings | None = None,
    *,
    score: str | None = None,
) -> "pd.Series[Any]":
    """By feature, how much worse the score gets when its values are shuffled."""
    tuner = _tuner(frame, target, features, settings, score)
    return pd.Series(searches.importances(tuner.trial(), tuner.document.features, tuner.document.settings))


def best_view(
    frame: pd.DataFrame, target: str, features: Iterable[str] | None = None, settings: Settings | None = None
) -> tuple[str, ...]:
    """The two features that separate the classes best."""
    tuner = _tuner(frame, target, features, settings, None)
    return searches.best_pair(tuner.trial(), tuner.document.settings)


def load_model(path: str | Path) -> Model:
    """The model of a project that was saved from the window."""
    return prepare(open_project(path).document).model


def _document(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] | None,
    settings: Settings | None,
    testing: Testing | None,
    measure: str | None = None,
) -> Document:
    testing = testing or Testing()
    names = [name for name in checked_features(frame, target, features) if name != testing.column]
    others = [name for name in frame.columns if name not in (target, testing.column)]
    return Document(
        table_of(frame, "DataFrame", target, others),
        target,
        tuple(names),
        settings or Settings(),
        testing,
        measure=measure,
    )


def _tuner(
    frame: pd.DataFrame, target: str, features: Iterable[str] | None, settings: Settings | None, measure: str | None
) -> Tuner:
    document = _document(frame, target, features, settings, None, measure)
    labels = target_labels(frame[target], document.settings.task)
    rows = usable_rows(frame, document.features, document.settings, labels)
    require_two_rows(rows)
    return Tuner(document, labels, rows)
