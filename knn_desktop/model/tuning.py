"""Tuning for a document, and the same choices made again without the rows that are to score them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from knn_desktop.core.arrays import Ints
from knn_desktop.model import searches
from knn_desktop.model.document import BEST_FEATURES, BEST_K, BEST_SETTINGS, Document
from knn_desktop.model.k_curve import INNER_FOLDS, Curve, Folding
from knn_desktop.model.labels import Labels
from knn_desktop.model.settings import LEAVE_ONE_OUT, Settings
from knn_desktop.model.trials import Trial, measure_for

CURVE_KS = range(1, 51)
# On larger tables, searches learn from a sample of rows, and the curve predicts one.
MOST_ROWS = 20_000


@dataclass(frozen=True)
class Tuner:
    """It sees only `rows`. Given their `folds`, the curve uses those, and so agrees with the confusion matrix."""

    document: Document
    labels: Labels
    rows: Ints
    folds: Ints | None = None

    @property
    def measure(self) -> str:
        return measure_for(self.labels, self.document.measure)

    def trial(self, candidates: Sequence[str] | None = None) -> Trial:
        candidates = self.document.features if candidates is None else candidates
        return Trial(self.document.table.frame, self.labels, self.rows, candidates, self.measure).on_at_most(MOST_ROWS)

    def curve(self, features: Sequence[str], settings: Settings, *, training: bool = False) -> Curve:
        document = self.document
        count = None if document.testing.method == LEAVE_ONE_OUT else INNER_FOLDS
        folding = Folding.of(
            document.table.frame, document.target, self.labels, self.rows, count, document.testing.seed
        )
        if count and self.folds is not None:
            folding = replace(folding, folds=self.folds)
        return folding.curve(features, settings, CURVE_KS, self.measure, training=training, most_predicted=MOST_ROWS)

    def contenders(self, features: Sequence[str], settings: Settings) -> list[searches.Contender]:
        return searches.contenders(replace(self.trial(features), most_predicted=1500), features, settings)

    def repeat_choices(self) -> dict[str, Any]:
        """What the document's automatic choices would have been on these rows: `features`, and fields of Settings."""
        made: dict[str, Any] = {}
        for choice in self.document.choices:
            features = made.get("features", choice.features)
            settings = replace(choice.settings, **{name: value for name, value in made.items() if name != "features"})
            if choice.kind == BEST_K:
                found: dict[str, Any] = {"k": self.curve(features, settings).best_k}
            elif choice.kind == BEST_SETTINGS:
                found = vars(self.contenders(features, settings)[0].settings)
            elif choice.kind == BEST_FEATURES:
                found = {
                    "features": searches.proposal(list(searches.forward_steps(self.trial(choice.features), settings)))
                }
            else:
                found = {"features": searches.informative(self.trial(features)) or features}
            made |= {name: found[name] for name in choice.sets}
        return made
