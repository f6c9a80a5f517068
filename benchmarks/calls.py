"""Everything else that users call, at three sizes, on a table with categories, gaps and many classes."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import knn_desktop as knn
from benchmarks.common import as_frame, best_of, clusters, line, ms, table
from knn_desktop.model.document import Document
from knn_desktop.model.evaluation import complete, score
from knn_desktop.model.export import export_predictions
from knn_desktop.model.listing import Listing
from knn_desktop.model.project import Project, open_project, save_project
from knn_desktop.model.study import prepare

SIZES = (1_000, 30_000, 300_000)


def mixed(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(rows)
    frame = as_frame(*clusters(rows, 5, seed=rows, classes=20)).round(3)
    frame.insert(0, "region", random.choice(["north", "south", "east", "west"], rows))
    frame.loc[random.random(rows) < 0.02, "x1"] = np.nan
    return frame


def jobs_on(frame: pd.DataFrame, folder: Path) -> dict[str, Callable[[], object]]:
    source, out = folder / "table.csv", folder / "out.csv"
    frame.to_csv(source, index=False)
    read = knn.read_table(source)
    document, model = Document.of(read), knn.fit(read.frame, read.target)
    evaluation = complete(score(prepare(document)))
    answers = pd.DataFrame(np.random.default_rng(0).choice(["yes", "no"], (len(frame), 5)), columns=list("abcde"))
    command = [sys.executable, "-m", "knn_desktop"]
    return {
        "`read_table`": lambda: knn.read_table(source),
        "`fit`": lambda: knn.fit(read.frame, read.target),
        "`predict`, one row": lambda: model.predict(read.frame[:1]),
        "`predict`, all rows": lambda: model.predict(read.frame),
        "`neighbours`, all rows": lambda: model.neighbours(read.frame),
        "`predict_file`": lambda: knn.predict_file(model, source, out),
        "10-fold cross-validation": lambda: score(prepare(document.with_testing(method="folds"))),
        "leave-one-out": lambda: score(prepare(document.with_testing(method="loo"))),
        "export": lambda: export_predictions(evaluation, out),
        "regression, `evaluate`": lambda: knn.evaluate(read.frame, "x0"),
        "`k_curve`": lambda: knn.k_curve(read.frame, read.target),
        "`select_features`": lambda: knn.select_features(read.frame, read.target),
        "`compare_settings`": lambda: knn.compare_settings(read.frame, read.target),
        "`permutation_importance`": lambda: knn.permutation_importance(read.frame, read.target),
        "`best_view`": lambda: knn.best_view(read.frame, read.target),
        "`check_data`": lambda: knn.check_data(read.frame, read.target),
        "saving a project": lambda: save_project(Project(document), folder / "work.knn"),
        "opening a project": lambda: open_project(folder / "work.knn"),
        "`knn-desktop predict`": lambda: subprocess.run(
            [*command, "predict", folder / "work.knn", source, "-o", out], check=True
        ),
        "sorting a table": lambda: Listing.of_frame(read.frame).sorted_by(2, descending=True),
        "`fit` and `predict`, four yes/no answers": lambda: knn.fit(answers, "e").predict(answers),
    }


def calls() -> None:
    times: dict[str, list[str]] = {}
    for rows in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            for name, work in jobs_on(mixed(rows), Path(folder)).items():
                times.setdefault(name, []).append(ms(best_of(work, budget=0.4)[0]))
    table("Call", *(f"{rows:,} rows" for rows in SIZES))
    for name, row in times.items():
        line(name, *row)


def alone(setup: str, work: str) -> tuple[float, float]:
    """The best time of three, and the peak memory in MB after the first, in a process of its own."""
    code = f"""import time, re; {setup}
def run():
    started = time.perf_counter(); {work}; return time.perf_counter() - started
first, peak = run(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(min(first, run(), run()), int(peak) / 1000)"""
    seconds, megabytes = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    return float(seconds), float(megabytes)


def files() -> None:
    table("File, 10 columns", "`read_table`", "`read_csv`, told the dialect", "Time", "Peak memory")
    for rows in (100_000, 1_000_000):
        values, labels = clusters(rows, 9, seed=5)
        clean = as_frame((values * 3000 + 5000).round(2), labels).rename(columns={"label": "decisão"})
        marks = str.maketrans(",.", ".,")
        brazilian = clean.assign(
            **{name: [f"{value:,.2f}".translate(marks) for value in clean[name]] for name in clean.columns[:9]}
        )
        for name, frame, saved, told in (
            ("clean", clean, {}, {}),
            ("Brazilian Excel", brazilian, {"sep": ";", "encoding": "cp1252"}, {"decimal": ",", "thousands": "."}),
        ):
            with tempfile.TemporaryDirectory() as folder:
                path = str(Path(folder, "table.csv"))
                frame.to_csv(path, index=False, lineterminator="\r\n", **saved)
                ours = alone("from knn_desktop import read_table", f"read_table({path!r})")
                theirs = alone("from pandas import read_csv", f"read_csv({path!r}, **{saved | told})")
            shown = (f"{ms(seconds)}, {megabytes:.0f} MB" for seconds, megabytes in (ours, theirs))
            line(
                f"{rows:,} rows, {name}",
                *shown,
                *(f"{our / their:.1f}×" for our, their in zip(ours, theirs, strict=True)),
            )
