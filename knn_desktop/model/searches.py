"""Automatic choices of features and settings, each made by trials on training rows alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.metrics import METRICS
from knn_desktop.core.scaling import SCALINGS
from knn_desktop.core.weights import WEIGHTINGS
from knn_desktop.model.settings import Settings
from knn_desktop.model.trials import Score, Trial
from knn_desktop.parallel import chunks, for_each
from knn_desktop.progress import checkpoint, stage, unreported

MOST_STEPS, PATIENCE = 25, 2
COMPARED_KS = (*range(1, 16), 17, 19, 21, 25, 30, 35, 40, 50)
# These do their own scaling, so the setting makes no difference to them.
SELF_SCALING = ("mahalanobis", "gower")


@dataclass(frozen=True)
class Step:
    """A feature, and the score once it has joined those before it."""

    feature: str
    score: Score


@dataclass(frozen=True)
class Contender:
    settings: Settings
    score: Score
    # Whether it is within one standard error of the first.
    close: bool = False


def forward_steps(trial: Trial, settings: Settings) -> Iterator[Step]:
    """Add the feature that helps most, again and again, until two in a row have not helped."""
    chosen: list[str] = []
    best, idle = -np.inf, 0
    while idle < PATIENCE and len(chosen) < min(MOST_STEPS, len(trial.candidates)):
        with stage(1 - 0.75 ** len(chosen), 1 - 0.75 ** (len(chosen) + 1)):
            others = [name for name in trial.candidates if name not in chosen]
            scores = _scores_of(trial, [[*chosen, name] for name in others], settings)
        step = max(map(Step, others, scores), key=lambda step: step.score.merit)
        chosen.append(step.feature)
        best, idle = max(best, step.score.merit), 0 if step.score.merit > best + 1e-12 else idle + 1
        yield step


def proposal(steps: Sequence[Step]) -> list[str]:
    """The fewest features that reach the best score."""
    best = max(range(len(steps)), key=lambda position: round(steps[position].score.merit, 12))
    return [step.feature for step in steps[: best + 1]]


def contenders(trial: Trial, features: Sequence[str], settings: Settings) -> list[Contender]:
    """Every metric, weighting and scaling, each at its best K, the best first."""
    ks = [k for k in COMPARED_KS if k < len(trial.rows)]
    spaces = [
        replace(
            settings,
            metric=metric,
            scaling=scaling,
            p=settings.p if settings.p not in (1, 2) or metric != "minkowski" else 3.0,
        )
        for metric in METRICS
        for scaling in (["standard"] if metric in SELF_SCALING else SCALINGS)
    ]
    best: dict[Settings, list[Contender]] = {}

    def try_out(space: Settings) -> None:
        variants = [replace(space, weights=weights, k=k) for weights in WEIGHTINGS for k in ks]
        tried = list(map(Contender, variants, trial.scores(features, variants)))
        best[space] = [max(tried[part], key=lambda each: each.score.merit) for part in chunks(len(tried), len(ks))]

    for_each(try_out, spaces)
    found = sorted((each for space in spaces for each in best[space]), key=lambda each: -round(each.score.merit, 12))
    return [replace(each, close=found[0].score.merit - each.score.merit <= found[0].score.error) for each in found]


def importances(trial: Trial, features: Sequence[str], settings: Settings) -> dict[str, float]:
    """How much worse the score gets when one feature's values are shuffled."""
    whole, losses = trial.score(features, settings), {}
    for position, name in enumerate(features):
        with stage(position / len(features), (position + 1) / len(features)):
            losses[name] = whole.merit - float(
                np.mean([score.merit for score in trial.shuffled_scores(features, settings, name, 5)])
            )
    return losses


def best_pair(trial: Trial, settings: Settings) -> tuple[str, ...]:
    """The two features that predict best on their own, tried among the twelve that do best alone."""
    settings = Settings(k=min(15, max(1, len(trial.rows) // 10)), task=settings.task)
    with stage(0, 0.3):
        alone = dict(
            zip(trial.candidates, _scores_of(trial, [[name] for name in trial.candidates], settings), strict=True)
        )
    pairs = list(combinations(sorted(alone, key=lambda name: -alone[name].merit)[:12], 2))
    with stage(0.3, 1):
        scores = _scores_of(trial, pairs, settings)
    return max(zip(pairs, scores, strict=True), key=lambda tried: tried[1].merit)[0] if pairs else tuple(alone)


def informative(trial: Trial) -> list[str]:
    """The features that are plainly related to the target, by a chi-squared test on five bins."""

    def binned(values: Floats | Ints, is_level: bool) -> "pd.Categorical[Any]":
        return pd.Categorical(values if is_level else np.ceil(pd.Series(values).rank(pct=True).to_numpy() * 5))

    target = binned(trial.actual, trial.labels.values is None)
    related = []
    for feature, values in zip(trial.encoding.features, trial.encoding.training.values.T, strict=True):
        bins = binned(values, feature.levels is not None)
        shape = len(bins.categories), len(target.categories)
        counts = np.bincount(
            bins.codes.astype(np.intp) * shape[1] + target.codes, minlength=shape[0] * shape[1]
        ).reshape(shape)
        expected, freedom = (
            np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(values),
            (shape[0] - 1) * (shape[1] - 1),
        )
        if ((counts - expected) ** 2 / expected).sum() > freedom + 6 * (2 * freedom) ** 0.5 + 1e-9:
            related.append(feature.name)
    return related


def _scores_of(trial: Trial, subsets: Sequence[Sequence[str]], settings: Settings) -> list[Score]:
    scores = []
    for position, features in enumerate(subsets):
        checkpoint(position / len(subsets))
        with unreported():
            scores.append(trial.score(features, settings))
    return scores
