"""Step 3: weigh each neighbour's vote, by its place in the line or by its distance."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.core.nearest import Neighbours

# Keeps a neighbour at distance zero from weighing infinitely much, and one at the very edge from weighing nothing.
MARGIN = 1e-6


@dataclass(frozen=True)
class ByPlace:
    """The weights of places 1 to K, given the places and the number of features."""

    written: str
    formula: Callable[[Floats, int], Floats]

    def weights(self, k: int, feature_count: int) -> Floats:
        return self.formula(np.arange(1.0, k + 1), feature_count)


@dataclass(frozen=True)
class ByDistance:
    """A weight that falls with u, the distance as a fraction of that of neighbour K + 1. It is also given K."""

    written: str
    formula: Callable[[Floats, int], Floats]


def _optimal(places: Floats, d: int) -> Floats:
    """Samworth (2012), Optimal weighted nearest neighbour classifiers."""
    k = len(places)
    steps = places ** (1 + 2 / d) - (places - 1) ** (1 + 2 / d)
    return np.asarray((1 + d / 2 - d * steps / (2 * k ** (2 / d))) / k)


def _gaussian(u: Floats, k: int) -> Floats:
    width = NormalDist().inv_cdf(1 - 1 / (2 * (k + 1)))
    return np.asarray(np.exp(-0.5 * (width * u) ** 2) / np.sqrt(2 * np.pi))


WEIGHTINGS: dict[str, ByPlace | ByDistance] = {
    "uniform": ByPlace("1", lambda places, _d: np.ones_like(places)),
    "inverse": ByDistance("1 / u", lambda u, _k: 1 / u),
    "triangular": ByDistance("1 − u", lambda u, _k: 1 - u),
    "epanechnikov": ByDistance("3/4 (1 − u²)", lambda u, _k: 3 / 4 * (1 - u * u)),
    "biweight": ByDistance("15/16 (1 − u²)²", lambda u, _k: 15 / 16 * (1 - u * u) ** 2),
    "triweight": ByDistance("35/32 (1 − u²)³", lambda u, _k: 35 / 32 * (1 - u * u) ** 3),
    "cosine": ByDistance("cos(π u / 2)", lambda u, _k: np.cos(np.pi / 2 * u)),
    "gaussian": ByDistance("φ(u Φ⁻¹(1 − 1 / (2K + 2)))", _gaussian),
    "rank": ByPlace("K + 1 − i", lambda places, _d: len(places) + 1 - places),
    "optimal": ByPlace("(1 + d/2 − d (i^(1+2/d) − (i−1)^(1+2/d)) / (2 K^(2/d))) / K", _optimal),
}


@dataclass(frozen=True)
class Rule:
    """Who votes, and how much each vote counts."""

    k: int
    weighting: str
    feature_count: int
    # Whether each class weighs the same in all, however many rows it has.
    balance: bool = False
    # With two classes: the positive one, which wins where its share exceeds the threshold.
    positive: int | None = None
    threshold: float = 0.5

    @property
    def is_tilted(self) -> bool:
        return self.balance or (self.positive is not None and self.threshold != 0.5)

    @property
    def counts_heads(self) -> bool:
        return self.weighting == "uniform" and not self.is_tilted


def weigh(found: Neighbours, rule: Rule) -> Floats:
    """The weight of each neighbour. Tied rows share the weights of their places, and places past K weigh nothing."""
    by_distance = isinstance(WEIGHTINGS[rule.weighting], ByDistance)
    return share_places(found, place_weights(found.by_place(rule.k + 1) if by_distance else found.distances, rule))


def share_places(found: Neighbours, weights: Floats) -> Floats:
    places = weights.shape[1]
    if found.ties is None:
        return np.broadcast_to(weights, (len(found.points), places))
    running = np.zeros((len(weights), places + 1))
    np.cumsum(weights, axis=1, out=running[:, 1:])
    each = np.arange(len(weights))[:, None]
    first, beyond = found.ties.first, found.ties.beyond
    spanned = running[each, np.minimum(beyond, places)] - running[each, np.minimum(first, places)]
    return np.asarray(spanned * found.ties.counts / np.maximum(beyond - first, 1))


def place_weights(distances: Floats, rule: Rule) -> Floats:
    """The weight of each of the first K places, given the distance in each place."""
    weighting = WEIGHTINGS[rule.weighting]
    if isinstance(weighting, ByPlace):
        return weighting.weights(rule.k, rule.feature_count)[None, :]
    edge = np.maximum(distances[:, rule.k : rule.k + 1], MARGIN) if distances.shape[1] > rule.k else np.inf
    return weighting.formula(np.clip(distances[:, : rule.k] / edge, MARGIN, 1 - MARGIN), rule.k)
