"""The process that compiles the kernels into the folder that it is given."""

import os
import sys
from pathlib import Path

from knn_desktop.core.fast.loading import compile_into


def main(folder: str) -> None:
    if hasattr(os, "nice"):
        os.nice(5)
    compile_into(Path(folder))


if __name__ == "__main__":
    main(sys.argv[1])
