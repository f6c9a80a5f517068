"""The data check: troubles that make a score mean less than it seems to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from knn_desktop.core.scores import ACCURACY, BALANCED_ACCURACY, RMSE
from knn_desktop.model import searches
from knn_desktop.model.document import INFORMATIVE, Document
from knn_desktop.model.evaluation import Evaluation, score
from knn_desktop.model.fixes import Change, Fix, with_fix
from knn_desktop.model.repeats import crossing_repeats
from knn_desktop.model.settings import FOLDS, Settings
from knn_desktop.model.shares import distance_shares
from knn_desktop.model.study import prepare
from knn_desktop.model.trials import Trial
from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.progress import checkpoint, unreported
from knn_desktop.tables.roles import is_id
from knn_desktop.text import listed, percent, quoted, tr, tr_n

# The effect of a fix is measured by leave-one-out on the training rows, or on this many of them.
MOST_ROWS = 8000
FEWEST_ROWS = 30


def findings(evaluation: Evaluation) -> list[Notice]:
    """A sentence per trouble. Where a fix exists, it is the notice's `subject`."""
    check, found = _Check(evaluation), []
    steps = [
        check.ids,
        check.giveaways,
        check.repeats,
        check.drowning,
        check.useless,
        check.noise,
        check.small_classes,
        check.no_skill,
    ]
    for position, step in enumerate(steps):
        checkpoint(position / len(steps))
        with unreported():
            found += list(step())
    return found


