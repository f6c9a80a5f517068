"""Dates in the usual spellings, with day and month settled for a whole column and without the machine's locale."""

import re
from dataclasses import dataclass
from datetime import datetime

import pandas as pd

# English, Portuguese and Russian months, by their first three letters.
_MONTH_NAMES = (
    "jan янв", "feb fev фев", "mar мар", "apr abr апр", "may mai май мая", "jun июн",
    "jul июл", "aug ago авг", "sep set сен", "oct out окт", "nov ноя", "dec dez дек",
)  # fmt: skip
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_TIME = r"""(?: (?:T|,?\s+) (?P<hour>\d\d?):(?P<minute>\d\d) (?::(?P<second>\d\d)(?:[.,]\d+)?)?
    \s*(?P<half>[AP]M)? (?:Z|UTC|[-+]\d\d:?\d\d)? )?"""
_YEAR, _NAME, _GAP = r"(?P<year>\d{4}|\d\d)", r"(?P<name>[^\W\d_]{3,9})\.?", r"(?:\s+de\s+|[-/.,\s]\s*)"
_SPELLINGS = [
    re.compile(spelling + _TIME, re.VERBOSE | re.IGNORECASE)
    for spelling in (
        r"(?P<year>\d{4}) (?P<mark>[-/.]) (?P<month>\d\d?) (?P=mark) (?P<day>\d\d?)",
        rf"(?P<one>\d\d?) (?P<mark>[-/.]) (?P<two>\d\d?) (?P=mark) {_YEAR}",
        rf"(?P<day>\d\d?) (?:st|nd|rd|th)? {_GAP} {_NAME} {_GAP} {_YEAR} (?:\s*г\.?)?",
        rf"{_NAME} {_GAP} (?P<day>\d\d?) (?:st|nd|rd|th)? {_GAP} {_YEAR}",
    )
]
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?")

Parts = dict[str, str]


@dataclass(frozen=True)
class Dates:
    values: pd.DatetimeIndex
    day_first: bool
    # A cell such as 03/02/2024, when no cell of the column says which number is the day.
    doubt: str | None = None


def is_date(text: str) -> bool:
    parts = _parts(text)
    return parts is not None and any(_moment(parts, day_first) for day_first in (True, False))


def parse_dates(texts: list[str], day_first: bool | None, *, likely_day_first: bool) -> Dates:
    """The date in each trimmed cell, or NaT."""
    if all(_ISO.fullmatch(text) for text in texts if text):
        return Dates(pd.to_datetime(texts, format="ISO8601", errors="coerce").as_unit("us"), day_first=False)
    cells = [_parts(text) for text in texts]
    doubt = None
    if day_first is None:
        either = [(text, parts) for text, parts in zip(texts, cells, strict=True) if parts and "one" in parts]
        lead = sum((int(parts["one"]) > 12) - (int(parts["two"]) > 12) for _, parts in either)
        # Dates with dots have the day first wherever they are written.
        dotted = all(parts["mark"] == "." for _, parts in either)
        day_first = lead > 0 if lead else dotted or likely_day_first
        if not lead and not dotted:
            doubt = next((text for text, parts in either if int(parts["one"]) != int(parts["two"])), None)
    moments = [_moment(parts, day_first) if parts else None for parts in cells]
    return Dates(pd.DatetimeIndex(moments, dtype="datetime64[us]"), day_first, doubt)


def _parts(text: str) -> Parts | None:
    for spelling in _SPELLINGS:
        if found := spelling.fullmatch(text):
            return found.groupdict("")
    return None


def _moment(parts: Parts, day_first: bool) -> datetime | None:
    if "one" in parts:
        day, month = (int(parts[name]) for name in (("one", "two") if day_first else ("two", "one")))
    else:
        day, month = (
            int(parts["day"]),
            _MONTHS.get(parts["name"][:3].lower(), 0) if "name" in parts else int(parts["month"]),
        )
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].upper() == "PM")
    try:
        return datetime(year, month, day, hour, int(parts["minute"] or 0), int(parts["second"] or 0))
    except ValueError:
        return None
