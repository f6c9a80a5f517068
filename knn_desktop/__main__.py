"""The command line."""

import argparse
import sys
from collections.abc import Sequence

from knn_desktop import __version__
from knn_desktop.system_check import obstacle


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="knn-desktop", description="k-nearest-neighbours analysis in one window.")
    parser.add_argument("file", nargs="?", metavar="FILE", help="a table to open; without one, an example opens")
    parser.add_argument("--version", action="version", version=f"KNN Desktop {__version__}")
    options = parser.parse_args(arguments)
    if problem := obstacle():
        print(problem, file=sys.stderr)
        return 1
    from knn_desktop.app import run

    return run(options.file)


if __name__ == "__main__":
    sys.exit(main())
