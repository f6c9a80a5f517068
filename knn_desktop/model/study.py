"""A document made ready to answer questions: its split, and the one model that every picture and number comes from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.core.arrays import Ints
from knn_desktop.core.nearest import Memory
from knn_desktop.model.document import Document
from knn_desktop.model.encoding import Coded, rows_with_gaps
from knn_desktop.model.fitted import Model, checked_features, usable_rows
from knn_desktop.model.judges import Judges
from knn_desktop.model.labels import Labels, target_labels
from knn_desktop.model.new_rows import NewRows
from knn_desktop.model.repeats import repeated_rows
from knn_desktop.model.split import IN_FOLD, LEFT_OUT, TEST, Split, split_rows
from knn_desktop.model.tuning import Tuner
from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.progress import checkpoint
from knn_desktop.tables.roles import unlabelled_notices
from knn_desktop.tables.table import Table
from knn_desktop.text import quoted, short_number, tr, tr_n

MOST_KEPT_NEIGHBOURS = 10_000_000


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
    judges: Judges
    # Why the second file cannot be predicted.
    new_rows_problem: Notice | None = None
    # Shared with the studies that differ from this one in K or weights only.
    _memories: dict[int, Memory] = field(default_factory=dict)

    def memory(self, rows: Ints) -> Memory:
        """Where a batch's neighbours are kept. Scored rows get more room, since the matrix waits for them."""
        claims = np.where(np.isin(np.arange(len(self.split.counts)), (TEST, IN_FOLD)), 3, 1)
        share = claims[self.split.roles[rows[0]]] * len(rows) / (claims @ self.split.counts)
        return self._memories.setdefault(int(rows[0]), Memory(int(MOST_KEPT_NEIGHBOURS * share)))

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

    def target_text(self, row: int) -> str:
        return (
            str(self.classes[self.labels.codes[row]])
            if self.labels.values is None
            else short_number(self.labels.values[row])
        )

    @cached_property
    def span(self) -> tuple[float, float]:
        """In regression, the lowest and the highest training target, between which every prediction lies."""
        values = self.labels.answers[self.model.rows]
        return float(values.min()), float(values.max())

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

    @property
    def tuner(self) -> Tuner:
        """It sees the training rows alone."""
        rows, folds = self.model.rows, self.split.folds
        return Tuner(
            self.document, self.labels.take(self.rows(new=False)), rows, None if folds is None else folds[rows]
        )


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
    if document.table.is_edited and frame[document.target].nunique() < 2:
        raise InputError(tr("Draw points of at least two classes, and the regions appear."))
    labels = target_labels(frame[document.target], document.settings.task)
    if not document.features:
        raise InputError(
            tr("No feature is ticked. Tick at least one, so that there is something to measure distances on.")
        )
    features = checked_features(frame, document.target, document.features)
    usable = usable_rows(frame, features, document.settings, labels)
    split = split_rows(
        document, labels, usable[~repeated_rows(document)[usable]] if document.testing.drop_repeats else usable
    )
    largest_k = split.largest_k
    settings = replace(document.settings, k=min(document.settings.k, largest_k))
    checkpoint(0.2)

    model = Model(frame, document.target, features, settings, labels, split.training_rows)
    checkpoint(0.8)

    lines = document.table.grid.lines
    notices = [*model.notices, *_gap_notices(document, split), *unlabelled_notices(frame[document.target], lines)]
    if document.testing.drop_repeats:
        notices.append(Notice(tr("Rows that repeat an earlier row are left out."), Remedy.KEEP_REPEATS))
    coded = model.coded if len(model.rows) == len(frame) else model.encoding.read(frame)
    study = Study(document, labels, split, largest_k, model, coded, notices, Judges(document, labels, split, model))
    return _with_new_rows(study, document.new_rows) if document.new_rows else study


def _with_new_rows(study: Study, new: NewRows) -> Study:
    try:
        coded = study.model.read_new(new)
    except InputError as error:
        return replace(study, new_rows_problem=error.notice)
    count, actual = len(coded.values), new.target(study.document.target)
    labels = study.labels.like(pd.Series(np.full(count, np.nan)) if actual is None else actual)
    study.judges.groups = np.append(study.judges.groups, np.full(count, -1))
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
        document.choices,
        document.measure if document.choices else None,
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
