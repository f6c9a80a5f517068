"""The largest tables that we take on. docs/files.md states the same figures."""

from knn_desktop.notices import InputError
from knn_desktop.text import tr

MOST_BYTES = 1_000_000_000
MOST_CELLS = 100_000_000
MOST_COLUMNS = 5_000
MOST_CLASSES = 200


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            tr("It holds {size:,} MB of data, and the limit is 1 GB. Try a sample of the rows.", size=size // 10**6)
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise InputError(tr("It has {count:,} columns, and the limit is {most:,}.", count=columns, most=MOST_COLUMNS))
    if rows * columns > MOST_CELLS:
        raise InputError(
            tr(
                "It has {rows:,} rows of {columns:,} columns, and the limit is 100 million cells. "
                "Try a sample of the rows.",
                rows=rows,
                columns=columns,
            )
        )
