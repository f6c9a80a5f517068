"""Guesses what each column is for: the target, a feature, an id, or the mark of training and test rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knn_desktop.notices import Notice, Remedy
from knn_desktop.tables.columns import kind_of
from knn_desktop.tables.grid import Positions
from knn_desktop.tables.limits import MOST_CLASSES
from knn_desktop.tables.options import CATEGORY, DATE, NUMBER, ORDERED, TEXT
from knn_desktop.text import listed, plural, quoted, tr, tr_n

TRAIN_WORDS = frozenset(["train", "training", "treino", "treinamento", "обучение", "обучающая"])
TEST_WORDS = frozenset(["test", "testing", "teste", "тест", "тестовая"])
_ID_WORDS = frozenset(
    ["id", "key", "index", "row", "rowid", "rownames", "unnamed", "code", "código", "codigo", "cod", "код", "номер"]
)
_ID_NAMES = frozenset(["no", "nr", "n", "nº", "num", "number", "número", "№", "#", "obs", "case", "cpf", "matrícula"])
_YEAR_NAMES = frozenset(["year", "ano", "год"])
MOST_LEVELS = 100


@dataclass(frozen=True)
class Roles:
    target: str
    features: list[str]
    split_columns: list[str]
    notices: list[Notice]


def holds_class_codes(column: "pd.Series[Any]") -> bool:
    """Whether a column of numbers is a few whole numbers that repeat."""
    if column.iloc[:2000].nunique() > 30:
        return False
    codes = column.dropna().unique().astype(float)
    few = len(codes) <= 10 or len(codes) <= min(30, column.count() / 5)
    return few and bool((codes == np.rint(codes)).all())


def guess_roles(frame: pd.DataFrame, unnamed: Collection[str], target: str | None, aside: Collection[str]) -> Roles:
    """`target` and `aside` are what the file declares."""
    split_columns = [name for name in frame.columns if _marks_split(frame[name])]
    names = [name for name in frame.columns if name not in split_columns] or list(frame.columns)
    ids = [name for name in names if is_id(frame[name], name == frame.columns[0], name in unnamed)]
    target = target or _guess_target(frame, [name for name in names if name not in aside] or names)

    candidates = [name for name in names if name != target and name not in aside]
    kinds = {name: kind_of(frame[name]) for name in candidates}
    left_out = {
        "id": [name for name in candidates if name in ids],
        DATE: [name for name in candidates if kinds[name] == DATE],
        TEXT: [name for name in candidates if name not in ids and _is_free_text(frame[name])],
    }
    features = [name for name in candidates if not any(name in group for group in left_out.values())]
    notices = [_left_out_notice(reason, group) for reason, group in left_out.items() if group]
    for name in split_columns[:1]:
        text = tr("{name} says which rows are for training and which for testing.", name=quoted(name))
        notices.append(Notice(text, Remedy.USE_SPLIT_COLUMN, name))
    return Roles(target, features, split_columns, notices)


def unlabelled_notices(target: "pd.Series[Any]", lines: Positions) -> list[Notice]:
    rows = np.flatnonzero(target.isna())
    if not len(rows):
        return []
    text = tr_n(
        "{n} row has no {name} (line {line}). It is predicted, but not learnt from.",
        "{n} rows have no {name} (first: line {line}). They are predicted, but not learnt from.",
        len(rows),
        name=quoted(target.name),
        line=lines[rows[0]],
    )
    return [Notice(text, Remedy.SHOW_ROWS, rows)]


def _guess_target(frame: pd.DataFrame, names: list[str]) -> str:
    if _looks_like_classes(frame[names[-1]]):
        return names[-1]
    texts = (name for name in names if kind_of(frame[name]) != NUMBER and _looks_like_classes(frame[name]))
    return next(texts, names[-1])


def _looks_like_classes(column: "pd.Series[Any]") -> bool:
    if kind_of(column) in (CATEGORY, ORDERED):
        return 2 <= len(column.cat.categories) <= MOST_CLASSES
    if kind_of(column) != NUMBER or not holds_class_codes(column):
        return False
    years = str(column.name).casefold() in _YEAR_NAMES or column.dropna().between(1800, 2200).all()
    return not years and 2 <= column.nunique() <= max(2, column.count() / 2)


def _marks_split(column: "pd.Series[Any]") -> bool:
    if kind_of(column) != CATEGORY:
        return False
    words = {str(level).casefold() for level in column.cat.categories[:20]}
    return words <= TRAIN_WORDS | TEST_WORDS and bool(words & TRAIN_WORDS) and bool(words & TEST_WORDS)


def _is_free_text(column: "pd.Series[Any]") -> bool:
    return kind_of(column) == TEXT or (kind_of(column) == CATEGORY and len(column.cat.categories) > MOST_LEVELS)


def is_id(column: "pd.Series[Any]", first: bool, unnamed: bool) -> bool:
    name = str(column.name)
    words = [word.casefold() for word in re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))]
    # A plain "index" or "code" numbers the rows, but a price index is a measurement.
    called_id = (
        name.casefold().rstrip(".") in _ID_NAMES
        or "id" in words
        or bool(_ID_WORDS.intersection(words[:1] + words[-1:]))
    )
    cells = column.iloc[:5000].dropna()
    if kind_of(column) == TEXT:
        return called_id or (cells.is_unique and not cells.str.contains(" ").any())
    if kind_of(column) != NUMBER or len(cells) < 3 or not (cells == cells.round()).all():
        return False
    distinct = cells.nunique() / len(cells)
    if called_id:
        return distinct > 0.9 or ("id" in words and cells.nunique() > 20)
    steps = np.diff(np.sort(cells.to_numpy()))
    if (steps == 1).all():
        return len(cells) >= 30 or (first and (unnamed or len(cells) >= 15))
    rising = distinct == 1 and cells.is_monotonic_increasing and np.median(steps) == 1 and len(cells) >= 15
    return first and bool(rising or (unnamed and distinct > 0.9 and cells.median() >= 10_000))


def _left_out_notice(reason: str, names: list[str]) -> Notice:
    one, many = {
        "id": plural(
            "{names} looks like an id, so it is not a feature.", "{names} look like ids, so they are not features."
        ),
        DATE: plural("{names} holds dates, so it is not a feature.", "{names} hold dates, so they are not features."),
        TEXT: plural(
            "{names} has too many different texts to be a category, so it is not a feature.",
            "{names} have too many different texts to be categories, so they are not features.",
        ),
    }[reason]
    return Notice(tr_n(one, many, len(names), names=listed(names)), Remedy.USE_FEATURES, tuple(names))
