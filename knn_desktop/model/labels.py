"""Columns of labels, as sorted levels and a code per row."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Floats, Ints
from knn_desktop.core.metrics import Ruler
from knn_desktop.core.nearest import TrainingSet
from knn_desktop.core.scaling import LARGEST
from knn_desktop.notices import InputError
from knn_desktop.tables.columns import kind_of
from knn_desktop.tables.limits import MOST_CLASSES
from knn_desktop.tables.options import DATE, NUMBER
from knn_desktop.tables.roles import holds_class_codes
from knn_desktop.text import quoted, tr

MISSING, UNSEEN = -1, -2


@dataclass(frozen=True)
class Labels:
    """Row i is `levels[codes[i]]`, unless its code is MISSING. A target that is a quantity has `values` instead."""

    codes: Ints
    levels: "pd.Index[Any]"
    values: Floats | None = None

    @classmethod
    def of_quantity(cls, column: "pd.Series[Any]") -> "Labels":
        values = pd.to_numeric(
            column.astype(object) if kind_of(column) != NUMBER else column, errors="coerce"
        ).to_numpy(float, na_value=np.nan)
        values = np.where(np.abs(values) < LARGEST, values, np.nan)
        return cls(np.where(np.isnan(values), MISSING, 0).astype(np.int8), pd.Index([]), values)

    @property
    def answers(self) -> Floats | Ints:
        return self.codes if self.values is None else self.values

    def take(self, rows: Ints | slice) -> "Labels":
        return Labels(self.codes[rows], self.levels, None if self.values is None else self.values[rows])

    def training_set(self, columns: Floats, rows: Ints | slice, ruler: Ruler) -> TrainingSet:
        own = self.take(rows)
        return TrainingSet(columns, own.codes, max(1, len(self.levels)), ruler, own.values)

    def like(self, column: "pd.Series[Any]") -> "Labels":
        """Another table's column of the same target."""
        return Labels.of(column) if self.values is None else Labels.of_quantity(column)

    @classmethod
    def of(cls, column: "pd.Series[Any]") -> "Labels":
        """The levels that occur, sorted."""
        if isinstance(column.dtype, pd.CategoricalDtype):
            return cls(column.cat.codes.to_numpy(), column.cat.categories).tidied()
        return cls(*pd.factorize(column)).tidied()

    def tidied(self) -> "Labels":
        # Usually every level shows within the first rows.
        for codes in (self.codes[:2000], self.codes):
            present = np.flatnonzero(np.bincount(codes.astype(np.intp) + 1, minlength=len(self.levels) + 1)[1:])
            if len(present) == len(self.levels):
                break
        try:
            order = present[self.levels[present].argsort()]
        except TypeError:
            order = present[self.levels[present].astype(str).argsort()]
        recode: Ints = np.full(len(self.levels) + 1, MISSING, dtype=np.int16 if len(order) < 2**15 else np.intp)
        recode[order] = np.arange(len(order))
        levels = self.levels[order]
        # A gap makes pandas store whole numbers as 1.0 and 2.0.
        if levels.dtype.kind == "f" and np.all(np.isfinite(levels)) and np.all(levels.to_numpy() % 1 == 0):
            levels = levels.astype(np.int64)
        unmoved = (recode[:-1] == np.arange(len(self.levels))).all()
        return Labels(self.codes.astype(recode.dtype) if unmoved else recode.take(self.codes), levels)

    def among(self, levels: "pd.Index[Any]") -> Ints:
        """Each row's position in other levels, or MISSING or UNSEEN. Capitals and 1 against "1" do not matter."""
        exact = {level: code for code, level in enumerate(levels.tolist())}
        loose = {loosely(level): code for level, code in reversed(exact.items())}
        recode = [
            exact[label] if label in exact else loose.get(loosely(label), UNSEEN) for label in self.levels.tolist()
        ]
        return np.array([*recode, MISSING])[self.codes]

    def followed_by(self, more: "Labels") -> "Labels":
        """These rows and then those of `more`, whose unknown labels become further levels."""
        if self.values is not None and more.values is not None:
            return Labels(np.append(self.codes, more.codes), self.levels, np.append(self.values, more.values))
        known = Labels(np.arange(len(more.levels)), more.levels).among(self.levels)
        strangers = more.levels[known == UNSEEN][:MOST_CLASSES]
        levels = self.levels.astype(object).append(strangers.astype(object))
        # Past the limit on classes, the last one stands for all that are left.
        codes = np.where((codes := more.among(levels)) == UNSEEN, len(levels) - 1, codes)
        return Labels(np.append(self.codes, codes).astype(np.int16), levels)


def loosely(name: object) -> str:
    return " ".join(unicodedata.normalize("NFC", str(name)).split()).casefold()


def can_be_quantity(target: "pd.Series[Any]") -> bool:
    return kind_of(target) == NUMBER or (
        isinstance(target.dtype, pd.CategoricalDtype) and target.cat.categories.dtype.kind in "iuf"
    )


def target_labels(target: "pd.Series[Any]", task: str | None) -> Labels:
    """The classes or quantities of a target, or an error that says why it cannot be predicted."""
    name = quoted(target.name)
    target = target.infer_objects() if target.dtype == object else target
    if task is None and kind_of(target) == DATE:
        raise InputError(
            tr("{name} holds dates, which cannot be predicted. Choose another column to predict.", name=name)
        )
    if task == "regression" or (task is None and kind_of(target) == NUMBER and not holds_class_codes(target)):
        if not can_be_quantity(target) or not target.notna().any():
            raise InputError(tr("{name} does not hold numbers, so it cannot be predicted as a quantity.", name=name))
        return Labels.of_quantity(target)
    labels = Labels.of(target)
    if not len(labels.levels):
        raise InputError(
            tr("{name} is empty, so there is nothing to learn. Choose another column to predict.", name=name)
        )
    if len(labels.levels) == 1:
        text = tr(
            "{name} has only one class, {label}, so there is nothing to tell apart. Choose another column to predict.",
            name=name,
            label=quoted(labels.levels[0]),
        )
        raise InputError(text)
    if len(labels.levels) > MOST_CLASSES:
        text = tr(
            "{name} has {count:,} classes, and the limit is {most}. Choose another column to predict.",
            name=name,
            count=len(labels.levels),
            most=MOST_CLASSES,
        )
        raise InputError(text)
    return labels
