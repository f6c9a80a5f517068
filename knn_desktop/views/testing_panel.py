"""How the model is tested."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox

from knn_desktop.text import quoted, tr
from knn_desktop.views.layouts import row
from knn_desktop.views.widgets import Card, Choice, Option, label, named, quietly

if TYPE_CHECKING:
    from knn_desktop.model.settings import Testing


class TestingPanel(Card):
    # Fields of Testing, with their new values.
    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__(tr("Testing"))
        self._method = Choice(
            "testing", tr("Way of testing"), explained=tr("A model must be scored on rows that it has not learnt from.")
        )
        self._share = self._spinner(
            "test_share", tr("Share of test rows"), 1, 95, tr("The share of the rows that is kept for testing.")
        )
        self._share.setSuffix("%")
        self._folds = self._spinner(
            "folds", tr("Number of folds"), 2, 100, tr("Into how many parts the rows are divided.")
        )
        self._seed = self._spinner(
            "seed",
            tr("Seed"),
            0,
            999_999,
            tr("The same seed always gives the same shuffle. Try another to see how much is luck."),
        )
        self._shuffle = named(
            QCheckBox(tr("Shuffle")),
            "shuffle",
            tr("Shuffle"),
            tr("Pick the test rows at random. Without it, the first rows train and the last ones test."),
        )
        self._stratify = named(
            QCheckBox(tr("Stratify")),
            "stratify",
            tr("Stratify"),
            tr("Give the test rows the same mix of classes as the whole table."),
        )
        self._size_label, self._seed_label = label(), label(tr("Seed"))
        self.body.addWidget(self._method)
        self.body.addLayout(row(self._size_label, self._share, self._folds, None, self._seed_label, self._seed))
        self.body.addLayout(row(self._shuffle, self._stratify, None, spacing=14))

        self._method.chosen.connect(lambda key: self.changed.emit({"method": key[0], "column": key[1]}))
        self._share.valueChanged.connect(lambda share: self.changed.emit({"share": share / 100}))
        self._folds.valueChanged.connect(lambda folds: self.changed.emit({"folds": folds}))
        self._seed.valueChanged.connect(lambda seed: self.changed.emit({"seed": seed}))
        self._shuffle.toggled.connect(lambda on: self.changed.emit({"shuffle": on}))
        self._stratify.toggled.connect(lambda on: self.changed.emit({"stratify": on}))
        self._folds.hide()

    def show_testing(self, testing: Testing, split_columns: Sequence[str]) -> None:
        self._method.offer(
            [
                Option(
                    ("holdout", None),
                    tr("Hold out some rows"),
                    tr("they are kept from the model, and then used to test it."),
                ),
                Option(
                    ("folds", None),
                    tr("Cross-validation"),
                    tr("the rows are divided into folds, and each fold is predicted from the others."),
                ),
                Option(("loo", None), tr("Leave one out"), tr("each row is predicted from all the other rows.")),
                *(
                    Option(
                        ("column", name),
                        tr("As {name} says", name=quoted(name)),
                        tr("this column marks each row as train or test."),
                    )
                    for name in split_columns
                ),
            ]
        )
        self._method.show_key((testing.method, testing.column if testing.method == "column" else None))
        with quietly(self._share, self._folds, self._seed, self._shuffle, self._stratify):
            self._share.setValue(round(testing.share * 100))
            self._folds.setValue(testing.folds)
            self._seed.setValue(testing.seed)
            self._shuffle.setChecked(testing.shuffle)
            self._stratify.setChecked(testing.stratify)
        holds_out, in_folds = testing.method == "holdout", testing.method == "folds"
        self._size_label.setText(tr("Share") if holds_out else tr("Folds"))
        self._share.setVisible(holds_out)
        self._folds.setVisible(in_folds)
        for widget in (self._size_label, self._seed_label, self._seed, self._shuffle, self._stratify):
            widget.setVisible(holds_out or in_folds)
        self._seed.setEnabled(testing.shuffle)
        self._stratify.setEnabled(testing.shuffle or in_folds)

    def _spinner(self, name: str, spoken: str, low: int, high: int, explained: str) -> QSpinBox:
        spinner = named(QSpinBox(), name, spoken, explained)
        spinner.setRange(low, high)
        spinner.setKeyboardTracking(False)
        spinner.setFixedWidth(64)
        return spinner
