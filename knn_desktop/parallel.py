"""Chunks of work spread over the cores, with progress."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from knn_desktop.progress import checkpoint

Item = TypeVar("Item")

CORES = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
_helpers = ThreadPoolExecutor(max(1, CORES - 1), thread_name_prefix="knn-core")


def chunks(total: int, size: int) -> list[slice]:
    size = max(1, size)
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def for_each(work: Callable[[Item], object], items: Sequence[Item]) -> None:
    """Run `work` on every item. The caller works too, so it never waits for helpers that another job keeps busy."""
    waiting = deque(items)

    def drain() -> None:
        try:
            while True:
                try:
                    item = waiting.popleft()
                except IndexError:
                    return
                work(item)
                checkpoint(1 - len(waiting) / len(items))
        finally:
            waiting.clear()

    helping = [_helpers.submit(drain) for _ in range(min(CORES, len(items)) - 1)]
    try:
        drain()
    finally:
        for helper in helping:
            if not helper.cancel():
                helper.result()
