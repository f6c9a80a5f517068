"""The prediction for every row, and the score on those that the model had not seen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Ints, take_rows
from knn_desktop.core.scores import Confusion
from knn_desktop.core.vote import Votes
from knn_desktop.model.encoding import Coded
from knn_desktop.model.fitted import Model
from knn_desktop.model.marks import as_notes, mark_rows
from knn_desktop.model.split import IN_FOLD, ROLE_WORDS, TRAIN, UNLABELLED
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
class Evaluation:
    study: Study
    votes: Votes
    marks: Ints
    # Whether the rows that do not count for the score have been predicted too.
    complete: bool = False

    @cached_property
    def scored_rows(self) -> Ints:
        return self.study.split.scored_rows

    @cached_property
    def confusion(self) -> Confusion:
        rows = self.scored_rows
        return Confusion.of(self.study.labels.codes[rows], self.votes.winners[rows], len(self.study.model.classes))

    @cached_property
    def wrong_rows(self) -> Ints:
        return self.scored_rows.compress(
            self.study.labels.codes[self.scored_rows] != self.votes.winners[self.scored_rows]
        )

    @property
    def largest_class(self) -> int:
        return int(self.study.model.training.class_sizes.argmax())

    def rows_in_cell(self, actual: int | None, predicted: int | None) -> Ints:
        """The scored rows in one cell of the confusion matrix, or with None in a whole row or column of it."""
        rows = self.scored_rows
        if actual is not None:
            rows = rows[self.study.labels.codes[rows] == actual]
        return rows if predicted is None else rows[self.votes.winners[rows] == predicted]

    def as_columns(self) -> pd.DataFrame:
        """What the Predictions table shows and an export adds, a row for each row of the table."""
        split, actual = self.study.split, self.study.labels.codes
        if split.folds is None:
            part = pd.Series(pd.Categorical.from_codes(split.roles, pd.Index(ROLE_WORDS)), name="split")
        else:
            part = pd.Series(split.folds + 1, dtype="Int64", name="fold").where(split.roles == IN_FOLD)
        columns = pd.concat([part, self.study.model.spell_out(self.votes)], axis=1)
        verdicts = np.where((actual < 0) | (self.votes.winners < 0), -1, actual == self.votes.winners)
        columns["correct"] = pd.Categorical.from_codes(verdicts, pd.Index(["no", "yes"]))
        columns["note"] = as_notes(self.marks)
        return columns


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
    _predict(evaluation, rows[np.isin(scored.study.split.roles, (TRAIN, UNLABELLED))])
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
            votes = batch.model.vote_on(batch.coded, batch.own_rows)
        evaluation.votes.put(batch.rows, votes)
        evaluation.marks[batch.rows] = mark_rows(batch.coded, votes)
