"""The prediction for every row, and the score on those that the model had not seen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Ints, take_rows
from knn_desktop.core.scores import Confusion
from knn_desktop.core.vote import Votes
from knn_desktop.model.encoding import Coded
from knn_desktop.model.fitted import Model
from knn_desktop.model.labels import MISSING
from knn_desktop.model.marks import FAR, as_notes, mark_rows
from knn_desktop.model.split import IN_FOLD, NEW, ROLE_WORDS, TRAIN, UNLABELLED
from knn_desktop.model.study import Study
from knn_desktop.progress import stage


@dataclass(frozen=True)
class Batch:
    """Rows, and the model that predicts them."""

    rows: Ints
    model: Model
    coded: Coded
    # For leave-one-out, where each of them stands among the model's training rows.
    own_rows: Ints | None = None


@dataclass(frozen=True, eq=False)
class Tally:
    """Rows whose class is known, against what was predicted for them."""

    rows: Ints
    actual: Ints
    predicted: Ints
    classes: list[Any]
    # The simple guess: the largest class in training.
    guess: int

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.actual, self.predicted, len(self.classes))

    @cached_property
    def wrong_rows(self) -> Ints:
        return self.rows.compress(self.actual != self.predicted)

    def rows_in_cell(self, actual: int | None, predicted: int | None) -> Ints:
        """The rows in one cell of the confusion matrix, or with None in a whole row or column of it."""
        in_row = self.actual == (self.actual if actual is None else actual)
        return self.rows.compress(in_row & (self.predicted == (self.predicted if predicted is None else predicted)))


@dataclass(frozen=True, eq=False)
class Evaluation:
    study: Study
    votes: Votes
    marks: Ints
    # Whether the rows that do not count for the score have been predicted too.
    complete: bool = False

    @cached_property
    def own(self) -> Tally:
        """The score on the table's test rows or folds."""
        return self._tally(self.study.split.scored_rows, len(self.study.model.classes))

    @cached_property
    def new(self) -> Tally:
        """The score on the second file, which has no rows until the evaluation is complete."""
        known = (self.study.split.roles == NEW) & (self.study.labels.codes >= 0) & (self.votes.winners >= 0)
        return self._tally(np.flatnonzero(known), len(self.study.classes))

    def as_columns(self, new: bool = False) -> pd.DataFrame:
        """What the Predictions table shows and an export adds, for the table or for the second file."""
        study, rows = self.study, self.study.rows(new)
        split, votes = study.split, self.votes.take(rows)
        columns = study.model.spell_out(votes)
        if not new and split.folds is None:
            columns.insert(0, "split", pd.Series(pd.Categorical.from_codes(split.roles[rows], pd.Index(ROLE_WORDS))))
        elif not new and split.folds is not None:
            columns.insert(
                0, "fold", pd.Series(split.folds[rows] + 1, dtype="Int64").where(split.roles[rows] == IN_FOLD)
            )
        if not new or study.scores_new_rows:
            columns["correct"] = verdicts(study.labels.codes[rows], votes.winners)
        columns["note"] = as_notes(self.marks[rows])
        return columns

    def _tally(self, rows: Ints, class_count: int) -> Tally:
        guess = int(self.study.model.training.class_sizes.argmax())
        return Tally(
            rows, self.study.labels.codes[rows], self.votes.winners[rows], self.study.classes[:class_count], guess
        )


def verdicts(actual: Ints, predicted: Ints) -> "pd.Categorical[str]":
    codes = np.where((actual == MISSING) | (predicted == MISSING), MISSING, actual == predicted)
    return pd.Categorical.from_codes(codes, pd.Index(["no", "yes"]))


def score(study: Study) -> Evaluation:
    """Predict the rows that count for the score."""
    size = len(study.split.roles)
    evaluation = Evaluation(study, Votes.blank(size, len(study.model.classes)), np.zeros(size, dtype=np.uint8))
    _predict(evaluation, study.split.scored_rows)
    return evaluation


def complete(scored: Evaluation) -> Evaluation:
    """Predict the other rows too."""
    if scored.complete:
        return scored
    rows = np.arange(len(scored.marks))
    evaluation = replace(scored, votes=scored.votes.take(rows), marks=scored.marks.copy(), complete=True)
    _predict(evaluation, rows[np.isin(scored.study.split.roles, (TRAIN, UNLABELLED, NEW))])
    if scored.study.has_new_rows:
        new = scored.study.rows(new=True)
        evaluation.marks[new] |= (
            evaluation.votes.nearest_distance[new] > scored.study.model.training.far_beyond
        ) * np.uint8(FAR)
    return evaluation


def batches(study: Study, rows: Ints) -> Iterator[Batch]:
    """These rows, grouped by the model that scores them: never one that learnt from the row's own fold."""
    split, coded = study.split, study.coded

    def batch(rows: Ints, own_rows: Ints | None = None) -> Batch:
        return Batch(
            rows,
            study.model,
            Coded(take_rows(coded.values, rows), coded.had_gap[rows], coded.has_unseen[rows]),
            own_rows,
        )

    in_fold = split.roles[rows] == IN_FOLD
    if not in_fold.all():
        yield batch(rows[~in_fold])
    if split.folds is None or not len(rows := rows[in_fold]):
        return
    if split.leaves_one_out:
        yield batch(rows, split.folds[rows])
        return
    features = study.document.table.frame[study.model.features]
    for fold in np.unique(split.folds[rows]).tolist():
        model, members = study.model_without(fold), rows[split.folds[rows] == fold]
        yield Batch(members, model, model.encoding.read(features.iloc[members]))


def _predict(evaluation: Evaluation, rows: Ints) -> None:
    done = 0
    for batch in batches(evaluation.study, rows):
        with stage(done / len(rows), (done := done + len(batch.rows)) / len(rows)):
            votes = batch.model.vote_on(
                batch.coded, batch.own_rows, evaluation.study.memory(int(batch.rows[0]), len(batch.rows))
            )
        evaluation.votes.put(batch.rows, votes)
        evaluation.marks[batch.rows] = mark_rows(batch.coded, votes)
