"""The file in which unexpected errors are kept."""

import traceback
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from knn_desktop import __version__

MOST_BYTES = 1_000_000


def own_folder() -> Path:
    """Where the program keeps its own files. Lab machines are shared, so only the owner may look inside."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation), "knn-desktop")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def log_error(error: BaseException) -> Path | None:
    """The path of the log, or None if it cannot be written."""
    try:
        path = own_folder() / "errors.log"
        with path.open("w" if path.exists() and path.stat().st_size > MOST_BYTES else "a", encoding="utf-8") as log:
            print(f"{datetime.now():%Y-%m-%d %H:%M:%S} KNN Desktop {__version__}", file=log)
            traceback.print_exception(error, file=log)
    except OSError:
        return None
    return path
