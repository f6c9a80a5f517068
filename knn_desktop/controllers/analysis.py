"""Keeps the model, its scores and the explanation in step with the document."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, Signal

from knn_desktop.controllers.jobs import Jobs
from knn_desktop.controllers.workspace import Workspace
from knn_desktop.model.document import Document, Query
from knn_desktop.model.evaluation import Evaluation, complete, score
from knn_desktop.model.explanation import RUNNERS_UP, Explanation, explain
from knn_desktop.model.study import Study, prepare
from knn_desktop.notices import InputError
from knn_desktop.progress import stage
from knn_desktop.text import tr


class Analysis(QObject):
    """`study`, `evaluation` and `explanation` answer the present document, and are None until they do."""

    outdated = Signal()
    # An InputError: the document cannot be modelled as it is.
    refused = Signal(object)
    studied = Signal(object)
    evaluated = Signal(object)
    explained = Signal(object)

    def __init__(self, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(workspace)
        self._workspace, self._jobs = workspace, jobs
        self.study: Study | None = None
        self.evaluation: Evaluation | None = None
        self.explanation: Explanation | None = None
        self._last_study: Study | None = None
        self._recipe: object = None
        self._query: Query | None = None
        # Which step of the method is being shown, if any.
        self.step: int | None = None
        workspace.changed.connect(self._follow)

    def restart(self) -> None:
        self._recipe = None
        if self._workspace.document:
            self._follow(self._workspace.document)

    def go_to_step(self, step: int | None) -> None:
        self.step, self._query = step, None
        self._explain()

    def _follow(self, document: Document) -> None:
        if document.recipe != self._recipe:
            self._recipe = document.recipe
            self.study = self.evaluation = self.explanation = self._query = None
            self._jobs.cancel("score", "explain")
            self.outdated.emit()
            last = self._last_study
            self._jobs.run(
                "fit", tr("Learning…"), lambda: prepare(document, last), self._take_study, refused=self._refuse
            )
        else:
            self._explain()

    def _take_study(self, study: Study) -> None:
        self.study = self._last_study = study
        self.studied.emit(study)
        self._explain(after="regions")
        self._jobs.stream(
            "score",
            tr("Predicting…"),
            lambda: _evaluations(study),
            self._take_evaluation,
            refused=self._refuse,
            after="regions",
        )

    def _take_evaluation(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.evaluated.emit(evaluation)

    def _explain(self, after: str = "") -> None:
        study, document = self.study, self._workspace.document
        if study and document and document.query != self._query:
            self._query = query = document.query
            runners_up = RUNNERS_UP if self.step is None else len(study.model.rows)
            self._jobs.run(
                "explain",
                tr("Finding the neighbours…"),
                lambda: explain(study, query, runners_up),
                self._take_explanation,
                let_finish=True,
                after=after,
            )

    def _take_explanation(self, explanation: Explanation) -> None:
        self.explanation = explanation
        self.explained.emit(explanation)

    def _refuse(self, error: InputError) -> None:
        self.refused.emit(error)


def _evaluations(study: Study) -> Iterator[Evaluation]:
    """The score comes first, since it needs only the test rows."""
    part = len(study.split.scored_rows) / len(study.split.roles)
    with stage(0, part):
        scored = score(study)
    yield scored
    with stage(part, 1):
        completed = complete(scored)
    yield completed
