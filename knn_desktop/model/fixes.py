"""What the data check offers to do about a finding, and the effect of doing it."""

from collections.abc import Callable
from dataclasses import dataclass

from knn_desktop.core.scores import BALANCED_ACCURACY, RMSE
from knn_desktop.model.document import Document
from knn_desktop.notices import Notice, Remedy
from knn_desktop.text import score_text, tr

Change = Callable[[Document], Document]


@dataclass(frozen=True)
class Fix:
    """`str()` is its button's text, such as "Leave it out: 60% → 94%"."""

    text: str
    change: Change

    def __str__(self) -> str:
        return self.text


def with_fix(text: str, action: str, change: Change, before: float, after: float, measure: str) -> Notice:
    kind = {RMSE: "RMSE ", BALANCED_ACCURACY: tr("balanced") + " "}.get(measure, "")
    decimals = int(abs(after - before) < 0.02)
    return Notice(
        text,
        Remedy.FIX,
        Fix(
            f"{action}: {kind}{score_text(before, measure, decimals)} → {score_text(after, measure, decimals)}", change
        ),
    )
