"""python -m benchmarks [searches] [maps] [curves] [calls] [files] [window]: prints the tables of docs/speed.md."""

import os
import platform
import sys
from importlib import import_module

from threadpoolctl import threadpool_info

import knn_desktop as knn
from knn_desktop.parallel import CORES

SECTIONS = {
    "searches": "peers",
    "maps": "peers",
    "curves": "peers",
    "calls": "calls",
    "files": "calls",
    "window": "window",
}

if __name__ == "__main__":
    if not knn.warm_up():
        sys.exit("The benchmarks need numba.")
    # FAISS brings an OpenBLAS that may not know this processor, and would then run at a third of its speed.
    kernel = next(
        (library.get("architecture") for library in threadpool_info() if library["internal_api"] == "openblas"), None
    )
    if kernel:
        os.environ.setdefault("OPENBLAS_CORETYPE", kernel)
    print(f"{CORES} cores, {platform.machine()}, Python {platform.python_version()}, OpenBLAS kernel {kernel}")
    for section in sys.argv[1:] or SECTIONS:
        getattr(import_module(f"benchmarks.{SECTIONS[section]}"), section)()
