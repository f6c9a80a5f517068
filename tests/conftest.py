import os
import threading

import pytest
from hypothesis import HealthCheck, settings

import knn_desktop
from knn_desktop.text import set_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("deep", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session", autouse=True)
def kernels():
    """Tests run with the fast paths, as users mostly do. test_fast_paths.py holds those to the plain ones."""
    return knn_desktop.warm_up()


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the user's own settings, log or recovery copies."""
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))


@pytest.fixture(scope="session")
def application(qapp):
    from knn_desktop.app import make_application

    return make_application()


@pytest.fixture
def robot(application, qtbot, tmp_path):
    """The window with its first example. The test fails on any unexpected error, and on a worker left running."""
    from tests.robot import Robot

    robot = Robot(tmp_path)
    yield robot
    robot.close()
    set_language("en")
    assert not list(tmp_path.rglob("errors.log")), next(tmp_path.rglob("errors.log")).read_text()
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("knn-lane")]
