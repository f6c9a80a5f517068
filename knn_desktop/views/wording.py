"""The names of the settings and their choices, and how each is explained to a student."""

from typing import TYPE_CHECKING

from knn_desktop.text import short_number, tr
from knn_desktop.views.widgets import Option

if TYPE_CHECKING:
    from knn_desktop.model.settings import Settings


def metrics() -> list[Option]:
    return [
        Option("euclidean", tr("Euclidean"), tr("the straight line between two rows. Equal distances form a circle.")),
        Option(
            "manhattan",
            tr("Manhattan"),
            tr("the differences added up, as when walking along streets. Equal distances form a diamond."),
        ),
        Option("chebyshev", tr("Chebyshev"), tr("only the largest difference counts. Equal distances form a square.")),
        Option(
            "minkowski",
            tr("Minkowski"),
            tr("a family with a dial. p = 1 is Manhattan, p = 2 is Euclidean, and a large p nears Chebyshev."),
        ),
        Option(
            "mahalanobis",
            tr("Mahalanobis"),
            tr(
                "allows for features that rise and fall together, and does its own scaling. "
                "Equal distances form an ellipse."
            ),
        ),
        Option(
            "cosine",
            tr("Cosine"),
            tr(
                "compares directions from the centre, and ignores how far out a row lies. Equal distances form a wedge."
            ),
        ),
        Option(
            "gower",
            tr("Gower"),
            tr("for mixed tables: each feature adds a difference between 0 and 1, whatever its type."),
        ),
    ]


def weightings() -> list[Option]:
    return [
        Option("uniform", tr("Uniform"), tr("one neighbour, one vote.")),
        Option("inverse", tr("Inverse distance"), tr("a neighbour twice as far counts half as much.")),
        Option(
            "triangular",
            tr("Triangular"),
            tr("the weight falls in a straight line, to zero at the first row that is not a neighbour."),
        ),
        Option("epanechnikov", tr("Epanechnikov"), tr("the weight falls slowly at first, then fast towards the edge.")),
        Option(
            "biweight", tr("Biweight"), tr("a bell-shaped fall, so that neighbours near the edge count for little.")
        ),
        Option("triweight", tr("Triweight"), tr("a narrower bell than biweight, so that the nearest few decide.")),
        Option(
            "cosine", tr("Cosine"), tr("the weight falls along a quarter of a cosine wave, much like Epanechnikov.")
        ),
        Option("gaussian", tr("Gaussian"), tr("the weight follows the normal curve, and never quite reaches zero.")),
        Option("rank", tr("Rank"), tr("the nearest gets K votes, the next K − 1, and so on down to 1.")),
        Option(
            "optimal",
            tr("Optimal"),
            tr("Samworth’s weights by rank, the best in theory for large samples. R’s kknn uses them by default."),
        ),
    ]


def scalings() -> list[Option]:
    return [
        Option("standard", tr("Standardise"), tr("each feature is measured in standard deviations. The usual choice.")),
        Option("minmax", tr("Range 0 to 1"), tr("each feature runs from 0 at its smallest value to 1 at its largest.")),
        Option(
            "robust",
            tr("Robust"),
            tr("each feature is measured in interquartile ranges, which a few extreme values do not upset."),
        ),
        Option("none", tr("None"), tr("features keep their own units, so the one with the largest numbers decides.")),
    ]


def kinds() -> dict[str, str]:
    return {
        "number": tr("number"),
        "category": tr("category"),
        "ordered": tr("ordered"),
        "date": tr("date"),
        "text": tr("text"),
    }


def measures() -> dict[str, str]:
    return {"accuracy": tr("Accuracy"), "balanced_accuracy": tr("Balanced accuracy"), "rmse": "RMSE"}


def option(options: list[Option], key: str) -> Option:
    return next(each for each in options if each.key == key)


def describe(settings: "Settings") -> list[str]:
    """The names of a model's metric, weighting and scaling."""
    metric, weights = option(metrics(), settings.metric).text, option(weightings(), settings.weights).text
    scaling = option(scalings(), settings.scaling).text
    return [f"{metric}, p = {short_number(settings.p)}" if settings.metric == "minkowski" else metric, weights, scaling]
