"""Rows whose target is known, against what was predicted for them."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.scores import Confusion, Errors, Ranking


@dataclass(frozen=True, eq=False)
class Tally:
    rows: Ints
    # Classes by their position, or quantities.
    actual: Any
    predicted: Any
    # Empty for regression.
    classes: list[Any]
    # The simple guess: the largest class in training, or the training mean.
    guess: float
    # With two classes: the positive one, and each row's share for it.
    positive: int | None = None
    shares: Floats | None = None

    @property
    def regresses(self) -> bool:
        return not self.classes

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.actual, self.predicted, len(self.classes))

    @cached_property
    def errors(self) -> Errors:
        return Errors.of(self.actual, self.predicted)

    @cached_property
    def guessing_errors(self) -> Errors:
        return Errors.of(self.actual, self.guess)

    @cached_property
    def ranking(self) -> Ranking | None:
        """None unless there are two classes, and rows of both."""
        is_positive = self.actual == self.positive
        return (
            Ranking.of(is_positive, self.shares)
            if self.shares is not None and 0 < is_positive.sum() < len(is_positive)
            else None
        )

    @property
    def headline(self) -> float:
        return self.errors.rmse if self.regresses else self.confusion.accuracy

    @property
    def f1(self) -> float:
        """That of the positive class, or with more classes their mean."""
        return float(np.nanmean(self.confusion.f1) if self.positive is None else self.confusion.f1[self.positive])

    @cached_property
    def wrong_rows(self) -> Ints:
        return self.rows[:0] if self.regresses else self.rows.compress(self.actual != self.predicted)

    def scores(self) -> dict[str, float]:
        if self.regresses:
            return asdict(self.errors) | {"guessing_rmse": self.guessing_errors.rmse}
        confusion = self.confusion
        scores = {
            "accuracy": confusion.accuracy,
            "balanced_accuracy": confusion.balanced_accuracy,
            "f1": self.f1,
            "kappa": confusion.kappa,
        }
        areas = (
            {"roc_area": self.ranking.roc_area, "average_precision": self.ranking.average_precision}
            if self.ranking
            else {}
        )
        return scores | areas | {"guessing_accuracy": confusion.accuracy_of_always(int(self.guess))}

    def rows_in_cell(self, actual: int | None, predicted: int | None) -> Ints:
        """The rows in one cell of the confusion matrix, or with None in a whole row or column of it."""
        in_row = self.actual == (self.actual if actual is None else actual)
        return self.rows.compress(in_row & (self.predicted == (self.predicted if predicted is None else predicted)))
