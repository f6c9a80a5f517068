"""Find best features, Compare settings, the features' shares and importance, and Best view."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QModelIndex

from knn_desktop.controllers.context import Controller
from knn_desktop.core.scores import RMSE
from knn_desktop.model import searches
from knn_desktop.model.document import BEST_FEATURES, BEST_SETTINGS, COMPARED
from knn_desktop.model.shares import distance_shares
from knn_desktop.model.study import Study
from knn_desktop.text import figure, number, percent, score_text, tr, tr_n
from knn_desktop.views import wording
from knn_desktop.views.search_dialog import SearchDialog


class SearchController(Controller):
    def connect_up(self) -> None:
        commands = self.window.commands
        self._shares_for: object = None
        self.analysis.outdated.connect(lambda: self.jobs.cancel("importance"))
        self.analysis.studied.connect(self._follow)
        self.analysis.refused.connect(lambda: self._enable(False))
        commands.find_features.triggered.connect(self._find_features)
        commands.compare_settings.triggered.connect(self._compare_settings)
        commands.importance.triggered.connect(self._rank_features)
        commands.best_view.triggered.connect(self._find_view)
        self.window.feature_panel.search_asked.connect(commands.find_features.trigger)
        self.window.model_panel.search_asked.connect(commands.compare_settings.trigger)
        self.window.map_page.best_view_asked.connect(commands.best_view.trigger)

    def _enable(self, possible: bool) -> None:
        commands = self.window.commands
        for action in (commands.find_features, commands.compare_settings, commands.importance, commands.best_view):
            action.setEnabled(possible)

    def _follow(self, study: Study) -> None:
        self._enable(len(study.model.rows) > 2)
        if self._shares_for is not study.coded:
            self._shares_for = study.coded
            self.jobs.run("shares", "", lambda: distance_shares(study.model), self._show_shares)

    def _show_shares(self, shares: dict[str, float]) -> None:
        self.window.feature_panel.show_bars(
            {name: (share, percent(share)) for name, share in shares.items()}, tr("share of the distance")
        )

    def _rank_features(self) -> None:
        if (study := self.analysis.study) is None:
            return
        tuner, model = study.tuner, study.model

        def show(losses: dict[str, float]) -> None:
            self._shares_for, most = None, max(*losses.values(), 1e-12)
            self.window.feature_panel.show_bars(
                {
                    name: (
                        max(0.0, loss / most),
                        figure(loss, 2) if tuner.measure == RMSE else number(loss * 100, "z.1f"),
                    )
                    for name, loss in losses.items()
                },
                tr("loss of score when shuffled"),
            )
            self.board.done(
                tr("Beside each feature now stands how much the score suffers when its values are shuffled.")
            )

        self.jobs.run(
            "importance",
            tr("Shuffling each feature…"),
            lambda: searches.importances(tuner.trial(), model.features, model.settings),
            show,
        )

    def _find_view(self) -> None:
        if (study := self.analysis.study) is not None:
            trial = replace(study.tuner.trial(), most_predicted=1500).on_at_most(5000)
            self.jobs.run(
                "best view",
                tr("Looking for the best view…"),
                lambda: searches.best_pair(trial, study.model.settings),
                lambda axes: self.workspace.edit(tr("change the axes"), lambda document: replace(document, axes=axes)),
            )

    def _open(self, dialog: SearchDialog) -> None:
        self.jobs.progressed.connect(dialog.show_progress)
        self.jobs.interrupted.connect(dialog.reject)
        dialog.finished.connect(lambda: self.jobs.cancel("search"))
        dialog.open()

    def _find_features(self) -> None:
        if (study := self.analysis.study) is None:
            return
        tuner, steps = study.tuner, list[searches.Step]()
        about = tr("Each step adds the feature that helps most. The score is from leave-one-out on the training rows.")
        dialog = SearchDialog(
            self.window,
            tr("Find best features"),
            about,
            [tr("Feature added"), wording.measures()[tuner.measure]],
            [1],
            tr("Use these features"),
        )

        def work() -> Iterator[searches.Step | None]:
            yield from searches.forward_steps(tuner.trial(study.document.search_candidates), study.model.settings)
            yield None

        def show(step: searches.Step | None) -> None:
            steps.extend([step] if step else [])
            proposed = len(searches.proposal(steps))
            dialog.show_lines([[each.feature, score_text(each.score.value, tuner.measure)] for each in steps], proposed)
            if step is None:
                dialog.conclude(
                    tr_n("The first feature does best alone.", "The first {n} features do best together.", proposed)
                )

        dialog.accepted.connect(
            lambda: self.workspace.edit(
                tr("take the best features"),
                lambda document: document.chosen(BEST_FEATURES, features=searches.proposal(steps)),
            )
        )
        self._open(dialog)
        self.jobs.stream("search", tr("Trying features…"), work, show)

    def _compare_settings(self) -> None:
        if (study := self.analysis.study) is None:
            return
        tuner, ranked = study.tuner, list[searches.Contender]()
        about = tr("Each at its best K, by leave-one-out on the training rows. Click a line to apply it.")
        headings = [
            tr("Distance"),
            tr("Votes"),
            tr("Scaling"),
            "K",
            wording.measures()[tuner.measure],
            tr("Within noise"),
        ]
        dialog = SearchDialog(self.window, tr("Compare settings"), about, headings, [3, 4, 5], tr("Done"))
        document = self.workspace.document or study.document

        def apply(index: QModelIndex) -> None:
            settings = {name: getattr(ranked[index.row()].settings, name) for name in COMPARED}
            self.workspace.edit(
                tr("take compared settings"), lambda _now: document.chosen(BEST_SETTINGS, **settings), dialog
            )

        def show(found: list[searches.Contender]) -> None:
            ranked.extend(found)
            close = sum(each.close for each in found)
            dialog.show_lines(
                [
                    [
                        *wording.describe(each.settings),
                        str(each.settings.k),
                        score_text(each.score.value, tuner.measure),
                        tr("yes") if each.close else "",
                    ]
                    for each in found
                ],
                close,
            )
            dialog.conclude(
                tr_n(
                    "The first is clearly the best.",
                    "The first {n} are within one standard error of the best, so any of them will do.",
                    close,
                )
            )

        dialog.table.clicked.connect(apply)
        dialog.table.activated.connect(apply)
        self._open(dialog)
        self.jobs.run(
            "search", tr("Trying settings…"), lambda: tuner.contenders(study.model.features, study.model.settings), show
        )
