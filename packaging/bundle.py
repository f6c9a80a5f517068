"""Builds the portable folder dist/knn-desktop/, which needs no Python, network or administrator.

python3 packaging/bundle.py
"""

import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
HOME = ROOT / "build" / "environment"
BUNDLE = ROOT / "dist" / "knn-desktop"
MOST_MEGABYTES = 450


def enter_clean_environment() -> int:
    """An environment with nothing but the program in it, so that nothing else finds its way into the bundle."""
    os.environ.pop("PYTHONPATH", None)
    python = HOME / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run([sys.executable, "-m", "venv", "--clear", HOME], check=True)
    subprocess.run(
        [python, "-m", "pip", "install", "--quiet", "--constraint", HERE / "versions.txt", ROOT, "pyinstaller"],
        check=True,
    )
    return subprocess.call([python, __file__, "--inside"], cwd=HOME)


def gather_licences(folder: Path) -> None:
    folder.mkdir()
    shutil.copy(ROOT / "LICENSE", folder / "KNN Desktop.txt")
    shutil.copy(ROOT / "resources" / "fonts" / "LICENSE.txt", folder / "Inter.txt")
    shutil.copy(ROOT / "resources" / "examples" / "README.md", folder / "Example data.md")
    shutil.copy(HERE / "NOTICE.txt", folder)
    for python_licence in Path(sys.base_prefix).glob("**/LICENSE.txt"):
        if python_licence.parent in (Path(sys.base_prefix), Path(os.__file__).parent):
            shutil.copy(python_licence, folder / "Python.txt")
    for package in metadata.distributions():
        texts = [file for file in package.files or [] if file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))]
        stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
        parts = [
            f"{package.name} {package.version}\n{stated}",
            *(f"{file}\n\n{file.read_text()}" for file in texts if file.suffix != ".pyc"),
        ]
        (folder / f"{package.name}.txt").write_text("\n\n".join(parts), encoding="utf-8")
    if shutil.which("dpkg"):
        gather_system_licences(folder / "system")


def gather_system_licences(folder: Path) -> None:
    """Those of the Debian packages whose libraries were copied in, and the full texts that they and Qt refer to."""
    shutil.copytree("/usr/share/common-licenses", folder)
    libraries = [f"*/{file.name}" for file in (BUNDLE / "_internal").glob("lib*.so*") if not file.is_symlink()]
    owners = subprocess.run(["dpkg", "-S", *libraries], capture_output=True, text=True).stdout.splitlines()
    for package in {line.split(":")[0] for line in owners}:
        if (text := Path("/usr/share/doc", package, "copyright")).exists():
            shutil.copy(text, folder / f"{package}.txt")


def build() -> int:
    places = ["--distpath", BUNDLE.parent, "--workpath", ROOT / "build" / "work"]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places, HERE / "knn-desktop.spec"],
        check=True,
    )
    gather_licences(BUNDLE / "licences")
    shutil.copy(ROOT / "resources" / "icons" / "knn-desktop.svg", BUNDLE)
    if sys.platform.startswith("linux"):
        for name in ("knn-desktop.desktop", "knn-desktop.xml", "add-to-menu.sh"):
            shutil.copy(HERE / name, BUNDLE)
    megabytes = sum(file.stat().st_size for file in BUNDLE.rglob("*") if file.is_file() and not file.is_symlink()) / 1e6
    print(f"{BUNDLE}: {megabytes:.0f} MB")
    return int(megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(build() if sys.argv[1:] == ["--inside"] else enter_clean_environment())
