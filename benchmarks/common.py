"""Data and timing for the benchmarks."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from knn_desktop.assets import resource


def clusters(rows: int, columns: int, seed: int, classes: int = 3) -> tuple[np.ndarray, np.ndarray]:
    """Overlapping clusters whose features are correlated: the variance along the i-th hidden direction is 1/i²."""
    random = np.random.default_rng(seed)
    labels = random.integers(0, classes, rows)
    hidden = random.normal(size=(rows, columns)) + 1.2 * random.normal(size=(classes, columns))[labels]
    turn = np.linalg.qr(random.normal(size=(columns, columns)))[0]
    return hidden / np.arange(1, columns + 1) @ turn, labels


def noise(rows: int, columns: int, seed: int, classes: int = 3) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(seed)
    return random.random((rows, columns)), random.integers(0, classes, rows)


def as_frame(values: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    frame = pd.DataFrame(values, columns=[f"x{column}" for column in range(values.shape[1])])
    return frame.assign(
        label=pd.Categorical.from_codes(labels, [f"class {label}" for label in range(labels.max() + 1)])
    )


def example(key: str) -> pd.DataFrame:
    return pd.read_csv(resource("examples", f"{key}.csv"))


def best_of(work: Callable[[], object], repeats: int = 5, budget: float = 1.0) -> tuple[float, object]:
    """The fastest of up to `repeats` runs, in seconds, and the result. Slow work is run only once."""
    # Another library's idle threads may still be spinning.
    time.sleep(0.05)
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def table(*header: str) -> None:
    print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}", flush=True)


def line(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.01 else 0}f} ms"
