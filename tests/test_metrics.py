"""Distances against SciPy's, and scalings against scikit-learn's."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, RobustScaler, StandardScaler

import knn_desktop as knn

ROWS = 60
SCALERS = {"standard": StandardScaler, "minmax": MinMaxScaler, "robust": RobustScaler, "none": FunctionTransformer}


@pytest.fixture
def cloud():
    random = np.random.default_rng(3)
    values = random.normal(size=(ROWS + 9, 4)) @ random.normal(size=(4, 4)) * [1, 30, 0.01, 5] + [0, 100, 1, -3]
    return pd.DataFrame(values[:ROWS], columns=list("abcd")), pd.DataFrame(values[ROWS:], columns=list("abcd"))


def all_distances(train, queries, **settings):
    labelled = train.assign(label=np.arange(len(train)) % 2)
    found = knn.fit(labelled, "label", settings=knn.Settings(k=len(train), **settings)).neighbours(queries)
    return np.take_along_axis(found.distances, found.rows.argsort(axis=1), axis=1)


@pytest.mark.parametrize("scaling", SCALERS)
@pytest.mark.parametrize(
    ("metric", "p", "theirs"),
    [
        ("euclidean", 2, {"metric": "euclidean"}),
        ("manhattan", 2, {"metric": "cityblock"}),
        ("chebyshev", 2, {"metric": "chebyshev"}),
        ("minkowski", 1.5, {"metric": "minkowski", "p": 1.5}),
        ("minkowski", 7, {"metric": "minkowski", "p": 7}),
        ("cosine", 2, {"metric": "cosine"}),
        ("mahalanobis", 2, {"metric": "mahalanobis"}),
    ],
)
def test_metric_equals_scipy(cloud, scaling, metric, p, theirs):
    scaler = SCALERS[scaling]().fit(cloud[0].to_numpy())
    # scikit-learn divides by the population's standard deviation, and we by the sample's.
    correction = np.sqrt((ROWS - 1) / ROWS) if scaling == "standard" else 1
    train, queries = (scaler.transform(part.to_numpy()) * correction for part in cloud)
    extra = {"VI": np.linalg.inv(np.cov(train.T))} if metric == "mahalanobis" else {}
    ours = all_distances(*cloud, metric=metric, p=p, scaling=scaling)
    np.testing.assert_allclose(ours, cdist(queries, train, **theirs, **extra), rtol=1e-9, atol=1e-14)


def test_a_huge_p_neither_overflows_nor_vanishes(cloud):
    for factor in (1e6, 1e-6):
        train, queries = (part * factor for part in cloud)
        ours = all_distances(train, queries, metric="minkowski", p=5000, scaling="none")
        np.testing.assert_allclose(ours, cdist(queries, train, "chebyshev"), rtol=1e-3)


def test_collinear_and_constant_features_change_no_mahalanobis_distance(cloud):
    padded = (part.assign(total=part.a + 2 * part.b, flat=0.1) for part in cloud)
    np.testing.assert_allclose(
        all_distances(*padded, metric="mahalanobis"), all_distances(*cloud, metric="mahalanobis"), rtol=1e-8
    )


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "cosine", "mahalanobis"])
def test_a_constant_feature_is_ignored_even_unscaled(cloud, metric):
    train, queries = cloud
    ours = all_distances(train.assign(flat=0.1), queries.assign(flat=900), metric=metric, scaling="none")
    np.testing.assert_allclose(ours, all_distances(train, queries, metric=metric, scaling="none"), rtol=1e-9)


def test_under_cosine_a_zero_vector_is_at_distance_one_from_everything():
    train = pd.DataFrame({"a": [0.0, 1, -1], "b": [0.0, 0, 0.0], "c": [0.0, 0, 1]})
    ours = all_distances(train, train[:2], metric="cosine", scaling="none")
    np.testing.assert_allclose(ours, [[1, 1, 1], [1, 0, 1 + 0.5**0.5]], atol=1e-12)


def test_a_zero_interquartile_range_falls_back_to_the_standard_deviation():
    train = pd.DataFrame({"a": [0.0] * 9 + [5]})
    assert all_distances(train, train[:1], scaling="robust")[0, -1] == pytest.approx(5 / train.a.std())


def test_a_two_level_category_counts_as_one_standardised_column(cloud):
    flags = [(part.a > 0) for part in cloud]
    as_text = (part.assign(a=flag.map({True: "yes", False: "no"})) for part, flag in zip(cloud, flags, strict=True))
    as_number = (part.assign(a=flag * 1.0) for part, flag in zip(cloud, flags, strict=True))
    np.testing.assert_allclose(all_distances(*as_text), all_distances(*as_number))


def test_ordered_levels_lie_farther_apart_the_more_levels_are_between():
    train = pd.DataFrame({"size": pd.Categorical(["S", "M", "L", "XL"], ["S", "M", "L", "XL"], ordered=True)})
    ours = all_distances(train, pd.DataFrame({"size": ["S"]}), metric="manhattan", scaling="none")
    np.testing.assert_allclose(ours, [[0, 1 / 3, 2 / 3, 1]])
