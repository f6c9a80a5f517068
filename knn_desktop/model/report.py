"""The report: what was done and what came of it, as one self-contained page."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from knn_desktop import __version__, text
from knn_desktop.assets import resource
from knn_desktop.model.document import BEST_FEATURES, BEST_K, BEST_SETTINGS, INFORMATIVE
from knn_desktop.model.evaluation import Evaluation
from knn_desktop.model.split import TEST
from knn_desktop.model.study import Study
from knn_desktop.model.tally import Tally
from knn_desktop.notices import ABOUT_ROLES, Notice
from knn_desktop.text import figure, listed, number, percent, quoted, tr, tr_n


@dataclass(frozen=True)
class Section:
    heading: str
    text: str = ""
    table: Sequence[Sequence[str]] = ()
    has_heading: bool = False
    points: Sequence[str] = ()
    # A PNG, in base64.
    picture: str = ""


@dataclass(frozen=True)
class Report:
    title: str
    byline: str
    sections: list[Section]

    def as_html(self, *, paged: bool = False) -> str:
        import jinja2

        template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(
            resource("report.html").read_text(encoding="utf-8")
        )
        return template.render(report=self, language=text.language.replace("_", "-"), paged=paged)


def write_up(
    evaluation: Evaluation, findings: Sequence[Notice], names: Sequence[str], pictures: Sequence[Section]
) -> Report:
    """`names` are those of the metric, the weighting and the scaling."""
    study, tally = evaluation.study, evaluation.own
    document, frame, settings = study.document, study.document.table.frame, study.model.settings
    read = [notice for notice in document.table.notices if notice.remedy not in ABOUT_ROLES]
    unused = [name for name in document.candidates if name not in document.features]
    done = [*read, *study.notices, *([tr("Not used: {names}.", names=listed(unused, 30))] if unused else [])]
    if document.table.is_edited:
        done.append(tr("The data was made or edited in KNN Desktop."))
    size = " · ".join([tr_n("{n} row", "{n} rows", len(frame)), tr_n("{n} column", "{n} columns", frame.shape[1])])
    chosen = [
        [tr("Features"), listed(document.features, 60)],
        ["K", str(settings.k)],
        *map(list, zip((tr("Distance"), tr("Votes"), tr("Scaling")), names, strict=True)),
    ]
    sections = [
        Section(tr("Data"), f"{document.table.origin.name} · {size}", points=done),
        Section(tr("Model"), " ".join(_tilts(study)), chosen),
        Section(tr("Testing"), " ".join(_testing(study))),
        Section(tr("Scores"), table=_scores(tally), has_heading=True),
        *(
            []
            if tally.regresses
            else [Section(tr("Confusion matrix"), tr("rows: actual · columns: predicted"), _matrix(tally), True)]
        ),
        *pictures,
        Section(tr("Data check"), "" if findings else tr("Nothing was found."), points=findings),
        Section(tr("Methods"), _methods(study, tally, names)),
    ]
    return Report(
        tr("Predicting {target} from nearest neighbours", target=quoted(document.target)),
        f"KNN Desktop {__version__} · {date.today()}",
        sections,
    )


def _tilts(study: Study) -> list[str]:
    rule = study.model.rule
    said = [tr("Each class was given the same total weight.")] if rule.balance else []
    if rule.positive is not None and rule.threshold != 0.5:
        said.append(
            tr(
                "{name} was predicted where its share of the vote exceeded {share}.",
                name=quoted(study.model.classes[rule.positive]),
                share=percent(rule.threshold),
            )
        )
    return said


def _testing(study: Study) -> list[str]:
    testing, split = study.document.testing, study.split
    counts = {"train": len(split.training_rows), "test": int(split.counts[TEST])}
    if split.leaves_one_out:
        said = [tr("The model was scored by leave-one-out cross-validation (n = {train:,}).", **counts)]
    elif split.folds is not None:
        said = [
            tr(
                "The model was scored by {folds}-fold cross-validation (n = {train:,}).",
                folds=int(split.folds.max()) + 1,
                **counts,
            )
        ]
    else:
        said = [
            tr(
                "The model was fitted on a training set (n = {train:,}) and scored on "
                "a separate test set (n = {test:,}).",
                **counts,
            )
        ]
    if study.document.split_column:
        said.append(tr("The column {name} gave the split.", name=quoted(study.document.split_column)))
    elif not split.leaves_one_out and not testing.shuffle:
        said.append(tr("Rows were assigned in the order of the table."))
    elif not split.leaves_one_out and testing.stratify and not study.model.regresses:
        said.append(tr("Rows were assigned at random within each class (seed {seed}).", seed=testing.seed))
    elif not split.leaves_one_out:
        said.append(tr("Rows were assigned at random (seed {seed}).", seed=testing.seed))
    how = {
        BEST_K: tr("K was chosen by cross-validation."),
        BEST_FEATURES: tr("Features were chosen by forward selection."),
        BEST_SETTINGS: tr("The metric, weighting and scaling were chosen by leave-one-out."),
        INFORMATIVE: tr("Features with no link to the target were dropped."),
    }
    said += dict.fromkeys(how[choice.kind] for choice in study.document.choices)
    return said + [tr("No row was scored by a choice that it had a part in.")] * bool(study.document.choices)


def _scores(tally: Tally) -> list[list[str]]:
    if tally.regresses:
        both = tally.errors, tally.guessing_errors
        lines = [
            [name, *(figure(getattr(each, key), 4 if key != "r2" else 3) for each in both)]
            for name, key in (("RMSE", "rmse"), ("MAE", "mae"), ("R²", "r2"))
        ]
        return [["", tr("Model"), tr("Guessing the mean")], *lines]
    confusion, scores = tally.confusion, tally.scores()
    lines = [
        ["", tr("Model"), tr("Always {name}", name=quoted(tally.classes[int(tally.guess)]))],
        [tr("Accuracy"), percent(confusion.accuracy, 1), percent(scores["guessing_accuracy"], 1)],
        [tr("95% interval"), " – ".join(percent(end, 1) for end in confusion.interval), ""],
        [
            tr("Balanced accuracy"),
            percent(confusion.balanced_accuracy, 1),
            percent(1 / (confusion.counts.sum(axis=1) > 0).sum(), 1),
        ],
        ["F1", figure(tally.f1, 3), ""],
        [tr("Kappa"), figure(confusion.kappa, 3), "0"],
    ]
    return lines + (
        [[tr("Area under ROC"), number(scores["roc_area"], ".3f"), number(0.5, ".1f")]] if tally.ranking else []
    )


def _matrix(tally: Tally) -> list[list[str]]:
    confusion, names = tally.confusion, list(map(str, tally.classes))
    body = [
        [name, *(number(count, ",") for count in counts), percent(recall)]
        for name, counts, recall in zip(names, confusion.counts.tolist(), confusion.recall, strict=True)
    ]
    return [["", *names, tr("Recall")], *body, [tr("Precision"), *map(percent, confusion.precision)]]


def _methods(study: Study, tally: Tally, names: Sequence[str]) -> str:
    model = study.model
    said = [
        tr_n(
            "{target} was predicted from {n} feature by k-nearest neighbours (KNN Desktop {version}).",
            "{target} was predicted from {n} features by k-nearest neighbours (KNN Desktop {version}).",
            len(model.features),
            target=quoted(model.target),
            version=__version__,
        ),
        tr(
            "The settings were K = {k}; distance: {metric}; votes: {weights}; scaling: {scaling}.",
            k=model.settings.k,
            metric=names[0],
            weights=names[1],
            scaling=names[2],
        ),
        tr("Rows at equal distance shared their places equally."),
    ]
    if study.coded.had_gap[study.rows(new=False)].any():
        said.append(
            tr("Rows with missing values were left out.")
            if model.settings.gaps == "drop"
            else tr("Missing values were replaced by the training median or mode.")
        )
    if tally.regresses:
        result = tr(
            "The RMSE was {ours}, against {guess} for always predicting the mean.",
            ours=figure(tally.errors.rmse),
            guess=figure(tally.guessing_errors.rmse),
        )
    else:
        low, high = (percent(end, 1) for end in tally.confusion.interval)
        result = tr(
            "The accuracy was {ours} (95% Wilson interval {low} to {high}), "
            "against {guess} for always predicting the largest class.",
            ours=percent(tally.headline, 1),
            low=low,
            high=high,
            guess=percent(tally.scores()["guessing_accuracy"], 1),
        )
    return " ".join([*said, *_tilts(study), *_testing(study), result])
