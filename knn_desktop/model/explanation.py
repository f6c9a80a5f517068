"""Why the model gives its answer for one point."""

from dataclasses import dataclass, replace

import numpy as np

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.classifier import Ballot, open_ballot
from knn_desktop.core.curves import answers_by_rule
from knn_desktop.core.vote import (
    BY_CLASS_SIZE,
    BY_FARTHEST_VOTER,
    BY_LABEL_ORDER,
    CLEAR,
    SHARE_TOLERANCE,
    against_threshold,
)
from knn_desktop.model.document import Query
from knn_desktop.model.evaluation import batches
from knn_desktop.model.fitted import Model
from knn_desktop.model.split import IN_FOLD, LEFT_OUT, TEST, TRAIN
from knn_desktop.model.study import Study
from knn_desktop.text import figure, percent, tr, tr_n

RUNNERS_UP = 2


@dataclass(frozen=True, eq=False)
class Explanation:
    study: Study
    query: Query
    # The point as the study's model reads it.
    values: Floats
    # The model that answered, and the point as that reads it. Under cross-validation it lacks the row's fold.
    model: Model
    point: Floats
    columns: Floats
    own_row: int | None
    ballot: Ballot

    @property
    def rows(self) -> Ints:
        """The rows of the table on the ballot: the voters, then the runners-up."""
        return self.model.rows[self.ballot.rows]

    @property
    def labels(self) -> Ints:
        return self.study.labels.codes[self.rows]

    @property
    def winner(self) -> int:
        return int(self.ballot.votes.winners[0])

    @property
    def shares(self) -> Floats:
        return self.ballot.votes.shares[:, 0]

    @property
    def radius(self) -> float:
        return float(self.ballot.distances[: self.ballot.voter_count].max())

    @property
    def counts_heads(self) -> bool:
        """Whether the vote is a plain count of K rows."""
        return (
            self.model.settings.weights == "uniform"
            and not self.model.rule.balance
            and self.ballot.voter_count == self.model.settings.k
        )

    @property
    def values_voted(self) -> Floats:
        """In regression, the targets of the rows on the ballot."""
        return np.asarray(self.study.labels.answers[self.rows], dtype=float)

    @property
    def prediction(self) -> float:
        return float(self.ballot.votes.answers[0])

    @property
    def spread(self) -> float:
        """The weighted standard deviation of the neighbours' targets."""
        return float(np.sqrt(self.ballot.weights @ (self.values_voted - self.prediction) ** 2))

    @property
    def answer(self) -> str:
        return figure(self.prediction) if self.model.regresses else str(self.model.classes[self.winner])

    def sentence(self) -> str:
        return " ".join(filter(None, [self._tally(), self.tied_distances(), self._threshold(), self._tied_vote()]))

    def about_row(self) -> str:
        """Which row this is, and how it was treated."""
        row = self.query.picked_row
        if row is None:
            return ""
        split, actual = self.study.split, self.study.labels.codes[row]
        if actual < 0:
            text = tr("{row} has no known target.", row=self.study.row_name(row))
        else:
            text = tr("{row} is really {label}.", row=self.study.row_name(row), label=self.study.target_text(row))
        how = {
            TRAIN: tr("It is a training row, so it is its own neighbour."),
            TEST: tr("It was held out for testing."),
            LEFT_OUT: tr("It is left out of training and testing."),
            IN_FOLD: tr("It does not vote for itself.")
            if split.leaves_one_out or split.folds is None
            else tr("Its own fold, {fold}, does not vote.", fold=split.folds[row] + 1),
        }.get(int(split.roles[row]), "")
        gap = tr("Its gaps are filled in.") if self.study.coded.had_gap[row] else ""
        tuned = (
            tr("The tuning was done again without it.")
            if self.study.judges.nested and self.study.judges.groups[row] >= 0
            else ""
        )
        return " ".join(filter(None, [text, how, tuned, gap]))

    def _threshold(self) -> str:
        rule = self.model.rule
        if rule.positive is None or rule.threshold == 0.5:
            return ""
        name, needed = self.model.classes[rule.positive], percent(rule.threshold)
        return tr(
            "{label} needs more than {needed}, and has {share}.",
            label=name,
            needed=needed,
            share=percent(self.shares[rule.positive]),
        )

    def _tally(self) -> str:
        if self.model.regresses:
            spread = figure(self.spread, 3)
            if self.model.settings.weights == "uniform":
                return tr_n(
                    "The value of its nearest neighbour.",
                    "The mean of its {n} nearest neighbours, which spread ± {spread} around it.",
                    self.model.settings.k,
                    spread=spread,
                )
            return tr_n(
                "The value of its nearest neighbour.",
                "The weighted mean of its {n} nearest neighbours, which spread ± {spread} around it.",
                self.model.settings.k,
                spread=spread,
            )
        k, label = self.model.settings.k, self.model.classes[self.winner]
        share = percent(self.shares[self.winner])
        if self.ballot.voter_count > k:
            return tr("{label} gets {share} of the vote.", label=label, share=share)
        count = int((self.labels[:k] == self.winner).sum())
        if count == k:
            return tr_n(
                "Its nearest neighbour is {label}.", "All {n} of its nearest neighbours are {label}.", k, label=label
            )
        if self.counts_heads:
            return tr_n(
                "{n} of its {k} nearest neighbours is {label}.",
                "{n} of its {k} nearest neighbours are {label}.",
                count,
                k=k,
                label=label,
            )
        return tr_n(
            "{n} of its {k} nearest neighbours is {label}, with {share} of the weight.",
            "{n} of its {k} nearest neighbours are {label}, with {share} of the weight.",
            count,
            k=k,
            label=label,
            share=share,
        )

    def tied_distances(self) -> str:
        ballot, k = self.ballot, self.model.settings.k
        if ballot.voter_count == k:
            return ""
        first = int(ballot.first[ballot.voter_count - 1])
        return tr_n(
            "{rows:,} equally near rows share the last place.",
            "{rows:,} equally near rows share the last {n} places.",
            k - first,
            rows=ballot.voter_count - first,
        )

    def _tied_vote(self) -> str:
        decided = int(self.ballot.votes.decided[0])
        if decided == CLEAR:
            return ""
        standings = against_threshold(self.ballot.votes.shares, self.model.rule)[:, 0]
        level = np.flatnonzero(standings >= standings.max() - SHARE_TOLERANCE)
        names = {
            "label": self.model.classes[self.winner],
            "others": ", ".join(str(self.model.classes[other]) for other in level[level != self.winner][:4]),
        }
        return {
            BY_FARTHEST_VOTER: tr("That ties with {others}, but {label}’s last voter is nearer.", **names),
            BY_CLASS_SIZE: tr("That ties with {others}, but {label} has more training rows.", **names),
            BY_LABEL_ORDER: tr("That is a complete tie with {others}, so the alphabet decides for {label}.", **names),
        }[decided]


