"""Trying settings out on some rows, each predicted without itself or its fold. No other row is ever looked at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Floats, Ints, take_rows
from knn_desktop.core.curves import answers_by_rule
from knn_desktop.core.metrics import METRICS
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.scaling import Scale
from knn_desktop.core.scores import ACCURACY, RMSE, score_lines
from knn_desktop.model.encoding import Encoding
from knn_desktop.model.labels import Labels
from knn_desktop.model.settings import Settings


@dataclass(frozen=True)
class Score:
    value: float
    error: float
    measure: str

    @property
    def merit(self) -> float:
        """Higher is better, whatever the measure."""
        return -self.value if self.measure == RMSE else self.value


def measure_for(labels: Labels, wish: str | None) -> str:
    return RMSE if labels.values is not None else wish if wish and wish != RMSE else ACCURACY


def sample_of(size: int, most: int) -> Ints:
    return np.arange(size) if size <= most else np.sort(np.random.RandomState(0).choice(size, most, replace=False))


@dataclass(frozen=True, eq=False)
class Trial:
    """Leave-one-out on `rows`, with any subset of the `candidates`. On many rows, only a sample is predicted."""

    frame: pd.DataFrame
    labels: Labels
    rows: Ints
    candidates: Sequence[str]
    measure: str
    most_predicted: int = 4000

    def on_at_most(self, count: int) -> "Trial":
        """The same on fewer rows, for a quick look."""
        return replace(self, rows=self.rows[sample_of(len(self.rows), count)])

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.frame, self.candidates, self.rows)

    @cached_property
    def actual(self) -> Floats | Ints:
        return self.labels.answers[self.rows]

    @cached_property
    def _columns(self) -> Floats:
        return self.encoding.expand(self.encoding.training.values)

    @cached_property
    def _places(self) -> dict[str, tuple[range, bool]]:
        ends = np.cumsum(self.encoding.widths).tolist()
        each = zip(self.encoding.features, ends, strict=True)
        return {feature.name: (range(end - feature.width, end), feature.is_unordered) for feature, end in each}

    @cached_property
    def _predicted(self) -> Ints:
        return sample_of(len(self.rows), self.most_predicted)

    def score(self, features: Sequence[str], settings: Settings) -> Score:
        return self.scores(features, [settings])[0]

    def scores(self, features: Sequence[str], variants: Sequence[Settings]) -> list[Score]:
        """`variants` differ only in how they vote, so that one search serves them all."""
        training, columns = self._learn(features, variants[0])
        return self._scored(training, len(features), variants, take_rows(columns, self._predicted))

    def shuffled_scores(self, features: Sequence[str], settings: Settings, name: str, repeats: int) -> list[Score]:
        """The scores when the predicted rows have one feature's values dealt out among them anew."""
        training, columns = self._learn(features, settings)
        start = sum(len(self._places[other][0]) for other in features[: features.index(name)])
        own, scores = slice(start, start + len(self._places[name][0])), []
        for seed in range(repeats):
            queries = take_rows(columns, self._predicted)
            queries[:, own] = queries[np.random.RandomState(seed).permutation(len(queries)), own]
            scores += self._scored(training, len(features), [settings], queries)
        return scores

    def _learn(self, features: Sequence[str], settings: Settings) -> tuple[TrainingSet, Floats]:
        places = [self._places[name] for name in features]
        columns = self._columns.T[[column for own, _ in places for column in own]].T
        scale = Scale(
            columns, [len(own) for own, _ in places], settings.scaling, [unordered for _, unordered in places]
        )
        return self.labels.training_set(columns, self.rows, METRICS[settings.metric](scale, settings.p)), columns

    def _scored(
        self, training: TrainingSet, feature_count: int, variants: Sequence[Settings], queries: Floats
    ) -> list[Score]:
        rules = [
            replace(variant.rule(feature_count, self.labels.levels), k=min(variant.k, len(self.rows) - 1))
            for variant in variants
        ]
        values, errors = score_lines(
            self.measure, self.actual[self._predicted], answers_by_rule(training, rules, queries, self._predicted)
        )
        return [
            Score(value, error, self.measure) for value, error in zip(values.tolist(), errors.tolist(), strict=True)
        ]
