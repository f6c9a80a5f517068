"""Data and plain reference code that several test files use."""

from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import knn_desktop as knn
from knn_desktop.assets import resource
from knn_desktop.core.metrics import METRICS
from knn_desktop.core.scaling import SCALINGS
from knn_desktop.core.weights import WEIGHTINGS

DATA = Path(__file__).parent / "data"


def oracle(name):
    return pd.read_csv(DATA / "oracle" / f"{name}.csv")


def example(key):
    return pd.read_csv(resource("examples", f"{key}.csv"))


def shares(predictions):
    return predictions.filter(like="share_").to_numpy()


@st.composite
def small_problems(draw, metrics=tuple(METRICS), categories=True):
    """Whole numbers from a short range, so that equal rows, equal distances and equal votes are all common."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, columns, reach = draw(st.integers(3, 150)), draw(st.integers(1, 4)), draw(st.sampled_from([2, 4, 30]))
    frame = pd.DataFrame(random.integers(0, reach, (rows + 12, columns)).astype(float), columns=list("abcd")[:columns])
    if categories and draw(st.booleans()):
        frame["colour"] = random.choice(["red", "green", "blue"], len(frame))
        frame["size"] = pd.Categorical(random.choice(["S", "M", "L"], len(frame)), ["S", "M", "L"], ordered=True)
        frame = frame.mask(random.random(frame.shape) < 0.05)
    train, queries = frame[:rows].assign(label=["x", "y", *random.choice(["x", "y", "z"], rows - 2)]), frame[rows:]
    settings = knn.Settings(
        k=draw(st.integers(1, min(rows - 1, 20))),
        metric=draw(st.sampled_from(metrics)),
        p=draw(st.sampled_from([1.0, 1.5, 3.0, 40.0])),
        weights=draw(st.sampled_from(list(WEIGHTINGS))),
        scaling=draw(st.sampled_from(list(SCALINGS))),
    )
    return train, queries, settings
