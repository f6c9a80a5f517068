"""Starting the program."""

import os
import subprocess
import sys

import pytest

from knn_desktop import system_check
from knn_desktop.__main__ import main

on_linux = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="only Linux can lack these")


@on_linux
def test_a_missing_library_names_its_package_but_only_where_it_is_needed(monkeypatch, capsys):
    monkeypatch.setitem(system_check.UNDER_X11, "libno-such-thing.so.0", ("libno-such-thing0", "no-such-thing"))
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert system_check.obstacle() is None
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    assert main([]) == 1
    assert "libno-such-thing0" in capsys.readouterr().err


@on_linux
def test_without_a_screen_it_says_so_and_does_not_abort():
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    result = subprocess.run([sys.executable, "-m", "knn_desktop"], env=bare, capture_output=True, text=True)
    assert (result.returncode, result.stderr[:17]) == (1, "KNN Desktop needs")


def test_the_window_can_appear_before_pandas_loads():
    code = "import sys, knn_desktop.app; print({'pandas', 'numba'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip()
        == "set()"
    )
