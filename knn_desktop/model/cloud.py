"""Three features of every row, fitted into a cube from -1 to 1."""

from dataclasses import dataclass

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.model.chart import Span, spots
from knn_desktop.model.explanation import Explanation
from knn_desktop.model.plane import Axis
from knn_desktop.model.study import Study
from knn_desktop.text import cell_text


@dataclass(frozen=True, eq=False)
class Cloud:
    names: list[str]
    points: Floats
    # Per axis, places in the cube and their labels.
    ticks: list[list[tuple[float, str]]]
    _axes: list[Axis]
    _spans: list[Span]

    @classmethod
    def of(cls, study: Study, wish: tuple[str, ...]) -> "Cloud":
        model, spread = study.model, np.random.default_rng(0)
        spare = (name for name in model.features if name not in wish)
        names = [name if name in model.features else next(spare, model.features[0]) for name in (*wish, "", "", "")[:3]]
        axes = [Axis.along(model.encoding, model.position_of(name)) for name in names]
        laid = [spots(axis, study.coded.values, study.rows(new=False), spread) for axis in axes]
        ticks = []
        for name, axis, (_, span) in zip(names, axes, laid, strict=True):
            places = (
                np.arange(len(axis.bands))[:: len(axis.bands) // 6 + 1].astype(float)
                if axis.bands
                else _round_places(span)
            )
            feature = model.encoding.features[model.position_of(name)]
            ticks.append([(float(_fitted(place, span)), cell_text(feature.cell(place))[:12]) for place in places])
        return cls(
            names,
            np.column_stack([_fitted(places, span) for places, span in laid]),
            ticks,
            axes,
            [span for _, span in laid],
        )

    def place_of(self, explanation: Explanation) -> Floats:
        if (row := explanation.query.picked_row) is not None:
            return np.asarray(self.points[row])
        return np.array(
            [_fitted(axis.locate(explanation.values), span) for axis, span in zip(self._axes, self._spans, strict=True)]
        )


def _fitted(places: Floats, span: Span) -> Floats:
    return (places - span[0]) / (span[1] - span[0]) * 2 - 1


def _round_places(span: Span) -> Floats:
    size = 10.0 ** np.floor(np.log10((span[1] - span[0]) / 4))
    step = next(size * factor for factor in (1, 2, 5, 10) if (span[1] - span[0]) / (size * factor) <= 4.5)
    return np.asarray(np.arange(np.ceil(span[0] / step), span[1] / step) * step)
