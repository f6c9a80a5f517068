"""Headers that declare their columns' types: Weka's ARFF and Orange's three-line header."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from knn_desktop.notices import InputError
from knn_desktop.tables.grid import Declared
from knn_desktop.tables.layout import Row
from knn_desktop.tables.options import CATEGORY, DATE, NUMBER, TEXT, ColumnType
from knn_desktop.text import tr

_ARFF_START = re.compile(rb"(?:[ \t]*+(?:%[^\n]*+)?\r?\n)*+[ \t]*@(?:relation|attribute)\s", re.IGNORECASE)
_ARFF_ATTRIBUTE = re.compile(
    r"""@attribute\s+('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^\s{]+)\s*(\{|\w+)""", re.IGNORECASE
)
_ARFF_TYPES = {"{": CATEGORY, "numeric": NUMBER, "real": NUMBER, "integer": NUMBER, "string": TEXT, "date": DATE}

_ORANGE_TYPES = {
    **dict.fromkeys(("c", "continuous"), NUMBER),
    **dict.fromkeys(("d", "discrete"), CATEGORY),
    **dict.fromkeys(("s", "string", "text"), TEXT),
    **dict.fromkeys(("t", "time"), DATE),
}
_ORANGE_TARGET, _ORANGE_ASIDE = {"c", "class"}, {"m", "meta", "i", "ignore", "w", "weight"}


@dataclass(frozen=True)
class ArffHeader:
    names: list[str]
    declared: Declared
    data_line: int


def is_arff(data: bytes) -> bool:
    return bool(_ARFF_START.match(data))


def read_arff_header(lines: Iterable[str]) -> ArffHeader:
    names: list[str] = []
    types: dict[int, ColumnType] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.lower().startswith("@data") and names:
            # Weka's own rule: the last attribute is the class.
            target = len(names) - 1 if types[len(names) - 1] == CATEGORY else None
            return ArffHeader(names, Declared(types, target), number + 1)
        if line.lower().startswith("@attribute"):
            attribute = _ARFF_ATTRIBUTE.match(line)
            if attribute is None or attribute[2].lower() not in _ARFF_TYPES:
                raise InputError(
                    tr("Line {line} declares an attribute that is not numeric, nominal, string or date.", line=number)
                )
            types[len(names)] = _ARFF_TYPES[attribute[2].lower()]
            names.append(re.sub(r"\\(.)", r"\1", attribute[1][1:-1]) if attribute[1][0] in "'\"" else attribute[1])
    raise InputError(tr("An ARFF file needs @attribute lines and then a @data line, and this one lacks them."))


def read_orange_header(rows: list[Row]) -> Declared | None:
    """The declarations in lines 2 and 3, if the file has them."""
    if len(rows) < 3 or len(rows[1].cells) != len(rows[0].cells):
        return None
    kinds = [cell.strip() for cell in rows[1].cells]
    flags = [{flag for flag in cell.split() if "=" not in flag} for cell in rows[2].cells]
    # A discrete column may list its values, with spaces between, in place of a type.
    if not all(kind in _ORANGE_TYPES or " " in kind or not kind for kind in kinds) or not set(kinds) & set(
        _ORANGE_TYPES
    ):
        return None
    if not all(found <= _ORANGE_TARGET | _ORANGE_ASIDE for found in flags):
        return None
    if all(len(cell) == 1 for cell in rows[1].cells + rows[2].cells):
        return None
    return Declared(
        {position: _ORANGE_TYPES.get(kind, CATEGORY) for position, kind in enumerate(kinds) if kind},
        next((position for position, found in enumerate(flags) if found & _ORANGE_TARGET), None),
        frozenset(position for position, found in enumerate(flags) if found & _ORANGE_ASIDE),
    )
