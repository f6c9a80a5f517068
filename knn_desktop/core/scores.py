"""The confusion matrix, and what can be read from it."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from knn_desktop.core.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Confusion:
    """Counts of rows, with the actual class down and the predicted class across."""

    counts: Ints

    @classmethod
    def of(cls, actual: Ints, predicted: Ints, class_count: int) -> "Confusion":
        cells = actual.astype(np.intp) * class_count + predicted
        return cls(np.bincount(cells, minlength=class_count**2).reshape(class_count, class_count))

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.counts)) / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy, which stays sensible on few rows and near 100%."""
        spread = NormalDist().inv_cdf(0.975) ** 2 / self.total
        centre = (self.accuracy + spread / 2) / (1 + spread)
        half = (spread * self.accuracy * (1 - self.accuracy) + spread**2 / 4) ** 0.5 / (1 + spread)
        return max(0.0, centre - half), min(1.0, centre + half)

    @property
    def recall(self) -> Floats:
        return self._diagonal_over(self.counts.sum(axis=1))

    @property
    def precision(self) -> Floats:
        return self._diagonal_over(self.counts.sum(axis=0))

    @property
    def balanced_accuracy(self) -> float:
        return float(np.nanmean(self.recall))

    @property
    def f1(self) -> Floats:
        return 2 * self._diagonal_over(self.counts.sum(axis=0) + self.counts.sum(axis=1))

    @property
    def kappa(self) -> float:
        """Cohen's: how far the accuracy has come from what chance would give towards 1."""
        chance = float((self.counts.sum(axis=0) / self.total) @ (self.counts.sum(axis=1) / self.total))
        return (self.accuracy - chance) / (1 - chance) if chance < 1 else np.nan

    def accuracy_of_always(self, guess: int) -> float:
        return float(self.counts[guess].sum()) / self.total

    def _diagonal_over(self, totals: Ints) -> Floats:
        return np.asarray(np.divide(np.diag(self.counts), totals, out=np.full(len(totals), np.nan), where=totals > 0))


@dataclass(frozen=True)
class Errors:
    """How far predicted quantities are from the actual ones."""

    rmse: float
    mae: float
    r2: float

    @classmethod
    def of(cls, actual: Floats, predicted: Floats | float) -> "Errors":
        residuals = actual - predicted
        squared, variance = float(np.mean(residuals**2)), float(np.var(actual))
        return cls(squared**0.5, float(np.mean(np.abs(residuals))), 1 - squared / variance if variance else np.nan)


@dataclass(frozen=True)
class Ranking:
    """For each share that some row has, from the highest: how many positive and other rows have at least that."""

    thresholds: Floats
    hits: Ints
    false_alarms: Ints

    @classmethod
    def of(cls, positive: Flags, shares: Floats) -> "Ranking":
        levels, level = np.unique(-shares.round(9), return_inverse=True)
        return cls(
            -levels, *(np.cumsum(np.bincount(level[which], minlength=len(levels))) for which in (positive, ~positive))
        )

    @property
    def roc(self) -> tuple[Floats, Floats]:
        """The rate of false alarms, and the recall."""
        return np.append(0, self.false_alarms / self.false_alarms[-1]), np.append(0, self.hits / self.hits[-1])

    @property
    def precision(self) -> Floats:
        return self.hits / (self.hits + self.false_alarms)

    @property
    def roc_area(self) -> float:
        return float(np.trapezoid(self.roc[1], self.roc[0]))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.roc[1]) @ self.precision)


ACCURACY, BALANCED_ACCURACY, RMSE = "accuracy", "balanced_accuracy", "rmse"


def score_lines(measure: str, actual: Floats | Ints, answers: Floats) -> tuple[Floats, Floats]:
    """The score of each line of answers, and its standard error over the rows."""
    if measure == RMSE:
        squares = (answers - actual) ** 2
        rmse = np.sqrt(squares.mean(axis=1))
        return rmse, squares.std(axis=1) / np.sqrt(len(actual)) / np.maximum(2 * rmse, 1e-300)
    right = answers == actual.astype(answers.dtype)
    groups = [right[:, actual == label] for label in np.unique(actual)] if measure == BALANCED_ACCURACY else [right]
    rates = np.array([np.count_nonzero(group, axis=1) / group.shape[1] for group in groups])
    sizes = np.array([[group.shape[1]] for group in groups])
    return rates.mean(axis=0), np.sqrt((rates * (1 - rates) / sizes).sum(axis=0)) / len(groups)
