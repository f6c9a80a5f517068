"""A document made ready to answer questions: its split, and the one model that every picture and number comes from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from knn_desktop.core.arrays import Ints
from knn_desktop.core.nearest import Memory
from knn_desktop.model.document import Document
from knn_desktop.model.encoding import Coded, rows_with_gaps
from knn_desktop.model.fitted import Model, checked_features, usable_rows
from knn_desktop.model.labels import MISSING, Labels, class_labels
from knn_desktop.model.new_rows import NewRows
from knn_desktop.model.split import LEFT_OUT, Split, split_rows
from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.progress import checkpoint
from knn_desktop.tables.roles import unlabelled_notices
from knn_desktop.tables.table import Table
from knn_desktop.text import quoted, tr, tr_n

# The models of the folds are kept for the next K, as long as they hold no more numbers than this together.
MOST_KEPT_NUMBERS = 10_000_000
MOST_KEPT_NEIGHBOURS = 16_000_000


@dataclass(frozen=True, eq=False)
class Study:
    document: Document
    labels: Labels
    split: Split
    largest_k: int
    model: Model
    # Every row as the model reads it: those of the table, then those of the second file.
    coded: Coded
    data_notices: list[Notice]
    _fold_model: Callable[[int], Model]
    # Why the second file cannot be predicted.
    new_rows_problem: Notice | None = None
    # Shared with the studies that differ from this one in K or weights only.
    _memories: dict[object, Memory] = field(default_factory=dict)

    def memory(self, key: object, rows: int) -> Memory:
        """Where the neighbours of one batch of rows are kept."""
        return self._memories.setdefault(key, Memory(MOST_KEPT_NEIGHBOURS * rows // len(self.split.roles)))

    @property
    def classes(self) -> list[Any]:
        """The model's classes, then any that only the second file has."""
        return self.labels.levels.tolist()

    @property
    def has_new_rows(self) -> bool:
        return len(self.split.roles) > len(self.document.table.frame)

    @property
    def scores_new_rows(self) -> bool:
        return bool((self.labels.codes[self.rows(new=True)] >= 0).any())

    def rows(self, new: bool) -> slice:
        """The rows of the second file, or those of the table."""
        own = len(self.document.table.frame)
        return slice(own, len(self.split.roles)) if new else slice(0, own)

    def table(self, new: bool) -> Table:
        return self.document.new_rows.table if new and self.document.new_rows else self.document.table

    def row_name(self, row: int) -> str:
        own = len(self.document.table.frame)
        return tr("Row {row}", row=row + 1) if row < own else tr("New row {row}", row=row - own + 1)

    @property
    def notices(self) -> list[Notice]:
        if self.document.settings.k <= self.largest_k:
            return self.data_notices
        text = tr_n(
            "K is {n} and not {wish}, since there is only {n} row to learn from.",
            "K is {n} and not {wish}, since there are only {n} rows to learn from.",
            self.largest_k,
            wish=self.document.settings.k,
        )
        return [Notice(text), *self.data_notices]

    def model_without(self, fold: int) -> Model:
        return self._fold_model(fold).with_vote(self.model.settings)


def prepare(document: Document, previous: Study | None = None) -> Study:
    """Fit the document's model. Whatever of `previous` still holds is used again."""
    if previous and _space(previous.document) == _space(document):
        settings = replace(document.settings, k=min(document.settings.k, previous.largest_k))
        return replace(previous, document=document, model=previous.model.with_vote(settings))

    frame = document.table.frame
    if frame.shape[1] < 2:
        raise InputError(
            tr("The table has only one column. If it should have more, choose its separator."), Remedy.IMPORT_OPTIONS
        )
    labels = class_labels(frame[document.target], document.settings.task)
    if not document.features:
        raise InputError(
            tr("No feature is ticked. Tick at least one, so that there is something to measure distances on.")
        )
    features = checked_features(frame, document.target, document.features)
    split = split_rows(document, labels, usable_rows(frame, features, document.settings, labels))
    largest_k = split.largest_k
    settings = replace(document.settings, k=min(document.settings.k, largest_k))
    checkpoint(0.2)

    def learn(rows: Ints) -> Model:
        return Model(frame, document.target, features, settings, labels, rows)

    model = learn(split.training_rows)
    checkpoint(0.8)

    @lru_cache(max(1, MOST_KEPT_NUMBERS // model.scale.columns.size))
    def fold_model(fold: int) -> Model:
        assert split.folds is not None
        return learn(model.rows[split.folds[model.rows] != fold])

    lines = document.table.grid.lines
    notices = [*model.notices, *_gap_notices(document, split), *unlabelled_notices(frame[document.target], lines)]
    coded = model.coded if len(model.rows) == len(frame) else model.encoding.read(frame)
    study = Study(document, labels, split, largest_k, model, coded, notices, fold_model)
    return _with_new_rows(study, document.new_rows) if document.new_rows else study


def _with_new_rows(study: Study, new: NewRows) -> Study:
    try:
        coded = study.model.read_new(new)
    except InputError as error:
        return replace(study, new_rows_problem=error.notice)
    count, actual = len(coded.values), new.target(study.document.target)
    labels = Labels(np.full(count, MISSING), study.labels.levels[:0]) if actual is None else Labels.of(actual)
    return replace(
        study,
        labels=study.labels.followed_by(labels),
        split=study.split.with_new_rows(count),
        coded=study.coded.followed_by(coded),
    )


def _space(document: Document) -> tuple[object, ...]:
    return (
        document.table,
        document.target,
        document.features,
        document.settings.space,
        document.testing,
        document.new_rows,
    )


def _gap_notices(document: Document, split: Split) -> list[Notice]:
    frame = document.table.frame
    gaps = rows_with_gaps(frame, document.features)
    if document.settings.gaps == "drop":
        gaps &= split.roles == LEFT_OUT
    if not gaps.any():
        return []
    row = int(np.argmax(gaps))
    name = next(name for name in document.features if rows_with_gaps(frame, [name])[row])
    count, place = int(gaps.sum()), {"line": document.table.grid.lines[row], "name": quoted(name)}
    if document.settings.gaps == "drop":
        text = tr_n(
            "{n} row with a gap is left out (line {line}, {name}).",
            "{n} rows with gaps are left out (first: line {line}, {name}).",
            count,
            **place,
        )
        return [Notice(text, Remedy.FILL_GAPS)]
    text = tr_n(
        "{n} row has a gap (line {line}, {name}), filled with the median or the commonest value.",
        "{n} rows have gaps (first: line {line}, {name}), filled with the median or the commonest value.",
        count,
        **place,
    )
    return [Notice(text, Remedy.DROP_GAPS)]
