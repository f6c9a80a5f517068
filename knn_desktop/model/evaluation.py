"""The prediction for every row, and the score on those that the model had not seen."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Ints, take_rows
from knn_desktop.core.vote import Votes
from knn_desktop.model.encoding import Coded
from knn_desktop.model.fitted import Model
from knn_desktop.model.labels import MISSING, Labels
from knn_desktop.model.marks import FAR, as_notes, mark_rows
from knn_desktop.model.split import IN_FOLD, NEW, ROLE_WORDS, TRAIN, UNLABELLED
from knn_desktop.model.study import Study
from knn_desktop.model.tally import Tally
from knn_desktop.progress import stage, unreported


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
    def own(self) -> Tally:
        """The score on the table's test rows or folds."""
        return self._tally(self.study.split.scored_rows, self.study.model.classes)

    @cached_property
    def new(self) -> Tally:
        """The score on the second file, which has no rows until the evaluation is complete."""
        known = (self.study.split.roles == NEW) & (self.study.labels.codes >= 0) & (self.votes.winners >= 0)
        return self._tally(np.flatnonzero(known), self.study.classes)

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
            columns = columns.assign(**verdicts(study.labels.take(rows), votes))
        return columns.assign(note=as_notes(self.marks[rows]))

    def _tally(self, rows: Ints, classes: list[Any]) -> Tally:
        model, labels = self.study.model, self.study.labels
        if labels.values is not None:
            return Tally(
                rows, labels.values[rows], self.votes.answers[rows], [], float(labels.values[model.rows].mean())
            )
        positive = model.rule.positive if len(classes) == 2 else None
        shares = None if positive is None else self.votes.shares[positive, rows]
        return Tally(
            rows,
            labels.codes[rows],
            self.votes.winners[rows],
            classes,
            int(model.training.class_sizes.argmax()),
            positive,
            shares,
        )


def verdicts(actual: Labels, votes: Votes) -> dict[str, Any]:
    """The column that says how good each prediction was."""
    if actual.values is not None:
        return {"residual": actual.values - votes.answers}
    codes = np.where((actual.codes == MISSING) | (votes.winners == MISSING), MISSING, actual.codes == votes.winners)
    return {"correct": pd.Categorical.from_codes(codes, pd.Index(["no", "yes"]))}


def score(study: Study) -> Evaluation:
    """Predict the rows that count for the score."""
    size = len(study.split.roles)
    evaluation = Evaluation(
        study, Votes.blank(size, len(study.model.training.class_sizes)), np.zeros(size, dtype=np.uint8)
    )
    _predict(evaluation, study.split.scored_rows)
    return evaluation


def complete(scored: Evaluation) -> Evaluation:
    """Predict the other rows too."""
    if scored.complete:
        return scored
    study = scored.study
    evaluation = replace(scored, votes=copy.deepcopy(scored.votes), marks=scored.marks.copy(), complete=True)
    _predict(evaluation, np.flatnonzero(np.isin(study.split.roles, (TRAIN, UNLABELLED, NEW))))
    if study.has_new_rows:
        new = study.rows(new=True)
        far = evaluation.votes.nearest_distance[new] > study.model.training.far_beyond
        evaluation.marks[new] |= far * np.uint8(FAR)
    return evaluation


def batches(study: Study, rows: Ints) -> Iterator[Batch]:
    """These rows, grouped by the model that scores them: never one that learnt from them, or was tuned on them."""
    coded, groups = study.coded, study.judges.groups[rows]
    for group in np.unique(groups).tolist():
        members = rows[groups == group]
        with unreported():
            model = study.model if group < 0 else study.judges.model(group, study.model.settings)
        if model.encoding is study.model.encoding and np.array_equal(members, model.rows):
            read = model.coded
        elif model.encoding is study.model.encoding:
            read = Coded(take_rows(coded.values, members), coded.had_gap[members], coded.has_unseen[members])
        else:
            read = model.encoding.read(study.document.table.frame[model.features].iloc[members])
        folds = study.split.folds
        yield Batch(
            members,
            model,
            read,
            folds[members] if group >= 0 and folds is not None and study.split.leaves_one_out else None,
        )


def _predict(evaluation: Evaluation, rows: Ints) -> None:
    done = 0
    for batch in batches(evaluation.study, rows):
        with stage(done / len(rows), (done := done + len(batch.rows)) / len(rows)):
            votes = batch.model.vote_on(batch.coded, batch.own_rows, evaluation.study.memory(batch.rows))
        evaluation.votes.put(batch.rows, votes)
        evaluation.marks[batch.rows] = mark_rows(batch.coded, votes)
