"""Sets KNN Desktop up in `.venv` beside this folder, if that is not done yet, and runs it.

python3 packaging/launch.py [FILE]     open the window
python3 packaging/launch.py --test     run the tests; what follows goes to pytest
python3 packaging/launch.py --lint     run ruff, mypy and import-linter
python3 packaging/launch.py --benchmark [SECTION ...]
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
PINS = ROOT / "packaging" / "versions.txt"


def install(extra: str) -> None:
    """Once it has succeeded, no network is needed until the list of packages changes."""
    receipt = HOME / f"installed-{extra or 'program'}.txt"
    wanted = str(ROOT) + (ROOT / "pyproject.toml").read_text(encoding="utf-8") + PINS.read_text(encoding="utf-8")
    if receipt.exists() and receipt.read_text(encoding="utf-8") == wanted:
        return
    print("Installing into .venv. This happens once, and needs the network.", flush=True)
    if subprocess.call([sys.executable, "-m", "venv", str(HOME)]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu: sudo apt install python3-venv")
    project = f".[{extra}]" if extra else "."
    pip = [
        str(PROGRAMS / "python"),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--constraint",
        str(PINS),
        "--editable",
        project,
    ]
    if subprocess.call(pip, cwd=ROOT):
        sys.exit("The installation failed. The lines above say why.")
    receipt.write_text(wanted, encoding="utf-8")


def run(program: str, *arguments: str, folder: Path = ROOT) -> int:
    return subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder)


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("KNN Desktop needs Python 3.11 or later.")
    if arguments[:1] == ["--test"]:
        install("test")
        sys.path.insert(0, str(ROOT))
        from knn_desktop.system_check import obstacle

        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        if problem := obstacle():
            sys.exit(problem)
        return run("pytest", "--numprocesses=2", "--dist=loadfile", *arguments[1:])
    if arguments[:1] == ["--lint"]:
        install("lint")
        return max(run("ruff", "check"), run("ruff", "format", "--check"), run("mypy"), run("lint-imports"))
    if arguments[:1] == ["--benchmark"]:
        install("benchmark")
        return run("python", "-m", "benchmarks", *arguments[1:])
    install("")
    return run("knn-desktop", *arguments, folder=Path.cwd())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
