"""What the map says about itself, and about what the pointer is on."""

from knn_desktop.model.chart import Chart
from knn_desktop.model.evaluation import Evaluation
from knn_desktop.model.split import TEST, TRAIN
from knn_desktop.model.study import Study
from knn_desktop.text import cell_text, figure, percent, tr, tr_n


def caption(chart: Chart) -> str:
    count = len(chart.plane.encoding.features)
    if chart.is_curve:
        return tr("The whole model: the line is its prediction for each value of this one feature.")
    if count == 1:
        return tr("The whole model: it uses just this feature. Rows are spread upwards only so that you can see them.")
    if count == 2:
        return tr("The whole model: it uses just these two features. Drag the star, or click anywhere.")
    return tr_n(
        "A slice through the star: the model uses {n} feature. Lines lead to the true neighbours.",
        "A slice through the star: the model uses {n} features. Lines lead to the true neighbours.",
        count,
    )


def describe_row(study: Study, evaluation: Evaluation | None, chart: Chart, row: int) -> str:
    classes, actual = study.classes, study.labels.codes[row]
    role = {TRAIN: tr("training row"), TEST: tr("test row")}.get(int(study.split.roles[row]))
    lines = [
        " · ".join(
            filter(None, [study.row_name(row), study.target_text(row) if actual >= 0 else tr("no target"), role])
        )
    ]
    for name in chart.axes:
        position = study.model.position_of(name)
        cell = study.model.encoding.features[position].cell(study.coded.values[row, position])
        lines.append(f"{name}: {cell_text(cell)}")
    if evaluation and study.model.regresses and evaluation.votes.winners[row] >= 0:
        lines.append(tr("predicted {label}", label=figure(evaluation.votes.answers[row])))
    elif evaluation and (predicted := evaluation.votes.winners[row]) not in (-1, actual):
        lines.append(tr("predicted {label}", label=classes[predicted]))
    return "\n".join(line[:70] for line in lines)


def describe_place(study: Study, winner: int, share: float) -> str:
    """In regression, `share` is the prediction."""
    if study.model.regresses or study.model.rule.threshold != 0.5:
        return tr(
            "Here: {label}", label=figure(share) if study.model.regresses else str(study.model.classes[winner])[:40]
        )
    return tr("Here: {label}, {share} of the vote", label=str(study.model.classes[winner])[:40], share=percent(share))
