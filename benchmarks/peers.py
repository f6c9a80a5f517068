"""The search and the map against the fastest exact libraries, in turn, on the same cores.

We start from a DataFrame and scale it ourselves. The peers are handed ready-scaled arrays, in each precision that
they take, and each is given its best leaf size.
"""

from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

import faiss
import numpy as np
import pandas as pd
import pynanoflann
from pykdtree.kdtree import KDTree as PyKDTree
from scipy.spatial import KDTree
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knn_desktop as knn
from benchmarks.common import as_frame, best_of, clusters, example, line, ms, noise, table
from knn_desktop.core import splits
from knn_desktop.parallel import CORES

Peer = Callable[[np.ndarray, np.ndarray, int], np.ndarray]


def pykdtree(points: np.ndarray, queries: np.ndarray, k: int, leaf: int) -> np.ndarray:
    return PyKDTree(points, leafsize=leaf).query(queries, k=k)[0].reshape(-1, k)


def nanoflann(points: np.ndarray, queries: np.ndarray, k: int, leaf: int) -> np.ndarray:
    tree = pynanoflann.KDTree(n_neighbors=k, leaf_size=leaf)
    tree.fit(points)
    return tree.kneighbors(queries, n_jobs=CORES)[0]


def scipy(points: np.ndarray, queries: np.ndarray, k: int, leaf: int) -> np.ndarray:
    tree = KDTree(points, leafsize=leaf, balanced_tree=False, compact_nodes=False)
    return tree.query(queries, k=k, workers=CORES)[0].reshape(-1, k)


def flat(points: np.ndarray, queries: np.ndarray, k: int, metric: str) -> np.ndarray:
    index = (
        faiss.IndexFlatL2(points.shape[1])
        if metric == "euclidean"
        else faiss.IndexFlat(points.shape[1], faiss.METRIC_L1)
    )
    index.add(points)
    distances = index.search(queries, k)[0]
    return np.sqrt(distances.clip(0)) if metric == "euclidean" else distances


def scikit_learn(points: np.ndarray, queries: np.ndarray, k: int, metric: str) -> np.ndarray:
    return (
        NearestNeighbors(n_neighbors=k, algorithm="brute", metric=metric, n_jobs=CORES)
        .fit(points)
        .kneighbors(queries)[0]
    )


def rivals(columns: int, metric: str) -> list[tuple[str, type, Peer]]:
    if columns > 10:
        return [
            ("FAISS", np.float32, partial(flat, metric=metric)),
            ("scikit-learn", np.float32, partial(scikit_learn, metric=metric)),
        ]
    trees = [
        ("pykdtree", np.float32, pykdtree),
        ("pykdtree", np.float64, pykdtree),
        ("pynanoflann", np.float32, nanoflann),
        ("SciPy", np.float64, scipy),
    ]
    return [(name, kind, partial(tree, leaf=leaf)) for name, kind, tree in trees for leaf in (16, 48)]


def race(train: pd.DataFrame, queries: pd.DataFrame, k: int, metric: str) -> list[str]:
    features = [name for name in queries if name != "label" and train[name].nunique() > 1]
    settings = knn.Settings(k=k, metric=metric)
    ours, found = best_of(lambda: knn.fit(train, "label", features, settings).neighbours(queries))
    scaled = [
        ((part[features] - train[features].mean()) / train[features].std()).to_numpy() for part in (train, queries)
    ]
    times = []
    for name, kind, search in rivals(len(features), metric):
        seconds, distances = best_of(partial(search, *(np.ascontiguousarray(part, kind) for part in scaled), k), 3, 0.6)
        np.testing.assert_allclose(found.distances, distances, rtol=2e-3, atol=2e-3 if name == "FAISS" else 1e-4)
        times.append((seconds, name))
    theirs, name = min(times)
    return [ms(ours), f"{ms(theirs)}, {name}", f"{theirs / ours:.1f}×"]


