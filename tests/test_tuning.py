"""Regression, thresholds and tuning, against kknn, scikit-learn and plain refitting."""

import gc
import threading
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.neighbors import KNeighborsRegressor

import knn_desktop as knn
from knn_desktop import parallel
from knn_desktop.core.curves import answers_by_rule
from knn_desktop.core.weights import WEIGHTINGS
from knn_desktop.model import searches
from knn_desktop.model.document import BEST_FEATURES, BEST_K, Document
from knn_desktop.model.evaluation import score
from knn_desktop.model.examples import examples
from knn_desktop.model.k_curve import pena_k
from knn_desktop.model.study import prepare
from knn_desktop.model.tuning import Tuner
from knn_desktop.tables.memory import table_of
from tests.support import example, oracle, shares, small_problems
from tests.test_oracle import halves, like_kknn


def test_regression_equals_kknn():
    frame = oracle("penguins_input")
    train, test = halves(frame.assign(year=pd.Categorical(frame.year, ordered=True)))
    numeric = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
    differing = set()
    for (features, kernel, k), expected in oracle("penguins_regression").groupby(["features", "kernel", "k"]):
        model = knn.fit(
            train, "body_mass_g", numeric + ["species", "sex", "year"] * (features == "mixed"), like_kknn(kernel, k)
        )
        gaps = np.abs(model.predict(test.loc[expected.row - 1]).predicted.to_numpy() - expected.predicted)
        differing |= {(features, kernel, k, row) for row in expected.row[gaps > 1e-6]}
    # kknn's floor on the sum of weights, and the one tie of distances that shows.
    assert (
        {("numeric", "triweight", 1, 128)}
        <= differing
        <= {("numeric", "triweight", 1, 128), ("numeric", "rank", 14, 208), ("numeric", "optimal", 14, 208)}
    )


def test_regression_scores_and_surface_equal_scikit_learn():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=["a", "b", "y"]).eval("y = y + 3 * a")
    settings = knn.Settings(scaling="none")
    result = knn.evaluate(frame, "y", settings=settings)
    test = result.predictions.split == "test"
    predicted = KNeighborsRegressor().fit(frame[~test][["a", "b"]], frame.y[~test]).predict(frame[test][["a", "b"]])
    theirs = [
        measure(frame.y[test], predicted)
        for measure in (metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score)
    ]
    assert [result.scores[name] for name in ("rmse", "mae", "r2")] == pytest.approx(theirs)
    np.testing.assert_allclose(result.predictions.residual[test], frame.y[test] - predicted)
    surface = knn.fit(frame[~test], "y", settings=settings).decision_map("a", "b", frame.a[test], frame.b[test])
    np.testing.assert_allclose(np.diag(surface), predicted)


def test_leaving_out_one_of_many_equal_rows_takes_its_target_out_of_their_mean():
    frame = pd.DataFrame({"x": np.arange(200) % 4, "y": np.random.default_rng(0).normal(size=200)})
    others = (frame.y.groupby(frame.x).transform("sum") - frame.y) / 49
    np.testing.assert_allclose(
        knn.evaluate(frame, "y", testing=knn.Testing(method="loo")).predictions.predicted, others
    )


def test_the_guessed_task_can_be_overridden():
    wine = example("wine")
    assert knn.fit(wine, "cultivar").classes == [1, 2, 3]
    assert (
        not knn.fit(wine, "cultivar", settings=knn.Settings(task="regression"))
        .predict(wine)
        .predicted.isin([1, 2, 3])
        .all()
    )
    assert (
        len(knn.fit(wine, "magnesium", settings=knn.Settings(task="classification")).classes)
        == wine.magnesium.nunique()
    )


