"""Every fast path gives the answers of the plain NumPy search, or is not used."""

import importlib.util
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import knn_desktop as knn
from knn_desktop.core import search
from knn_desktop.core.fast import loading
from knn_desktop.core.metrics import METRICS
from knn_desktop.core.weights import WEIGHTINGS
from knn_desktop.model.chart import draw_chart
from knn_desktop.model.document import COMPONENTS
from knn_desktop.model.evaluation import complete, score
from knn_desktop.model.examples import examples
from knn_desktop.model.study import prepare

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("numba"), reason="numba has no wheel for this machine")

COLUMNS = {
    "measured": lambda random, rows, _last: random.normal(size=rows),
    "duplicated": lambda random, rows, _last: random.integers(0, 6, rows) / 10,
    "binary": lambda random, rows, _last: 1.0 * (random.random(rows) < 0.1),
    "constant": lambda _random, rows, _last: np.full(rows, 0.3),
    "collinear": lambda _random, _rows, last: 3 * last + 1,
    "far": lambda random, rows, _last: 1e12 + random.integers(0, 1000, rows),
    "two far clumps": lambda random, rows, _last: 1e9 * random.integers(0, 2, rows) + random.random(rows),
    "wild": lambda random, rows, _last: random.normal(size=rows) * 10.0 ** random.choice([-40, 0, 0, 0, 40], rows),
}


def table_of(kinds, rows, seed, classes=3):
    random, columns = np.random.default_rng(seed), [np.zeros(rows)]
    for kind in kinds:
        columns.append(COLUMNS[kind](random, rows, columns[-1]))
    labels = np.where(random.random(rows) < 0.3, np.arange(rows) % classes, columns[1] > np.median(columns[1]))
    return pd.DataFrame(dict(enumerate(columns[1:]))).add_prefix("x").assign(label=pd.Categorical([0, 1, *labels[2:]]))


@st.composite
def awkward_problems(draw):
    kinds = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=1, max_size=3))
    kinds = (kinds * 40)[: draw(st.sampled_from([2, 2, 3, 7, 14, 40]))]
    rows = draw(st.sampled_from([25, 300, 1500]))
    frame = table_of(kinds, rows + 60, draw(st.integers(0, 999)), draw(st.sampled_from([2, 3, 30])))
    settings = knn.Settings(
        k=draw(st.sampled_from([1, 2, 5, 12, 24, 25])),
        metric=draw(st.sampled_from(list(METRICS))),
        p=draw(st.sampled_from([1.5, 3.0, 11.0, 50.0])),
        weights=draw(st.sampled_from(["uniform"] * 4 + list(WEIGHTINGS))),
        scaling=draw(st.sampled_from(["standard", "none"])),
    )
    return frame[:rows], frame[rows - 20 :], settings


def plain_and_fast(work):
    assert loading.ready()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loading, "ready", lambda: False)
        plain = work()
        patch.undo()
        patch.setattr(search, "WORTH_AN_INDEX", 0)
        patch.setattr("knn_desktop.core.fast.index.MANY_NUMBERS", 0)
        return plain, work()


def assert_searches_agree(train, queries, settings):
    def answers():
        model = knn.fit(train, "label", settings=settings)
        return model.neighbours(queries), model.predict(queries), model.neighbours(queries[:1]), model.training.search

    plain, fast = plain_and_fast(answers)
    for part in (0, 2):
        np.testing.assert_array_equal(fast[part].rows, plain[part].rows)
        np.testing.assert_allclose(
            fast[part].distances, plain[part].distances, rtol=1e-12, atol=1e-10 * (settings.metric == "mahalanobis")
        )
    pd.testing.assert_frame_equal(fast[1], plain[1], atol=1e-7)
    return plain[3]._index, fast[3]._index


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("path", "kinds"),
    [("walk", ["measured"] * 3), ("sweep", ["measured"] * 20), ("turn", ["measured", *["collinear"] * 9] * 3)],
)
def test_every_search_path_on_every_metric(metric, path, kinds):
    frame = table_of(kinds, 5100, seed=1)
    frame.iloc[:, :-1] += np.random.default_rng(2).normal(0, 0.01, (len(frame), len(kinds)))
    no_index, index = assert_searches_agree(
        frame[:5000], frame[5000:], knn.Settings(k=7, metric=metric, p=3, weights="inverse")
    )
    assert no_index is None and index.sweeps == (path != "walk")
    assert (index.rounding.turn is not None) == (path == "turn" and metric in ("euclidean", "cosine"))


