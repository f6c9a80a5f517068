"""Gives a column of text its type and its values, and says what that took."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knn_desktop.notices import InputError, Notice, Remedy
from knn_desktop.progress import checkpoint
from knn_desktop.tables.dates import is_date, parse_dates
from knn_desktop.tables.grid import Cells, Numbers, Positions
from knn_desktop.tables.numbers import CODE, EMPTY, NO_NUMBER, SPREADSHEET_ERROR, is_number, other_mark, parse_number
from knn_desktop.tables.options import CATEGORY, DATE, NUMBER, ORDERED, TEXT, ColumnType, ImportOptions
from knn_desktop.text import Plural, plural, quoted, tr, tr_n

Marks = NDArray[np.bool_]

# A column is numbers or dates with a few slips if this share of its cells are.
MOSTLY = 0.8
_WITH_UNIT = re.compile(r"(?P<number>[-+]?[0-9][0-9., \u00a0]*?) ?(?P<unit>(?:[^\W\d_]|°)[^\d\s]{0,7})")
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,14}")


def kind_of(column: "pd.Series[Any]") -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return ORDERED if column.dtype.ordered else CATEGORY
    return {"f": NUMBER, "i": NUMBER, "u": NUMBER, "M": DATE, "b": CATEGORY}.get(column.dtype.kind, TEXT)


def natural_order(label: object) -> tuple[list[tuple[int, float, str]], str]:
    """Sorts "week 2" before "week 10", and capitals among small letters."""
    pieces = re.split(r"([0-9]{1,15}(?:\.[0-9]+)?)", str(label).casefold())
    return [(0, float(piece), "") if place % 2 else (1, 0, piece) for place, piece in enumerate(pieces)], str(label)


def whole_if_possible(values: Numbers) -> Numbers:
    if values.dtype.kind == "f" and _all_whole(values[:100]) and _all_whole(values):
        return values.astype(np.int64)
    return values


def _all_whole(values: Numbers) -> bool:
    return bool(((values == np.rint(values)) & (np.abs(values) < 2**53)).all())


@dataclass
class ColumnReader:
    """Reads the columns of one file, and collects the notices."""

    lines: Positions
    decimal: str
    options: ImportOptions
    notices: list[Notice] = field(default_factory=list)

    def read(self, name: str, cells: Cells, wanted: ColumnType | None) -> Any:
        texts = [text.strip() for text in cells.texts]
        cells = Cells(cells.codes, ["" if text in EMPTY else text for text in texts], cells.stored)
        if wanted in (None, NUMBER):
            cells = self._without_unit(name, cells, certain=wanted == NUMBER)
        if wanted is None:
            return self._guessed(name, cells)
        if wanted == NUMBER:
            return self._numbers(name, cells, self._parsed(name, cells))
        if wanted == DATE:
            return self._dates(name, cells)
        if wanted == TEXT:
            return _text(cells)
        labels = self._category(name, cells)
        if wanted == CATEGORY:
            return labels
        return _ordered(name, labels, sorted(labels.categories, key=natural_order) if wanted == ORDERED else wanted)

    def _without_unit(self, name: str, cells: Cells, *, certain: bool) -> Cells:
        """39.1 mm and 40 mm are numbers. A few values such as 3A and 4A may well be labels."""
        given = [text for text in cells.texts[:300] if text not in NO_NUMBER]
        units = Counter(
            found["unit"] for text in given if (found := _WITH_UNIT.fullmatch(text)) and is_number(found["number"])
        )
        if len(units) != 1 or units.total() * 2 < len(given) or any(map(is_date, given)):
            return cells
        (unit,) = units
        if is_number(f"1{unit}") or not (certain or len(given) > 10):
            return cells
        text = tr("{name} is read as numbers, without the unit {unit}.", name=quoted(name), unit=quoted(unit))
        self.notices.append(Notice(text, Remedy.IMPORT_OPTIONS))
        return Cells(cells.codes, [text.removesuffix(unit).rstrip() for text in cells.texts], cells.stored)

    def _guessed(self, name: str, cells: Cells) -> Any:
        counts = cells.counts
        given = np.array([text not in NO_NUMBER and not SPREADSHEET_ERROR.fullmatch(text) for text in cells.texts])
        # The commonest cells speak for the column, so that a million names are not each tried as a number.
        probe = [int(i) for i in np.argsort(-counts * given, kind="stable")[:300] if given[i]]

        def mostly(marks: Sequence[bool] | Marks) -> bool:
            good, everything = int(counts[probe][marks].sum()), int(counts[probe].sum())
            return good >= MOSTLY * everything or (good >= 2 and good == everything - 1)

        if not probe:
            blank = all(text in ("", "NA", "NaN", "-") for text in cells.texts)
            return np.full(len(cells.codes), np.nan) if blank else self._category(name, cells)
        if mostly([is_number(cells.texts[i]) for i in probe]) and not _holds_codes(cells):
            values = self._parsed(name, cells)
            # In 1, 2, 3, "4 or more" the last is an answer like the others, not a slip.
            good = values[given & ~np.isnan(values)]
            if len(good) > 10 or (good != np.rint(good)).any() or not (counts[given & np.isnan(values)] > 2).any():
                return self._numbers(name, cells, values)
        elif mostly([is_date(cells.texts[i]) for i in probe]):
            return self._dates(name, cells)
        distinct, rows = int(given.sum()), int(counts[given].sum())
        wordy = sum(len(cells.texts[i]) for i in probe) > 60 * len(probe)
        if distinct == rows > 5 or distinct > max(20, rows / 2) or (wordy and distinct > 20):
            return _text(cells)
        return self._category(name, cells)

    def _parsed(self, name: str, cells: Cells) -> NDArray[np.float64]:
        values = _parse_all(cells.texts, self.decimal)
        if cells.stored is not None:
            # In a workbook each cell was typed by itself, with whichever mark came to hand.
            values = np.where(np.isnan(values), _parse_all(cells.texts, other_mark(self.decimal)), values)
            return np.where(np.isnan(cells.stored), values, cells.stored)
        if self.options.decimal is None and cells.counts[np.isnan(values)].sum() > (1 - MOSTLY) * len(cells.codes):
            others = _parse_all(cells.texts, other_mark(self.decimal))
            if np.isnan(others).sum() < np.isnan(values).sum() and not (np.isnan(others) & ~np.isnan(values)).any():
                text = tr(
                    "{name} has another decimal mark than the rest of the file, and is read with its own.",
                    name=quoted(name),
                )
                self.notices.append(Notice(text, Remedy.IMPORT_OPTIONS))
                return others
        return values

    def _numbers(self, name: str, cells: Cells, values: NDArray[np.float64]) -> Numbers:
        unread = np.isnan(values) & _given(cells)
        other_mark_used = unread.copy()
        other_mark_used[unread] = [is_number(cells.texts[i]) for i in np.flatnonzero(unread)]
        self._report(
            name,
            cells,
            other_mark_used,
            plural(
                "{n} cell in {name} has another decimal mark than the rest (line {line}: {text}), "
                "and is treated as missing.",
                "{n} cells in {name} have another decimal mark than the rest (line {line}: {text}), "
                "and are treated as missing.",
            ),
        )
        self._report(
            name,
            cells,
            unread & ~other_mark_used,
            plural(
                "{n} cell in {name} is not a number (line {line}: {text}), and is treated as missing.",
                "{n} cells in {name} are not numbers (line {line}: {text}), and are treated as missing.",
            ),
        )
        self._report(
            name,
            cells,
            np.isinf(values),
            plural(
                "{n} cell in {name} is infinite (line {line}: {text}), and is treated as missing.",
                "{n} cells in {name} are infinite (line {line}: {text}), and are treated as missing.",
            ),
        )
        return whole_if_possible(np.where(np.isinf(values), np.nan, values)[cells.codes])

    def _dates(self, name: str, cells: Cells) -> pd.DatetimeIndex:
        dates = parse_dates(cells.texts, self.options.day_first, likely_day_first=self.decimal == ",")
        self._report(
            name,
            cells,
            dates.values.isna() & _given(cells),
            plural(
                "{n} cell in {name} is not a date (line {line}: {text}), and is treated as missing.",
                "{n} cells in {name} are not dates (line {line}: {text}), and are treated as missing.",
            ),
        )
        if dates.doubt:
            text = tr(
                "The dates in {name} could be read either way (line {line}: {text}), "
                "and are read with the {part} first.",
                name=quoted(name),
                line=self.lines[cells.first_row(np.array(cells.texts) == dates.doubt)],
                text=quoted(dates.doubt),
                part=tr("day") if dates.day_first else tr("month"),
            )
            self.notices.append(Notice(text, Remedy.IMPORT_OPTIONS))
        return dates.values[cells.codes]

    def _category(self, name: str, cells: Cells) -> "pd.Categorical[Any]":
        errors = np.array([bool(SPREADSHEET_ERROR.fullmatch(text)) for text in cells.texts])
        self._report(
            name,
            cells,
            errors,
            plural(
                "{n} cell in {name} is a spreadsheet error (line {line}: {text}), and is treated as missing.",
                "{n} cells in {name} are spreadsheet errors (line {line}: {text}), and are treated as missing.",
            ),
        )
        labels = [
            "" if error else unicodedata.normalize("NFC", text) for text, error in zip(cells.texts, errors, strict=True)
        ]
        if not self.options.keep_case:
            merged = _merge_case(labels, cells.counts)
            self._report(
                name,
                cells,
                np.array(merged, dtype=object) != np.array(labels, dtype=object),
                plural(
                    "{n} label in {name} differs from others only in capitals (line {line}: {text}), "
                    "and is merged with them.",
                    "{n} labels in {name} differ from others only in capitals (line {line}: {text}), "
                    "and are merged with them.",
                ),
                Remedy.KEEP_CASE,
            )
            labels = merged
        levels = sorted(set(labels) - {""})
        whole = bool(levels) and all(map(_WHOLE.fullmatch, levels))
        if whole:
            levels.sort(key=int)
        codes = pd.Index(levels, dtype=object).get_indexer(pd.Index(labels, dtype=object))
        return pd.Categorical.from_codes(codes[cells.codes], pd.Index(levels, dtype=str).astype(int if whole else str))

    def _report(
        self, name: str, cells: Cells, which: Marks, message: Plural, remedy: Remedy = Remedy.IMPORT_OPTIONS
    ) -> None:
        if which.any():
            row = cells.first_row(which)
            place = {"name": quoted(name), "line": self.lines[row], "text": quoted(cells.texts[cells.codes[row]])}
            self.notices.append(Notice(tr_n(*message, int(cells.counts[which].sum()), **place), remedy))


def _given(cells: Cells) -> Marks:
    return np.array([text not in NO_NUMBER for text in cells.texts])


def _parse_all(texts: list[str], decimal: str) -> NDArray[np.float64]:
    values = np.empty(len(texts))
    for start in range(0, len(texts), 50_000):
        checkpoint(start / len(texts))
        values[start : start + 50_000] = [parse_number(text, decimal) for text in texts[start : start + 50_000]]
    return values


def _holds_codes(cells: Cells) -> bool:
    """Whether the digits are names. One 07 among 3.5 and 12.25 is only a number typed carelessly."""
    given = [text for text in cells.texts if text not in NO_NUMBER]
    return sum(map(str.isdigit, given)) >= MOSTLY * len(given) and any(map(CODE.fullmatch, given))


def _text(cells: Cells) -> Any:
    return pd.array([text or None for text in cells.texts], dtype="str").take(cells.codes)


def _merge_case(labels: list[str], counts: Positions) -> list[str]:
    """Each label in its commonest spelling, unless that would leave one value, as with the genotypes AA, Aa and aa."""
    totals: dict[str, int] = {}
    for label, count in zip(labels, counts.tolist(), strict=True):
        totals[label] = totals.get(label, 0) + count
    commonest = {
        label.casefold(): label for label in sorted(totals, key=lambda label: (totals[label], label.istitle(), label))
    }
    return [commonest[label.casefold()] for label in labels] if len(commonest.keys() - {""}) > 1 else labels


def _ordered(name: str, labels: "pd.Categorical[Any]", order: Sequence[object]) -> "pd.Categorical[Any]":
    places = {str(level).strip().casefold(): place for place, level in enumerate(order)}
    for label in labels.categories:
        if str(label).casefold() not in places:
            text = tr("{name} holds {label}, which its order does not list.", name=quoted(name), label=quoted(label))
            raise InputError(text, Remedy.IMPORT_OPTIONS)
    return labels.reorder_categories(
        sorted(labels.categories, key=lambda label: places[str(label).casefold()]), ordered=True
    )
