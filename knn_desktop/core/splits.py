"""Which rows test a model. NumPy keeps `RandomState` frozen, so a seed gives the same split in every version."""

import numpy as np

from knn_desktop.core.arrays import Flags, Ints


def hold_out(labels: Ints, share: float, *, shuffle: bool, stratify: bool, seed: int) -> Flags:
    """Mark the test rows: a random `share` of the rows, or without shuffling the last ones."""
    size = len(labels)
    wanted = min(max(1, round(share * size)), size - 1)
    test = np.zeros(size, dtype=bool)
    if not shuffle:
        test[size - wanted :] = True
        return test
    order: Ints = np.random.RandomState(seed).permutation(size)
    if not stratify:
        test[order[:wanted]] = True
        return test
    sizes = np.bincount(labels)
    order = _class_by_class(order, labels)
    place_in_class = np.arange(size) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    test[order[place_in_class < np.repeat(_quotas(sizes, wanted), sizes)]] = True
    return test


def folds(labels: Ints, count: int, *, shuffle: bool, stratify: bool, seed: int) -> Ints:
    """The fold of each row, from 0. Folds differ in size by one row at most."""
    size = len(labels)
    order: Ints = np.random.RandomState(seed).permutation(size) if shuffle else np.arange(size)
    groups = labels if stratify else np.zeros_like(labels)
    order = _class_by_class(order, groups)
    # Dealing in turn settles how many rows of a class each fold gets; sorting makes them a run of that class's rows.
    dealt = np.sort(groups[order].astype(np.intp) * count + np.arange(size) % count) % count
    fold = np.empty(size, dtype=np.intp)
    fold[order] = dealt
    return fold


def _class_by_class(order: Ints, labels: Ints) -> Ints:
    return order[np.argsort(labels[order], kind="stable")]


def _quotas(sizes: Ints, wanted: int) -> Ints:
    """Test rows per class, in proportion to its size. Every class keeps a row to learn from."""
    fair = sizes * wanted / sizes.sum()
    most = np.maximum(sizes - 1, 0)
    quotas = np.minimum(fair.astype(np.intp), most)
    for _ in range(min(wanted, most.sum()) - quotas.sum()):
        quotas[np.argmax(np.where(quotas < most, fair - quotas, -np.inf))] += 1
    return np.asarray(quotas)
