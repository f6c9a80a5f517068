"""What must hold on any table."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, precision_score, recall_score

import knn_desktop as knn
from knn_desktop.core import splits
from knn_desktop.core.classifier import open_ballot
from knn_desktop.core.metrics import METRICS
from knn_desktop.core.scores import Confusion
from tests.support import shares, small_problems


def assert_same(one, other):
    assert one.predicted.tolist() == other.predicted.tolist()
    np.testing.assert_allclose(shares(one), shares(other), atol=1e-7)


@given(small_problems(), st.integers(0, 99))
def test_row_and_column_order_change_nothing(problem, seed):
    train, queries, settings = problem
    shuffled = train.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    assert_same(*(knn.fit(frame, "label", settings=settings).predict(queries) for frame in (train, shuffled)))


@given(
    small_problems([metric for metric in METRICS if metric != "cosine"], categories=False),
    st.sampled_from([1e6, -1e9, 1e12]),
)
def test_a_large_offset_changes_nothing(problem, offset):
    train, queries, settings = problem
    moved = knn.fit(train.assign(a=train.a + offset), "label", settings=settings).predict(
        queries.assign(a=queries.a + offset)
    )
    assert_same(knn.fit(train, "label", settings=settings).predict(queries), moved)


@given(small_problems(), st.data())
def test_every_point_of_the_map_equals_predict(problem, data):
    train, queries, settings = problem
    train, queries = train.assign(e=np.arange(len(train)) % 5), queries.assign(e=2)
    model = knn.fit(train, "label", settings=settings)
    x, y = data.draw(st.permutations(model.features))[:2]
    levels = {"colour": ["red", "green", "blue", "pink"], "size": ["L", "S", "M"]}
    xs, ys = levels.get(x, np.arange(-1, 5, 0.125)), levels.get(y, np.linspace(30, -3, 34))
    at = queries.iloc[0].to_dict()
    grid = pd.DataFrame([{**at, x: across, y: down} for down in ys for across in xs])
    drawn = np.array(model.classes)[model.decision_map(x, y, xs, ys, at=at)]
    assert drawn.ravel().tolist() == model.predict(grid).predicted.tolist()


@given(small_problems(["manhattan"], categories=False))
def test_shares_equal_a_plain_reading_of_the_tie_rule(problem):
    train, queries, settings = problem
    model = knn.fit(train, "label", settings=replace(settings, scaling="none", weights="rank"))
    varying = [name for name in queries if train[name].nunique() > 1]
    for (_, query), answer in zip(queries.iterrows(), shares(model.predict(queries)), strict=True):
        distances = (train[varying] - query[varying]).abs().sum(axis=1).tolist()
        totals = Counter()
        for distance, label in zip(distances, train.label, strict=True):
            places = [place for place, other in enumerate(sorted(distances)) if other == distance]
            totals[label] += sum(max(0, settings.k - place) for place in places) / len(places)
        assert answer == pytest.approx([totals[label] / totals.total() for label in model.classes])


@given(small_problems(["euclidean", "chebyshev"], categories=False))
def test_leaving_a_row_out_equals_fitting_without_it(problem):
    train, _, settings = problem
    settings = replace(settings, scaling="none")
    model = knn.fit(train, "label", settings=settings)
    left_out = model.spell_out(model.vote_on(model.coded, np.arange(len(train))))
    for row in range(min(len(train), 6)):
        others = train.drop(index=row)
        if others.label.nunique() == train.label.nunique() and (others.nunique() > 1).equals(train.nunique() > 1):
            assert_same(
                left_out[row : row + 1], knn.fit(others, "label", settings=settings).predict(train[row : row + 1])
            )


@given(small_problems())
def test_the_open_ballot_adds_up_to_the_prediction(problem):
    train, queries, settings = problem
    model = knn.fit(train, "label", settings=settings)
    columns = model.encoding.expand(model.encoding.read(queries[:1]).values)
    ballot = open_ballot(model.training, model.rule, columns, None, 2)
    totals = [ballot.weights[train.label.to_numpy()[ballot.rows] == label].sum() for label in model.classes]
    assert totals == pytest.approx(shares(model.predict(queries[:1]))[0])
    assert ballot.rows[: settings.k].tolist() == model.neighbours(queries[:1]).rows[0].tolist()


class_lists = st.lists(st.integers(0, 4), min_size=12, max_size=200).map(np.array)


@given(class_lists, st.floats(0.1, 0.5), st.integers(0, 99))
def test_a_stratified_hold_out_is_in_proportion_and_keeps_every_class_in_training(labels, share, seed):
    test = splits.hold_out(labels, share, shuffle=True, stratify=True, seed=seed)
    assert test.sum() == round(share * len(labels))
    assert set(labels[~test]) == set(labels)
    if np.bincount(labels).min() > 1:
        assert (
            np.abs(np.bincount(labels[test], minlength=labels.max() + 1) - np.bincount(labels) * test.mean()).max() <= 1
        )


@given(class_lists, st.integers(2, 10), st.booleans())
def test_folds_are_even_in_size_and_in_classes(labels, count, shuffle):
    fold = splits.folds(labels, count, shuffle=shuffle, stratify=True, seed=1)
    assert np.ptp(np.bincount(fold, minlength=count)) <= 1
    assert all(np.ptp(np.bincount(fold[labels == label], minlength=count)) <= 1 for label in set(labels))


@given(class_lists, st.integers(0, 99))
def test_scores_equal_scikit_learn(actual, seed):
    predicted = np.random.default_rng(seed).integers(0, 5, len(actual))
    confusion, each = Confusion.of(actual, predicted, 5), {"labels": range(5), "average": None, "zero_division": np.nan}
    assert (confusion.counts == confusion_matrix(actual, predicted, labels=range(5))).all()
    np.testing.assert_allclose(confusion.recall, recall_score(actual, predicted, **each))
    np.testing.assert_allclose(confusion.precision, precision_score(actual, predicted, **each))
    wilson = binomtest(int((actual == predicted).sum()), len(actual)).proportion_ci(method="wilson")
    assert confusion.interval == pytest.approx(tuple(wilson))
