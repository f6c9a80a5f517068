"""Gets the kernels ready without making anyone wait.

Another process compiles them into a cache, once per machine, while this one carries on with NumPy. Compiling here
would hold Python's lock against the window for many seconds, and could not be stopped when the program exits.
"""

import hashlib
import importlib.util
import logging
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

_HERE = Path(__file__).parent
_SEAL = "complete.sha256"
# The argument that tells a bundled program, which has no `python -m`, to be the compiling process.
COMPILE_ARGUMENT = "--compile-kernels"

_ready = threading.Event()
_lock = threading.Lock()
_loader: threading.Thread | None = None
# Where `compiling.kernel` keeps its work. None keeps nothing.
cache: Path | None = None


def ready() -> bool:
    return _ready.is_set()


def start() -> threading.Thread:
    """Begin to load the kernels in the background, unless that has begun."""
    global _loader
    with _lock:
        if _loader is None:
            _loader = threading.Thread(target=_load, name="knn-kernels", daemon=False)
            _loader.start()
        return _loader


def warm_up() -> bool:
    """Wait for the fast paths, and say whether there are any. Answers are the same without them."""
    start().join()
    return ready()


def compile_into(folder: Path | None) -> None:
    global cache
    cache = folder
    from knn_desktop.core.fast.rehearsal import rehearse

    rehearse()


def _load() -> None:
    if importlib.util.find_spec("numba") is None:
        return
    try:
        folder = _cache_folder()
        if folder and not _is_whole(folder) and not _build(folder):
            return
        compile_into(folder)
    except Exception:
        # A program that ends meanwhile takes the worker threads with it.
        if threading.main_thread().is_alive():
            logging.getLogger(__name__).warning("The fast paths are not available.", exc_info=True)
    else:
        _ready.set()


def _cache_folder() -> Path | None:
    """A folder for this version of the kernels on this machine, or None if none can be written."""
    numba = importlib.util.find_spec("numba")
    files = [*sorted(_HERE.glob("*.py")), Path(str(numba and numba.origin)), Path(sys.executable)]
    facts: list[object] = [
        platform.node(),
        *sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_")),
    ]
    facts += [(str(file), file.stat().st_mtime_ns) for file in files if file.exists()]
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")  # noqa: PTH111
    folder = Path(home, "knn-desktop", hashlib.sha256(repr(facts).encode()).hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(folder.rglob("*.nb[ic]")))).hexdigest().encode()


def _is_whole(folder: Path) -> bool:
    """numba would run damaged machine code as it finds it."""
    return (folder / _SEAL).exists() and (folder / _SEAL).read_bytes() == _checksum(folder)


def _build(folder: Path) -> bool:
    draft = Path(tempfile.mkdtemp(prefix="draft-", dir=folder.parent))
    program = [COMPILE_ARGUMENT] if getattr(sys, "frozen", False) else ["-m", __package__]
    search_path = os.pathsep.join(filter(None, [str(_HERE.parents[2]), os.environ.get("PYTHONPATH")]))
    quiet = subprocess.DEVNULL
    compiler = subprocess.Popen(
        [sys.executable, *program, str(draft)],
        env=os.environ | {"PYTHONPATH": search_path},
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        cwd=draft,
    )
    try:
        while compiler.poll() is None and threading.main_thread().is_alive():
            threading.Event().wait(0.05)
        if compiler.returncode is None:
            return False
        if compiler.returncode:
            raise RuntimeError(f"The compiling process ended with status {compiler.returncode}.")
        (draft / _SEAL).write_bytes(_checksum(draft))
        # Another program may have got there first.
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
        return True
    finally:
        compiler.kill()
        compiler.wait()
        shutil.rmtree(draft, ignore_errors=True)
