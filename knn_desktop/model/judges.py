"""The models that score rows in place of the one on screen, which has learnt from those rows or was tuned on them."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any
from weakref import proxy

import numpy as np

from knn_desktop.core import splits
from knn_desktop.core.arrays import Ints
from knn_desktop.model.document import Document
from knn_desktop.model.fitted import Model
from knn_desktop.model.k_curve import INNER_FOLDS
from knn_desktop.model.labels import Labels
from knn_desktop.model.settings import Settings
from knn_desktop.model.split import TEST, Split
from knn_desktop.model.tuning import Tuner

# The models are kept for the next K, as long as they hold no more numbers than this together.
MOST_KEPT_NUMBERS = 10_000_000


class Judges:
    """`groups` gives each row's judge, or -1 where the model on screen predicts it."""

    def __init__(self, document: Document, labels: Labels, split: Split, main: Model) -> None:
        self._document, self._labels, self._split, self._main = document, labels, split, main
        # An automatic choice has seen the rows of the split that it was made under, and only those.
        self.nested = any(split.folds is not None or choice.testing != document.testing for choice in document.choices)
        self.groups: Ints = (
            np.where(self.nested & (split.roles == TEST), 0, -1) if split.folds is None else split.folds.copy()
        )
        if split.leaves_one_out:
            count = min(INNER_FOLDS, len(main.rows)) if self.nested else 1
            self.groups[main.rows] = splits.folds(labels.codes[main.rows], count, shuffle=True, stratify=True, seed=1)
        # Through a proxy, so that the models are freed as soon as the judges are dropped.
        own = proxy(self)
        self._chosen = lru_cache(None)(partial(Judges._choose, own))
        self._learnt = lru_cache(max(1, MOST_KEPT_NUMBERS // main.scale.columns.size))(partial(Judges._learn, own))

    def model(self, group: int, settings: Settings) -> Model:
        learnt = self._learnt(group)
        settings = self._settings(group, settings)
        return learnt.with_vote(replace(settings, k=min(settings.k, len(learnt.rows) - self._split.leaves_one_out)))

    def _choices(self, group: int) -> dict[str, Any]:
        """Tuning anew for each of very many folds would take too long, so they are kept from it in ten groups."""
        return self._chosen(group % INNER_FOLDS)

    def _unseen(self, group: int) -> Ints:
        return self._main.rows.compress(self.groups[self._main.rows] != group)

    def _choose(self, group: int) -> dict[str, Any]:
        rows = self._main.rows.compress(self.groups[self._main.rows] % INNER_FOLDS != group)
        return Tuner(self._document, self._labels, rows).repeat_choices() if self.nested and len(rows) > 1 else {}

    def _settings(self, group: int, settings: Settings) -> Settings:
        return replace(settings, **{name: value for name, value in self._choices(group).items() if name != "features"})

    def _learn(self, group: int) -> Model:
        if self._split.leaves_one_out and not self.nested:
            return self._main
        document, rows = self._document, self._main.rows if self._split.leaves_one_out else self._unseen(group)
        features, settings = (
            self._choices(group).get("features", document.features),
            self._settings(group, document.settings),
        )
        return Model(document.table.frame, document.target, features, replace(settings, k=1), self._labels, rows)
