"""The cross-validated score for each K."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from knn_desktop.core import splits
from knn_desktop.core.arrays import Floats, Ints, take_rows
from knn_desktop.core.curves import answers_by_rule
from knn_desktop.core.scores import ACCURACY, BALANCED_ACCURACY, RMSE, score_lines
from knn_desktop.model.fitted import Model, checked_features, require_two_rows, usable_rows
from knn_desktop.model.labels import Labels, target_labels
from knn_desktop.model.settings import Settings, Testing, check_choice
from knn_desktop.model.trials import measure_for, sample_of
from knn_desktop.notices import InputError
from knn_desktop.parallel import chunks, for_each
from knn_desktop.progress import stage
from knn_desktop.text import tr

INNER_FOLDS = 10
# In cells of the table.
MOST_SIDE_BY_SIDE = 3_000_000


@dataclass(frozen=True)
class Curve:
    ks: Ints
    measure: str
    scores: Floats
    errors: Floats
    # The score on rows that the model has learnt from, if it was asked for.
    training: Floats | None
    predicted_rows: int

    @property
    def best_k(self) -> int:
        """The smallest K with the best score."""
        return int(self.ks[np.argmin(self.scores if self.measure == RMSE else -self.scores.round(12))])


@dataclass(frozen=True, eq=False)
class Folding:
    """Rows and their folds. None is leave-one-out."""

    frame: pd.DataFrame
    target: str
    labels: Labels
    rows: Ints
    folds: Ints | None

    @classmethod
    def of(
        cls, frame: pd.DataFrame, target: str, labels: Labels, rows: Ints, count: int | None, seed: int
    ) -> "Folding":
        require_two_rows(rows)
        folds = (
            splits.folds(labels.codes[rows], min(count, len(rows)), shuffle=True, stratify=True, seed=seed)
            if count
            else None
        )
        return cls(frame, target, labels, rows, folds)

    @cached_property
    def largest_k(self) -> int:
        return len(self.rows) - (1 if self.folds is None else int(np.bincount(self.folds).max()))

    def curve(
        self,
        features: Sequence[str],
        settings: Settings,
        ks: Iterable[int],
        measure: str,
        *,
        training: bool = False,
        most_predicted: int | None = None,
    ) -> Curve:
        """One search per fold serves every K. The curve stops at the largest K that every fold can give."""
        possible = [k for k in ks if k <= self.largest_k]
        if not possible:
            raise InputError(
                tr("K can be at most {most}, the fewest rows that a fold has to learn from.", most=self.largest_k)
            )
        rules = [replace(settings, k=k).rule(len(features), self.labels.levels) for k in possible]
        predicted = sample_of(len(self.rows), most_predicted or len(self.rows))
        answers = np.empty((len(rules), len(predicted)), dtype=np.float64 if measure == RMSE else np.float32)
        table = self.frame[[*features, self.target]]

        def learn(rows: Ints) -> Model:
            return Model(table, self.target, features, replace(settings, k=1), self.labels, rows)

        def predict_fold(fold: int) -> None:
            assert self.folds is not None
            model, own = learn(self.rows[self.folds != fold]), np.flatnonzero(self.folds[predicted] == fold)
            columns = model.encoding.expand(model.encoding.read(table.iloc[self.rows[predicted[own]]]).values)
            answers[:, own] = answers_by_rule(model.training, rules, columns)

        def predict_own(own_rows: Ints | None) -> Floats:
            model = learn(self.rows)
            return answers_by_rule(model.training, rules, take_rows(model.scale.columns, predicted), own_rows)

        with stage(0, 0.6 if training else 1):
            if self.folds is None:
                answers = predict_own(predicted)
            else:
                folds = np.unique(self.folds[predicted]).tolist()
                # Each fold's model is a copy of the table, so large ones are made one at a time.
                for part in chunks(len(folds), len(folds) if table.size < MOST_SIDE_BY_SIDE else 1):
                    with stage(part.start / len(folds), part.stop / len(folds)):
                        for_each(predict_fold, folds[part])
        actual = self.labels.answers[self.rows[predicted]]
        with stage(0.6 if training else 1, 1):
            on_own = score_lines(measure, actual, predict_own(None))[0] if training else None
        return Curve(np.array(possible), measure, *score_lines(measure, actual, answers), on_own, len(predicted))


def pena_k(labels: Labels, rows: Ints) -> int:
    """Peña's rule: the floor of the square root of the mean class size."""
    return max(1, int((len(rows) / len(np.unique(labels.codes[rows]))) ** 0.5))


def k_curve(
    frame: pd.DataFrame,
    target: str,
    features: Iterable[str] | None = None,
    settings: Settings | None = None,
    ks: Iterable[int] = range(1, 51),
    folds: int | str = 10,
    *,
    score: str | None = None,
    training: bool = False,
    seed: int = 1,
) -> pd.DataFrame:
    """The score by K, under `accuracy`, `balanced_accuracy` or `rmse`, with its `standard_error`.

    `folds` is a number of stratified, shuffled folds, or "loo". `training` adds the score on the rows learnt from.
    """
    settings = settings or Settings()
    features = checked_features(frame, target, features)
    labels = target_labels(frame[target], settings.task)
    check_choice(
        "score",
        score or measure_for(labels, None),
        (RMSE,) if labels.values is not None else (ACCURACY, BALANCED_ACCURACY),
    )
    count = None if folds == "loo" else Testing(folds=folds).folds  # type: ignore[arg-type]
    folding = Folding.of(frame, target, labels, usable_rows(frame, features, settings, labels), count, seed)
    curve = folding.curve(features, settings, ks, measure_for(labels, score), training=training)
    columns = {curve.measure: curve.scores, "standard_error": curve.errors}
    return pd.DataFrame(
        columns if curve.training is None else {**columns, "training": curve.training},
        index=pd.Index(curve.ks, name="k"),
    )
