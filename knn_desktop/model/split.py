"""The part that each row plays in testing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_desktop.core import splits
from knn_desktop.core.arrays import Ints
from knn_desktop.model.document import Document
from knn_desktop.model.fitted import require_two_rows
from knn_desktop.model.labels import Labels, loosely
from knn_desktop.model.settings import BY_COLUMN, FOLDS, HOLD_OUT
from knn_desktop.notices import InputError
from knn_desktop.tables.roles import TEST_WORDS, TRAIN_WORDS
from knn_desktop.text import quoted, tr

# A row in a fold both trains the model and is scored, by a model that lacks its fold.
TRAIN, TEST, IN_FOLD, UNLABELLED, LEFT_OUT, NEW = range(6)
ROLE_WORDS = ["train", "test", "fold", "unlabelled", "left out", "new"]


@dataclass(frozen=True)
class Split:
    roles: Ints
    # Under cross-validation, each row's fold from 0, or -1.
    folds: Ints | None = None
    leaves_one_out: bool = False

    @cached_property
    def counts(self) -> Ints:
        """The number of rows in each role."""
        return np.bincount(self.roles, minlength=len(ROLE_WORDS))

    @property
    def training_rows(self) -> Ints:
        return np.flatnonzero((self.roles == TRAIN) | (self.roles == IN_FOLD))

    @property
    def scored_rows(self) -> Ints:
        return np.flatnonzero((self.roles == TEST) | (self.roles == IN_FOLD))

    def with_new_rows(self, count: int) -> "Split":
        folds = None if self.folds is None else np.append(self.folds, np.full(count, -1))
        return Split(np.append(self.roles, np.full(count, NEW, dtype=np.int8)), folds, self.leaves_one_out)

    @property
    def largest_k(self) -> int:
        """The fewest training rows that any of its models has."""
        held_back = 0 if self.folds is None else int(np.bincount(self.folds + 1)[1:].max())
        return len(self.training_rows) - held_back


def split_rows(document: Document, labels: Labels, usable: Ints) -> Split:
    testing = document.testing
    require_two_rows(usable)
    roles = np.where(labels.codes < 0, UNLABELLED, LEFT_OUT).astype(np.int8)
    classes = labels.codes[usable]
    if testing.method == BY_COLUMN:
        roles[usable] = _roles_in_column(document, usable)
        return Split(roles)
    if testing.method == HOLD_OUT:
        test = splits.hold_out(
            classes, testing.share, shuffle=testing.shuffle, stratify=testing.stratify, seed=testing.seed
        )
        if not test.any():
            raise InputError(
                tr("Every class has only one row, so none can be held out. Choose another column to predict.")
            )
        roles[usable] = np.where(test, TEST, TRAIN)
        return Split(roles)
    roles[usable] = IN_FOLD
    folds = np.full(len(roles), -1)
    if testing.method == FOLDS:
        count = min(testing.folds, len(usable))
        folds[usable] = splits.folds(
            classes, count, shuffle=testing.shuffle, stratify=testing.stratify, seed=testing.seed
        )
        return Split(roles, folds)
    folds[usable] = np.arange(len(usable))
    return Split(roles, folds, leaves_one_out=True)


def _roles_in_column(document: Document, usable: Ints) -> Ints:
    words = Labels.of(document.table.frame[str(document.split_column)])
    meanings = [
        TRAIN if word in TRAIN_WORDS else TEST if word in TEST_WORDS else LEFT_OUT
        for word in map(loosely, words.levels)
    ]
    roles: Ints = np.array([*meanings, LEFT_OUT])[words.codes[usable]]
    if TRAIN not in roles or TEST not in roles:
        raise InputError(
            tr(
                "{name} must say ‘train’ for some usable rows and ‘test’ for others.",
                name=quoted(document.split_column),
            )
        )
    return roles
