"""How much of the distance each feature makes up."""

import numpy as np

from knn_desktop.core.arrays import take_rows
from knn_desktop.model.fitted import Model


def distance_shares(model: Model) -> dict[str, float]:
    """Each feature's share of the distance between training rows picked at random. The shares add up to 1."""
    columns = model.scale.columns
    first, second = np.random.RandomState(0).randint(
        len(columns), size=(2, max(500, min(40_000, 1_000_000 // columns.shape[1])))
    )
    parts = model.ruler.parts(take_rows(columns, first), take_rows(columns, second)).sum(axis=0)
    totals = np.add.reduceat(parts, np.cumsum(model.encoding.widths) - model.encoding.widths).clip(0)
    return dict(zip(model.features, (totals / (totals.sum() or 1)).tolist(), strict=True))
