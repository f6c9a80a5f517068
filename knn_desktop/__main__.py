"""The command line. It loads nothing heavy until it knows what is wanted."""

import argparse
import os
import sys
from collections.abc import Sequence

from knn_desktop import __version__
from knn_desktop.core.fast.loading import COMPILE_ARGUMENT
from knn_desktop.notices import InputError
from knn_desktop.system_check import obstacle

USAGE = """knn-desktop [FILE]
       knn-desktop predict PROJECT.knn NEW.csv -o OUT.csv
       knn-desktop report PROJECT.knn -o OUT.html"""


def _parser(command: str) -> argparse.ArgumentParser:
    if command == "predict":
        parser = argparse.ArgumentParser("knn-desktop predict", description="Predict a file with a project's model.")
        parser.add_argument("project", help="a project saved from the window")
        parser.add_argument("file", help="the rows to predict")
        parser.add_argument("-o", "--output", required=True, help="a .csv or .xlsx file to write")
        parser.add_argument("--neighbours", action="store_true", help="add each neighbour's row and distance")
        parser.add_argument("--plain", action="store_true", help="write commas and points, whatever the file has")
    elif command == "report":
        parser = argparse.ArgumentParser("knn-desktop report", description="Write a project's report.")
        parser.add_argument("project", help="a project saved from the window")
        parser.add_argument("-o", "--output", required=True, help="a .html or .pdf file to write")
    else:
        parser = argparse.ArgumentParser("knn-desktop", USAGE, "k-nearest-neighbours analysis in one window.")
        parser.add_argument(
            "file", nargs="?", metavar="FILE", help="a table or project to open; without one, an example opens"
        )
        parser.add_argument("--version", action="version", version=f"KNN Desktop {__version__}")
        parser.add_argument("--self-test", action="store_true", help="check a known result without a screen, and exit")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] == [COMPILE_ARGUMENT]:
        from knn_desktop.core.fast.__main__ import main as compile_kernels

        compile_kernels(words[1])
        return 0
    command = words.pop(0) if words[:1] in (["predict"], ["report"]) else ""
    options = _parser(command).parse_args(words)
    try:
        return _run(command, options)
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _run(command: str, options: argparse.Namespace) -> int:
    if command == "predict":
        from knn_desktop.batch import predict

        predict(options.project, options.file, options.output, neighbours=options.neighbours, plain=options.plain)
        return 0
    if command == "report" or options.self_test:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if problem := obstacle():
        raise InputError(problem)
    from knn_desktop import app

    if command == "report":
        app.write_report(options.project, options.output)
        return 0
    return app.self_test() if options.self_test else app.run(options.file)


if __name__ == "__main__":
    sys.exit(main())