@pytest.mark.parametrize("kinds", [["measured"], ["duplicated", "binary"], ["measured", *["collinear"] * 4]])
@pytest.mark.parametrize("columns", [41, 130])
def test_paired_columns_give_the_same_rows_even_for_queries_that_do_not_fit_them(kinds, columns):
    frame = table_of((kinds * columns)[:columns], 3100, seed=4)
    frame.iloc[:, :-1] = frame.iloc[:, :-1].astype(float)
    # Near copies are closer to each other than whole numbers can tell.
    frame.iloc[:400, :-1] = frame.iloc[-1, :-1].to_numpy(float) + np.random.default_rng(5).normal(0, 1e-5, (400, 1))
    frame.iloc[3000:3040, :-1] *= np.geomspace(1, 1e6, 40)[:, None]
    assert assert_searches_agree(frame[:3000], frame[3000:], knn.Settings(k=6))[1].pairing


def test_an_outlier_rules_pairing_out():
    frame = table_of(["measured"] * 40, 3100, seed=4)
    frame.iloc[7, 3] = 1e5
    assert not assert_searches_agree(frame[:3000], frame[3000:], knn.Settings(scaling="none"))[1].pairing


@given(st.integers(0, 999), st.sampled_from([6, 24, 25, 200]))
def test_a_turn_changes_no_distance_by_more_than_it_admits(seed, columns):
    from knn_desktop.core.fast.rounding import ROUNDING, Turn

    random = np.random.default_rng(seed)
    points = np.outer(random.normal(size=300), random.uniform(1, 3, columns)) + random.normal(0, 0.1, (300, columns))
    before = points.T.astype(np.float32, order="C")
    turn, after = Turn.onto_leading_directions(points), before.copy()
    turn.apply(after)
    lengths = [np.linalg.norm(each.astype(float), axis=0) for each in (before, after)]
    np.testing.assert_allclose(*lengths, rtol=turn.roundings * ROUNDING)


def test_rough_powers_enclose_the_true_ones_closely():
    import numba

    from knn_desktop.core.fast.lanes import WIDTH, load, store
    from knn_desktop.core.fast.powers import power_bounds

    @numba.njit
    def bound(gaps, power, lows, highs, spare):
        for at in range(0, len(gaps), WIDTH):
            low, high = power_bounds(load(gaps, at), load(gaps, at), power, spare)
            store(lows, at, low)
            store(highs, at, high)

    for power in (1.0001, 1.1, 1.5, 2.5, 4.0, 7.3, 12.0):
        gaps = np.append(0, np.geomspace(1e-45, 1e30 ** (1 / power), WIDTH * 20_000 - 1)).astype(np.float32)
        lows, highs = np.empty((2, len(gaps)), dtype=np.float32)
        bound(gaps, power, lows, highs, np.empty(WIDTH, dtype=np.float32))
        true = gaps.astype(float) ** power
        assert (lows <= true + 1e-37).all() and (highs >= true - 1e-37).all()
        assert (highs - lows <= 3e-4 * power * true + 1e-37).all()


@given(awkward_problems())
def test_searches_agree_on_awkward_columns(problem):
    assert_searches_agree(*problem)


@given(awkward_problems(), st.sampled_from([1e-6, 0.3, 1, 1, 50]))
def test_maps_agree_on_awkward_columns_at_any_zoom(problem, zoom):
    train, queries, settings = problem
    xs, ys = (
        train[name][5] + np.linspace(-1, 1, count) * zoom * (np.ptp(train[name]) or 1)
        for name, count in (("x0", 53), ("x1", 41))
    )
    at = queries.drop(columns="label").iloc[-1].to_dict()
    np.testing.assert_array_equal(
        *plain_and_fast(
            lambda: knn.fit(train, "label", settings=settings).decision_map("x0", "x1", xs, ys[::-1], at=at)
        )
    )


