"""How long work reports its progress, and learns that it is no longer wanted, without knowing who watches."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float], None]

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda _fraction: None)


class Cancelled(Exception):
    """Raised by a watcher to stop the work at its next checkpoint."""


def checkpoint(fraction: float) -> None:
    _watcher.get()(fraction)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """Count the work inside as this part of the whole."""
    whole = _watcher.get()
    whole(start)
    with watched_by(lambda fraction: whole(start + fraction * (end - start))):
        yield


@contextmanager
def unreported() -> Iterator[None]:
    """The work inside can be cancelled, but its progress says nothing about the whole."""
    whole = _watcher.get()
    with watched_by(lambda _fraction: whole(0.0)):
        yield
