"""Rough copies of the points for the kernels to compare, and how far their distances can be off."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.core.fast import building
from knn_desktop.core.fast.blas import one_blas_thread
from knn_desktop.core.fast.compiling import Array
from knn_desktop.core.fast.screening import LARGEST, POWERS, SQUARES, SUM
from knn_desktop.core.metrics import Ruler
from knn_desktop.parallel import chunks, for_each, for_shares

# The relative error of one float32 operation.
ROUNDING = 2.0**-24
# How many columns a turn gathers the variance in.
LEADING = 24
# No point is longer in whole numbers, so that a difference fits 16 bits, and a sum of squares 31.
LONGEST = 16_000


class Rounding:
    """Centres and scales the points, where float32 is at its best, and turns them if that lets sums stop early."""

    def __init__(self, sample: Floats, ruler: Ruler, *, may_turn: bool) -> None:
        self._used = np.flatnonzero(ruler.stretch)
        power, columns = ruler.power, len(self._used)
        self._centre = np.sort(sample, axis=0)[len(sample) // 2].copy()
        scaled = ((sample - self._centre) * ruler.stretch)[:, self._used]
        typical = float(np.median(np.abs(scaled).max(axis=1))) or float(np.abs(scaled).max()) or 1.0
        self._unit = ruler.stretch / typical
        self.turn = Turn.onto_leading_directions(scaled / typical) if may_turn and power == 2 else None
        coordinates = ROUNDING * (1 + (self.turn.roundings if self.turn else 0))
        slack = 1 + 4 * (coordinates + ROUNDING * (columns + 8))
        kind = {2.0: SQUARES, 1.0: SUM}.get(power, POWERS if power <= 12 else LARGEST)
        # A rough power is off by up to 0.087 in its logarithm, going and coming.
        slack *= {POWERS: 2 ** (0.09 * (1 + 1 / power)), LARGEST: columns ** (1 / power)}.get(kind, 1.0)
        self.metric = kind, float(power), slack
        self._blur = 6 * coordinates * slack
        self._least_blur = 4 * (columns * 1e-37) ** (1 / power if kind in (SQUARES, POWERS) else 1)

    def of(self, columns: Floats) -> Array:
        """The float32 copy of a table given as (column, row)."""
        rounded = np.empty((len(self._used), columns.shape[1]), dtype=np.float32)
        for_shares(
            lambda part: building.round_off(columns, self._used, self._centre, self._unit, part.start, rounded[part]),
            len(rounded),
            rounded.size,
        )
        if self.turn:
            self.turn.apply(rounded)
        return rounded

    def sizes(self, rounded: Array) -> Floats:
        if self.metric[0] == SQUARES:
            return np.asarray(np.sqrt(np.einsum("ij,ij->j", rounded, rounded, dtype=np.float64)))
        return np.asarray(np.abs(rounded).sum(axis=0, dtype=np.float64))

    def blurs(self, sizes: Floats) -> Floats:
        return np.where(sizes < building.FARTHEST / 100, sizes * self._blur + self._least_blur, np.inf)


@dataclass(frozen=True)
class Turn:
    """x − back (forth x): reflections, which change no distance, and cost far less than a whole rotation."""

    forth: Array
    back: Array
    # A turned point is off by at most this many roundings of its length.
    roundings: float

    @classmethod
    def onto_leading_directions(cls, sample: Floats) -> Turn | None:
        """The turn that brings most of the variance into the first columns, where there is one."""
        sample = np.clip(sample - sample.mean(axis=0), -1e6, 1e6)
        rows, columns = sample.shape
        if rows < 100 or columns > 1000:
            return None
        count = min(columns, LEADING)
        with one_blas_thread():
            covariance = sample.T @ sample
            # How many directions the variance is spread over, found without the cost of finding them.
            if np.trace(covariance) ** 2 >= 0.35 * min(columns, rows / 3) * np.square(covariance).sum():
                return None
            leading = covariance[:, np.arange(count) * columns // count]
            for _ in range(2):
                leading = covariance @ np.linalg.qr(leading)[0]
            # The normals of Householder's mirrors, and all the reflections as one (Schreiber and Van Loan, 1989).
            forth = np.triu(np.linalg.qr(leading, mode="raw")[0], 1) + np.eye(count, columns)
            overlaps = forth @ forth.T
            back = np.linalg.solve(np.triu(overlaps) - np.diag(np.diag(overlaps)) / 2, forth).T
            gains = [np.linalg.eigvalsh(square)[-1] ** 0.5 for square in (back.T @ back, overlaps)]
        roundings = (columns + 2) * gains[0] * np.linalg.norm(forth) + (count + 2) * gains[1] * np.linalg.norm(back)
        return cls(forth.astype(np.float32), back.astype(np.float32), 1.01 * float(roundings) + 2)

    def apply(self, rounded: Array) -> None:
        def turn(part: slice) -> None:
            rounded[:, part] -= self.back @ (self.forth @ rounded[:, part])

        with one_blas_thread():
            for_each(turn, chunks(rounded.shape[1], 300_000 // len(rounded)))


@dataclass(frozen=True)
class Pairing:
    """Rounds further, to 16-bit whole numbers. Two columns then share a lane, which halves the work on squares."""

    factor: float
    # Two distances are compared, each with two ends, each off by half a unit in every column.
    blur: float

    @classmethod
    def if_fine_enough(cls, rounded: Array) -> Pairing | None:
        """None where outliers or tight clumps would leave too many rows alike."""
        with np.errstate(over="ignore"):
            longest = float(np.einsum("ij,ij->j", rounded, rounded).max()) ** 0.5
        if not 1e-10 < longest < 1e10:
            return None
        # Queries may lie somewhat farther out than any point.
        pairing = cls(LONGEST / (1.5 * longest), 2.02 * len(rounded) ** 0.5)
        sample = rounded[:, :: rounded.shape[1] // 128 + 1].astype(np.float64) * pairing.factor
        with one_blas_thread():
            products = sample.T @ sample
        squares = np.add.outer(np.diag(products), np.diag(products)) - 2 * products
        np.fill_diagonal(squares, np.inf)
        return pairing if np.median(squares.min(axis=1)) > (25 * pairing.blur) ** 2 else None

    def fits(self, sizes: Floats) -> Array:
        return sizes * self.factor < LONGEST

    def of(self, rounded: Array) -> Array:
        """A line for each two columns. Its float32 cells only carry the bits."""
        pairs = np.empty((-(-len(rounded) // 2), rounded.shape[1]), dtype=np.uint32)
        for_shares(
            lambda part: building.pair_up(rounded[2 * part.start : 2 * part.stop], self.factor, pairs[part]),
            len(pairs),
            rounded.size,
        )
        return pairs.view(np.float32)