@pytest.mark.parametrize("k", [2, 4, 15, 50])
@pytest.mark.parametrize("settings", [{}, {"weights": "rank"}, {"balance": True}, {"metric": "manhattan"}])
@pytest.mark.parametrize(("classes", "kind"), [(2, "measured"), (3, "duplicated"), (12, "measured")])
def test_maps_agree_where_votes_are_often_tied(k, settings, classes, kind):
    frame = table_of([kind, "measured"], 1200, seed=6).round(2).assign(label=pd.Categorical(np.arange(1200) % classes))
    model, places = knn.fit(frame, "label", settings=knn.Settings(k=k, **settings)), np.linspace(-0.1, 0.6, 64)
    np.testing.assert_array_equal(*plain_and_fast(lambda: model.decision_map("x0", "x1", places, places)))


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("weights", ["uniform", "optimal", "triweight", "inverse"])
@pytest.mark.parametrize("axes", [("bill_length_mm", "flipper_length_mm"), COMPONENTS])
def test_shaded_slices_agree(metric, weights, axes):
    document = examples()["penguins"].open().with_settings(k=12, metric=metric, p=2.5, weights=weights)
    study = prepare(document.with_features([*document.features, "body_mass_g", "sex"]))
    chart, model = draw_chart(study, axes), study.model
    places = np.linspace(*chart.x_span, 70), np.linspace(*chart.y_span, 50)
    plain, fast = plain_and_fast(lambda: chart.plane.decide(model.training, model.rule, study.coded.values[3], *places))
    np.testing.assert_array_equal(fast.winners, plain.winners)
    assert np.abs(fast.shares.astype(int) - plain.shares).mean() < 3


def test_the_kernels_settle_nearly_every_pixel_themselves(monkeypatch):
    asked, plain = [], search.Search.nearest
    monkeypatch.setattr(
        search.Search, "nearest", lambda self, queries, count: asked.append(len(queries)) or plain(self, queries, count)
    )
    model = knn.fit(table_of(["measured"] * 2, 5000, seed=3), "label")
    model.decision_map("x0", "x1", np.linspace(-3, 3, 300), np.linspace(-3, 3, 300))
    assert sum(asked) < 0.01 * 300 * 300


@pytest.mark.parametrize("method", ["holdout", "folds", "loo"])
def test_a_new_k_needs_no_new_search_and_gives_a_fresh_studys_answer(monkeypatch, method):
    document = examples()["wine"].open().with_testing(method=method)
    changed = document.with_settings(k=9, weights="rank")
    expected, study = complete(score(prepare(changed))), prepare(document)
    complete(score(study))
    monkeypatch.setattr(search.Search, "nearest", None)
    np.testing.assert_array_equal(complete(score(prepare(changed, study))).votes.shares, expected.votes.shares)


def test_few_distinct_rows_are_searched_as_few_points():
    frame = pd.DataFrame(np.random.default_rng(0).choice(["yes", "no"], (300_000, 5)), columns=list("abcde"))
    model = knn.fit(frame, "e", settings=replace(knn.Settings(), k=15))
    assert len(model.training.labels) == 32
    expected = (frame.e == "yes").groupby([frame[name] for name in "abcd"]).transform("mean")
    np.testing.assert_allclose(model.predict(frame).share_yes, expected)


def answer_elsewhere(setup="", **environment):
    code = f"""{setup}
import knn_desktop as knn
from tests.test_fast_paths import table_of
frame = table_of(["measured", "duplicated"], 3000, seed=5)
print(knn.warm_up(), knn.fit(frame, "label").neighbours(frame).rows.sum())"""
    return subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True, check=True
    ).stdout.split()


@pytest.mark.skipif("NUMBA_BOUNDSCHECK" in os.environ, reason="this is the run that the test below starts")
class TestInOtherProcesses:
    @pytest.fixture
    def expected(self):
        frame = table_of(["measured", "duplicated"], 3000, seed=5)
        return str(knn.fit(frame, "label").neighbours(frame).rows.sum())

    def test_without_numba(self, expected):
        assert answer_elsewhere("import sys; sys.modules['numba'] = None") == ["False", expected]

    def test_without_a_writable_cache(self, tmp_path, expected):
        (tmp_path / "file").touch()
        assert answer_elsewhere(XDG_CACHE_HOME=str(tmp_path / "file")) == ["True", expected]

    def test_with_a_damaged_cache(self, tmp_path, expected):
        copy = shutil.copytree(loading.cache, tmp_path / "knn-desktop" / loading.cache.name)
        for file in copy.rglob("*.nbc"):
            file.write_bytes(file.read_bytes()[:2000] + b"\xcc" * (file.stat().st_size - 2000))
        assert answer_elsewhere(XDG_CACHE_HOME=str(tmp_path)) == ["True", expected]

    def test_all_of_the_above_with_bounds_checks(self):
        command = [sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", __file__]
        result = subprocess.run(command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout[-3000:]
