"""How the model votes, and how it is tested."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from knn_desktop.core.metrics import METRICS
from knn_desktop.core.scaling import SCALINGS
from knn_desktop.core.weights import WEIGHTINGS, Rule
from knn_desktop.notices import InputError
from knn_desktop.text import listed, quoted, tr

HOLD_OUT, FOLDS, LEAVE_ONE_OUT, BY_COLUMN = "holdout", "folds", "loo", "column"


@dataclass(frozen=True)
class Settings:
    k: int = 5
    metric: str = "euclidean"
    # The power of the Minkowski metric.
    p: float = 2.0
    weights: str = "uniform"
    scaling: str = "standard"
    # Whether a training row with a missing feature is filled in or dropped.
    gaps: str = "fill"
    # None guesses from the target.
    task: str | None = None
    # Whether each class weighs the same in all, however many rows it has.
    balance: bool = False
    # With two classes: `positive`, by default the last, is predicted where its share exceeds `threshold`.
    threshold: float = 0.5
    positive: Any = None

    def __post_init__(self) -> None:
        if not isinstance(self.k, Integral) or self.k < 1:
            raise InputError(tr("K must be a whole number, 1 or more, and not {value}.", value=quoted(self.k)))
        if not isinstance(self.p, Real) or not self.p >= 1:
            raise InputError(tr("p must be a number, 1 or more, and not {value}.", value=quoted(self.p)))
        object.__setattr__(self, "k", int(self.k))
        check_choice("metric", self.metric, METRICS)
        check_choice("weights", self.weights, WEIGHTINGS)
        check_choice("scaling", self.scaling, SCALINGS)
        check_choice("gaps", self.gaps, ("fill", "drop"))
        check_choice("task", self.task or "classification", ("classification", "regression"))
        if not isinstance(self.threshold, Real) or not 0 < self.threshold < 1:
            raise InputError(tr("The threshold must lie between 0 and 1."))

    def rule(self, feature_count: int, classes: Iterable[Any]) -> Rule:
        names = list(classes)
        if self.positive is not None and len(names) == 2 and self.positive not in names:
            raise InputError(
                tr("{name} is not one of the classes, {all}.", name=quoted(self.positive), all=listed(names))
            )
        positive = None if len(names) != 2 else 1 if self.positive is None else names.index(self.positive)
        return Rule(self.k, self.weights, feature_count, self.balance and bool(names), positive, self.threshold)

    @property
    def space(self) -> tuple[object, ...]:
        """The settings that decide who is near whom. K and the weights only decide how they vote."""
        return self.metric, self.p if self.metric == "minkowski" else None, self.scaling, self.gaps, self.task


@dataclass(frozen=True)
class Testing:
    method: str = HOLD_OUT
    share: float = 0.25
    folds: int = 10
    shuffle: bool = True
    stratify: bool = True
    seed: int = 1
    column: str | None = None
    # Whether rows that repeat an earlier row are left out.
    drop_repeats: bool = False

    def __post_init__(self) -> None:
        check_choice("method", self.method, (HOLD_OUT, FOLDS, LEAVE_ONE_OUT, BY_COLUMN))
        if not 0 < self.share < 1:
            raise InputError(tr("The share of test rows must lie between 0 and 1."))
        if not isinstance(self.folds, Integral) or self.folds < 2:
            raise InputError(tr("Cross-validation needs a whole number of folds, 2 or more."))
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**32:
            raise InputError(tr("The seed must be a whole number, 0 or more."))
        if self.method == BY_COLUMN and self.column is None:
            raise InputError(tr("Testing by a column needs the name of that column."))


def check_choice(setting: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        text = tr(
            "{value} is not a choice for {setting}. The choices are {all}.",
            value=quoted(value),
            setting=setting,
            all=listed(choices, 20),
        )
        raise InputError(text)
