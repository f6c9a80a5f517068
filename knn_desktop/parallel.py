"""Chunks of work spread over the cores, with progress."""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from knn_desktop.progress import checkpoint, unreported

Item = TypeVar("Item")

CORES = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
_thread = threading.local()


def _hire() -> None:
    global _helpers
    _helpers = ThreadPoolExecutor(max(1, CORES - 1), thread_name_prefix="knn-core")


_helpers: ThreadPoolExecutor
_hire()
if hasattr(os, "register_at_fork"):
    # A forked process has none of its parent's threads.
    os.register_at_fork(after_in_child=_hire)


def free_cores() -> int:
    """Within work that is already spread over the cores, splitting it further would only cost time."""
    return 1 if getattr(_thread, "shares_work", False) else CORES


def chunks(total: int, size: int) -> list[slice]:
    size = max(1, size)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def for_each(work: Callable[[Item], object], items: Sequence[Item]) -> None:
    if len(items) == 1:
        work(items[0])
    else:
        for_ranges(lambda part: work(items[part.start]), len(items), lambda _left: 1)


def for_shares(work: Callable[[slice], object], total: int, numbers: int) -> None:
    """Give each core one share of `range(total)`, if the work touches enough `numbers` to be worth waking them."""
    for_each(work, chunks(total, -(-total // free_cores()) if numbers > 200_000 else total))


def for_ranges(work: Callable[[slice], object], total: int, size: Callable[[int], int]) -> None:
    """Run `work` on slices that cover `range(total)`. `size` is asked anew for each, given how much is left.

    The caller works too, so it never waits for helpers that another job keeps busy.
    """
    if not total:
        return
    lock, taken = threading.Lock(), 0

    def take() -> slice:
        nonlocal taken
        with lock:
            start = taken
            taken = min(total, start + max(1, size(total - start))) if start < total else total
            return slice(start, taken)

    def drain(part: slice | None = None) -> None:
        nonlocal taken
        before = free_cores() == 1
        _thread.shares_work = before or first.stop < total
        try:
            while (part := part or take()).start < total:
                with unreported():
                    work(part)
                checkpoint(part.stop / total)
                part = None
        finally:
            _thread.shares_work = before
            with lock:
                taken = total

    first = take()
    # A cancelled call stays queued while the helpers are busy elsewhere, and must not keep the work's data alive.
    call = weakref.proxy(drain)
    helping = [_helpers.submit(call) for _ in range(free_cores() - 1 if first.stop < total else 0)]
    try:
        drain(first)
    finally:
        for helper in helping:
            if not helper.cancel():
                helper.result()
