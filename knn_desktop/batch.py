"""Predicting from the command line, which needs no Qt, and its progress line."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from knn_desktop.model.export import predict_file
from knn_desktop.model.public import load_model
from knn_desktop.notices import InputError
from knn_desktop.progress import Watcher, stage, watched_by
from knn_desktop.tables.safe_file import same_file
from knn_desktop.text import quoted, tr


def predict(project: str, file: str, output: str, *, neighbours: bool, plain: bool) -> None:
    keep_apart(project, output)
    with progress_line() as show, watched_by(show):
        with stage(0, 0.15):
            model = load_model(project)
        with stage(0.15, 1):
            predicted = predict_file(model, file, output, neighbours=neighbours, plain=plain)
    for notice in predicted.notices:
        print(notice, file=sys.stderr)


def keep_apart(project: str, output: str) -> None:
    if same_file(output, Path(project)):
        raise InputError(tr("{file} is the project itself. Write to another file.", file=quoted(output)))


@contextmanager
def progress_line() -> Iterator[Watcher]:
    """Shows a percentage on a terminal, once the work has proved slow."""
    started, shown = time.monotonic(), 0

    def show(fraction: float) -> None:
        nonlocal shown
        if sys.stderr.isatty() and time.monotonic() - started > 0.5 and int(fraction * 100) > shown:
            shown = int(fraction * 100)
            print(f"\r{shown:3}%", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print("\r    \r", end="", file=sys.stderr)
