"""A study as the maps draw it: its rows, its query point and its legend."""

from __future__ import annotations

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.model.chart import Chart
from knn_desktop.model.explanation import Explanation
from knn_desktop.model.split import LEFT_OUT, NEW, TEST, UNLABELLED
from knn_desktop.model.study import Study
from knn_desktop.text import tr
from knn_desktop.views.map.dots import Dots
from knn_desktop.views.map.legend import Key, Legend
from knn_desktop.views.map.star import Star
from knn_desktop.views.markers import Look, colours_of

MOST_LINES = 300


def dots_of(study: Study, xs: Floats, ys: Floats) -> Dots:
    roles = study.split.roles
    looks = np.select([roles == TEST, np.isin(roles, (UNLABELLED, NEW))], [Look.HOLLOW, Look.PALE], Look.FILLED).astype(
        np.int8
    )
    return Dots.of(
        np.flatnonzero(roles != LEFT_OUT), xs, ys, colours_of(study, study.labels.codes, study.labels.answers), looks
    )


def star_of(chart: Chart, explanation: Explanation, outlines: list[Floats], *, to_all: bool = False) -> Star:
    rows = explanation.rows[: None if to_all else explanation.ballot.voter_count]
    rows = rows[:: len(rows) // MOST_LINES + 1]
    return Star(*chart.spot(explanation), outlines, chart.xs[rows], chart.ys[rows])


def show_legend(legend: Legend, study: Study, *, with_wrong: bool = True) -> None:
    counts, model = study.split.counts, study.model
    keys = [Key(tr("training row")), Key(tr("test row"), look=Look.HOLLOW)] if counts[TEST] else []
    if counts[NEW] or counts[UNLABELLED]:
        keys.append(Key(tr("new row") if counts[NEW] else tr("no target"), look=Look.PALE))
    if with_wrong and not model.regresses:
        keys.append(Key(tr("wrong"), look=Look.WRONG))
    legend.show_keys(
        [str(name) for name in model.classes],
        [*keys, Key(tr("query point"), look=Look.STAR)],
        study.span if model.regresses else None,
    )
