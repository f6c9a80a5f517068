"""The confusion matrix, and what can be read from it."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from knn_desktop.core.arrays import Floats, Ints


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

    def accuracy_of_always(self, guess: int) -> float:
        return float(self.counts[guess].sum()) / self.total

    def _diagonal_over(self, totals: Ints) -> Floats:
        return np.asarray(np.divide(np.diag(self.counts), totals, out=np.full(len(totals), np.nan), where=totals > 0))
