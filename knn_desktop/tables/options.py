"""The choices that decide how a file is read."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from knn_desktop.notices import InputError
from knn_desktop.text import listed, quoted, tr

NUMBER, CATEGORY, ORDERED, DATE, TEXT = "number", "category", "ordered", "date", "text"
KINDS = (NUMBER, CATEGORY, ORDERED, DATE, TEXT)

# One of KINDS, or the levels of an ordered category from lowest to highest.
ColumnType = str | Sequence[object]

NO_HEADER = 0


@dataclass(frozen=True)
class ImportOptions:
    """Whatever is None is guessed."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    # The line that holds the column names, counted from 1, or NO_HEADER.
    header: int | None = None
    sheet: str | None = None
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    day_first: bool | None = None
    keep_case: bool = False
    skip_bad_rows: bool = False

    def __post_init__(self) -> None:
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise InputError(tr("{name} is not a known encoding.", name=quoted(self.encoding))) from None
        if self.separator is not None and (len(self.separator.encode()) != 1 or self.separator in '"\r\n'):
            raise InputError(tr("The separator must be one plain character, such as a comma or a semicolon."))
        if self.decimal not in (None, ".", ","):
            raise InputError(tr("The decimal mark must be a point or a comma."))
        if self.header is not None and self.header < 0:
            raise InputError(tr("The header is a line number counted from 1, or 0 if there is none."))
        for kind in self.types.values():
            if isinstance(kind, str) and kind not in KINDS:
                raise InputError(
                    tr("{name} is not a column type. The types are {all}.", name=quoted(kind), all=listed(KINDS, 9))
                )
