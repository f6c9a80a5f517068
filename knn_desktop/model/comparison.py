"""A pinned model, laid on the same map as the present one."""

from dataclasses import dataclass, replace

import numpy as np

from knn_desktop.core.arrays import Flags, Floats, Ints
from knn_desktop.core.regions import Regions
from knn_desktop.model.chart import Chart
from knn_desktop.model.document import Document, Pin
from knn_desktop.model.evaluation import Evaluation
from knn_desktop.model.explanation import Explanation
from knn_desktop.model.plane import Axis, Plane
from knn_desktop.model.reach import neighbour_outline
from knn_desktop.model.study import Study

# Two regressions disagree where they differ by more than this share of the target's range.
NOTABLE = 0.1


def contrasted(document: Document, contrast: str, largest_k: int) -> Document:
    """One of the classic pairs: its first model pinned, and its second on show."""
    pairs: dict[str, tuple[dict[str, object], dict[str, object]]] = {
        "k": ({"k": 1}, {"k": max(2, min(51, largest_k // 4 | 1))}),
        "scaling": ({"scaling": "none"}, {"scaling": "standard"}),
        "metric": ({"metric": "euclidean"}, {"metric": "manhattan"}),
    }
    first, second = (document.with_settings(**changes) for changes in pairs[contrast])
    return replace(second, pin=Pin.of(first))


@dataclass(frozen=True, eq=False)
class PinnedMap:
    study: Study
    chart: Chart

    @classmethod
    def on(cls, chart: Chart, study: Study) -> "PinnedMap":
        """Along a feature that the pinned model lacks, its answer simply does not change."""
        model, names = study.model, chart.plane.encoding.names
        own = [None if axis.feature is None else names[axis.feature] for axis in (chart.plane.x, chart.plane.y)]
        axes = (
            Axis.along(model.encoding, model.position_of(name))
            if name in model.features
            else Axis.strip(model.encoding)
            for name in own
        )
        return cls(study, replace(chart, plane=Plane(model.encoding, *axes)))

    def outlines(self, explanation: Explanation) -> list[Floats]:
        return (
            neighbour_outline(self.chart, explanation) if set(self.chart.axes) <= set(self.study.model.features) else []
        )


def disagreeing_rows(one: Evaluation, other: Evaluation) -> Ints:
    """Among the table's rows that both have predicted."""
    own = one.study.rows(new=False)
    return np.flatnonzero(_differ(one.votes.answers[own], other.votes.answers[own], one.study))


def disagreeing_area(one: Regions, other: Regions, study: Study) -> Flags:
    return (
        _differ(one.values, other.values, study)
        if one.values is not None and other.values is not None
        else one.winners != other.winners
    )


def _differ(one: Floats, other: Floats, study: Study) -> Flags:
    return np.abs(one - other) > (NOTABLE * (study.span[1] - study.span[0]) if study.model.regresses else 0)
