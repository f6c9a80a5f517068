"""The fitted model."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.classifier import classify
from knn_desktop.core.metrics import METRICS
from knn_desktop.core.nearest import Memory
from knn_desktop.core.scaling import LARGEST, Scale
from knn_desktop.core.vote import Votes
from knn_desktop.core.weights import Rule
from knn_desktop.model.encoding import Coded, Encoding, require_columns, rows_with_gaps
from knn_desktop.model.labels import Labels, target_labels
from knn_desktop.model.marks import as_notes, mark_rows
from knn_desktop.model.new_rows import NewRows
from knn_desktop.model.plane import Axis, Plane
from knn_desktop.model.settings import Settings
from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.text import listed, quoted, tr, tr_n


@dataclass(frozen=True)
class Neighbours:
    """A line of K per query, nearest first. `rows` are positions in the frame that the model was fitted on."""

    rows: Ints
    distances: Floats


class Model:
    """Made by `fit`. It keeps its own copy of what it learnt, and can be used from several threads."""

    def __init__(
        self, frame: pd.DataFrame, target: str, features: Sequence[str], settings: Settings, labels: Labels, rows: Ints
    ) -> None:
        """Learn from `rows` of the frame, given in rising order. `labels` covers the whole frame."""
        _check_k(settings.k, len(rows))
        self.target = target
        self.features = list(features)
        self.columns = list(frame.columns)
        self.settings = settings
        self.levels = labels.levels
        self.classes: list[Any] = labels.levels.tolist()
        self.regresses = labels.values is not None
        self.rows = rows
        everything = len(rows) == len(frame)
        self.encoding = Encoding(frame, features, None if everything else rows)
        self.coded = self.encoding.training
        columns = self.encoding.expand(self.coded.values)
        self.scale = Scale(
            columns, self.encoding.widths, settings.scaling, [each.is_unordered for each in self.encoding.features]
        )
        self.ruler = METRICS[settings.metric](self.scale, settings.p)
        self.training = labels.training_set(columns, slice(None) if everything else rows, self.ruler)

    def __repr__(self) -> str:
        return f"<Model of {self.target!r}: {len(self.rows)} rows, {len(self.features)} features, {self.settings}>"

    @property
    def rule(self) -> Rule:
        return self.settings.rule(len(self.features), self.classes)

    @property
    def notices(self) -> list[Notice]:
        """What was ignored, or is too rare to learn."""
        constant = [feature for feature, flag in zip(self.encoding.features, self.scale.constant, strict=True) if flag]
        sizes, texts = self.training.class_sizes[: len(self.levels)], []
        if names := [feature.name for feature in constant if feature.is_empty]:
            text = tr_n(
                "{names} is empty in the training rows, so it is ignored.",
                "{names} are empty in the training rows, so they are ignored.",
                len(names),
                names=listed(names),
            )
            texts.append(Notice(text, subject=tuple(names)))
        if names := [feature.name for feature in constant if not feature.is_empty]:
            text = tr_n(
                "{names} is constant in the training rows, so it is ignored.",
                "{names} are constant in the training rows, so they are ignored.",
                len(names),
                names=listed(names),
            )
            texts.append(Notice(text, subject=tuple(names)))
        if names := self.levels[sizes == 1].tolist():
            text = tr_n(
                "The class {names} has only one row to learn from. It is kept, but will rarely win a vote.",
                "The classes {names} have only one row each to learn from. They are kept, but will rarely win a vote.",
                len(names),
                names=listed(names),
            )
            texts.append(Notice(text))
        if names := self.levels[sizes == 0].tolist():
            text = tr_n(
                "The class {names} has no training row, so it is never predicted.",
                "The classes {names} have no training rows, so they are never predicted.",
                len(names),
                names=listed(names),
            )
            texts.append(Notice(text))
        return texts

    def predict(self, frame: pd.DataFrame, *, notes: bool = False) -> pd.DataFrame:
        """`predicted` and `share_<class>` for each row. With `notes`, a column `note` marks gaps, ties and the like."""
        coded = self.encoding.read(frame)
        votes = self.vote_on(coded)
        result = self.spell_out(votes)
        if notes:
            result["note"] = self.notes(coded, votes)
        result.index = frame.index
        return result

    def neighbours(self, frame: pd.DataFrame) -> Neighbours:
        rows, distances = self.training.nearest_rows(
            self.encoding.expand(self.encoding.read(frame).values), self.settings.k
        )
        return Neighbours(rows if self.rows[-1] == len(self.rows) - 1 else self.rows[rows], distances)

    def decision_map(
        self, x: str, y: str, xs: Iterable[Any], ys: Iterable[Any], *, at: Mapping[str, Any] | None = None
    ) -> Ints | Floats:
        """The predicted class, as a position in `classes`, for each pair of values: shape (len(ys), len(xs)).

        In regression it is the predicted value. Other features are held at the values in `at`,
        or else at their training median or most frequent value.
        """
        if x == y:
            raise InputError(tr("A map needs two different features."))
        plane = Plane(self.encoding, *(Axis.along(self.encoding, self.position_of(name)) for name in (x, y)))
        regions = plane.decide(
            self.training,
            self.rule,
            self.values_of({**(at or {}), x: 0.0, y: 0.0}),
            self._read(x, xs),
            self._read(y, ys),
            shading=False,
        )
        return regions.winners if regions.values is None else regions.values

    def with_vote(self, settings: Settings) -> "Model":
        """The same neighbours under another K or weighting, without learning anew."""
        _check_k(settings.k, len(self.rows))
        model = copy.copy(self)
        model.settings = settings
        return model

    def vote_on(self, coded: Coded, own_rows: Ints | None = None, memory: Memory | None = None) -> Votes:
        return classify(self.training, self.rule, self.encoding.expand(coded.values), own_rows, memory)

    def read_new(self, new: NewRows) -> Coded:
        frame = new.features(self.features)
        for feature in self.encoding.features:
            if len(frame) > 1 and not feature.is_empty and frame[feature.name].isna().all():
                text = tr(
                    "{name} in {file} holds nothing that the model can use.",
                    name=quoted(new.columns[feature.name]),
                    file=quoted(new.table.origin.name),
                )
                raise InputError(text, Remedy.MATCH_COLUMNS)
        return self.encoding.read(frame)

    def notes(self, coded: Coded, votes: Votes) -> "pd.Categorical[Any]":
        return as_notes(mark_rows(coded, votes, self.training.far_beyond))

    def spell_out(self, votes: Votes) -> pd.DataFrame:
        if self.regresses:
            return pd.DataFrame({"predicted": votes.answers})
        everyone = len(votes.winners) == 0 or votes.winners.min() >= 0
        predicted = (
            self.levels.take(votes.winners) if everyone else pd.Categorical.from_codes(votes.winners, self.levels)
        )
        result = pd.DataFrame(votes.shares.T, columns=[f"share_{label}" for label in self.classes], copy=False)
        result.insert(0, "predicted", pd.Series(predicted))
        return result

    def position_of(self, name: str) -> int:
        if name not in self.features:
            raise InputError(tr("{name} is not one of the model's features.", name=quoted(name)))
        return self.features.index(name)

    def values_of(self, cells: Mapping[str, Any], others: Floats | None = None) -> Floats:
        """The values of one point that has these cells, and is otherwise typical or like `others`."""
        # Finding a median takes a while on many rows, so only those that are needed are found.
        features = self.encoding.features
        values = (
            np.array([0.0 if each.name in cells else each.typical for each in features])
            if others is None
            else others.copy()
        )
        for name, cell in cells.items():
            position = self.position_of(name)
            # A dragged point brings a number for every feature, many times a second.
            ready = type(cell) is float and abs(cell) < LARGEST and features[position].levels is None
            values[position] = cell if ready else self._read(name, [cell])[0]
        return values

    def _read(self, name: str, cells: Iterable[Any]) -> Floats:
        feature = self.encoding.features[self.position_of(name)]
        values = feature.read(pd.Series(cells if isinstance(cells, np.ndarray) else list(cells), name=name))
        return np.where(np.isnan(values), feature.typical, values) if np.isnan(values).any() else values


def fit(
    frame: pd.DataFrame, target: str, features: Iterable[str] | None = None, settings: Settings | None = None
) -> Model:
    """Learn from every row that has a target. `features` defaults to all other columns."""
    settings = settings or Settings()
    features = checked_features(frame, target, features)
    labels = target_labels(frame[target], settings.task)
    return Model(frame, target, features, settings, labels, usable_rows(frame, features, settings, labels))


def checked_features(frame: pd.DataFrame, target: str, features: Iterable[str] | None) -> list[str]:
    require_columns(frame, [target])
    if features is None:
        features = [name for name in frame.columns if name != target]
    features = [features] if isinstance(features, str) else list(dict.fromkeys(features))
    if not features:
        raise InputError(tr("No feature is chosen. Distances need at least one."))
    if target in features:
        raise InputError(tr("{name} is the column to predict, so it cannot be a feature too.", name=quoted(target)))
    require_columns(frame, features)
    return features


def usable_rows(frame: pd.DataFrame, features: Sequence[str], settings: Settings, labels: Labels) -> Ints:
    usable = labels.codes >= 0
    return np.flatnonzero(usable & ~rows_with_gaps(frame, features) if settings.gaps == "drop" else usable)


def require_two_rows(rows: Ints) -> None:
    if len(rows) < 2:
        raise InputError(tr("Fewer than two rows can be used, which is too few to learn from and to test on."))


def _check_k(k: int, rows: int) -> None:
    if k > rows:
        raise InputError(
            tr_n(
                "K is {k}, but there is only {n} row to learn from.",
                "K is {k}, but there are only {n} rows to learn from.",
                rows,
                k=k,
            )
        )