class _Check:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation, self.study = evaluation, evaluation.study
        self.document, self.model = self.study.document, self.study.model
        self.trial = replace(self.study.tuner.trial(), most_predicted=2000).on_at_most(MOST_ROWS)
        self.suspects: list[str] = []

    def ids(self) -> Iterator[Notice]:
        frame, grid = self.document.table.frame, self.document.table.grid
        unnamed = {
            name
            for name, position in zip(frame.columns, self.document.table.positions, strict=True)
            if not grid.names[position].strip()
        }
        if names := [
            name for name in self.model.features if is_id(frame[name], name == frame.columns[0], name in unnamed)
        ]:
            text = tr_n(
                "{names} looks like an id, which says nothing about a new row.",
                "{names} look like ids, which say nothing about a new row.",
                len(names),
                names=listed(names),
            )
            yield self._leaving_out(text, names)

    def giveaways(self) -> Iterator[Notice]:
        if len(self.trial.rows) < FEWEST_ROWS or len(self.model.features) < 2:
            return
        quick = replace(
            self.trial, measure=RMSE if self.model.regresses else BALANCED_ACCURACY, most_predicted=300
        ).on_at_most(1000)
        flawless = -0.05 * float(np.std(quick.actual)) if self.model.regresses else 0.995
        names = [
            name
            for name in self.model.features[:300]
            if name not in self.suspects
            and quick.score([name], Settings(k=1, task=self.model.settings.task)).merit >= flawless
        ]
        # If most features can do it, the task is easy, and nothing is being given away.
        if names and 2 * len(names) <= len(self.model.features):
            text = tr_n(
                "{names} gives {target} away by itself. If it is not known beforehand, the score is too good.",
                "{names} each give {target} away. If they are not known beforehand, the score is too good.",
                len(names),
                names=listed(names),
                target=quoted(self.document.target),
            )
            yield self._leaving_out(text, names)

    def repeats(self) -> Iterator[Notice]:
        if count := crossing_repeats(self.document, self.study.split):
            text = tr_n(
                "{n} scored row has an exact copy that the model learns from, which flatters the score.",
                "{n} scored rows have exact copies that the model learns from, which flatters the score.",
                count,
            )

            def change(document: Document) -> Document:
                return document.with_testing(drop_repeats=True)

            try:
                after = score(prepare(change(self.document))).own.headline
            except InputError:
                yield Notice(text)
            else:
                yield with_fix(
                    text,
                    tr("Drop the copies"),
                    change,
                    self.evaluation.own.headline,
                    after,
                    RMSE if self.model.regresses else ACCURACY,
                )

    def drowning(self) -> Iterator[Notice]:
        name, share = max(distance_shares(self.model).items(), key=lambda item: item[1])
        varying = int((~self.model.scale.constant).sum())
        if varying > 1 and share > (0.9 if varying == 2 else 0.7):
            text = tr(
                "{name} makes up {share} of the distance, and drowns the other features.",
                name=quoted(name),
                share=percent(share),
            )
            if self.model.settings.scaling == "standard" or self.model.settings.metric in searches.SELF_SCALING:
                yield Notice(text)
            else:
                yield self._tried(text, tr("Standardise"), lambda document: document.with_settings(scaling="standard"))

    def useless(self) -> Iterator[Notice]:
        for notice in self.model.notices:
            if isinstance(notice.subject, tuple):
                yield self._leaving_out(notice, notice.subject)
        frame = self.document.table.frame
        varying = [name for name, flat in zip(self.model.features, self.model.scale.constant, strict=True) if not flat]
        if names := [name for name in varying if frame[name].isna().mean() > 0.5]:
            text = tr_n(
                "{names} is missing in most rows.", "{names} are missing in most rows.", len(names), names=listed(names)
            )
            yield self._leaving_out(text, names)
        if copies := _copies(self.trial, varying):
            (name, original), *_ = copies.items()
            text = tr_n(
                "{name} is a copy of {original}, so that counts twice.",
                "{n} features are copies of others ({name} of {original}), so those count twice.",
                len(copies),
                name=quoted(name),
                original=quoted(original),
            )
            yield self._leaving_out(text, list(copies))

    def noise(self) -> Iterator[Notice]:
        if len(self.trial.rows) < FEWEST_ROWS or len(self.model.features) < 4:
            return
        kept = searches.informative(self.trial)
        if (
            not kept
            or len([name for name in self.model.features if name not in kept and name not in self.suspects]) < 3
        ):
            return
        before, after = (self.trial.score(names, self.model.settings) for names in (self.model.features, kept))
        if after.merit - before.merit > max(3 * before.error, 0.05 * (before.value if self.model.regresses else 1)):
            count = len(self.model.features) - len(kept)
            text = tr_n(
                "{n} feature shows no link to {target}, and blurs the distances.",
                "{n} features show no link to {target}, and blur the distances.",
                count,
                target=quoted(self.document.target),
            )
            yield with_fix(
                text,
                tr("Leave them out"),
                lambda document: document.chosen(INFORMATIVE, features=kept),
                before.value,
                after.value,
                before.measure,
            )

    def small_classes(self) -> Iterator[Notice]:
        sizes, settings, testing = self.model.training.class_sizes, self.model.settings, self.document.testing
        if self.model.regresses or not (sizes > 1).any():
            return
        # The model has its own notice for a class of one row.
        label = int(np.where(sizes > 1, sizes, sizes.max() + 1).argmin())
        name, size = quoted(self.model.classes[label]), int(sizes[label])
        if 2 * size < settings.k and not settings.balance:
            text = tr(
                "The class {name} has {size} training rows, too few to win a majority of {k}.",
                name=name,
                size=size,
                k=settings.k,
            )
            yield self._tried(
                text, tr("Set K to {k}", k=size), lambda document: document.with_settings(k=size), BALANCED_ACCURACY
            )
        elif testing.method == FOLDS and size < testing.folds:
            text = tr(
                "The class {name} has {size} rows, fewer than the {folds} folds.",
                name=name,
                size=size,
                folds=testing.folds,
            )
            yield Notice(
                text,
                Remedy.FIX,
                Fix(tr("Use {folds} folds", folds=size), lambda document: document.with_testing(folds=size)),
            )

    def no_skill(self) -> Iterator[Notice]:
        tally, settings = self.evaluation.own, self.model.settings
        if len(tally.rows) < 10:
            return
        if self.model.regresses:
            if tally.errors.rmse >= 0.97 * tally.guessing_errors.rmse:
                yield Notice(tr("The model does no better than always guessing the mean."))
            return
        confusion = tally.confusion
        # Whoever has shifted the vote towards a rare class has given up plain accuracy on purpose.
        shifted = settings.balance or settings.threshold != 0.5 or self.document.measure == BALANCED_ACCURACY
        ours = confusion.balanced_accuracy if shifted else confusion.accuracy
        guessing = (
            1 / np.isfinite(confusion.recall).sum() if shifted else confusion.accuracy_of_always(int(tally.guess))
        )
        if ours <= guessing + (guessing * (1 - guessing) / confusion.total) ** 0.5:
            text = tr(
                "The model does no better than always guessing {name}.",
                name=quoted(self.model.classes[int(tally.guess)]),
            )
            if shifted or guessing < 0.7:
                yield Notice(text)
            else:
                yield self._tried(
                    text,
                    tr("Weigh classes equally"),
                    lambda document: document.with_settings(balance=True),
                    BALANCED_ACCURACY,
                )

    def _leaving_out(self, text: str, names: Sequence[str]) -> Notice:
        self.suspects += names
        if len(names) == len(self.model.features):
            return Notice(text)
        action = tr("Leave it out") if len(names) == 1 else tr("Leave them out")
        return self._tried(text, action, lambda document: document.with_features(set(document.features) - set(names)))

    def _tried(self, text: str, action: str, change: Change, measure: str | None = None) -> Notice:
        if len(self.trial.rows) < 2:
            return Notice(text, Remedy.FIX, Fix(action, change))
        # Where one class has nearly all the rows, plain accuracy hardly moves.
        lopsided = not self.model.regresses and self.model.training.class_sizes.max() > 0.85 * len(self.model.rows)
        trial = replace(self.trial, measure=measure or (BALANCED_ACCURACY if lopsided else self.trial.measure))
        before, after = (
            trial.score(each.features, each.settings).value for each in (self.document, change(self.document))
        )
        return with_fix(text, action, change, before, after, trial.measure)


def _copies(trial: Trial, names: list[str]) -> dict[str, str]:
    """Each feature that repeats an earlier one, be it in other units or other words."""
    if len(trial.rows) < FEWEST_ROWS:
        return {}
    seen: dict[bytes, str] = {}
    copies = {}
    for feature, values in zip(trial.encoding.features, trial.encoding.training.values.T, strict=True):
        if feature.name not in names or not values.std() or (values != np.median(values)).sum() < 10:
            continue
        if feature.levels is None:
            pattern = (values - values.mean()) / values.std()
            pattern = (pattern * np.sign(pattern[np.flatnonzero(np.abs(pattern) > 0.1)[0]])).round(4) + 0.0
        else:
            _, first, level = np.unique(values, return_index=True, return_inverse=True)
            pattern = first[level]
        if (original := seen.setdefault(pattern.tobytes(), feature.name)) != feature.name:
            copies[feature.name] = original
    return copies
