"""The four steps of the method, told for one query point."""

from knn_desktop.model.explanation import Explanation
from knn_desktop.text import figure, tr, tr_n

CHOOSE_METRIC, MEASURE, TAKE_NEAREST, VOTE = range(4)


def describe_step(explanation: Explanation, step: int, metric: str) -> tuple[str, str]:
    """A title and a text. `metric` names and explains the model's metric."""
    ballot, k = explanation.ballot, explanation.model.settings.k
    if step == CHOOSE_METRIC:
        return tr("Choose how to measure"), tr(
            "{metric} Every point on the outline is equally far from the star.", metric=metric
        )
    if step == MEASURE:
        text = tr_n(
            "The table on the right gives the distance from the star to the {n} training row: {nearest}.",
            "The table on the right gives the distance from the star to all {n} training rows, "
            "sorted from {nearest} up to {farthest}.",
            len(ballot.rows),
            nearest=figure(ballot.distances[0]),
            farthest=figure(ballot.distances[-1]),
        )
        ties = tr("Rows marked = are equally far.") if (ballot.beyond - ballot.first > 1).any() else ""
        return tr("Measure the distance to every row"), f"{text} {ties}".strip()
    if step == TAKE_NEAREST:
        text = tr_n(
            "The outline grows until it holds {n} row, at a distance of {radius}.",
            "The outline grows until it holds {n} rows, at a distance of {radius}.",
            k,
            radius=figure(explanation.radius),
        )
        return tr("Take the K nearest"), f"{text} {explanation.tied_distances()}".strip()
    return tr("Vote"), tr(
        "{sentence} So the answer is {answer}.", sentence=explanation.sentence(), answer=explanation.answer
    )
