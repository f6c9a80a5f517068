"""Project files, recovery, the report and the command line."""

import json
import os
import signal
import stat
import subprocess
import sys
import time
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint

import knn_desktop as knn
from knn_desktop.model.document import BEST_K, Document, Pin, Query
from knn_desktop.model.evaluation import complete, score
from knn_desktop.model.export import export_predictions
from knn_desktop.model.project import Project, open_project, save_project
from knn_desktop.model.study import prepare
from tests.robot import Robot, spin
from tests.support import DATA, example
from tests.test_writing import READABLE

PROJECTS = DATA / "projects"


def exported(document, path):
    export_predictions(complete(score(prepare(document))), path)
    return path.read_bytes()


def run(*arguments):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    return subprocess.run(
        [sys.executable, "-m", "knn_desktop", *map(str, arguments)],
        env=bare | {"LANG": "C.UTF-8", "LANGUAGE": "en"},
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize("name", ["penguins-v1", "penguin-mass-v1"])
def test_projects_of_format_1_give_the_predictions_that_they_gave_when_saved(name):
    now = complete(score(prepare(open_project(PROJECTS / f"{name}.knn").document))).as_columns()
    then = pd.read_csv(PROJECTS / f"{name}.csv")
    pd.testing.assert_frame_equal(now[then.columns].astype(then.dtypes.to_dict()), then, rtol=1e-9)


@pytest.mark.parametrize("name", READABLE)
def test_a_project_gives_the_same_export_without_its_source(tmp_path, name):
    table = knn.read_table(DATA / "inputs" / name)
    document = (
        Document.of(table).with_settings(k=3, metric="gower").with_testing(method="folds", folds=3).chosen(BEST_K, k=2)
    )
    document = replace(
        document, pin=Pin.of(document), query=Query(2, {table.features[0]: table.frame[table.features[0]].iloc[1]})
    )
    save_project(Project(document), tmp_path / "work.knn")
    back = open_project(tmp_path / "work.knn").document
    pd.testing.assert_frame_equal(back.table.frame, table.frame)
    assert replace(back, table=table) == document and back.table.origin.path is None
    assert exported(back, tmp_path / "a.csv") == exported(document, tmp_path / "b.csv")


def rewritten(path, change):
    with zipfile.ZipFile(PROJECTS / "penguin-mass-v1.knn") as source, zipfile.ZipFile(path, "w") as archive:
        described = json.loads(source.read("project.json"))
        change(described)
        for name in source.namelist():
            archive.writestr(name, json.dumps(described) if name == "project.json" else source.read(name))
    return path


def test_bad_projects_are_refused_and_the_open_work_stays(robot, tmp_path):
    (tmp_path / "short.knn").write_bytes((PROJECTS / "penguins-v1.knn").read_bytes()[:3000])
    (tmp_path / "foreign.knn").write_bytes((DATA / "inputs" / "libreoffice.ods").read_bytes())
    rewritten(tmp_path / "newer.knn", lambda described: described.update(version=2))
    with zipfile.ZipFile(tmp_path / "huge.knn", "w") as archive:
        archive.writestr("project.json", "{}")
        archive.getinfo("project.json").file_size = 4_100_000_000
    before = robot.document
    for name, cause in {"short": "cut short", "foreign": "is not a KNN", "newer": "newer", "huge": "too large"}.items():
        robot.open(tmp_path / f"{name}.knn")
        assert cause in robot.notices()[0] and robot.document is before


@given(st.data())
def test_a_mangled_project_works_or_is_refused(tmp_path, data):
    def mangle(part):
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if isinstance(part[key], dict | list) and part[key] and data.draw(st.integers(0, 5)):
            mangle(part[key])
        else:
            part[key] = data.draw(st.sampled_from([None, -1, 10**12, 0.5, "x", "", [], ["x"], {}, {"x": []}, True]))

    try:
        document = open_project(rewritten(tmp_path / "mangled.knn", mangle)).document
        assert len(score(prepare(document)).own.rows)
    except knn.InputError as error:
        assert str(error)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_kill_while_saving_leaves_the_old_file_or_the_new(tmp_path):
    code = """import sys, itertools
from knn_desktop.model.examples import examples
from knn_desktop.model.project import Project, save_project
document = examples()["credit_default"].open()
for k in itertools.cycle([3, 9]):
    save_project(Project(document.with_settings(k=k)), sys.argv[1])
    print(flush=True)"""
    for delay in (0.003, 0.012, 0.025, 0.05):
        with subprocess.Popen([sys.executable, "-c", code, tmp_path / "work.knn"], stdout=subprocess.PIPE) as saver:
            saver.stdout.readline()
            time.sleep(delay)
            saver.send_signal(signal.SIGKILL)
        document = open_project(tmp_path / "work.knn").document
        assert document.settings.k in (3, 9) and len(document.table.frame) == 10_000


def test_saving_and_opening_keep_what_is_on_screen_and_unsaved_work_asks_first(robot, tmp_path):
    def on_screen():
        return (
            robot.matrix(),
            robot.cells("query"),
            robot.cells("predictions"),
            np.round(robot.plot.box.viewRect().center().toTuple(), 6).tolist(),
        )

    robot.type("k", 9)
    robot.open_text(example("moons").to_csv(index=False))
    assert robot.asked == []
    robot.type("k", 7)
    robot.type_value("x", 1.25)
    robot.drag(QPoint(120, 40), QPoint(150, 70))
    before, robot.unsaved_answer = on_screen(), "cancel"
    robot.act("iris")
    assert not robot.window.close() and robot.asked == ["table.csv"] * 2 and on_screen() == before
    robot.unsaved_answer = "save"
    robot.save_as("iris", tmp_path / "work.knn")
    (tmp_path / "table.csv").unlink()
    assert robot.document.example == "iris"
    robot.open(tmp_path / "work.knn")
    assert on_screen() == before and len(robot.asked) == 3 and not robot.window.isWindowModified()


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="needs SIGKILL and a data folder of its own")
def test_after_a_crash_the_work_is_offered_back_and_a_clean_exit_removes_the_copy(application, tmp_path):
    code = """import os, sys, pathlib
from knn_desktop.app import make_application
from tests.robot import Robot, spin
application = make_application()
robot = Robot(pathlib.Path(sys.argv[1]))
robot.open_text("x,kind\\n1,a\\n2,a\\n3,a\\n7,b\\n8,b\\n9,b\\n")
robot.type("k", 2)
while not list(robot.folder.rglob("recovery-*.knn")):
    spin(50)
os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path], timeout=120).returncode == -9
    (copy,) = tmp_path.rglob("recovery-*.knn")
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    robot = Robot(tmp_path)
    assert robot.document.example == "penguins"
    robot.remedy("Restore it")
    assert (robot["target"].currentText(), robot["k"].value(), robot.window.isWindowModified()) == ("kind", 2, True)
    robot.close()
    assert not list(tmp_path.rglob("recovery-*"))


def test_the_report_holds_the_results_and_users_text_stays_text(robot, tmp_path):
    robot.open(DATA / "inputs" / "html_cells.csv")
    for name in ("report.html", "report.pdf"):
        robot.save_as("report", tmp_path / name)
        while not (tmp_path / name).exists():
            spin(20)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;high&lt;/b&gt;" in page and "<b>high" not in page and "<u>" not in page
    assert (
        f"The accuracy was {robot['accuracy'].text()}" in page
        and page.count("data:image/png;base64,") == 2
        and "http" not in page.split("base64")[0]
    )
    assert (tmp_path / "report.pdf").read_bytes().count(b"/Subtype /Image") == 2


def test_the_command_line_predicts_and_reports_without_a_screen(tmp_path):
    example("penguins")[::5].to_csv(tmp_path / "new.csv", index=False)
    assert (
        run("predict", PROJECTS / "penguins-v1.knn", tmp_path / "new.csv", "-o", tmp_path / "out.csv").returncode == 0
    )
    expected = knn.load_model(PROJECTS / "penguins-v1.knn").predict(example("penguins")[::5]).predicted
    assert pd.read_csv(tmp_path / "out.csv").predicted.tolist() == expected.tolist()
    assert run("report", PROJECTS / "penguin-mass-v1.knn", "-o", tmp_path / "out.html").returncode == 0
    assert "The RMSE was" in (tmp_path / "out.html").read_text(encoding="utf-8")
    assert run("--self-test").stdout.count(": ok") == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict", PROJECTS / "penguins-v1.knn", DATA / "inputs" / "utf8_bom.csv"], "has no columns"),
        (["predict", "absent.knn", "new.csv"], "No such file"),
        (["report", DATA / "inputs" / "utf8_bom.csv"], "not a KNN Desktop project"),
    ],
)
def test_bad_input_on_the_command_line_gets_one_line(tmp_path, arguments, cause):
    result = run(*arguments, "-o", tmp_path / "out")
    assert result.returncode == 1 and cause in result.stderr and result.stderr.count("\n") == 1
