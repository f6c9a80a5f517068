"""The model against the results of R's kknn and of scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest

import knn_desktop as knn
from knn_desktop.model.evaluation import score
from knn_desktop.model.examples import examples
from knn_desktop.model.study import prepare
from tests.support import example, oracle, shares

OUR_NAMES = {"rectangular": "uniform", "inv": "inverse", "cos": "cosine"}


def like_kknn(kernel, k, p=2, scaling="standard"):
    return knn.Settings(k=k, metric="minkowski", p=p, weights=OUR_NAMES.get(kernel, kernel), scaling=scaling)


def halves(frame):
    return frame[frame.split == "train"].drop(columns="split"), frame[frame.split == "test"]


def assert_matches(model, frame, expected):
    predictions = model.predict(frame.loc[expected.row - 1])
    assert predictions.predicted.tolist() == expected.predicted.tolist()
    np.testing.assert_allclose(shares(predictions), expected.filter(like="prob_"), rtol=0, atol=1e-9)


def counts(row, labels):
    return [[row[f"pred_{predicted}_true_{actual}"] for predicted in labels] for actual in labels]


@pytest.mark.parametrize(("name", "scaling"), [("wdbc_predictions", "standard"), ("wdbc_predictions_unscaled", "none")])
def test_breast_cancer_predictions(name, scaling):
    train, test = halves(example("breast_cancer"))
    for (kernel, k, p), expected in oracle(name).groupby(["kernel", "k", "distance"]):
        assert_matches(knn.fit(train, "diagnosis", settings=like_kknn(kernel, k, p, scaling)), test, expected)


def test_penguins_with_categories():
    train, test = halves(oracle("penguins_input"))
    features = ["bill_depth_mm", "flipper_length_mm", "body_mass_g", "island", "sex"]
    for (kernel, k, p), expected in oracle("penguins_classification").groupby(["kernel", "k", "distance"]):
        assert_matches(knn.fit(train, "species", features, like_kknn(kernel, k, p)), test, expected)


def test_breast_cancer_neighbours():
    train, test = halves(example("breast_cancer"))
    found = knn.fit(train, "diagnosis", settings=knn.Settings(k=15)).neighbours(test)
    expected = oracle("wdbc_neighbours")
    assert (train.index.to_numpy()[found.rows].ravel() + 1).tolist() == expected.neighbour_row.tolist()
    np.testing.assert_allclose(found.distances.ravel(), expected.distance, rtol=1e-12)


def test_breast_cancer_matrices_through_the_split_column():
    document = examples()["breast_cancer"].open()
    for _, row in oracle("wdbc_confusion").iterrows():
        settings = like_kknn(row.kernel, row.k, row.distance, "standard" if row.scale == "yes" else "none")
        assert score(prepare(replace(document, settings=settings))).own.confusion.counts.tolist() == counts(row, "BM")


def test_the_example_opens_as_the_lecture_has_it():
    document = examples()["breast_cancer"].open()
    for _, row in oracle("wdbc_lecture").iterrows():
        assert score(prepare(document.with_settings(k=row.k))).own.confusion.counts.tolist() == counts(row, "BM")


def test_leave_one_out():
    document, study = examples()["breast_cancer"].open().with_testing(method="loo"), None
    expected = oracle("wdbc_loo").query("rows == 'all' and (kernel != 'rectangular' or k % 2 == 1)")
    assert len(expected) == 45
    for row in expected.itertuples():
        study = prepare(replace(document, settings=like_kknn(row.kernel, row.k)), study)
        assert len(score(study).own.wrong_rows) == row.errors


def test_credit_default():
    document = examples()["credit_default"].open()
    for _, row in oracle("default_confusion").query("split in ['file_order', 'seed_0', 'seed_1']").iterrows():
        testing = {"shuffle": False} if row.split == "file_order" else {"seed": int(row.split[5:])}
        chosen = document.with_testing(**testing).with_settings(scaling="standard" if row.scale == "yes" else "none")
        assert score(prepare(chosen)).own.confusion.counts.tolist() == counts(row, ["No", "Yes"])


@pytest.mark.parametrize(
    ("name", "kernel", "scaling"),
    [("exemplo_plain_vote", "rectangular", "none"), ("exemplo_defaults", "optimal", "standard")],
)
def test_fourteen_points_wherever_no_tie_is_cut(name, kernel, scaling):
    points = example("points")
    query = points[:1].assign(V1=0.7, V2=0.4)
    expected = oracle(name)
    distances = expected.kth_distance.to_numpy()
    compared = 0
    for row in expected.itertuples():
        model = knn.fit(points, "group", settings=like_kknn(kernel, row.k, scaling=scaling))
        assert model.neighbours(query).distances[0, -1] == pytest.approx(row.kth_distance, rel=1e-12)
        # A plain vote feels a tie across place K only; the optimal weights feel any tie among the voters.
        gaps = np.diff(distances[row.k - 1 if kernel == "rectangular" else 0 : row.k + 1])
        if (gaps > 1e-9).all():
            compared += 1
            assert shares(model.predict(query))[0] == pytest.approx([row.prob_A, row.prob_B], abs=1e-9)
    assert compared >= 3
