"""A quick look at how a file reads under some options."""

from dataclasses import dataclass, field, replace

from knn_desktop.notices import InputError
from knn_desktop.tables.columns import kind_of, natural_order
from knn_desktop.tables.options import CATEGORY, ImportOptions
from knn_desktop.tables.reading import load
from knn_desktop.tables.table import Origin, Table
from knn_desktop.tables.workbook import is_workbook, sheet_names
from knn_desktop.text import quoted, tr

HEAD_BYTES = 500_000
MOST_LEVELS = 200


@dataclass(frozen=True)
class Preview:
    sheets: list[str]
    table: Table | None = None
    kinds: list[str] = field(default_factory=list)
    # If there is no table: why not, and the first lines of text.
    problem: str = ""
    lines: list[str] = field(default_factory=list)


def preview(origin: Origin, options: ImportOptions) -> Preview:
    data, sheets = b"", []
    try:
        data = origin.read_bytes()
        if is_workbook(data):
            sheets = sheet_names(data)
        elif (end := data.find(b"\n", HEAD_BYTES) + 1) and not data[:end].count(b'"') % 2:
            # In UTF-16 the line break has a second byte.
            data = data[: end + (data[end : end + 1] == b"\0")]
        table = load(Origin(origin.name, data=data), options)
    except InputError as error:
        text = "" if is_workbook(data) else data[:50_000].decode(options.encoding or "utf-8", errors="replace")
        return Preview(sheets, problem=str(error), lines=[line[:300] for line in text.splitlines()[:100]])
    return Preview(sheets, table, [kind_of(column) for _, column in table.frame.items()])


def levels_of(origin: Origin, options: ImportOptions, name: str) -> list[str]:
    """The labels in a whole column, in the order chosen for them so far, or else in their natural order."""
    column = load(origin, replace(options, types={**options.types, name: CATEGORY})).frame[name]
    if len(column.cat.categories) > MOST_LEVELS:
        raise InputError(tr("{name} has too many different values to put in order by hand.", name=quoted(name)))
    chosen = options.types.get(name, ())
    places = {} if isinstance(chosen, str) else {str(level): place for place, level in enumerate(chosen)}
    return sorted(
        map(str, column.cat.categories), key=lambda level: (places.get(level, len(places)), natural_order(level))
    )
