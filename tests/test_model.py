"""The stated rules for ties, gaps and bad input, through the public names."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import knn_desktop as knn
from tests.support import example, shares


def line(places, labels, **settings):
    frame = pd.DataFrame({"x": np.array(places, dtype=float), "label": list(labels)})
    return knn.fit(frame, "label", settings=knn.Settings(scaling="none", **settings))


ORIGIN = pd.DataFrame({"x": [0.0]})


@pytest.mark.parametrize(("k", "share"), [(3, 7 / 9), (4, 2 / 3), (5, 3 / 5)])
def test_rows_at_equal_distance_share_their_places(k, share):
    model = knn.fit(example("points"), "group", settings=knn.Settings(k=k, scaling="none"))
    assert model.predict(pd.DataFrame({"V1": [0.7], "V2": [0.4]})).share_B[0] == pytest.approx(share)


@pytest.mark.parametrize(
    ("places", "labels", "k", "winner"),
    [
        ([1, 2, 3, 4, 9], "ABBAA", 4, "B"),  # the last voter of B is nearer
        ([1, -1, 8], "ABB", 2, "B"),  # equally near, and B is larger
        ([1, -1], "BA", 2, "A"),  # equal in every way
    ],
)
def test_equal_votes(places, labels, k, winner):
    answer = line(places, labels, k=k).predict(ORIGIN, notes=True).iloc[0]
    assert (answer.predicted, answer.share_A, answer.note) == (winner, 0.5, "tied vote")


def test_equally_near_rows_are_listed_in_the_order_of_the_frame():
    assert line([5, 1, -1, 1, -1, 0], "ABABAB", k=3).neighbours(ORIGIN).rows.tolist() == [[5, 1, 2]]


def test_gaps_are_filled_from_the_training_rows_and_marked():
    frame = pd.DataFrame(
        {"x": [1, 2, 10, np.nan, 11, 30], "c": ["u", "v", "v", "v", None, "u"], "label": list("AABBBA")}
    )
    model = knn.fit(frame, "label", settings=knn.Settings(k=3, weights="inverse"))
    filled = knn.fit(frame.fillna({"x": 10, "c": "v"}), "label", settings=model.settings)
    answer = model.predict(pd.DataFrame({"x": [np.nan, np.inf, 4, 4], "c": [None, "v", "new", " U"]}), notes=True)
    assert shares(answer)[[0, 1, 3]] == pytest.approx(
        shares(filled.predict(pd.DataFrame({"x": [10, 10, 4], "c": ["v", "v", "u"]})))
    )
    assert answer.note.tolist() == ["gap filled", "gap filled", "unseen category", ""]


def test_rows_without_a_target_or_dropped_for_gaps_never_train_and_keep_their_positions():
    frame = pd.DataFrame({"x": [0, 1, np.nan, 3, 4], "label": [None, "A", "B", "B", "A"]})
    model = knn.fit(frame, "label", settings=knn.Settings(k=3, gaps="drop"))
    assert model.neighbours(ORIGIN).rows.tolist() == [[1, 3, 4]]


def test_predictions_keep_the_index_and_the_type_of_the_labels():
    frame = pd.DataFrame({0: [1.0, 2, 8, 9], 1: [10, 10, 2, 2]}, index=list("wxyz"))
    model = knn.fit(frame, 1, settings=knn.Settings(k=1))
    answer = model.predict(frame)
    assert model.classes == [2, 10]
    assert list(answer.columns) == ["predicted", "share_2", "share_10"]
    assert (answer.predicted == frame[1]).all()
    assert model.predict(frame[:0]).empty


def test_changing_the_frame_afterwards_does_not_change_the_model():
    frame = pd.DataFrame({"x": [1.0, 2, 3, 8, 9], "label": list("AAABB")})
    model = knn.fit(frame, "label", settings=knn.Settings(k=1))
    frame.loc[:, "x"] = 9.0
    assert model.predict(pd.DataFrame({"x": [np.nan, 7]})).predicted.tolist() == ["A", "B"]


def test_useless_features_and_a_lone_row_get_notices_and_the_model_runs():
    frame = pd.DataFrame({"x": [1.0, 2, 9], "flat": 4, "void": np.nan, "label": list("AAB")})
    model = knn.fit(frame, "label", settings=knn.Settings(k=1))
    assert model.predict(frame).predicted.tolist() == list("AAB")
    assert [notice[:24] for notice in model.notices] == [
        "‘void’ is empty in the t",
        "‘flat’ is constant in th",
        "The class ‘B’ has only o",
    ]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda frame: knn.fit(frame, "label", []), "No feature"),
        (lambda frame: knn.fit(frame, "lable"), "no column ‘lable’"),
        (lambda frame: knn.fit(frame, "label", ["x", "label"]), "cannot be a feature"),
        (lambda frame: knn.fit(frame.assign(label="A"), "label"), "only one class"),
        (lambda frame: knn.fit(frame[:0], "label"), "is empty"),
        (lambda frame: knn.fit(frame[:4], "label"), "K is 5, but there are only 4 rows"),
        (lambda frame: knn.fit(frame.assign(x=1e200), "label"), "too large"),
        (lambda frame: knn.fit(frame, "label").predict(frame[["label"]]), "no column ‘x’"),
        (lambda frame: knn.fit(frame, "label").predict(frame.assign(x="seven")), "must hold numbers.*‘seven’"),
        (lambda frame: knn.fit(frame, "label").decision_map("x", "z", [1], [1]), "‘z’ is not one of"),
        (lambda frame: knn.Settings(k=0), "K must be"),
        (lambda frame: knn.Settings(p=0.5), "p must be"),
        (lambda frame: knn.Settings(metric="euclid"), "choices are ‘euclidean’"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(knn.InputError, match=cause):
        call(pd.DataFrame({"x": np.arange(6.0), "label": list("ABABAB")}))


def test_memory_does_not_grow_with_rows_times_queries():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6000, 2)), columns=["x", "y"]).assign(
        label=["A", "B"] * 3000
    )
    model = knn.fit(frame, "label")
    tracemalloc.start()
    model.predict(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000 * 6000 * 8 / 8


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, knn_desktop; print({'pandas', 'PySide6', 'numba'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip()
        == "set()"
    )


@pytest.mark.filterwarnings("error")
def test_the_most_classes_are_predicted_without_a_warning():
    frame = pd.DataFrame({"x": np.arange(800.0), "label": pd.Categorical(np.arange(800) // 4)})
    assert knn.evaluate(frame, "label").predictions.filter(like="share_").shape == (800, 200)
    assert knn.fit(frame, "label").predict(frame, notes=True).shape == (800, 202)