def query_values(study: Study, query: Query) -> Floats:
    cells = {name: cell for name, cell in query.cells.items() if name in study.model.features}
    return study.model.values_of(cells, None if query.row is None else study.coded.values[query.row])


def explain(study: Study, query: Query, runners_up: int = RUNNERS_UP) -> Explanation:
    if query.row is not None and query.row >= len(study.split.roles):
        query = Query(None, query.cells)
    values = query_values(study, query)
    model, point, own_row = study.model, values[None, :], None
    if query.picked_row is not None:
        (batch,) = batches(study, np.array([query.picked_row]))
        model, point = batch.model, batch.coded.values
        own_row = None if batch.own_rows is None else int(batch.own_rows[0])
    columns = model.encoding.expand(point)
    return Explanation(
        study,
        query,
        values,
        model,
        point[0],
        columns[0],
        own_row,
        open_ballot(model.training, model.rule, columns, own_row, runners_up),
    )


def answers_by_k(explanation: Explanation, most: int) -> Floats:
    """The winning class or the predicted value for K = 1, 2 and so on."""
    model, own = explanation.model, explanation.own_row
    last = min(most, explanation.study.largest_k, len(model.rows) - (own is not None))
    rules = [replace(model.rule, k=k) for k in range(1, last + 1)]
    return answers_by_rule(
        model.training, rules, explanation.columns[None, :], None if own is None else np.array([own])
    )[:, 0]
