"""The outline on the map around all that lies within reach of the query point."""

from dataclasses import replace

import numpy as np

from knn_desktop.core.arrays import Floats
from knn_desktop.core.outline import shadow
from knn_desktop.model.chart import Chart, Span
from knn_desktop.model.explanation import Explanation
from knn_desktop.model.plane import Axis

# How far from the middle of a band its outline is drawn.
BOX = 0.46


def neighbour_outline(chart: Chart, explanation: Explanation) -> list[Floats]:
    """Closed paths around all that lies within reach of the query."""
    plane, model = chart.plane, explanation.model
    if (
        model.features != explanation.study.model.features
        or model.settings.space != explanation.study.model.settings.space
    ):
        # This row was scored by a model tuned without it, which measures in another space than the map's.
        return []
    if chart.is_curve:
        (low, high), boxes = chart.y_span, _band_outlines(chart, explanation)
        return [box * [1, (high - low) / (2 * BOX) * 1.04] + [0, (low + high) / 2] for box in boxes]
    if plane.x.bands or plane.y.bands:
        return _band_outlines(chart, explanation)
    projection = replace(plane, encoding=model.encoding).projection()
    outline = shadow(model.ruler, explanation.columns, explanation.radius, projection)
    return [outline + chart.spot(explanation)] if len(outline) else []


def _band_outlines(chart: Chart, explanation: Explanation) -> list[Floats]:
    """A box in each band that the query's reach gets into. Between the bands there is nothing to be near to."""
    plane = chart.plane
    banded, other, span = (plane.y, plane.x, chart.x_span) if plane.y.bands else (plane.x, plane.y, chart.y_span)
    voters = explanation.rows[: min(explanation.ballot.voter_count, 2000)]
    points = np.vstack([explanation.values, explanation.study.coded.values[voters]])
    boxes = []
    for band in np.unique(banded.snap(banded.locate(points)))[:30]:
        start = banded.moved(explanation.values, np.array([band]))[0]
        for low, high in _reach(explanation, other, start, other.locate(points[:50]), span[1] - span[0]):
            below, above = band - BOX, band + BOX
            box = np.array([[low, below], [high, below], [high, above], [low, above], [low, below]])
            boxes.append(box if banded is plane.y else box[:, ::-1])
    return boxes


def _reach(explanation: Explanation, axis: Axis, start: Floats, likely: Floats, extent: float) -> list[Span]:
    """The stretches of the line through `start` that lie within the neighbours' distance, found by trying places."""
    model = explanation.study.model
    query = model.ruler.prepare(model.encoding.expand(explanation.values[None, :]))

    def within(places: Floats) -> Floats:
        points = model.ruler.prepare(model.encoding.expand(axis.moved(start, places)), training=True)
        distances = model.ruler.distances(model.ruler.measure(query, points))[0]
        return places[~model.ruler.differ(np.array(explanation.radius), distances)]

    if axis.bands:
        return [(place - BOX, place + BOX) for place in within(np.arange(float(len(axis.bands))))]
    steps = extent * np.geomspace(1e-6, 20, 120)
    coarse = np.sort(np.concatenate([likely[0] - steps, likely, likely[0] + steps]))
    if not len(found := within(coarse)):
        return []
    before = coarse[max(0, int(np.searchsorted(coarse, found[0])) - 1)]
    after = coarse[min(len(coarse) - 1, int(np.searchsorted(coarse, found[-1], "right")))]
    found = within(np.concatenate([np.linspace(before, found[0], 100), np.linspace(found[-1], after, 100)]))
    return [(found[0], found[-1])]