def searches() -> None:
    table("Rows × features, queries", "Data", "K", "Ours", "Fastest peer", "Ratio", "Goal")
    for rows, columns, count, metric, goal in [
        (500_000, 3, 200_000, "euclidean", "2.5×"),
        (100_000, 8, 20_000, "euclidean", "2.5×"),
        (50_000, 30, 5_000, "euclidean", "2×"),
        (50_000, 30, 5_000, "manhattan", "3×"),
        (20_000, 300, 2_000, "euclidean", "1×, 2× if correlated"),
    ]:
        for make in (clusters, noise):
            frame = as_frame(*make(rows + count, columns, seed=2027))
            for k in (1, 5, 25):
                work = f"{rows:,} × {columns}, {count:,}" + (", Manhattan" if metric == "manhattan" else "")
                line(work, make.__name__, k, *race(frame[:rows].copy(), frame[rows:].copy(), k, metric), goal)
    for key, target in [("credit_default", "default"), ("breast_cancer", "diagnosis"), ("digits", "digit")]:
        frame = example(key)
        frame = frame.drop(columns=target).select_dtypes("number").assign(label=frame[target])
        train, queries = frame[frame.index % 4 > 0], frame[::4]
        line(
            f"{len(train):,} × {frame.shape[1] - 1}, {len(queries):,}",
            key.replace("_", " "),
            5,
            *race(train, queries, 5, "euclidean"),
            "",
        )


def map_by_pykdtree(points: np.ndarray, labels: np.ndarray, pixels: np.ndarray, k: int) -> np.ndarray:
    """The count of votes per class, for every pixel."""
    voters = labels[PyKDTree(points).query(pixels, k=k)[1].reshape(-1, k)]
    return np.stack([np.einsum("ij->i", (voters == label).view(np.uint8)) for label in range(3)])


def race_map(values: np.ndarray, labels: np.ndarray, k: int) -> float:
    frame, low, high = as_frame(values, labels), values.min(axis=0), values.max(axis=0)
    xs, ys = np.linspace(low[0], high[0], 800), np.linspace(low[1], high[1], 600)
    ours, drawn = best_of(
        lambda: knn.fit(frame, "label", ["x0", "x1"], knn.Settings(k=k)).decision_map("x0", "x1", xs, ys)
    )
    points, pixels = (
        part / values.std(axis=0) for part in (values, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    )

    def theirs() -> tuple[np.ndarray, np.ndarray]:
        counts = map_by_pykdtree(points, labels.astype(np.uint8), pixels, k)
        return counts, counts.argmax(axis=0)

    seconds, (counts, winners) = best_of(theirs, 3, 0.6)
    # Tied votes and tied distances have rules of our own.
    clear = (counts == counts.max(axis=0)).sum(axis=0) == 1
    assert (drawn.ravel() != winners)[clear].mean() < 1e-4
    return seconds / ours


def maps() -> None:
    ks, ratios = (1, 5, 15, 50), []
    table("`decision_map`, 800×600", *(f"K = {k}" for k in ks))
    for make in (clusters, noise):
        for rows in (500, 10_000, 200_000):
            row = [race_map(*make(rows, 2, seed=2027), k) for k in ks]
            line(f"{rows:,} rows, {make.__name__}", *(f"{ratio:.1f}×" for ratio in row))
            ratios += row
    print(f"\nGeometric mean {geometric_mean(ratios):.1f}×, lowest {min(ratios):.1f}×.")


def curves() -> None:
    table("`k_curve`, K = 1 to 50, 10 folds", "Ours", "`GridSearchCV` with a scaler", "Ratio")
    default = example("credit_default").rename(columns={"default": "label"}).drop(columns="student")
    for name, frame in (
        ("Default, 10,000 × 2", default),
        ("clusters, 10,000 × 4", as_frame(*clusters(10_000, 4, seed=2027))),
    ):
        ours, curve = best_of(partial(knn.k_curve, frame, target="label"), 9)
        values, labels = frame.drop(columns="label").to_numpy(), pd.factorize(frame.label)[0]
        fold = splits.folds(pd.factorize(frame.label, sort=True)[0], 10, shuffle=True, stratify=True, seed=1)
        grid = {"kneighborsclassifier__n_neighbors": range(1, 51)}
        search = GridSearchCV(
            make_pipeline(StandardScaler(), KNeighborsClassifier()),
            grid,
            cv=PredefinedSplit(fold),
            n_jobs=CORES,
            refit=False,
        )
        theirs, _ = best_of(partial(search.fit, values, labels), 2, 20)
        # At K = 1 no vote can tie. Beyond it, the two break ties differently.
        assert abs(curve.accuracy[1] - search.cv_results_["mean_test_score"][0]) < 1e-9
        np.testing.assert_allclose(curve.accuracy, search.cv_results_["mean_test_score"], atol=0.02)
        line(name, ms(ours), ms(theirs), f"{theirs / ours:.0f}×")
