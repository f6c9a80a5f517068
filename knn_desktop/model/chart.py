"""What the map draws, in the coordinates of its plane: the axes, the rows and the frame around them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Floats
from knn_desktop.core.scaling import standard_deviation
from knn_desktop.model.document import COMPONENTS, Document
from knn_desktop.model.encoding import Encoding
from knn_desktop.model.explanation import Explanation
from knn_desktop.model.fitted import Model
from knn_desktop.model.plane import Axis, Plane
from knn_desktop.model.study import Study
from knn_desktop.text import percent, tr

# The aspect is locked unless that would squeeze the data into a band thinner than this.
THINNEST = 1 / 4
# How far from the middle of a band its rows are spread.
BAND_SPREAD = 0.36

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Chart:
    plane: Plane
    # The names of the features on the axes, or COMPONENTS.
    axes: tuple[str, ...]
    # Where each row of the table is drawn.
    xs: Floats
    ys: Floats
    x_span: Span
    y_span: Span
    # How much longer a unit of x is drawn than a unit of y, for the scaled space to look undistorted. None is free.
    aspect: float | None
    offers_components: bool
    # With one feature and a quantity to predict, the upright axis shows that quantity.
    target_axis: Axis | None = None

    @property
    def is_curve(self) -> bool:
        return self.target_axis is not None

    @property
    def y_axis(self) -> Axis:
        return self.target_axis or self.plane.y

    @property
    def is_slice(self) -> bool:
        return len(self.plane.encoding.features) > 2

    def spot(self, explanation: Explanation) -> tuple[float, float]:
        if self.is_curve:
            return float(self.plane.x.locate(explanation.values)), explanation.prediction
        if (row := explanation.query.picked_row) is not None:
            return float(self.xs[row]), float(self.ys[row])
        return float(self.plane.x.locate(explanation.values)), float(self.plane.y.locate(explanation.values))


def draw_chart(study: Study, wish: tuple[str, ...] | None, *, comparing: bool = False) -> Chart:
    """Two models share no scale and no components, so when `comparing` the axes are features and the aspect free."""
    model = study.model
    numeric = [
        i for i, feature in enumerate(model.encoding.features) if feature.levels is None and not model.scale.constant[i]
    ]
    offers_components = len(model.features) > 2 and len(numeric) >= 2 and not comparing
    # A slice along two of many features shows little: the others, held still, decide nearly all of it.
    if offers_components and (wish == COMPONENTS or (wish is None and len(numeric) > 4)):
        axes: tuple[str, ...] = COMPONENTS
        plane = Plane(model.encoding, *_components(model, numeric))
    else:
        axes = choose_axes(model, wish or ())
        along = [Axis.along(model.encoding, model.position_of(name)) for name in axes]
        plane = Plane(model.encoding, along[0], along[1] if len(along) > 1 else Axis.strip(model.encoding))

    spread, own = np.random.default_rng(0), study.rows(new=False)
    (xs, x_span), (ys, y_span) = (spots(axis, study.coded.values, own, spread) for axis in (plane.x, plane.y))
    aspect = None if comparing or plane.x.bands or plane.y.bands else _aspect(model, plane)
    if aspect and not THINNEST <= aspect * (x_span[1] - x_span[0]) / (y_span[1] - y_span[0]) <= 1 / THINNEST:
        aspect = None
    if study.labels.values is None or len(axes) != 1:
        return Chart(plane, axes, xs, ys, x_span, y_span, aspect, offers_components)
    upright = Axis(str(model.target), np.ones(1), np.ones(1), feature=0)
    ys, y_span = spots(
        upright, np.where(np.isnan(study.labels.values), np.mean(study.span), study.labels.values)[:, None], own, spread
    )
    return Chart(plane, axes, xs, ys, x_span, y_span, None, False, upright)


def bare_chart(document: Document, size: float) -> Chart:
    """Two numeric features as they are, for a drawing that has too few points for a model yet."""
    names, frame = (
        document.axes if set(document.axes or ()) == set(document.features) and document.axes else document.features,
        document.table.frame,
    )
    encoding = Encoding(pd.DataFrame(dict.fromkeys(names, (0.0, size))), names, None)
    xs, ys = (frame[name].to_numpy(float) for name in names)
    return Chart(
        Plane(encoding, Axis.along(encoding, 0), Axis.along(encoding, 1)),
        tuple(names),
        xs,
        ys,
        (0, size),
        (0, size),
        1.0,
        False,
    )


def choose_axes(model: Model, wish: tuple[str, ...]) -> tuple[str, ...]:
    """The wished-for features where the model has them, and otherwise the first that spread the rows out."""
    order = sorted(
        range(len(model.features)),
        key=lambda i: (bool(model.scale.constant[i]), model.encoding.features[i].levels is not None),
    )
    spare = (model.features[i] for i in order if model.features[i] not in wish)
    chosen = [name if name in model.features else next(spare, None) for name in (*wish, None, None)[:2]]
    return tuple(name for name in chosen if name is not None)


def _scale_factors(model: Model) -> Floats:
    """The scale factor of each feature."""
    return np.asarray(1 / model.scale.spread[np.cumsum(model.encoding.widths) - 1])


def _components(model: Model, numeric: list[int]) -> list[Axis]:
    """Principal components of the scaled numeric features. Categories cannot slide along them, and stay as they are."""
    scaled, unit = model.coded.values.T[numeric].T, _scale_factors(model)[numeric]
    centre = scaled.mean(axis=0)
    scaled -= centre
    scaled *= unit
    variances, directions = np.linalg.eigh(scaled.T @ scaled)
    axes = []
    for number in (1, 2):
        direction = directions[:, -number] * np.sign(directions[np.abs(directions[:, -number]).argmax(), -number])
        reader, mover = np.zeros((2, len(model.features)))
        reader[numeric], mover[numeric] = direction * unit, direction / unit
        title = tr(
            "Principal component {number} ({share} of the variance)",
            number=number,
            share=percent(variances[-number] / variances.sum()),
        )
        axes.append(Axis(title, reader, mover, origin=float(centre @ reader[numeric])))
    return axes


def spots(axis: Axis, values: Floats, own: slice, spread: np.random.Generator) -> tuple[Floats, Span]:
    places = axis.locate(values)
    # One slip in a second file must not shrink the table's own rows into a corner.
    framed = places[
        np.abs(places - (places[own].min() + places[own].max()) / 2) <= np.ptp(places[own]) + bool(axis.bands)
    ]
    low, high = float(framed.min()), float(framed.max())
    if axis.bands:
        return places + spread.uniform(-BAND_SPREAD, BAND_SPREAD, len(places)), (
            min(low, 0) - 0.5,
            len(axis.bands) - 0.5,
        )
    margin = max(1.0, abs(low) / 10) if high - low <= 1e-12 * max(abs(low), 1e-80) else 0.0
    return places, (low - margin, high + margin)


def _aspect(model: Model, plane: Plane) -> float | None:
    if plane.x.feature is None or plane.y.feature is None:
        return 1.0
    pair = [plane.x.feature, plane.y.feature]
    if model.scale.constant[pair].any():
        return None
    if model.settings.metric == "gower":
        across, up = model.ruler.stretch[model.scale.starts[pair]]
        return float(across / up)
    # Mahalanobis does its own scaling, whatever the setting.
    units = (
        1 / standard_deviation(model.coded.values[:, pair])
        if model.settings.metric == "mahalanobis"
        else _scale_factors(model)[pair]
    )
    return float(units[0] / units[1])