@pytest.mark.parametrize(("key", "target"), [("credit_default", "default"), ("wine", "cultivar")])
def test_class_scores_equal_scikit_learn(key, target):
    frame = example(key)
    result = knn.evaluate(frame, target, settings=knn.Settings(k=9, weights="rank"))
    test = result.predictions[result.predictions.split == "test"]
    actual = frame[target][test.index]
    f1 = metrics.f1_score(actual, test.predicted, **({"pos_label": "Yes"} if key != "wine" else {"average": "macro"}))
    expected = {
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, test.predicted),
        "kappa": metrics.cohen_kappa_score(actual, test.predicted),
        "f1": f1,
    }
    if key != "wine":
        ranks = test.share_Yes.round(9)
        expected |= {
            "roc_area": metrics.roc_auc_score(actual, ranks),
            "average_precision": metrics.average_precision_score(actual, ranks, pos_label="Yes"),
        }
    assert {name: result.scores[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("changes", [{"threshold": 0.15}, {"threshold": 0.95, "positive": "No"}, {"balance": True}])
def test_the_threshold_and_equal_classes_tilt_predictions_and_the_map_alike(changes):
    frame = example("credit_default")[:3000].drop(columns="student")
    xs, ys = np.linspace(0, 2600, 90), np.linspace(0, 70_000, 60)
    grid = pd.DataFrame({"balance": np.tile(xs, 60), "income": np.repeat(ys, 90)})
    plain, tilted = (knn.fit(frame, "default", settings=knn.Settings(k=12, **each)) for each in ({}, changes))
    share, answer = plain.predict(grid).share_Yes, tilted.predict(grid)
    needed = (frame.default == "Yes").mean() if "balance" in changes else 0.05 if "positive" in changes else 0.15
    assert ((answer.predicted == "Yes") == (share > needed)).all()
    assert (tilted.decision_map("balance", "income", xs, ys).ravel() == (share > needed)).all()


def test_gower_is_the_mean_of_differences_between_zero_and_one():
    train = pd.DataFrame({"size": [0.0, 10, 4], "colour": ["red", "blue", "green"], "label": list("aab")})
    found = knn.fit(train, "label", settings=knn.Settings(k=3, metric="gower", scaling="robust")).neighbours(
        pd.DataFrame({"size": [2, 2], "colour": ["red", "pink"]})
    )
    np.testing.assert_allclose(found.distances, [[0.1, 0.6, 0.9], [0.6, 0.6, 0.9]])


@given(small_problems(), st.booleans(), st.booleans())
def test_one_search_gives_every_k_the_answer_of_its_own_model(problem, leave_out, uniform):
    train, queries, settings = problem
    model = knn.fit(train, "label", settings=replace(settings, weights="uniform" if uniform else settings.weights))
    coded, own = (model.coded, np.arange(len(train))) if leave_out else (model.encoding.read(queries), None)
    models = [model.with_vote(replace(model.settings, k=k)) for k in range(1, settings.k + 1)]
    answers = answers_by_rule(model.training, [each.rule for each in models], model.encoding.expand(coded.values), own)
    np.testing.assert_array_equal(answers, [each.vote_on(coded, own).winners for each in models])


@given(
    st.integers(0, 999),
    st.sampled_from([2, 6, 1000]),
    st.sampled_from([{}, {"balance": True}, {"threshold": 0.25}, {"task": "regression"}]),
    st.booleans(),
)
def test_one_search_serves_every_weighting_among_twins_and_ties(seed, distinct, settings, leave_out):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(0, [distinct, distinct, 2 + seed % 3], (90, 3)), columns=["x", "y", "label"])
    model = knn.fit(frame, "label", settings=knn.Settings(**settings))
    own = np.arange(90) if leave_out else None
    models = [model.with_vote(replace(model.settings, k=k, weights=name)) for name in WEIGHTINGS for k in (1, 4, 89)]
    answers = answers_by_rule(model.training, [each.rule for each in models], model.coded.values, own)
    np.testing.assert_allclose(answers, [each.vote_on(model.coded, own).answers for each in models], atol=1e-9)


@pytest.mark.parametrize("rows", ["all", "train"])
@pytest.mark.parametrize("kernel", ["rectangular", "optimal"])
def test_the_leave_one_out_curve_equals_kknn(rows, kernel):
    frame = example("breast_cancer")
    frame = frame.drop(columns="split") if rows == "all" else halves(frame)[0]
    expected = oracle("wdbc_loo").query("rows == @rows and kernel == @kernel and (kernel == 'optimal' or k % 2 == 1)")
    curve = knn.k_curve(frame, target="diagnosis", settings=like_kknn(kernel, 1), ks=range(1, 31), folds="loo")
    np.testing.assert_allclose(1 - curve.accuracy[expected.k], expected.misclassification, atol=1e-12)


@pytest.mark.parametrize(
    ("target", "measure"), [("species", "accuracy"), ("sex", "balanced_accuracy"), ("body_mass_g", "rmse")]
)
def test_the_curve_equals_cross_validation_at_each_k(target, measure):
    frame = example("penguins")
    curve = knn.k_curve(frame, target=target, ks=[1, 4, 9, 999], folds=5, score=measure, training=True)
    assert list(curve.index) == [1, 4, 9] and curve.training[1] == (measure != "rmse")
    for k in curve.index:
        assert curve[measure][k] == pytest.approx(
            knn.evaluate(frame, target, settings=knn.Settings(k=k), testing=knn.Testing("folds", folds=5)).scores[
                measure
            ]
        )


def test_penas_rule_gives_the_lectures_k():
    study = prepare(examples()["breast_cancer"].open())
    assert pena_k(study.labels, study.model.rows) == 14


def with_noise(frame, count):
    return frame.join(pd.DataFrame(np.random.default_rng(0).normal(size=(len(frame), count))).add_prefix("noise"))


def test_searches_find_what_matters():
    frame = with_noise(example("moons"), 5)
    steps = knn.select_features(frame, "moon")
    assert set(steps.feature[steps.proposed]) == set(knn.best_view(frame, "moon")) == {"x", "y"}
    assert set(knn.permutation_importance(frame, "moon").nlargest(2).index) == {"x", "y"}
    loo = knn.Testing(method="loo")
    assert steps.accuracy[1] == pytest.approx(knn.evaluate(frame, "moon", ["x", "y"], testing=loo).scores["accuracy"])

    ranked = knn.compare_settings(example("wine"), "cultivar")
    assert ranked.accuracy.is_monotonic_decreasing and ranked.within_noise[0] and not ranked.within_noise.iloc[-1]
    assert ranked.scaling.iloc[-1] == "none"
    first = knn.Settings(**ranked.iloc[0][["metric", "p", "weights", "scaling", "k"]])
    assert ranked.accuracy[0] == pytest.approx(
        knn.evaluate(example("wine"), "cultivar", settings=first, testing=loo).scores["accuracy"]
    )


@pytest.mark.parametrize(("scaling", "share"), [("none", 0.9987), ("standard", 1 / 3)])
def test_shares_of_the_distance(scaling, share):
    model = knn.fit(example("credit_default"), "default", settings=knn.Settings(scaling=scaling))
    assert knn.distance_shares(model)["income"] == pytest.approx(share, abs=0.01)


def noise_document(seed, columns, **testing):
    frame = (
        pd.DataFrame(np.random.default_rng(seed).normal(size=(60, columns)))
        .add_prefix("n")
        .assign(label=["a", "b"] * 30)
    )
    return Document.of(table_of(frame, "noise", "label", list(frame.columns[:-1]))).with_testing(**testing)


def after_find_best(document):
    steps = list(searches.forward_steps(prepare(document).tuner.trial(document.search_candidates), document.settings))
    return document.chosen(BEST_FEATURES, features=searches.proposal(steps)), max(step.score.value for step in steps)


@pytest.mark.parametrize(
    ("testing", "seeds"), [({"method": "holdout", "share": 0.5}, 8), ({"method": "folds", "folds": 2}, 3)]
)
def test_after_find_best_on_pure_noise_the_reported_accuracy_stays_at_chance(testing, seeds):
    tuned = [after_find_best(noise_document(seed, 500, **testing)) for seed in range(seeds)]
    assert np.mean([flattering for _, flattering in tuned]) > 0.75
    # Three standard errors of a guess on the 180 or more rows that are scored.
    assert np.mean([score(prepare(document)).own.confusion.accuracy for document, _ in tuned]) == pytest.approx(
        0.5, abs=0.11
    )


@pytest.mark.parametrize("method", ["holdout", "folds", "loo"])
def test_a_choice_made_on_all_rows_is_made_again_without_the_rows_that_score_it(method):
    document = after_find_best(noise_document(1, 6, method="folds", folds=3))[0].chosen(BEST_K, k=7)
    study = prepare(document.with_testing(method=method))
    frame, unseen = document.table.frame, study.judges.groups == 0
    steps = knn.select_features(frame[~unseen], "label")
    features = list(steps.feature[steps.proposed])
    k = (
        knn.k_curve(frame[~unseen], "label", features, folds="loo" if method == "loo" else 10)
        .accuracy.round(12)
        .idxmax()
    )
    if method == "loo":
        expected = knn.evaluate(frame, "label", features, knn.Settings(k=k), knn.Testing("loo")).predictions[unseen]
    else:
        expected = knn.fit(frame[~unseen], "label", features, knn.Settings(k=k)).predict(frame[unseen])
    np.testing.assert_allclose(shares(score(study).as_columns()[unseen]), shares(expected))
    by_hand = study.document.with_settings(k=8).with_features(frame.columns)
    assert prepare(study.document.with_settings(k=8)).judges.nested and not prepare(by_hand).judges.nested


def spoilt(change, key="iris", target="species", settings=None, testing=None):
    return knn.check_data(change(example(key)), target, settings=settings, testing=testing)


@pytest.mark.parametrize(
    ("found", "cause", "fix"),
    [
        (
            lambda: spoilt(lambda frame: frame.assign(id=np.random.default_rng(0).permutation(150))),
            "‘id’ looks like an id",
            "Leave it out",
        ),
        (
            lambda: spoilt(lambda frame: frame.assign(shelf=frame.species.str[:3])),
            "‘shelf’ gives ‘species’ away",
            "Leave it out: 100%",
        ),
        (
            lambda: spoilt(lambda frame: frame, "wine", "cultivar", knn.Settings(scaling="none")),
            "‘proline’ makes up",
            "Standardise",
        ),
        (
            lambda: spoilt(lambda frame: frame.assign(species=np.random.default_rng(3).permutation(frame.species))),
            "no better than",
            None,
        ),
        (
            lambda: spoilt(lambda frame: frame[:136], "wine", "cultivar", knn.Settings(k=15)),
            "too few to win",
            "Set K to",
        ),
        (
            lambda: spoilt(lambda frame: frame[:106], testing=knn.Testing("folds")),
            "fewer than the 10 folds",
            "Use 6 folds",
        ),
        (lambda: spoilt(lambda frame: pd.concat([frame, frame[::2]])), "exact copies", "Drop the copies"),
        (lambda: spoilt(lambda frame: frame.assign(flat=1)), "‘flat’ is constant", "Leave it out"),
        (
            lambda: spoilt(lambda frame: frame.assign(thin=frame.sepal_width_cm[::3])),
            "missing in most rows",
            "Leave it out",
        ),
        (
            lambda: spoilt(lambda frame: frame.assign(inches=frame.petal_length_cm / 2.54)),
            "‘inches’ is a copy of ‘petal_length_cm’",
            "Leave it out",
        ),
        (lambda: spoilt(lambda frame: with_noise(frame, 60)), "60 features show no link", "Leave them out"),
    ],
)
def test_the_data_check_finds_each_trouble_and_nothing_else(found, cause, fix):
    (finding,) = found()
    assert cause in finding
    assert str(finding.subject).startswith(fix) if fix else finding.subject is None


@pytest.mark.parametrize(
    ("key", "target"),
    [
        ("iris", "species"),
        ("wine", "cultivar"),
        ("moons", "moon"),
        ("points", "group"),
        ("penguins", "species"),
        ("penguins", "body_mass_g"),
        ("breast_cancer", "diagnosis"),
    ],
)
def test_the_data_check_is_quiet_on_clean_data(key, target):
    assert spoilt(lambda frame: frame.drop(columns="split", errors="ignore"), key, target) == []


def test_rows_that_are_equal_by_chance_are_no_finding():
    random = np.random.default_rng(0)
    mood = random.random((600, 1)) < 0.5
    frame = pd.DataFrame(np.where(mood ^ (random.random((600, 12)) < 0.1), "yes", "no")).add_prefix("q")
    assert frame.duplicated().mean() > 0.4 and knn.check_data(frame, "q0") == []


def test_a_dropped_study_frees_its_models_without_waiting_for_the_collector():
    gc.disable()
    try:
        study = prepare(examples()["iris"].open().with_testing(method="folds"))
        score(study)
        held = [weakref.ref(study.model.training), weakref.ref(study.judges.model(9, study.model.settings).training)]
        del study
        assert [each() for each in held] == [None, None]
    finally:
        gc.enable()


def test_many_folds_repeat_a_choice_ten_times_and_never_on_their_own_rows(monkeypatch):
    seen = []
    monkeypatch.setattr(Tuner, "repeat_choices", lambda tuner: seen.append(tuner.rows) or {"k": len(seen)})
    study = prepare(examples()["penguins"].open().chosen(BEST_K, k=7).with_testing(method="folds", folds=64))
    for fold in range(64):
        tuned_on = seen[study.judges.model(fold, study.model.settings).settings.k - 1]
        assert fold not in study.split.folds[tuned_on] and len(tuned_on) > 0.85 * len(study.model.rows)
    assert len(seen) == 10


def test_finished_work_is_let_go_while_the_helpers_are_busy_elsewhere():
    release, table = threading.Event(), np.zeros(4)
    busy = [parallel._helpers.submit(release.wait) for _ in range(parallel.CORES)]
    held = weakref.ref(table)
    parallel.for_each(table.take, range(4))
    del table
    let_go = held() is None
    release.set()
    assert let_go and all(each.result() for each in busy)


@pytest.mark.parametrize(
    "change",
    [
        lambda document: document.with_features(["bill_length_mm", "flipper_length_mm"]),
        lambda document: document.with_settings(scaling="none"),
        lambda document: document.with_settings(metric="cosine"),
    ],
)
def test_compared_settings_moved_to_another_space_are_scored_as_they_stand(change):
    start = examples()["penguins"].open().with_testing(method="folds")
    start = start.with_features([*start.features, "bill_depth_mm"])
    tuned, by_hand = start.chosen("settings", k=50, weights="rank"), start.with_settings(k=50, weights="rank")
    assert prepare(tuned).judges.nested
    assert score(prepare(change(tuned))).own.headline == score(prepare(change(by_hand))).own.headline
